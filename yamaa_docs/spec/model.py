"""A dataset's definition as typed objects.

Each object keeps its `fields` as the engine resolved them, so that wording can account for every
one and comparisons miss none.
"""

import functools
from dataclasses import dataclass
from typing import Any

from yamaa_docs.spec.definition import Definition, definition_digest
from yamaa_docs.spec.parser import Constant, ExpressionError, Node, Scalar, parse

type Data = dict[str, Any]

SELF = "SELF"
WINDOWS = {"baseline_flag", "locf", "rank", "row_number", "row_value"}


@dataclass(frozen=True)
class Operation:
    name: str
    fields: Data


type Expression = Node | Operation

# The data type in define.xml of a variable that declares none.
DATA_TYPES = {"str": "text", "int": "integer", "float": "float"}


def expression(written: Any) -> Expression:
    """A form that only a newer engine knows becomes an operation with no name."""
    if isinstance(written, str):
        try:
            return parse(written)
        except ExpressionError:
            return Operation("", {})
    return operation(written) if isinstance(written, dict | list) else Constant(written)


def operation(written: Data | list[Any]) -> Operation:
    if isinstance(written, list) or len(written) != 1:
        return Operation("", {})
    name, fields = next(iter(written.items()))
    return Operation(name, fields if isinstance(fields, dict) else {"items": fields})


def derived_field(written: Any) -> tuple[Data, str | None]:
    """A lookup's or aggregate's own field: its derivation in a column's form, and any type."""
    if not (isinstance(written, dict) and "derivation" in written):
        return {"value": written}, None
    inner = written["derivation"]
    rest = {k: v for k, v in written.items() if k not in ("derivation", "type")}
    is_wrapped = isinstance(inner, dict) and "value" in inner
    return (inner if is_wrapped else {"value": inner}) | rest, written["type"]


@dataclass(frozen=True)
class Column:
    name: str
    type: str
    label: str
    derivation: Data | None
    submission: Data
    verifications: list[Any]
    fields: Data

    def verified(self, kind: str) -> list[Data]:
        return [v[kind] for v in self.verifications if isinstance(v, dict) and kind in v]

    @property
    def allowed_values(self) -> list[Scalar]:
        """Those that pass every check of allowed values. One that only warns counts if all do."""
        checks = self.verified("allowed_values")
        first, *rest = [c for c in checks if c["severity"] == "error"] or checks or [{"values": []}]
        passing = (v for v in first["values"] if all(v in other["values"] for other in rest))
        return [value for value in dict.fromkeys(passing) if value is not None]

    @property
    def length(self) -> int | None:
        """As declared; the engine takes an enforced maximum length as the default."""
        enforced = [v["max"] for v in self.verified("max_length") if v["severity"] == "error"]
        length: int | None = self.submission.get("length", min(enforced, default=None))
        return length


@dataclass(frozen=True)
class Input:
    name: str
    path: str
    key: list[str]
    types: dict[str, str]
    fields: Data

    @property
    def format(self) -> str:
        return self.path.rpartition(".")[2].lower()

    @property
    def ordinal(self) -> str | None:
        """The field that numbers its records."""
        return self.fields.get("ordinal") or ("SourceOrdinal" if self.format == "xml" else None)


@dataclass(frozen=True)
class Lookup:
    id: str
    dataset: str
    derivations: Data
    fields: Data

    @property
    def paired_with(self) -> str | None:
        return self.fields.get("inner_join")


@dataclass(frozen=True, eq=False)
class Template:
    id: str
    driver: str
    group_by: list[str]
    filter: str | None
    derivations: Data
    fields: Data


class Dataset:
    def __init__(self, definition: Definition) -> None:
        spec = definition["spec"]
        self.definition = definition
        self.fields: Data = spec
        self.domain: str = spec["domain"]
        self.model: str = definition["model"]
        self.keys: list[str] = spec["keys"]
        self.output: Data = spec["output"]
        self.submission: Data = spec.get("submission", {})
        self.codelists: dict[str, Data] = definition["codelists"]
        self.functions: dict[str, Data] = definition["functions"]
        self.documents: dict[str, str] = definition["documents"]
        self.inputs = {
            name: Input(name, given["path"], given.get("key", []), given.get("types", {}), given)
            for name, given in spec["input"].items()
        }
        self.base: str = spec.get("base") or next(iter(self.inputs), "")
        self.columns = {given["name"]: _column(given) for given in spec["columns"]}
        self.lookups = {
            given["id"]: Lookup(given["id"], given["dataset"], given.get("derivations", {}), given)
            for given in spec.get("intermediates", [])
        }
        self.templates = [_template(given, self.base) for given in spec.get("rows", [])]
        self.output_columns = [self.columns[name] for name in self.output["columns"]]
        written = set(self.output["columns"])
        self.working_columns = {n: c for n, c in self.columns.items() if n not in written}

    @property
    def label(self) -> str:
        return str(self.submission.get("label", ""))

    @property
    def particulars(self) -> dict[str, str]:
        """What a list of datasets, or a sheet's title rows, say of it."""
        return {
            "label": self.label,
            "model": self.model,
            "class": self.submission.get("class", ""),
            "structure": self.submission.get("structure", ""),
            "keys": ", ".join(self.keys),
        }

    @functools.cached_property
    def digest(self) -> str:
        return definition_digest(self.definition)

    @functools.cached_property
    def collapses(self) -> bool:
        """Whether base records that share the keys become one record."""
        values = ((self.columns[key].derivation or {}).get("value") for key in self.keys)
        has_window = any(isinstance(v, dict) and WINDOWS & set(v) for v in values)
        return not self.templates and not has_window

    @functools.cached_property
    def merges(self) -> bool:
        """Whether several base records can share the keys, as none can if a key numbers them."""
        values = [(self.columns[key].derivation or {}).get("value") for key in self.keys]
        return self.collapses and f"{self.base}.{self.inputs[self.base].ordinal}" not in values


def _column(given: Data) -> Column:
    return Column(
        given["name"],
        given["type"],
        given.get("label", ""),
        given.get("derivation"),
        given.get("submission", {}),
        given.get("verifications", []),
        given,
    )


def _template(given: Data, base: str) -> Template:
    return Template(
        given["id"],
        given.get("dataset", base),
        given.get("group_by", []),
        given.get("filter"),
        given.get("derivations", {}),
        given,
    )
