"""The outline that a definition must have when the engine has not checked it."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

type _Fields = dict[str, Any]
type _Type = Literal["str", "int", "float", "date", "datetime"]


class _Input(Struct):
    path: Annotated[str, Meta(min_length=1)]
    key: list[str] = []
    types: dict[str, _Type] = {}


class _Output(Struct):
    path: Annotated[str, Meta(min_length=1)]
    columns: list[str]
    report: str = ""


class _Column(Struct):
    name: str
    type: _Type
    label: str = ""
    derivation: _Fields = {}
    submission: _Fields = {}
    verifications: list[str | dict[str, _Fields]] = []


class _Lookup(Struct):
    id: str
    dataset: str
    inner_join: str = ""
    key: list[str] | _Fields = []
    between: dict[str, str] = {}
    nearest: _Fields = {}
    derivations: _Fields = {}


class _Template(Struct):
    id: str
    dataset: str = ""
    group_by: list[str] = []
    filter: str = ""
    derivations: dict[str, _Fields] = {}


class _Spec(Struct):
    domain: str
    keys: list[str]
    input: dict[str, _Input]
    output: _Output
    columns: list[_Column]
    base: str = ""
    intermediates: list[_Lookup] = []
    rows: list[_Template] = []
    submission: _Fields = {}


class _Definition(Struct):
    spec: _Spec
    model: Literal["SDTM", "SEND", "ADaM", ""]
    codelists: dict[str, _Fields]
    functions: dict[str, _Fields]
    documents: dict[str, str]
    copied_labels: list[str] = []


def is_well_formed(definition: object) -> bool:
    """Whether it has a definition's parts, and declares the variables that it writes."""
    try:
        spec = msgspec.convert(definition, _Definition).spec
    except (msgspec.ValidationError, UnicodeError):
        return False
    return {*spec.keys, *spec.output.columns} <= {column.name for column in spec.columns}
