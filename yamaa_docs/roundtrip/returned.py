"""Reading what people did to a review workbook. Any text that we did not write is reported."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from openpyxl.utils import get_column_letter

from yamaa_docs.roundtrip.marks import (
    CONTENTS,
    COVER,
    EMPTY,
    LEGEND,
    REVIEW_HEADERS,
    Check,
    Mark,
    decode,
    fingerprint,
)
from yamaa_docs.roundtrip.returned_file import Returned, open_returned, written_in
from yamaa_docs.support.counting import counted
from yamaa_docs.support.problems import InputError

COMMENT, RESPONSE, STATUS, _CHECK, _ROW_ID = REVIEW_HEADERS
PROPOSED, WARNING, COLOURED = "Proposed change", "Warning", "Coloured"
ADDED = "Added under "
# The Comment log's own columns serve as the review columns do elsewhere.
LOG_COLUMNS = {"Comment": COMMENT, RESPONSE: RESPONSE, STATUS: STATUS}


@dataclass
class Remark:
    """All that was added to one row, each part under a title. Row 0 stands for the whole sheet.

    `prints` are those of the row as written. Where they were lost, its text is `unchecked`, and
    it has no `format`. It stood `among` the workbook's row IDs. `cells` are all of its texts by
    header, and `typed` the headers of those that are not ours. A comment that `follows` was typed
    under the threads that we printed.
    """

    sheet: str
    row: int
    mark: Mark = field(default_factory=Mark)
    entries: list[tuple[str, str]] = field(default_factory=list)
    prints: tuple[str, ...] = ()
    unchecked: list[tuple[str, str]] = field(default_factory=list)
    format: int = 0
    among: Mapping[str, Mark] = field(default_factory=dict)
    cells: dict[str, str] = field(default_factory=dict)
    typed: set[str] = field(default_factory=set)
    follows: bool = False
    is_on_log: bool = False
    workbook_format: int = 0

    @property
    def place(self) -> str:
        return f"{self.sheet}, row {self.row}" if self.row else self.sheet


def read_remarks(path: Path) -> list[Remark]:
    returned = open_returned(path)
    sheets = [_Sheet(sheet) for sheet in returned.sheets]
    if not any(sheet.checks or sheet.header_row for sheet in sheets):
        raise InputError(
            path, "this is not a review workbook from yamaa-docs: it has no Row ID column."
        )
    marks = {c.mark.row_id: c.mark for sheet in sheets for c in sheet.checks.values()}
    specs = {mark.domain: mark.spec for mark in marks.values() if mark.spec}
    remarks = [one for sheet in sheets for one in sheet.remarks(specs)]
    remarks += [*_deleted_tabs(sheets), *_outside_cells(returned)]
    number = max((c.format for sheet in sheets for c in sheet.checks.values()), default=0)
    return [replace(one, among=marks, workbook_format=number) for one in remarks]


def _outside_cells(returned: Returned) -> Iterator[Remark]:
    for text in returned.text_boxes:
        yield Remark("a drawing", 0, entries=[("Text box", text)])
    if returned.pictures:
        text = f"The workbook holds {counted(returned.pictures, 'picture')}. Open it to look."
        yield Remark("a drawing", 0, entries=[(WARNING, text)])
    for sheet, cell in returned.hidden_notes:
        text = f"The note on {cell} is inside merged cells. Read it in the workbook."
        yield Remark(sheet, 0, entries=[(WARNING, text)])


def _deleted_tabs(sheets: "list[_Sheet]") -> Iterator[Remark]:
    """The cover lists the tabs that were written. One of ours under a new name was renamed."""
    cover = next((sheet for sheet in sheets if sheet.contents), None)
    if cover is None:
        if all(sheet.name != COVER for sheet in sheets):
            text = "This tab was deleted. It listed the others, so check that none is missing."
            yield Remark(COVER, 0, entries=[(PROPOSED, text)])
        return
    ours = [sheet.name for sheet in sheets if sheet.header_row or sheet.checks]
    renamed = [name for name in ours if name not in (cover.name, *cover.contents)]
    missing = [name for name in cover.contents if all(s.name != name for s in sheets)]
    for name in missing if len(missing) > len(renamed) else ():
        text = f"This tab was deleted{', or renamed to ' * bool(renamed)}{' or '.join(renamed)}."
        yield Remark(name, 0, entries=[(PROPOSED, text)])


def _is_header(texts: set[str]) -> bool:
    return _ROW_ID in texts and bool({COMMENT, RESPONSE} & texts)


def _add_typed(remark: Remark, title: str, text: str, is_under_ours: bool) -> None:
    if text:
        remark.entries.append((title, text))
        remark.follows |= is_under_ours and title == COMMENT


class _Sheet:
    def __init__(self, sheet: Any) -> None:
        self.name: str = sheet.title
        self.texts: dict[int, dict[int, str]] = defaultdict(dict)
        self.notes: dict[int, dict[int, str]] = defaultdict(dict)
        self.struck: dict[int, dict[int, list[str]]] = defaultdict(dict)
        self.coloured: dict[int, list[int]] = defaultdict(list)
        self.checks: dict[int, Check] = {}
        self.header_row = 0
        # Only cells that exist: one value in the last cell would make a walk over rows endless.
        self.cells = cells = {place: written_in(c) for place, c in sorted(sheet._cells.items())}
        found = {place: check for place, cell in cells.items() if (check := decode(cell.literal))}
        ours = {row: check.prints for (row, _), check in found.items()}
        for (row, column), (text, literal, struck, is_coloured, note, _) in cells.items():
            if text != literal and fingerprint(literal) in ours.get(row, ()):
                text = literal
            if check := found.get((row, column)):
                self.checks[row] = check
                self.header_row = row if text.startswith(_CHECK) else self.header_row
            elif text:
                self.texts[row][column] = text
                self.struck[row] |= {column: struck} if struck else {}
                self.coloured[row] += [column] if is_coloured else []
            if note is not None:
                self.notes[row][column] = note
        headed = (r for r, texts in self.texts.items() if _is_header({*texts.values()}))
        self.header_row = self.header_row or next(headed, 0)
        self.headers = self.texts.get(self.header_row, {})
        # The last of each name, since a variable's column may be headed Status too.
        last = {title: column for column, title in self.headers.items() if title in REVIEW_HEADERS}
        self.is_log = any(check.mark.is_thread for check in self.checks.values())
        if self.is_log and COMMENT not in last:
            last = {title: column for title, column in last.items() if title not in LOG_COLUMNS}
        self.own = {column: title for title, column in last.items()}
        self.origins = self._origins()
        self.moved = self._moved_rows()
        self.contents = [] if self.header_row else self._contents()

    def _contents(self) -> list[str]:
        """The tabs that this sheet lists, if it is the cover. Text that was typed in names none."""
        column = next(iter(self.origins), None)
        firsts = [
            text
            for row, cells in self.texts.items()
            if (text := cells.get(column or min(cells, default=0)))
            and (not self.checks or (row in self.checks and self.checks[row].fits(0, text)))
        ]
        listed = firsts[firsts.index(CONTENTS) + 1 :] if CONTENTS in firsts else []
        return listed[: listed.index(LEGEND)] if LEGEND in listed else []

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
            if (then := tuple(check.print_at(p) for p in self.origins.values())) != now[row]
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
                remark.entries.append((WARNING, "This row was copied, or is a copy."))
            remarks.append(remark)
        return [remark for remark in remarks if remark.entries or remark.unchecked]

    def _about_the_sheet(self) -> Iterator[tuple[str, str]]:
        if not self.checks:
            if self.header_row:
                yield (
                    WARNING,
                    "The hidden Row check column was deleted, so some edits may not be found. "
                    "Look over this sheet.",
                )
            return
        if self.moved:
            yield (
                WARNING,
                "Only some columns were sorted. Check that each comment is beside its variable.",
            )
        width = max(len(check.prints) for check in self.checks.values())
        if (lost := width - len(self.origins)) > 0:
            yield PROPOSED, f"{counted(lost, 'column')} deleted."
        names = {check.number: check.mark.row_id for check in self.checks.values()}
        ((total, _),) = Counter(check.total for check in self.checks.values()).most_common(1)
        for before, after in pairwise([-1, *sorted(n for n in names if n < total), total]):
            if after - before > 1:
                place = f" after {names[before]}" if names.get(before) else ""
                place = place or (f" before {names[after]}" if names.get(after) else "")
                yield PROPOSED, f"{counted(after - before - 1, 'row')} deleted{place}."

    def _remark(self, row: int, specs: dict[str, str]) -> Remark:
        cells, check = self.texts.get(row, {}), self.moved.get(row) or self.checks.get(row)
        identity = next((text for c, text in cells.items() if self.own.get(c) == _ROW_ID), "")
        remark = Remark(self.name, row, is_on_log=self.is_log and row > self.header_row)
        if row > self.header_row > 0:
            remark.cells = {
                t: cells.get(c, "") for c, t in self.headers.items() if c not in self.own
            }
        if check:
            remark.mark, remark.prints, remark.format = check.mark, check.prints, check.format
        elif "/" in identity:
            remark.mark = Mark(identity, specs.get(Mark(identity).domain, ""))
        own_id = self.checks.get(row, remark).mark.row_id
        for column in sorted({*cells, *self.origins}):
            text, title = cells.get(column, ""), self._title(row, column)
            if check and column in self.origins:
                if check.fits(self.origins[column], text):
                    continue
                remark.typed.add(title)
                if check.mark.is_thread and title in LOG_COLUMNS:
                    place = len(check.mark.shown) + self.origins[column]
                    _add_typed(remark, LOG_COLUMNS[title], *check.added_to(place, text))
                else:
                    text = text and self.cells[row, column].without(check.has_struck)
                    remark.entries.append((f"{PROPOSED} to {title}", text or "(cleared)"))
            elif not text or text == own_id or self._is_heading(row, column):
                continue
            elif self.own.get(column) in (COMMENT, RESPONSE, STATUS):
                place = REVIEW_HEADERS.index(title)
                _add_typed(
                    remark, title, *(check.added_to(place, text) if check else (text, False))
                )
            elif not self.checks and remark.mark.row_id:
                remark.unchecked.append((title, text))
            elif self.is_log and title in LOG_COLUMNS:
                remark.entries.append((LOG_COLUMNS[title], text))
            else:
                remark.typed.add(title)
                remark.entries.append((ADDED + title, text))
        for column, stretches in self.struck[row].items():
            title = f"Struck through in {self._title(row, column)}"
            remark.entries.append((title, " … ".join(stretches)))
        # Text that is listed already needs no word about its colour.
        if check and (marked := [c for c in self.coloured[row] if c in self.origins]):
            remark.entries.append((COLOURED, ", ".join(self._title(row, c) for c in marked)))
        notes = self.notes.get(row, {})
        remark.entries += ((f"Note on {self._title(row, c)}", text) for c, text in notes.items())
        return remark

    def _is_heading(self, row: int, column: int) -> bool:
        """Text in the header row is a comment only if it heads nothing."""
        if row != self.header_row:
            return False
        if column in self.own or (not self.checks and column < min(self.own, default=0)):
            return True
        ids = {None, *(check.mark.row_id for check in self.checks.values())}
        return any(cells.get(column) not in ids for at, cells in self.texts.items() if at != row)

    def _title(self, row: int, column: int) -> str:
        header = self.headers.get(column) if row != self.header_row else None
        return header or f"column {get_column_letter(column)}"
