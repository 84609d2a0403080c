"""Which fields of each input a spec names, read from its structure and never from free text.

The types of those fields are signed, so this must give the same answer in every release.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from yamaa_docs.spec.definition import values_of

# The fields of the language whose text is a variable, a list of them, or an expression.
NAMING_FIELDS = frozenset(
    {"filter", "when", "condition", "require", "expr", "value", "then", "otherwise", "derivation"}
    | {"variable", "source", "sources", "start", "end", "date", "reference", "fallback", "to"}
    | {"not_before", "not_after", "amount", "days", "group_by", "columns", "unique"}
    | {"year", "month", "day", "hour", "minute", "second"}
)
# Mappings from names that the author chose to expressions.
_BY_NAME = ("key", "args", "derivations")
_FREE_TEXT = ("submission", "metadata", "dict")
_NAME = re.compile(r"'[^']*'|\b(?:([A-Za-z_]\w*)\s*\.\s*)?([A-Za-z_]\w*)\b(?!\s*[('.])")
_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{([^{}]*)\}")

# A qualifier, which is empty for a bare name, and the name.
type Named = Iterator[tuple[str, str]]


def names_in(node: Any, field: str = "") -> Named:
    """Every name in a part of a spec, outside its constants and free text."""
    if isinstance(node, list):
        for item in node:
            yield from names_in(item, field)
    elif isinstance(node, dict) and field not in _FREE_TEXT:
        for name, value in node.items():
            yield from names_in(value, "value" if field in _BY_NAME else name)
    elif isinstance(node, str) and field == "template":
        yield from names_in(_PLACEHOLDER.findall(node), "variable")
    elif isinstance(node, str) and field in NAMING_FIELDS:
        yield from (found for found in _NAME.findall(node) if found[1])


def fields_by_input(spec: dict[str, Any]) -> dict[str, set[str]]:
    """A field that is read through a lookup counts for the lookup's input."""
    named = defaultdict[str, set[str]](set)
    for source, name in (*names_in(spec), *_implied(spec)):
        named[source].add(name)
    lookups = {lookup["id"]: lookup for lookup in spec.get("intermediates", [])}
    for identity, lookup in reversed(lookups.items()):
        stored = named[identity] - set(lookup.get("derivations", {}))
        named[lookup["dataset"]] |= stored
    return {name: named[name] for name in spec["input"]}


def _implied(spec: dict[str, Any]) -> Named:
    """The fields that are named without their input, because their place says which it is."""
    inputs = spec["input"]
    for name, given in inputs.items():
        yield from ((name, field) for field in given.get("key", []))
    for lookup in spec.get("intermediates", []):
        own = [lookup.get(part) for part in ("columns", "verifications")]
        own.append(lookup.get("nearest", {}).get("source"))
        for source in filter(None, [lookup["dataset"], lookup.get("inner_join")]):
            yield from _of_records(source, lookup)
            yield from ((source, name) for _, name in names_in(own, "variable"))
        # In a join of two inputs, both sides of the key are stored fields.
        if "inner_join" in lookup:
            yield from ((lookup["dataset"], name) for _, name in names_in(lookup.get("key"), "key"))
    for aggregate in _mappings(spec, "aggregate"):
        reduced = {part: aggregate.get(part) for part in ("expr", "filter", "derivations")}
        counted = re.findall(r"(\w+)\s*\.\s*\*", aggregate["expr"])
        for source in {*counted, *(source for source, _ in names_in(reduced) if source)}:
            yield from _of_records(source, aggregate)
    for binding in _mappings(spec, "source", "sources"):
        yield from _of_records(binding.get("variable", "").partition(".")[0], binding)
    # Inside a template, a join is matched on the driver's fields.
    for template in spec.get("rows", []):
        driver = template.get("dataset") or spec.get("base") or next(iter(inputs), "")
        for source in {source for source, _ in names_in([template, spec["columns"]])} & set(inputs):
            yield from ((driver, field) for field in inputs[source].get("key", []))


def _of_records(source: str, selection: dict[str, Any]) -> Named:
    """The fields of `source` that a lookup, join or aggregate matches on or computes from."""
    bounds = selection.get("between", {})
    computed = names_in(selection.get("derivations"), "derivations")
    yield from ((source, name) for name in selection.get("key", []))
    yield from ((source, bounds[end]) for end in ("lower", "upper") if end in bounds)
    yield from ((source, name) for qualifier, name in computed if not qualifier)


def _mappings(spec: dict[str, Any], *fields: str) -> Iterator[dict[str, Any]]:
    for value in (value for field in fields for value in values_of(spec, field)):
        listed = value if isinstance(value, list) else [value]
        yield from (
            one for one in listed if isinstance(one, dict) and {"expr", "variable"} & {*one}
        )
