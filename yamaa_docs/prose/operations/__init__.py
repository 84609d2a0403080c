"""One wording function for each operation of the engine's schema."""

from collections.abc import Callable
from typing import Any

from yamaa_docs.prose.expressions import term
from yamaa_docs.prose.operations import choices, dates, imputation, reads, summaries, text, windows
from yamaa_docs.prose.phrase import Phrase, sentence
from yamaa_docs.prose.wording import Wording
from yamaa_docs.spec.fields import Fields, chosen
from yamaa_docs.spec.model import Expression, Operation, expression

OPERATIONS: dict[str, Callable[[Fields, Wording], Phrase]] = {
    "aggregate": summaries.aggregate,
    "baseline_flag": windows.baseline_flag,
    "case": choices.case,
    "cut": choices.cut,
    "date_text": dates.date_text,
    "diff": dates.diff,
    "dtc": dates.dtc,
    "duration_text": dates.duration_text,
    "duration_value": dates.duration_value,
    "first_available": choices.first_available,
    "flag": choices.flag,
    "function": reads.function,
    "greatest": choices.greatest,
    "imputation_flag": imputation.imputation_flag,
    "impute": imputation.impute,
    "least": choices.least,
    "locf": windows.locf,
    "mapping": choices.mapping,
    "odm": reads.odm,
    "precision": imputation.precision,
    "rank": windows.rank,
    "round_half_away_from_zero": text.round_half_away_from_zero,
    "row_number": windows.row_number,
    "row_value": windows.row_value,
    "shift": dates.shift,
    "source": reads.source,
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


def derive(written: Any, w: Wording) -> Phrase:
    """Any expression or operation, as whole sentences."""
    return w.or_as_written(lambda: _worded(expression(written), w), written)


def _worded(node: Expression, w: Wording) -> Phrase:
    if not isinstance(node, Operation):
        return sentence(term(node, w))
    fields = Fields(node.fields)
    return w.whole(chosen(node.name, OPERATIONS)(fields, w), fields)
