"""What one commit, or the working copy, holds of a study: its specs and the papers beside them."""

import functools
import hashlib
import posixpath
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from yamaa_docs.history.git import NotFetchedError, Repository
from yamaa_docs.history.past import Place, domain_at
from yamaa_docs.spec.definition import digest_of
from yamaa_docs.spec.project import Project
from yamaa_docs.spec.references import Reader, dependencies, top_level
from yamaa_docs.spec.settings import SETTINGS_FILE, files_named
from yamaa_docs.support.files import normal
from yamaa_docs.support.problems import relative

type Lister = Callable[[Path], Iterable[Path]]
# For a shelf: digests of a spec's sign-offs and comments, given its project and dataset's name.
type Filing = Callable[["Shelf"], Callable[[Path, Project | None, str], list[str]]]


class Held(NamedTuple):
    """One dataset. `papers` is a digest of what its documents show besides the spec itself."""

    entry: str
    project: str | None
    domain: str
    model: str
    papers: str
    blobs: tuple[tuple[str, str], ...] = ()

    @property
    def place(self) -> Place:
        return self.entry, self.project, self.blobs


class Wanted(NamedTuple):
    """A study's project file, or else some specs with theirs: every name had, newest first."""

    projects: tuple[str, ...] = ()
    specs: tuple[tuple[tuple[str, str | None], ...], ...] = ()


class Shelf:
    """Files below a root, as `read` and `listed` give them."""

    def __init__(self, root: Path, read: Reader, listed: Lister, filing: Filing) -> None:
        self.root, self.read, self.listed = root, read, listed
        self._papers = filing(self)
        self._study = functools.cache(self._read_study)

    def held(self, wanted: Wanted) -> tuple[Held, ...]:
        for path in (self.root / name for name in wanted.projects):
            if self.read(path):
                members = self._study(path)[0].members
                return tuple(self._one(spec, path) for spec in members if self.read(spec))
        found = (
            next(((s, p) for s, p in names if self.read(self.root / s)), None)
            for names in wanted.specs
        )
        return tuple(
            self._one(self.root / s, self.root / p if p and self.read(self.root / p) else None)
            for s, p in filter(None, found)
        )

    def _one(self, spec: Path, path: Path | None) -> Held:
        domain = str(domain_at(spec, self.read) or spec.stem)
        project, settings = self._study(path) if path else (Project(spec, {}), [])
        model = project.members.get(spec, "")
        shared = project.study, project.standards(model), settings
        papers = [*shared, *self._papers(spec, project if path else None, domain)]
        names = relative(spec, self.root), relative(path, self.root) if path else None
        return Held(*names, domain, model, digest_of(papers))

    def _read_study(self, path: Path) -> tuple[Project, list[object]]:
        """The project, and its settings with the files that they name."""
        settings = top_level(self.read(path.with_name(SETTINGS_FILE)) or b"")
        named = (normal(path.parent / name) for name in files_named(settings))
        project = Project(path, top_level(self.read(path) or b""))
        return project, [settings, *map(self.print_of, named)]

    def content(self, path: Path) -> bytes:
        try:
            return self.read(path) or b""
        except NotFetchedError:
            return b""

    def print_of(self, path: Path) -> str:
        """A clone on Windows has other line ends."""
        return hashlib.sha256(self.content(path).replace(b"\r\n", b"\n")).hexdigest()


def held_at(
    repository: Repository, commit: str, wanted: Wanted, filing: Filing
) -> tuple[Held, ...]:
    root, tree = repository.root, repository.tree(commit)
    folded = {path.lower(): blob for path, blob in tree.items()}
    folders: dict[str, list[str]] = {}
    for name in tree:
        folders.setdefault(posixpath.dirname(name), []).append(name)

    def blob_of(path: Path) -> str | None:
        name = relative(path, root)
        return tree.get(name) or folded.get(name.lower())

    def read(path: Path) -> bytes | None:
        return repository.read(blob) if (blob := blob_of(path)) else None

    def listed(folder: Path) -> list[Path]:
        return [root / name for name in folders.get(relative(folder, root), ())]

    def with_blobs(one: Held) -> Held:
        used = dependencies(root / one.entry, root / one.project if one.project else None, read)
        blobs = ((relative(path, root), blob) for path in used if (blob := blob_of(path)))
        return one._replace(blobs=tuple(sorted(blobs)))

    return tuple(map(with_blobs, Shelf(root, read, listed, filing).held(wanted)))
