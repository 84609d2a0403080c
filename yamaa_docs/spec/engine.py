"""The only door to the yamaa engine. Everything that comes through it is plain data."""

import json
import os
from pathlib import Path
from typing import Any, NamedTuple

import yamaa
from arro3.core import Table

from yamaa_docs.support.machine import scratch_failure

_PATHS = ("path", "declaring_source", "base_source", "owning_entry")


class Issue(NamedTuple):
    condition: str
    phase: str
    rule: str
    spec_paths: list[str]
    file: str
    line: int | None
    message: str
    context: dict[str, Any]


class RefusalError(Exception):
    def __init__(self, issues: list[Issue]) -> None:
        super().__init__(issues)
        self.issues = issues


class Resolved(NamedTuple):
    """`spec` is in authored order; `declared_in` gives the file behind each JSON Pointer."""

    spec: dict[str, Any]
    layers: list[str]
    resources: list[dict[str, Any]]
    declared_in: dict[str, dict[str, Any]]


class Output:
    """A run's records. Only what is asked for becomes Python values, as a study has millions."""

    def __init__(self, table: yamaa.Table | None) -> None:
        assert table is not None
        self._table = Table.from_arrow(table)
        self._columns = dict(zip(self._table.column_names, self._table.columns, strict=True))

    def __len__(self) -> int:
        return self._table.num_rows

    def value(self, name: str, index: int) -> Any:
        return self._columns[name][index].as_py()

    def column(self, name: str, start: int = 0, stop: int | None = None) -> list[Any]:
        length = (len(self) if stop is None else stop) - start
        return self._columns[name].slice(start, length).to_pylist() if length else []

    def is_part_of(self, other: "Output") -> bool:
        """Equal columns can still differ in how they are cut into pieces."""
        return len(self) == len(other) and all(
            own == other._columns[name] or self.column(name) == other.column(name)
            for name, own in self._columns.items()
        )


def resolve(path: Path, project: Path | None) -> Resolved:
    try:
        entry = _handle(path, project).resolve()["entries"][0]
    except yamaa.Error as error:
        raise RefusalError(_issues(error.issues, path)) from error
    spec = _in_authored_order(entry["specification"], "", entry["mapping_order"])
    layers, resources, origins = entry["layers"], entry["resources"], entry["origins"]
    if os.sep != "/":
        # The engine writes every path with slashes, and ours are compared with its as text.
        layers = [os.path.normpath(layer) for layer in layers]
        for holder in (*resources, *(r["location"] for r in resources), *origins.values()):
            holder |= {name: os.path.normpath(holder[name]) for name in _PATHS if holder.get(name)}
    return Resolved(spec, layers, resources, origins)


def check(path: Path, project: Path | None) -> list[Issue]:
    return _findings(_handle(path, project), path)


def check_project(path: Path) -> list[Issue]:
    return _findings(yamaa.project(path), path)


def run(path: Path, project: Path | None, save: bool = False) -> Output:
    """Build a dataset. Only one in a scratch folder may be saved."""
    try:
        done = _handle(path, project).run()
        if done.status != "succeeded":
            raise RefusalError(_issues(done.issues, path))
        if save:
            done.save()
    except yamaa.Error as error:
        issues = _issues(error.issues, path)
        if any(issue.context.get("code") == "publication_failed" for issue in issues):
            cause = "a benchmark's output cannot be written; the disk may be full"
            raise scratch_failure(cause) from error
        raise RefusalError(issues) from error
    return Output(done.output)


def run_project(path: Path) -> dict[str, Output]:
    """Build every dataset in memory. Nothing is written."""
    try:
        run = yamaa.project(path).run()
    except yamaa.Error as error:
        raise RefusalError(_issues(error.issues, path)) from error
    if run.status != "succeeded":
        raise RefusalError(_issues(run.issues, path))
    return {name: Output(run[name].output) for name in run.names}


def run_rows(path: Path, data: Path) -> tuple[list[dict[str, Any]], int]:
    """The output of a spec that reads one data file, and how many records that file has."""
    run = yamaa.spec(path).run()
    if run.output is None or run.report is None:
        raise RefusalError(_issues(run.issues, data))
    report: list[dict[str, Any]] = run.report.to_pylist()
    return run.output.to_pylist(), sum(r["COUNT"] for r in report if r["KIND"] == "input")


def odm_fields(path: Path) -> list[str]:
    try:
        return yamaa.read_odm(path).column_names
    except yamaa.Error as error:
        raise RefusalError(_issues(error.issues, path)) from error


def _handle(path: Path, project: Path | None) -> yamaa.Spec:
    # This is what `project.spec(name)` returns, without its loading every other member first.
    return yamaa.Spec(path, str(project) if project else None)  # type: ignore[no-untyped-call]


def _findings(handle: yamaa.Spec | yamaa.Project, path: Path) -> list[Issue]:
    try:
        return _issues(handle.check().issues, path)
    except yamaa.Error as error:
        return _issues(error.issues, path)


def _issues(table: yamaa.Table, path: Path) -> list[Issue]:
    rows: list[dict[str, Any]] = table.to_pylist()
    return [
        Issue(
            row["condition"],
            row["phase"] or "",
            row["rule"] or "",
            row["spec_paths"] or [],
            os.path.abspath(row["file"] or path),
            row["line"],
            _without_folders(row["message"], path),
            json.loads(row["context"] or "{}"),
        )
        for row in rows
        if row["severity"] != "warning"
    ]


def _without_folders(message: str, path: Path) -> str:
    for folder in path.parents[:-1]:
        message = message.replace(f"{folder}{os.sep}", "").replace(f"{folder.as_posix()}/", "")
    # A message quotes the offending text, which may be very long.
    return message if len(message) <= 600 else f"{message[:400]} … {message[-200:]}"


def _in_authored_order(node: Any, pointer: str, order: dict[str, list[str]]) -> Any:
    if isinstance(node, list):
        return [_in_authored_order(item, f"{pointer}/{i}", order) for i, item in enumerate(node)]
    if not isinstance(node, dict):
        return node
    ordered = {name: node[name] for name in order.get(pointer, ()) if name in node} | node
    for name, value in ordered.items():
        if isinstance(value, dict | list):
            step = name.replace("~", "~0").replace("/", "~1")
            ordered[name] = _in_authored_order(value, f"{pointer}/{step}", order)
    return ordered
