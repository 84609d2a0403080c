"""Writing tabs of phrases as a workbook in which all text is text, and all of it shows."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

import xlsxwriter

from yamaa_docs.prose.phrase import Exact, Name, Phrase, lines, printable
from yamaa_docs.render import rowmarks
from yamaa_docs.render.measure import split_to_fit, text_width, wrapped_lines
from yamaa_docs.render.rowmarks import REVIEW_HEADERS

LINE_POINTS, PADDING_POINTS, MOST_POINTS = 13.2, 4, 409
MOST_LINES = int((MOST_POINTS - PADDING_POINTS) / LINE_POINTS)
REVIEW_WIDTHS = (36, 28, 11, 8, 30)
CONTINUED = "(continued)"
PROSE_WIDTH, OTHER_WIDTH, PAGE_WIDTH = 85, 30, 175

_FONT = {"font_name": "Calibri", "font_size": 10}
_CELL = _FONT | {"text_wrap": True, "valign": "top", "align": "left", "num_format": "@"}
_RULED = _CELL | {"border": 1, "border_color": "#BFC7D1"}
_STYLES: dict[str, dict[str, Any]] = {
    "body": _RULED,
    "key": _RULED | {"bold": True},
    "header": _RULED | {"bold": True, "font_color": "#FFFFFF", "bg_color": "#1F3A5F"},
    "section": _RULED | {"bold": True, "font_color": "#1F3A5F", "bg_color": "#DCE6F2"},
    "title": _FONT | {"bold": True, "font_size": 16, "font_color": "#1F3A5F", "valign": "vcenter"},
    "link": _RULED | {"font_color": "#0B57D0", "underline": 1},
    "review": _RULED | {"bg_color": "#FFFBEB"},
    "review header": _RULED | {"bold": True, "bg_color": "#FDE9A9"},
}
_FONTS: dict[str, dict[str, Any]] = {
    "plain": {},
    "name": {"bold": True},
    "exact": {"font_color": "#0B6B3A"},
    "removed": {"font_color": "#B3261E", "font_strikeout": True},
    "added": {"font_color": "#0B57D0", "underline": 1},
}
_STYLES |= {name: _FONT | font for name, font in _FONTS.items()}
_STYLES |= {f"body {name}": _RULED | font for name, font in _FONTS.items() if font}

# Runs of text, each with the name of its font.
type Runs = list[tuple[str, str]]


class Line(NamedTuple):
    """One row. `link` names the tab that its first cell leads to."""

    cells: list[Runs]
    style: str = "body"
    mark: rowmarks.Mark | None = None
    link: str | None = None


@dataclass
class Tab:
    """`header` is the index of the line that is frozen, filtered and repeated in print.

    The first `frozen` columns name a row, and `prose` are those of running text. A tab that is
    `reviewable` gets columns for comments. One that is not `splittable` keeps each line to one row.
    """

    name: str
    lines: list[Line]
    prose: set[int] = field(default_factory=set)
    header: int | None = 0
    filtered: int | None = None
    frozen: int = 1
    reviewable: bool = False
    splittable: bool = True


def runs_of(phrase: Phrase) -> Runs:
    if len(phrase) == 1 and isinstance(phrase[0], str):
        return [("plain", printable(phrase[0]))]
    runs: Runs = []
    for number, line in enumerate(lines(phrase)):
        for part in ("\n" * bool(number) + line.indent, *line.parts):
            font = (
                "name"
                if isinstance(part, Name)
                else "exact"
                if isinstance(part, Exact)
                else "plain"
            )
            text = printable(part if isinstance(part, str) else part.text)
            if runs and runs[-1][0] == font:
                runs[-1] = font, runs[-1][1] + text
            elif text:
                runs.append((font, text))
    return runs


def write_workbook(tabs: list[Tab], title: str, footer: str) -> bytes:
    content = io.BytesIO()
    book = xlsxwriter.Workbook(content, {"in_memory": True})
    book.set_properties(
        {"title": printable(title)[:250], "author": "yamaa-docs", "created": datetime(2000, 1, 1)}
    )
    styles = {name: book.add_format(style) for name, style in _STYLES.items()}
    for tab in tabs:
        _TabWriter(book.add_worksheet(tab.name), tab, styles).write(title, footer)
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


class _TabWriter:
    def __init__(self, sheet: Any, tab: Tab, styles: dict[str, Any]) -> None:
        self.sheet, self.tab, self.styles = sheet, tab, styles
        self.count = max(len(line.cells) for line in tab.lines)
        self.texts = [
            ["".join([text for _, text in cell]) for cell in line.cells] for line in tab.lines
        ]
        self.widths = self.column_widths()
        self.row = 0

    def write(self, title: str, footer: str) -> None:
        sheet, tab = self.sheet, self.tab
        last_rows = []
        for line, texts in zip(tab.lines, self.texts, strict=True):
            for cells, height in self.rows_of(line, texts):
                self.write_row(line, cells, height)
            last_rows.append(self.row - 1)
        widths = [*self.widths, *(REVIEW_WIDTHS if tab.reviewable else [8])]
        hidden = self.count + (REVIEW_HEADERS.index("Row check") if tab.reviewable else 0)
        for column, width in enumerate(widths if tab.splittable else self.widths):
            sheet.set_column(column, column, width, None, {"hidden": column == hidden})
        sheet.hide_gridlines(2)
        sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
        if tab.header is not None:
            header = last_rows[tab.header]
            sheet.freeze_panes(header + 1, tab.frozen)
            has_marks = any(line.mark for line in tab.lines)
            last_column = len(widths) - 1 if has_marks else self.count - 1
            sheet.autofilter(header, 0, last_rows[tab.filtered or -1], last_column)
            sheet.repeat_rows(header)
        self.set_up_printing(title, footer)

    def set_up_printing(self, title: str, footer: str) -> None:
        sheet = self.sheet
        sheet.set_landscape()
        sheet.set_paper(9)
        sheet.fit_to_pages(1, 0)
        sheet.set_margins(0.4, 0.4, 0.7, 0.7)
        sheet.print_area(0, 0, self.row - 1, self.count - 1)
        sheet.set_header(f"&L{_in_margin(title)}&R&A")
        sheet.set_footer(f"&L{_in_margin(footer)}&RPage &P of &N")

    def column_widths(self) -> list[float]:
        """What each column needs, with running text narrowed until the tab suits one page."""
        least, wanted = [4.0] * self.count, [0.0] * self.count
        for line, texts in zip(self.tab.lines, self.texts, strict=True):
            for column, text in enumerate(texts if line.style != "title" else ()):
                if line.style in ("header", "section"):
                    # Headers wrap between words, beside the filter button.
                    least[column] = max(
                        least[column], *(text_width(word) + 3 for word in text.split() or [""])
                    )
                elif len(text) * 1.5 > wanted[column]:
                    wanted[column] = max(wanted[column], *map(text_width, text.split("\n")))
        prose = self.tab.prose
        caps = [PROSE_WIDTH if column in prose else OTHER_WIDTH for column in range(self.count)]
        widths = [
            max(low, min(need + 1, cap)) for low, need, cap in zip(least, wanted, caps, strict=True)
        ]
        for cap in (70, 60, 50, 42, 36, 30, 26, 22):
            if sum(widths) > PAGE_WIDTH:
                main = max(prose & set(range(self.count)), key=self.amount_of_text, default=None)
                widths = [
                    max(least[c], min(width, max(cap, 55) if c == main else cap))
                    for c, width in enumerate(widths)
                ]
        return [round(width, 1) for width in widths]

    def amount_of_text(self, column: int) -> int:
        return sum(len(texts[column]) for texts in self.texts if column < len(texts))

    def rows_of(self, line: Line, texts: list[str]) -> Iterator[tuple[list[Runs], int]]:
        """The line with its height in lines, over several rows if one cannot be tall enough."""
        padding = 2 if line.style == "header" else 0
        heights = [
            wrapped_lines(text, width - padding)
            for text, width in zip(texts, self.widths, strict=False)
        ]
        if (
            line.style == "title"
            or max(heights, default=1) <= MOST_LINES
            or not self.tab.splittable
        ):
            yield line.cells, 2 if line.style == "title" else max(heights, default=1)
            return
        pieces = [
            list(_split(cell, split_to_fit(text, width, MOST_LINES)))
            for cell, text, width in zip(line.cells, texts, self.widths, strict=False)
        ]
        for number in range(max(map(len, pieces))):
            cells = [parts[number] if number < len(parts) else [] for parts in pieces]
            name = max(self.tab.frozen - 1, 0)
            if number and not cells[name]:
                cells[name] = [("plain", f"{texts[name][:40]} {CONTINUED}")]
            shown = ("".join(text for _, text in cell) for cell in cells)
            yield cells, max(map(wrapped_lines, shown, self.widths))

    def write_row(self, line: Line, cells: list[Runs], height: int) -> None:
        sheet, row = self.sheet, self.row
        sheet.set_row(row, min(MOST_POINTS, round(height * LINE_POINTS + PADDING_POINTS, 1)))
        is_body = line.style == "body"
        for column, runs in enumerate(cells):
            is_name = is_body and column == self.tab.frozen - 1
            self.write_cell(column, runs, "key" if is_name else line.style)
        if line.link:
            text = "".join(text for _, text in cells[0])
            sheet.write_url(row, 0, f"internal:'{line.link}'!A1", self.styles["link"], text)
        if line.mark and cells:
            check = rowmarks.encode(line.mark, ["".join([t for _, t in runs]) for runs in cells])
            self.write_review_cells(line, check)
        self.row += 1

    def write_review_cells(self, line: Line, check: str) -> None:
        assert line.mark
        if not self.tab.reviewable or line.style == "title":
            column = self.count + (REVIEW_HEADERS.index("Row check") if self.tab.reviewable else 0)
            self.sheet.write_string(self.row, column, check, self.styles["plain"])
            return
        if line.style == "header":
            cells = [(header, "review header") for header in REVIEW_HEADERS]
        else:
            fill = "review" if line.style == "body" else line.style
            cells = [*[("", fill)] * 3, (check, "plain"), (printable(line.mark.row_id), "plain")]
        for column, (text, style) in enumerate(cells, self.count):
            self.write_cell(column, [("plain", text)] if text else [], style)

    def write_cell(self, column: int, runs: Runs, style: str) -> None:
        sheet, styles, row = self.sheet, self.styles, self.row
        if len(runs) == 1 and runs[0][1].startswith("<r>"):
            # XlsxWriter would take such text for its own markup, unless it comes in runs.
            runs = [(runs[0][0], "<"), (runs[0][0], runs[0][1][1:])]
        if len(runs) == 1 and runs[0][0] != "plain" and style == "body":
            style = f"body {runs[0][0]}"
        if len(runs) > 1:
            sheet.write_rich_string(
                row,
                column,
                *(x for font, text in runs for x in (styles[font], text)),
                styles[style],
            )
        elif runs and runs[0][1]:
            sheet.write_string(row, column, runs[0][1], styles[style])
        elif style != "title":
            sheet.write_blank(row, column, None, styles[style])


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


def _in_margin(text: str) -> str:
    return " ".join(printable(text).split())[:110].replace("&", "&&")
