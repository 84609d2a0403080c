"""Running a benchmark in a scratch copy, and comparing the result with what it expects."""

import contextlib
import math
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from yamaa_docs.spec import engine
from yamaa_docs.spec.benchmark import Benchmark
from yamaa_docs.spec.load import Entry, Loaded, load, load_unchecked
from yamaa_docs.spec.model import Data
from yamaa_docs.spec.references import dependencies, from_disk
from yamaa_docs.spec.remedies import problem_of
from yamaa_docs.spec.tables import Table, read_table
from yamaa_docs.support.cache import Cache
from yamaa_docs.support.counting import counted
from yamaa_docs.support.files import files_under, is_inside
from yamaa_docs.support.problems import InputError, Problem, relative

REPRODUCED, REFUSED_AS_EXPECTED = "Reproduced", "Refused as expected"
MISMATCH, NOT_RUN, REFUSED = "Mismatch", "Not run", "Refused"
MOST_DIFFERENCES = 50
# Two hosts may differ in the last bits of a logarithm or a power.
RELATIVE_TOLERANCE = 1e-12


class Difference(NamedTuple):
    file: str
    record: int
    variable: str
    expected: str | None
    actual: str | None


@dataclass
class Verification:
    outcome: str
    detail: str
    differences: list[Difference] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    expected_refusal: Data = field(default_factory=dict)
    refusal: engine.Issue | None = None
    ran_project_code: bool = False


def load_and_verify(
    benchmark: Benchmark, cache: Cache, run_project_code: bool
) -> tuple[list[Loaded], Verification]:
    """Every spec of a benchmark, in the order of its unit, and the outcome of running it."""
    others = [load(entry, cache) for entry in benchmark.others]
    # A run that succeeds has passed the engine's check, so the usual case is spared a second one.
    if not benchmark.expected_error:
        members = list(filter(None, map(load_unchecked, benchmark.entries)))
        if len(members) == len(benchmark.entries):
            result = verify(benchmark, members, run_project_code)
            if result.outcome == REPRODUCED:
                return [*others, *members], result
    members = [load(entry, cache) for entry in benchmark.entries]
    return [*others, *members], verify(benchmark, members, run_project_code)


def verify(benchmark: Benchmark, members: list[Loaded], run_project_code: bool) -> Verification:
    """`members` are the benchmark's entries, in run order."""
    try:
        expected = benchmark.expected_refusal()
        result = _verify(benchmark, members, run_project_code, expected)
        result.expected_refusal = expected
    except InputError as error:
        detail = f"{Path(error.problem.file).name}: {error.problem.message}"
        return Verification(NOT_RUN, detail, problems=[error.problem])
    return result


def expected_file(benchmark: Benchmark, member: Loaded) -> Path | None:
    output = member.files("output_data").get("")
    return output and benchmark.file("expected", output.name)


def _verify(
    benchmark: Benchmark, members: list[Loaded], may_run_code: bool, expected: Data
) -> Verification:
    issues = [issue for member in members for issue in member.issues]
    if issues and expected:
        return _judge_refusal(issues, expected)
    if reason := _escape(benchmark, members):
        return Verification(NOT_RUN, reason)
    if expected:
        projects = {member.entry.project for member in members if member.entry.project}
        found = (issue for project in sorted(projects) for issue in engine.check_project(project))
        if meant := [issue for issue in found if issue.condition == expected["condition"]]:
            return _judge_refusal(meant, expected)
    if issues:
        return Verification(REFUSED, "The engine refuses the spec, so it cannot be run.")
    calls_code = any(member.dataset and member.dataset.functions for member in members)
    if reason := _cannot_run(benchmark, members, calls_code and not may_run_code, expected):
        return Verification(NOT_RUN, reason)
    with tempfile.TemporaryDirectory() as name:
        copy = Path(name).resolve() / benchmark.folder.name
        with _importable(copy, benchmark.folder) if calls_code else contextlib.nullcontext():
            result = _run(benchmark, members, copy, expected)
    result.ran_project_code = calls_code
    return result


def _escape(benchmark: Benchmark, members: list[Loaded]) -> str | None:
    """Why running the benchmark would reach outside its folder, if it would."""
    folder = benchmark.folder
    links = [path for path in files_under(folder) if path.is_symlink()]
    resources = [resource for member in members for resource in member.resources]
    named = [Path(resource.path) for resource in resources]
    for entry in (member.entry for member in members):
        needed = dependencies(entry.path, entry.project, from_disk, code=False)
        named += (path for path, content in needed.items() if content is not None)
    outside = [path.name for path in (*links, *named) if not is_inside(path, folder)]
    outside += (Path(r.written).name for r in resources if os.path.isabs(r.written))
    return _outside(outside[0]) if outside else None


def _outside(name: str) -> str:
    return (
        f"The path of {name} is absolute or leads outside the benchmark's folder, and a benchmark "
        "may read and write only inside it."
    )


def _cannot_run(
    benchmark: Benchmark, members: list[Loaded], needs_consent: bool, expected: Data
) -> str | None:
    if not members:
        return "It has no spec."
    if benchmark.excluded:
        return "Some of its files are excluded from the site."
    made: set[Path] = set()
    # A missing input may be the very thing that a negative benchmark shows.
    for member in members if expected.get("condition") != "resource_path_missing" else ():
        for path in member.files("input_data").values():
            if path not in made and not path.is_file():
                return f"It has no data: {relative(path, benchmark.folder)} is not in its folder."
        made.update(member.files("output_data").values())
    if needs_consent:
        return "It calls project functions, which run only with the option run_project_code."
    if not benchmark.expected_error and not expected_file(benchmark, members[-1]):
        name = members[-1].files("output_data")[""].name
        return f"It has no expected output to compare with: expected/{name} is not in its folder."
    return None


def _run(benchmark: Benchmark, members: list[Loaded], copy: Path, expected: Data) -> Verification:
    def moved(path: Path) -> Path:
        return copy / path.relative_to(benchmark.folder)

    named = {resource.path for member in members for resource in member.resources}
    for path in files_under(benchmark.folder):
        is_needed = str(path) in named or path.parent.name not in ("expected", "signoffs")
        if is_needed and path.is_file():
            moved(path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, moved(path))
    for member in members:
        entry = Entry(
            moved(member.entry.path), member.entry.project and moved(member.entry.project)
        )
        # A path can leave the folder and come back by its name, which in the copy leads elsewhere.
        if any(".." in resource.written for resource in member.resources):
            for resource in load(entry, Cache()).resources:
                if not is_inside(Path(resource.path), copy):
                    return Verification(NOT_RUN, _outside(Path(resource.path).name))
        for written in (*member.files("output_data").values(), *member.files("report").values()):
            moved(written).parent.mkdir(parents=True, exist_ok=True)
        if issues := engine.run_and_save(entry.path, entry.project):
            issues = [
                i._replace(file=i.file.replace(str(copy), str(benchmark.folder))) for i in issues
            ]
            return _judge_refusal(issues, expected) if expected else _failed(issues[0])
    if expected and benchmark.has_define:
        return Verification(NOT_RUN, "The dataset is built, but its define.xml is not made here.")
    if error_file := benchmark.expected_error:
        return _mismatch(
            error_file, f"The run succeeds, but should be refused with {expected['condition']}."
        )
    outputs = [(m, expected_file(benchmark, m), moved(m.files("output_data")[""])) for m in members]
    results = [_compare(member, wanted, made) for member, wanted, made in outputs if wanted]
    failed = [result for result in results if result.outcome != REPRODUCED]
    return Verification(
        MISMATCH if failed else REPRODUCED,
        " ".join(result.detail for result in failed or results),
        [difference for result in failed for difference in result.differences],
        [problem for result in failed for problem in result.problems],
    )


@contextlib.contextmanager
def _importable(folder: Path, source: Path) -> Iterator[None]:
    """Let the engine import from the copy of a benchmark, and forget that code afterwards."""
    saved = list(sys.path)
    sys.path[:0] = [str(folder), str(folder / "python")]
    # A module of the same name that is already loaded would run in place of the benchmark's.
    own = {path.stem for place in (source, source / "python") for path in place.glob("*.py")}
    hidden = {
        name: sys.modules.pop(name) for name in own - sys.stdlib_module_names if name in sys.modules
    }
    try:
        yield
    finally:
        sys.path[:] = saved
        for name, module in list(sys.modules.items()):
            if str(getattr(module, "__file__", "")).startswith(str(folder)):
                del sys.modules[name]
        sys.modules.update(hidden)


def _failed(issue: engine.Issue) -> Verification:
    problem = problem_of(issue)
    hint = ""
    if issue.condition == "unknown_field":
        hint = " Check the input's header line, and that its fields are separated by commas."
    detail = f"The run fails: {problem.message}{hint}"
    return Verification(MISMATCH, detail, problems=[problem._replace(message=detail)])


def _mismatch(file: Path, detail: str) -> Verification:
    return Verification(MISMATCH, detail, problems=[Problem(str(file), None, detail)])


def _judge_refusal(issues: list[engine.Issue], expected: Data) -> Verification:
    wanted = expected["condition"]
    if found := next((issue for issue in issues if issue.condition == wanted), None):
        return Verification(
            REFUSED_AS_EXPECTED, "The engine refuses it for the expected reason.", refusal=found
        )
    problem = problem_of(issues[0])
    detail = (
        f"It should be refused with {wanted}, but is refused for another reason: {problem.message}"
    )
    return Verification(MISMATCH, detail, problems=[problem._replace(message=detail)])


def _compare(member: Loaded, wanted: Path, made: Path) -> Verification:
    assert member.dataset
    columns = member.dataset.output_columns
    names = [column.name for column in columns]
    expected, actual = (read_table(path, None, names, {}) for path in (wanted, made))
    if [name.strip().lower() for name in expected.columns] != [name.lower() for name in names]:
        listed = ", ".join(expected.columns)
        return _mismatch(
            wanted, f"{wanted.name} has the columns {listed}, but the run gives {', '.join(names)}."
        )
    differences = [
        Difference(wanted.name, number, column.name, old, new)
        for number, rows in enumerate(zip(expected.rows, actual.rows, strict=False), 1)
        if rows[0] != rows[1]
        for column, old, new in zip(columns, *rows, strict=True)
        if old != new and not (column.type in ("int", "float") and _same_number(old, new))
    ]
    if not differences and expected.total == actual.total:
        what = "every value of" if expected.complete else "the spec's variables in"
        return Verification(REPRODUCED, f"The engine reproduces {what} {wanted.name}.")
    result = _mismatch(wanted, _account(wanted.name, expected, actual, differences))
    result.differences = differences[:MOST_DIFFERENCES]
    return result


def _same_number(old: str | None, new: str | None) -> bool:
    try:
        return math.isclose(float(old or ""), float(new or ""), rel_tol=RELATIVE_TOLERANCE)
    except ValueError:
        return False


def _account(name: str, expected: Table, actual: Table, differences: list[Difference]) -> str:
    if expected.total != actual.total:
        return (
            f"{name} has {counted(expected.total, 'record')}, but the run gives {actual.total:,}."
        )
    if sorted(map(repr, expected.rows)) == sorted(map(repr, actual.rows)):
        return f"The run gives the records of {name} in another order."
    first = differences[0]
    cells = counted(len(differences), "cell")
    where = f"{first.variable} of record {first.record}"
    return f"The run differs from {name} in {cells}, first in {where}."
