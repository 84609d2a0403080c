"""Keeping ranges and formulas true when a table grows and its sheet is renamed."""

import re
from typing import NamedTuple

from openpyxl.utils import quote_sheetname
from openpyxl.xml.constants import MAX_ROW

_SHEET = r"(?P<sheet>'(?:[^']|'')+'|[\w.]+)!"
_CELL, _ROW = r"\$?[A-Z]{1,3}\$?\d+", r"\$?\d+"
_AREA = rf"(?P<area>{_CELL}(?::{_CELL})?|{_ROW}:{_ROW})(?![\w(!])"
# Text in quotation marks is matched so that nothing inside it is.
_REFERENCE = re.compile(rf'"(?:[^"]|"")*"|(?<![\w.$])(?=[\w$\'])(?:{_SHEET})?(?:{_AREA})?')


def sheets_in(formula: str) -> set[str]:
    return {_unquoted(found["sheet"]) for found in _REFERENCE.finditer(formula) if found["sheet"]}


def _unquoted(sheet: str) -> str:
    return (sheet[1:-1].replace("''", "'") if sheet.startswith("'") else sheet).lower()


class Growth(NamedTuple):
    """The rows `first` to `last` of the sheet `old` become `size` rows of the sheet `new`."""

    old: str = ""
    new: str = ""
    first: int = MAX_ROW + 1
    last: int = MAX_ROW
    size: int = 0

    def row(self, row: int, is_end: bool = False) -> int:
        if row < self.first or row == MAX_ROW:
            return row
        if row > self.last:
            return min(MAX_ROW, row + self.size - (self.last - self.first + 1))
        return self.first + (self.size - 1) * is_end

    def replaces(self, row: int) -> bool:
        return self.first <= row <= self.last

    def formula(self, formula: str) -> str:
        return _REFERENCE.sub(self._moved, formula)

    def ranges(self, ranges: object) -> str:
        """What applies to one cell of the table's body applies to all of its column."""
        areas = (area if ":" in area else f"{area}:{area}" for area in str(ranges).split())
        return self.formula(" ".join(areas))

    def _moved(self, found: re.Match[str]) -> str:
        sheet, area = found["sheet"], found["area"] or ""
        if not (sheet or area) or (sheet and _unquoted(sheet) != self.old.lower()):
            return found[0]
        ends = iter((False, True))
        area = re.sub(r"\d+", lambda row: str(self.row(int(row[0]), next(ends))), area)
        return f"{quote_sheetname(self.new)}!{area}" if sheet else area
