"""What a benchmark folder holds."""

import hashlib
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from yamaa_docs.spec.classify import YAML_SUFFIXES, datasets_among, kind_of
from yamaa_docs.spec.engine import Issue
from yamaa_docs.spec.load import Entry, Loaded
from yamaa_docs.spec.project import MODELS, read_project
from yamaa_docs.spec.references import dependencies, from_disk
from yamaa_docs.spec.yamlfile import list_in, mapping_in, read_yaml, texts_in
from yamaa_docs.support.files import child, content_hash, files_under, is_inside, normal
from yamaa_docs.support.problems import InputError, Problem

LIFECYCLES = ("draft", "reviewed", "finalized")
_TEXT_SUFFIXES = {".csv", ".md", ".xml", ".json", ".ndjson", ".txt", *YAML_SUFFIXES}


@dataclass
class Benchmark:
    """`entries` are in run order, and end with the main spec. `others` are documented, not run."""

    folder: Path
    lifecycle: str = "draft"
    model: str | None = None
    concerns: list[str] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    r_entries: list[Entry] = field(default_factory=list)
    others: list[Entry] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    excluded: list[Path] = field(default_factory=list)
    has_define: bool = False

    def leave_out(self, files: list[Path]) -> None:
        self.excluded = files
        for entries in (self.entries, self.r_entries, self.others):
            entries[:] = [entry for entry in entries if entry.path not in files]

    def file(self, *names: str) -> Path | None:
        """A file or folder of the benchmark in any letter case, unless it links outside."""
        path: Path | None = self.folder
        for name in names:
            path = path and child(path, name)
        is_usable = path and path not in self.excluded and is_inside(path, self.folder)
        return path if is_usable else None

    def files_in(self, name: str) -> list[Path]:
        folder = self.file(name)
        found = files_under(folder) if folder else []
        return [path for path in found if path.is_file() and is_inside(path, self.folder)]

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

    def input_files(self, members: list[Loaded]) -> list[Path]:
        """What the specs read from this folder, and then whatever else the input folder holds."""
        made = {path for member in members for path in member.files("output_data").values()}
        read = (path for member in members for path in member.files("input_data").values())
        own = (path for path in read if path not in made and path.is_relative_to(self.folder))
        present = [path for path in own if is_inside(path, self.folder) and path.is_file()]
        return list(dict.fromkeys([*present, *self.files_in("input")]))

    def reviewed_content(self, members: list[Loaded]) -> dict[str, str]:
        """A hash of each thing that a benchmark review covers."""
        files = {*self.input_files(members), *self.files_in("expected")}
        files |= {readme} if (readme := self.file("README.md")) else set()
        content = {
            path.relative_to(self.folder).as_posix().lower(): _saved_any_way(path)
            for path in sorted(files)
        }
        concerns = " ".join(" ".join(self.concerns).split())
        return content | {"concerns": hashlib.sha256(concerns.encode()).hexdigest()}


def marker_of(folder: Path) -> Path | None:
    return child(folder, "benchmark.yaml")


def read_benchmark(folder: Path) -> Benchmark:
    benchmark = Benchmark(folder)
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
    if not benchmark.entries:
        message = "the benchmark has no spec. Add spec.yaml, or list its specs under entries."
        benchmark.problems.append(Problem(str(marker), None, message))
    return benchmark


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


def _producers_first(entries: list[Entry]) -> list[Entry]:
    if len(entries) < 2:
        return entries
    paths = {entry.path for entry in entries}
    return sorted(entries, key=lambda e: len(paths & set(dependencies(e.path, None, from_disk))))


def _saved_any_way(path: Path) -> str:
    """A hash that line ends, a byte-order mark and trailing empty lines do not change."""
    if path.suffix.lower() not in _TEXT_SUFFIXES:
        return content_hash(path)
    digest, held_back = hashlib.sha256(), ""
    with path.open(encoding="utf-8-sig", errors="backslashreplace") as file:
        while block := file.read(2**20):
            text = (held_back + block).rstrip("\n")
            held_back = (held_back + block)[len(text) :]
            digest.update(text.encode())
    return digest.hexdigest()
