"""A book as a workbook for review, or as Pinnacle 21 specs."""

import math

from yamaa_docs.book.books import Book
from yamaa_docs.book.chapters import Chapter, Cover, of_page, of_study
from yamaa_docs.book.p21 import p21_sheets
from yamaa_docs.book.sheet import Placement, Role, Sheet
from yamaa_docs.formats.table import p21_file
from yamaa_docs.formats.xlsx.margins import Margins
from yamaa_docs.formats.xlsx.point_marks import mark_points
from yamaa_docs.formats.xlsx.template.choice import as_delivered
from yamaa_docs.formats.xlsx.writer import Line, Tab, runs_of, tab_names, write_workbook
from yamaa_docs.prose.phrase import Exact, Name, Words, say
from yamaa_docs.roundtrip.marking import mark_of
from yamaa_docs.roundtrip.marks import CONTENTS, COVER, LEGEND, Mark
from yamaa_docs.spec.lineage import Lineage
from yamaa_docs.spec.project import read_project

LONGEST_HEADING, LONGEST_SUMMARY = 60, 150
# As many lines as one page holds in print no smaller than that of the tables.
MOST_ON_COVER = 62
_LEGEND: list[tuple[str, Words]] = [
    (
        "Names",
        say("Variables and input fields are bold: ", Name("AGE"), ", ", Name("DM.SEX"), "."),
    ),
    (
        "Values",
        say(
            "Text is in quotation marks and numbers are not: ", Exact('"Y"'), ", ", Exact("65"), "."
        ),
    ),
    ("Missing", 'No value. It is not the same as empty text or the text "NA".'),
    ("Stops the run", "No dataset is produced until the data or the spec is corrected."),
    ("(inferred)", "The spec declares no origin, and this one follows from the rule."),
    (
        "Author's method",
        "Free text from the spec. Where it differs from the rule above it, the rule is what runs.",
    ),
    (
        "Commenting",
        "Type in the yellow columns to the right of each table, or add a note to any cell. You may "
        "sort, filter, insert rows and columns, and type over a rule to propose a change. Keep the "
        "Row ID column and the hidden one beside it. Words that you strike through are read as a "
        "proposed deletion. The yellow columns and the sheets for programmers are not printed. To "
        "answer an earlier comment, type under its Response; to close it, make its Status Closed. "
        "Where a row has several, start your line with the comment's ID, or use the Comment log.",
    ),
]


def review_files(book: Book) -> dict[str, bytes]:
    if not book.is_deliverable:
        return {}
    cover, chapters = (of_study if book.unit.is_study else of_page)(book)
    return {f"{book.name}.xlsx": as_delivered(book, workbook, cover, chapters)}


def p21_files(book: Book) -> dict[str, bytes]:
    """One for each model. Headers are in row 1 and nothing is added, for other programs to read."""
    if not book.is_deliverable:
        return {}
    name, through, files = book.unit.name, book.documents[-1].entry.project, {}
    project, lineage = (
        read_project(through) if through else None,
        Lineage([*book.beside, *book.loaded]),
    )
    for model in dict.fromkeys(document.dataset.model for document in book.documents):
        datasets = [d.prose for d in book.documents if d.dataset.model == model]
        tabs = [
            _tab(s.name, s, is_reviewed=False)
            for s in p21_sheets(model, datasets, project, lineage)
        ]
        files[p21_file(name, model)] = write_workbook(tabs, f"{name} {model} specification")
    return files


def workbook(cover: Cover, chapters: list[Chapter]) -> bytes:
    # A sheet keeps its name even if a dataset is called the same.
    order = sorted(range(len(chapters)), key=lambda index: bool(chapters[index].heading))
    names = dict(zip(order, tab_names([chapters[i].name for i in order], (COVER,)), strict=True))
    chapters = [chapter._replace(name=names[index]) for index, chapter in enumerate(chapters)]
    lines = [
        *([_line("", style="logo")] if cover.logo else []),
        _heading(cover.heading),
        *(_line(title, words) for title, words in cover.facts if words),
        _line(),
        _line(CONTENTS, "", style="section"),
        *(_line(chapter.name, chapter.purpose, link=(chapter.name, 0)) for chapter in chapters),
        _line(),
        _line(LEGEND, "", style="section"),
        *(_line(*entry) for entry in _LEGEND),
    ]
    front = Tab(COVER, lines, {1}, header=None, pages=math.ceil(len(lines) / MOST_ON_COVER))
    tabs = [front, *(_chapter_tab(one, chapters) for one in chapters)]
    margins = Margins(cover.header or cover.heading, cover.footer, cover.notice, cover.logo)
    return write_workbook(tabs, cover.heading, margins)


def _line(
    *cells: Words,
    style: str = "body",
    mark: Mark | None = None,
    link: tuple[str, int] | None = None,
) -> Line:
    """A line with no cells stays wholly empty, which is what ends a table for a sort."""
    runs = [runs_of(say(cell)) for cell in cells]
    if mark and (struck := [text for cell in runs for font, text in cell if font == "removed"]):
        mark = mark._replace(struck=tuple(struck))
    return Line(runs, style, (mark or Mark()) if cells else None, link)


def _heading(text: str, style: str = "title", longest: int = LONGEST_HEADING) -> Line:
    """It does not wrap, so a long one is cut short. Its words are also in a cell below."""
    text = " ".join(text.split())
    return _line(text if len(text) <= longest else f"{text[: longest - 1]}…", style=style)


def _tab(name: str, sheet: Sheet, is_reviewed: bool = True) -> Tab:
    lines = [_line(*sheet.headers, style="header")]
    for row in sheet.rows:
        asked = (index for index, column in enumerate(sheet.columns) if column.id in row.asked)
        lines.append(_line(*row.cells, mark=mark_of(row))._replace(asked=tuple(asked)))
    tab = Tab(name, lines if is_reviewed else [line._replace(mark=None) for line in lines])
    tab.prose = {index for index, column in enumerate(sheet.columns) if column.is_running}
    tab.rules = {index for index, column in enumerate(sheet.columns) if column.role is Role.RULE}
    if sheet.placement is Placement.MAIN and _is_outweighed(tab):
        tab.rules = set()
    tab.frozen, tab.reviewable, tab.splittable = sheet.frozen, is_reviewed, is_reviewed
    tab.least_width = 17 if sheet.is_form else tab.least_width
    if is_reviewed and not sheet.is_form:
        tab.hidden = {i for i, column in enumerate(sheet.columns) if not sheet.is_filled(column)}
    if sheet.placement is Placement.APPENDIX:
        tab.printed = None
    if sheet.instructions:
        tab.filtered = len(sheet.rows)
        tab.lines += [_line(), *(_line(text, style="note") for text in sheet.instructions)]
    return tab


def _is_outweighed(tab: Tab) -> bool:
    """Where most rules are plain copies, the widest column is better spent on the other text."""
    sizes = {c: sum(len(t) for line in tab.lines for _, t in line.cells[c]) for c in tab.prose}
    return any(sizes[rule] < max(sizes.values()) for rule in tab.rules)


def _chapter_tab(chapter: Chapter, chapters: list[Chapter]) -> Tab:
    """Below a dataset's variables are links to its rows on the sheets that a study shares."""
    tab = _tab(chapter.name, chapter.sheet)
    mark_points(tab, chapter.sheet, chapters)
    if not chapter.heading:
        return tab
    owner, links = chapter.sheet.rows[0].owner, list[Line]()
    for other in (other for other in chapters if not other.heading):
        own = (number for number, row in enumerate(other.sheet.rows, 1) if row.owner is owner)
        if other.sheet.is_joined and (first := next(own, None)):
            links.append(_line(f"More on: {other.name}", style="note", link=(other.name, first)))
    summary = " | ".join(filter(None, [chapter.notice, chapter.summary]))
    above = [_heading(chapter.heading), _heading(summary, "note", LONGEST_SUMMARY)]
    tab.header = len(above)
    tab.filtered = tab.printed = tab.header + len(chapter.sheet.rows)
    tab.lines = [*above, *tab.lines, _line(), *links]
    return tab
