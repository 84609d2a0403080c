"""Dates, times and durations."""

from yamaa_docs.prose.clauses import STOPS, instead_or_stop
from yamaa_docs.prose.conventions import Convention
from yamaa_docs.prose.phrase import Phrase, all_of, one_of, paragraph, say
from yamaa_docs.prose.wording import Wording
from yamaa_docs.spec.fields import Fields, chosen

ELAPSED = {"second": "seconds", "minute": "minutes", "hour": "hours", "day": "days of 24 hours"}
_ANNIVERSARY = (
    "A {0} is complete on reaching the same day of the {1}, or the month's last day if it has no "
    "such day ({2}). If the end is before the start, count from the end to the start and negate"
)
CALENDAR_UNITS = {
    "day": ("days", None),
    "week": ("whole weeks", "Days are divided by 7 and cut towards zero"),
    "month": (
        "completed months",
        _ANNIVERSARY.format("month", "month", "31 January to 28 February 2025 is 1"),
    ),
    "year": (
        "completed years",
        _ANNIVERSARY.format("year", "same month", "29 February 2024 to 28 February 2025 is 1"),
    ),
}
_ENDPOINTS = {
    "right": None,
    "both": (", counting both days", "plus 1 if that is zero or more, minus 1 if it is negative"),
    "neither": (", counting neither day", "moved 1 towards zero; zero stays zero"),
}
_FORMS = {
    "iso": "ISO 8601 (complete or partial; kept as it is)",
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


def diff(op: Fields, w: Wording) -> Phrase:
    w.rely_on(Convention.MISSING_IN)
    start, end = w.variable(op["start"]), w.variable(op["end"])
    endpoints = op.choice("closed", _ENDPOINTS)
    if op.choice("type", {"date": False, "datetime": True}):
        rounding = None if op["unit"] == "second" else ", not rounded"
        return paragraph(say(end, " - ", start, f", in {op.choice('unit', ELAPSED)}", rounding))
    unit, note = op.choice("unit", CALENDAR_UNITS)
    if endpoints:
        counting, adjustment = endpoints
        span = say("Days from ", start, " to ", end, counting)
        return paragraph(say(span, ": ", end, " - ", start, f", {adjustment}"))
    if note is None:
        return paragraph(say(end, " - ", start, ", in days (0 on the same day)"))
    return paragraph(say(f"The number of {unit} from ", start, " to ", end), note)


def study_day(op: Fields, w: Wording) -> Phrase:
    w.rely_on(Convention.MISSING_IN)
    date, reference = w.variable(op["source"]), w.variable(op["reference"])
    return paragraph(
        say("Study day: ", date, " - ", reference, " in days, plus 1 if ", date, " ≥ ", reference),
        "There is no day 0",
    )


def shift(op: Fields, w: Wording) -> Phrase:
    w.rely_on(Convention.MISSING_IN)
    is_date = op.choice("type", {"date": True, "datetime": False})
    amount, unit = (op["days"], "days") if is_date else (op["amount"], op.choice("unit", ELAPSED))
    if isinstance(amount, str):
        moved = say(" plus ", w.variable(amount), f" {unit}")
    else:
        unit = op.get("unit", "day") if abs(amount) == 1 else unit
        moved = say(" minus " if amount < 0 else " plus ", w.value(abs(amount)), f" {unit}")
    is_exact = is_date or isinstance(amount, int) or op["unit"] == "second"
    rounding = "The amount is first rounded to whole seconds, halves away from zero"
    return paragraph(say(w.variable(op["source"]), moved), None if is_exact else rounding)


def to_date(op: Fields, w: Wording) -> Phrase:
    w.rely_on(Convention.MISSING_IN)
    part = say("The date part of ", w.variable(op["source"]))
    if w.types.of(op["source"]) <= {"date", "datetime"}:
        return paragraph(part)
    w.rely_on(Convention.COLLECTED_DATES)
    return paragraph(part, f"A partial date gives missing, and invalid text {STOPS}")


def to_epoch_day(op: Fields, w: Wording) -> Phrase:
    w.rely_on(Convention.MISSING_IN)
    return paragraph(say("Days from 1970-01-01 (day 0) to ", w.variable(op["source"])))


def time_of_day(op: Fields, w: Wording) -> Phrase:
    w.rely_on(Convention.MISSING_IN)
    return paragraph(
        say("The time of day of ", w.variable(op["source"]), ", in seconds since midnight")
    )


def date_text(op: Fields, w: Wording) -> Phrase:
    w.rely_on(Convention.MISSING_IN)
    forms = op["forms"]
    if "iso" in forms:
        w.rely_on(Convention.COLLECTED_DATES)
    has_month_names = any("mon" in form for form in forms)
    months = "; MON is an English three-letter month in any letter case" * has_month_names
    return paragraph(
        say(
            w.variable(op["source"]),
            " rewritten as ISO 8601 text. It may be written as ",
            one_of(chosen(form, _FORMS) for form in forms),
        ),
        f"Every digit must be present, with nothing around the date{months}" * (forms != ["iso"]),
        instead_or_stop(op, "invalid", "Any other text, or an impossible date,", w),
    )


def dtc(op: Fields, w: Wording) -> Phrase:
    parts = [part for part in _DTC_PARTS if part in op]
    shape = "".join(_DTC_PARTS[part] for part in parts)
    types = set().union(*(w.types.of(op[part]) for part in parts))
    return paragraph(
        say(
            f"ISO 8601 text {shape} from ",
            all_of(say(f"{part} ", w.variable(op[part])) for part in parts),
        ),
        "The text ends before the first missing part, and a missing year gives missing",
        "Integers are padded with zeros" * (types != {"str"}),
        "Text must have all its digits (4 for the year, otherwise 2)" * (types != {"int"}),
        instead_or_stop(
            op,
            "invalid",
            "Any other text in a part that is used, or an impossible value,"
            if types != {"int"}
            else "An impossible value",
            w,
        ),
    )


def duration_value(op: Fields, w: Wording) -> Phrase:
    w.rely_on(Convention.MISSING_IN)
    unit = op.choice("unit", ELAPSED)
    return paragraph(
        say("The ISO 8601 duration in ", w.variable(op["source"]), f", in {unit}, not rounded"),
        "It is written in capitals, with an optional minus sign, as weeks alone (P2W) or as any "
        "of days, hours, minutes and seconds (P1DT2H30M); its last part may have decimals, after a "
        "point or a comma",
        instead_or_stop(op, "invalid", "Any other text, such as months or years,", w),
    )


def duration_text(op: Fields, w: Wording) -> Phrase:
    w.rely_on(Convention.MISSING_IN)
    return paragraph(
        say(
            w.variable(op["source"]), f", in {op.choice('unit', ELAPSED)}, as an ISO 8601 duration"
        ),
        "Split it into days, hours, minutes and seconds (the seconds with any decimals), and leave "
        'out the parts that are zero: "P1DT2H", "P14D", "-PT15M"; zero is "PT0S"',
    )
