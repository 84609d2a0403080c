"""What differs between two definitions of a dataset. Facts are compared, never sentences."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from yamaa_docs.spec.model import Data, Dataset
from yamaa_docs.spec.subjects import Kind, Subject

ADDED, REMOVED, CHANGED = "added", "removed", "changed"
WHOLE = ""

_HELD_ELSEWHERE = {"columns", "input", "intermediates", "rows", "output", "base", "filter"}
_HELD_ELSEWHERE |= {"submission", "model"}


class Change(NamedTuple):
    """`aspect` is such as `label` or `rule`."""

    subject: Subject
    aspect: str
    kind: str
    before: Any = None
    after: Any = None


def compare(before: Dataset, after: Dataset) -> list[Change]:
    """Empty exactly when the two digests are equal."""
    old, new = facts_of(before), facts_of(after)
    changes = [Change(s, WHOLE, REMOVED, before=old[s]) for s in old if s not in new]
    for subject, now in new.items():
        if subject not in old:
            changes.append(Change(subject, WHOLE, ADDED, after=now))
        elif repr(now) != repr(then := old[subject]):
            names = (name for name in now | then if _differs(name, then, now))
            changes += (Change(subject, n, CHANGED, then.get(n), now.get(n)) for n in names)
    if changes or before.digest == after.digest:
        return changes
    orders = [[*dataset.columns, *dataset.lookups] for dataset in (before, after)]
    if orders[0] != orders[1]:
        return [Change(Subject(Kind.DATASET), "declaration_order", CHANGED, *orders)]
    return [Change(Subject(Kind.DATASET), "declarations", CHANGED, before.fields, after.fields)]


def differences(old: Any, new: Any, name: str = "") -> Iterator[tuple[Data, Data]]:
    """The smallest parts that differ, each under its own name; empty on a side that lacks it."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            if key in old and key in new:
                yield from differences(old[key], new[key], key)
            else:
                yield ({key: old[key]}, {}) if key in old else ({}, {key: new[key]})
    elif isinstance(old, list) and isinstance(new, list) and _are_records(old, new):
        for pair in zip(old, new, strict=True):
            yield from differences(pair[0], pair[1], name)
    elif _json(old) != _json(new):
        yield {name: old}, {name: new}


def _are_records(old: list[Any], new: list[Any]) -> bool:
    return len(old) == len(new) and any(isinstance(item, dict) for item in old)


def _json(fact: Any) -> str:
    """Compared as JSON, because to Python 1, 1.0 and True are equal."""
    return json.dumps(fact, sort_keys=True)


def _differs(aspect: str, old: Data, new: Data) -> bool:
    if (aspect in old) != (aspect in new):
        return True
    if aspect == "columns":
        # Variables that come and go are reported by themselves.
        common = set(old[aspect]) & set(new[aspect])
        return [n for n in old[aspect] if n in common] != [n for n in new[aspect] if n in common]
    return _json(old[aspect]) != _json(new[aspect])


def facts_of(dataset: Dataset) -> dict[Subject, Data]:
    facts = {Subject(Kind.DATASET): _dataset_facts(dataset)}
    facts |= {
        Subject(Kind.INPUT, name): {WHOLE: given.fields} for name, given in dataset.inputs.items()
    }
    set_by: dict[str, Data] = {name: {} for name in dataset.columns}
    for template in dataset.templates:
        selection = {k: v for k, v in template.fields.items() if k != "derivations"}
        facts[Subject(Kind.TEMPLATE, template.id)] = {WHOLE: selection}
        for name, derivation in template.derivations.items():
            set_by.setdefault(name, {})[template.id] = derivation
    for name, column in dataset.columns.items():
        own = {k: v for k, v in column.fields.items() if k not in ("derivation", "submission")}
        facts[Subject(Kind.VARIABLE, name)] = (
            own
            | _prefixed(column.submission)
            | {
                "rule": [column.derivation, set_by[name]],
                "written": name not in dataset.working_columns,
            }
        )
    facts |= {
        Subject(Kind.LOOKUP, name): {WHOLE: lookup.fields}
        for name, lookup in dataset.lookups.items()
    }
    shared: dict[Kind, dict[str, Any]] = {
        Kind.CODELIST: dataset.codelists,
        Kind.FUNCTION: dataset.functions,
        Kind.DOCUMENT: dataset.documents,
    }
    for kind, things in shared.items():
        facts |= {Subject(kind, name): {WHOLE: thing} for name, thing in things.items()}
    return facts


def _dataset_facts(dataset: Dataset) -> Data:
    output = dataset.output
    files = {k: v for k, v in output.items() if k not in ("columns", "order_by", "decimals")}
    return {
        **{k: v for k, v in dataset.fields.items() if k not in _HELD_ELSEWHERE},
        **_prefixed(dataset.submission),
        "model": dataset.model,
        "records": [dataset.base, dataset.fields.get("filter"), [t.id for t in dataset.templates]],
        "columns": output["columns"],
        "order_by": output.get("order_by"),
        "decimals": output.get("decimals"),
        "output": files,
    }


def _prefixed(submission: Data) -> Data:
    return {f"submission.{name}": value for name, value in submission.items()}
