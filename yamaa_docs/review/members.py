"""All that is read from disk and from git about each dataset, before any is worded."""

import functools
from dataclasses import dataclass, field, replace
from pathlib import Path

from yamaa_docs.history.past import Past, read_pasts
from yamaa_docs.options import Options
from yamaa_docs.review.records import APPROVE, FIRST_FORMAT
from yamaa_docs.review.signoff import Archive, Evidence
from yamaa_docs.review.upstream import feeders
from yamaa_docs.sources.discover import Unit, repository_of
from yamaa_docs.spec.load import Entry, Loaded, content_key, load
from yamaa_docs.spec.paths import Whereabouts
from yamaa_docs.spec.project import read_project
from yamaa_docs.spec.references import producers_of
from yamaa_docs.support.problems import Problem
from yamaa_docs.support.workers import run_all


@dataclass(frozen=True)
class Member:
    """All that a dataset's document is made from, small enough to send to a worker.

    Records give places from `top`. The `times` of its commits and its `producers` are read only
    where a decision needs them.
    """

    entry: Entry
    content: str
    past: Past
    evidence: Evidence
    top: Path
    times: dict[str, int] = field(default_factory=dict)
    producers: "tuple[Member, ...]" = ()

    @property
    def where(self) -> Whereabouts:
        return Whereabouts.of(self.entry.path, self.entry.project, self.top)

    def load(self, options: Options) -> Loaded:
        return load(self.entry, options.store, self.content)


def read_members(
    units: list[Unit], archive: Archive, options: Options, to_sign: bool
) -> tuple[list[tuple[Member, ...]], list[Problem]]:
    """The members of each unit. Their history is read in one pass."""
    own = {entry: unit for unit in units for entry in unit.entries}
    pasts, problems = read_pasts(list(own), options.store)
    evidence = {entry: archive.of_spec(entry, pasts[entry]) for entry in own}
    kin = {e: _kin(e, unit) for e, unit in own.items() if to_sign or _is_approved(evidence[e])}
    decided = [entry for entry, others in kin.items() if others]
    needed = list(dict.fromkeys(other for entry in decided for other in (entry, *kin[entry])))
    keys = {entry: content_key(entry) for entry in dict.fromkeys([*own, *needed])}
    loaded = dict(zip(needed, load_all(needed, keys, options), strict=True))
    # Studies may share a spec, so each is linked by itself.
    linked = functools.cache(lambda group: feeders([loaded[entry] for entry in group]))
    fed_by = {e: linked(kin[e] if e in kin[e] else (e, *kin[e]))[e] for e in decided}
    if outside := {other for listed in fed_by.values() for other in listed} - set(pasts):
        pasts |= read_pasts(sorted(outside, key=str), options.store)[0]

    def member(entry: Entry, unit: Unit, is_dated: bool) -> Member:
        past = pasts[entry]
        times = archive.filings.times(past.root) if is_dated else {}
        dated = {r.commit.id: times[r.commit.id] for r in past.revisions if r.commit.id in times}
        return Member(entry, keys[entry], past, Evidence(), top_of(unit, entry), dated)

    def whole(entry: Entry, unit: Unit) -> Member:
        reviews = archive.of_benchmark(unit.path).claims if unit.benchmark else []
        claims = (*evidence[entry].claims, *reviews)
        is_dated = to_sign or any(claim.record.format == FIRST_FORMAT for claim in claims)
        producers = tuple(member(other, unit, is_dated) for other in fed_by.get(entry, ()))
        return replace(member(entry, unit, is_dated), evidence=evidence[entry], producers=producers)

    return [tuple(whole(entry, unit) for entry in unit.entries) for unit in units], problems


def top_of(unit: Unit, entry: Entry | None = None) -> Path:
    """The repository. Outside one, a folder far enough up to tell the spec's own from a copy."""
    folder = (entry.confined_to or (entry.project or entry.path).parent) if entry else unit.folder
    return repository_of(folder) or (unit.root if unit.root in folder.parents else folder.parent)


def _is_approved(evidence: Evidence) -> bool:
    return any(claim.record.decision == APPROVE for claim in evidence.claims)


def _kin(entry: Entry, unit: Unit) -> tuple[Entry, ...]:
    """The specs that may feed this one, even where only it was named."""
    if len(unit.entries) > 1 and unit.whole:
        return unit.entries
    listed = read_project(entry.project).members if entry.project else {}
    paths = {*listed, *producers_of(entry.path)} - {entry.path}
    return tuple(replace(entry, path=path) for path in sorted(paths))


def load_all(entries: list[Entry], keys: dict[Entry, str], options: Options) -> list[Loaded]:
    """The cache is asked first, which spares a rebuild the start of any worker."""
    stored = {entry: options.store.get(keys[entry]) for entry in entries}
    jobs = [functools.partial(load, e, options.store, keys[e]) for e in entries if not stored[e]]
    fresh = iter(run_all(jobs, options.jobs, "Reading inputs") if jobs else ())
    return [Loaded.stored_as(e, hit[0]) if hit else next(fresh) for e, hit in stored.items()]
