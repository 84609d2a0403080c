"""The hidden cell that lets a returned row be traced, wherever it has been moved to.

Reviewers keep these workbooks, so the format is versioned and must stay readable.
"""

import json
import zlib
from typing import Literal, NamedTuple

import msgspec

TAG, FORMAT, FIRST_WITH_FACTS = "yamaa-docs", 3, 3
COVER, CONTENTS, LEGEND = "Cover", "Contents", "Legend"
# Those of every release. Any other in a returned workbook is a reviewer's.
COLOURS = {"BFC7D1", "0B57D0", "FFFFFF", "1F3A5F", "DCE6F2", "FFFBEB", "FDE9A9", "0B6B3A", "B3261E"}
# The hidden column lies inside the visible ones, so that any sort takes it along.
REVIEW_HEADERS = ("Reviewer comment", "Response", "Status", "Row check", "Row ID")
CHECK_HEADER, EMPTY = REVIEW_HEADERS[3], "-"


_Stored = tuple[str, Literal[1, 2, 3], str, str, str, str, str, int, str, int, int, str]


class Mark(NamedTuple):
    """`version` starts the dataset's digest; `facts` are digests of the row's own.

    Before format 3, `facts` was the fingerprint of the row's words. A heading's mark is empty.
    """

    row_id: str = ""
    spec: str = ""
    version: str = ""
    facts: str = ""
    file: str = ""
    line: int = 0

    @property
    def domain(self) -> str:
        return self.row_id.partition("/")[0]

    @property
    def key(self) -> str:
        return self.row_id.partition("/")[2]


class Check(NamedTuple):
    """A row as it was written: each cell's fingerprint, and its place among the tab's rows.

    `exact` has a second print of each cell, in which spaces count. The first format has none.
    """

    mark: Mark
    prints: tuple[str, ...]
    number: int
    total: int
    exact: tuple[str, ...]
    format: int

    def fits(self, position: int, text: str) -> bool:
        """Whether this is the text that was written at a position."""
        if position < len(self.exact):
            return exact_print(text) == self.exact[position]
        return fingerprint(text) == self.print_at(position)

    def print_at(self, position: int) -> str:
        return self.prints[position] if position < len(self.prints) else EMPTY


def fingerprint(text: str) -> str:
    """Spacing does not count, so that a row is known however it was retyped."""
    return _crc("".join(text.split()))


def exact_print(text: str) -> str:
    """Only what spreadsheet programs change as they save does not count: the ends of lines."""
    lines = (line.strip() for line in text.replace("\xa0", " ").splitlines())
    return _crc("\n".join(filter(None, lines)))


def _crc(text: str) -> str:
    return f"{zlib.crc32(text.encode(errors='replace')):08x}" if text else EMPTY


def encode(mark: Mark, texts: list[str], number: int, total: int) -> str:
    prints, exact = (" ".join(map(make, texts)) for make in (fingerprint, exact_print))
    return json.dumps([TAG, FORMAT, *mark, prints, number, total, exact], separators=(",", ":"))


def decode(cell: str) -> Check | None:
    """In the header row, the column's title comes first."""
    cell = cell.removeprefix(f"{CHECK_HEADER} ")
    if not cell.startswith(f'["{TAG}",'):
        return None
    try:
        stored = json.loads(cell)
        stored += [""] if stored[1:2] == [1] else []
        fields = msgspec.convert(stored, _Stored)
    except (ValueError, RecursionError, msgspec.ValidationError):
        return None
    mark, (prints, number, total, exact) = Mark(*fields[2:8]), fields[8:]
    return Check(mark, tuple(prints.split()), number, total, tuple(exact.split()), fields[1])
