"""One dataset's tab of our workbook, moved into a copy of the sponsor's sheet."""

from copy import copy, deepcopy
from typing import Any, NamedTuple

from openpyxl.styles import Alignment, Protection
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.worksheet.properties import PageSetupProperties

from yamaa_docs.book.chapters import Chapter
from yamaa_docs.formats.xlsx.measure import widest_word
from yamaa_docs.formats.xlsx.template.copying import (
    Copier,
    column_of,
    copy_rules,
    merge,
    sorted_areas,
    write_text,
)
from yamaa_docs.formats.xlsx.template.form import Form
from yamaa_docs.formats.xlsx.template.formulas import Growth
from yamaa_docs.formats.xlsx.template.restyling import Restyler, Room, unit_of
from yamaa_docs.roundtrip import marks
from yamaa_docs.roundtrip.given import rechecked

# The tab's name and the order of its rows say these already.
_EVIDENT = ("dataset", "kind", "order")
# The heading and the summary, for which the sponsor's title rows stand.
_TITLE_ROWS = 2
_ROW_ID = marks.REVIEW_HEADERS[-1]
_CONTINUED = " (continued)"
DEFAULT_WIDTH, WIDEST_ADDED = 8.43, 45


class _Part(NamedTuple):
    """A row of the table, or one part of a row that is too tall: its row in our tab, and texts."""

    origin: int
    texts: dict[int, Any]


def _shown(cell: Any) -> str:
    """With any mark that its number format adds."""
    return str(cell.value or "") + "".join(cell.number_format.split('"')[1::2])


class DatasetTab:
    """`sources` has our column for each that we fill, and `rows` the new place of our rows.

    Our columns that have no header of theirs are `added` after their last, and then come those
    for `review`.
    """

    def __init__(
        self, form: Form, ours: Any, chapter: Chapter, copier: Copier, restyler: Restyler
    ) -> None:
        self.form, self.ours, self.copier, self.restyler = form, ours, copier, restyler
        self.ids = {number: one.id for number, one in enumerate(chapter.sheet.columns, 1)}
        cells = ours._cells.items()
        found = {place: marks.decode(str(cell.value)) for place, cell in cells}
        self.checks = {row: check for (row, _), check in found.items() if check}
        self.table = CellRange(ours.auto_filter.ref)
        self.count = len(self.checks[self.table.min_row].prints)
        numbers = {name: number for number, name in self.ids.items()}
        self.sources = {column: numbers[name] for column, name in form.filled.items()}
        rest = [c for c in range(1, self.table.max_col + 1) if c not in self.sources.values()]
        placed = dict(enumerate(rest, form.width + 1))
        self.added = {column: own for column, own in placed.items() if own <= self.count}
        self.review = {column: own for column, own in placed.items() if own > self.count}
        self.sources |= self.added
        self.places = {own: column for column, own in (self.sources | self.review).items()}
        self.check_column = self.places[next(c for (_, c), check in found.items() if check)]
        self.spans = {
            one.min_col: one.max_col
            for one in form.sheet.merged_cells.ranges
            if one.min_row == form.first <= form.last and one.min_col in form.headers
            if not any(one.min_col < column <= one.max_col for column in form.headers)
        }
        self.unit = unit_of(copier.book)
        self.rooms = {c: self._room(c) for c in self.sources if not self._is_hidden(c)}
        body = range(self.table.min_row + 1, self.table.max_row + 1)
        self.parts = [part for row in body for part in self._parts(row)]
        self.growth = Growth(form.sheet.title, ours.title, form.first, form.last, len(self.parts))
        self.end = form.header + len(self.parts)
        self.rows = {self.table.min_row: form.header}
        for row, part in enumerate(self.parts, form.first):
            self.rows.setdefault(part.origin, row)
        self.sheet = copier.sheet(form.sheet, self.growth)

    def fill(self) -> None:
        form, sheet = self.form, self.sheet
        bottom = max(self.end, sheet.max_row)
        self._add_columns()
        for row, part in enumerate(self.parts, form.first):
            self._write(row, part)
        self._add_other_rows(bottom + 1)
        self._mark_rows()
        copy_rules(self.ours, sheet, Growth(), self._ranges)
        # A sort must take the hidden column along.
        first, last = get_column_letter(min(form.headers)), get_column_letter(max(self.review))
        sheet.auto_filter.ref = f"{first}{form.header}:{last}{self.end}"
        sheet.auto_filter.filterColumn, sheet.auto_filter.sortState = [], None
        self._set_up_printing(bottom)

    def _model(self, column: int, is_header: bool = False) -> Any:
        """Their cell whose style a column takes. Added columns look like their rule's."""
        form = self.form
        if column > form.width:
            rules = [c for c, name in form.filled.items() if name == "rule"]
            column = max(rules or form.filled)
        if is_header:
            return form.headers[column]
        if form.first <= form.last and (cell := form.sheet.cell(form.first, column)).has_style:
            return cell
        # Whole rows or columns may be styled, and their empty cells not at all.
        styled = (form.sheet.row_dimensions.get(form.first), column_of(form.sheet, column))
        plain = form.sheet.cell(form.header, form.width + 1)
        return next((one for one in styled if one and one.has_style), plain)

    def _is_hidden(self, column: int) -> bool:
        own = self.added.get(column)
        return bool(own and (column_of(self.ours, own).hidden or self.ids.get(own) in _EVIDENT))

    def _room(self, column: int) -> Room:
        font, theirs = self._model(column).font, self.form.sheet
        if own := self.added.get(column):
            width = min(column_of(self.ours, own).width, WIDEST_ADDED)
            width *= Room(1, font, self.unit).ratio
            title = widest_word(self.ours.cell(self.table.min_row, own).value or "") + 3
            width = max(width, title * Room(1, self._model(column, True).font, self.unit).ratio)
            return Room(width, font, self.unit)
        usual = theirs.sheet_format.defaultColWidth or DEFAULT_WIDTH
        spanned = (column_of(theirs, c) for c in range(column, self.spans.get(column, column) + 1))
        return Room(sum(one.width if one else usual for one in spanned), font, self.unit)

    def _parts(self, row: int) -> list[_Part]:
        texts = {c: self.ours.cell(row, own).value or "" for c, own in self.sources.items()}
        pieces = {c: self.rooms[c].pieces(t) if c in self.rooms else [t] for c, t in texts.items()}
        names = {
            column: f"{str(texts[column]).removesuffix(_CONTINUED)}{_CONTINUED}"
            for column, name in self.form.filled.items()
            if name == "name"
        }
        return [
            _Part(
                row, {c: own[n] if n < len(own) else names.get(c, "") for c, own in pieces.items()}
            )
            for n in range(max(map(len, pieces.values())))
        ]

    def _add_columns(self) -> None:
        sheet, form, after = self.sheet, self.form, max(self.review) + 1
        for letter, one in list(sheet.column_dimensions.items()):
            if one.max >= after:
                self.copier.column(copy(one), sheet, max(one.min, after), one.max)
            if one.min <= form.width:
                one.max = min(one.max, form.width)
            elif one.min < after:
                del sheet.column_dimensions[letter]
        heights = []
        for column, own in (self.added | self.review).items():
            made = self.copier.column(column_of(self.ours, own), sheet, column, column)
            title, cell = self.ours.cell(self.table.min_row, own), sheet.cell(form.header, column)
            self.copier.cell(title, cell, Growth())
            if column in self.added:
                made.hidden = self._is_hidden(column)
                self.restyler.style(
                    cell, self._model(column, True), form.sheet.cell(1, after), True
                )
            if column in self.review and not made.hidden and title.value != _ROW_ID:
                self.rooms[column] = Room(made.width, cell.font, self.unit)
            elif room := self.rooms.get(column):
                made.width = round(room.width * room.ratio, 1)
                heights.append(Room(made.width, cell.font, self.unit).height(title.value))
        # Wrapped, the hidden column's long title would make the row tall.
        sheet.cell(form.header, self.check_column).alignment = Alignment()
        if height := sheet.row_dimensions[form.header].height:
            sheet.row_dimensions[form.header].height = max([height, *heights])

    def _write(self, row: int, part: _Part) -> None:
        sheet, form = self.sheet, self.form
        for column in range(1, form.width + 1):
            self.copier.style(self._model(column), sheet.cell(row, column))
        for column, text in part.texts.items():
            cell, model = sheet.cell(row, column), self._model(column)
            ours = self.ours.cell(part.origin, self.sources[column])
            self.restyler.style(cell, model, ours, self.ids.get(ours.column) == "name")
            if text:
                write_text(cell, self.restyler.text(text, model))
            self.copier.attachments(ours, cell, Growth())
        for column, own in self.review.items():
            self.copier.cell(self.ours.cell(part.origin, own), sheet.cell(row, column), Growth())
            if sheet.protection.sheet and column != self.check_column:
                sheet.cell(row, column).protection = Protection(locked=False)
        for first, last in self.spans.items():
            merge(sheet, CellRange(None, first, row, last, row).coord)
        given = form.sheet.row_dimensions.get(form.first)
        # A sample's height is that of its own text.
        least = given.height if given and form.first not in form.rows else 0
        heights = (room.height(_shown(sheet.cell(row, c))) for c, room in self.rooms.items())
        sheet.row_dimensions[row].height = max(least or 0, *heights)

    def _add_other_rows(self, after: int) -> None:
        """What our tab has around its table, such as links, goes below all of theirs."""
        others = sorted({row for row, _ in self.ours._cells if row > _TITLE_ROWS} - {*self.rows})
        self.rows |= {own: row for row, own in enumerate(others, after + 1)}
        for (own, column), cell in list(self.ours._cells.items()):
            if own in others:
                is_review = column > self.count
                place = self.places[column] if is_review else min(self.form.headers) + column - 1
                self.copier.cell(cell, self.sheet.cell(self.rows[own], place), Growth())

    def _mark_rows(self) -> None:
        """Checks keep the order of our columns, so that a row is traced as in our own workbook."""
        form, sheet = self.form, self.sheet
        columns = [self.places[own] for own in range(1, self.count + 1)]
        columns += (column for column in form.headers if column not in columns)
        titles = {c: self.ours.cell(self.table.min_row, own).value for c, own in self.added.items()}
        titles |= {
            column: str(sheet.cell(cell.row, column).value).replace("_x000D_", "\r")
            for column, cell in form.headers.items()
        }
        marked = {form.header: _Part(self.table.min_row, titles)}
        marked |= dict(enumerate(self.parts, form.first))
        for own in (own for own in self.checks if self.rows.get(own, 0) > self.end):
            texts = (self.ours.cell(own, c).value or "" for c in range(1, self.count + 1))
            marked[self.rows[own]] = _Part(own, dict(enumerate(texts, min(form.headers))))
        for number, (row, part) in enumerate(marked.items()):
            written = [str(part.texts.get(column, "")) for column in columns]
            check = self.ours.cell(part.origin, self.review[self.check_column]).value
            write_text(
                sheet.cell(row, self.check_column), rechecked(check, written, number, len(marked))
            )

    def _ranges(self, ranges: Any) -> str:
        """Where ranges of our table's body lie now."""
        found = []
        for area in sorted_areas(ranges):
            parts = enumerate(self.parts, self.form.first)
            rows = [row for row, part in parts if area.min_row <= part.origin <= area.max_row]
            for own, column in self.places.items() if rows else ():
                if area.min_col <= own <= area.max_col:
                    found.append(CellRange(None, column, rows[0], column, rows[-1]).coord)
        return " ".join(found)

    def _set_up_printing(self, bottom: int) -> None:
        sheet, form = self.sheet, self.form
        shown = [column for column in self.added if column in self.rooms]
        whole = CellRange(None, 1, 1, form.width, bottom)
        areas = sorted_areas(sheet._print_area) or [whole]
        for area in (area for area in areas if area.min_row <= form.header <= area.max_row):
            area.max_row = min(max(area.max_row, self.end), bottom)
            area.max_col = max([min(area.max_col, form.width), *form.filled, *shown])
        sheet.print_area = [area.coord for area in areas]
        sheet.print_title_rows = sheet.print_title_rows or f"{form.header}:{form.header}"
        fitting = sheet.sheet_properties.pageSetUpPr
        if shown and not (fitting and fitting.fitToPage):
            # Their scale was chosen for their columns alone.
            sheet.sheet_properties.pageSetUpPr = PageSetupProperties(fitToPage=True)
            sheet.page_setup.fitToWidth, sheet.page_setup.fitToHeight = 1, 0
        elif sheet.page_setup.fitToHeight in (None, 1):
            # One page suits an empty form, and would make a dataset too small to read.
            sheet.page_setup.fitToHeight = 0
        sheet.HeaderFooter = sheet.HeaderFooter or deepcopy(self.ours.HeaderFooter)
