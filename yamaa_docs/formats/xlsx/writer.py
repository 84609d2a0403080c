"""Writing tabs of phrases as a workbook in which all text is text, and all of it shows."""

import functools
import io
import math
import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from itertools import starmap
from typing import Any, NamedTuple

import xlsxwriter
from xlsxwriter.worksheet import Worksheet

from yamaa_docs.formats.xlsx.margins import Margins, set_margins
from yamaa_docs.formats.xlsx.measure import split_to_fit, text_width, widest_word, wrapped_lines
from yamaa_docs.formats.xlsx.review_columns import ReviewColumns
from yamaa_docs.prose.phrase import Exact, Inline, Marked, Name, Phrase, lines, printable
from yamaa_docs.roundtrip import marks
from yamaa_docs.roundtrip.marks import CHECK_HEADER
from yamaa_docs.roundtrip.our_own import STRUCK_COLOUR

LINE_POINTS, PADDING_POINTS, MOST_POINTS = 13, 3, 409
MOST_LINES = int((MOST_POINTS - PADDING_POINTS) / LINE_POINTS)
PROSE_WIDTH, ASIDE_WIDTH, OTHER_WIDTH = 85, 60, 30
# For the only column of running text in a tab.
SOLE_PROSE_WIDTH = 150
# A tab is narrowed towards the first width. Past the second, A4 would make the print too small.
PAGE_WIDTH, WIDEST_ON_A4 = 175, 215
A3, A4 = 8, 9
UNHIDDEN_WIDTH = 14

# A new colour also goes into `marks.COLOURS`, or it would be read as a reviewer's.
_FONT = {"font_name": "Calibri", "font_size": 10}
_CELL = _FONT | {"text_wrap": True, "valign": "top", "align": "left", "num_format": "@"}
_RULED = _CELL | {"border": 1, "border_color": "#BFC7D1"}
_LINED = _CELL | {"bottom": 1, "bottom_color": "#BFC7D1"}
_LINK = {"font_color": "#0B57D0", "underline": 1}
_STYLES: dict[str, dict[str, Any]] = {
    "body": _RULED,
    "header": _RULED | {"bold": True, "font_color": "#FFFFFF", "bg_color": "#1F3A5F"},
    "section": _LINED | {"bold": True, "font_color": "#1F3A5F", "bg_color": "#DCE6F2"},
    "title": _FONT | {"bold": True, "font_size": 16, "font_color": "#1F3A5F", "valign": "vcenter"},
    "note": _FONT,
    "logo": _FONT,
    "body link": _RULED | _LINK,
    "point link": _RULED | _LINK | {"bold": True, "bg_color": "#FDE9A9"},
    "note link": _FONT | _LINK,
    "review": _RULED | {"bg_color": "#FFFBEB"},
    "review header": _RULED | {"bold": True, "bg_color": "#FDE9A9"},
}
_FONTS: dict[str, dict[str, Any]] = {
    "plain": {},
    "name": {"bold": True},
    "exact": {"font_color": "#0B6B3A"},
    "removed": {"font_color": f"#{STRUCK_COLOUR}", "font_strikeout": True},
    "added": {"font_color": "#0B57D0", "underline": 1},
    "added sign": {"font_color": "#0B57D0", "bold": True},
}
_STYLES |= {name: _FONT | font for name, font in _FONTS.items()}
_STYLES |= {f"body {name}": _RULED | font for name, font in _FONTS.items()}
# Lines that run on across the columns, with their height in lines.
_UNWRAPPED = {"logo": 4, "title": 2, "note": 1}
_MARKS = ("added", "removed")

# Runs of text, each with the name of its font.
type Runs = list[tuple[str, str]]


class Line(NamedTuple):
    """One row. Its first cell may `link` to a tab and a line of it, and its name to a `point`.

    The `asked` columns are there to be written in.
    """

    cells: list[Runs]
    style: str = "body"
    mark: marks.Mark | None = None
    link: tuple[str, int] | None = None
    point: tuple[str, int] | None = None
    asked: tuple[int, ...] = ()


@dataclass
class Tab:
    """`header` is the index of the line that is frozen, filtered and repeated in print, and
    `filtered` that of the last line under it, if others follow. Print ends with the line
    `printed`, and None leaves the tab out. The `hidden` columns neither show nor print.

    The first `frozen` columns name a row, and `prose` are those of running text, such as `rules`.
    A tab that is `reviewable` gets columns for comments. One that is not `splittable` keeps each
    line to one row.
    """

    name: str
    lines: list[Line]
    prose: set[int] = field(default_factory=set)
    rules: set[int] = field(default_factory=set)
    header: int | None = 0
    filtered: int | None = None
    printed: int | None = -1
    hidden: set[int] = field(default_factory=set)
    frozen: int = 1
    reviewable: bool = False
    splittable: bool = True
    least_width: float = 4
    # The most pages that it may print on, or 0 for as many as it needs.
    pages: int = 0


def runs_of(phrase: Phrase) -> Runs:
    if len(phrase) == 1 and isinstance(phrase[0], str):
        return [("plain", printable(phrase[0]))]
    runs: Runs = []
    for number, line in enumerate(lines(phrase)):
        for part in ("\n" * bool(number) + line.indent, *line.parts):
            font = _font_of(part)
            text = printable(part if isinstance(part, str) else part.text)
            if runs and runs[-1][0] == font:
                runs[-1] = font, runs[-1][1] + text
            elif text:
                runs.append((font, text))
    return runs


def _font_of(part: Inline) -> str:
    if isinstance(part, Marked):
        return "added" if part.is_underlined else "added sign" if part.is_added else "removed"
    return "name" if isinstance(part, Name) else "exact" if isinstance(part, Exact) else "plain"


def write_workbook(tabs: list[Tab], title: str, margins: Margins | None = None) -> bytes:
    content = io.BytesIO()
    book = xlsxwriter.Workbook(content, {"in_memory": True})
    book.set_properties(
        {"title": printable(title)[:250], "author": "yamaa-docs", "created": datetime(2000, 1, 1)}
    )
    # Each format is made when it is first used.
    styles = functools.cache(lambda name: book.add_format(_STYLES[name]))
    writers: dict[str, _TabWriter] = {}
    for tab in tabs:
        writers[tab.name] = _TabWriter(
            book.add_worksheet(tab.name, _GrowingRows), tab, styles, writers
        )
    for writer in writers.values():
        writer.write(margins or Margins(title))
    book.close()
    return content.getvalue()


def tab_names(wanted: list[str], taken: tuple[str, ...] = ()) -> list[str]:
    """Names that Excel allows: unique in any case, at most 31 characters, and not History."""
    used, names = {"history", *(name.lower() for name in taken)}, []
    for name in wanted:
        stem = re.sub(r"[\[\]:*?/\\']", " ", name).strip()
        name, number = stem[:31], 1
        while name.lower() in used:
            number += 1
            name = f"{stem[: 30 - len(str(number))]} {number}"
        used.add(name.lower())
        names.append(name)
    return names


class _GrowingRows(Worksheet):  # type: ignore[misc]
    """Heights are written as if fitted, so that a row grows with a comment or after a sort.

    XlsxWriter has no setting for this: it marks every height as one that must be kept.
    """

    def _xml_start_tag_unencoded(self, tag: str, attributes: list[tuple[str, Any]]) -> None:
        super()._xml_start_tag_unencoded(tag, [a for a in attributes if a[0] != "customHeight"])


class _Row(NamedTuple):
    """A line, or one part of a line that is too tall for a row. `height` counts lines of text."""

    line: Line
    cells: list[Runs]
    texts: list[str]
    height: int


class _TabWriter:
    def __init__(
        self, sheet: Any, tab: Tab, styles: Callable[[str], Any], others: dict[str, "_TabWriter"]
    ) -> None:
        self.sheet, self.tab, self.styles, self.others = sheet, tab, styles, others
        self.count = max(len(line.cells) for line in tab.lines)
        self.review = ReviewColumns([line.mark for line in tab.lines])
        self.check_column = self.count + tab.reviewable * self.review.headers.index(CHECK_HEADER)
        self.texts = [_texts(line.cells) for line in tab.lines]
        self.widths = self.column_widths()
        self.rows: list[_Row] = []
        self.last_rows: list[int] = []
        for line, texts in zip(tab.lines, self.texts, strict=True):
            self.rows += self.rows_of(line, texts)
            self.last_rows.append(len(self.rows) - 1)

    def write(self, margins: Margins) -> None:
        sheet, tab = self.sheet, self.tab
        for index, row in enumerate(self.rows):
            self.write_row(index, row)
        marked = [(i, row, row.line.mark) for i, row in enumerate(self.rows) if row.line.mark]
        for number, (index, row, mark) in enumerate(marked):
            check = marks.encode(mark, row.texts, number, len(marked))
            self.write_review_cells(index, row.line.style, check, mark)
        widths = [*self.widths, *(self.review.widths if tab.reviewable else [8] if marked else [])]
        for column, width in enumerate(widths):
            is_hidden = column == self.check_column or column in tab.hidden
            sheet.set_column(column, column, width or UNHIDDEN_WIDTH, None, {"hidden": is_hidden})
        sheet.hide_gridlines(2)
        sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
        if tab.header is not None:
            header = self.last_rows[tab.header]
            sheet.freeze_panes(header + 1, tab.frozen)
            sheet.autofilter(header, 0, self.last_rows[tab.filtered or -1], len(widths) - 1)
            if tab.printed is not None:
                sheet.repeat_rows(header)
        if margins.logo and tab.lines[0].style == "logo":
            picture = {"image_data": io.BytesIO(margins.logo.large), "description": "Logo"}
            sheet.insert_image(0, 0, "logo.png", picture | {"object_position": 2, "y_offset": 4})
        self.set_up_printing(margins)

    def set_up_printing(self, margins: Margins) -> None:
        sheet = self.sheet
        if self.tab.header is None:
            sheet.set_portrait()
        else:
            sheet.set_landscape()
        sheet.set_paper(A3 if sum(self.widths) > WIDEST_ON_A4 else A4)
        sheet.fit_to_pages(1, self.tab.pages)
        if self.tab.printed is None:
            # No setting leaves a tab out of print, but an empty print area does.
            sheet.print_area(len(self.rows) + 1, 0, len(self.rows) + 1, 1)
        else:
            sheet.print_area(0, 0, self.last_rows[self.tab.printed], self.count - 1)
        set_margins(sheet, margins)

    def column_widths(self) -> list[float]:
        """What each column needs, with running text narrowed until the tab suits one page."""
        least, wanted = [self.tab.least_width] * self.count, [0.0] * self.count
        for line, texts in zip(self.tab.lines, self.texts, strict=True):
            for column, text in enumerate(() if line.style in _UNWRAPPED else texts):
                if line.style in ("header", "section"):
                    least[column] = max(least[column], widest_word(text) + 1.5)
                elif len(text) * 1.5 > wanted[column]:
                    wanted[column] = max(wanted[column], *map(text_width, text.split("\n")))
        for column in self.tab.hidden:
            least[column] = wanted[column] = 0
        prose = (self.tab.prose - self.tab.hidden) & set(range(self.count))
        widest = (
            SOLE_PROSE_WIDTH if len(prose) == 1 and self.tab.header is not None else PROSE_WIDTH
        )
        caps = [widest if column in prose else OTHER_WIDTH for column in range(self.count)]
        for column in prose - self.tab.rules if self.tab.rules else ():
            caps[column] = ASIDE_WIDTH
        widths = [
            low and max(low, min(need + 1, cap))
            for low, need, cap in zip(least, wanted, caps, strict=True)
        ]
        if sum(widths) > PAGE_WIDTH:
            widths = self.narrowed(widths, least, prose)
        return [round(width, 1) for width in widths]

    def narrowed(self, widths: list[float], least: list[float], prose: set[int]) -> list[float]:
        """Names stay whole. Widths in step with the root of their text need the fewest lines."""
        rows = [row for row in self.texts if len(row) > 1]
        texts = [" ".join([row[c] for row in rows if len(row) > c]) for c in range(self.count)]
        main = max(self.tab.rules & prose or prose, key=lambda c: len(texts[c]), default=None)
        floors = [min(widest_word(text) + 1, OTHER_WIDTH) for text in texts]
        shares = [len(text) ** 0.5 for text in texts]
        for column in prose:
            floors[column] = 22
        if main is not None:
            # A line that cannot go on in another row has only its width to show its text in.
            floors[main] = 50 if self.tab.splittable else PROSE_WIDTH
            shares[main] *= 1.3

        def scaled(widest: int) -> list[float]:
            wishes = (widest * share / max(shares) for share in shares)
            bounds = zip(least, floors, wishes, widths, strict=True)
            return [max(low, min(max(floor, wish), most)) for low, floor, wish, most in bounds]

        return scaled(
            bisect_left(range(400), True, key=lambda n: math.fsum(scaled(n)) >= PAGE_WIDTH)
        )

    def rows_of(self, line: Line, texts: list[str]) -> Iterator[_Row]:
        if line.style in _UNWRAPPED:
            yield _Row(line, line.cells, texts, _UNWRAPPED[line.style])
            return
        shown = (pair for pair in zip(texts, self.widths, strict=False) if pair[1])
        height = max(starmap(wrapped_lines, shown), default=1)
        if line.style == "header" and height < 3:
            height += 1  # Room for the filter buttons.
        if height <= MOST_LINES or not self.tab.splittable:
            yield _Row(line, line.cells, texts, height)
            return
        pieces = [
            list(_split(cell, split_to_fit(text, width, MOST_LINES)))
            for cell, text, width in zip(line.cells, texts, self.widths, strict=False)
        ]
        # What names the line is repeated, so that its rows stay together in a sort or a filter.
        names = [c for c, text in enumerate(texts) if text][: max(self.tab.frozen, 1)]
        for number in range(max(map(len, pieces))):
            cells = [parts[number] if number < len(parts) else [] for parts in pieces]
            for column in (c for c in names if number and not cells[c]):
                name = texts[column][:40]
                cells[column] = [("plain", f"{name} (continued)" if column == names[-1] else name)]
            texts_now = _texts(cells)
            yield _Row(line, cells, texts_now, max(map(wrapped_lines, texts_now, self.widths)))

    def write_row(self, index: int, row: _Row) -> None:
        sheet, line = self.sheet, row.line
        height = max(row.height, self.review.height(line.mark))
        sheet.set_row(index, min(MOST_POINTS, round(height * LINE_POINTS + PADDING_POINTS, 1)))
        for column, runs in enumerate(row.cells):
            if line.style == "body" and column == self.tab.frozen - 1 and len(runs) == 1:
                runs = [(font if font in _MARKS else "name", text) for font, text in runs]
            self.write_cell(index, column, runs, "review" if column in line.asked else line.style)
        if link := line.link or line.point:
            name, number = link
            first = self.others[name].last_rows[number - 1] + 1 if number else 0
            target = f"internal:'{name}'!A{first + 1}"
            column, style = (self.tab.frozen - 1, "point") if line.point else (0, line.style)
            sheet.write_url(index, column, target, self.styles(f"{style} link"), row.texts[column])

    def write_review_cells(self, index: int, style: str, check: str, mark: marks.Mark) -> None:
        if not self.tab.reviewable or style in _UNWRAPPED:
            self.sheet.write_string(index, self.check_column, check, self.styles("plain"))
            return
        if style == "header":
            titles = (f"{h} {check}" if h == CHECK_HEADER else h for h in self.review.headers)
            cells = [(title, "review header") for title in titles]
        else:
            cells = [(text, "review") for text in self.review.texts(mark)]
            cells += [(check, "plain"), (mark.row_id, "plain")]
        for column, (text, name) in enumerate(cells, self.count):
            self.write_cell(index, column, [("plain", text)] if text else [], name)

    def write_cell(self, row: int, column: int, runs: Runs, style: str) -> None:
        sheet, styles = self.sheet, self.styles
        if len(runs) == 1 and runs[0][1].startswith("<r>"):
            # XlsxWriter would take such text for its own markup, unless it comes in runs.
            runs = [(runs[0][0], "<"), (runs[0][0], runs[0][1][1:])]
        if len(runs) == 1 and style == "body":
            style = f"{style} {runs[0][0]}"
        if len(runs) > 1:
            parts = (x for font, text in runs for x in (styles(font), text))
            sheet.write_rich_string(row, column, *parts, styles(style))
        elif runs and runs[0][1]:
            sheet.write_string(row, column, runs[0][1], styles(style))
        else:
            sheet.write_blank(row, column, None, styles(style))


def _texts(cells: list[Runs]) -> list[str]:
    return ["".join([text for _, text in runs]) for runs in cells]


def _split(runs: Runs, ends: list[int]) -> Iterator[Runs]:
    """The runs, cut after each of these numbers of characters."""
    pending, position = list(reversed(runs)), 0
    for end in ends:
        piece: Runs = []
        while pending and position < end:
            font, text = pending.pop()
            if rest := text[end - position :]:
                pending.append((font, rest))
            piece.append((font, text[: end - position]))
            position += len(piece[-1][1])
        if piece and piece[-1][1].endswith("\n"):
            font, text = piece.pop()
            piece += [(font, text[:-1])] if text[:-1] else []
        yield piece
