"""One wording function for each kind of term, and for each operation that stays as written."""

from collections.abc import Callable
from typing import Any

from yamaa_docs.prose import expressions
from yamaa_docs.prose.operations import (
    choices,
    dates,
    imputation,
    routines,
    searches,
    text,
    windows,
)
from yamaa_docs.prose.phrase import paragraph
from yamaa_docs.prose.wording import Hold, Said, Wording
from yamaa_docs.simplify import terms as t
from yamaa_docs.simplify.terms import Term
from yamaa_docs.spec.fields import Fields, NoWordsError, as_written, chosen

OPERATIONS: dict[str, Callable[[Fields, Wording], Said]] = {
    "as": text.as_type,
    "date_text": dates.date_text,
    "diff": dates.diff,
    "dtc": dates.dtc,
    "duration_text": dates.duration_text,
    "duration_value": dates.duration_value,
    "function": routines.function,
    "greatest": choices.greatest,
    "imputation_flag": imputation.imputation_flag,
    "impute": imputation.impute,
    "least": choices.least,
    "precision": imputation.precision,
    "round_half_away_from_zero": text.round_half_away_from_zero,
    "shift": dates.shift,
    "str_case": text.str_case,
    "str_decimal": text.str_decimal,
    "str_extract": text.str_extract,
    "str_length": text.str_length,
    "str_pad": text.str_pad,
    "str_replace": text.str_replace,
    "str_substr": text.str_substr,
    "str_template": text.str_template,
    "study_day": dates.study_day,
    "time_of_day": dates.time_of_day,
    "to_date": dates.to_date,
    "to_epoch_day": dates.to_epoch_day,
}


def word(term: Term, w: Wording) -> Said:
    try:
        return TERMS[type(term)](term, w)
    except NoWordsError as unknown:
        return Said(w.unworded(as_written(unknown.args[0])), Hold.SENTENCES)


def _operation(term: t.Op, w: Wording) -> Said:
    fields = Fields(term.fields)
    return chosen(term.name, OPERATIONS)(fields, w).noting(*map(w.unworded, fields.unread()))


def _applied(term: t.Apply, w: Wording) -> Said:
    match term:
        case t.Apply(t.FIRST, (t.Window() as window,)):
            return windows.is_first(window, w)
        case t.Apply(t.EXISTS, (t.Search() as search,)):
            return searches.exists(search, "any", w)
        case t.Apply("NOT", (t.Apply(t.EXISTS, (t.Search() as search,)),)):
            return searches.exists(search, "no", w)
    return expressions.arithmetic(term, w)


def _unworded(term: t.Unworded, w: Wording) -> Said:
    known = w.said(term.term).sentences if term.term else None
    return Said(paragraph(known, *map(w.unworded, term.written)), Hold.SENTENCES)


TERMS: dict[type[Term], Callable[[Any, Wording], Said]] = {
    t.Apply: _applied,
    t.Bands: choices.bands,
    t.ByTemplate: choices.by_template,
    t.Case: choices.case,
    t.Const: expressions.constant,
    t.Convert: expressions.converted,
    t.Field: expressions.field,
    t.FirstOf: choices.first_of,
    t.Flag: choices.flag,
    t.Moment: expressions.moment,
    t.On: expressions.on_another,
    t.Op: _operation,
    t.Picked: searches.picked,
    t.Recode: choices.recode,
    t.RecordSet: searches.record_set,
    t.Rounded: expressions.rounded,
    t.Search: searches.found_record,
    t.Summary: searches.summary,
    t.Unworded: _unworded,
    t.Var: expressions.variable,
    t.Window: windows.window,
}
