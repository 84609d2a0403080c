"""One model of a study, such as its SDTM, as a book of its own."""

from dataclasses import replace
from pathlib import Path

from yamaa_docs.book.books import Book
from yamaa_docs.book.document import Document
from yamaa_docs.spec.lineage import output_of
from yamaa_docs.spec.project import read_project
from yamaa_docs.spec.references import dependencies, from_disk, producers_of
from yamaa_docs.support.problems import Problem


def has_model(book: Book, model: str) -> bool:
    """Any book but a study goes by its main dataset. If that is refused, it may be of any."""
    if book.unit.is_study:
        return model in read_project(book.unit.path).members.values()
    main = book.documents[-1]
    return not main.is_accepted or main.dataset.model == model


def narrowed(book: Book) -> Book:
    """A study that has been read whole, with only the datasets and problems of its `model`."""
    unit, model = book.unit, book.model
    listed = {path for path, its in read_project(unit.path).members.items() if its == model}
    own = [document for document in book.documents if document.entry.path in listed]
    others = [document for document in book.documents if document not in own]
    theirs = _files(others) - _files(own)
    problems = [p for p in book.of_whole if Path(p.file) not in theirs]
    problems += (p for other in others if not other.is_accepted for p in _if_read(other, own))
    entries = tuple(document.entry for document in own)
    return replace(
        book,
        unit=replace(unit, entries=entries, whole=len(own) == len(listed)),
        documents=own,
        of_whole=problems,
        edition=book.edition.of_model(model),
        beside=[other.loaded for other in others if other.is_accepted],
    )


def _files(documents: list[Document]) -> set[Path]:
    return {path for d in documents for path in dependencies(d.entry.path, None, from_disk)}


def _if_read(refused: Document, readers: list[Document]) -> list[Problem]:
    """Its problems, if an input names it as its schema or has the path of its output."""
    spec, outputs = refused.entry.path, set(output_of(refused.loaded))
    is_read = any(
        spec in producers_of(reader.entry.path)
        or outputs.intersection(reader.loaded.files("input_data").values())
        for reader in readers
    )
    return refused.problems if is_read else []
