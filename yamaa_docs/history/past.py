"""The commits that touched a spec or anything it depends on, with the files as they then were."""

import os
import posixpath
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from yamaa_docs.history.git import Commit, Log, NotFetchedError, Repository
from yamaa_docs.history.renames import predecessor
from yamaa_docs.sources.discover import repository_of
from yamaa_docs.spec.classify import YAML_SUFFIXES
from yamaa_docs.spec.load import Entry
from yamaa_docs.spec.references import Reader, dependencies, from_disk, top_level
from yamaa_docs.spec.yamlfile import texts_in
from yamaa_docs.support.cache import Cache, key_of
from yamaa_docs.support.files import normal
from yamaa_docs.support.problems import InputError, Problem, relative

MOST_PARENTS = 64
INCOMPLETE = "this clone is shallow or partial, so no version numbers are shown."
_IN_LFS = "a file that it uses is kept in Git LFS, and this clone lacks an earlier revision of it"

# A spec, its project, and the blob of each file that they use.
type Place = tuple[str, str | None, tuple[tuple[str, str], ...]]


class Revision(NamedTuple):
    """Paths are relative to the repository. `tags` include those of later, unrelated commits."""

    commit: Commit
    tags: tuple[str, ...]
    entry: str
    project: str | None
    blobs: tuple[tuple[str, str], ...]

    @property
    def place(self) -> Place:
        return self.entry, self.project, self.blobs


@dataclass
class Past:
    """`revisions` are oldest first. `gap` says why a history that exists cannot be shown."""

    root: Path | None = None
    revisions: list[Revision] = field(default_factory=list)
    gap: str = ""
    is_name_reused: bool = False
    # The newest commit that has a tag.
    tagged: Commit | None = None
    # Every path that the repository once had and then lost, whichever spec it was.
    departed: frozenset[str] = field(default=frozenset(), repr=False)
    contents: dict[str, bytes] = field(default_factory=dict, repr=False)

    def content(self, blob: str) -> bytes:
        """The walk leaves the contents here; after a walk from the cache they are fetched."""
        if blob not in self.contents and self.root:
            with Repository(self.root) as repository:
                wanted = (name for revision in self.revisions for _, name in revision.blobs)
                self.contents |= {name: repository.read(name) or b"" for name in wanted}
        return self.contents[blob]


def read_pasts(entries: list[Entry], cache: Cache) -> tuple[dict[Entry, Past], list[Problem]]:
    pasts, problems = dict.fromkeys(entries, Past()), []
    by_root: dict[Path, list[Entry]] = defaultdict(list)
    for entry in pasts:
        if root := repository_of(entry.path.parent):
            by_root[root].append(entry)
    for root, held in by_root.items():
        try:
            with Repository(root) as repository:
                pasts |= _pasts_if_complete(repository, held, cache)
        except InputError as error:
            problems.append(error.problem._replace(is_notice=True))
            is_cut = error.problem.message.startswith(INCOMPLETE)
            gap = "the clone is shallow or partial" if is_cut else "git could not read it"
            pasts |= dict.fromkeys(held, Past(gap=gap))
    lacking = (entry for entry, past in pasts.items() if past.gap == _IN_LFS)
    message = f"no version numbers are shown, because {_IN_LFS}. Run git lfs fetch --all."
    return pasts, problems + [Problem(str(e.path), None, message, is_notice=True) for e in lacking]


def _pasts_if_complete(
    repository: Repository, entries: list[Entry], cache: Cache
) -> dict[Entry, Past]:
    """A clone that was made with a filter is good enough once it has the files."""
    if not repository.is_shallow():
        try:
            return _pasts_in(repository, entries, cache)
        except InputError:
            if not repository.is_incomplete():
                raise
    raise InputError(repository.root, f"{INCOMPLETE} {repository.how_to_complete()}")


def _pasts_in(repository: Repository, entries: list[Entry], cache: Cache) -> dict[Entry, Past]:
    root = repository.root
    needed = {path for e in entries for path in dependencies(e.path, e.project, from_disk)}
    unusual = _not_yaml(relative(path, root) for path in needed)
    log = repository.log(sorted(unusual))
    staged = repository.renames("HEAD", None) if log.commits else {}
    tagged = [(index, commit.tags) for index, commit in enumerate(log.commits) if commit.tags]
    walker = _Walker(repository, log, staged, tagged)
    names = [(walker.committed_name(e.path), walker.committed_name(e.project)) for e in entries]
    key = key_of(log.commits, sorted(unusual), names)
    if stored := cache.get(key, list[list[Revision]]):
        pasts = [Past(root, revisions) for revisions in stored]
    else:
        pasts = [walker.past_of(*pair) for pair in names]
        # Only the walk can show that an old revision used such a file too.
        while more := _not_yaml(walker.wanted) - unusual:
            unusual |= more
            walker.log = repository.log(sorted(unusual))
            pasts = [walker.past_of(*pair) for pair in names]
        if not any(past.gap for past in pasts):
            cache.put(key, [past.revisions for past in pasts])
    departed = frozenset(path for path, edits in log.edits.items() if edits and not edits[-1].blob)
    for entry, past in zip(entries, pasts, strict=True):
        past.departed, past.tagged = departed, log.commits[tagged[-1][0]] if tagged else None
        edits = log.edits.get(relative(entry.path, root), [])
        past.is_name_reused = not all(edit.blob for edit in edits)
    return dict(zip(entries, pasts, strict=True))


def _not_yaml(paths: Iterable[str]) -> set[str]:
    """The files, such as a dictionary in JSON, that the log lists only when asked."""
    inside = (path for path in paths if not path.startswith(("../", "/")) and path != "..")
    other = (path for path in inside if not path.endswith((".py", ".R")))
    return {path for path in other if not path.lower().endswith(YAML_SUFFIXES)}


@dataclass
class _Walker:
    repository: Repository
    log: Log
    staged: dict[str, str]
    tagged: list[tuple[int, tuple[str, ...]]]
    wanted: set[str] = field(default_factory=set)

    def past_of(self, spec: str | None, project: str | None) -> Past:
        try:
            return self.walk(spec, project)
        except NotFetchedError:
            return Past(gap=_IN_LFS)

    def walk(self, spec: str | None, project: str | None) -> Past:
        """Walk back from the newest commit, jumping to the last edit of any file then in use."""
        root = self.repository.root
        past = Past(root)
        index = len(self.log.commits) - 1
        while spec and self.blob(spec, index):
            used = self.files_used(spec, project, index)
            self.wanted.update(used)
            edits = (
                self.log.last_edit(s, index) for path in used for s in self.log.spellings(path)
            )
            changed = max(edit.at for edit in edits if edit)
            blobs = {path: blob for path in sorted(used) if (blob := self.named(path, changed))}
            past.contents |= {blob: self.repository.read(blob) or b"" for blob in blobs.values()}
            tags = tuple(t for at, names in self.tagged if changed <= at <= index for t in names)
            through = project if project in blobs else None
            commit = self.log.commits[changed]
            past.revisions.append(Revision(commit, tags, spec, through, tuple(blobs.items())))
            project = project and (self.renamed_from(project, changed) or project)
            spec, index = self.before(spec, changed)
        past.revisions.reverse()
        return past

    def committed_name(self, path: Path | None) -> str | None:
        if path is None:
            return None
        name = relative(path, self.repository.root)
        old = self.staged.get(name)
        if old is None:
            return self.as_git_spells(name)
        newest = len(self.log.commits) - 1
        return predecessor(domain_at(path, from_disk), old, (), lambda n: self.domain(n, newest))

    def as_git_spells(self, name: str) -> str:
        """On a disk that ignores letter case, git may hold the same file under another spelling."""
        root, newest = self.repository.root, len(self.log.commits) - 1
        for spelling in self.log.spellings(name):
            if self.blob(spelling, newest) and (
                spelling == name or _is_same_file(root / spelling, root / name)
            ):
                return spelling
        return name

    def files_used(self, spec: str, project: str | None, index: int) -> list[str]:
        root = self.repository.root
        found = dependencies(root / spec, root / project if project else None, self.reader(index))
        return [relative(path, root) for path in found]

    def reader(self, index: int) -> Reader:
        return lambda path: self.content(relative(path, self.repository.root), index)

    def domain(self, spec: str, index: int) -> object:
        return domain_at(self.repository.root / spec, self.reader(index))

    def before(self, spec: str, index: int) -> tuple[str | None, int]:
        """The spec's path before a commit, and the last commit at which it had that path."""
        earlier, at = self.renamed_from(spec, index), index - 1
        if earlier is None and self.blob(spec, at):
            return spec, at
        gone = self.log.last_edit(spec, at)
        if earlier is None and gone and not gone.renamed_to:
            earlier, at = spec, gone.at - 1
        folder, paired = posixpath.dirname(spec), (earlier, at) if earlier else None
        beside = ((p, index - 1) for p in self.log.deleted[index] if posixpath.dirname(p) == folder)
        found = predecessor(self.domain(spec, index), paired, beside, lambda old: self.domain(*old))
        return found or (None, index - 1)

    def renamed_from(self, path: str, index: int) -> str | None:
        edit = self.log.last_edit(path, index)
        return edit.renamed_from if edit and edit.at == index else None

    def blob(self, path: str, index: int) -> str | None:
        edit = self.log.last_edit(path, index)
        return edit.blob if edit else None

    def named(self, path: str, index: int) -> str | None:
        """The blob that a spec means by this path, which Windows finds in any letter case."""
        return next(filter(None, (self.blob(s, index) for s in self.log.spellings(path))), None)

    def content(self, path: str, index: int) -> bytes | None:
        blob = self.named(path, index)
        return self.repository.read(blob) if blob else None


def _is_same_file(one: Path, other: Path) -> bool:
    return one.exists() and other.exists() and os.path.samefile(one, other)


def domain_at(spec: Path, read: Reader) -> object:
    """The dataset's name, which a spec may leave to its parent."""
    for _ in range(MOST_PARENTS):
        fields = top_level(read(spec) or b"")
        parents = texts_in(fields.get("parent"))
        if "domain" in fields or not parents:
            return fields.get("domain")
        spec = normal(spec.parent / parents[0])
    return None
