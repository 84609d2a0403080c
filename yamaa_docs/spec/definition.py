"""The canonical form of a resolved spec: what is worded, compared and signed.

Sign-off records store this form and its digest. Changing either needs a new record format, so
both are frozen by a test.
"""

import hashlib
import json
from collections.abc import Iterator
from typing import Any, NotRequired, TypedDict

from yamaa_docs.spec.parser import respell


class Definition(TypedDict):
    """The spec with its dictionaries inlined, and the parts of its project that it uses.

    Data paths start from the project's folder, or else the spec's. `copied_labels` are the
    variables whose label is another dataset's, and is signed there.
    """

    spec: dict[str, Any]
    model: str
    codelists: dict[str, Any]
    functions: dict[str, Any]
    documents: dict[str, str]
    copied_labels: NotRequired[list[str]]


_EXPRESSION_FIELDS = {
    "filter",
    "when",
    "condition",
    "require",
    "expr",
    "value",
    "then",
    "otherwise",
}
_NAMED_EXPRESSIONS = {"key", "args", "derivations"}
_AUTHORS_TEXT = {"submission", "metadata", "dict", "input", "values", "labels"}


def digest_of(content: object) -> str:
    canonical = json.dumps(content, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(canonical.encode()).hexdigest()


def definition_digest(definition: Definition) -> str:
    spec, copied = definition["spec"], definition.get("copied_labels", ())
    columns = [c | {"label": ""} if c["name"] in copied else c for c in spec["columns"]]
    return digest_of({**definition, "spec": spec | {"columns": columns}})


def respelled(node: Any, field: str = "") -> Any:
    """A copy in which the layout of expression text no longer counts."""
    if field in _AUTHORS_TEXT:
        return node
    if isinstance(node, list):
        return [respelled(item) for item in node]
    if isinstance(node, str):
        return respell(node) if field in _EXPRESSION_FIELDS or field == "derivation" else node
    if not isinstance(node, dict):
        return node
    if field in _NAMED_EXPRESSIONS:
        return {name: respelled(value, "value") for name, value in node.items()}
    measured_to: dict[Any, str] = {"to": "value"} if field == "nearest" else {}
    return {name: respelled(value, measured_to.get(name) or name) for name, value in node.items()}


def values_of(node: Any, wanted: str) -> Iterator[Any]:
    """Every value of a field with this name, at any depth."""
    if isinstance(node, list):
        for item in node:
            yield from values_of(item, wanted)
    elif isinstance(node, dict):
        for name, value in node.items():
            if name == wanted:
                yield value
            if name not in ("dict", "metadata") and isinstance(value, dict | list):
                yield from values_of(value, wanted)
