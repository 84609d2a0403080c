"""The table of rewrites. Each gives an equal term, or None where its precondition fails.

Equal means the same value on every record of every run that succeeds. What stops a run is read
from the rules as written.
"""

from collections.abc import Callable
from typing import Any

from yamaa_docs.simplify import folding, idioms
from yamaa_docs.simplify import terms as t
from yamaa_docs.simplify.knowledge import remembered
from yamaa_docs.simplify.terms import Term

type Rewrite = Callable[[Any], Term | None]

REWRITES: dict[type[Term], list[Rewrite]] = {
    t.Apply: [
        folding.missing_operand,
        folding.constant_test,
        folding.constant_logic,
        idioms.rounding,
        idioms.missing_at,
        idioms.one_of,
        idioms.two_parts_as_one,
    ],
    t.Op: [folding.missing_operand, folding.constant_operand, idioms.date_of_a_datetime],
    t.Rounded: [folding.missing_operand, idioms.missing_at],
    t.Convert: [folding.missing_operand, folding.idle_conversion],
    t.Recode: [folding.missing_operand, folding.constant_operand, folding.whole_results],
    t.Case: [
        folding.dead_branch,
        idioms.value_for_missing,
        folding.nested_case,
        folding.idle_guard,
        folding.whole_results,
        idioms.ladder_as_recode,
        idioms.ladder_as_bands,
        idioms.study_day,
    ],
    t.Flag: [folding.two_way_flag],
    t.FirstOf: [folding.idle_alternative, idioms.carried_value, idioms.default_in_branch],
    t.Bands: [folding.whole_results],
    t.Search: [folding.idle_sort_key, idioms.filter_as_match],
    t.Frame: [folding.idle_sort_key, folding.idle_group],
    t.On: [folding.constant_elsewhere],
    t.Window: [folding.constant_elsewhere],
    t.Picked: [folding.constant_elsewhere, idioms.mark_of_a_record],
    t.Summary: [idioms.sole_value, idioms.carried_value],
}
# For a condition of which only its being true matters, so that false and unknown are alike.
WHEN_TRUE: list[Rewrite] = [
    folding.unknown_is_not_true,
    folding.implied_presence,
    idioms.not_empty,
    idioms.narrower_list,
    idioms.count_of_a_character,
    idioms.tested_choice,
    idioms.first_record,
    idioms.has_a_record,
]


@remembered
def simplest(term: Term) -> Term:
    if not term.children or isinstance(term, t.Unworded):
        return term
    made = term.mapped(simplest)
    match made:
        case t.Case(branches):
            made = made.but(branches=tuple((simplest_test(a), b) for a, b in branches))
        case t.Frame(filter=Term() as test) | t.Search(filter=Term() as test):
            made = made.but(filter=t.conjunction(simplest_test(test)))
    if made is not term:
        return simplest(made)
    for one in REWRITES.get(type(term), ()):
        if (better := one(term)) and better is not term:
            return simplest(better)
    return term


@remembered
def simplest_test(test: Term) -> Term:
    made = simplest(test)
    if isinstance(made, t.Apply) and made.operator in ("AND", "OR"):
        made = made.mapped(simplest_test)
    if made is not test:
        return simplest_test(made)
    for one in WHEN_TRUE:
        if (better := one(test)) and better is not test:
            return simplest_test(better)
    return test
