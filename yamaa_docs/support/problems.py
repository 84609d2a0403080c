"""Faults in a user's input, as data and as an exception."""

import os
from pathlib import Path
from typing import NamedTuple


class Problem(NamedTuple):
    """`file` is absolute until the problem is shown. A notice does not fail a command."""

    file: str
    line: int | None
    message: str
    is_notice: bool = False

    def place(self, root: Path) -> str:
        return relative(Path(self.file), root) + (f":{self.line}" if self.line else "")

    def shown(self, root: Path) -> str:
        return f"{self.place(root)}: {self.message}"


class InputError(Exception):
    """Input that cannot be used. The message gives the cause and the remedy."""

    def __init__(self, file: Path | str, message: str, line: int | None = None) -> None:
        super().__init__(file, message, line)
        self.problem = Problem(os.path.abspath(file), line, message)

    def __str__(self) -> str:
        return self.problem.shown(Path.cwd())


def relative(path: Path, root: Path) -> str:
    # The usual case, without relpath, which is slow enough to show in a rebuild.
    if str(path).startswith(inside := f"{root}{os.sep}"):
        return str(path).removeprefix(inside).replace(os.sep, "/")
    if os.path.normcase(path.anchor) != os.path.normcase(root.anchor):
        return path.name
    return os.path.relpath(path, root).replace(os.sep, "/")
