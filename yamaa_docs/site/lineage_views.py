"""Each variable's lineage as a page shows it: drawn, and listed in full."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from yamaa_docs.book.source_table import by_dataset
from yamaa_docs.site.graph import Address, Surroundings, variable_graph
from yamaa_docs.spec.analysis.names import RECORDS, Role
from yamaa_docs.spec.lineage import Lineage, Link, Node

# By dataset or file: each name, with its address.
type Listed = dict[str, list[tuple[str, str | None]]]


class LineageView(NamedTuple):
    """`lists` are by their headings."""

    name: str
    label: str
    graph: Surroundings
    lists: dict[str, Listed]
    notes: list[str]


class Context(NamedTuple):
    """What a dataset's page says of its study.

    `left_out` are the datasets that its lineage lacks, and `blocked_by` those that get it refused.
    """

    study: str = ""
    lineage: tuple[LineageView, ...] = ()
    left_out: tuple[str, ...] = ()
    blocked_by: tuple[str, ...] = ()


def listed(nodes: Iterable[Node], address: Address) -> Listed:
    groups = by_dataset(nodes).items()
    return {name: [(node.within, address(node)) for node in own] for name, own in groups}


def lineage_view(node: Node, lineage: Lineage, address: Address, notes: list[str]) -> LineageView:
    lists = _side(
        node,
        lineage,
        lineage.sources,
        "Made from",
        "Depends on, as {}",
        "can come from",
        "depends on",
    )
    lists |= _side(
        node, lineage, lineage.uses, "Goes into", "Used as {} by", "goes into", "can affect"
    )
    return LineageView(
        node.name,
        "" if node.name == RECORDS else lineage.datasets[node.dataset].columns[node.name].label,
        variable_graph(node, lineage, address),
        {heading: listed(nodes, address) for heading, nodes in lists.items() if nodes},
        notes,
    )


def _side(
    node: Node, lineage: Lineage, links: dict[Node, list[Link]], *headings: str
) -> dict[str, list[Node]]:
    """The nearest, each under its most direct role, and then all the others."""
    value, role_of, far_value, far_rest = headings
    lists, near = defaultdict[str, list[Node]](list), lineage.nearest(node, links)
    named = set[Node]()
    for other, role in sorted(near, key=lambda link: list(Role).index(link.role)):
        if other not in named:
            lists[value if role == Role.VALUE else role_of.format(role)].append(other)
            named.add(other)
    for heading, nodes in zip((far_value, far_rest), lineage.whole(node, links), strict=True):
        lists[f"Through those, {heading}"] = [one for one in nodes if one not in named]
    return dict(lists)
