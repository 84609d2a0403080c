"""What a benchmark folder holds."""

import bisect
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from yamaa_docs.benchmarks.holdings import named_by
from yamaa_docs.spec.classify import YAML_SUFFIXES, datasets_among, kind_of
from yamaa_docs.spec.engine import Issue
from yamaa_docs.spec.load import NOT_A_SPEC, Entry, Loaded
from yamaa_docs.spec.project import MODELS, read_project
from yamaa_docs.spec.references import dependencies, from_disk
from yamaa_docs.spec.yamlfile import list_in, mapping_in, read_yaml, texts_in
from yamaa_docs.support.files import child, files_under, is_inside, normal
from yamaa_docs.support.problems import InputError, Problem

LIFECYCLES = ("draft", "reviewed", "finalized")
DATA_FOLDERS = ("input", "expected")
# The other forms in which an expected dataset is submitted.
_SUBMITTED = (".xpt", ".json", ".ndjson")
_KEYS = {"lifecycle", "standard", "domain", "review", "define"}


@dataclass
class Benchmark:
    """`entries` are in run order, and end with the main spec. `others` are documented, not run.

    `files` is all that it holds, sorted. Only what `file`, `files_in` and `input_files` return may
    be shown. `is_stray` marks a study's folder into which a benchmark.yaml has come.
    """

    folder: Path
    files: list[Path] = field(default_factory=list, repr=False)
    lifecycle: str = "draft"
    model: str | None = None
    concerns: list[str] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    r_entries: list[Entry] = field(default_factory=list)
    others: list[Entry] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    excluded: list[Path] = field(default_factory=list)
    ignored: dict[Path, None] = field(default_factory=dict)
    has_define: bool = False
    is_stray: bool = False

    def leave_out(self, files: list[Path]) -> None:
        self.excluded += files
        for entries in (self.entries, self.r_entries, self.others):
            entries[:] = [entry for entry in entries if entry.path not in files]

    def locate(self, *names: str) -> Path | None:
        """An entry of the folder in any letter case, whether or not it may be shown."""
        path: Path | None = self.folder
        for name in names:
            path = path and child(path, name)
        return path

    def file(self, *names: str) -> Path | None:
        """A file or folder of the benchmark in any letter case, if it may be shown."""
        path = self.locate(*names)
        return path if path and not self.why_withheld(path, is_data=len(names) > 1) else None

    def why_withheld(self, path: Path, is_data: bool = True) -> str | None:
        """Why a file may be neither shown nor run, in words that follow its name."""
        real = Path(os.path.realpath(path))
        if not real.is_relative_to(self.folder):
            return "leads outside the benchmark's folder"
        if path in self.excluded or real in self.excluded:
            return "is excluded from the site"
        if path in self.ignored or real in self.ignored:
            return "is ignored by git"
        if (is_data or real != path) and not self._is_in_data_folder(real):
            return "lies outside the input and expected folders"
        # The others were never put to git.
        return "is hidden" if is_data and real not in self.files else None

    def holds(self, path: Path) -> bool:
        """Letter case counts on every disk, so that a commit gives one result everywhere."""
        at = bisect.bisect_left(self.files, str(path), key=str)
        return at < len(self.files) and str(self.files[at]) == str(path)

    def held_in(self, name: str) -> list[Path]:
        """What the input or expected folder holds that may at least be named."""
        folder = self.locate(name)
        held = (path for path in self.files if folder in path.parents)
        return [path for path in held if path not in self.ignored and path not in self.excluded]

    def files_in(self, name: str) -> list[Path]:
        """The files of the input or expected folder that a spec reads, or is expected to give."""
        read, outputs = named_by([*self.others, *self.entries, *self.r_entries])
        expected = {"error.yaml", "define.xml", *outputs} if name.lower() == "expected" else set()
        expected |= {Path(n).stem + suffix for n in expected & outputs for suffix in _SUBMITTED}
        held = self.held_in(name)
        return self._shown(path for path in held if path in read or path.name.lower() in expected)

    def _shown(self, paths: Iterable[Path]) -> list[Path]:
        return [p for p in paths if self.holds(p) and p.is_file() and not self.why_withheld(p)]

    def _is_in_data_folder(self, path: Path) -> bool:
        parts = path.relative_to(self.folder).parts
        return len(parts) > 1 and parts[0].lower() in DATA_FOLDERS

    @property
    def expected_error(self) -> Path | None:
        return self.file("expected", "error.yaml")

    def expected_refusal(self) -> dict[str, Any]:
        """Empty unless the benchmark is a negative one."""
        file = self.expected_error
        expected = _lowered(read_yaml(file)) if file else {}
        if file and not expected.get("condition"):
            raise InputError(file, "the expected refusal has no condition. Add the engine's.")
        return expected | {"condition": str(expected["condition"]).strip().lower()} if file else {}

    def is_refused_as_expected(self, issues: list[Issue]) -> bool:
        try:
            wanted = self.expected_refusal().get("condition")
        except InputError:
            return False
        return any(issue.condition == wanted for issue in issues)

    def files_read(self, members: list[Loaded]) -> list[Path]:
        """The data that the specs name and do not make, and then their files in `input`."""
        made = {path for member in members for path in member.files("output_data").values()}
        read = [path for member in members for path in member.files("input_data").values()]
        named = {Path(resource.path) for member in members for resource in member.resources}
        named |= named_by(member.entry for member in members if not member.resources).read
        read += (path for path in self.held_in("input") if path in named)
        return [path for path in dict.fromkeys(read) if path not in made]

    def input_files(self, members: list[Loaded]) -> list[Path]:
        """What the specs read, as far as it may be shown."""
        return self._shown(self.files_read(members))


def marker_of(folder: Path) -> Path | None:
    return child(folder, "benchmark.yaml")


def read_benchmark(folder: Path) -> Benchmark:
    benchmark = Benchmark(folder, files_under(folder))
    marker = marker_of(folder) or folder / "benchmark.yaml"
    try:
        settings = _settings(marker, benchmark)
    except InputError as error:
        benchmark.problems.append(error.problem)
        settings = {}
    benchmark.model = MODELS.get(str(settings.get("standard")).lower())
    benchmark.has_define = "define" in settings
    benchmark.concerns = texts_in(_lowered(settings.get("review")).get("concerns"))
    lifecycle = str(settings.get("lifecycle") or "draft").strip().lower()
    if lifecycle in LIFECYCLES:
        benchmark.lifecycle = lifecycle
    else:
        message = f"lifecycle is {lifecycle}. Use one of: {', '.join(LIFECYCLES)}."
        benchmark.problems.append(Problem(str(marker), None, message))
    _find_entries(benchmark, settings)
    benchmark.is_stray = _is_stray(benchmark, settings)
    if not benchmark.entries:
        message = "the benchmark has no spec. Add spec.yaml, or list its specs under entries."
        benchmark.problems.append(Problem(str(marker), None, message))
    return benchmark


def _is_stray(benchmark: Benchmark, settings: dict[str, Any]) -> bool:
    """Whether the folder has a study's project file, and nothing else to show it is a benchmark."""
    if "entries" in settings or benchmark.locate("expected"):
        return False
    if benchmark.locate("input") and not (settings and _KEYS.isdisjoint(settings)):
        return False
    beside = (p for p in benchmark.files if p.parent == benchmark.folder)
    projects = (p for p in beside if p.suffix.lower() in YAML_SUFFIXES and kind_of(p) == "project")
    return any(read_project(path).members for path in projects)


def _settings(marker: Path, benchmark: Benchmark) -> dict[str, Any]:
    if not is_inside(marker, benchmark.folder):
        raise InputError(marker, "the file links outside its folder. Replace the link by the file.")
    settings = read_yaml(marker)
    if settings is not None and not isinstance(settings, dict):
        raise InputError(marker, "the file must be a mapping, such as lifecycle: draft.")
    return _lowered(settings)


def _lowered(value: Any) -> dict[str, Any]:
    return {name.lower(): item for name, item in mapping_in(value).items()}


def _find_entries(benchmark: Benchmark, settings: dict[str, Any]) -> None:
    folder = benchmark.folder
    project = benchmark.file("project.yaml")

    def entry(path: Path, through: Path | None) -> Entry:
        return Entry(normal(path), through, benchmark.model, folder)

    def listed(language: str) -> list[Entry]:
        found = []
        for item in map(_lowered, list_in(_lowered(settings.get("entries")).get(language))):
            environments = [normal(folder / name) for name in texts_in(item.get("environment"))]
            through = environments[0] if environments else project
            found += [entry(folder / name, through) for name in texts_in(item.get("specification"))]
        return found

    files = [folder / n for n in sorted(os.listdir(folder)) if n.lower().endswith(YAML_SUFFIXES)]
    specs = [
        path
        for path in files
        if path.stem.lower() == "spec"
        or (path.stem.lower() != "benchmark" and kind_of(path) == "spec")
    ]
    members = list(read_project(project).members) if project else []
    datasets = specs if len(specs) == 1 else datasets_among(specs)
    found = [entry(path, project) for path in dict.fromkeys(members + datasets)]
    benchmark.entries = listed("python") or listed("r") or _producers_first(found)
    benchmark.r_entries = listed("r") or benchmark.entries
    run = {listed_entry.path for listed_entry in benchmark.entries}
    benchmark.others = [other for other in found if other.path not in run]
    # A spec's text is published, so data must not pass for one.
    for path in sorted({e.path for e in (*benchmark.others, *benchmark.entries)}):
        if path.suffix.lower() not in YAML_SUFFIXES and path.is_file() and kind_of(path) is None:
            benchmark.problems.append(Problem(str(path), None, NOT_A_SPEC))
            benchmark.leave_out([path])


def _producers_first(entries: list[Entry]) -> list[Entry]:
    if len(entries) < 2:
        return entries
    paths = {entry.path for entry in entries}
    return sorted(entries, key=lambda e: len(paths & set(dependencies(e.path, None, from_disk))))
