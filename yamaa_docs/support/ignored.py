"""Which files git ignores. People keep real data out of a repository that way."""

import functools
import os
import unicodedata
from collections.abc import Callable, Iterator
from pathlib import Path

from yamaa_docs.support.problems import InputError, relative
from yamaa_docs.support.repository import ask_git, repository_of

_LIST = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")


class Ignored:
    """Asks each repository once. Outside a repository nothing is ignored."""

    def __init__(self) -> None:
        self._repository = functools.cache(lambda folder: repository_of(Path(folder)))
        self._judge = functools.cache(_judge_of)

    def among(self, files: list[Path], home: Path) -> list[Path]:
        """A file counts if its own repository ignores it, or the repository of `home` does."""
        outer = self._repository(str(home))
        return [
            path
            for path in files
            if any(
                root and self._judge(root)(relative(path, root))
                for root in {outer, self._repository(os.path.dirname(path))}
            )
        ]


def _judge_of(root: Path) -> Callable[[str], bool]:
    try:
        listed = {_composed(name).rstrip("/") for name in ask_git(root, *_LIST).split("\0")[:-1]}
    except InputError:
        return _by_written_rules(root)
    return lambda name: not listed.isdisjoint(_steps_to(_composed(name)))


def _by_written_rules(root: Path) -> Callable[[str], bool]:
    """Where git is absent or refuses the repository, its ignore files must still hold."""
    from pathspec import GitIgnoreSpec

    @functools.cache
    def rules(file: str) -> GitIgnoreSpec:
        path = root / file
        text = path.read_text("utf-8-sig", errors="replace") if path.is_file() else ""
        lines = (line for line in text.lower().splitlines() if not line.endswith("\\"))
        return GitIgnoreSpec.from_lines(line for line in lines if line.strip() != "!")

    def is_matched(name: str, ending: str) -> bool:
        folders = ["", *(f"{step}/" for step in _steps_to(name))][-2::-1]
        files = [
            *((folder, f"{folder}.gitignore") for folder in folders),
            ("", ".git/info/exclude"),
        ]
        verdicts = (
            rules(file).check_file(name.removeprefix(folder).lower() + ending).include
            for folder, file in files
        )
        return next((verdict for verdict in verdicts if verdict is not None), False)

    return lambda name: (
        not name.startswith("../")
        and any(is_matched(step, "" if step == name else "/") for step in _steps_to(name))
    )


def _steps_to(name: str) -> Iterator[str]:
    """Each folder on the way to a file, and then the file."""
    yield from (name[:at] for at, character in enumerate(name) if character == "/")
    yield name


def _composed(name: str) -> str:
    """macOS and git may spell one accent in two ways, and git's other bytes arrive replaced."""
    return unicodedata.normalize("NFC", os.fsencode(name).decode(errors="replace"))
