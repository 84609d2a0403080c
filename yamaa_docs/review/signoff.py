"""Which records belong to a spec or a benchmark, and the status that they give it."""

import functools
import os
from collections import defaultdict
from collections.abc import Callable, Iterable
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


class _Folder:
    """One folder's records, with those of specs found by the file that each was made for."""

    def __init__(self, home: Path, records: list[Filed], damaged: list[str]) -> None:
        self.records, self.damaged = records, damaged
        self._places = defaultdict[Path, list[int]](list)
        for place, filed in enumerate(records):
            if filed.record.of == MAPPING_SPEC:
                self._places[normal(home / filed.record.spec)].append(place)
        self.gone = {named for named in self._places if not os.path.exists(named)}

    def made_for(self, specs: Iterable[Path]) -> list[tuple[Filed, Path]]:
        """In the order of their file names."""
        places = sorted((place, spec) for spec in specs for place in self._places.get(spec, ()))
        return [(self.records[place], spec) for place, spec in places]


class Archive:
    """Every sign-off folder that is looked at is read once."""

    def __init__(self, known_folders: list[Path]) -> None:
        self.problems: list[Problem] = []
        self.filings = Filings()
        self._in = functools.cache(self._read)
        self._known = [self._in(folder.parent) for folder in known_folders]
        self._strays = functools.cache(_strays_in)
        self._orphans = functools.cache(self._all_strays)

    def of_benchmark(self, folder: Path) -> Evidence:
        held = self._in(folder)
        own = (f for f in held.records if f.record.of == BENCHMARK and not f.original)
        return Evidence([Claim(f.record, "", True, True, f.position) for f in own], held.damaged)

    def of_spec(self, entry: Entry, past: Past) -> Evidence:
        path, home, study = entry.path, home_of(entry), study_of(entry)
        former = {past.root / revision.entry for revision in past.revisions if past.root} - {path}
        history = past.root if past.revisions else None, past.departed
        beside = self._in(home)
        claims, damaged = list[Claim](), beside.damaged

        def claim(filed: Filed, named: Path, is_certain: bool, is_beside: bool) -> None:
            # A copied record is ours only if the spec itself came from there.
            is_copy = filed.original and filed.original not in {old.parent for old in former}
            if not is_copy and not is_other_study(filed.record.study, study):
                claims.append(
                    Claim(filed.record, str(named), is_certain, is_beside, filed.position)
                )

        for filed, named in beside.made_for({path, *former, *self._strays(beside, *history)}):
            is_certain = not past.is_name_reused if named == path else named in former
            # Another spec may since have taken an old name.
            is_certain = is_certain and (named == path or named in beside.gone)
            claim(filed, named, is_certain, named not in former)
        for old in sorted(former) if home == path.parent else ():
            left = self._in(old.parent)
            for filed, _ in left.made_for([old]):
                if not filed.original:
                    claim(filed, old, old in left.gone, False)
            damaged = [*damaged, *left.damaged]
        for filed, named in self._orphans(*history):
            claim(filed, named, False, False)
        return Evidence(claims, damaged)

    def _all_strays(self, root: Path | None, departed: frozenset[str]) -> list[tuple[Filed, Path]]:
        return [
            (filed, named)
            for folder in self._known
            for filed, named in folder.made_for(self._strays(folder, root, departed))
            if not filed.original
        ]

    def _read(self, beside: Path) -> _Folder:
        try:
            names = sorted(os.listdir(beside / FOLDER))
        except OSError:
            names = []
        records, damaged = [], []
        for name in names:
            try:
                if name.lower().endswith(".json") and name[0] != ".":
                    path = beside / FOLDER / name
                    records.append(self.filings.of(read_record(path), path))
            except InputError as error:
                self.problems.append(error.problem)
                damaged.append(name)
        return _Folder(beside, records, damaged)


def _strays_in(folder: _Folder, root: Path | None, departed: frozenset[str]) -> list[Path]:
    """Specs that are gone and may be any other, since history does not show what they were."""
    return [named for named in folder.gone if not (root and relative(named, root) in departed)]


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
