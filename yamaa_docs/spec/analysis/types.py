"""The types that an expression can have, as far as a spec alone shows them."""

import re
from typing import Any

from yamaa_docs.spec.model import SELF, Dataset, Operation, derived_field, expression
from yamaa_docs.spec.parser import Apply, Constant, Moment, Node, Ref, reference

UNKNOWN = "unknown"

_CONSTANT_TYPES = {str: "str", int: "int", float: "float", bool: "bool"}
_HANDLERS = ("missing", "invalid", "unmapped", "no_match", "true_value", "false_value", "absent")
_FIXED = {
    "str": "baseline_flag cut date_text dtc duration_text imputation_flag odm precision str_case "
    "str_decimal str_extract str_pad str_replace str_substr str_template",
    "int": "rank row_number str_length study_day time_of_day to_epoch_day",
    "float": "duration_value",
    "date": "to_date",
}
_RESULT_TYPES = {name: kind for kind, names in _FIXED.items() for name in names.split()}
# A substitute of this shape is as good as a value of the type.
_ISO = {"date": r"\d{4}-\d\d-\d\d", "datetime": r"\d{4}-\d\d-\d\dT\d\d:\d\d(:\d\d)?"}
_KEEP_THEIR_TYPE = {"+", "-", "*", "ABS", "MOD", "NULLIF", "SUM", "MIN", "MAX", "ONLY"}
# Rounding functions count as integers: their result never fails a conversion to one.
_FUNCTION_TYPES = {"COUNT": "int", "CEIL": "int", "FLOOR": "int", "TRUNC": "int", "STR_JOIN": "str"}


class Types:
    """`lookup` is the lookup whose fields bare names mean; `own` are an aggregate's values."""

    def __init__(
        self, dataset: Dataset, lookup: str | None = None, own: dict[str, str] | None = None
    ) -> None:
        self.dataset, self.lookup, self.own = dataset, lookup, own or {}

    def of(self, written: Any) -> set[str]:
        """Empty for a value that is always missing."""
        node = expression(written)
        return self._operation(node) if isinstance(node, Operation) else self.of_node(node)

    def of_name(self, ref: Ref) -> set[str]:
        lookup = self.dataset.lookups.get(self.lookup or "")
        if ref.dataset is None and ref.name in self.own:
            return {self.own[ref.name]}
        if lookup and not lookup.paired_with and ref.dataset in (None, lookup.dataset):
            return self._field(lookup.id, ref.name)
        found = self._field(ref.dataset or SELF, ref.name)
        if through := self.dataset.lookups.get(ref.dataset or ""):
            found = found | _of_constants([through.fields.get("absent")])
        return found

    def can_be_empty_text(self, name: str) -> bool:
        """A field that is read, or plainly copied, from most inputs is missing instead."""
        ref = reference(name)
        column = (
            self.dataset.columns.get(name) if not (self.lookup or self.dataset.templates) else None
        )
        copied = expression(column.derivation["value"]) if column and column.derivation else ref
        given = self.dataset.inputs.get(copied.dataset or "") if isinstance(copied, Ref) else None
        return self.lookup is not None or not given or given.fields["empty_string"] != "missing"

    def _field(self, source: str, name: str) -> set[str]:
        if source == SELF:
            column = self.dataset.columns.get(name)
            return {column.type if column else UNKNOWN}
        if lookup := self.dataset.lookups.get(source):
            if name not in lookup.derivations or self.own.get(f"{source}.{name}"):
                return self._field(lookup.dataset, name)
            derivation, declared = derived_field(lookup.derivations[name])
            inner = Types(self.dataset, source, {f"{source}.{name}": "being derived"})
            return {declared} if declared else inner.of(derivation["value"])
        given = self.dataset.inputs.get(source)
        if given is None:
            return {UNKNOWN}
        if name == given.ordinal:
            return {"int"}
        return {given.types.get(name, "str" if given.format in ("csv", "xml") else UNKNOWN)}

    def of_node(self, node: Node) -> set[str]:
        match node:
            case Constant(value):
                return _of_constants([value])
            case Moment(kind, _):
                return {kind}
            case Ref():
                return self.of_name(node)
            case Apply(operator, operands) if operator in _KEEP_THEIR_TYPE:
                found = set().union(*map(self.of_node, operands))
                is_arithmetic = operator not in ("MIN", "MAX", "ONLY")
                return {"float"} if is_arithmetic and found - {"int"} else found
            case _:
                return {_FUNCTION_TYPES.get(node.operator, "float")}

    def _source(self, source: Any) -> set[str]:
        if isinstance(source, str):
            return self.of_name(reference(source))
        ref = reference(source["variable"])
        absent = source.get("absent") if ref.dataset in self.dataset.inputs else None
        return self.of_name(ref) | _of_constants([absent])

    def _operation(self, operation: Operation) -> set[str]:
        name, fields = operation.name, operation.fields
        handlers = _of_constants([fields.get(handler) for handler in _HANDLERS])
        if name in _RESULT_TYPES:
            return {_RESULT_TYPES[name]} | handlers
        match name:
            case "case":
                results = (b.get("then", b.get("otherwise")) for b in fields["items"])
                return set().union(*map(self.of, results))
            case "source":
                return self._source(fields)
            case "locf" | "row_value":
                return self._source(fields["source"])
            case "first_available" | "greatest" | "least":
                return handlers.union(*map(self._source, fields["sources"]))
            case "mapping":
                return handlers | _of_constants(list(fields["dict"].values()))
            case "flag":
                return handlers
            case "impute" | "shift":
                is_iso = re.fullmatch(_ISO.get(fields["type"], ""), str(fields.get("invalid")))
                return {fields["type"]} | (set() if is_iso else handlers)
            case "diff":
                is_whole = fields["type"] == "date" or fields["unit"] == "second"
                return {"int" if is_whole else "float"}
            case "round_half_away_from_zero":
                return {"float" if fields["digits"] > 0 else "int"}
            case "function":
                return {self.dataset.functions.get(fields["name"], {}).get("returns", UNKNOWN)}
            case "aggregate":
                own = {n: d["type"] for n, d in fields.get("derivations", {}).items()}
                return Types(self.dataset, self.lookup, own).of(fields["expr"])
        return {UNKNOWN}


def _of_constants(values: list[Any]) -> set[str]:
    return {_CONSTANT_TYPES[type(value)] for value in values if value is not None}
