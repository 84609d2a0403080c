"""The formats that a book can be exported in."""

import pkgutil
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from yamaa_docs.book.books import Book


def p21_file(name: str, model: str) -> str:
    return f"{name}-{model.lower()}-p21.xlsx"


class Format(NamedTuple):
    """`drawer` names the function that gives a book's files, so that it is imported only if used.

    `workbooks` are the files that a refusal withholds. `lister` names what lists the books, for a
    format that is a site.
    """

    drawer: str
    workbooks: tuple[str, ...] = ()
    lister: str = ""
    needs_history: bool = True
    needs_whole: bool = False
    is_printed: bool = False
    can_mark: bool = False

    def withheld(self, book: "Book") -> list[str]:
        """Names that have a model in them already are not changed for a book of one model."""
        if self.workbooks == _P21_FILES and book.model:
            return [p21_file(book.unit.name, book.model)]
        return [name.format(book.name) for name in self.workbooks]

    def draw(self, book: "Book") -> dict[str, bytes]:
        return _found(self.drawer)(book)

    def draw_index(self, books: "list[Book]") -> dict[str, bytes]:
        return _found(self.lister)(books)


def _found(name: str) -> Callable[..., dict[str, bytes]]:
    function: Callable[..., dict[str, bytes]] = pkgutil.resolve_name(f"{__package__}.{name}")
    return function


_P21_FILES = tuple(p21_file("{0}", model) for model in ("SDTM", "SEND", "ADaM"))
FORMATS = {
    "xlsx": Format("xlsx.workbook:review_files", ("{0}.xlsx",), needs_whole=True, can_mark=True),
    "p21": Format("xlsx.workbook:p21_files", _P21_FILES, needs_history=False, needs_whole=True),
    "md": Format("markdown_pages:page_files", ("{0}/{0}.xlsx",), "markdown_pages:index_file"),
    "json": Format("json_lines:json_files", is_printed=True),
}
