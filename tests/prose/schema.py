"""The engine's schema as a list of things to say, and the places where a spec uses each."""

import json
from typing import Any, NamedTuple

import yamaa

from yamaa_docs.spec.fields import EXEMPT

DEFINITIONS = json.loads(yamaa.schema("spec"))["$defs"]
ROOT = {"$ref": "#/$defs/root_class"}


class Place(NamedTuple):
    """`field` is named as in `operation.diff.unit`, and `values` is what it may hold, if listed."""

    field: str
    path: tuple
    value: Any
    values: list


def operations():
    return set(DEFINITIONS["operation"]["properties"])


def _forms(schema, name):
    """The alternatives behind a schema, each with the name of its definition."""
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        return _forms(DEFINITIONS[name], name)
    if "anyOf" in schema:
        return [form for one in schema["anyOf"] for form in _forms(one, name)]
    return [(schema, name)]


def _is_exempt(owner, field):
    return field in EXEMPT and (field != "type" or owner == "root_class")


def vocabulary(schema=ROOT, name="", found=None):
    """Every field that is not exempt, and every listed value, as in `keep_policy=first`."""
    found = set() if found is None else found
    for form, owner in _forms(schema, name):
        found.update(f"{owner}={value}" for value in form.get("enum", []))
        for field, inner in form.get("properties", {}).items():
            if not _is_exempt(owner, field) and f"{owner}.{field}" not in found:
                found.add(f"{owner}.{field}")
                vocabulary(inner, f"{owner}.{field}", found)
        for inner in (form.get("items"), form.get("additionalProperties")):
            if inner:
                vocabulary(inner, owner, found)
    return found


def places(value, schema=ROOT, name="", path=()):
    """Each use in a resolved spec of a field, or of a listed value."""
    for form, owner in _forms(schema, name):
        known = form.get("properties", {})
        if not isinstance(value, dict | list) and value in form.get("enum", []):
            yield Place(f"{owner}={value}", path, value, form["enum"])
        elif isinstance(value, list) and "items" in form:
            for index, item in enumerate(value):
                yield from places(item, form["items"], owner, (*path, index))
        elif isinstance(value, dict) and form.get("additionalProperties"):
            for key, item in value.items():
                yield from places(item, form["additionalProperties"], owner, (*path, key))
        elif isinstance(value, dict) and set(value) <= set(known):
            for key, item in value.items():
                if not _is_exempt(owner, key):
                    yield Place(f"{owner}.{key}", (*path, key), item, [])
                    yield from places(item, known[key], f"{owner}.{key}", (*path, key))
