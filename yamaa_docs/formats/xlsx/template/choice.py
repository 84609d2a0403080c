"""Whether a study has a template. This alone is imported when it has none."""

from collections.abc import Callable
from pathlib import Path

from yamaa_docs.book.books import Book
from yamaa_docs.book.chapters import Chapter, Cover
from yamaa_docs.spec.project import read_project
from yamaa_docs.support.files import content_hash, normal

type Draw = Callable[[Cover, list[Chapter]], bytes]


def template_file(book: Book) -> Path | None:
    template = read_project(book.unit.path).settings.template if book.unit.is_study else None
    return normal(book.unit.path.parent / template.file.replace("\\", "/")) if template else None


def template_hash(book: Book) -> str:
    return content_hash(path) if (path := template_file(book)) else ""


def as_delivered(book: Book, draw: Draw, cover: Cover, chapters: list[Chapter]) -> bytes:
    """The workbook that `draw` gives, moved into the study's template if it has one."""
    if not (path := template_file(book)):
        return draw(cover, chapters)
    from yamaa_docs.formats.xlsx.template.filling import filled

    return filled(path, read_project(book.unit.path), draw, cover, chapters)
