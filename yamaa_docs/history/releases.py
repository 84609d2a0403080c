"""A study's releases: the git tags that concern it, with what it held at each."""

import functools
import posixpath
from collections import defaultdict
from typing import Any, NamedTuple

from yamaa_docs.history.git import Repository, Tag
from yamaa_docs.history.shelf import Filing, Held, Wanted, held_at
from yamaa_docs.history.tag_names import (
    Naming,
    is_next_in_series,
    models_named,
    names_of,
    naming_of,
)
from yamaa_docs.spec.references import top_level
from yamaa_docs.spec.settings import SETTINGS_FILE
from yamaa_docs.support.cache import Cache, key_of


class Release(NamedTuple):
    """A tag, with the datasets that it releases."""

    tag: Tag
    held: tuple[Held, ...]


class Line(NamedTuple):
    """The releases, oldest first. `head` is the last commit that changed anything of the study."""

    releases: tuple[Release, ...] = ()
    head: Release | None = None
    is_shallow: bool = False


class Tags:
    """One repository's. Once the cache has a study's line, git is only asked what the tags are."""

    def __init__(self, repository: Repository, cache: Cache, filing: Filing) -> None:
        self.repository, self.cache, self.filing = repository, cache, filing
        self.head, self.is_shallow = repository.commit_of("HEAD"), repository.is_shallow()
        self.all = repository.tags()

    def line_of(self, wanted: Wanted) -> Line:
        if self.head is None:
            return Line()
        key = key_of("releases", self.head, self.is_shallow, self.all, wanted)
        return self.cache.remember(key, Line, functools.partial(self._line, self.head, wanted))

    def at(self, revision: str, wanted: Wanted) -> Release:
        """Any revision, as if it were a release."""
        commit = self.repository.known_commit(revision)
        return Release(self.repository.as_tag(revision, commit), self._held(commit, wanted))

    def _held(self, commit: str, wanted: Wanted) -> tuple[Held, ...]:
        read = functools.partial(held_at, self.repository, commit, wanted, self.filing)
        return self.cache.remember(key_of("held", commit, wanted), tuple[Held, ...], read)

    def _line(self, head: str, wanted: Wanted) -> Line:
        releases: list[Release] = []
        naming = naming_of(wanted.projects[0], self._studies) if self.all else None
        for commit, tags in self._by_commit.items():
            assert naming
            if own := [tag for tag in tags if naming.names_it(tag.name) is not False]:
                held = self._held(commit, wanted)
                found = (_released(tag, held) for tag in own)
                releases += [one for one in found if one.held and _counts(one, releases, naming)]
        now = self._held(head, wanted)
        home = posixpath.dirname(now[0].project or "") if now else ""
        used = (path for one in now for path, _ in one.blobs if not path.startswith(f"{home}/"))
        paths = {home, *used} if home else {"."}
        last = self.repository.last_change(sorted(paths)) if now and not self.is_shallow else head
        return Line(
            tuple(releases), Release(self.repository.as_tag("", last), now), self.is_shallow
        )

    @functools.cached_property
    def _by_commit(self) -> dict[str, list[Tag]]:
        """Only the tags that lead to the checked-out commit, oldest first."""
        found = defaultdict(list)
        for tag in self.all:
            found[tag.commit].append(tag)
        return {c: found[c] for c in self.repository.ancestry() if c in found} if found else {}

    @functools.cached_property
    def _studies(self) -> dict[str, set[str]]:
        """Every study of the repository, whichever was asked for, with its names."""
        tree = self.repository.tree("HEAD")

        def fields(path: str) -> dict[str, Any]:
            return top_level(self.repository.read(tree[path]) or b"") if path in tree else {}

        def beside(path: str, name: str) -> str:
            return posixpath.join(posixpath.dirname(path), name)

        return {
            path: names_of(path, project, fields(beside(path, SETTINGS_FILE)))
            for path in self.repository.yaml_with("type[\"']? *: *[\"']?project")
            if beside(path, "benchmark.yaml") not in tree
            if (project := fields(path)).get("type") == "project"
        }


def _released(tag: Tag, held: tuple[Held, ...]) -> Release:
    models = models_named(tag.name, (one.model for one in held))
    return Release(tag, tuple(one for one in held if not models or one.model in models))


def _by_model(release: Release) -> dict[str, list[Held]]:
    found = defaultdict(list)
    for held in release.held:
        found[held.model].append(held)
    return found


def _counts(release: Release, earlier: list[Release], naming: Naming) -> bool:
    """A tag that names no study is this one's only if there is a sign that it is."""
    name, names = release.tag.name, [one.tag.name for one in earlier]
    if naming.names_it(name):
        return True
    if not naming.is_alone and any(map(naming.names_it, names)):
        return False
    last = {model: held for one in earlier for model, held in _by_model(one).items()}
    is_same = _by_model(release).items() <= last.items()
    return not is_same or (naming.is_alone and is_next_in_series(name, names))
