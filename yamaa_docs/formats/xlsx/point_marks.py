"""The mark on a variable's name that leads to its point to confirm."""

from yamaa_docs.book.chapters import Chapter
from yamaa_docs.book.point_rows import marks_of
from yamaa_docs.book.sheet import Placement, Sheet
from yamaa_docs.formats.xlsx.writer import Tab


def mark_points(tab: Tab, sheet: Sheet, chapters: list[Chapter]) -> None:
    """The tab's lines are still the sheet's header and its rows."""
    for chapter in chapters if sheet.placement is Placement.MAIN else ():
        if not (marks := marks_of(chapter.sheet)):
            continue
        lines = {id(row): number for number, row in enumerate(chapter.sheet.rows, 1)}
        for number, row in enumerate(sheet.rows, 1):
            if point := marks.get((row.owner, row.subject)):
                link = chapter.name, lines[id(point)]
                tab.lines[number] = tab.lines[number]._replace(point=link)
