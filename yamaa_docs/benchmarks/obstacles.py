"""Why a benchmark is not run."""

import os
from pathlib import Path
from typing import NamedTuple

from yamaa_docs.benchmarks.folder import Benchmark
from yamaa_docs.benchmarks.holdings import near_miss
from yamaa_docs.benchmarks.tables import TABLE_SUFFIXES
from yamaa_docs.spec.load import Loaded
from yamaa_docs.spec.model import Data
from yamaa_docs.spec.references import dependencies, from_disk
from yamaa_docs.support.files import is_inside
from yamaa_docs.support.problems import Problem, relative


class Obstacle(NamedTuple):
    """It has `problems` if a file seems only to be misnamed."""

    reason: str
    problems: list[Problem]


def escape(benchmark: Benchmark, members: list[Loaded]) -> str | None:
    """Why running the benchmark would reach outside its folder, if it would."""
    links = [path for path in benchmark.files if path.is_symlink()]
    resources = [resource for member in members for resource in member.resources]
    named = [Path(resource.path) for resource in resources]
    for entry in (member.entry for member in members):
        needed = dependencies(entry.path, entry.project, from_disk, code=False)
        named += (path for path, content in needed.items() if content is not None)
    names = [path.name for path in (*links, *named) if not is_inside(path, benchmark.folder)]
    names += (Path(r.written).name for r in resources if os.path.isabs(r.written))
    return outside(names[0]) if names else None


def outside(name: str) -> str:
    return (
        f"The path of {name} is absolute or leads outside the benchmark's folder, and a benchmark "
        "may read and write only inside it."
    )


def obstacle(
    benchmark: Benchmark, members: list[Loaded], needs_consent: bool, expected: Data
) -> Obstacle | None:
    if benchmark.excluded or not members:
        return Obstacle("Some of its files are excluded from the site.", [])
    # A missing input may be the very thing that a negative benchmark shows.
    may_lack_data = expected.get("condition") == "resource_path_missing"
    made: set[Path] = set()
    for member in members:
        for path in member.files("input_data").values():
            if path not in made and (found := _of_input(benchmark, members, path, may_lack_data)):
                return found
        made.update(member.files("output_data").values())
    lack = None if benchmark.expected_error else _of_output(benchmark, members[-1])
    if needs_consent:
        reason = "It calls project functions, which run only with the option run_project_code."
        return Obstacle(reason, lack.problems if lack else [])
    return lack


def misnamed_output(benchmark: Benchmark, member: Loaded, is_main: bool = False) -> list[Problem]:
    """The file that was probably meant as the expected output of a spec that has none."""
    output = member.files("output_data")[""]
    known = {*benchmark.files_in("expected"), *benchmark.files_in("input"), *benchmark.ignored}
    spare = [path for path in benchmark.held_in("expected") if path not in known]
    meant, name = near_miss(output.name, spare), output.name
    if is_main and not meant:
        tables = (path for path in spare if path.suffix.lower() in TABLE_SUFFIXES)
        # The folder may be the one that is misnamed.
        elsewhere = (p for p in benchmark.files if p not in known and p.parent != output.parent)
        same = (p for p in elsewhere if p.name.lower() == name.lower())
        meant = next(tables, None) or next(
            (p for p in same if near_miss("expected", [p.parent])), None
        )
    if is_main and not meant:
        meant, name = near_miss("error.yaml", spare), "error.yaml"
    return _misnamed(meant, f"expected/{name}")


def _of_input(
    benchmark: Benchmark, members: list[Loaded], path: Path, may_be_missing: bool
) -> Obstacle | None:
    name = relative(path, benchmark.folder)
    if path.is_file() and (why := benchmark.why_withheld(path)):
        return _withheld(name, why)
    if benchmark.holds(path) or (may_be_missing and not path.is_file()):
        return None
    used = {str(p) for p in benchmark.files_read(members)} | set(map(str, benchmark.ignored))
    spare = (
        p
        for p in benchmark.files
        if str(p) not in used and (p.parent == path.parent or near_miss("input", [p.parent]))
    )
    problems = [] if may_be_missing else _misnamed(near_miss(path.name, spare), name)
    return Obstacle(f"It has no data: {name} is not in its folder.", problems)


def _of_output(benchmark: Benchmark, member: Loaded) -> Obstacle | None:
    name = member.files("output_data")[""].name
    if path := benchmark.locate("expected", name) or benchmark.locate("expected", "error.yaml"):
        why = benchmark.why_withheld(path)
        return _withheld(f"expected/{path.name}", why) if why else None
    return Obstacle(
        f"It has no expected output to compare with: expected/{name} is not in its folder.",
        misnamed_output(benchmark, member, is_main=True),
    )


def _withheld(name: str, why: str) -> Obstacle:
    return Obstacle(f"Its data may not be published: {name} {why}.", [])


def _misnamed(found: Path | None, wanted: str) -> list[Problem]:
    message = (
        f"this file is not used, and the benchmark lacks {wanted}. If this is that file, give it "
        "exactly that name."
    )
    return [Problem(str(found), None, message)] if found else []
