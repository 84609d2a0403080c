"""What changed between two revisions of many datasets, and what depends on it."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from yamaa_docs.book.codelists import codelist_users
from yamaa_docs.history.differences import ADDED, CHANGED, REMOVED
from yamaa_docs.history.renames import predecessor
from yamaa_docs.points.stale import stale_changes
from yamaa_docs.prose.changes import Described, describe
from yamaa_docs.prose.phrase import all_of, plain
from yamaa_docs.prose.voice import Prose
from yamaa_docs.spec.analysis.names import ORDER
from yamaa_docs.spec.lineage import Lineage, Node
from yamaa_docs.spec.load import Entry, Loaded
from yamaa_docs.spec.model import Dataset
from yamaa_docs.spec.subjects import Kind
from yamaa_docs.support.counting import counted
from yamaa_docs.support.faults import Fault, contained


@dataclass(eq=False)
class Side:
    """A dataset at one revision. Datasets of one `group` may feed each other."""

    path: str
    group: str
    entry: Entry
    content: str
    is_negative: bool
    loaded: Loaded | None = None

    @property
    def fault(self) -> Fault | None:
        return self.loaded.fault if self.loaded else None

    def attempt[T](self, work: Callable[[], T]) -> T | None:
        done = contained(self.entry.path, work)
        if not isinstance(done, Fault):
            return done
        self.loaded = self.loaded and self.loaded.stopped_by(done)
        return None


class Pair(NamedTuple):
    before: Side | None
    after: Side | None


class Item(NamedTuple):
    described: Described
    dependants: list[str]


class Section(NamedTuple):
    domain: str
    path: str
    kind: str
    note: str
    items: list[Item]


class Report(NamedTuple):
    title: str
    sections: list[Section]


def report_of(pairs: list[Pair], later: list[Side], before: str, after: str) -> Report:
    """`later` holds the changed datasets and their neighbours, at the later revision."""

    @functools.cache
    def lineage_of(group: str) -> Lineage:
        return Lineage(side.loaded for side in later if side.group == group and side.loaded)

    def section(pair: Pair) -> Section | None:
        side = pair.after or pair.before
        assert side
        done = side.attempt(lambda: _section(pair, lineage_of))
        return _section(pair, lineage_of) if side.fault else done

    # One that cannot be analysed must not take its neighbours' lineage with it.
    for side in later:
        side.attempt(functools.partial(Lineage, filter(None, [side.loaded])))
    sections = map(section, _matched_by_name(pairs))
    return Report(f"Changes from {before} to {after}", list(filter(None, sections)))


def _matched_by_name(pairs: list[Pair]) -> list[Pair]:
    def domain(side: Side | None) -> str | None:
        return side.loaded.domain if side and side.loaded else None

    kept, gone, come = list[Pair](), list[Side](), list[Side]()
    for old, new in pairs:
        if old and new and (old.path == new.path or predecessor(domain(new), old, (), domain)):
            kept.append(Pair(old, new))
        else:
            gone += filter(None, [old])
            come += filter(None, [new])
    for new in come:
        if old := predecessor(domain(new), None, (s for s in gone if s.group == new.group), domain):
            gone.remove(old)
        kept.append(Pair(old, new))
    return [*kept, *(Pair(old, None) for old in gone)]


def _section(pair: Pair, lineage_of: Callable[[str], Lineage]) -> Section | None:
    side = pair.after or pair.before
    assert side and side.loaded
    old, new = (one.loaded.dataset if one and one.loaded else None for one in pair)
    domain = side.loaded.domain
    if any(one.fault for one in pair if one):
        note = "A fault in yamaa-docs, not in the spec, stopped the comparison."
        return Section(domain, side.path, "not compared", note, [])
    if not (pair.before and pair.after):
        dataset = old or new
        note = _contents(dataset) if dataset else "The engine refuses it."
        return Section(domain, side.path, ADDED if pair.after else REMOVED, note, [])
    if not (old and new):
        when = "the earlier revision" if new else "the later revision" if old else "either revision"
        note = f"The engine cannot read {when}, so no comparison is possible."
        return Section(domain, side.path, "not compared", note, [])
    items = [
        Item(one, _also_affected(one, new, lineage_of(side.group)))
        for one in describe(Prose(old), Prose(new))
    ]
    items += (Item(one, []) for one in stale_changes(old, new))
    return Section(domain, side.path, CHANGED, "", items) if items else None


def _contents(dataset: Dataset) -> str:
    names = dataset.output["columns"]
    return f"It has {counted(len(names), 'variable')}: {', '.join(names)}."


def _also_affected(one: Described, dataset: Dataset, lineage: Lineage) -> list[str]:
    kind, name = one.change.subject
    if kind == Kind.CODELIST:
        # A codelist restricts these variables, and changes no value.
        return [f"{dataset.domain}.{user}" for user in codelist_users(dataset)[name]]
    start = [Node(dataset.domain, altered) for altered in one.alters]
    reached = [
        node
        for node in (*start, *lineage.dependants(start))
        if node.name not in lineage.datasets.get(node.dataset, dataset).working_columns
        and (kind, node) != (Kind.VARIABLE, Node(dataset.domain, name))
    ]
    sorted_anew = plain(all_of(node.dataset for node in reached if node.name == ORDER))
    return [
        *(str(node) for node in reached if node.name != ORDER),
        *([f"the record order of {sorted_anew}"] if sorted_anew else []),
    ]
