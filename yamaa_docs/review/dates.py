"""The date of a decision as people type it, and its place among that day's decisions."""

import contextlib
import re
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta

_FORMS = ("%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%Y %b %d", "%d %b %y")
_EXCEL_START, _EARLIEST = date(1899, 12, 30), date(1990, 1, 1)


def read_date(text: str) -> date:
    """Raises ValueError, with the cause and the remedy."""
    found = _readings(re.sub(r"[ T]\d\d?:\d\d(:\d\d(\.\d+)?)?\Z", "", text.strip()))
    if len(found) > 1:
        either = " or ".join(sorted(map(str, found)))
        raise ValueError(f'"{text}" could be {either}. Write it as one of those.')
    if not found or min(found) < _EARLIEST:
        raise ValueError(f'"{text}" is not a date. Write it as YYYY-MM-DD.')
    # Such a decision would outrank the same person's later ones.
    if min(found) > date.today() + timedelta(days=1):
        raise ValueError(f'"{text}" is in the future. Correct the date.')
    return min(found)


def _readings(text: str) -> set[date]:
    # A date that is pasted into a text cell shows as Excel's count of days.
    if re.fullmatch(r"[0-9]{5}(\.[0-9]+)?", text):
        return {_EXCEL_START + timedelta(days=int(text[:5]))}
    words = " ".join(re.findall(r"\d+|[^\W\d]+", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", text)))
    # With full stops, the day comes first everywhere.
    forms, found = [*_FORMS, "%d %m %Y", *["%m %d %Y"] * ("." not in text)], set()
    for form in ["%Y%m%d"] if re.fullmatch(r"\d{8}", words) else forms:
        with contextlib.suppress(ValueError):
            found.add(datetime.strptime(words, form).date())
    return found


def time_on(day: date | None, earlier: Iterable[datetime]) -> str:
    """Of one person's decisions of one day, the one that is recorded last counts."""
    now = datetime.now().astimezone()
    chosen = (
        now if day in (None, now.date()) else datetime.combine(day or now, time(12), now.tzinfo)
    )
    same_day = (at + timedelta(milliseconds=1) for at in earlier if at.date() == chosen.date())
    return max([chosen, *same_day]).isoformat(timespec="microseconds")
