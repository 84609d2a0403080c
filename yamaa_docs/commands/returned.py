"""Reading what people did to a review workbook. Any text that we did not write is reported."""

import html
import io
import re
import warnings
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.cell_range import CellRange

from yamaa_docs.render.rowmarks import EMPTY, REVIEW_HEADERS, Check, Mark, decode, fingerprint
from yamaa_docs.support.counting import counted
from yamaa_docs.support.files import read_bytes
from yamaa_docs.support.problems import InputError

MAX_WORKBOOK_BYTES, MAX_UNPACKED_BYTES = 32 * 2**20, 128 * 2**20
MAX_CELLS = 1_000_000

_COMMENT, _RESPONSE, _STATUS, _CHECK, _ROW_ID = REVIEW_HEADERS
_PROPOSED, _WARNING = "Proposed change", "Warning"
_RANGE = re.compile(rb"""(?:mergeCell|hyperlink)\s[^<>]*?ref=["']([A-Z0-9:]+)""")
# Excel keeps each threaded comment as a note too, behind some lines of its own.
_THREAD_PREAMBLE = re.compile(r"\A\[Threaded comment\].*?linkid=\d+\s*(Comment:)?", re.DOTALL)


@dataclass
class Remark:
    """All that was added to one row, each part under a title. Row 0 stands for the whole sheet.

    `prints` are those of the row as written. Where they were lost, its text is `unchecked`.
    """

    sheet: str
    row: int
    mark: Mark = field(default_factory=Mark)
    entries: list[tuple[str, str]] = field(default_factory=list)
    prints: tuple[str, ...] = ()
    unchecked: list[tuple[str, str]] = field(default_factory=list)


def read_remarks(path: Path) -> list[Remark]:
    content = read_bytes(path, MAX_WORKBOOK_BYTES)
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            _refuse_if_too_large(archive, path)
            others = list(_drawings(archive))
        with warnings.catch_warnings(record=True, action="always") as caught:
            book = openpyxl.load_workbook(io.BytesIO(content), keep_links=False)
    except InputError:
        raise
    except Exception as error:  # openpyxl raises almost anything on a damaged file.
        raise InputError(
            path,
            "the file is not a readable .xlsx workbook. Open it in a spreadsheet "
            "program and save it as .xlsx, with no password.",
        ) from error
    for warning in caught or ():
        if lost := re.match(r"Cell '(.*)':(\w+) is part of a merged range", str(warning.message)):
            text = f"The note on {lost[2]} is inside merged cells. Read it in the workbook."
            others.append(Remark(lost[1], 0, entries=[(_WARNING, text)]))
    sheets = [_Sheet(sheet) for sheet in book.worksheets]
    if not any(sheet.checks or sheet.header_row for sheet in sheets):
        raise InputError(
            path, "this is not a review workbook from yamaa-docs: it has no Row ID column."
        )
    marks = (check.mark for sheet in sheets for check in sheet.checks.values())
    specs = {mark.row_id.partition("/")[0]: mark.spec for mark in marks if mark.spec}
    return [remark for sheet in sheets for remark in sheet.remarks(specs)] + others


def _refuse_if_too_large(archive: zipfile.ZipFile, path: Path) -> None:
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise InputError(
            path,
            f"the workbook unpacks to more than the limit of {MAX_UNPACKED_BYTES // 2**20} MiB.",
        )
    cells = 0
    for content in (archive.read(name) for name in archive.namelist() if "worksheets/" in name):
        # openpyxl also makes an object for every cell of a merged or linked range.
        sizes = (CellRange(found.decode()).size for found in _RANGE.findall(content))
        cells += content.count(b"<c ") + content.count(b"<c>")
        cells += sum(size["rows"] * size["columns"] for size in sizes)
    if cells > MAX_CELLS:
        raise InputError(
            path,
            f"the workbook has more than the limit of {MAX_CELLS:,} filled, formatted or merged "
            "cells. Clear or unmerge those outside the tables.",
        )


def _drawings(archive: zipfile.ZipFile) -> Iterator[Remark]:
    names = archive.namelist()
    for name in names:
        if re.fullmatch(r"xl/drawings/drawing\d+\.xml", name):
            for shape in archive.read(name).decode(errors="replace").split("txBody>"):
                parts = re.findall(r"<a:t(?: [^<>]*)?>([^<]*)|</a:p>", shape)
                if text := html.unescape("".join(part or "\n" for part in parts)).strip():
                    yield Remark("a drawing", 0, entries=[("Text box", text)])
    if pictures := sum(name.startswith("xl/media/") for name in names):
        text = f"The workbook holds {counted(pictures, 'picture')}. Open it to look."
        yield Remark("a drawing", 0, entries=[(_WARNING, text)])


class _Sheet:
    def __init__(self, sheet: Any) -> None:
        self.name: str = sheet.title
        self.texts: dict[int, dict[int, str]] = defaultdict(dict)
        self.notes: dict[int, dict[int, str]] = defaultdict(dict)
        self.checks: dict[int, Check] = {}
        self.header_row = 0
        # Only cells that exist: one value in the last cell would make a walk over rows endless.
        for (row, column), cell in sorted(sheet._cells.items()):
            text = "" if cell.value is None else str(cell.value).strip()
            if check := decode(text):
                self.checks[row] = check
                self.header_row = row if text.startswith(_CHECK) else self.header_row
            elif text:
                self.texts[row][column] = text
            if cell.comment:
                self.notes[row][column] = _THREAD_PREAMBLE.sub("", cell.comment.text or "").strip()
        headed = (r for r, cells in self.texts.items() if {_COMMENT, _ROW_ID} <= {*cells.values()})
        self.header_row = self.header_row or next(headed, 0)
        self.headers = self.texts.get(self.header_row, {})
        # The last of each name, since a variable's column may be headed Status too.
        last = {title: column for column, title in self.headers.items() if title in REVIEW_HEADERS}
        self.own = {column: title for title, column in last.items()}
        self.origins = self._origins()
        self.moved = self._moved_rows()

    def _origins(self) -> dict[int, int]:
        """For each column that we wrote, its position then: the one that its text agrees with."""
        votes, filled = Counter[tuple[int, int]](), Counter[int]()
        for row, check in self.checks.items():
            weight = len(self.checks) if row == self.header_row else 1
            positions = defaultdict(list)
            for position, written in enumerate(check.prints):
                positions[written].append(position)
                filled[position] += written != EMPTY
            for column, text in self.texts.get(row, {}).items():
                for position in positions.get(fingerprint(text), ()):
                    votes[column, position] += weight
        origins: dict[int, int] = {}
        for (column, position), count in votes.most_common():
            is_free = column not in origins and position not in origins.values()
            if is_free and column not in self.own and count * 2 >= filled[position]:
                origins[column] = position
        return dict(sorted(origins.items()))

    def _moved_rows(self) -> dict[int, Check]:
        """After a sort that left out the hidden column, the check that goes with each row."""
        now = {
            row: tuple(fingerprint(self.texts.get(row, {}).get(c, "")) for c in self.origins)
            for row in self.checks
        }
        parted = {
            row: then
            for row, check in self.checks.items()
            if (then := tuple(_print_at(check, p) for p in self.origins.values())) != now[row]
        }
        owners = {then: self.checks[row] for row, then in parted.items()}
        return {row: owners[now[row]] for row in parted if now[row] in owners}

    def remarks(self, specs: dict[str, str]) -> list[Remark]:
        """`specs` gives each dataset's spec, for rows that have lost their check."""
        remarks = [Remark(self.name, 0, entries=list(self._about_the_sheet()))]
        copies = Counter(check.number for check in self.checks.values())
        for row in sorted({*self.texts, *self.notes, *self.checks}):
            remark = self._remark(row, specs)
            if remark.entries and row in self.checks and copies[self.checks[row].number] > 1:
                remark.entries.append((_WARNING, "This row was copied, or is a copy."))
            remarks.append(remark)
        return [remark for remark in remarks if remark.entries or remark.unchecked]

    def _about_the_sheet(self) -> Iterator[tuple[str, str]]:
        if not self.checks:
            if self.header_row:
                yield (
                    _WARNING,
                    "The hidden Row check column was deleted, so some edits may not be found. "
                    "Look over this sheet.",
                )
            return
        if self.moved:
            yield (
                _WARNING,
                "Only some columns were sorted. Check that each comment is beside its variable.",
            )
        width = max(len(check.prints) for check in self.checks.values())
        if (lost := width - len(self.origins)) > 0:
            yield _PROPOSED, f"{counted(lost, 'column')} deleted."
        names = {check.number: check.mark.row_id for check in self.checks.values()}
        ((total, _),) = Counter(check.total for check in self.checks.values()).most_common(1)
        for before, after in pairwise([-1, *sorted(n for n in names if n < total), total]):
            if after - before > 1:
                place = f" after {names[before]}" if names.get(before) else ""
                place = place or (f" before {names[after]}" if names.get(after) else "")
                yield _PROPOSED, f"{counted(after - before - 1, 'row')} deleted{place}."

    def _remark(self, row: int, specs: dict[str, str]) -> Remark:
        cells, check = self.texts.get(row, {}), self.moved.get(row) or self.checks.get(row)
        identity = next((text for c, text in cells.items() if self.own.get(c) == _ROW_ID), "")
        remark = Remark(self.name, row)
        if check:
            remark.mark, remark.prints = check.mark, check.prints
        elif "/" in identity:
            remark.mark = Mark(identity, specs.get(identity.partition("/")[0], ""))
        own_id = self.checks.get(row, remark).mark.row_id
        for column in sorted({*cells, *self.origins}):
            text, title = cells.get(column, ""), self._title(row, column)
            if check and column in self.origins:
                if fingerprint(text) != _print_at(check, self.origins[column]):
                    remark.entries.append((f"{_PROPOSED} to {title}", text or "(cleared)"))
            elif not text or text == own_id or self._is_heading(row, column):
                continue
            elif self.own.get(column) in (_COMMENT, _RESPONSE, _STATUS):
                remark.entries.append((title, text))
            elif not self.checks and remark.mark.row_id:
                remark.unchecked.append((title, text))
            else:
                remark.entries.append((f"Added under {title}", text))
        notes = self.notes.get(row, {})
        remark.entries += ((f"Note on {self._title(row, c)}", text) for c, text in notes.items())
        return remark

    def _is_heading(self, row: int, column: int) -> bool:
        """Text in the header row is a comment only if it heads nothing."""
        if row != self.header_row:
            return False
        if column in self.own or (not self.checks and column < min(self.own, default=0)):
            return True
        return any(column in cells for other, cells in self.texts.items() if other != row)

    def _title(self, row: int, column: int) -> str:
        header = self.headers.get(column) if row != self.header_row else None
        return header or f"column {get_column_letter(column)}"


def _print_at(check: Check, position: int) -> str:
    return check.prints[position] if position < len(check.prints) else EMPTY
