"""Dates, times and durations."""

from yamaa_docs.prose.conventions import Convention
from yamaa_docs.prose.phrase import Phrase, all_of, one_of, say
from yamaa_docs.prose.wording import Hold, Said, Wording
from yamaa_docs.simplify.knowledge import types_of
from yamaa_docs.simplify.terms import MISSING, Const
from yamaa_docs.spec.fields import Fields, chosen

_ELAPSED = {"second": "seconds", "minute": "minutes", "hour": "hours", "day": "days of 24 hours"}
_CALENDAR = {
    "day": "days",
    "week": "whole weeks",
    "month": "completed months",
    "year": "completed years",
}
_FORMS = {
    "iso": "ISO 8601",
    "ddmonyyyy": "DDMONYYYY",
    "mdy_slash": "MM/DD/YYYY",
    "dmy_slash": "DD/MM/YYYY",
    "yyyymmdd": "YYYYMMDD",
    "monyyyy": "MONYYYY (giving YYYY-MM)",
}
_DTC_PARTS = {
    "year": "YYYY",
    "month": "-MM",
    "day": "-DD",
    "hour": "Thh",
    "minute": ":mm",
    "second": ":ss",
}


def instead(op: Fields, name: str, case: str | Phrase, w: Wording) -> Phrase | None:
    """What a handler gives, unless that is missing. Without one, Checks says that the run stops."""
    given = op.get(name, MISSING)
    return None if given is MISSING else say(case, " gives ", w.value(given.value))


def unit_words(unit: str, is_datetime: bool, w: Wording) -> str:
    if is_datetime or unit not in _CALENDAR:
        return chosen(unit, _ELAPSED) + " (not rounded)" * (unit != "second")
    if unit in ("month", "year"):
        w.rely_on(Convention.ANNIVERSARIES)
    return _CALENDAR[unit] + " (cut towards zero)" * (unit == "week")


def diff(op: Fields, w: Wording) -> Said:
    w.rely_on(Convention.MISSING_IN)
    is_datetime = op.choice("type", {"date": False, "datetime": True})
    unit = unit_words(op["unit"], is_datetime, w)
    counting = op.choice("closed", {"right": "", "both": "both", "neither": "neither"})
    if not counting and (is_datetime or op["unit"] == "day"):
        return Said(
            say(w.noun(op["end"], Hold.ATOM), " - ", w.noun(op["start"], Hold.ATOM), f", in {unit}")
        )
    span = say(f"the {unit} from ", w.operand(op["start"]), " to ", w.operand(op["end"]))
    if counting == "both":
        w.rely_on(Convention.BOTH_DAYS)
    return Said(say(span, counting and f", counting {counting}")).noting(
        "That is their difference, moved 1 towards zero; zero stays zero" * (counting == "neither")
    )


def study_day(op: Fields, w: Wording) -> Said:
    w.rely_on(Convention.MISSING_IN, Convention.STUDY_DAY)
    return Said(
        say(
            "the study day of ",
            w.operand(op["source"]),
            ", with ",
            w.operand(op["reference"]),
            " as day 1",
        )
    )


def shift(op: Fields, w: Wording) -> Said:
    w.rely_on(Convention.MISSING_IN)
    is_date = op.choice("type", {"date": True, "datetime": False})
    amount, unit = (op["days"], "days") if is_date else (op["amount"], op.choice("unit", _ELAPSED))
    fixed = amount.value if isinstance(amount, Const) else None
    if isinstance(fixed, int | float):
        unit = op.get("unit", "day") if abs(fixed) == 1 else unit
        moved = say("minus " if fixed < 0 else "plus ", w.value(abs(fixed)), f" {unit}")
    else:
        moved = say("plus ", w.noun(amount, Hold.ATOM), f" {unit}")
    is_exact = is_date or isinstance(fixed, int) or op["unit"] == "second"
    rounding = "The amount is first rounded to whole seconds, halves away from zero"
    return w.then(op["source"], moved).noting(None if is_exact else rounding)


def to_date(op: Fields, w: Wording) -> Said:
    w.rely_on(Convention.MISSING_IN)
    part = say("the date part of ", w.operand(op["source"]))
    if types_of(op["source"]) <= {"date", "datetime"}:
        return Said(part)
    w.rely_on(Convention.COLLECTED_DATES)
    return Said(say(part, ", if complete"))


def to_epoch_day(op: Fields, w: Wording) -> Said:
    w.rely_on(Convention.MISSING_IN)
    return Said(say("the days from 1970-01-01 (day 0) to ", w.operand(op["source"])))


def time_of_day(op: Fields, w: Wording) -> Said:
    w.rely_on(Convention.MISSING_IN)
    return Said(say("the time of day of ", w.operand(op["source"]), ", in seconds since midnight"))


def date_text(op: Fields, w: Wording) -> Said:
    w.rely_on(Convention.MISSING_IN, Convention.WRITTEN_DATES)
    if "iso" in op["forms"]:
        w.rely_on(Convention.COLLECTED_DATES)
    forms = one_of(chosen(form, _FORMS) for form in op["forms"])
    said = w.then(op["source"], "read as ", forms, " and written as ISO 8601")
    return said.noting(instead(op, "invalid", "Any other text, or an impossible date,", w))


def dtc(op: Fields, w: Wording) -> Said:
    parts = [part for part in _DTC_PARTS if part in op]
    shape = "".join(_DTC_PARTS[part] for part in parts)
    types = set().union(*(types_of(op[part]) for part in parts))
    given = all_of(say(f"{part} ", w.operand(op[part])) for part in parts)
    wrong = "An impossible value" if types == {"int"} else "Other text, or an impossible value,"
    return Said(say(f"the text {shape} from ", given)).noting(
        "It ends before the first missing part, and a missing year gives missing",
        "Integers are padded with zeros" * (types != {"str"}),
        "Text must have all its digits (4 for the year, otherwise 2)" * (types != {"int"}),
        say(wrong, " gives ", w.value(op["invalid"].value)) if "invalid" in op else None,
    )


def duration_value(op: Fields, w: Wording) -> Said:
    w.rely_on(Convention.MISSING_IN)
    unit, wrong = op.choice("unit", _ELAPSED), "Any other text, such as months or years, gives "
    return Said(
        say("the ISO 8601 duration in ", w.operand(op["source"]), f", in {unit}, not rounded")
    ).noting(
        "It is written in capitals, with an optional minus sign, as weeks alone (P2W) or as any "
        "of days, hours, minutes and seconds (P1DT2H30M); its last part may have decimals, after a "
        "point or a comma",
        say(wrong, w.value(op["invalid"].value)) if "invalid" in op else None,
    )


def duration_text(op: Fields, w: Wording) -> Said:
    w.rely_on(Convention.MISSING_IN)
    return w.then(
        op["source"], f"in {op.choice('unit', _ELAPSED)}, as an ISO 8601 duration"
    ).noting(
        "Split it into days, hours, minutes and seconds (the seconds with any decimals), and leave "
        'out the parts that are zero: "P1DT2H", "P14D", "-PT15M"; zero is "PT0S"'
    )
