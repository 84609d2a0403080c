"""The hidden cell that lets a returned row be traced, wherever it has been moved to.

Reviewers keep these workbooks, so the format is versioned and must stay readable.
"""

import json
import zlib
from typing import NamedTuple

TAG, FORMAT = "yamaa-docs", 1
# The hidden column lies inside the visible ones, so that any sort takes it along.
REVIEW_HEADERS = ("Reviewer comment", "Response", "Status", "Row check", "Row ID")
CHECK_HEADER, EMPTY = REVIEW_HEADERS[3], "-"


class Mark(NamedTuple):
    """`version` starts the dataset's digest; `meaning` is the fingerprint of the row's words.

    A row that belongs to no dataset has only a `row_id`, and a heading not even that.
    """

    row_id: str = ""
    spec: str = ""
    version: str = ""
    meaning: str = ""
    file: str = ""
    line: int = 0


class Check(NamedTuple):
    """A row as it was written: each cell's fingerprint, and its place among the tab's rows."""

    mark: Mark
    prints: tuple[str, ...]
    number: int
    total: int


def fingerprint(text: str) -> str:
    """Spacing does not count, since spreadsheet programs change it when they save."""
    squeezed = "".join(text.split())
    return f"{zlib.crc32(squeezed.encode(errors='replace')):08x}" if squeezed else EMPTY


def encode(mark: Mark, texts: list[str], number: int, total: int) -> str:
    prints = " ".join(map(fingerprint, texts))
    return json.dumps([TAG, FORMAT, *mark, prints, number, total], separators=(",", ":"))


def decode(cell: str) -> Check | None:
    """In the header row, the column's title comes first."""
    cell = cell.removeprefix(f"{CHECK_HEADER} ")
    if not cell.startswith(f'["{TAG}",'):
        return None
    try:
        stored = json.loads(cell)
    except (ValueError, RecursionError):
        return None
    match stored:
        case [_, 1, str(a), str(b), str(c), str(d), str(e), int(f), str(prints), int(n), int(of)]:
            return Check(Mark(a, b, c, d, e, f), tuple(prints.split()), n, of)
    return None
