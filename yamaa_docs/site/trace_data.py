"""A benchmark's traces as the data from which its page's script draws the card.

A cell's key is `table:record:field`. Cells that read alike share one shape: their HTML, with a
numbered button for each operand.
"""

import json
import re
from collections import defaultdict
from collections.abc import Container
from pathlib import Path
from typing import Any

from markupsafe import Markup

from yamaa_docs.formats.html import escape, phrase_html
from yamaa_docs.prose.phrase import Name, Phrase, headed, say
from yamaa_docs.trace.left_out import Fates, Record
from yamaa_docs.trace.observed import Built, Stored
from yamaa_docs.trace.steps import RESULT, Block, Cell, Line, Operand, Slot, State, Table
from yamaa_docs.trace.traces import Traces

MOST_LISTED, MOST_BESIDE_KEPT = 300, 3
# What would be taken for markup, or for a tag by a later template pass.
_UNSAFE = re.compile(r"[<&]|\{(?=[{%#])")


class TraceData:
    """`shown` has the output records on the page, by dataset. No other record is traced.

    `links` gives, for each record of a file, the shown records that read it directly.
    """

    def __init__(self, traced: Traces, shown: dict[str, Container[int]]) -> None:
        self.traced, self.shown = traced, shown
        self.links = defaultdict[Record, set[tuple[str, int]]](set)
        self.cells: dict[str, list[Any]] = {}
        self.records: dict[str, list[str]] = {}
        self._tables: dict[Table, int] = {}
        self._shapes: dict[tuple[object, ...], int] = {}
        self._html: list[str] = []
        self._blocks: dict[Block, int] = {}
        self._pending: list[Cell] = []
        for domain, built in traced.built.items():
            for number in (number for number in built.numbers if number in shown.get(domain, ())):
                self._link(built, number, built.origin(number))
                self._pending += (Cell(built, number, n) for n in built.dataset.output["columns"])
        self._settle()

    def explain_records(self, name: str, path: Path, numbers: list[int]) -> None:
        """Say what became of these records of a file."""
        fates = {d: one for d, one in self.traced.fates.items() if path in one.supplies}
        for number in numbers if fates else ():
            said = [self._fate(d, one, (path, number)) for d, one in fates.items()]
            self.records[f"{number}:{name}"] = [key for keys in said for key in keys]
        self._settle()

    def _fate(self, domain: str, fates: Fates, record: Record) -> list[str]:
        built, made = self.traced.built[domain], tuple(fates.made.get(record, ()))
        judged = fates.judged.get(record, [])
        # With a template for each parameter, most leave out any record as a matter of course.
        judged = [] if made and len(judged) > MOST_BESIDE_KEPT else judged
        self._pending += judged
        if judged and not made:
            return list(map(self._key, judged))
        words: list[Phrase] = [say("It goes into ", Name(domain), ".")]
        if not made:
            words = [
                headed(say(Name(domain), " does not take it"), w) for w in fates.supplies[record[0]]
            ]
        lines = [Line(0, State.PLAIN, one) for one in dict.fromkeys(words)]
        blocks = [self._block(Block(built, made, tuple(built.dataset.keys)))] if made else []
        key = f"{self._table(built)}:0:{len(self.cells)}"
        self.cells[key] = ["", self._shape("Kept" if made else "Left out", lines, {}), [], blocks]
        return [key, *map(self._key, judged)]

    def _settle(self) -> None:
        while self._pending:
            table, number, _ = cell = self._pending.pop()
            if (key := self._key(cell)) in self.cells:
                continue
            entry: list[Any] = self.cells.setdefault(key, [cell.value])
            owner = table.maker if isinstance(table, Stored) else table
            if not (isinstance(owner, Built) and self._is_traced(owner, number)):
                continue
            if table is not owner:
                if cell.step:
                    self._pending.append(made := Cell(owner, number, cell.field))
                    entry.append(self._key(made))
            elif step := cell.step:
                operands = list(dict.fromkeys(step.operands.values()))
                places = {one: operands.index(at) for one, at in step.operands.items()}
                self._pending += operands
                entry += [
                    self._shape(cell.label, step.lines, places),
                    list(map(self._key, operands)),
                ]
                entry += (list(map(self._block, blocks)) for blocks in (step.used, step.seen))
                while entry[-1] == []:
                    entry.pop()
                read = [Block(one.table, (one.number,), ()) for one in operands]
                self._link(owner, number, (*read, *step.used, *step.seen))

    def _is_traced(self, built: Built, number: int) -> bool:
        return bool(built.copy.lifted) or number in self.shown.get(built.name, ())

    def _link(self, built: Built, number: int, blocks: tuple[Block, ...]) -> None:
        for table, numbers, _ in () if built.copy.lifted else blocks:
            if isinstance(table, Stored) and isinstance(numbers, tuple):
                for one in numbers[:MOST_LISTED]:
                    self.links[table.path, one].add((built.name, number))

    def _table(self, table: Table) -> int:
        return self._tables.setdefault(table, len(self._tables))

    def _key(self, cell: Cell) -> str:
        return f"{self._table(cell.table)}:{cell.number}:{cell.field}"

    def _block(self, block: Block) -> int:
        if block not in self._blocks:
            self._blocks[block] = len(self._blocks)
            table, numbers, fields = block
            self._table(table)
            if isinstance(table, Built):
                traced = (n for n in numbers[:MOST_LISTED] if self._is_traced(table, n))
                named = [f for f in fields if f in table.plans or f in table.reasons]
                self._pending += (Cell(table, n, field) for n in traced for field in named)
        return self._blocks[block]

    def _shape(self, label: str, lines: list[Line], places: dict[Operand, int]) -> int:
        key = label, *lines, *places.items()
        if key not in self._shapes:
            self._shapes[key] = len(self._html)

            def slot(name: Name) -> str | None:
                if name is RESULT:
                    return "<output></output>"
                if not (isinstance(name, Slot) and name.operand in places):
                    return None
                return f"<button value={places[name.operand]}>{escape(name.text)}</button>"

            html = (
                f"<li class='yd-{state} yd-in-{min(depth, 4)}'>" + phrase_html(words, special=slot)
                for depth, state, words in lines
            )
            choosing = {*places.values()} - {at for one, at in places.items() if not one.chooses}
            opening = (
                f"<ul title='{escape(label)}' data-by='{' '.join(map(str, sorted(choosing)))}'>"
            )
            self._html.append(f"{opening}{'</li>'.join(html)}</li></ul>")
        return self._shapes[key]

    def markup(self, names: dict[Path | str, str], more: dict[str, Any]) -> Markup:
        """`names` are the page's tables, by an input's path or a dataset's name."""

        def table(one: Table) -> list[str]:
            if isinstance(one, Stored):
                return [one.name, names.get(one.maker.name if one.maker else one.path, ""), "input"]
            assert isinstance(one, Built)
            return (
                [one.name, "", "candidates"]
                if one.copy.lifted
                else [one.name, names.get(one.name, ""), "dataset"]
            )

        data = more | {
            "reason": self.traced.reason,
            "tables": list(map(table, self._tables)),
            "shapes": self._html,
            "blocks": [
                [self._tables[of], list(numbers[:MOST_LISTED]), fields, len(numbers)]
                for of, numbers, fields in self._blocks
            ],
            "labels": {
                f"{index}:{name}": column.label
                for one, index in self._tables.items()
                if isinstance(one, Built) and not one.copy.lifted
                for name, column in one.dataset.columns.items()
            },
            "cells": self.cells,
            "records": self.records if self.traced.has_every_fate else None,
        }
        text = json.dumps(data, separators=(",", ":"))
        return Markup(_UNSAFE.sub(lambda match: f"&#{ord(match[0])};", text))
