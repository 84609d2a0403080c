"""Templates whose rules come out the same share one."""

from collections.abc import Callable, Mapping

from yamaa_docs.simplify import terms as t
from yamaa_docs.simplify.terms import Term
from yamaa_docs.spec.model import Template

# Each candidate is tried on every template, so their number is bounded.
MOST_CANDIDATES = 12

type Fixing = Callable[[Term, Template], Term]


def by_template(terms: Mapping[Template, Term], fixed: Fixing) -> Term:
    """One template's rule also serves each other one where `fixed` makes the two the same."""
    groups: dict[Term, list[Template]] = {}
    for template, term in terms.items():
        groups.setdefault(term, []).append(template)
    if len(groups) > 1:
        wanted = {one: fixed(term, one) for one, term in terms.items()}
        covered = _covered(groups, wanted, fixed)
        # If one rule cannot serve all, a constant is plainer by itself than as a case of another.
        varying = {one: term for one, term in wanted.items() if not isinstance(terms[one], t.Const)}
        groups = covered if len(covered) == 1 else _covered(groups, varying, fixed)
    if len(groups) == 1:
        return next(iter(groups))
    order = {template: index for index, template in enumerate(terms)}
    ordered = ((term, sorted(shared, key=order.__getitem__)) for term, shared in groups.items())
    listed = sorted(ordered, key=lambda group: order[group[1][0]])
    return t.ByTemplate(tuple((tuple(one.id for one in shared), term) for term, shared in listed))


def _covered(
    groups: dict[Term, list[Template]], wanted: dict[Template, Term], fixed: Fixing
) -> dict[Term, list[Template]]:
    candidates = [term for term in groups if not isinstance(term, t.Const)][:MOST_CANDIDATES]
    serves = {
        term: [one for one, result in wanted.items() if fixed(term, one) is result]
        for term in candidates
    }
    found: dict[Term, list[Template]] = {}
    taken = set[Template]()
    for term in sorted(serves, key=lambda term: -len(serves[term])):
        if shared := [one for one in serves[term] if one not in taken]:
            results = {wanted[one] for one in shared}
            # Where constants leave the same for all, the rest of the rule is idle.
            is_less = len(results) == 1 and size(*results) < size(term)
            found.setdefault(results.pop() if is_less else term, []).extend(shared)
            taken.update(shared)
    for term, templates in groups.items():
        if rest := [one for one in templates if one not in taken]:
            found.setdefault(term, []).extend(rest)
    return found


def size(term: Term) -> int:
    return sum(not isinstance(part, t.Record | t.Var | t.Field) for part in t.parts_of(term))
