"""Finding the table on the sheet that is copied for each dataset."""

import difflib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from yamaa_docs.book.variables import MAPPING_COLUMNS
from yamaa_docs.spec.settings import SETTINGS_FILE, Template
from yamaa_docs.support.problems import InputError

MOST_COLUMNS, MOST_ROWS = 200, 100_000
_VARIABLE = re.compile(r"(e\.g\.,? *)?[<\[(]?[A-Z_-][A-Z0-9_xyzw-]*[>\])]?")


def folded(text: object) -> str:
    """A header or a name, without its case, spaces and line breaks."""
    return "".join(unicodedata.normalize("NFKC", str(text)).replace("_x000D_", "").split()).lower()


def quoted(names: Iterable[object]) -> str:
    return ", ".join(f'"{" ".join(str(name).split())}"' for name in names)


def columns_chosen(template: Template, settings: Path) -> dict[str, str]:
    """The ID of our column for each of their headers."""
    chosen = {header: folded(ours) for header, ours in template.columns.items()}
    for header, ours in chosen.items():
        if ours not in MAPPING_COLUMNS:
            said = f"template: {quoted([header])} is given {quoted([ours])}, which is no column."
            raise InputError(settings, f"{said} Use: {', '.join(MAPPING_COLUMNS)}.")
        if len(same := [other for other in chosen if folded(other) == folded(header)]) > 1:
            raise InputError(settings, f"template: {quoted(same)} are one header. Keep one.")
    if "name" not in chosen.values():
        remedy = "Add the header of the variable's name, as in Variable: name."
        raise InputError(settings, f"template: no header under columns is given name. {remedy}")
    return chosen


class Form:
    """The table's `headers` end in the row `header`, and `filled` has our ID for their columns.

    The rows from `first` to `last` are samples or empty, and give way to a dataset's.
    """

    def __init__(self, book: Any, name: str, chosen: dict[str, str], path: Path) -> None:
        self.path = path
        named = [sheet for sheet in book.worksheets if folded(sheet.title) == folded(name)]
        if not named:
            said = f'the template has no sheet "{name}". It has {quoted(book.sheetnames)}.'
            raise InputError(path, f"{said} Name one as sheet in {SETTINGS_FILE}.")
        self.sheet = sheet = next((one for one in named if one.title == name), named[0])
        self.rows = defaultdict[int, dict[int, Any]](dict)
        for (row, column), cell in sorted(sheet._cells.items()):
            if cell.value is not None and str(cell.value).strip():
                self.rows[row][column] = cell
        self.header, self.headers = self._header_row(chosen)
        self.filled = self._filled(chosen)
        self.first = self.header + 1
        self.last = self._last_row()
        edges = [column for cells in self.rows.values() for column in cells]
        self.width: int = max(edges + [merged.max_col for merged in sheet.merged_cells.ranges])
        self._check()

    @property
    def styled(self) -> list[Any]:
        """The cells, rows and columns that the headers and the body take their styles from."""
        sheet = self.sheet
        body = [cell for (row, _), cell in sheet._cells.items() if row == self.first]
        wholes = [sheet.row_dimensions.get(self.first), *sheet.column_dimensions.values()]
        return [*self.headers.values(), *body, *(one for one in wholes if one and one.has_style)]

    def refusal(self, message: str) -> InputError:
        return InputError(self.path, f'sheet "{self.sheet.title}": {message}')

    def _header_row(self, chosen: dict[str, str]) -> tuple[int, dict[int, Any]]:
        """A header that is merged down over several rows counts in the last of them."""
        ends = {(one.min_row, one.min_col): one.max_row for one in self.sheet.merged_cells.ranges}
        rows = defaultdict[int, dict[int, Any]](dict)
        for row, cells in self.rows.items():
            for column, cell in cells.items():
                rows[ends.get((row, column), row)][column] = cell
        wanted = set(map(folded, chosen))

        def likeness(row: int) -> tuple[int, int]:
            return len(wanted & {folded(cell.value) for cell in rows[row].values()}), len(rows[row])

        best = max(sorted(rows), key=likeness, default=1)
        return best, dict(sorted(rows[best].items()))

    def _filled(self, chosen: dict[str, str]) -> dict[int, str]:
        filled, absent = {}, []
        there = {folded(cell.value): cell.value for cell in self.headers.values()}
        for header, ours in chosen.items():
            cells = [cell for cell in self.headers.values() if folded(cell.value) == folded(header)]
            if len(cells) > 1:
                places = " and ".join(cell.coordinate for cell in cells)
                raise self.refusal(f"the header {quoted([header])} is in {places}. Rename one.")
            if cells:
                filled[cells[0].column] = ours
            else:
                close = difflib.get_close_matches(folded(header), there, 1)
                hint = f" (did you mean {quoted([there[close[0]]])}?)" if close else ""
                absent.append(quoted([header]) + hint)
        if absent:
            found = f"Row {self.header} has {quoted(there.values())}" if there else "It is empty"
            remedy = f"Correct columns in {SETTINGS_FILE}."
            raise self.refusal(f"there is no header {', '.join(absent)}. {found}. {remedy}")
        return dict(sorted(filled.items()))

    def _last_row(self) -> int:
        """A footer starts with the first text or picture that is no sample."""
        samples, others = list[int](), list[int]()
        for row in (row for row in self.rows if row >= self.first):
            is_next = row == self.first + len(samples)
            (samples if self._is_sample(self.rows[row], is_next) else others).append(row)
        if others and samples and samples[-1] > others[0]:
            raise self.refusal(
                f"row {others[0]} is no sample of a variable, but row {samples[-1]} below it is. "
                "Delete the samples, and keep only a footer below the table."
            )
        end = max([self.first, *samples])
        corners = (getattr(image.anchor, "_from", None) for image in self.sheet._images)
        others += (corner.row + 1 for corner in corners if corner and corner.row >= end)
        if not others:
            return int(max(end, self.sheet.max_row))
        # One empty row stays between the table and its footer.
        return min(max(end, min(others) - 2), min(others) - 1)

    def _is_sample(self, cells: dict[int, Any], is_next: bool) -> bool:
        given = {ours: cells[column] for column, ours in self.filled.items() if column in cells}
        is_named = "name" in given and _VARIABLE.fullmatch(str(given["name"].value).strip())
        if is_named:
            return is_next or len(given) > 1
        if all(cell.data_type == "f" for cell in cells.values()):
            return is_next and len(cells.keys() - self.filled.keys()) == 0
        return is_next and len(given) * 2 > len(self.filled)

    def _check(self) -> None:
        if self.width > MOST_COLUMNS or max(self.rows) > MOST_ROWS:
            raise self.refusal(
                f"text or merged cells reach past the limit of {MOST_COLUMNS} columns and "
                f"{MOST_ROWS:,} rows. Clear or unmerge those far from the table."
            )
        for name in self.sheet.tables:
            raise self.refusal(
                f'the Excel table "{name}" cannot be copied for each dataset. '
                "Choose Table Design, Convert to Range."
            )
        for row, cells in self.rows.items():
            for column, cell in cells.items() if row >= self.first else ():
                is_body = row <= self.last
                is_theirs = cell.data_type == "f" and column not in self.filled
                if is_body and column not in self.headers:
                    raise self.refusal(
                        f"{cell.coordinate} lies beside the table, under no header, and cannot be "
                        "kept. Move it above the table or to another sheet."
                    )
                if is_theirs and (is_body or row == self.first):
                    said = f"the formula in {cell.coordinate} cannot be kept in each row."
                    raise self.refusal(f"{said} Delete it.")
        for one in (one for one in self.sheet.column_dimensions.values() if one.hidden):
            for column in (column for column in self.filled if one.min <= column <= one.max):
                raise self.refusal(
                    f"the column {quoted([self.headers[column].value])} is hidden. "
                    f"Show it, or take it out of {SETTINGS_FILE}."
                )
