"""Where each variable comes from and what uses it, across the datasets of a study."""

import contextlib
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from yamaa_docs.spec.analysis.names import ORDER, RECORDS, Role
from yamaa_docs.spec.analysis.reads import Reads, reads_of
from yamaa_docs.spec.analysis.resolver import Read
from yamaa_docs.spec.copies import copied
from yamaa_docs.spec.load import Loaded
from yamaa_docs.spec.model import Dataset
from yamaa_docs.spec.walk import Walk
from yamaa_docs.spec.yamlfile import mapping_in, read_yaml
from yamaa_docs.support.files import normal
from yamaa_docs.support.problems import InputError

_WHOLES = {RECORDS: "records", ORDER: "record order"}
_OF_ITEMS = ("Value", "ItemOID")


class Node(NamedTuple):
    """A dataset's variable or, if `raw`, a field or ODM item of a file; or `RECORDS` or `ORDER`."""

    dataset: str
    name: str
    raw: bool = False
    is_item: bool = False

    def __str__(self) -> str:
        if self.is_item:
            return f"item {self.name}"
        whole = _WHOLES.get(self.name)
        return f"{self.dataset} {whole}" if whole else f"{self.dataset}.{self.name}"

    @property
    def within(self) -> str:
        """Its name where its dataset has been said."""
        return str(self) if self.is_item else _WHOLES.get(self.name, self.name)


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


class Items(NamedTuple):
    """The ODM items read from an input, and whether its Value is read for them alone."""

    names: list[str]
    is_all: bool


type ItemFinder = Callable[[Dataset, str], dict[str, Items]]


class _Direction:
    """The walks along one kind of link, which lead through working variables."""

    def __init__(self, links: dict[Node, list[Link]], private: set[Node], is_back: bool) -> None:
        self.links, self.private, self.is_back = links, private, is_back
        self.near = Walk(self._through, self._is_private)
        self.by_value = Walk(self._valued, private.__contains__)
        self.by_any = Walk(self._linked, private.__contains__)

    def _is_private(self, link: Link) -> bool:
        return link.node in self.private

    def _through(self, near: Link) -> list[Link]:
        return [
            Link(far, near.role.around(role) if self.is_back else role.around(near.role))
            for far, role in (self.links.get(near.node, ()) if self._is_private(near) else ())
        ]

    def _valued(self, node: Node) -> list[Node]:
        return [other for other, role in self.links.get(node, ()) if role.is_direct]

    def _linked(self, node: Node) -> list[Node]:
        return [other for other, _ in self.links.get(node, ())]


class Lineage:
    """`items_of` gives, by input, the ODM items that a variable or `RECORDS` reads."""

    def __init__(self, members: Iterable[Loaded], items_of: ItemFinder = lambda *_: {}) -> None:
        members = list(members)
        self.datasets = {m.domain: m.dataset for m in members if m.dataset}
        self.sources: dict[Node, list[Link]] = defaultdict(list)
        self.uses: dict[Node, list[Link]] = defaultdict(list)
        # For each dataset and input name: the dataset that makes it, or else the file's name.
        self.feeds = _feeds(members)
        # For each field and item that is read, the datasets and inputs through which it is.
        self.read_through: dict[Node, list[tuple[str, str]]] = defaultdict(list)
        # Each output variable that is another dataset's, unchanged.
        self.copies: dict[Node, Node] = {}
        self.private = {Node(d, n) for d, one in self.datasets.items() for n in one.working_columns}
        for dataset in self.datasets.values():
            self._add(dataset, reads_of(dataset), items_of)
        self._back = _Direction(self.sources, self.private, is_back=True)
        self._on = _Direction(self.uses, self.private, is_back=False)

    @property
    def mismatches(self) -> list[Mismatch]:
        found = []
        for copy, source in self.copies.items():
            own, theirs = (self.datasets[n.dataset].columns[n.name] for n in (copy, source))
            for aspect in ("label", "type") if copy.name == source.name else ():
                pair = getattr(own, aspect), getattr(theirs, aspect)
                found += [Mismatch(copy, source, aspect, *pair)] if pair[0] != pair[1] else []
        return found

    def nearest(self, node: Node, links: dict[Node, list[Link]]) -> list[Link]:
        """Along `sources` or `uses`, with the links of working variables in their place."""
        way = self._back if links is self.sources else self._on
        return [link for link in way.near.onward(links.get(node, ())) if link.node != node]

    def whole(self, node: Node, links: dict[Node, list[Link]]) -> tuple[list[Node], list[Node]]:
        """All that `sources` or `uses` lead to but working variables: by values alone, and not."""
        way = self._back if links is self.sources else self._on
        by_value = way.by_value.beyond(node)
        return by_value, sorted(set(way.by_any.beyond(node)).difference(by_value))

    def dependants(self, start: Iterable[Node]) -> list[Node]:
        """All that can change with these, nearest first.

        Where a dataset's records can change, only the variables that look at other records are
        among them: any other keeps its value on each record that stays.
        """
        return _reached(start, self.uses)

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

    def _add(self, dataset: Dataset, reads: Reads, items_of: ItemFinder) -> None:
        named = defaultdict[str, dict[str, None]](dict)
        for name in (*dataset.columns, RECORDS, ORDER):
            target, items = Node(dataset.domain, name), items_of(dataset, name)
            links = (link for read in reads.of(name) for link in self._links(dataset, read, items))
            for source, role in dict.fromkeys(links):
                is_records = role == Role.RECORDS or source.name in _WHOLES
                # No spec changes the records of a raw file, so they are not worth a line.
                if source != target and not (source.raw and is_records):
                    self.sources[target].append(Link(source, role))
                    self.uses[source].append(Link(target, role))
            for given, found in items.items():
                named[given] |= dict.fromkeys(found.names)
        for given, fields in reads.fields_read.items():
            feed = self._node(dataset, given, "")
            items_read = named[given] if feed.raw else {}
            nodes = [feed._replace(name=name, is_item=True) for name in items_read]
            for node in (
                feed._replace(name=name) for name in fields - {RECORDS, ORDER, *items_read}
            ):
                is_told = items_read and node.name in _OF_ITEMS and node not in self.uses
                nodes += [] if is_told else [node]
            for node in nodes:
                self.read_through[node].append((dataset.domain, given))
        for name in dataset.output["columns"]:
            read = _copied_field(name, reads)
            field = read and self._node(dataset, read.input, read.name)
            maker = self.datasets.get(field.dataset) if field and not field.raw else None
            if field and maker and field.name in maker.columns:
                self.copies[Node(dataset.domain, name)] = field

    def _links(self, dataset: Dataset, read: Read, items: dict[str, Items]) -> list[Link]:
        node, found = self._node(dataset, read.input, read.name), items.get(read.input or "")
        if not (found and node.raw and read.name in _OF_ITEMS):
            is_item = bool(found and node.raw and read.name in found.names)
            return [Link(node._replace(is_item=is_item), read.role)]
        own = [Link(node._replace(name=name, is_item=True), read.role) for name in found.names]
        return own if found.is_all else [*own, Link(node, read.role)]

    def _node(self, dataset: Dataset, given: str | None, name: str) -> Node:
        if given is None:
            return Node(dataset.domain, name)
        return self.feeds.get((dataset.domain, given), Node(given, "", raw=True))._replace(
            name=name
        )


def _reached(start: Iterable[Node], links: dict[Node, list[Link]]) -> list[Node]:
    """Nearest first."""
    pending = list(dict.fromkeys(start))
    seen, given = set(pending), len(pending)
    for node in pending:
        for other, _ in links.get(node, ()):
            if other not in seen:
                seen.add(other)
                pending.append(other)
    return pending[given:]


def _copied_field(name: str, reads: Reads) -> Read | None:
    """The input's field that a variable is, perhaps by way of working variables."""
    for _ in reads.dataset.columns:
        names = {ref.name for ref in copied(name, reads)}
        values = [read for read in reads.of(name) if read.role == Role.VALUE]
        # A lookup's own field of that name may be a constant, or be calculated.
        if len(values) != 1 or names != {values[0].name} or _is_derived_there(name, reads):
            return None
        if values[0].input or values[0].name not in reads.dataset.working_columns:
            return values[0] if values[0].input else None
        name = values[0].name
    return None


def _is_derived_there(name: str, reads: Reads) -> bool:
    lookups = reads.dataset.lookups
    return any(
        ref.dataset in lookups and ref.name in lookups[ref.dataset].derivations
        for ref in copied(name, reads)
    )


def output_of(member: Loaded) -> Iterable[Path]:
    """Even a refused spec may say what it was to write."""
    if member.dataset:
        return member.files("output_data").values()
    with contextlib.suppress(InputError):
        written = mapping_in(mapping_in(read_yaml(member.entry.path)).get("output")).get("path")
        return [normal(member.entry.path.parent / written)] if isinstance(written, str) else []
    return []


def _feeds(members: list[Loaded]) -> dict[tuple[str, str], Node]:
    by_spec = {m.entry.path: m.domain for m in members}
    by_output = {path: m.domain for m in members for path in output_of(m)}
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
