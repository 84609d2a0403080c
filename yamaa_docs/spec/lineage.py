"""Where each variable comes from and what uses it, across the datasets of a study."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from yamaa_docs.spec.analysis.names import ORDER, RECORDS, Role
from yamaa_docs.spec.analysis.reads import Reads, reads_of
from yamaa_docs.spec.analysis.resolver import Read
from yamaa_docs.spec.copies import copied
from yamaa_docs.spec.load import Loaded
from yamaa_docs.spec.model import Dataset

_WHOLES = {RECORDS: "records", ORDER: "record order"}


class Node(NamedTuple):
    """A dataset's variable or, if `raw`, a field of a file; or its `RECORDS` or `ORDER`."""

    dataset: str
    name: str
    raw: bool = False

    def __str__(self) -> str:
        whole = _WHOLES.get(self.name)
        return f"{self.dataset} {whole}" if whole else f"{self.dataset}.{self.name}"


class Link(NamedTuple):
    node: Node
    role: Role


class Mismatch(NamedTuple):
    """A copied variable whose label or type is not its source's."""

    copy: Node
    source: Node
    aspect: str
    own: str
    theirs: str


class Lineage:
    def __init__(self, members: Iterable[Loaded]) -> None:
        loaded = [member for member in members if member.dataset]
        self.datasets = {m.domain: m.dataset for m in loaded if m.dataset}
        self.sources: dict[Node, list[Link]] = defaultdict(list)
        self.uses: dict[Node, list[Link]] = defaultdict(list)
        # For each dataset and input name: the dataset that makes it, or else the file's name.
        self.feeds = _feeds(loaded)
        # The first dataset and input through which each raw file is read.
        self.raw_files: dict[str, tuple[str, str]] = {}
        self.mismatches: list[Mismatch] = []
        for (domain, name), feed in self.feeds.items():
            if feed.raw:
                self.raw_files.setdefault(feed.dataset, (domain, name))
        for dataset in self.datasets.values():
            self._add(dataset, reads_of(dataset))

    def dependants(self, start: Iterable[Node]) -> list[Node]:
        """All that can change with these, nearest first.

        Where a dataset's records can change, only the variables that look at other records are
        among them: any other keeps its value on each record that stays.
        """
        seen = dict.fromkeys(start)
        pending, given = list(seen), len(seen)
        for node in pending:
            reached = [link.node for link in self.uses.get(node, [])]
            fresh = [other for other in dict.fromkeys(reached) if other not in seen]
            seen |= dict.fromkeys(fresh)
            pending += fresh
        return pending[given:]

    def made_from(self, node: Node) -> list[Node]:
        """Everything whose value goes into this one within its dataset, nearest first."""
        found = [node]
        seen = {node}
        for current in found:
            if current.raw or current.dataset != node.dataset:
                continue
            for source, role in self.sources.get(current, []):
                if role.is_direct and source not in seen:
                    seen.add(source)
                    found.append(source)
        return found[1:]

    def _add(self, dataset: Dataset, reads: Reads) -> None:
        for name in (*dataset.columns, RECORDS, ORDER):
            target = Node(dataset.domain, name)
            links = (Link(self._node(dataset, read), read.role) for read in reads.of(name))
            for source, role in dict.fromkeys(links):
                # No spec changes the records of a raw file, so they are not worth a line.
                if source != target and not (source.raw and role == Role.RECORDS):
                    self.sources[target].append(Link(source, role))
                    self.uses[source].append(Link(target, role))
        self.mismatches += self._mismatches(dataset, reads)

    def _node(self, dataset: Dataset, read: Read) -> Node:
        if read.input is None:
            return Node(dataset.domain, read.name)
        feed = self.feeds.get((dataset.domain, read.input), Node(read.input, "", raw=True))
        return feed._replace(name=read.name)

    def _mismatches(self, dataset: Dataset, reads: Reads) -> Iterator[Mismatch]:
        for column in dataset.output_columns:
            name = column.name
            if [(bool(r.dataset), r.name) for r in copied(name, reads)] != [(True, name)]:
                continue
            values = [read for read in reads.of(name) if read.role == Role.VALUE]
            # A lookup's own field of that name may be a constant, or be calculated.
            if [(bool(read.input), read.name) for read in values] != [(True, name)]:
                continue
            source = self._node(dataset, values[0])
            theirs = None if source.raw else self.datasets[source.dataset].columns.get(source.name)
            for aspect in ("label", "type") if theirs else ():
                pair = getattr(column, aspect), getattr(theirs, aspect)
                if pair[0] != pair[1]:
                    yield Mismatch(Node(dataset.domain, column.name), source, aspect, *pair)


def _feeds(members: list[Loaded]) -> dict[tuple[str, str], Node]:
    by_spec = {m.entry.path: m.domain for m in members}
    by_output = {path: m.domain for m in members for path in m.files("output_data").values()}
    found: dict[tuple[str, str], Node] = {}
    names: dict[str, object] = {}
    for member in members:
        schemas, paths = member.files("producer_schema"), member.files("input_data")
        for name, given in member.dataset.inputs.items() if member.dataset else ():
            maker = by_spec.get(schemas[name]) if name in schemas else None
            maker = maker or by_output.get(paths[name])
            # Two files of one name are told apart by their folders.
            short = PurePosixPath(given.path).name
            file = short if names.setdefault(short, paths[name]) == paths[name] else given.path
            made = Node(maker, "") if maker and maker != member.domain else None
            found[member.domain, name] = made or Node(file, "", raw=True)
    return found
