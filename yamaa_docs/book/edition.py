"""Where a book stands among its study's releases."""

import functools
from collections import defaultdict
from collections.abc import Iterable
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
        return self._keeping(dataset for dataset in self._places if dataset[1] == model)

    def only(self, specs: Iterable[Path]) -> Self:
        """For a page. It says nothing of other datasets, so their edits leave it in the cache."""
        found = (self._by_entry.get(relative(spec, self.root)) for spec in specs)
        kept = self._keeping({(held.domain, held.model) for held in found if held})
        return replace(kept, line=kept.line._replace(head=None))

    @functools.cached_property
    def _by_entry(self) -> dict[str, Held]:
        return {held.entry: held for held in self.now}

    @functools.cached_property
    def _shelves(self) -> list[tuple[Held, ...]]:
        releases = (self.since, self.line.head, *self.line.releases)
        return [self.now, *(release.held if release else () for release in releases)]

    @functools.cached_property
    def _places(self) -> dict[tuple[str, str], list[tuple[int, int]]]:
        """Where each dataset is on the shelves, so that no page goes through all the others."""
        found = defaultdict(list)
        for number, shelf in enumerate(self._shelves):
            for place, held in enumerate(shelf):
                found[held.domain, held.model].append((number, place))
        return found

    def _keeping(self, datasets: Iterable[tuple[str, str]]) -> Self:
        kept: list[list[Held]] = [[] for _ in self._shelves]
        for number, place in sorted(at for one in datasets for at in self._places[one]):
            kept[number].append(self._shelves[number][place])
        now, since, head, *released = map(tuple, kept)
        cut = zip(self.line.releases, released, strict=True)
        line = self.line._replace(
            releases=tuple(Release(release.tag, held) for release, held in cut if held),
            head=self.line.head and Release(self.line.head.tag, head),
        )
        return replace(
            self, now=now, line=line, since=self.since and Release(self.since.tag, since)
        )
