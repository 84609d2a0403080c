"""Digests of the sign-offs and comments that a dataset's documents show."""

import functools
from collections import defaultdict
from pathlib import Path

from yamaa_docs.history.shelf import Shelf
from yamaa_docs.review import log
from yamaa_docs.review.records import FOLDER, MAPPING_SPEC, may_concern
from yamaa_docs.review.signoff import home_of
from yamaa_docs.spec.definition import digest_of
from yamaa_docs.spec.load import Entry
from yamaa_docs.spec.project import Project


class Papers:
    """Those on one shelf. Many specs may share a folder, so each is gone through once."""

    def __init__(self, shelf: Shelf) -> None:
        self.shelf = shelf
        self._records = functools.cache(self._by_first_word)
        self._log = functools.cache(self._digest_of_log)

    def __call__(self, spec: Path, project: Project | None, domain: str) -> list[str]:
        entry = Entry(spec, project.path if project else None)
        records = self._records(home_of(entry) / FOLDER)
        near = {*records[_first_word(domain)], *records[None]}
        own = (path for path in near if may_concern(path.name, MAPPING_SPEC, domain))
        # A study has one log, but comments on one model leave another as it was released.
        members = project.members if project else {}
        others = frozenset(members.values()) - {members[spec]} if spec in members else frozenset()
        comments = self._log(log.home_of_log(entry), others)
        return [*sorted(map(self.shelf.print_of, own)), comments]

    def _by_first_word(self, folder: Path) -> dict[str | None, list[Path]]:
        """Under None are those whose names do not say whose they are."""
        found = defaultdict[str | None, list[Path]](list)
        for path in self._stored_in(folder):
            is_anyones = may_concern(path.name, MAPPING_SPEC, "")
            found[None if is_anyones else _first_word(path.name)].append(path)
        return found

    def _digest_of_log(self, home: Path, others: frozenset[str]) -> str:
        files = map(self.shelf.content, self._stored_in(home / log.FOLDER))
        return digest_of(sorted(log.prints_without(set(others), files)))

    def _stored_in(self, folder: Path) -> list[Path]:
        paths = self.shelf.listed(folder)
        return [p for p in paths if p.suffix.lower() == ".json" and not p.name.startswith(".")]


def _first_word(name: str) -> str:
    return name.partition("-")[0]
