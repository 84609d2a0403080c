"""Verifications in words."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from yamaa_docs.prose.conditions import can_be_unknown, condition
from yamaa_docs.prose.conventions import Convention
from yamaa_docs.prose.derivations import join_notes
from yamaa_docs.prose.expressions import pattern
from yamaa_docs.prose.phrase import (
    Name,
    Phrase,
    all_of,
    is_one_line,
    joined,
    number,
    paragraph,
    say,
    sentence,
)
from yamaa_docs.prose.variables import Prose
from yamaa_docs.prose.wording import Wording
from yamaa_docs.spec.analysis.scopes import Scope
from yamaa_docs.spec.fields import Fields, NoWordsError, as_written, chosen
from yamaa_docs.spec.model import SELF, Operation, operation
from yamaa_docs.spec.parser import ExpressionError
from yamaa_docs.spec.subjects import Kind, Subject
from yamaa_docs.support.counting import counted

SEVERITIES = {"error": "Error: stops the run", "warning": "Warning: reported only"}


class Check(NamedTuple):
    subject: Subject
    applies_to: Phrase
    id: str
    words: Phrase
    severity: str


def all_checks(prose: Prose) -> Iterator[Check]:
    dataset = prose.dataset
    for column in dataset.columns.values():
        yield from checks_of(Subject(Kind.VARIABLE, column.name), column.verifications, prose)
    for lookup in dataset.lookups.values():
        yield from checks_of(
            Subject(Kind.LOOKUP, lookup.id), lookup.fields.get("verifications", []), prose
        )
    yield from checks_of(
        Subject(Kind.FIELD, "verifications"), dataset.fields.get("verifications", []), prose
    )


def checks_of(subject: Subject, written: list[Any], prose: Prose) -> Iterator[Check]:
    kind, name = subject
    applies_to = say(
        "Lookup " * (kind == Kind.LOOKUP), "Dataset" if kind == Kind.FIELD else Name(name, subject)
    )
    for check in written:
        w = prose.at(
            subject, Scope(prose.dataset.base, lookup=name if kind == Kind.LOOKUP else None)
        )
        named = Operation(check, {}) if isinstance(check, str) else operation(check)
        verification, fields = named.name, Fields(named.fields)
        try:
            severity = fields.choice("severity", SEVERITIES, "error")
            words = paragraph(
                chosen(verification, VERIFICATIONS)(fields, applies_to, w), *join_notes(w)
            )
            yield Check(subject, applies_to, fields.get("id", ""), w.whole(words, fields), severity)
        except (NoWordsError, ExpressionError):
            yield Check(subject, applies_to, "", w.unworded(as_written(check)), "")


def not_missing(check: Fields, name: Phrase, w: Wording) -> Phrase:
    where = say(" where ", condition(check["when"], w)) if "when" in check else None
    if "max_fraction" in check:
        share = _percent(check["max_fraction"])
        return sentence(name, f" may be missing on at most {share} of the records", where)
    return sentence(name, " must not be missing", where and say(" on records", where))


def allowed_values(check: Fields, name: Phrase, w: Wording) -> Phrase:
    values = [w.value(allowed) for allowed in check["values"] if allowed is not None]
    verb = " must be missing or " if len(values) == 1 else " must be missing or one of "
    return sentence(name, verb if values else " must be missing", joined(values, ", "))


def matches(check: Fields, name: Phrase, w: Wording) -> Phrase:
    return sentence(name, " must be missing or have a match for ", pattern(check["pattern"], w))


def max_length(check: Fields, name: Phrase, w: Wording) -> Phrase:
    return sentence(name, f" must have at most {counted(check['max'], 'character')}")


def range_(check: Fields, name: Phrase, w: Wording) -> Phrase:
    return sentence(name, ", unless missing, must be ", _bounds(check, "min", "max", number))


def unique(check: Fields, name: Phrase, w: Wording) -> Phrase:
    is_filtered = bool(w.lookup and "filter" in w.lookup.fields)
    records = "No two records" + " that pass the lookup's filter" * is_filtered
    is_own = bool(w.lookup and w.lookup.dataset == SELF)
    names = (name.removeprefix(f"{SELF}.") for name in check["columns"])
    variables = all_of(map((w.but(scope=Scope(w.scope.driver)) if is_own else w).variable, names))
    return paragraph(
        say(records, " may have the same ", variables), "Missing values count as equal"
    )


def all_or_none(check: Fields, name: Phrase, w: Wording) -> Phrase:
    variables = all_of(map(w.variable, check["columns"]))
    return sentence("On each record, ", variables, " must be all missing or all present")


def assert_(check: Fields, name: Phrase, w: Wording) -> Phrase:
    records = say("On every record")
    if "when" in check:
        records = say(records, " where ", condition(check["when"], w))
    require = say(
        ", " if is_one_line(records) else None, "require that ", condition(check["require"], w)
    )
    unknown = "A requirement that is unknown fails" * can_be_unknown(check["require"])
    return paragraph(say(records, require), unknown)


def row_count(check: Fields, name: Phrase, w: Wording) -> Phrase:
    grouping = all_of(map(w.variable, check.get("group_by", [])))
    whole = "each group" if grouping else "the dataset"
    share = _bounds(check, "min_fraction", "max_fraction", _percent)
    limits = [_bounds(check, "min", "max", str), share and f"{share} of all its records"]
    sentences = [say(f"The number of records in {whole} must be ", joined(limits, ", and "))]
    if grouping:
        w.rely_on(Convention.GROUPS)
        sentences.insert(0, say("Group the records by ", grouping))
    if "filter" in check:
        sentences.append(say("Count only the records where ", condition(check["filter"], w)))
    if "when" in check:
        which = "only the groups that have" if grouping else "this only if there is"
        sentences.append(say(f"Check {which} a record where ", condition(check["when"], w)))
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


VERIFICATIONS: dict[str, Callable[[Fields, Phrase, Wording], Phrase]] = {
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
