"""Boxes and arrows drawn as linked SVG, in columns from left to right."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import NamedTuple

from markupsafe import Markup

from yamaa_docs.formats.html import escape

BOX_HEIGHT, ROW_HEIGHT, LANE_HEIGHT, COLUMN_GAP = 24, 34, 10, 56
CHARACTER_WIDTH, LONGEST_LABEL = 7.4, 44


class Box(NamedTuple):
    key: Hashable
    label: str
    href: str | None
    kind: str


class Arrow(NamedTuple):
    start: Hashable
    end: Hashable
    is_value: bool = True


def in_columns(boxes: Iterable[Box], arrows: list[Arrow]) -> list[list[Box]]:
    """Each box stands one column after the last of those that lead to it."""
    by_key = {box.key: box for box in boxes}
    before: dict[Hashable, list[Hashable]] = {key: [] for key in by_key}
    for start, end in dict.fromkeys(arrow[:2] for arrow in arrows):
        before[end].append(start)
    depths: dict[Hashable, int] = {}
    for key in _in_order(before):
        depths[key] = 1 + max((depths[other] for other in before[key]), default=-1)
    columns: list[list[Box]] = [[] for _ in set(depths.values())]
    for key, box in by_key.items():
        columns[depths[key]].append(box)
    return columns


def _in_order(before: dict[Hashable, list[Hashable]]) -> list[Hashable]:
    """Circles are cut, so that even datasets which feed each other get a place."""
    while True:
        try:
            return list(TopologicalSorter(before).static_order())
        except CycleError as error:
            start, end = error.args[1][-2:]
            before[end].remove(start)


def draw(columns: list[list[Box]], arrows: list[Arrow], title: str) -> Markup:
    boxes = {box.key: box for column in columns for box in column}
    slots = [[box.key for box in column] for column in columns]
    steps = _through_lanes(slots, arrows)
    _untangle(slots, steps)
    heights = [[ROW_HEIGHT if key in boxes else LANE_HEIGHT for key in keys] for keys in slots]
    height = max(map(sum, heights), default=0)
    left, shapes, places = 1, [], {}
    for keys, sizes in zip(slots, heights, strict=True):
        longest = min(max(len(boxes[key].label) for key in keys if key in boxes), LONGEST_LABEL)
        width, top = int(longest * CHARACTER_WIDTH) + 16, (height - sum(sizes)) // 2
        for key, size in zip(keys, sizes, strict=True):
            places[key] = left, left + width, top + size // 2
            if key in boxes:
                shapes.append(_shape(boxes[key], left, top + (size - BOX_HEIGHT) // 2, width))
            top += size
        left += width + COLUMN_GAP
    paths = []
    for start, end, is_value in steps:
        (_, x1, y1), (x2, beyond, y2) = places[start], places[end]
        css, bend = "" if is_value else ' class="yd-indirect"', (x1 + x2) // 2
        ending = "m-6 -3l6 3l-6 3" if end in boxes else f"H{beyond}"
        paths.append(f'<path{css} d="M{x1} {y1}C{bend} {y1} {bend} {y2} {x2} {y2}{ending}"/>')
    width = left - COLUMN_GAP + 1
    return Markup(
        f'<svg class="yd-graph" role="group" aria-label="{escape(title)}" width="{width}" '
        f'height="{height}" viewBox="0 0 {width} {height}">{"".join(paths + shapes)}</svg>'
    )


def _through_lanes(slots: list[list[Hashable]], arrows: list[Arrow]) -> list[Arrow]:
    """An arrow gets a lane in each column it crosses: behind a box it would seem to end there."""
    column_of = {key: index for index, keys in enumerate(slots) for key in keys}
    valued = {arrow[:2] for arrow in arrows if arrow.is_value}
    steps: dict[Arrow, None] = {}
    for start, end in dict.fromkeys(arrow[:2] for arrow in arrows):
        is_value, route = (start, end) in valued, [start]
        for index in range(column_of[start] + 1, column_of[end]):
            route.append(lane := (start, is_value, index))
            if lane not in column_of:
                column_of[lane] = index
                slots[index].append(lane)
        steps |= {Arrow(a, b, is_value): None for a, b in pairwise([*route, end])}
    return list(steps)


def _untangle(slots: list[list[Hashable]], steps: list[Arrow]) -> None:
    """Sort each column by where its neighbours are, leftwards and then rightwards."""
    if all(len(keys) == 1 for keys in slots):
        return
    near: dict[Hashable, list[Hashable]] = defaultdict(list)
    for start, end, _ in steps:
        near[start].append(end)
        near[end].append(start)
    for settled, keys in (*pairwise(reversed(slots)), *pairwise(slots)):
        rows = {key: row for row, key in enumerate(settled)}
        middles = {}
        for key in keys:
            found = [rows[other] for other in near[key] if other in rows]
            middles[key] = sum(found) / len(found) if found else len(rows)
        keys.sort(key=middles.__getitem__)


def _shape(box: Box, left: int, top: int, width: int) -> str:
    label = box.label if len(box.label) <= LONGEST_LABEL else "…" + box.label[1 - LONGEST_LABEL :]
    shape = (
        f'<rect class="yd-{box.kind}" x="{left}" y="{top}" width="{width}" '
        f'height="{BOX_HEIGHT}" rx="4"/>'
        f'<text x="{left + 8}" y="{top + 16}">{escape(label)}</text>'
    )
    # Material's instant navigation rewrites every plain href, and fails on that of an SVG link.
    return f'<a xlink:href="{escape(box.href)}">{shape}</a>' if box.href else shape
