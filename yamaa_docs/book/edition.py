"""Where a book stands among its study's releases."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple, Self

from yamaa_docs.history.git import Tag
from yamaa_docs.history.releases import Line, Release
from yamaa_docs.history.shelf import Held
from yamaa_docs.history.tag_names import models_named
from yamaa_docs.support.problems import relative


class Issue(NamedTuple):
    """One model as one commit released it, under all of that commit's tags."""

    tags: tuple[Tag, ...]
    held: tuple[Held, ...]

    @property
    def name(self) -> str:
        return ", ".join(tag.name for tag in self.tags)

    @property
    def commit(self) -> str:
        return self.tags[0].commit

    @property
    def date(self) -> str:
        return self.tags[0].date


@dataclass(frozen=True)
class Edition:
    """`now` is the working copy, and `since` the revision against which changes are marked.

    It `is_unknown` where git could not give the releases.
    """

    root: Path = Path()
    now: tuple[Held, ...] = ()
    line: Line = field(default_factory=Line)
    since: Release | None = None
    is_unknown: bool = False

    @property
    def models(self) -> list[str]:
        """In the project's order, and then any that the study no longer has."""
        former = (held for release in self.line.releases for held in release.held)
        return list(dict.fromkeys(held.model for held in (*self.now, *former)))

    def issues(self, model: str) -> list[Issue]:
        """Oldest first. A release of the whole study that has lost the model has no datasets."""
        found: list[Issue] = []
        for _, together in groupby(self.line.releases, lambda release: release.tag.commit):
            was_there = bool(found and found[-1].held)
            own = [
                Release(tag, mine)
                for tag, held in together
                if (mine := tuple(one for one in held if one.model == model))
                or (was_there and not models_named(tag.name, self.models))
            ]
            # Those with a message were made to be releases, and so are named first.
            ranked = sorted(own, key=lambda release: not release.tag.message)
            if ranked:
                found.append(Issue(tuple(release.tag for release in ranked), ranked[0].held))
        return found

    def of_model(self, model: str) -> Self:
        return self._keeping(lambda held: held.model == model)

    def only(self, specs: Iterable[Path]) -> Self:
        """For a page. It says nothing of other datasets, so their edits leave it in the cache."""
        names = {relative(spec, self.root) for spec in specs}
        own = {(held.domain, held.model) for held in self.now if held.entry in names}
        kept = self._keeping(lambda held: (held.domain, held.model) in own)
        return replace(kept, line=kept.line._replace(head=None))

    def _keeping(self, is_kept: Callable[[Held], bool]) -> Self:
        def cut(release: Release) -> Release:
            return release._replace(held=tuple(filter(is_kept, release.held)))

        releases = tuple(one for one in map(cut, self.line.releases) if one.held)
        line = Line(releases, self.line.head and cut(self.line.head), self.line.is_shallow)
        now, since = tuple(filter(is_kept, self.now)), self.since and cut(self.since)
        return replace(self, now=now, line=line, since=since)
