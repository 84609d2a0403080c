"""The names that an expression spells out, and the part that each plays."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from yamaa_docs.spec.model import Data, Dataset, Operation, expression
from yamaa_docs.spec.parser import Ref, reference, walk

VALUE, KEY, FILTER, ORDER = "value", "join key", "filter", "sort key"
PLACEHOLDER = re.compile(r"\{\{|\}\}|\{([^{}]*)\}")

# The fields of an operation that hold a variable's name, or a list of them.
_VARIABLE_FIELDS = {"source", "sources", "start", "end", "date", "reference", "fallback"}
_VARIABLE_FIELDS |= {"not_before", "not_after", "amount", "days", "item"}

type Named = Iterator[tuple[Ref, str]]


class Reduced(Ref):
    """An input's field inside an aggregate, which brings no join of its own."""


def key_pairs(key: list[str] | Data) -> Data:
    """A match key as `looked-up field: current-record expression`."""
    return key if isinstance(key, dict) else {name: name for name in key}


class Names:
    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset

    def in_(self, written: Any, role: str, in_template: bool = False) -> Named:
        node = expression(written)
        if not isinstance(node, Operation):
            yield from ((ref, role) for ref in walk(node) if isinstance(ref, Ref))
        elif node.name == "source":
            yield from self._in_source(node.fields, role)
        elif node.name == "case":
            for part in (part for branch in node.fields["items"] for part in branch.values()):
                yield from self.in_(part, role, in_template)
        elif node.name == "aggregate":
            yield from self._in_aggregate(node.fields, role, in_template)
        else:
            # The fields of a newer engine's operation may have familiar names and other shapes.
            with suppress(AttributeError, KeyError, TypeError):
                yield from self._in_fields(node, role)

    def in_selection(self, fields: Data, dataset: str | None) -> Named:
        """The names in whatever matches, groups, filters and sorts the records of `dataset`."""
        for name, value in key_pairs(fields.get("key", [])).items():
            yield Ref(dataset, name), KEY
            yield from self.in_(value, KEY)
        yield from ((reference(name), KEY) for name in fields.get("group_by", []))
        for part, name in fields.get("between", {}).items():
            if part in ("value", "lower", "upper"):
                yield reference(name) if part == "value" else Ref(dataset, name), KEY
        if "filter" in fields:
            yield from self.in_(fields["filter"], FILTER)
        yield from ((reference(term["variable"]), ORDER) for term in fields.get("order_by", []))
        if "nearest" in fields:
            yield Ref(dataset, fields["nearest"]["source"]), ORDER
            yield from self.in_(fields["nearest"]["to"], ORDER)

    def reduced_by(self, aggregate: Data) -> str | None:
        """Whose records an aggregate reduces; None for this dataset's own."""
        named = [*self._reduced_values(aggregate, VALUE)]
        if "derivations" in aggregate:
            named += self.in_(aggregate.get("filter"), FILTER)
        lookups = self.dataset.lookups
        # Any other lookup supplies one record's values, not records to reduce.
        sources = (ref.dataset for ref, _ in named if ref.dataset)
        return next((s for s in sources if s not in lookups or lookups[s].paired_with), None)

    def _reduced_values(self, aggregate: Data, role: str) -> Named:
        yield from self.in_(aggregate["expr"], role)
        for own in aggregate.get("derivations", {}).values():
            yield from self.in_(own["derivation"]["value"], role)

    def _in_aggregate(self, fields: Data, role: str, in_template: bool) -> Named:
        reduced = self.reduced_by(fields)
        given = self.dataset.inputs.get(reduced or "")
        implied = {"key": given.key} if given and not in_template else {}
        named = [*self._reduced_values(fields, role), *self.in_selection(implied | fields, reduced)]
        for ref, part in named:
            if given and ref.dataset == reduced:
                yield Reduced(reduced, ref.name), part
            elif ref.dataset or ref.name not in fields.get("derivations", {}):
                yield ref, part

    def _in_source(self, source: Any, role: str) -> Named:
        if isinstance(source, str):
            yield reference(source), role
        elif isinstance(source, dict):
            yield (ref := reference(source["variable"])), role
            yield from self.in_selection(source, ref.dataset)

    def _in_fields(self, operation: Operation, role: str) -> Named:
        for name, value in operation.fields.items():
            if name in _VARIABLE_FIELDS or (operation.name == "dtc" and name != "invalid"):
                for item in value if isinstance(value, list) else [value]:
                    yield from self._in_source(item, role)
            elif name == "template":
                yield from ((reference(p), role) for p in PLACEHOLDER.findall(value) if p)
            elif name == "args":
                yield from (found for arg in value.values() for found in self.in_(arg, role))
            elif name == "window":
                yield from self.in_selection(value, None)
            elif name in ("condition", "filter"):
                yield from self.in_(value, role if name == "condition" else FILTER)
