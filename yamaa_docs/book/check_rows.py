"""The Checks sheet: the spec's verifications, and all else that stops the run."""

from collections.abc import Iterator
from typing import Any

from yamaa_docs.book.construction import WHOLES
from yamaa_docs.book.sheet import Column, Role, Sheet, values
from yamaa_docs.prose.checks import SEVERITIES
from yamaa_docs.prose.phrase import Name, joined
from yamaa_docs.prose.voice import Prose
from yamaa_docs.spec.analysis.reads import OF_CHECKS
from yamaa_docs.spec.definition import digest_of
from yamaa_docs.spec.model import Dataset, Operation, operation
from yamaa_docs.spec.subjects import Kind, Subject


def checks_sheet(prose: Prose) -> Sheet:
    columns = [Column("to", "Applies to", Role.TEXT), Column("rule", "Check", Role.RULE)]
    columns += [Column("severity", "Severity"), *values(True, id="ID")]
    sheet = Sheet("Checks", "What is verified on every run, and what stops it.", columns)
    for (subject, _, to, said), like in prose.merged_checks():
        facts = {_key(one.subject, one.written): one.written for one in like}
        key, *other_keys = facts
        row = sheet.add(
            subject,
            key,
            facts if other_keys else facts[key],
            to=to,
            rule=said.words,
            severity=said.severity,
            id=said.id,
        )
        row.other_keys = tuple(other_keys)
    for stop, names in prose.stops.items():
        sheet.add(
            OF_CHECKS,
            f"stop/{stop.cause}/{stop.detail}".rstrip("/") + "/early" * stop.is_early,
            names,
            to=joined((_named(name, prose.dataset) for name in names), ", "),
            rule=f"Not allowed: {stop.words[0].lower()}{stop.words[1:]}",
            severity=SEVERITIES["error"],
        )
    return sheet


def _named(name: str, dataset: Dataset) -> Name | str:
    if name in dataset.columns:
        return Name(name, Subject(Kind.VARIABLE, name))
    return WHOLES[name]


def check_keys(dataset: Dataset) -> Iterator[str]:
    """In the order written."""
    holders = {Subject(Kind.VARIABLE, name): c.fields for name, c in dataset.columns.items()}
    holders |= {Subject(Kind.LOOKUP, name): one.fields for name, one in dataset.lookups.items()}
    for subject, fields in (holders | {OF_CHECKS: dataset.fields}).items():
        yield from (_key(subject, written) for written in fields.get("verifications", []))


def _key(subject: Subject, written: Any) -> str:
    """A check that has no ID is known by what it says, wherever it stands."""
    check = Operation(written, {}) if isinstance(written, str) else operation(written)
    name = check.fields.get("id") or f"{check.name}~{digest_of(written)[:6]}"
    return f"check/{'dataset' if subject == OF_CHECKS else subject.name}/{name}"
