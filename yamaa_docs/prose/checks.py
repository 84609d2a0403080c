"""Verifications in words."""

from collections.abc import Callable
from typing import Any, NamedTuple

from yamaa_docs.prose.conditions import condition
from yamaa_docs.prose.conventions import Convention
from yamaa_docs.prose.expressions import pattern
from yamaa_docs.prose.phrase import (
    Phrase,
    all_of,
    is_one_line,
    joined,
    number,
    paragraph,
    say,
    sentence,
)
from yamaa_docs.prose.wording import Wording
from yamaa_docs.simplify.knowledge import can_be_unknown
from yamaa_docs.simplify.position import At
from yamaa_docs.simplify.terms import Const
from yamaa_docs.spec.fields import Fields, NoWordsError, as_written, chosen
from yamaa_docs.spec.model import Lookup, Operation, operation
from yamaa_docs.support.counting import counted

SEVERITIES = {"error": "Error: stops the run", "warning": "Warning: reported only"}


class Checked(NamedTuple):
    """What a check is about, and where its names are read."""

    name: Phrase
    at: At
    lookup: Lookup | None = None


class CheckWords(NamedTuple):
    id: str
    words: Phrase
    severity: str


def check_words(written: Any, checked: Checked, w: Wording) -> CheckWords:
    named = Operation(written, {}) if isinstance(written, str) else operation(written)
    fields = Fields(named.fields)
    try:
        severity = fields.choice("severity", SEVERITIES, "error")
        words = w.cell(lambda: chosen(named.name, VERIFICATIONS)(fields, checked, w))
    except NoWordsError:
        return CheckWords("", w.unworded(as_written(written)), "")
    return CheckWords(fields.get("id", ""), w.whole(words, fields), severity)


def _test(written: str, checked: Checked, w: Wording) -> Phrase:
    simplified = w.habits.simplified
    test = simplified.value(written, checked.at)
    # Constants may settle a check, but the reader should still see what it asks.
    return condition(
        simplified.written.term(written, checked.at) if isinstance(test, Const) else test, w
    )


def _names(written: list[str], checked: Checked, w: Wording) -> Phrase:
    with w.about(*checked.at.searching.values(), bare=True):
        return all_of(w.name(w.habits.simplified.value(name, checked.at)) for name in written)


def not_missing(check: Fields, checked: Checked, w: Wording) -> Phrase:
    where = say(" where ", _test(check["when"], checked, w)) if "when" in check else None
    if "max_fraction" in check:
        share = _percent(check["max_fraction"])
        return sentence(checked.name, f" may be missing on at most {share} of the records", where)
    return sentence(checked.name, " must not be missing", where and say(" on records", where))


def allowed_values(check: Fields, checked: Checked, w: Wording) -> Phrase:
    values = [w.value(allowed) for allowed in check["values"] if allowed is not None]
    verb = " must be missing or " if len(values) == 1 else " must be missing or one of "
    return sentence(checked.name, verb if values else " must be missing", joined(values, ", "))


def matches(check: Fields, checked: Checked, w: Wording) -> Phrase:
    return sentence(
        checked.name, " must be missing or have a match for ", pattern(check["pattern"], w)
    )


def max_length(check: Fields, checked: Checked, w: Wording) -> Phrase:
    return sentence(checked.name, f" must have at most {counted(check['max'], 'character')}")


def range_(check: Fields, checked: Checked, w: Wording) -> Phrase:
    return sentence(
        checked.name, ", unless missing, must be ", _bounds(check, "min", "max", number)
    )


def unique(check: Fields, checked: Checked, w: Wording) -> Phrase:
    is_filtered = bool(checked.lookup and "filter" in checked.lookup.fields)
    source = say(w.source(checked.lookup.dataset), " ") if checked.lookup else None
    records = say("No two ", source, "records", " that pass the lookup's filter" * is_filtered)
    names = _names(check["columns"], checked, w)
    return paragraph(say(records, " may have the same ", names), "Missing values count as equal")


def all_or_none(check: Fields, checked: Checked, w: Wording) -> Phrase:
    names = _names(check["columns"], checked, w)
    return sentence("On each record, ", names, " must be all missing or all present")


def assert_(check: Fields, checked: Checked, w: Wording) -> Phrase:
    records = say("On every record")
    if "when" in check:
        records = say(records, " where ", _test(check["when"], checked, w))
    required = w.habits.simplified.value(check["require"], checked.at)
    require = say(", " if is_one_line(records) else None, "require that ", condition(required, w))
    return paragraph(
        say(records, require), "A requirement that is unknown fails" * can_be_unknown(required)
    )


def row_count(check: Fields, checked: Checked, w: Wording) -> Phrase:
    grouping = _names(check.get("group_by", []), checked, w)
    whole = "each group" if grouping else "the dataset"
    share = _bounds(check, "min_fraction", "max_fraction", _percent)
    limits = [_bounds(check, "min", "max", str), share and f"{share} of all its records"]
    sentences = [say(f"The number of records in {whole} must be ", joined(limits, ", and "))]
    if grouping:
        w.rely_on(Convention.GROUPS)
        sentences.insert(0, say("Group the records by ", grouping))
    if "filter" in check:
        sentences.append(say("Count only the records where ", _test(check["filter"], checked, w)))
    if "when" in check:
        which = "only the groups that have" if grouping else "this only if there is"
        sentences.append(say(f"Check {which} a record where ", _test(check["when"], checked, w)))
    return paragraph(*sentences)


def _bounds(check: Fields, low: str, high: str, shown: Callable[[float], str]) -> str:
    if low in check and high in check and check[low] == check[high]:
        return f"exactly {shown(check[low])}"
    words = {low: "at least", high: "at most"}
    return " and ".join(
        f"{words[bound]} {shown(check[bound])}" for bound in words if bound in check
    )


def _percent(fraction: float) -> str:
    return f"{number(round(fraction * 100, 10))}%"


VERIFICATIONS: dict[str, Callable[[Fields, Checked, Wording], Phrase]] = {
    "all_or_none": all_or_none,
    "allowed_values": allowed_values,
    "assert": assert_,
    "matches": matches,
    "max_length": max_length,
    "not_missing": not_missing,
    "range": range_,
    "row_count": row_count,
    "unique": unique,
}
