"""What the engine gave for a copy and its survey, as tables whose cells can be asked about."""

import bisect
import functools
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

from yamaa_docs.prose.phrase import number, plain, value
from yamaa_docs.spec.analysis.names import ORDER, RECORDS
from yamaa_docs.spec.analysis.resolver import Read
from yamaa_docs.spec.engine import Output
from yamaa_docs.spec.model import SELF, Template
from yamaa_docs.spec.parser import reference
from yamaa_docs.trace.probes import AT, KIND, PAIR_BASE, ROW, Copy, Survey
from yamaa_docs.trace.steps import Block, Line, Part, State, Step, step_of

type Key = tuple[Any, ...]

# Only a run knows the type of a Parquet or SAS field.
_NUMBER_OR_DATE = re.compile(r"-?\d+(\.\d+)?|\d{4}-\d\d-\d\d(T[\d:]+)?")


def shown(given: Any, is_text: bool = True) -> str:
    """A probe gives every value as text, so it has to be told whether that is its type."""
    if isinstance(given, date):
        return given.isoformat()
    if isinstance(given, int | float):
        return number(given)
    return given if given and not is_text else plain(value(given))


class Listing:
    """A stretch of an output's records, counted from 0."""

    def __init__(self, output: Output, start: int, stop: int) -> None:
        self.output, self.start, self.stop = output, start, stop
        self.column = functools.cache(self._column)
        self._index = functools.cache(self._indexed)

    def __len__(self) -> int:
        return self.stop - self.start

    def at(self, index: int, column: str) -> Any:
        return self.output.value(column, self.start + index)

    def having(self, columns: Iterable[str], values: Iterable[Any]) -> list[int]:
        return self._index(tuple(columns)).get(tuple(values), [])

    def like(self, index: int, columns: list[str]) -> list[int]:
        return self.having(columns, (self.at(index, column) for column in columns))

    def _column(self, name: str) -> list[Any]:
        return self.output.column(name, self.start, self.stop)

    def _indexed(self, columns: tuple[str, ...]) -> dict[Key, list[int]]:
        found = defaultdict[Key, list[int]](list)
        keys = zip(*map(self.column, columns), strict=True) if columns else [()] * len(self)
        for index, key in enumerate(keys):
            found[key].append(index)
        return found


class Stored:
    """An input of one dataset. `maker` is the traced dataset that it holds, if any."""

    def __init__(self, name: str, path: Path, reader: "Built") -> None:
        self.name, self.path, self.reader = name, path, reader
        self.maker: Built | None = None
        self.wanted: dict[str, str] = {}

    def want(self, field: str) -> None:
        self.wanted[field] = self.reader.survey.ask(self.name, field)

    def label(self, field: str) -> str:
        return f"{self.name}.{field}"

    def value(self, number: int, field: str) -> str:
        given = self.reader.dataset.inputs[self.name]
        kind = given.types.get(field, "str" if given.format in ("csv", "xml") else "")
        found = self.reader.listing(self.name).at(number - 1, self.wanted[field])
        is_text = kind == "str" if kind else not _NUMBER_OR_DATE.fullmatch(found or "")
        return shown(found, is_text and field != given.ordinal)

    def step(self, number: int, field: str) -> Step | None:
        is_made = self.maker and field in self.maker.dataset.output["columns"]
        return self.maker.step(number, field) if self.maker and is_made else None


class Plan(NamedTuple):
    """How to read off a step. A variable's `value` is in its own column."""

    label: str
    parts: list[Part]
    value: Callable[[int], str] | None = None


class Built:
    """A dataset as its copy builds it. Beside variables, its fields are the steps within rules.

    `plans` are by field and template, and `reasons` say why a variable has none.
    """

    def __init__(self, copy: Copy, inputs: dict[str, Path]) -> None:
        self.copy, self.dataset, self.name = copy, copy.dataset, copy.dataset.domain
        self.survey = Survey(self.dataset)
        self.inputs = {name: Stored(name, inputs[name], self) for name in self.dataset.inputs}
        self.plans = defaultdict[str, dict[Template | None, Plan]](dict)
        self.reasons: dict[str, str] = {}
        self.merged: dict[int, list[int]] = {}
        self.listing = functools.cache(self._listing)
        self.step = functools.cache(self._step)

    def take(self, output: Output, surveyed: Output) -> None:
        self.rows, self._surveyed = Listing(output, 0, len(output)), surveyed

    @property
    def numbers(self) -> range:
        return range(1, len(self.rows) + 1)

    def probe(self, number: int, column: str) -> Any:
        return self.rows.at(number - 1, column)

    def template(self, number: int) -> Template | None:
        return self.copy.templates[self.probe(number, KIND)] if self.copy.templates else None

    def label(self, field: str) -> str:
        return next((plan.label for plan in self.plans[field].values()), field)

    def value(self, number: int, field: str) -> str:
        plan = self.plans[field].get(self.template(number))
        return plan.value(number) if plan and plan.value else shown(self.probe(number, field))

    def _step(self, number: int, field: str) -> Step:
        if plan := self.plans[field].get(self.template(number)):
            return step_of(plan.parts, number)
        return Step([Line(0, State.PLAIN, (self.reasons.get(field, "Not traced."),))])

    def _listing(self, source: str) -> Listing:
        if source == SELF:
            return self.rows
        output, index = self._surveyed, list(self.survey.asked).index(source)
        start, stop = (
            bisect.bisect_left(range(len(output)), one, key=lambda at: output.value(KIND, at))
            for one in (index, index + 1)
        )
        return Listing(output, start, stop)

    def index_of(self, source: str, position: int) -> int:
        """Where a source's listing has the record with this position."""
        if source in self.inputs:
            return position - 1
        return self.listing(source).having([ROW if source == SELF else AT], [position])[0]

    def group(self, number: int, template: Template | None) -> list[int]:
        """The records of its driver that a record was built from, by their place in its listing."""
        driver, at = template.driver if template else self.dataset.base, self.probe(number, AT)
        if not (template and template.group_by):
            return [self.index_of(driver, one) for one in self.merged.get(at, [at])]
        return self.listing(driver).like(self.index_of(driver, at), self.grouping(template))

    def grouping(self, template: Template) -> list[str]:
        return [self.survey.ask(template.driver, reference(one).name) for one in template.group_by]

    def origin(self, number: int) -> tuple[Block, ...]:
        template = self.template(number)
        driver = template.driver if template else self.dataset.base
        return self.blocks(driver, self.group(number, template), ())

    def table(self, source: str | None) -> "Stored | Built":
        return self.inputs.get(source or SELF, self)

    def records(self, source: str, position: int) -> list[tuple[str, int]]:
        """The stored records, or this dataset's own, that a source's record is made of."""
        lookup = self.dataset.lookups.get(source)
        if lookup is None:
            return [(source, self.index_of(source, position) + 1)]
        if not lookup.paired_with:
            return self.records(lookup.dataset, position)
        left, right = divmod(position, PAIR_BASE)
        return self.records(lookup.dataset, left) + self.records(lookup.paired_with, right)

    def blocks(
        self, source: str, indices: Iterable[int], reads: Iterable[Read]
    ) -> tuple[Block, ...]:
        """The fields that are read, of these records of a source."""
        numbers = defaultdict[str, set[int]](set)
        if source in self.dataset.lookups:
            for position in (self.listing(source).at(index, AT) for index in indices):
                for name, found in self.records(source, position):
                    numbers[name].add(found)
        else:
            numbers[source] = {index + 1 for index in indices}
        fields = fields_by_source(reads)
        return tuple(
            Block(self.table(name), tuple(sorted(found)), fields.get(name, ()))
            for name, found in numbers.items()
        )

    def columns(self, reads: Iterable[Read]) -> tuple[Block, ...]:
        """The fields that are read, of every record."""
        return tuple(
            Block(self.table(name), range(1, len(self.listing(name)) + 1), fields)
            for name, fields in fields_by_source(reads).items()
        )


def fields_by_source(reads: Iterable[Read]) -> dict[str, tuple[str, ...]]:
    found = defaultdict[str, dict[str, None]](dict)
    for read in reads:
        if read.name not in (RECORDS, ORDER):
            found[read.input or SELF][read.name] = None
    return {source: tuple(fields) for source, fields in found.items()}
