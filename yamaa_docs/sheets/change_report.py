"""What changed between two revisions of many datasets, and what depends on it."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from yamaa_docs.diff import ADDED, CHANGED, REMOVED, Change
from yamaa_docs.lineage import RECORDS, Lineage, Node
from yamaa_docs.prose.changes import Described, describe
from yamaa_docs.prose.variables import Prose
from yamaa_docs.spec.definition import values_of
from yamaa_docs.spec.load import Entry, Loaded
from yamaa_docs.spec.model import Dataset
from yamaa_docs.support.counting import counted

# The aspects of a variable, and of a dataset, that can change other values.
_OF_VALUES = {"", "rule", "type", "written"}
_OF_RECORDS = {"records", "keys", "order_by", "decimals"}


@dataclass(eq=False)
class Side:
    """A dataset at one revision. Datasets of one `group` may feed each other."""

    path: str
    group: str
    entry: Entry
    content: str
    is_negative: bool
    loaded: Loaded | None = None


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

    sections = (_section(pair, lineage_of) for pair in _matched_by_name(pairs))
    return Report(f"Changes from {before} to {after}", list(filter(None, sections)))


def _matched_by_name(pairs: list[Pair]) -> list[Pair]:
    """Git pairs files by likeness, and misses a move with edits. The dataset's name decides."""

    def domain(side: Side | None) -> str | None:
        return side.loaded.domain if side and side.loaded else None

    kept, gone, come = list[Pair](), list[Side](), list[Side]()
    for old, new in pairs:
        if old and new and (old.path == new.path or domain(old) in (None, domain(new))):
            kept.append(Pair(old, new))
        else:
            gone += filter(None, [old])
            come += filter(None, [new])
    for new in come:
        same = [old for old in gone if domain(old) == domain(new) and old.group == new.group]
        kept.append(Pair(gone.pop(gone.index(same[0])) if len(same) == 1 else None, new))
    return [*kept, *(Pair(old, None) for old in gone)]


def _section(pair: Pair, lineage_of: Callable[[str], Lineage]) -> Section | None:
    side = pair.after or pair.before
    assert side and side.loaded
    old, new = (one.loaded.dataset if one and one.loaded else None for one in pair)
    domain = side.loaded.domain
    if not (pair.before and pair.after):
        dataset = old or new
        note = _contents(dataset) if dataset else "The engine refuses it."
        return Section(domain, side.path, ADDED if pair.after else REMOVED, note, [])
    if not (old and new):
        when = "the earlier revision" if new else "the later revision" if old else "either revision"
        note = f"The engine cannot read {when}, so no comparison is possible."
        return Section(domain, side.path, "not compared", note, [])
    prose = Prose(new)
    items = [
        Item(one, [str(node) for node in _dependants(one.change, prose, lineage_of(side.group))])
        for one in describe(Prose(old), prose)
    ]
    return Section(domain, side.path, CHANGED, "", items) if items else None


def _contents(dataset: Dataset) -> str:
    names = dataset.output["columns"]
    return f"It has {counted(len(names), 'variable')}: {', '.join(names)}."


def _dependants(change: Change, prose: Prose, lineage: Lineage) -> list[Node]:
    dataset = prose.dataset
    kind, _, name = change.subject.partition("/")
    if kind == "variable":
        return (
            lineage.dependants([Node(dataset.domain, name)]) if change.aspect in _OF_VALUES else []
        )
    if kind == "template" or (kind == "dataset" and change.aspect in _OF_RECORDS):
        reached = lineage.dependants([Node(dataset.domain, RECORDS)])
        return [node for node in reached if node.dataset != dataset.domain]
    if kind == "codelist":
        # A codelist restricts these variables, and changes no value.
        columns = dataset.columns.values()
        bound = (c for c in columns if name in values_of(c.submission, "codelist"))
        return [Node(dataset.domain, column.name) for column in bound]
    start = [Node(dataset.domain, user) for user in dict.fromkeys(_direct_users(kind, name, prose))]
    return [*start, *lineage.dependants(start)]


def _direct_users(kind: str, name: str, prose: Prose) -> list[str]:
    dataset, reads = prose.dataset, prose.reads
    if kind == "input":
        users = [c for c in dataset.columns if any(read.input == name for read in reads.of(c))]
        return users + [RECORDS] * any(read.input == name for read in reads.of_records())
    if kind == "function":
        rules = {c: [placed.derivation for placed in reads.placed(c)] for c in dataset.columns}
        users = [column for column, derivations in rules.items() if _calls(derivations, name)]
        lookups = (key for key, lookup in dataset.lookups.items() if _calls(lookup.fields, name))
        return users + [user for key in lookups for user in _direct_users("lookup", key, prose)]
    users = []
    for user in reads.users.get(name, []) if kind == "lookup" else []:
        user_kind, _, user_name = user.partition("/")
        if user_kind == "lookup":
            users += _direct_users(user_kind, user_name, prose)
        else:
            users.append(user_name if user_kind == "variable" else RECORDS)
    return users


def _calls(rule: object, function: str) -> bool:
    calls = values_of(rule, "function")
    return any(isinstance(call, dict) and call.get("name") == function for call in calls)
