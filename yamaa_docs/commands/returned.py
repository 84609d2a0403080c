"""Reading what people did to a review workbook. Any text that we did not write is reported."""

import html
import io
import re
import warnings
import zipfile
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.cell_range import CellRange

from yamaa_docs.render.rowmarks import REVIEW_HEADERS, Mark, decode, fingerprint
from yamaa_docs.support.files import read_bytes
from yamaa_docs.support.problems import InputError

MAX_WORKBOOK_BYTES, MAX_UNPACKED_BYTES = 32 * 2**20, 128 * 2**20
MAX_MERGED_CELLS = 1_000_000

_COMMENT, _RESPONSE, _STATUS, _CHECK, _ROW_ID = REVIEW_HEADERS
_OWN_HEADERS = {header.lower(): header for header in REVIEW_HEADERS}


@dataclass
class Remark:
    """All that was added to one row, each part under a title."""

    sheet: str
    row: int
    mark: Mark
    entries: list[tuple[str, str]] = field(default_factory=list)


def read_remarks(path: Path) -> list[Remark]:
    content = read_bytes(path, MAX_WORKBOOK_BYTES)
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            _refuse_if_too_large(archive, path)
            drawn = _text_boxes(archive)
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(content), keep_links=False)
    except InputError:
        raise
    except Exception as error:  # openpyxl raises almost anything on a damaged file.
        raise InputError(
            path,
            "the file is not a readable .xlsx workbook. Open it in a spreadsheet "
            "program and save it as .xlsx, with no password.",
        ) from error
    sheets = [_Sheet(sheet) for sheet in book.worksheets]
    if not any(sheet.is_ours for sheet in sheets):
        raise InputError(
            path, "this is not a review workbook from yamaa-docs: it has no Row ID column."
        )
    return [remark for sheet in sheets for remark in sheet.remarks()] + drawn


def _refuse_if_too_large(archive: zipfile.ZipFile, path: Path) -> None:
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise InputError(
            path,
            f"the workbook unpacks to more than the limit of {MAX_UNPACKED_BYTES // 2**20} MiB.",
        )
    # openpyxl makes an object for every cell of a merged or linked range.
    ranges = (
        CellRange(found.decode()).size
        for name in archive.namelist()
        if "worksheets/" in name
        for found in re.findall(
            rb'(?:mergeCell|hyperlink)\s[^>]*?ref=["\']([A-Z0-9:]+)', archive.read(name)
        )
    )
    if sum(size["rows"] * size["columns"] for size in ranges) > MAX_MERGED_CELLS:
        raise InputError(
            path, f"the workbook merges more than {MAX_MERGED_CELLS:,} cells. Unmerge them."
        )


def _text_boxes(archive: zipfile.ZipFile) -> list[Remark]:
    remarks = []
    for name in archive.namelist():
        if re.fullmatch(r"xl/drawings/drawing\d+\.xml", name):
            parts = re.findall(
                r"<a:t(?: [^>]*)?>([^<]*)", archive.read(name).decode(errors="replace")
            )
            if text := html.unescape(" ".join(parts)).strip():
                remarks.append(Remark("a drawing", 0, Mark(), [("Text box", text)]))
    return remarks


class _Sheet:
    def __init__(self, sheet: Any) -> None:
        self.name: str = sheet.title
        self.texts: dict[int, dict[int, str]] = defaultdict(dict)
        self.notes: dict[int, dict[int, str]] = defaultdict(dict)
        # Only cells that exist: one value in the last cell would make a walk over rows endless.
        for (row, column), cell in sorted(sheet._cells.items()):
            if cell.value is not None and str(cell.value).strip():
                self.texts[row][column] = str(cell.value)
            if cell.comment:
                self.notes[row][column] = cell.comment.text.strip()
        self.header_rows = [row for row, cells in self.texts.items() if _is_header(cells)]
        self.headers = self.texts[self.header_rows[0]] if self.header_rows else {}
        self.columns = {
            column: _OWN_HEADERS.get(text.strip().lower()) for column, text in self.headers.items()
        }
        self.has_marks = any(
            decode(text) for cells in self.texts.values() for text in cells.values()
        )
        self.is_ours = self.has_marks or bool(self.header_rows)

    def remarks(self) -> list[Remark]:
        remarks = [self._remark(row) for row in sorted({*self.texts, *self.notes})]
        if self.header_rows and not self.has_marks:
            warning = (
                "The hidden Row check column was removed, so text typed over rules cannot be found."
            )
            remarks.insert(
                0, Remark(self.name, self.header_rows[0], Mark(), [("Warning", warning)])
            )
        return [remark for remark in remarks if remark.entries]

    def _remark(self, row: int) -> Remark:
        cells = dict(self.texts.get(row, {})) if row not in self.header_rows else {}
        marks = {column: found for column, text in cells.items() if (found := decode(text))}
        identity = next((text for c, text in cells.items() if self.columns.get(c) == _ROW_ID), "")
        mark, prints = next(iter(marks.values()), (Mark(identity if "/" in identity else ""), []))
        remark, unseen, typed = Remark(self.name, row, mark), Counter(prints), []
        for column, text in cells.items():
            role = self.columns.get(column)
            if column in marks or text == mark.row_id:
                continue
            if role in (_COMMENT, _RESPONSE, _STATUS):
                remark.entries.append((role, text.strip()))
            elif unseen[fingerprint(text)] > 0:
                unseen[fingerprint(text)] -= 1
            elif marks or not self._is_unmarked_original(column, mark):
                typed.append((self._title(column), text.strip()))
        is_replaced = unseen.total() > 0
        kind = "Proposed change to" if is_replaced else "Added under"
        remark.entries += ((f"{kind} {title}", text) for title, text in typed)
        if is_replaced and not typed:
            remark.entries.append(("Proposed change", "text was deleted from this row."))
        remark.entries += (
            (f"Note on {self._title(c)}", text) for c, text in self.notes.get(row, {}).items()
        )
        return remark

    def _is_unmarked_original(self, column: int, mark: Mark) -> bool:
        """With the hidden column gone, a cell left of the comments on an identified row is ours."""
        first = min((c for c, role in self.columns.items() if role == _COMMENT), default=0)
        return not self.has_marks and bool(mark.row_id) and column < first

    def _title(self, column: int) -> str:
        return self.headers.get(column, f"column {get_column_letter(column)}").strip()


def _is_header(cells: dict[int, str]) -> bool:
    found = {text.strip().lower() for text in cells.values()} & set(_OWN_HEADERS)
    return len(found) >= 3
