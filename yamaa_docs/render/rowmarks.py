"""The hidden cell that lets a returned row be traced, wherever it has been moved to.

Reviewers keep these workbooks, so the format is versioned and must stay readable.
"""

import json
import zlib
from typing import NamedTuple

TAG, FORMAT = "yamaa-docs", 1
# The hidden column lies inside the visible ones, so that any sort takes it along.
REVIEW_HEADERS = ("Reviewer comment", "Response", "Status", "Row check", "Row ID")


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


def fingerprint(text: str) -> str:
    """Spacing does not count, since spreadsheet programs change it when they save."""
    return f"{zlib.crc32(''.join(text.split()).encode(errors='replace')):08x}"


def encode(mark: Mark, texts: list[str]) -> str:
    prints = " ".join([fingerprint(text) for text in texts if text.strip()])
    return json.dumps([TAG, FORMAT, *mark, prints], separators=(",", ":"))


def decode(cell: str) -> tuple[Mark, list[str]] | None:
    """The mark, and the fingerprint of each cell that had text when the workbook was made."""
    if not cell.startswith(f'["{TAG}",'):
        return None
    try:
        stored = json.loads(cell)
    except (ValueError, RecursionError):
        return None
    match stored:
        case [_, 1, str(a), str(b), str(c), str(d), str(file), int(line), str(prints)]:
            return Mark(a, b, c, d, file, line), prints.split()
    return None
