"""The canonical form of a resolved spec: what is worded, compared and signed.

Sign-off records store this form and its digest. Changing either withdraws every approval, so
both are frozen by a test.
"""

import hashlib
import json
import posixpath
import re
from collections.abc import Iterator
from pathlib import PureWindowsPath
from typing import Any, TypedDict

from yamaa_docs.spec.parser import respell


class Definition(TypedDict):
    """The spec with its dictionaries inlined, and the parts of its project that it uses."""

    spec: dict[str, Any]
    model: str
    codelists: dict[str, Any]
    functions: dict[str, Any]
    documents: dict[str, str]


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


def portable_path(written: str) -> str:
    """A data file's path without the part that only says where the spec itself is."""
    if (path := PureWindowsPath(written)).anchor:
        # The folder is not published, but pointing at another one must still count as a change.
        return f"[folder {digest_of(str(path.parent))[:8]}]/{path.name}"
    return re.sub(r"^(\.\./)+", "", posixpath.normpath(written))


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
