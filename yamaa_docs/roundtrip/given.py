"""What a sponsor's template gave a workbook, so that none of it is read as a reviewer's.

A hidden sheet holds a print of each cell of theirs, and a swatch of each of their colours. A
program that respells colours as it saves respells the swatches too. Reviewers keep these workbooks,
so the format is versioned and must stay readable.
"""

import json
from collections import defaultdict
from collections.abc import Iterator
from copy import copy
from typing import Any, Literal

import msgspec
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font, PatternFill

from yamaa_docs.roundtrip.marks import CHECK_HEADER, TAG, Mark, decode, encode, exact_print

KIND, FORMAT, SHEET = f"{TAG} template", 1, f"{TAG} template"
DELETED = "(the template's text was deleted)"
_CELL_LENGTH = 30_000
# Where a row check has its cells' prints, and the row's place among its tab's.
_OF_LAYOUT = slice(8, 12)

# A cell's row, column and print, and the print of its note.
type _Cell = tuple[int, int, str, str]
# The kind, the format, the number of pictures, and each sheet's header row and cells.
_Stored = tuple[str, Literal[1], int, dict[str, tuple[int, list[tuple[int, int, str, str]]]]]


class Given:
    def __init__(self, book: Any, theirs: list[Any]) -> None:
        self.book, self.theirs = book, theirs
        self.sheets: dict[str, tuple[int, list[_Cell]]] = {}

    def add(self, sheet: Any, header: int = 0) -> None:
        """All that a sheet holds now. Row checks cover the texts of a `header` row."""
        _lower_headers(cells := dict(sheet._cells), sheet, header)
        prints = (
            (row, column, "" if row == header else _print(cell), _note_print(cell))
            for (row, column), cell in sorted(cells.items())
        )
        self.sheets[sheet.title] = header, [one for one in prints if any(one[2:])]

    def write(self, coloured: list[Any]) -> None:
        """`coloured` are the cells, rows and columns whose styles a dataset's table takes."""
        pictures = len({image.content for sheet in self.theirs for image in sheet._images})
        text = json.dumps([KIND, FORMAT, pictures, self.sheets], separators=(",", ":"))
        sheet = self.book.create_sheet(SHEET)
        sheet.sheet_state, sheet.print_area = "veryHidden", "D1:E1"
        for row, start in enumerate(range(0, len(text), _CELL_LENGTH), 1):
            # The bars keep a piece from starting like a formula or ending in a space.
            sheet.cell(row, 1, f"|{text[start : start + _CELL_LENGTH]}|")
        for row, one in enumerate(coloured, 1):
            sheet.cell(row, 2)._style = copy(one._style)
            # A colour may be spelled otherwise in a run of text than in a whole cell.
            colours = [one.font.color, *(font.color for _, font in _runs(one))]
            runs = (TextBlock(InlineFont(color=c, b=b), "x") for c in colours for b in (True, None))
            sheet.cell(row, 2).value = CellRichText(list(runs))


def rechecked(cell: str, texts: list[str], number: int, total: int) -> str:
    """A row check for the row as the template lays it out. All else in it stays as written."""
    title, bracket, rest = cell.partition("[")
    stored = json.loads(bracket + rest)
    stored[_OF_LAYOUT] = json.loads(encode(Mark(), texts, number, total))[_OF_LAYOUT]
    return title + json.dumps(stored, separators=(",", ":"))


def remove_given(book: Any) -> int:
    """Leave in a returned workbook only what is ours or a reviewer's, and count their pictures."""
    start = f'|["{KIND}",'
    firsts = ((sheet, sheet._cells.get((1, 1))) for sheet in book.worksheets)
    record = next((s for s, cell in firsts if cell and str(cell.value).startswith(start)), None)
    if record is None:
        return 0
    book.remove(record)
    cells = [cell for _, cell in sorted(record._cells.items()) if cell.value]
    text = "".join(str(cell.value)[1:-1] for cell in cells if cell.column == 1)
    *_, pictures, sheets = msgspec.json.decode(text, type=_Stored)
    swatches = [cell for cell in cells if cell.column == 2]
    fonts = {_colour(f.color) for cell in swatches for _, f in (*_runs(cell), ("", cell.font))}
    fills = {_colour(getattr(cell.fill, "fgColor", None)) for cell in swatches}
    for name, (header, given) in sheets.items():
        if sheet := _sheet_now(book, name, given, sheets):
            if header:
                _lower_headers(sheet._cells, sheet, _header_row(sheet))
                _remove_colours(sheet, fonts, fills)
            _remove_cells(sheet, given)
        elif given and not header:
            book.create_sheet(name).cell(1, 1, "(this tab of the template was deleted)")
    return pictures


def _runs(cell: Any) -> Iterator[tuple[str, Any]]:
    value = getattr(cell, "value", "")
    for run in value if isinstance(value, CellRichText) else [value]:
        yield str(run), run.font if isinstance(run, TextBlock) else cell.font


def _print(cell: Any) -> str:
    """Programs respell formulas, numbers and escapes as they save, so those are evened out."""
    if cell.value is None or not str(cell.value).strip():
        return ""
    if cell.data_type in ("f", "b"):
        return "="
    if cell.data_type == "n":
        return exact_print(f"{cell.value:.12g}")
    struck = "".join(text for text, font in _runs(cell) if font.strike)
    return exact_print(f"{cell.value}\n{struck}".replace("x005F_", "").replace("_x000D_", "\n"))


def _note_print(cell: Any) -> str:
    return exact_print(cell.comment.text.replace("_x000D_", "\n")) if cell.comment else ""


def _header_row(sheet: Any) -> int:
    texts = ((row, str(cell.value)) for (row, _), cell in sheet._cells.items())
    return next((row for row, text in texts if text.startswith(CHECK_HEADER) and decode(text)), 0)


def _lower_headers(cells: dict[tuple[int, int], Any], sheet: Any, header: int) -> None:
    """A header that is merged down over several rows counts in the last of them."""
    for one in sheet.merged_cells.ranges:
        if one.min_row < one.max_row == header:
            cells[header, one.min_col] = cells.pop((one.min_row, one.min_col))


def _sheet_now(book: Any, name: str, given: list[_Cell], known: Any) -> Any:
    """A sheet under a new name is known by its cells."""
    if name in book.sheetnames:
        return book[name]

    def likeness(sheet: Any) -> int:
        cells = ((sheet._cells.get((row, column)), text) for row, column, text, _ in given)
        return sum(cell is not None and _print(cell) == text != "" for cell, text in cells)

    best = max((s for s in book.worksheets if s.title not in known), key=likeness, default=None)
    return best if best and likeness(best) * 2 > len(given) else None


def _remove_cells(sheet: Any, given: list[_Cell]) -> None:
    """Rows and columns may be inserted, so a text that left its place is sought elsewhere."""
    notes = {note for *_, note in given}
    places = defaultdict[str, dict[tuple[int, int], None]](dict)
    for place, cell in sorted(sheet._cells.items()):
        places[_print(cell)][place] = None
        if cell.comment and _note_print(cell) in notes:
            cell.comment = None
    texts = [((row, column), text) for row, column, text, _ in given if text]
    lost = []
    for place, text in sorted(texts, key=lambda one: one[0] not in places[one[1]]):
        if found := place if place in places[text] else next(iter(places[text]), None):
            del places[text][found]
            sheet._cells[found].value = None
        else:
            lost.append(place)
    for place in lost:
        cell = sheet._cells.get(place)
        if cell is None or (cell.value is None and not cell.comment):
            sheet._cells.pop(place, None)
            sheet.cell(*place, DELETED)


def _colour(colour: Any) -> object:
    return colour and (colour.type, colour.value, round(colour.tint, 3))


def _remove_colours(sheet: Any, fonts: set[object], fills: set[object]) -> None:
    plain: dict[tuple[int, ...], Any] = {}
    for cell in (cell for cell in sheet._cells.values() if cell.value is not None):
        for run in cell.value if isinstance(cell.value, CellRichText) else ():
            if isinstance(run, TextBlock) and _colour(run.font.color) in fonts:
                run.font.color = None
        if (key := tuple(cell._style or ())) not in plain:
            if _colour(cell.font.color) in fonts:
                cell.font = Font(strike=cell.font.strike)
            if _colour(getattr(cell.fill, "fgColor", None)) in fills:
                cell.fill = PatternFill()
            plain[key] = cell._style
        cell._style = copy(plain[key])
