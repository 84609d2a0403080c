"""What the lineage graphs show: the map of a study, and the surroundings of one variable."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import NamedTuple

from markupsafe import Markup

from yamaa_docs.site.layout import Arrow, Box, draw, in_columns
from yamaa_docs.spec.analysis.names import RECORDS
from yamaa_docs.spec.lineage import Lineage, Link, Node

MOST_IN_STEP, MOST_STEPS_BACK, MOST_STEPS_ON = 8, 6, 2
MOST_WITH_EVERY_LINE = 12
GOES_ON = " …"

type Address = Callable[[Node], str | None]


class Surroundings(NamedTuple):
    """What a variable's graph shows. It is laid out only if its page has to be made."""

    focus: Box
    back: list[Box]
    back_arrows: list[Arrow]
    on: list[Box]
    on_arrows: list[Arrow]

    def drawn(self) -> Markup:
        columns = in_columns([self.focus, *self.back], self.back_arrows)[::-1]
        columns += in_columns([self.focus, *self.on], self.on_arrows)[1:]
        arrows = [Arrow(end, start, is_value) for start, end, is_value in self.back_arrows]
        return draw(columns, arrows + self.on_arrows, f"Lineage of {self.focus.label}")


def variable_graph(node: Node, lineage: Lineage, address: Address) -> Surroundings:
    """Values are followed back to the raw fields; keys, filters and sort keys only one step."""
    focus, seen = Box(node, str(node), None, "focus"), {node}

    def side(links: dict[Node, list[Link]], steps: int) -> tuple[list[Box], list[Arrow]]:
        boxes, arrows = _follow(node, links, steps, seen, box)
        drawn = {arrow[:2] for arrow in arrows}
        return [
            one._replace(label=one.label + GOES_ON) if _stops(one, links, drawn) else one
            for one in boxes
        ], arrows

    def box(other: Node) -> Box:
        return Box(other, str(other), address(other), _kind(other, lineage))

    back = side(lineage.sources, MOST_STEPS_BACK)
    return Surroundings(focus, *back, *side(lineage.uses, MOST_STEPS_ON))


def _stops(box: Box, links: dict[Node, list[Link]], drawn: set[tuple[Hashable, Hashable]]) -> bool:
    """Whether the lineage goes on from this box in a way that is not drawn."""
    own = links.get(box.key, []) if isinstance(box.key, Node) else []
    return any((box.key, link.node) not in drawn for link in own)


def dataset_map(lineage: Lineage, domains: list[str], address: Address) -> Markup:
    pairs = dict.fromkeys((feed, Node(domain, "")) for (domain, _), feed in lineage.feeds.items())
    nodes = dict.fromkeys([*(n for pair in pairs for n in pair), *(Node(d, "") for d in domains)])
    boxes = [Box(node, node.dataset, address(node), _kind(node, lineage)) for node in nodes]
    arrows = [Arrow(*pair) for pair in pairs]
    if len(domains) > MOST_WITH_EVERY_LINE:
        boxes, arrows = _with_like_ends_joined(boxes, _without_shortcuts(arrows))
    return draw(in_columns(boxes, arrows), arrows, "Map of the datasets")


def _with_like_ends_joined(boxes: list[Box], arrows: list[Arrow]) -> tuple[list[Box], list[Arrow]]:
    """Many datasets that read the same and feed none share a box, or their lines would blot."""
    inputs, feeding = defaultdict[Hashable, set[Hashable]](set), {arrow.start for arrow in arrows}
    for start, end, _ in arrows:
        inputs[end].add(start)
    like = defaultdict[frozenset[Hashable], list[Box]](list)
    for box in (box for box in boxes if box.kind == "made" and box.key not in feeding):
        like[frozenset(inputs[box.key])].append(box)
    shown = {box.key: box for box in boxes}
    for first, *rest in (own for own in like.values() if len(own) > MOST_IN_STEP):
        label = f"{first.label}, {rest[0].label} and {len(rest) - 1} more"
        shown[first.key] = first._replace(label=label, href="#datasets")
        for box in rest:
            del shown[box.key]
    return list(shown.values()), [arrow for arrow in arrows if arrow.end in shown]


def _without_shortcuts(arrows: list[Arrow]) -> list[Arrow]:
    """A line is left out where a longer path joins the same two."""
    # Walked backwards, since a dataset has few inputs but may feed hundreds.
    before = defaultdict[Hashable, set[Hashable]](set)
    for start, end, _ in arrows:
        before[end].add(start)
    for start, end, _ in arrows:
        reached = list(before[end] - {start})
        for node in reached:
            reached += before[node].difference(reached, [end])
        if start in reached:
            before[end].remove(start)
    return [arrow for arrow in arrows if arrow.start in before[arrow.end]]


def _follow(
    start: Node,
    links: dict[Node, list[Link]],
    steps: int,
    seen: set[Node],
    box: Callable[[Node], Box],
) -> tuple[list[Box], list[Arrow]]:
    """One side of a variable's graph, with its arrows leading away from `start`."""
    boxes, arrows, frontier, own = list[Box](), list[Arrow](), [start], set[Node]()
    for step in range(steps):
        found = [
            (node, link)
            for node in frontier
            for link in links.get(node, [])
            if link.role.is_direct or step == 0
        ]
        found.sort(key=lambda pair: not pair[1].role.is_direct)
        fresh = list(dict.fromkeys(link.node for _, link in found if link.node not in seen))
        shown = fresh if len(fresh) <= MOST_IN_STEP else fresh[: MOST_IN_STEP - 1]
        seen.update(shown)
        own.update(shown)
        boxes += map(box, shown)
        more = Box((steps, step), f"and {len(fresh) - len(shown)} more", None, "more")
        boxes += [more] if len(fresh) > len(shown) else []
        arrows += (
            Arrow(node, link.node if link.node in own else more.key, link.role.is_direct)
            for node, link in found
            if link.node in own or link.node not in seen
        )
        valued = {link.node for _, link in found if link.role.is_direct}
        frontier = [node for node in shown if node in valued and node.name != RECORDS]
        if not frontier:
            break
    return boxes, arrows


def _kind(node: Node, lineage: Lineage) -> str:
    if node.raw:
        return "raw"
    if node.dataset not in lineage.datasets:
        return "refused"
    return "working" if node in lineage.private else "made"
