"""The names that an expression spells out, and the part that each plays."""

import re
from collections.abc import Iterator
from enum import StrEnum
from typing import Any, NamedTuple

from yamaa_docs.spec.analysis.scopes import Scope, Stage
from yamaa_docs.spec.model import WINDOWS, Data, Dataset, Operation, expression, operation
from yamaa_docs.spec.parser import Ref, reference, walk

# In place of a field's name: which records its dataset has, and the order that they are in.
RECORDS, ORDER = "*", "#"
PLACEHOLDER = re.compile(r"\{\{|\}\}|\{([^{}]*)\}")

_SOURCE = ("source",)
# For each operation, the fields that hold a variable's name or a list of them.
OPERANDS = {
    "baseline_flag": ("source", "date", "reference"),
    "diff": ("start", "end"),
    "dtc": ("year", "month", "day", "hour", "minute", "second"),
    "impute": ("source", "fallback", "not_before", "not_after"),
    "odm": ("item",),
    "shift": ("source", "amount", "days"),
    "study_day": ("source", "reference"),
    **dict.fromkeys(("first_available", "greatest", "least"), ("sources",)),
    **dict.fromkeys(("aggregate", "case", "flag", "function", "rank", "row_number"), ()),
    **dict.fromkeys(("source", "str_template"), ()),
    **dict.fromkeys(("cut", "date_text", "duration_text", "duration_value", "locf"), _SOURCE),
    **dict.fromkeys(("imputation_flag", "mapping", "precision", "row_value"), _SOURCE),
    **dict.fromkeys(("round_half_away_from_zero", "str_case", "str_decimal"), _SOURCE),
    **dict.fromkeys(("str_extract", "str_length", "str_pad", "str_replace", "str_substr"), _SOURCE),
    **dict.fromkeys(("time_of_day", "to_date", "to_epoch_day"), _SOURCE),
}
# These give tied records different results, so the order that the records came in counts.
_BREAK_TIES = {"locf", "row_number", "row_value"}


class Role(StrEnum):
    VALUE = "value"
    CONDITION = "condition"
    MATCH = "join key"
    GROUP = "grouping"
    FILTER = "filter"
    SORT = "sort key"
    RECORDS = "records"

    @property
    def is_direct(self) -> bool:
        """Whether it goes into the result, rather than choosing the records that do."""
        return self in (Role.VALUE, Role.CONDITION)

    def around(self, inner: "Role") -> "Role":
        """The role of what is read, as `inner`, by something that plays this one."""
        return inner if self.is_direct and inner != Role.VALUE else self


class Mention(NamedTuple):
    """One that `is_reduced` is a field of an aggregate's records, and brings no join of its own."""

    ref: Ref
    role: Role
    is_reduced: bool = False


type Mentions = Iterator[Mention]


def key_pairs(key: list[str] | Data) -> Data:
    """A match key as `looked-up field: current-record expression`."""
    return key if isinstance(key, dict) else {name: name for name in key}


def operations_in(written: Any) -> Iterator[Operation]:
    """An operation, and those in its branches and in an aggregate's own values."""
    node = expression(written)
    if not isinstance(node, Operation):
        return
    yield node
    if node.name == "case":
        for branch in node.fields["items"]:
            yield from operations_in(branch.get("then", branch.get("otherwise")))
    elif node.name == "aggregate":
        for own in node.fields.get("derivations", {}).values():
            yield from operations_in(own["derivation"]["value"])


def has_window(written: Any) -> bool:
    return any(found.name in WINDOWS for found in operations_in(written))


class Names:
    def __init__(self, dataset: Dataset, scope: Scope | None = None) -> None:
        self.dataset, self.scope = dataset, scope or Scope(dataset.base)

    def in_(self, written: Any, role: Role = Role.VALUE) -> Mentions:
        """An operation that only a newer engine knows mentions nothing."""
        node = expression(written)
        if not isinstance(node, Operation):
            yield from (Mention(ref, role) for ref in walk(node) if isinstance(ref, Ref))
        elif node.name in OPERANDS:
            for ref, part, is_reduced in self._in_operation(node):
                yield Mention(ref, role.around(part), is_reduced)

    def in_check(self, written: Any) -> Mentions:
        fields = {} if isinstance(written, str) else operation(written).fields
        for name in (*fields.get("columns", []), *fields.get("group_by", [])):
            yield Mention(reference(name), Role.CONDITION)
        for name in ("when", "require", "filter"):
            yield from self.in_(fields.get(name), Role.CONDITION)

    def in_match(self, fields: Data, source: str | None) -> Mentions:
        """The names that pair the current record with those of `source`."""
        for name, value in key_pairs(fields.get("key", [])).items():
            yield Mention(Ref(source, name), Role.MATCH)
            yield from self.in_(value, Role.MATCH)
        for part, name in fields.get("between", {}).items():
            if part in ("value", "lower", "upper"):
                yield Mention(reference(name) if part == "value" else Ref(source, name), Role.MATCH)
        if "nearest" in fields:
            yield Mention(Ref(source, fields["nearest"]["source"]), Role.SORT)
            yield from self.in_(fields["nearest"]["to"], Role.SORT)

    def in_choice(self, fields: Data) -> Mentions:
        """The names that group, filter and sort records."""
        yield from (Mention(reference(name), Role.GROUP) for name in fields.get("group_by", []))
        yield from self.in_(fields.get("filter"), Role.FILTER)
        for term in fields.get("order_by", []):
            yield Mention(reference(term["variable"]), Role.SORT)

    def reduced_by(self, aggregate: Data) -> str | None:
        """Whose records an aggregate reduces; None for this dataset's own."""
        if self.scope.in_template:
            return self.scope.driver
        named = [*self._reduced_values(aggregate)]
        if "derivations" in aggregate:
            named += self.in_(aggregate.get("filter"))
        lookups = self.dataset.lookups
        # Any other lookup supplies one record's values, not records to reduce.
        sources = (ref.dataset for ref, _, _ in named if ref.dataset)
        return next((s for s in sources if s not in lookups or lookups[s].paired_with), None)

    def chooses_among(self, source: str | None) -> bool:
        """Whether several records of an input can stand behind a read of one of its fields."""
        if source not in self.dataset.inputs or self.scope.lookup:
            return False
        return source != self.scope.driver or self.scope.stage == Stage.MERGED

    def _in_operation(self, node: Operation) -> Mentions:
        fields = node.fields
        for name in OPERANDS[node.name]:
            given = fields.get(name)
            for item in given if isinstance(given, list) else [given]:
                yield from self._in_source(item)
        match node.name:
            case "source":
                yield from self._in_source(fields)
            case "aggregate":
                yield from self._in_aggregate(fields)
            case "case":
                for branch in fields["items"]:
                    yield from self.in_(branch.get("when"), Role.CONDITION)
                    yield from self.in_(branch.get("then", branch.get("otherwise")))
            case "flag":
                yield from self.in_(fields["condition"], Role.CONDITION)
            case "function":
                yield from (m for given in fields["args"].values() for m in self.in_(given))
            case "str_template":
                names = filter(None, PLACEHOLDER.findall(fields["template"]))
                yield from (Mention(reference(name), Role.VALUE) for name in names)
            case "odm":
                yield from self.in_(fields.get("filter"), Role.FILTER)
                yield from self._in_group()
            case name if name in WINDOWS:
                yield from self.in_choice(fields.get("window", {}))
                yield from _records_of(None, is_ordered=name in _BREAK_TIES)

    def _reduced_values(self, aggregate: Data) -> Mentions:
        yield from self.in_(aggregate["expr"])
        for own in aggregate.get("derivations", {}).values():
            yield from self.in_(own["derivation"]["value"])

    def _in_aggregate(self, fields: Data) -> Mentions:
        reduced = self.reduced_by(fields)
        given = self.dataset.inputs.get(reduced or "")
        implied = {"key": given.key} if given and not self.scope.in_template else {}
        # Over another dataset's records, the key alone forms the groups.
        choice = fields | {"group_by": []} if reduced else fields
        for ref, role, _ in (
            *self._reduced_values(fields),
            *self.in_match(implied | fields, reduced),
            *self.in_choice(choice),
            *_records_of(reduced, is_ordered="order_by" in fields),
            *(self._in_group() if self.scope.in_template else ()),
        ):
            if ref.dataset or ref.name not in fields.get("derivations", {}):
                yield Mention(ref, role, bool(reduced) and ref.dataset == reduced)

    def _in_group(self) -> Mentions:
        return self.in_choice({"group_by": self.scope.group_by})

    def _in_source(self, source: Any) -> Mentions:
        if isinstance(source, str):
            yield Mention(reference(source), Role.VALUE)
        elif isinstance(source, dict):
            ref = reference(source["variable"])
            yield Mention(ref, Role.VALUE)
            yield from self.in_(source.get("filter"), Role.FILTER)
            if self.chooses_among(ref.dataset):
                yield from self.in_match(source, ref.dataset)
                yield from self.in_choice({"order_by": source.get("order_by", [])})
                yield from _records_of(ref.dataset, is_ordered=True) if "keep" in source else ()


def _records_of(source: str | None, is_ordered: bool) -> Mentions:
    names = (RECORDS, ORDER) if is_ordered else (RECORDS,)
    return (Mention(Ref(source, name), Role.RECORDS) for name in names)
