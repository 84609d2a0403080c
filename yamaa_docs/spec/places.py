"""The file and line where each part of a resolved spec is written."""

import functools
from pathlib import Path
from typing import Any, NamedTuple

from yamaa_docs.spec.engine import Resolved
from yamaa_docs.spec.subjects import Kind, Subject
from yamaa_docs.spec.yamlfile import Lined, list_in, read_yaml, texts_in


class Place(NamedTuple):
    file: str
    line: int


def find_places(resolved: Resolved) -> tuple[dict[Subject, Place], dict[str, list[Place]]]:
    """Where each subject is declared, and every rule of each variable that a template sets."""
    read = functools.cache(lambda file: read_yaml(Path(file)))
    lines_of = functools.cache(lambda file: _lines(read(file)))
    places: dict[Subject, Place] = {}
    for layer in resolved.layers:
        places |= {subject: Place(layer, line) for subject, line in lines_of(layer).items()}
    # A later layer may only relabel a variable; the one that derives it is the one to edit.
    for index, column in enumerate(resolved.spec["columns"]):
        origin = resolved.declared_in.get(f"/columns/{index}/derivation/value", {})
        file, subject = origin.get("declaring_source"), Subject(Kind.VARIABLE, column["name"])
        if file in resolved.layers and subject in lines_of(file):
            places[subject] = Place(file, lines_of(file)[subject])
    return places, _rules(resolved, places, {layer: read(layer) for layer in resolved.layers})


def _rules(
    resolved: Resolved, places: dict[Subject, Place], layers: dict[str, Any]
) -> dict[str, list[Place]]:
    written = {
        (template["id"], name): Place(file, line)
        for file, layer in layers.items()
        for template in list_in(layer.get("rows"))
        if isinstance(template.get("derivations"), Lined)
        for name, line in template["derivations"].lines.items()
    }
    derived = {column["name"] for column in resolved.spec["columns"] if column.get("derivation")}
    rules: dict[str, list[Place]] = {}
    for template in resolved.spec.get("rows") or ():
        for name in template.get("derivations") or ():
            own = places.get(Subject(Kind.VARIABLE, name)) if name in derived else None
            if place := written.get((template["id"], name)):
                rules.setdefault(name, [own] if own else []).append(place)
    return rules


def _lines(layer: Any) -> dict[Subject, int]:
    lines = {Subject(Kind.FIELD, name): line for name, line in layer.lines.items()}
    if isinstance(layer.get("input"), Lined):
        lines |= {Subject(Kind.INPUT, name): line for name, line in layer["input"].lines.items()}
    for column in list_in(layer.get("columns")):
        if "name" in column:
            lines[Subject(Kind.VARIABLE, column["name"])] = column.lines["name"]
        for name in texts_in(column.get("copy", {}).get("columns")):
            lines[Subject(Kind.VARIABLE, name)] = column.lines["copy"]
    for kind, field in ((Kind.TEMPLATE, "rows"), (Kind.LOOKUP, "intermediates")):
        lines |= {Subject(kind, item["id"]): item.lines["id"] for item in list_in(layer.get(field))}
    return lines
