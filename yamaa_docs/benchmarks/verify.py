"""Running a benchmark in a scratch copy, and comparing the result with what it expects."""

import contextlib
import math
import shutil
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import NamedTuple

from yamaa_docs.benchmarks.folder import Benchmark
from yamaa_docs.benchmarks.obstacles import escape, misnamed_output, obstacle, outside
from yamaa_docs.benchmarks.parquet import parquet_columns
from yamaa_docs.benchmarks.tables import Table, read_table
from yamaa_docs.spec import engine
from yamaa_docs.spec.classify import YAML_SUFFIXES
from yamaa_docs.spec.load import Entry, Loaded, load, load_unchecked
from yamaa_docs.spec.model import Data
from yamaa_docs.spec.references import dependencies, from_disk
from yamaa_docs.spec.remedies import problem_of
from yamaa_docs.support.cache import Cache
from yamaa_docs.support.counting import counted
from yamaa_docs.support.files import is_inside
from yamaa_docs.support.machine import is_machine_fault, scratch_folder
from yamaa_docs.support.problems import InputError, Problem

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


class Scratch(NamedTuple):
    """A copy of a benchmark that has just been run, with each member's output."""

    folder: Path
    moved: Callable[[Path], Path]
    members: list[Loaded]
    outputs: list[engine.Output]


# Is called for a benchmark that is reproduced, while its copy and its code can still be run.
type Observer = Callable[[Scratch], None]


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
    benchmark: Benchmark, cache: Cache, run_project_code: bool, observe: Observer | None = None
) -> tuple[list[Loaded], Verification]:
    """Every spec of a benchmark, in the order of its unit, and the outcome of running it."""
    others = [load(entry, cache) for entry in benchmark.others]
    # A run that succeeds has passed the engine's check, so the usual case is spared a second one.
    if not benchmark.expected_error:
        members = list(filter(None, map(load_unchecked, benchmark.entries)))
        if len(members) == len(benchmark.entries):
            result = verify(benchmark, members, run_project_code, observe)
            if result.outcome == REPRODUCED:
                return [*others, *members], result
    members = [load(entry, cache) for entry in benchmark.entries]
    return [*others, *members], verify(benchmark, members, run_project_code, observe)


def verify(
    benchmark: Benchmark,
    members: list[Loaded],
    run_project_code: bool,
    observe: Observer | None = None,
) -> Verification:
    """`members` are the benchmark's entries, in run order."""
    try:
        expected = benchmark.expected_refusal()
        result = _verify(benchmark, members, run_project_code, expected, observe)
        result.expected_refusal = expected
    except InputError as error:
        detail = f"{Path(error.problem.file).name}: {error.problem.message}"
        return Verification(NOT_RUN, detail, problems=[error.problem])
    return result


def expected_file(benchmark: Benchmark, member: Loaded) -> Path | None:
    output = member.files("output_data").get("")
    return output and benchmark.file("expected", output.name)


def _verify(
    benchmark: Benchmark,
    members: list[Loaded],
    may_run_code: bool,
    expected: Data,
    observe: Observer | None,
) -> Verification:
    issues = [issue for member in members for issue in member.issues]
    if issues and expected:
        return _judge_refusal(issues, expected)
    if reason := escape(benchmark, members):
        return Verification(NOT_RUN, reason)
    if expected:
        projects = {member.entry.project for member in members if member.entry.project}
        found = (issue for project in sorted(projects) for issue in engine.check_project(project))
        if meant := [issue for issue in found if issue.condition == expected["condition"]]:
            return _judge_refusal(meant, expected)
    if issues:
        return Verification(REFUSED, "The engine refuses the spec, so it cannot be run.")
    calls_code = any(member.dataset and member.dataset.functions for member in members)
    if found_in_way := obstacle(benchmark, members, calls_code and not may_run_code, expected):
        return Verification(NOT_RUN, found_in_way.reason, problems=found_in_way.problems)
    with scratch_folder() as scratch:
        copy = scratch / benchmark.folder.name
        done = Scratch(copy, lambda path: copy / path.relative_to(benchmark.folder), members, [])
        with importable(copy, benchmark.folder) if calls_code else contextlib.nullcontext():
            result = _run(benchmark, done, expected)
            if observe and result.outcome == REPRODUCED:
                observe(done)
    result.ran_project_code = calls_code
    return result


def _run(benchmark: Benchmark, scratch: Scratch, expected: Data) -> Verification:
    copy, moved, members, _ = scratch
    named = {resource.path for member in members for resource in member.resources}
    for entry in (member.entry for member in members) if benchmark.ignored else ():
        named.update(map(str, dependencies(entry.path, entry.project, from_disk)))
    for path in benchmark.files:
        is_private = path in benchmark.ignored and path.suffix.lower() not in YAML_SUFFIXES
        is_spare = is_private or path.parent.name in ("expected", "signoffs")
        if (str(path) in named or not is_spare) and path.is_file():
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
                    return Verification(NOT_RUN, outside(Path(resource.path).name))
        for written in (*member.files("output_data").values(), *member.files("report").values()):
            if not _make_way(moved(written)):
                detail = f"No file can be written at {written.name}. Choose another output path."
                return _mismatch(member.entry.path, detail)
        try:
            scratch.outputs.append(engine.run(entry.path, entry.project, save=True))
        except engine.RefusalError as refusal:
            at, origin = str(copy), str(benchmark.folder)
            issues = [i._replace(file=i.file.replace(at, origin)) for i in refusal.issues]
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
        [
            *(problem for result in failed for problem in result.problems),
            *(p for m, wanted, _ in outputs if not wanted for p in misnamed_output(benchmark, m)),
        ],
    )


def _make_way(output: Path) -> bool:
    """Whether a file may have this path. If so, a failure to write it is the machine's."""
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        is_new = not output.exists()
        output.open("ab").close()
        if is_new:
            output.unlink()
    except OSError as error:
        if is_machine_fault(error):
            raise
        return False
    return True


@contextlib.contextmanager
def importable(folder: Path, source: Path) -> Iterator[None]:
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
    found = parquet_columns(wanted) if wanted.suffix.lower() == ".parquet" else expected.columns
    if [name.strip().lower() for name in found] != [name.lower() for name in names]:
        listed = ", ".join(found)
        return _mismatch(
            wanted, f"{wanted.name} has the columns {listed}, but the run gives {', '.join(names)}."
        )
    differences = [
        Difference(wanted.name, number, column.name, old, new)
        for number, rows in enumerate(zip(expected.rows, actual.rows, strict=False), 1)
        if rows[0] != rows[1]
        for column, old, new in zip(columns, *rows, strict=True)
        if old != new and not _same_number(column.type, old, new)
    ]
    if not differences and expected.total == actual.total:
        return Verification(REPRODUCED, f"The engine reproduces every value of {wanted.name}.")
    result = _mismatch(wanted, _account(wanted.name, expected, actual, differences))
    result.differences = differences[:MOST_DIFFERENCES]
    return result


def _same_number(kind: str, old: str | None, new: str | None) -> bool:
    try:
        if kind == "int":
            return Decimal(old or "") == Decimal(new or "")
        numbers = float(old or ""), float(new or "")
        return kind == "float" and math.isclose(*numbers, rel_tol=RELATIVE_TOLERANCE)
    except (ValueError, InvalidOperation):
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
