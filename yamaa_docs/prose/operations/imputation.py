"""Completing partial dates, and saying what was completed."""

import calendar

from yamaa_docs.prose.clauses import STOPS, instead_or_stop
from yamaa_docs.prose.conventions import Convention
from yamaa_docs.prose.phrase import Phrase, Words, bullets, one_of, paragraph, say
from yamaa_docs.prose.wording import Wording
from yamaa_docs.spec.fields import Fields, chosen

_DAYS = {"first": "day 1", "last": "the last day of the month"}
_TIMES = {
    "first": "00 for each absent hour, minute and second",
    "last": "23 for an absent hour, and 59 for absent minutes and seconds",
}
_PARTS = {
    "date": ("year", "month", "day"),
    "datetime": ("year", "month", "day", "hour", "minute", "second"),
}
_IS_BORROWED = " if nothing was collected, and another variable's value was used instead"
_BOUNDS = {"not_before": "earlier", "not_after": "later"}


def impute(op: Fields, w: Wording) -> Phrase:
    w.rely_on(Convention.COLLECTED_DATES, Convention.MISSING_IN)
    kind = op.choice("type", {"date": "date", "datetime": "datetime"})
    source = w.variable(op["source"])
    time = [f"Use {op.choice('time', _TIMES)}."] if "time" in op else []
    steps = [*_date_steps(op), *time, *_bound_steps(op, kind, w)]
    fallback = None
    if "fallback" in op:
        fallback = say("If ", source, " is missing, use ", w.variable(op["fallback"]), " as it is")
    completes = "day" in op or "time" in op
    whole = say("the date part of ", source) if kind == "date" else say(source, " as a datetime")
    return paragraph(
        fallback,
        say(
            "Otherwise " if fallback else None,
            whole,
            say(", completed as follows:", bullets(steps)) if completes else None,
        ),
        None if completes else "A partial date gives missing",
        instead_or_stop(op, "invalid", "Invalid text", w),
    )


def _date_steps(op: Fields) -> list[Words]:
    if "day" not in op:
        return ["If the year, month or day is absent, the result is missing."]
    day = op["day"]
    words = f"day {day}" if isinstance(day, int) else chosen(day, _DAYS)
    steps: list[Words] = [f"If only the day is absent, use {words}."]
    if "month" in op:
        month = calendar.Month(op["month"]).name.title()
        steps.append(f"If the month is absent, use {month} and {words}.")
    if isinstance(day, int) and day > 28:
        steps.append(f"A month that has no day {day} {STOPS}.")
    lacking = "year" if "month" in op else "year or month"
    return [*steps, f"If the {lacking} is absent, the result is missing."]


def _bound_steps(op: Fields, kind: str, w: Wording) -> list[Words]:
    if kind == "datetime":
        period = "agrees with every part that was collected"
    else:
        period = "is in the collected month" + " (or year, if only that was collected)" * (
            "month" in op
        )
    steps: list[Words] = []
    for bound, side in _BOUNDS.items():
        if bound in op:
            limit = w.variable(op[bound])
            steps.append(
                say(f"Then, if the completed value is {side} than ", limit, " and ", limit)
                + say(f" {period}, use ", limit, ".")
            )
    if steps:
        finest = "second" if kind == "datetime" else "day"
        limits = one_of(w.variable(op[bound]) for bound in _BOUNDS if bound in op)
        steps.append(
            say(
                f"A value collected to the {finest} is never moved, and a missing ",
                limits,
                " moves nothing.",
            )
        )
    return steps


def imputation_flag(op: Fields, w: Wording) -> Phrase:
    source = w.variable(op["source"])
    counts_seconds = op.choice("seconds_collected", {True: True, False: False})
    codes = {
        "date": {
            "D": "only its day was imputed, whatever day it was given",
            "M": "its month and day were imputed",
            "Y": "nothing was collected, and another variable's value was used instead",
        },
        "time": {
            "H": "its whole time was imputed, or another variable's value was used instead",
            "M": "its minutes and seconds were imputed",
            **({"S": "only its seconds were imputed"} if counts_seconds else {}),
        },
    }
    items = (
        say(w.value(code), f" if {meaning}") for code, meaning in op.choice("part", codes).items()
    )
    return paragraph(
        say(f"What was imputed in the {op['part']} of ", source, ":", bullets(items)),
        say("Otherwise missing, also if ", source, " is missing")
        + say(" or only its seconds were imputed" * (op["part"] == "time" and not counts_seconds)),
        _provenance(op, w),
    )


def precision(op: Fields, w: Wording) -> Phrase:
    w.rely_on(Convention.COLLECTED_DATES, Convention.MISSING_IN)
    parts = op.choice("type", _PARTS)
    is_text = not w.types.of(op["source"]) <= {"date", "datetime"}
    op.covered("invalid")
    return paragraph(
        say(
            "The finest part of ",
            w.variable(op["source"]),
            " that was collected, not imputed: ",
            ", ".join(f'"{part}"' for part in parts),
            " (also if it has a time)" * (len(parts) == 3 and is_text),
        ),
        say(w.value("none"), " if it has text with no year" if is_text else _IS_BORROWED),
        "Missing if it is missing",
        instead_or_stop(op, "invalid", "Invalid text", w) if is_text else _provenance(op, w),
    )


def _provenance(op: Fields, w: Wording) -> str | None:
    """Only this dataset's own imputation leaves a trace; say so unless that is all there is."""
    column = w.dataset.columns.get(op["source"])
    written = column and column.derivation and column.derivation["value"]
    if isinstance(written, dict) and "impute" in written and not w.lookup:
        return None
    return (
        "Only imputation within this dataset counts: a value read from an input or converted from "
        "text counts as fully collected"
    )
