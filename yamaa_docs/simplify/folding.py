"""Rewrites that drop what constants already decide, and what cannot happen or matter."""

import operator as python
from collections.abc import Callable
from typing import Any

from yamaa_docs.simplify import knowledge as k
from yamaa_docs.simplify import terms as t
from yamaa_docs.simplify.terms import FALSE, MISSING, TRUE, Apply, Case, Const, Term, apply

_COMPARE: dict[str, Callable[[Any, Any], bool]] = {
    "=": python.eq,
    "<>": python.ne,
    "<": python.lt,
    "<=": python.le,
}
_COMPARE |= {">": python.gt, ">=": python.ge}
OPPOSITES = {"=": "<>", "<>": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
# Below this, a whole number is the same as an integer and as a float.
_EXACT = 2**53


def missing_operand(term: Term) -> Term | None:
    """It needs an operand that is always missing."""
    return MISSING if MISSING in k.needs(term) else None


def constant_test(test: Apply) -> Term | None:
    """Both sides are constants of one kind, or one is missing; or a value is never missing."""
    match test:
        case Apply("IS NULL", (subject,)) if subject is MISSING or k.is_never_missing(subject):
            return Const(subject is MISSING)
        case Apply(sign, sides) if sign in _COMPARE and MISSING in sides:
            return MISSING
        case Apply(sign, (Const(a), Const(b))) if sign in _COMPARE and _are_alike(a, b):
            return Const(_COMPARE[sign](a, b))
        case Apply("IN", (Const() as subject, *listed)):
            return apply("OR", *(apply("=", subject, one) for one in listed))
        case Apply("BETWEEN", (Const() as subject, low, high)):
            return apply("AND", apply(">=", subject, low), apply("<=", subject, high))
        case Apply("LIKE" | "STR_CONTAINS", (Const(None), *_)):
            return MISSING
    return None


def _are_alike(*values: Any) -> bool:
    is_number = (type(v) in (int, float) and abs(v) < _EXACT for v in values)
    return all(isinstance(value, str) for value in values) or all(is_number)


def constant_logic(test: Apply) -> Term | None:
    """Three-valued logic: a deciding constant wins, and a neutral or repeated part is idle."""
    match test:
        case Apply("NOT", (Const(truth),)):
            return Const(None if truth is None else not truth)
        case Apply("NOT", (Apply("NOT", (inner,)),)):
            return inner
        case Apply("NOT", (Apply(sign, sides),)) if sign in OPPOSITES:
            return Apply(OPPOSITES[sign], sides)
        case Apply("AND" | "OR" as word, operands):
            deciding, neutral = (FALSE, TRUE) if word == "AND" else (TRUE, FALSE)
            flat = (
                part
                for one in operands
                for part in (
                    one.operands if isinstance(one, Apply) and one.operator == word else [one]
                )
            )
            parts = tuple(part for part in dict.fromkeys(flat) if part is not neutral)
            if deciding in parts or not parts:
                return deciding if parts else neutral
            return Apply(word, parts) if len(parts) > 1 else parts[0]
    return None


def unknown_is_not_true(test: Term) -> Term | None:
    """The test is always unknown."""
    return FALSE if test is MISSING else None


def implied_presence(test: Term) -> Term | None:
    """Another part of the condition is true only where the value is not missing."""
    parts = list(t.conjuncts(test))
    for part in parts:
        match part:
            case Apply("NOT", (Apply("IS NULL", (subject,)),)):
                rest = [other for other in parts if other is not part]
                if any(subject in k.present_when(other) for other in rest):
                    return t.conjunction(*rest)
    return None


def dead_branch(case: Case) -> Term | None:
    """A test is never true, follows one that always is or its twin, or leads to the last result."""
    branches, otherwise = dict[Term, Term](), case.otherwise
    for test, result in case.branches:
        if test is TRUE:
            otherwise = result
            break
        if test is not FALSE:
            branches.setdefault(test, result)
    while branches and next(reversed(branches.values())) is otherwise:
        branches.popitem()
    return Case(tuple(branches.items()), otherwise) if branches else otherwise


def nested_case(case: Case) -> Term | None:
    """A case stands in the last place, or in the last branch with the same last result."""
    *first, (test, result) = case.branches
    if isinstance(inner := case.otherwise, Case):
        return Case((*case.branches, *inner.branches), inner.otherwise)
    if isinstance(result, Case) and len(result.branches) == 1:
        ((second, value),) = result.branches
        if result.otherwise is case.otherwise:
            return Case((*first, (apply("AND", test, second), value)), case.otherwise)
    return None


def idle_guard(case: Case) -> Term | None:
    """A lone test only keeps missing values from a result that would be missing for them anyway."""
    match case:
        case Case(((test, result),), Const(None)):
            idle = {t.is_present(needed) for needed in k.needs(result)}
            kept = t.conjunction(*(part for part in t.conjuncts(test) if part not in idle))
            return Case(((kept or TRUE, result),), MISSING)
        case Case(((test, Const(None)),), otherwise):
            idle = {apply("IS NULL", needed) for needed in k.needs(otherwise)}
            parts = test.operands if isinstance(test, Apply) and test.operator == "OR" else (test,)
            if not idle.isdisjoint(parts):
                rest = apply("OR", *(part for part in parts if part not in idle))
                return Case(((rest, MISSING),), otherwise)
    return None


def two_way_flag(flag: t.Flag) -> Term | None:
    """False and unknown give the same, or the test cannot be unknown."""
    if flag.test is MISSING:
        return flag.if_unknown
    is_two_way = flag.if_false is flag.if_unknown or not k.can_be_unknown(flag.test)
    return Case(((flag.test, flag.if_true),), flag.if_false) if is_two_way else None


def idle_alternative(first: t.FirstOf) -> Term | None:
    """An alternative is always missing, repeated, or follows one that is never missing."""
    kept: dict[Term, None] = {}
    for term in (one for t_ in first.terms for one in _alternatives(t_) if one is not MISSING):
        kept[term] = None
        if k.is_never_missing(term):
            break
    return t.FirstOf(tuple(kept)) if len(kept) > 1 else next(iter(kept), MISSING)


def _alternatives(term: Term) -> tuple[Term, ...]:
    return term.terms if isinstance(term, t.FirstOf) else (term,)


def constant_operand(term: t.Recode | t.Op) -> Term | None:
    """A recode of, or a text made of, constant texts alone."""
    match term:
        case t.Recode(Const(None)):
            return term.missing
        case t.Recode(Const(str(old)), table, unmapped, ignores_case=False):
            return dict(table).get(old, unmapped)
        case t.Op("str_template"):
            texts = [one.value if isinstance(one, Const) else None for one in term.fields["pieces"]]
            if all(isinstance(text, str) for text in texts):
                return Const("".join(map(str, texts)))
    return None


def idle_conversion(convert: t.Convert) -> Term | None:
    """It changes no value: a number stays that number, and a stored type needs no words."""
    found = k.types_of(convert.term)
    harmless = {convert.type, "int"} if convert.type == "float" else {convert.type}
    if convert.instead is None:
        harmless |= {k.UNKNOWN, "float"} if convert.type == "int" else {k.UNKNOWN}
    return convert.term if found <= harmless else None


def whole_results(term: Case | t.Recode | t.Bands) -> Term | None:
    """A result such as 2.0 is the same number as 2, so rules that differ only so can merge."""

    def whole(part: Term) -> Term:
        number = part.value if isinstance(part, Const) else None
        if isinstance(number, float) and number.is_integer() and 0 < abs(number) < _EXACT:
            return Const(int(number))
        return Const(0) if repr(number) == "0.0" else part

    return term.mapped(whole)


def idle_sort_key(term: t.Search | t.Frame) -> Term | None:
    """A sort key is constant, repeated, or fixed by the match, the group or the filter.

    A last key that numbers an input's records only restates their stored order.
    """
    is_search = isinstance(term, t.Search)
    fixed = {m.theirs for m in term.match} if isinstance(term, t.Search) else set(term.group)
    for part in t.conjuncts(term.filter):
        match part:
            case Apply("=", (subject, Const())):
                fixed.add(subject)
    order = []
    for key in term.order:
        if key.term not in fixed and not isinstance(key.term, Const):
            order.append(key)
        fixed.add(key.term)
    match order[-1:], term:
        case [t.SortKey(t.Field(record, is_ordinal=True), False)], t.Search(records) if is_search:
            order = order[:-1] if records == (record,) else order
    return term.but(order=tuple(order))


def idle_group(frame: t.Frame) -> Term | None:
    """A grouping value is constant or repeated."""
    return frame.but(group=tuple(g for g in dict.fromkeys(frame.group) if not isinstance(g, Const)))


def constant_elsewhere(term: t.On | t.Window | t.Picked) -> Term | None:
    """What is taken from another record is the same from any record, and from none."""
    if isinstance(term, t.Window):
        is_taken = term.operation.name in ("locf", "row_value")
        return MISSING if is_taken and term.operation.fields["source"] is MISSING else None
    if isinstance(term, t.On):
        return term.term if isinstance(term.term, Const) else None
    return term.value if term.value is term.absent else None
