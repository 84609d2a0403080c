"""Which records belong to a spec or a benchmark, and the status that they give it."""

import functools
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from yamaa_docs.history.records import (
    APPROVE,
    BENCHMARK,
    FOLDER,
    MAPPING_SPEC,
    REJECT,
    Record,
    may_concern,
    moment,
    read_record,
)
from yamaa_docs.history.revisions import Past
from yamaa_docs.support.problems import InputError, Problem

NOT_REVIEWED, IN_REVIEW, APPROVED = "Not reviewed", "In review", "Approved"
NEEDS_REWORK, LAPSED = "Needs rework", "Changed since sign-off"
# From the status that most needs attention to the one that needs none.
STATUSES = (NEEDS_REWORK, LAPSED, NOT_REVIEWED, IN_REVIEW, APPROVED)


class Claim(NamedTuple):
    """A record that may be a spec's. One whose own spec is gone counts only if it fits."""

    record: Record
    is_certain: bool
    is_beside: bool


@dataclass
class Evidence:
    """The records that may concern one spec or benchmark, and the names of damaged ones."""

    claims: list[Claim] = field(default_factory=list)
    damaged: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Standing:
    """`latest` holds each reviewer's latest decision; `records` all of them, oldest first."""

    status: str
    digest: str
    records: list[Record]
    latest: list[Record]
    needed: int
    has_damaged: bool

    @property
    def lapsed(self) -> list[Record]:
        return [r for r in self.latest if r.decision == APPROVE and r.digest != self.digest]

    def approvals_of(self, digest: str) -> list[Record]:
        """For the current version, only those that count towards its status."""
        among = self.latest if digest == self.digest else self.records
        last = {record.person: record for record in among if record.digest == digest}
        return [record for record in last.values() if record.decision == APPROVE]


class Archive:
    """Every sign-off folder that is looked at is read once."""

    def __init__(self, known_folders: list[Path]) -> None:
        self.problems: list[Problem] = []
        self._in = functools.cache(self._read)
        self._orphans = [
            record
            for folder in known_folders
            for record in self._in(folder.parent)[0]
            if record.of == MAPPING_SPEC and not os.path.exists(folder.parent / record.spec)
        ]

    def of_benchmark(self, folder: Path) -> Evidence:
        records, damaged = self._in(folder)
        return Evidence([Claim(r, True, True) for r in records if r.of == BENCHMARK], damaged)

    def of_spec(self, path: Path, past: Past) -> Evidence:
        records, damaged = self._in(path.parent)
        claims = [
            Claim(record, record.spec == path.name and not past.is_name_reused, True)
            for record in records
            if record.of == MAPPING_SPEC
            and (record.spec == path.name or not os.path.exists(path.parent / record.spec))
        ]
        former = {past.root / revision.entry for revision in past.revisions if past.root} - {path}
        for old in sorted(former):
            left_behind, damaged_there = self._in(old.parent)
            moved = (r for r in left_behind if r.of == MAPPING_SPEC and r.spec == old.name)
            # Another spec may since have taken the old name.
            claims += (Claim(record, not os.path.exists(old), False) for record in moved)
            damaged = [*damaged, *damaged_there]
        claims += (Claim(record, False, False) for record in self._orphans)
        return Evidence(claims, damaged)

    def _read(self, beside: Path) -> tuple[list[Record], list[str]]:
        try:
            names = sorted(os.listdir(beside / FOLDER))
        except OSError:
            return [], []
        records, damaged = [], []
        for name in names:
            try:
                if name.lower().endswith(".json") and name[0] != ".":
                    records.append(read_record(beside / FOLDER / name))
            except InputError as error:
                self.problems.append(error.problem)
                damaged.append(name)
        return records, damaged


def standing(evidence: Evidence, of: str, name: str, digest: str, needed: int) -> Standing:
    # Of a review that was recorded twice, keep the record that holds what was signed.
    claims = sorted(evidence.claims, key=lambda claim: claim.record.signed is not None)
    fitting = {
        repr(record): record
        for record, is_certain, is_beside in claims
        if is_certain or record.digest == digest or (is_beside and record.name == name)
    }
    # At the same instant, a rejection counts as the later decision.
    records = sorted(fitting.values(), key=lambda r: (moment(r.decided), r.decision == REJECT))
    latest = list({record.person: record for record in records}.values())
    approvals = sum(r.decision == APPROVE and r.digest == digest for r in latest)
    # A damaged record may hold a rejection.
    has_damaged = any(may_concern(file, of, name) for file in evidence.damaged)
    if any(record.decision == REJECT for record in latest):
        status = NEEDS_REWORK
    elif approvals >= needed and not has_damaged:
        status = APPROVED
    elif approvals or has_damaged:
        status = IN_REVIEW
    else:
        status = LAPSED if latest else NOT_REVIEWED
    return Standing(status, digest, records, latest, needed, has_damaged)
