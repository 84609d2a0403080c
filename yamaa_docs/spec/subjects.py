"""The things in a spec that rows, links, changes and comments are about."""

from enum import StrEnum
from typing import NamedTuple


class Kind(StrEnum):
    VARIABLE = "variable"
    TEMPLATE = "template"
    LOOKUP = "lookup"
    INPUT = "input"
    CODELIST = "codelist"
    FUNCTION = "function"
    DOCUMENT = "document"
    # A field at the spec's root, such as `keys`.
    FIELD = "field"
    DATASET = "dataset"


class Subject(NamedTuple):
    kind: Kind
    name: str = ""

    def __str__(self) -> str:
        """As a row's ID spells it."""
        return f"{self.kind}/{self.name}"
