"""Tiny specs with invented records, which the engine runs many at a time."""

import csv
import io
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import batched, zip_longest
from typing import Any, NamedTuple

from yamaa_docs.spec import engine
from yamaa_docs.spec.parser import Scalar
from yamaa_docs.spec.shorthand import spec_text
from yamaa_docs.support.cache import Cache, key_of
from yamaa_docs.support.machine import scratch_folder

# The engine allows 1,024 columns, and a trial may take several.
MOST_IN_A_RUN = 100
MOST_RECORDS = 200

type Results = list[str | None]


class Trial(NamedTuple):
    """Records with fields of these `types`, and a rule that gives a `result` for each.

    `rule` is given the fields' names. It must not be able to stop a run, which others share. With
    `keep`, the result is instead the first field of the record that a lookup keeps when all tie.
    """

    types: tuple[str, ...]
    records: tuple[tuple[Scalar, ...], ...]
    result: str
    rule: Callable[[list[str]], Any] | None = None
    keep: str | None = None


def run_trials(trials: Iterable[Trial], cache: Cache) -> dict[Trial, Results]:
    """Each trial's results, as text. A trial that the engine refuses is left out."""
    found: dict[Trial, Results] = {}
    for batch in batched(dict.fromkeys(trials), MOST_IN_A_RUN):
        files = _files(batch)
        columns = cache.remember(key_of("trials", files), list[Results], partial(_run, files))
        found |= {one: own[: len(one.records)] for one, own in zip(batch, columns, strict=False)}
    return found


def _files(trials: Sequence[Trial]) -> dict[str, str]:
    """Each trial has fields of its own, in one table of records."""
    length = max(len(trial.records) for trial in trials)
    fields: dict[str, Sequence[Scalar]] = {"N": range(length), "SAME": [1] * length}
    types, lookups = {"N": "int", "SAME": "int"}, []
    columns: list[dict[str, Any]] = [{"name": "N", "type": "int", "derivation": "IN.N"}]
    for number, trial in enumerate(trials):
        names = [f"F{number}_{index}" for index in range(len(trial.types))]
        types |= zip(names, trial.types, strict=True)
        fields |= zip(names, zip(*trial.records, strict=True), strict=True)
        if trial.rule:
            rule = trial.rule([f"IN.{name}" for name in names])
        else:
            lookups.append(_lookup(f"L{number}", names[0], trial.keep))
            rule = f"L{number}.{names[0]}"
        columns.append({"name": f"R{number}", "type": trial.result, "derivation": rule})
    source = {"path": "records.csv", "types": types}
    spec = {
        "yamaa": "1.0",
        "type": "spec",
        "domain": "TRIAL",
        "keys": ["N"],
        "base": "IN",
        "input": {"IN": source, **({"ALL": source} if lookups else {})},
        "output": {"path": "results.csv", "columns": [column["name"] for column in columns]},
        **({"intermediates": lookups} if lookups else {}),
        "columns": [column | {"label": column["name"]} for column in columns],
    }
    table = io.StringIO()
    csv.writer(table, lineterminator="\n").writerows([fields, *zip_longest(*fields.values())])
    return {"spec.yaml": spec_text(spec), "records.csv": table.getvalue()}


def _lookup(name: str, field: str, keep: str | None) -> dict[str, Any]:
    return {
        "id": name,
        "dataset": "ALL",
        "key": {"SAME": "IN.SAME"},
        "filter": f"ALL.{field} IS NOT NULL",
        "order_by": ["ALL.SAME"],
        "keep": keep,
    }


def _run(files: Mapping[str, str]) -> list[Results]:
    with scratch_folder() as folder:
        for name, text in files.items():
            (folder / name).write_bytes(text.encode(errors="replace"))
        try:
            rows, _ = engine.run_rows(folder / "spec.yaml", folder / "records.csv")
        except engine.RefusalError:
            return []
    _, *names = rows[0]
    return [[None if row[name] is None else str(row[name]) for row in rows] for name in names]
