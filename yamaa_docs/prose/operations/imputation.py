"""Completing partial dates, and saying what was completed."""

import calendar

from yamaa_docs.prose.conventions import Convention
from yamaa_docs.prose.operations.dates import instead
from yamaa_docs.prose.phrase import Phrase, Words, bullets, joined, paragraph, say
from yamaa_docs.prose.wording import Hold, Said, Wording
from yamaa_docs.simplify import terms as t
from yamaa_docs.simplify.knowledge import types_of
from yamaa_docs.spec.fields import Fields, chosen

_DAYS = {"first": "day 1", "last": "the month's last day"}
_TIMES = {"first": "00 for any absent part of the time", "last": "the absent parts of 23:59:59"}
# By month, day and time.
_USUAL = {
    (1, "day 1", None): "earliest date",
    (12, _DAYS["last"], None): "latest date",
    (1, "day 1", "first"): "earliest datetime",
    (12, _DAYS["last"], "last"): "latest datetime",
    (None, None, "first"): "earliest time",
    (None, None, "last"): "latest time",
}
_PARTS = {
    "date": ("year", "month", "day"),
    "datetime": ("year", "month", "day", "hour", "minute", "second"),
}
_IS_BORROWED = " if nothing was collected, and another variable's value was used instead"
_BOUNDS = {"not_before": "later", "not_after": "earlier"}


def impute(op: Fields, w: Wording) -> Said:
    w.rely_on(Convention.COLLECTED_DATES, Convention.MISSING_IN)
    kind = op.choice("type", {"date": "date", "datetime": "datetime"})
    fallback = None
    if "fallback" in op:
        source = w.name(op["source"])
        fallback = say("If ", source, " is missing, use ", w.operand(op["fallback"]), " as it is")
    said = w.then(op["source"], _completion(op, kind, w))
    return said.noting(*_bounds(op, kind, w), fallback, instead(op, "invalid", "Invalid text", w))


def _completion(op: Fields, kind: str, w: Wording) -> Phrase:
    month, day, time = op.get("month"), op.get("day"), op.get("time")
    day = day and (f"day {day}" if isinstance(day, int) else chosen(day, _DAYS))
    if (month, day, time) in _USUAL and (kind == "datetime") == bool(time):
        w.rely_on(Convention.COMPLETED)
        return say(f"completed to the {_USUAL[month, day, time]}")
    supplied = [
        day and f"{day} if only the day is absent",
        month and f"{calendar.Month(month).name.title()} and {day} if the month is absent",
        time and chosen(time, _TIMES),
    ]
    if not any(supplied):
        return say(f"as a {kind}, if complete")
    return say(f"as a {kind}, completed with ", joined(supplied, ", and with "))


def _bounds(op: Fields, kind: str, w: Wording) -> list[Words]:
    if kind == "datetime":
        period = "agrees with every part that was collected"
    else:
        period = "is in the collected month" + " (or year, if only that was collected)" * (
            "month" in op
        )
    limits = [(w.name(op[bound]), side) for bound, side in _BOUNDS.items() if bound in op]
    moves: list[Words] = [
        say("Then use ", limit, f" instead if it is {side} than that and {period}")
        for limit, side in limits
    ]
    w.rely_on(*[Convention.UNKNOWN] * bool(moves))
    return [*moves, "A complete date is never moved"] if moves and kind == "date" else moves


def imputation_flag(op: Fields, w: Wording) -> Said:
    source = w.name(op["source"])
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
    if (made := _imputation(op, w)) and "fallback" not in made.fields:
        possible = "DM" if "month" in made.fields else "D"
        codes["date"] = {code: codes["date"][code] for code in possible}
    items = (
        say(w.value(code), f" if {meaning}") for code, meaning in op.choice("part", codes).items()
    )
    words = paragraph(
        say(f"What was imputed in the {op['part']} of ", source, ":", bullets(items)),
        say("Otherwise missing, also if ", source, " is missing")
        + say(" or only its seconds were imputed" * (op["part"] == "time" and not counts_seconds)),
        _provenance(op, w),
    )
    return Said(words, Hold.SENTENCES)


def precision(op: Fields, w: Wording) -> Said:
    w.rely_on(Convention.COLLECTED_DATES, Convention.MISSING_IN)
    parts = op.choice("type", _PARTS)
    is_text = not types_of(op["source"]) <= {"date", "datetime"}
    invalid = instead(op, "invalid", "Invalid text", w)
    finest = say(
        "the finest part of ", w.operand(op["source"]), " that was collected, not imputed: "
    )
    listed = ", ".join(f'"{part}"' for part in parts)
    return Said(
        say(finest, listed, " (also if it has a time)" * (len(parts) == 3 and is_text))
    ).noting(
        say(w.value("none"), " if it has text with no year" if is_text else _IS_BORROWED),
        "Missing if it is missing",
        invalid if is_text else _provenance(op, w),
    )


def _imputation(op: Fields, w: Wording) -> t.Op | None:
    source = op["source"]
    if isinstance(source, t.Var) and source.name in w.dataset.columns:
        source = w.habits.rule(source.name)
    return source if isinstance(source, t.Op) and source.name == "impute" else None


def _provenance(op: Fields, w: Wording) -> str | None:
    """Only this dataset's own imputation leaves a trace; say so unless that is all there is."""
    if _imputation(op, w):
        return None
    return (
        "Only imputation within this dataset counts: a value read from an input or converted from "
        "text counts as fully collected"
    )
