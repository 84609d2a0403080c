"""Finding every benchmark, study and standalone spec under the sources."""

import functools
import os
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from yamaa_docs.options import Options
from yamaa_docs.spec.benchmark import Benchmark, marker_of, read_benchmark
from yamaa_docs.spec.classify import YAML_SUFFIXES, datasets_among, kind_of, layers_under
from yamaa_docs.spec.load import Entry
from yamaa_docs.spec.project import read_project
from yamaa_docs.support.files import files_under, normal, slug
from yamaa_docs.support.problems import Problem, relative

# Site-wide pages and files, which no benchmark, study or spec may displace.
RESERVED_NAMES = ("assets", "review-status", "submission-readiness", "how-to-review", "index.md")
_BENCHMARK_PARTS = ("input", "expected", "signoffs")


@dataclass(frozen=True)
class Unit:
    """What is published together: a benchmark, a study or one standalone spec.

    Paths are shown relative to `root`. A study that `exclude` has cut is not `whole`.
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
    units: list[Unit] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    signoff_folders: list[Path] = field(default_factory=list)


def discover(options: Options) -> Found:
    return _Search(options).run()


def real_source(source: Path) -> Path:
    """Links among folders are followed, but a linked file keeps its own name and place."""
    return source.resolve() if source.is_dir() else source.parent.resolve() / source.name


def repository_of(path: Path) -> Path | None:
    folder, below = str(path), None
    while folder != below:
        if os.path.lexists(f"{folder}/.git"):
            return Path(folder)
        folder, below = os.path.dirname(folder), folder
    return None


class _Search:
    def __init__(self, options: Options) -> None:
        self.options = options
        self.found = Found()
        self.units: dict[Path, Unit] = {}
        self.loose: dict[Path, Path] = {}
        self.listed_by = functools.cache(_projects_in)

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
        elif source.name.lower() == "benchmark.yaml":
            self.add_benchmark(source.parent, source.parent)
        elif kind_of(source) == "project":
            self.add_study(source, source)
            if not self.units[source].entries:
                self.complain(
                    source, "the project lists no spec. Add them under sdtm, send or adam."
                )
        else:
            self.add_spec(source, source)

    def add_folder(self, source: Path) -> Iterator[Path]:
        """Yields each thing that it adds."""
        is_excluded = self.excluder(source)
        visited = set()
        for parent, folders, names in os.walk(source, followlinks=True):
            folder = Path(os.path.realpath(parent))
            if folder in visited:
                folders.clear()
                continue
            visited.add(folder)
            if "signoffs" in folders:
                self.found.signoff_folders.append(folder / "signoffs")
            if marker := next((n for n in names if n.lower() == "benchmark.yaml"), None):
                if not is_excluded(Path(parent, marker), ""):
                    self.add_benchmark(folder, source)
                    yield folder
                # Its own files are taken, but it may hold further specs and benchmarks.
                folders[:], names = [f for f in folders if f.lower() not in _BENCHMARK_PARTS], []
            folders[:] = sorted(
                f
                for f in folders
                if f[0] != "." and f != "node_modules" and not is_excluded(Path(parent, f), "/")
            )
            for name in sorted(names):
                path = folder / name
                if path.suffix.lower() not in YAML_SUFFIXES or is_excluded(Path(parent, name), ""):
                    continue
                kind = kind_of(path) if name[0] != "." else None
                if kind == "project" and self.units.keys().isdisjoint(path.parents):
                    self.add_study(path, source)
                    yield from (entry.path for entry in self.units[path].entries)
                elif kind == "spec":
                    self.loose[path] = source
                    yield path

    def excluder(self, source: Path) -> Callable[[Path, str], bool]:
        """Globs match as in .gitignore, from the source or from the site's own folder."""
        if not self.options.exclude:
            return lambda path, suffix: False
        from pathspec import GitIgnoreSpec

        globs = GitIgnoreSpec.from_lines(self.options.exclude)
        bases = (source if source.is_dir() else source.parent, self.options.root)
        return lambda path, suffix: any(
            globs.match_file(relative(path, base) + suffix)
            for base in bases
            if path.is_relative_to(base)
        )

    def add_benchmark(self, folder: Path, source: Path) -> None:
        benchmark = read_benchmark(folder)
        if self.options.exclude:
            is_excluded = self.excluder(source)
            benchmark.leave_out([path for path in files_under(folder) if is_excluded(path, "")])
        entries = (*benchmark.others, *benchmark.entries)
        root = self.root_of(folder, source)
        self.units[folder] = Unit(slug(folder.name), folder, root, entries, benchmark)

    def add_study(self, path: Path, source: Path) -> None:
        project, is_excluded = read_project(path), self.excluder(source)
        entries = tuple(Entry(m, path) for m in project.members if not is_excluded(m, ""))
        name = slug(str(project.study.get("id") or path.parent.name)).lower()
        whole = len(entries) == len(project.members)
        root = self.root_of(path.parent, source)
        self.units[path] = Unit(name, path, root, entries, is_study=True, whole=whole)

    def add_spec(self, path: Path, source: Path) -> None:
        listing = (self.listed_by(folder).get(path) for folder in path.parents)
        entry = Entry(path, next(filter(None, listing), None))
        if marker_of(path.parent):
            # The same entry as the benchmark's own page uses, so that sign-offs agree.
            benchmark = read_benchmark(path.parent)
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
