"""Every input field and ODM item that a study reads, and the output variables that it reaches."""

from collections.abc import Iterable
from typing import NamedTuple

from yamaa_docs.simplify.odm_items import items_of
from yamaa_docs.spec.lineage import Lineage, Node
from yamaa_docs.spec.load import Loaded


class Source(NamedTuple):
    """`valued` and `chosen` name it themselves: for a value, or only to choose or order records."""

    node: Node
    read_as: list[str]
    valued: list[Node]
    chosen: list[Node]
    further: list[Node]


def study_lineage(members: Iterable[Loaded]) -> Lineage:
    return Lineage(members, items_of)


def sources_of(lineage: Lineage) -> list[Source]:
    """Raw files first, and each file's items before its fields."""
    nodes = sorted(
        lineage.read_through, key=lambda n: (not n.raw, n.dataset, not n.is_item, n.name)
    )
    return [_source(node, lineage) for node in nodes if lineage.read_through[node]]


def _source(node: Node, lineage: Lineage) -> Source:
    near = lineage.nearest(node, lineage.uses)
    valued = dict.fromkeys(other for other, role in near if role.is_direct)
    chosen = dict.fromkeys(other for other, _ in near if other not in valued)
    by_value, otherwise = lineage.whole(node, lineage.uses)
    further = [one for one in (*by_value, *otherwise) if one not in valued and one not in chosen]
    inputs = dict.fromkeys(given for _, given in lineage.read_through[node])
    read_as = [f"{given}.{node.name}" for given in inputs if not node.is_item]
    return Source(node, read_as, list(valued), list(chosen), further)


def by_dataset(nodes: Iterable[Node]) -> dict[str, list[Node]]:
    grouped: dict[str, list[Node]] = {}
    for node in nodes:
        grouped.setdefault(node.dataset, []).append(node)
    return grouped
