"""The hidden cell that lets a returned row be traced, wherever it has been moved to.

Reviewers keep these workbooks, so the format is versioned and must stay readable.
"""

import json
import zlib
from typing import Literal, NamedTuple

import msgspec

from yamaa_docs.book.comment_log import THREAD_KEY

TAG, FORMAT, FIRST_WITH_FACTS = "yamaa-docs", 4, 3
COVER, CONTENTS, LEGEND = "Cover", "Contents", "Legend"
# Those of every release. Any other in a returned workbook is a reviewer's.
COLOURS = {"BFC7D1", "0B57D0", "FFFFFF", "1F3A5F", "DCE6F2", "FFFBEB", "FDE9A9", "0B6B3A", "B3261E"}
# The hidden column lies inside the visible ones, so that any sort takes it along.
REVIEW_HEADERS = ("Reviewer comment", "Response", "Status", "Row check", "Row ID")
CHECK_HEADER, EMPTY = REVIEW_HEADERS[3], "-"
# A shorter line, such as "No", could be the start of anybody's sentence.
_SHORTEST_PART = 12
# Where the prints of struck text are among a row's, and as many as leave room in the cell.
_STRUCK, _MOST_STRUCK = 3, 500


type _Seen = tuple[tuple[str, int], ...]
type _Lines = tuple[str, ...]
_Stored = tuple[
    str, Literal[1, 2, 3, 4], str, str, str, str, str, int, str, int, int, str, str, _Seen, _Lines
]


class Mark(NamedTuple):
    """`version` starts the dataset's digest; `facts` are digests of the row's own.

    Before format 3, `facts` was the fingerprint of the row's words. A heading's mark is empty.
    From format 4, it has the `study`, and the row's `threads`, each with its number of messages.
    `shown` is what the three review columns say of those, and `struck` the stretches of the row's
    own text that we struck out.
    """

    row_id: str = ""
    spec: str = ""
    version: str = ""
    facts: str = ""
    file: str = ""
    line: int = 0
    study: str = ""
    threads: _Seen = ()
    shown: tuple[str, str, str] = ("", "", "")
    struck: tuple[str, ...] = ()

    @property
    def domain(self) -> str:
        return self.row_id.partition("/")[0]

    @property
    def key(self) -> str:
        return self.row_id.partition("/")[2]

    @property
    def is_thread(self) -> bool:
        """Whether this is a row of the Comment log."""
        return self.key.startswith(THREAD_KEY)


class Check(NamedTuple):
    """A row as it was written: each cell's fingerprint, and its place among the tab's rows.

    `exact` has a second print of each cell, in which spaces count. The first format has none.
    `printed` has the prints of each line that we wrote in the review columns, and on the Comment
    log in the row's own cells after them. Any other row may have those of its `struck` text there.
    """

    mark: Mark
    prints: tuple[str, ...]
    number: int
    total: int
    exact: tuple[str, ...]
    format: int
    printed: _Lines = ()

    def fits(self, position: int, text: str) -> bool:
        """Whether this is the text that was written at a position."""
        if position < len(self.exact):
            return exact_print(text) == self.exact[position]
        return fingerprint(text) == self.print_at(position)

    def print_at(self, position: int) -> str:
        return self.prints[position] if position < len(self.prints) else EMPTY

    def has_struck(self, stretch: str) -> bool:
        """Whether we struck out just these words. What is typed among them takes on their font."""
        ours = self.printed[_STRUCK].split() if len(self.printed) > _STRUCK else []
        return all(_without(ours, line) == "" for line in stretch.splitlines() if line.strip())

    def added_to(self, cell: int, text: str) -> tuple[str, bool]:
        """What was typed into one of the `printed` cells, and whether our text is still there."""
        ours = self.printed[cell].split() if cell < len(self.printed) else []
        names, typed, is_there = dict(self.mark.threads), [], False
        for line in text.splitlines():
            rest, start = _without(ours, line), line.strip().partition(" ")[0]
            is_there |= rest is not None
            if rest is None:
                typed.append(line)
            elif rest:
                # What goes on from one thread's line is meant for that thread.
                typed.append(f"{start} {rest}" if start in names else rest)
        return "\n".join(typed).strip(), is_there


def fingerprint(text: str) -> str:
    """Spacing does not count, so that a row is known however it was retyped."""
    return _crc("".join(text.split()))


def exact_print(text: str) -> str:
    """Only what spreadsheet programs change as they save does not count: the ends of lines."""
    lines = (line.strip() for line in text.replace("\xa0", " ").splitlines())
    return _crc("\n".join(filter(None, lines)))


def _line_print(line: str) -> str:
    return f"{len(line)}:{_crc(line)}"


def _without(ours: list[str], line: str) -> str | None:
    """People go on typing on our line, or before it. None if the line is all theirs."""
    line = " ".join(line.split())
    if _line_print(line) in ours:
        return ""
    sizes = {int(digits) for one in ours if (digits := one.partition(":")[0]).isdecimal()}
    for size in sorted((size for size in sizes if size >= _SHORTEST_PART), reverse=True):
        if _line_print(line[:size]) in ours:
            return line[size:].strip()
        if _line_print(line[-size:]) in ours:
            return line[:-size].strip()
    return None


def _crc(text: str) -> str:
    return f"{zlib.crc32(text.encode(errors='replace')):08x}" if text else EMPTY


def encode(mark: Mark, texts: list[str], number: int, total: int) -> str:
    prints, exact = (" ".join(map(make, texts)) for make in (fingerprint, exact_print))
    cells = [*mark.shown, *(texts if mark.is_thread else ())] if mark.threads else []
    if mark.struck and not mark.is_thread:
        cells = [*mark.shown, "\n".join(mark.struck[:_MOST_STRUCK])]
    printed = [
        " ".join(_line_print(" ".join(line.split())) for line in cell.splitlines() if line.strip())
        for cell in cells
    ]
    added = mark.study, mark.threads, printed
    stored = [TAG, FORMAT, *mark[:6], prints, number, total, exact, *added]
    return json.dumps(stored, separators=(",", ":"))


def decode(cell: str) -> Check | None:
    """In the header row, the column's title comes first."""
    cell = cell.removeprefix(f"{CHECK_HEADER} ")
    if not cell.startswith(f'["{TAG}",'):
        return None
    try:
        stored = json.loads(cell)
        stored += [""] if stored[1:2] == [1] else []
        stored += ["", [], []] if stored[1:2] in ([1], [2], [3]) else []
        fields = msgspec.convert(stored, _Stored)
    except (ValueError, RecursionError, msgspec.ValidationError):
        return None
    prints, number, total, exact, study, threads, printed = fields[8:]
    mark, exacts = Mark(*fields[2:8])._replace(study=study, threads=threads), tuple(exact.split())
    return Check(mark, tuple(prints.split()), number, total, exacts, fields[1], printed)
