"""The tab of a study's dataset that shows its changes since a release."""

from typing import NamedTuple

from markupsafe import Markup

from yamaa_docs.book.books import Book
from yamaa_docs.book.marked_sheets import in_words, tally
from yamaa_docs.book.since import since_release
from yamaa_docs.formats.html import sheet_html


class ChangesView(NamedTuple):
    """Each sheet has its name, its counts in words, and its table."""

    release: str
    note: str
    sheets: list[tuple[str, str, Markup]]


def changes_view(book: Book) -> ChangesView | None:
    if not (found := since_release(book)):
        return None
    sheets = [(s.name, in_words(tally(s)), sheet_html(s, "", {})) for s in found.sheets]
    return ChangesView(found.release, found.note, sheets)
