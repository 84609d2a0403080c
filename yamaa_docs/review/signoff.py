"""Which records belong to a spec or a benchmark, and the status that they give it."""

import functools
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from yamaa_docs.history.past import Past
from yamaa_docs.review.filing import Filed, Filings
from yamaa_docs.review.records import (
    APPROVE,
    BENCHMARK,
    FOLDER,
    MAPPING_SPEC,
    REJECT,
    Record,
    may_concern,
    person_of,
    read_record,
)
from yamaa_docs.spec.load import Entry, study_of
from yamaa_docs.support.files import normal
from yamaa_docs.support.problems import InputError, Problem, relative

NOT_REVIEWED, IN_REVIEW, APPROVED = "Not reviewed", "In review", "Approved"
NEEDS_REWORK, LAPSED = "Needs rework", "Changed since sign-off"
# From the status that most needs attention to the one that needs none.
STATUSES = (NEEDS_REWORK, LAPSED, NOT_REVIEWED, IN_REVIEW, APPROVED)


class Claim(NamedTuple):
    """A record that may be a spec's. `named` is the file that it was made for.

    One that is not certain counts only if the records of that file fit the spec. `filed` is
    the position of the commit that added it.
    """

    record: Record
    named: str
    is_certain: bool
    is_beside: bool
    filed: int | None


@dataclass
class Evidence:
    """The records that may concern one spec or benchmark, and the names of damaged ones."""

    claims: list[Claim] = field(default_factory=list)
    damaged: list[str] = field(default_factory=list)

    def restated(self, restate: Callable[[Claim], Record | None]) -> "Evidence":
        """With each record in today's terms, or left out if it proves to be another's."""
        pairs = ((claim, restate(claim)) for claim in self.claims)
        return Evidence([c._replace(record=record) for c, record in pairs if record], self.damaged)


@dataclass(frozen=True)
class Standing:
    """`latest` holds each reviewer's latest decision; `records` all of them, oldest first.

    `awaited` are the roles that must approve this version and have not.
    """

    status: str
    digest: str
    records: list[Record]
    latest: list[Record]
    needed: int
    has_damaged: bool
    awaited: tuple[str, ...] = ()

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
        self.filings = Filings()
        self._in = functools.cache(self._read)
        self._orphans = [
            (filed, named)
            for folder in known_folders
            for filed, named in self._of_specs(folder.parent)
            if not os.path.exists(named) and not filed.original
        ]

    def of_benchmark(self, folder: Path) -> Evidence:
        records, damaged = self._in(folder)
        own = (f for f in records if f.record.of == BENCHMARK and not f.original)
        return Evidence([Claim(f.record, "", True, True, f.position) for f in own], damaged)

    def of_spec(self, entry: Entry, past: Past) -> Evidence:
        path, home = entry.path, home_of(entry)
        former = {past.root / revision.entry for revision in past.revisions if past.root} - {path}

        def may_be_ours(named: Path) -> bool:
            """Its spec is gone, and history does not show that to have been another one."""
            is_known = past.root and past.revisions and relative(named, past.root) in past.departed
            return not is_known and not os.path.exists(named)

        claims, damaged = list[Claim](), self._in(home)[1]

        def claim(filed: Filed, named: Path, is_certain: bool, is_beside: bool) -> None:
            # A copied record is ours only if the spec itself came from there.
            is_copy = filed.original and filed.original not in {old.parent for old in former}
            if not is_copy and not is_other_study(filed.record.study, study_of(entry)):
                claims.append(
                    Claim(filed.record, str(named), is_certain, is_beside, filed.position)
                )

        for filed, named in self._of_specs(home):
            if named == path or named in former or may_be_ours(named):
                is_certain = not past.is_name_reused if named == path else named in former
                # Another spec may since have taken an old name.
                is_certain = is_certain and (named == path or not os.path.exists(named))
                claim(filed, named, is_certain, named not in former)
        for old in sorted(former) if home == path.parent else ():
            for filed, named in self._of_specs(old.parent):
                if named == old and not filed.original:
                    claim(filed, old, not os.path.exists(old), False)
            damaged = [*damaged, *self._in(old.parent)[1]]
        for filed, named in self._orphans:
            if may_be_ours(named):
                claim(filed, named, False, False)
        return Evidence(claims, damaged)

    def _of_specs(self, home: Path) -> list[tuple[Filed, Path]]:
        records = (filed for filed in self._in(home)[0] if filed.record.of == MAPPING_SPEC)
        return [(filed, normal(home / filed.record.spec)) for filed in records]

    def _read(self, beside: Path) -> tuple[list[Filed], list[str]]:
        try:
            names = sorted(os.listdir(beside / FOLDER))
        except OSError:
            return [], []
        records, damaged = [], []
        for name in names:
            try:
                if name.lower().endswith(".json") and name[0] != ".":
                    path = beside / FOLDER / name
                    records.append(self.filings.of(read_record(path), path))
            except InputError as error:
                self.problems.append(error.problem)
                damaged.append(name)
        return records, damaged


def is_other_study(one: str, other: str) -> bool:
    """A study may gain an ID after it was signed, but one ID is never another."""
    return bool(one and other and one != other)


def home_of(entry: Entry) -> Path:
    """Where a spec's records are kept: beside it, or in its study if other studies may share it."""
    if entry.project and not entry.path.is_relative_to(entry.project.parent):
        return entry.project.parent
    return entry.path.parent


def standing(
    evidence: Evidence, of: str, name: str, digest: str, needed: int, roles: tuple[str, ...] = ()
) -> Standing:
    # Of a review that was recorded twice, keep the record that holds what was signed.
    claims = sorted(evidence.claims, key=lambda claim: claim.record.signed is not None)
    fits = {
        claim.named
        for claim in claims
        if claim.record.digest == digest or (claim.is_beside and claim.record.name == name)
    }
    # A record that only seems to be this spec's never outvotes its reviewer's own with an approval.
    sure_of = {claim.record.person for claim in claims if claim.is_certain}
    fitting = {
        (record.act, record.digest): record
        for record, named, is_certain, *_ in claims
        if is_certain
        or (named in fits and (record.decision == REJECT or record.person not in sure_of))
    }
    # At the same instant, a rejection counts as the later decision.
    records = sorted(fitting.values(), key=lambda r: (r.instant, r.decision == REJECT))
    latest = _latest(records)
    counting = [r for r in latest if r.decision == APPROVE and r.digest == digest]
    approvals, filled = len({r.person for r in counting}), {person_of(r.role) for r in counting}
    awaited = tuple(role for role in roles if person_of(role) not in filled)
    # A damaged record may hold a rejection.
    has_damaged = any(may_concern(file, of, name) for file in evidence.damaged)
    if any(record.decision == REJECT for record in latest):
        status = NEEDS_REWORK
    elif approvals >= needed and not (has_damaged or awaited):
        status = APPROVED
    elif approvals or has_damaged:
        status = IN_REVIEW
    else:
        status = LAPSED if latest else NOT_REVIEWED
    return Standing(status, digest, records, latest, needed, has_damaged, awaited)


def _latest(records: list[Record]) -> list[Record]:
    """A decision replaces that person's earlier ones, save an approval in another role."""
    kept: dict[str, list[Record]] = {}
    for new in records:
        beside = (
            old
            for old in kept.get(new.person, ())
            if old.decision == new.decision == APPROVE and old.digest == new.digest
            if person_of(old.role) not in ("", person_of(new.role))
        )
        kept[new.person] = [*beside, new]
    return [record for own in kept.values() for record in own]
