"""When two definitions mean the same, though the spec has moved or an earlier release made one."""

import copy

from yamaa_docs.spec.definition import Definition, definition_digest
from yamaa_docs.spec.first_format import first_path
from yamaa_docs.spec.named_fields import fields_by_input
from yamaa_docs.spec.paths import Whereabouts, is_same_file, path_fields


def aligned(old: Definition, then: Whereabouts, new: Definition, now: Whereabouts) -> Definition:
    """`old`, spelled as `new` is wherever they differ only in spelling."""
    if then == now and old.get("copied_labels") == new.get("copied_labels"):
        return old
    old, paths = copy.deepcopy(old), _paths(new)
    for place, (holder, field) in path_fields(old["spec"]).items():
        if place in paths and is_same_file(holder[field], then, paths[place], now):
            holder[field] = paths[place]
    _copy_labels_as(old, new)
    return old


def is_same(old: Definition, then: Whereabouts, new: Definition, now: Whereabouts) -> bool:
    return definition_digest(aligned(old, then, new, now)) == definition_digest(new)


def upgraded(first: Definition, new: Definition, now: Whereabouts) -> Definition:
    """A definition of the first format. What that format left out is taken to be as in `new`."""
    old, paths = copy.deepcopy(first), _paths(new)
    for place, (holder, field) in path_fields(old["spec"]).items():
        if place in paths and holder[field] == first_path(now.from_spec(paths[place])):
            holder[field] = paths[place]
    for name, fields in fields_by_input(old["spec"]).items():
        if "schema" in (given := old["spec"]["input"][name]):
            given["types"] = {f: kind for f, kind in given.get("types", {}).items() if f in fields}
    _copy_labels_as(old, new)
    return with_code_of(old, new)


def with_code_of(old: Definition, new: Definition) -> Definition:
    """`old`, with the code of `new` for each function that has none."""
    code = {name: {"code": f["code"]} for name, f in new["functions"].items() if "code" in f}
    return {**old, "functions": {n: code.get(n, {}) | f for n, f in old["functions"].items()}}


def rules_of(definition: Definition) -> Definition:
    """Only what decides the data: no label, note, codelist or description."""
    spec = _without(definition["spec"], "submission", "metadata", "verifications", "model")
    spec["columns"] = [
        _without(column, "label", "submission", "metadata", "verifications")
        for column in definition["spec"]["columns"]
    ]
    functions = {n: _without(f, "description") for n, f in definition["functions"].items()}
    return Definition(spec=spec, model="", codelists={}, functions=functions, documents={})


def _without(fields: dict[str, object], *names: str) -> dict[str, object]:
    return {name: value for name, value in fields.items() if name not in names}


def _paths(definition: Definition) -> dict[str, str]:
    return {place: holder[f] for place, (holder, f) in path_fields(definition["spec"]).items()}


def _copy_labels_as(old: Definition, new: Definition) -> None:
    """A label that reads the same is the same, whether it is written out or copied."""
    before, after = ({c["name"]: c.get("label") for c in d["spec"]["columns"]} for d in (old, new))
    copied = [
        name
        for name, label in before.items()
        if name in (new if after.get(name) == label else old).get("copied_labels", ())
    ]
    old.pop("copied_labels", None)
    if copied:
        old["copied_labels"] = copied
