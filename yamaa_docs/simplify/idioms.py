"""Rewrites that name the idea behind the way that programmers spell it."""

import re
from itertools import pairwise

from yamaa_docs.simplify import knowledge as k
from yamaa_docs.simplify import terms as t
from yamaa_docs.simplify.terms import MISSING, Apply, Case, Const, Term, apply

_PLACES = {10**digits: digits for digits in range(1, 10)}
_SKIP_MISSING = k.REDUCERS - {"COUNT", "ONLY", "STR_JOIN"}


def rounding(term: Apply) -> Term | None:
    """FLOOR(x * 10 + 0.5) / 10, with one power of ten in both places; or FLOOR(x + 0.5)."""
    match term:
        case Apply("FLOOR", (Apply("+", (inner, Const(0.5))),)):
            return t.Rounded(inner, 0)
        case Apply("/", (t.Rounded(Apply("*", (a, b)), 0), Const(int(scale) | float(scale)))):
            for inner, factor in ((a, b), (b, a)):
                if isinstance(factor, Const) and factor.value == scale and scale in _PLACES:
                    return t.Rounded(inner, _PLACES[int(scale)])
    return None


def missing_at(term: Apply | t.Rounded) -> Term | None:
    """NULLIF is a test that gives missing, and such a test moves out of arithmetic."""
    match term:
        case Apply("NULLIF", (subject, Const() as constant)):
            return Case(((apply("=", subject, constant), MISSING),), subject)
        case Apply(operator) if operator not in k.ARITHMETIC:
            return None
    for operand in term.children:
        match operand:
            case Case(((test, Const(None)),) as guard, inner) if (
                test.depth <= 2 or inner in test.children
            ):
                rest = term.mapped(lambda child: inner if child is operand else child)  # noqa: B023
                return Case(guard, rest)
    return None


def value_for_missing(case: Case) -> Term | None:
    """The last test asks only whether one of the two last results is missing."""
    *first, (test, result) = case.branches
    if test is apply("IS NULL", case.otherwise):
        return Case(tuple(first), t.FirstOf((case.otherwise, result)))
    if test is t.is_present(result):
        return Case(tuple(first), t.FirstOf((result, case.otherwise)))
    return None


def default_in_branch(first: t.FirstOf) -> Term | None:
    """Of a case with a value for missing, only the one branch can be missing."""
    match first.terms:
        case Case(((test, result),), otherwise), Const() as last if k.is_never_missing(otherwise):
            return Case(((test, t.FirstOf((result, last))),), otherwise)
    return None


def date_of_a_datetime(term: t.Op) -> Term | None:
    """Only the time is completed, and then dropped."""
    match term.name, term.fields.get("source"):
        case "to_date", t.Op("impute") as inner:
            options = {name: given for name, given in inner.options if name != "time"}
            is_plain = set(options) <= {"source", "type", "invalid"} and "time" in inner.fields
            if is_plain and options.get("invalid", MISSING) is MISSING:
                return t.op("impute", **options | {"type": "date"})
    return None


def not_empty(test: Term) -> Term | None:
    """Text differs from empty text just when it is neither that nor missing."""
    match test:
        case Apply("<>", (subject, Const(""))):
            return apply("NOT", apply(t.BLANK, subject))
    return None


def ladder_as_recode(case: Case) -> Term | None:
    """Three or more branches compare one text with constants, and every result is a constant."""
    table: dict[str, Const] = {}
    subjects = set[Term]()
    for test, result in case.branches:
        match test, result:
            case Apply("=" | "IN", (subject, *listed)), Const() as new if _are_texts(listed):
                subjects.add(subject)
                for old in listed:
                    table.setdefault(str(old.value), new)  # type: ignore[attr-defined]
            case _:
                return None
    if len(case.branches) < 3 or len(subjects) > 1 or not isinstance(case.otherwise, Const):
        return None
    return t.Recode(subjects.pop(), tuple(table.items()), case.otherwise, case.otherwise)


def _are_texts(terms: list[Term]) -> bool:
    return all(isinstance(term, Const) and isinstance(term.value, str) for term in terms)


def ladder_as_bands(case: Case) -> Term | None:
    """Two or more branches hold one number below rising limits, and every result is a constant."""
    branches, missing, subjects = list(case.branches), case.otherwise, set[Term]()
    match branches[0]:
        case Apply("IS NULL", (subject,)), result:
            subjects, missing, branches = {subject}, result, branches[1:]
    edges, limits = [], list[float]()
    for test, _ in branches:
        match test:
            case Apply("<" | "<=" as sign, (subject, Const(int(limit) | float(limit)) as edge)):
                subjects.add(subject)
                edges.append((edge, sign == "<="))
                limits.append(limit)
            case _:
                return None
    given = (*(result for _, result in branches), case.otherwise, missing)
    *results, last = constants = [result for result in given if isinstance(result, Const)] or [
        MISSING
    ]
    is_rising = all(low < high for low, high in pairwise(limits))
    if len(edges) < 2 or len(subjects) > 1 or len(constants) < len(given) or not is_rising:
        return None
    return t.Bands(subjects.pop(), tuple(edges), tuple(results), last)


def study_day(case: Case) -> Term | None:
    """Days that count both ends on or after a reference date, and plain days before it."""
    match case:
        case Case(((Apply(">=", (date, reference)), counting_both),), plain):
            days = {"type": "date", "unit": "day", "start": reference, "end": date}
            wanted = (t.op("diff", closed=closed, **days) for closed in ("both", "right"))
            if (counting_both, plain) == tuple(wanted):
                return t.op("study_day", source=date, reference=reference)
    return None


def one_of(test: Apply) -> Term | None:
    """Every part of an OR compares the same value with constants."""
    subjects, listed = set[Term](), list[Term]()
    for part in test.operands if test.operator == "OR" else ():
        match part:
            case Apply("=" | "IN", (subject, *values)) if all(isinstance(v, Const) for v in values):
                subjects.add(subject)
                listed += values
            case _:
                return None
    is_one_value = len(subjects) == 1 and not any(isinstance(one, Const) for one in subjects)
    return apply("IN", *subjects, *dict.fromkeys(listed)) if is_one_value else None


def two_parts_as_one(test: Apply) -> Term | None:
    """Side by side: missing or empty; or at least one limit and at most another, or the same."""
    parts = list(test.operands) if test.operator in ("AND", "OR") else []
    for index, pair in enumerate(pairwise(parts)):
        match test.operator, *pair:
            case "OR", Apply("IS NULL", (a,)), Apply("=", (b, Const(""))) if a is b:
                both = apply(t.BLANK, a)
            case "AND", Apply(">=", (a, low)), Apply("<=", (b, high)) if a is b and not isinstance(
                a, Const
            ):
                both = apply("BETWEEN", a, low, high)
            case "AND", Apply("<=", sides), Apply(">=", same) if sides == same:
                both = apply("=", *sides)
            case _:
                continue
        return apply(test.operator, *parts[:index], both, *parts[index + 2 :])
    return None


def narrower_list(test: Term) -> Term | None:
    """A value must be in one list and not in another, and the two share nothing."""
    parts = t.conjuncts(test)
    lists = {
        p.operands[0]: p.operands[1:] for p in parts if isinstance(p, Apply) and p.operator == "IN"
    }
    for part in parts:
        match part:
            case Apply("NOT", (Apply("IN", (subject, *barred)),)) if subject in lists:
                allowed = lists[subject]
                if _are_texts([*barred, *allowed]) and set(barred).isdisjoint(allowed):
                    return t.conjunction(*(other for other in parts if other is not part))
    return None


def count_of_a_character(test: Term) -> Term | None:
    """LIKE '%-%' and NOT LIKE '%-%-%', by which partial dates are told apart, count hyphens."""
    parts = t.conjuncts(test)
    for part in parts:
        match part:
            case Apply("LIKE", (subject, Const(str(shape)))):
                if found := re.fullmatch(r"%([^%_])%(?:\1%)*", shape):
                    more = apply("NOT", apply("LIKE", subject, Const(f"{shape}{found[1]}%")))
                    exact = apply(t.OCCURS, subject, Const(found[1]), Const(len(shape) // 2))
                    if more in parts:
                        return t.conjunction(
                            *(exact if p is part else p for p in parts if p is not more)
                        )
    return None


def tested_choice(test: Term) -> Term | None:
    """A value that only chooses among constants is tested, so its own condition can stand there.

    Passing over an earlier branch must be plain to say: its test cannot be unknown.
    """
    match test:
        case Apply("=" | "<>" | "IN" | "IS NULL" as sign, (Case() as case, *others)):
            outcomes = [_outcome(sign, result, others) for result in k.results_of(case) or ()]
        case Apply("NOT", (Apply("IS NULL", (Case() as case,)),)):
            outcomes = [_outcome("IS NOT NULL", result, []) for result in k.results_of(case) or ()]
        case _:
            return None
    if None in outcomes or len(case.branches) > 1:
        return None
    ((own, _),) = case.branches
    if outcomes[0] == outcomes[1]:
        return Const(outcomes[0])
    return own if outcomes[0] else None if k.can_be_unknown(own) else apply("NOT", own)


def _outcome(sign: str, result: Term, others: list[Term]) -> bool | None:
    """None if it is not plain from the constants."""
    if not isinstance(result, Const):
        return None
    if "NULL" in sign or result is MISSING:
        return (result is MISSING) == (sign == "IS NULL") if "NULL" in sign else False
    kinds = {type(one.value) if isinstance(one, Const) else None for one in (result, *others)}
    return (result in others) != (sign == "<>") if kinds in ({str}, {int}) else None


def first_record(test: Term) -> Term | None:
    """A row number or rank is compared with 1."""
    match test:
        case Apply("=", (t.Window(t.Op("row_number" | "rank")) as window, Const(1))):
            return apply(t.FIRST, window)
    return None


def has_a_record(test: Term) -> Term | None:
    """A count is above zero, or a value that no matching record can lack is not missing."""
    match test:
        case Apply(">", (t.Summary(t.Search() as search, count), Const(0))) | Apply(
            ">=", (t.Summary(t.Search() as search, count), Const(1))
        ):
            if isinstance(count, Apply) and count.operator == "COUNT":
                present = map(t.is_present, count.operands)
                return _exists(search.but(filter=t.conjunction(search.filter, *present)))
        case Apply("IS NULL", (t.Picked() as picked,)) if _is_always_there(picked):
            return apply("NOT", _exists(picked.search))
        case Apply("NOT", (Apply("IS NULL", (t.Picked() as picked,)),)) if _is_always_there(picked):
            return _exists(picked.search)
    return None


def _exists(search: t.Search) -> Term:
    return apply(t.EXISTS, search.but(order=(), keep=None, is_required=False))


def _is_always_there(picked: t.Picked) -> bool:
    search = picked.search
    matched = {match.theirs for match in search.match if not match.missing_too}
    is_there = k.is_never_missing(picked.value) or picked.value in matched | k.present_when(
        search.filter
    )
    return is_there and picked.absent is MISSING and search.nearest is None


def mark_of_a_record(picked: t.Picked) -> Term | None:
    """A lookup's field is a constant, so it only shows whether there is a record."""
    if isinstance(picked.value, Const) and picked.search.nearest is None:
        return Case(((_exists(picked.search), picked.value),), picked.absent)
    return None


def filter_as_match(search: t.Search) -> Term | None:
    """Part of the filter says that two values are equal or both missing."""
    for part in (parts := t.conjuncts(search.filter)):
        match part:
            case Apply("OR", (Apply("=", (theirs, ours)), Apply("AND", both))):
                is_own = [
                    not k.searched_in(side).isdisjoint(search.records) for side in (theirs, ours)
                ]
                if set(both) == {apply("IS NULL", theirs), apply("IS NULL", ours)} and is_own == [
                    True,
                    False,
                ]:
                    rest = t.conjunction(*(other for other in parts if other is not part))
                    return search.but(
                        match=(*search.match, t.Match(theirs, ours, True)), filter=rest
                    )
    return None


def sole_value(summary: t.Summary) -> Term | None:
    """ONLY over a whole group succeeds only if the group is one record, whose field it then is."""
    match summary:
        case t.Summary(
            t.Search((record,), t.Among.GROUP, filter=None), Apply("ONLY", (t.Field() as field,))
        ) if field.record is record:
            return field.but(record=t.Record(record.source))
    return None


def carried_value(term: t.Summary | t.FirstOf) -> Term | None:
    """A value is kept on some records, as a baseline is, and then spread or carried forward.

    What does the spreading skips missing values, so it may as well skip the other records.
    """
    match term:
        case t.Summary(over, Apply(reducer, (Case(((test, value),), Const(None)),))):
            if reducer in _SKIP_MISSING:
                narrowed = over.but(filter=t.conjunction(over.filter, test))
                return term.but(over=narrowed, value=apply(reducer, value))
        case t.FirstOf(
            (own, t.Window(t.Op("locf") as carry, t.Frame(filter=None) as frame), *rest)
        ):
            if carry.fields["source"] is own:
                whole = t.op("locf", source=own, include_current=True)
                return t.FirstOf((t.Window(whole, frame), *rest))
    return None
