"""Finding every benchmark, study and standalone spec under the sources."""

import functools
import os
from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from yamaa_docs.benchmarks.folder import DATA_FOLDERS, Benchmark, marker_of, read_benchmark
from yamaa_docs.benchmarks.holdings import near_miss
from yamaa_docs.options import Options
from yamaa_docs.sources.exclusion import excluder
from yamaa_docs.spec.classify import YAML_SUFFIXES, datasets_among, kind_of, layers_under
from yamaa_docs.spec.load import Entry
from yamaa_docs.spec.project import read_project
from yamaa_docs.spec.references import dependencies, from_disk, top_level
from yamaa_docs.spec.settings import SETTINGS, SETTINGS_FILE, read_settings
from yamaa_docs.support.files import files_under, normal, slug
from yamaa_docs.support.ignored import Ignored
from yamaa_docs.support.problems import InputError, Problem
from yamaa_docs.support.repository import repository_of as repository_of

# Site-wide pages and files, which no benchmark, study or spec may displace.
RESERVED_NAMES = ("assets", "review-status", "submission-readiness", "how-to-review", "index.md")
MARKER = "benchmark.yaml"
_BENCHMARK_PARTS = (*DATA_FOLDERS, "signoffs", "comment-log")
_STRAY = (
    "this folder holds a study and no expected output, so it is published as a study, without "
    "data. Remove this file, or add the expected folder if it is a benchmark."
)


@dataclass(frozen=True)
class Unit:
    """What is published together: a benchmark, a study or one standalone spec.

    Paths are shown relative to `root`. A study with a dataset left out is not `whole`.
    """

    name: str
    path: Path
    root: Path
    entries: tuple[Entry, ...]
    benchmark: Benchmark | None = None
    is_study: bool = False
    whole: bool = True

    @property
    def folder(self) -> Path:
        return self.path if self.benchmark else self.path.parent


@dataclass
class Found:
    """`withheld` are those of the `problems` for which a spec that exists is left out."""

    units: list[Unit] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    signoff_folders: list[Path] = field(default_factory=list)
    withheld: list[Problem] = field(default_factory=list)


def discover(options: Options) -> Found:
    return _Search(options).run()


def real_source(source: Path) -> Path:
    """Links among folders are followed, but a linked file keeps its own name and place."""
    return source.resolve() if source.is_dir() else source.parent.resolve() / source.name


class _Search:
    def __init__(self, options: Options) -> None:
        self.options = options
        self.found = Found()
        self.units: dict[Path, Unit] = {}
        self.loose: dict[Path, Path] = {}
        self.benchmarks: dict[Path, Benchmark] = {}
        self.ignored = Ignored()
        self.listed_by = functools.cache(_projects_in)
        self.companion_roots = functools.cache(self._companion_roots)

    def run(self) -> Found:
        for written in self.options.sources:
            self.add_source(normal(self.options.root / written))
        grouped = [unit for unit in self.units.values() if unit.benchmark or unit.is_study]
        members = {entry.path for unit in grouped for entry in unit.entries}
        known = {*members, *layers_under(list(members))} if self.loose else set()
        for path in datasets_among([path for path in self.loose if path not in known]):
            self.add_spec(path, self.loose[path])
        units = [unit for unit in self.units.values() if unit.path not in members]
        self.found.units = self.named_apart(units)
        return self.found

    def add_source(self, source: Path) -> None:
        if not source.exists():
            self.complain(source, "there is no such file or folder. Correct the source's path.")
            return
        source = real_source(source)
        if source.is_dir():
            if not sum(1 for _ in self.add_folder(source)):
                self.complain(source, "no yamaa spec was found here. Check the path and exclude.")
        elif source.name.lower() == MARKER:
            self.add_benchmark(source.parent, source.parent)
        elif kind_of(source) == "project":
            self.add_study(source, source)
            if not read_project(source).members:
                self.complain(
                    source, "the project lists no spec. Add them under sdtm, send or adam."
                )
        else:
            self.add_spec(source, source)

    def add_folder(self, source: Path) -> Iterator[Path]:
        """Yields each thing that it adds or complains of."""
        is_excluded = excluder(self.options, source)
        visited = set()
        for parent, folders, names in os.walk(source, followlinks=True):
            folder = Path(os.path.realpath(parent))
            if folder in visited:
                folders.clear()
                continue
            visited.add(folder)
            if "signoffs" in folders:
                self.found.signoff_folders.append(folder / "signoffs")
            marker = next((n for n in names if n.lower() == MARKER), None)
            is_benchmark = bool(marker)
            if marker and is_excluded(Path(parent, marker), ""):
                names = []
            elif marker:
                is_benchmark = self.add_benchmark(folder, source)
                yield folder
            names = [name for name in sorted(names) if not is_excluded(Path(parent, name), "")]
            if is_benchmark:
                # Its own files are taken, but it may hold further specs, studies and benchmarks.
                folders[:] = [f for f in folders if f.lower() not in _BENCHMARK_PARTS]
            elif not marker and any(f.lower() in DATA_FOLDERS for f in folders):
                self.notice_misnamed_marker([folder / name for name in names])
            folders[:] = sorted(
                f
                for f in folders
                if f[0] != "." and f != "node_modules" and not is_excluded(Path(parent, f), "/")
            )
            self.notice_idle_settings(folder, names)
            taken = self.taken_by_benchmark(folder) if is_benchmark else set()
            for name in names:
                if name[0] == "." or name == marker or not name.lower().endswith(YAML_SUFFIXES):
                    continue
                path = folder / name
                kind = None if path in taken else kind_of(path)
                if kind == "project" and self.is_study(path):
                    self.add_study(path, source)
                    yield from read_project(path).members
                elif kind == "spec" and not is_benchmark:
                    self.loose[path] = source
                    yield path

    def notice_misnamed_marker(self, files: list[Path]) -> None:
        path = near_miss(MARKER, files)
        if path and kind_of(path) is None and path.suffix.lower() in (*YAML_SUFFIXES, ".txt"):
            self.complain(path, f"only {MARKER} makes a folder a benchmark. Rename this file.")

    def notice_idle_settings(self, folder: Path, names: list[str]) -> None:
        """Unread, they would let a study go out without its notice or its roles."""
        stem = Path(SETTINGS_FILE).stem
        for name in (name for name in names if name.lower().startswith(f"{stem}.y")):
            others = (folder / one for one in names if one.lower().endswith(YAML_SUFFIXES))
            beside = "project" in map(kind_of, others)
            is_read = beside and name.lower() == SETTINGS_FILE and (folder / SETTINGS_FILE).exists()
            # A workflow or a site's configuration may be named after us too.
            if not is_read and not top_level(from_disk(folder / name) or b"").keys().isdisjoint(
                SETTINGS
            ):
                remedy = f"Name it {SETTINGS_FILE}, and put it beside the study's project file."
                self.complain(folder / name, f"these settings are not read. {remedy}")

    def taken_by_benchmark(self, folder: Path) -> set[Path | None]:
        """The specs and project files of the benchmark in this folder."""
        own = self.benchmarks.get(folder)
        entries = (*own.others, *own.entries, *own.r_entries) if own else ()
        return {path for entry in entries for path in (entry.path, entry.project)}

    def is_study(self, project: Path) -> bool:
        """In a benchmark's folder, only if it is not the benchmark's and has specs of its own."""
        around = [folder for folder in project.parents if folder in self.benchmarks]
        taken = {path for folder in around for path in self.taken_by_benchmark(folder)}
        return not around or (
            project not in taken and bool(read_project(project).members.keys() - taken)
        )

    def add_benchmark(self, folder: Path, source: Path) -> bool:
        """False if the folder is a study's after all."""
        benchmark = read_benchmark(folder)
        if benchmark.is_stray:
            self.found.problems.append(
                Problem(str(marker_of(folder)), None, _STRAY, is_notice=True)
            )
            return False
        self.benchmarks[folder] = benchmark
        if not benchmark.entries:
            self.found.problems += benchmark.problems
            return True
        root, is_excluded = self.root_of(folder, source), excluder(self.options, source)
        homes = (home / folder.name for home in self.companion_roots(root))
        companions = [path for home in homes if os.path.isdir(home) for path in files_under(home)]
        benchmark.ignored = dict.fromkeys(
            self.ignored.among([*benchmark.files, *companions], folder)
        )
        benchmark.leave_out([path for path in benchmark.files if is_excluded(path, "")])
        if benchmark.ignored or benchmark.excluded:
            entries = (*benchmark.others, *benchmark.entries)
            benchmark.leave_out(
                [e.path for e in entries if not self.may_show(e, benchmark.excluded)]
            )
        if entries := (*benchmark.others, *benchmark.entries):
            self.units[folder] = Unit(slug(folder.name), folder, root, entries, benchmark)
        return True

    def _companion_roots(self, root: Path) -> set[Path]:
        names = (self.options.prompts, self.options.solutions)
        return {(base / name).resolve() for base in (self.options.root, root) for name in names}

    def may_show(self, entry: Entry, excluded: Container[Path] = ()) -> bool:
        """A dictionary is published in its spec's rules, and may be a list of subjects."""
        needed = dependencies(entry.path, None, from_disk)
        data = [
            p for p, content in needed.items() if content and p != entry.path and not kind_of(p)
        ]
        ignored = self.ignored.among([*data, entry.path], entry.path.parent) if data else []
        for path in data:
            # Where the spec is ignored too, the whole of a scratch folder was asked for.
            if path in excluded or (path in ignored and entry.path not in ignored):
                why = "is excluded" if path in excluded else "git ignores"
                self.complain(
                    entry.path,
                    f"the spec is left out, because its rules would show {path.name}, which {why}. "
                    "Commit that file if it may be published, or exclude the spec.",
                )
                self.found.withheld.append(self.found.problems[-1])
                return False
        return True

    def add_study(self, path: Path, source: Path) -> None:
        project, is_excluded = read_project(path), excluder(self.options, source)
        listed = (Entry(member, path) for member in project.members if not is_excluded(member, ""))
        entries = tuple(filter(self.may_show, listed))
        name = slug(project.name).lower()
        try:
            read_settings(path)
        except InputError as error:
            self.found.problems.append(error.problem)
        whole = len(entries) == len(project.members)
        root = self.root_of(path.parent, source)
        self.units[path] = Unit(name, path, root, entries, is_study=True, whole=whole)

    def add_spec(self, path: Path, source: Path) -> None:
        listing = (self.listed_by(folder).get(path) for folder in path.parents)
        entry = Entry(path, next(filter(None, listing), None))
        if not self.may_show(entry):
            return
        if marker_of(path.parent) and not (benchmark := read_benchmark(path.parent)).is_stray:
            # The same entry as the benchmark's own page uses, so that sign-offs agree.
            own = (e for e in (*benchmark.entries, *benchmark.others) if e.path == path)
            entry = next(own, replace(entry, default_model=benchmark.model))
        name = path.parent.name if path.stem.lower() == "spec" else path.stem
        self.units[path] = Unit(slug(name), path, self.root_of(path.parent, source), (entry,))

    def root_of(self, folder: Path, source: Path) -> Path:
        """Chosen so that no published path depends on where the checkout is."""
        if repository := repository_of(folder):
            return repository
        return self.options.root if folder.is_relative_to(self.options.root) else source.parent

    def named_apart(self, units: list[Unit]) -> list[Unit]:
        """Units that would share a URL take their folder's name as well."""
        counts = Counter([*RESERVED_NAMES, *(unit.name.lower() for unit in units)])
        taken = {*RESERVED_NAMES, *(name for name, count in counts.items() if count == 1)}
        named = []
        for unit in units:
            name = unit.name
            if counts[name.lower()] > 1:
                folders = (f.name for f in unit.path.parents if f.name.lower() != name.lower())
                name = longer = slug(f"{next(folders, '')}-{unit.name}")
                for number in range(2, len(units) + 3):
                    if name.lower() not in taken:
                        break
                    name = f"{longer}-{number}"
                taken.add(name.lower())
                if unit.benchmark:
                    self.complain(
                        unit.path,
                        f"another page also wants the URL specs/{unit.name}/, so this one is at "
                        f"specs/{name}/. Rename one of them, or exclude it.",
                    )
            named.append(replace(unit, name=name))
        return named

    def complain(self, path: Path, message: str) -> None:
        self.found.problems.append(Problem(str(path), None, message))


def _projects_in(folder: Path) -> dict[Path, Path]:
    """For each spec that a project file in this folder lists, that file."""
    try:
        names = sorted(n for n in os.listdir(folder) if n.lower().endswith(YAML_SUFFIXES))
    except OSError:
        return {}
    files = [folder / name for name in names if (folder / name).is_file()]
    projects = [path for path in files if kind_of(path) == "project"]
    return {member: path for path in projects for member in read_project(path).members}
