"""When each sign-off record came into git, and whether it is only a copy of another folder's."""

import functools
import os
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from yamaa_docs.history.git import Repository
from yamaa_docs.review.records import FOLDER, Record
from yamaa_docs.sources.discover import repository_of
from yamaa_docs.support.files import normal
from yamaa_docs.support.problems import InputError, relative


class Filed(NamedTuple):
    """`position` is that of the commit that first held it. A copy has an `original` folder."""

    record: Record
    position: int | None
    original: Path | None


@dataclass
class _Register:
    """By file name: its first commit, and the folders that hold it by right."""

    times: dict[str, int] = field(default_factory=dict)
    positions: dict[str, int] = field(default_factory=dict)
    holders: dict[str, set[Path]] = field(default_factory=lambda: defaultdict(set))
    # For each committed copy, the folder that it was copied from.
    originals: dict[Path, Path] = field(default_factory=dict)


class Filings:
    """Git is asked once for each repository, and only when there is a record to ask about."""

    def __init__(self) -> None:
        self._register = functools.cache(_read_register)

    def times(self, root: Path | None) -> dict[str, int]:
        """When each commit was authored, in seconds."""
        return self._register(root).times

    def of(self, record: Record, path: Path) -> Filed:
        home = path.parents[1]
        root = repository_of(home)
        register = self._register(root)
        position, holders = register.positions.get(path.name), register.holders[path.name]
        # Outside git, nothing says which folder the record's own one is counted from.
        tops = [root] if root else home.parents
        signed_in = [normal(top / record.folder) for top in tops] if record.folder else []
        if root and home in signed_in:
            return Filed(record, position, None)
        others = [*signed_in, *(() if home in holders else sorted(holders))]
        alive = (
            other
            for other in others
            if other != home
            and os.path.exists(other / FOLDER / path.name)
            and os.path.exists(other / record.spec)
        )
        return Filed(record, position, register.originals.get(path) or next(alive, None))


class _RecordRepository(Repository):
    def register(self) -> _Register:
        register = _Register()
        if self.commit_of("HEAD") is None:
            return register
        had = functools.cache(self.had)
        text = self._ask(
            *("-c", "log.follow=false", "log", "--first-parent", "-m", "--sparse", "--root"),
            *("--full-history", "--reverse", "--name-status", "-z", "--no-renames"),
            *("--no-relative", "--no-show-signature", "--no-color", "--format=%x01%H %at"),
            *("HEAD", "--", f":(glob)**/{FOLDER}/*"),
        )
        for position, entry in enumerate(text.split("\x01")[1:]):
            heading, *words = entry.split("\0")
            commit, time = heading.split()
            register.times[commit] = int(time)
            added = defaultdict(list)
            for status, name in zip(words[::2], words[1::2], strict=False):
                path = self.root / name
                if status.strip() == "A":
                    added[path.name].append(path.parents[1])
                elif status.strip() == "D":
                    register.holders[path.name].discard(path.parents[1])
                    register.originals.pop(path, None)
            for name, homes in added.items():
                register.positions.setdefault(name, position)
                holders = register.holders[name]
                if not holders:
                    # Of folders that gain a record together, a new one is a copy of an older one.
                    older = {home for home in homes if len(homes) > 1 and had(home, commit)}
                    holders |= older or set(homes)
                copies = (home / FOLDER / name for home in homes if home not in holders)
                register.originals |= dict.fromkeys(copies, min(holders))
        return register

    def had(self, folder: Path, commit: str) -> bool:
        name = f"{commit}^:{relative(folder, self.root)}" if folder != self.root else f"{commit}^"
        return bool(self._ask("rev-parse", "--verify", "-q", name, may_fail=True))

    def ignores(self, path: Path) -> bool:
        return bool(self._ask("check-ignore", "--", relative(path, self.root), may_fail=True))


def is_ignored(path: Path) -> bool:
    """Whether git would pass over a file of this name, whether or not there is one."""
    root = repository_of(path.parent)
    try:
        return bool(root and _RecordRepository(root).ignores(path))
    except InputError:
        return False


def _read_register(root: Path | None) -> _Register:
    try:
        return _RecordRepository(root).register() if root else _Register()
    except InputError:  # Reading the specs' history has already said why.
        return _Register()
