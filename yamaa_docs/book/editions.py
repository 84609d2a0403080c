"""What git says of each study's releases, read before any book is worded."""

import functools
import os
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from yamaa_docs.book.books import Book
from yamaa_docs.book.document import Document
from yamaa_docs.book.edition import Edition
from yamaa_docs.book.papers import Papers
from yamaa_docs.history.git import Repository
from yamaa_docs.history.releases import Tags
from yamaa_docs.history.shelf import Shelf, Wanted
from yamaa_docs.spec.references import from_disk
from yamaa_docs.support.problems import InputError, relative
from yamaa_docs.support.repository import repository_of


def with_editions(books: list[Book], since: str | None = None) -> list[Book]:
    """Each study with its releases, and each book with the revision that `since` names."""
    shelf_of = functools.cache(lambda top: Shelf(top, functools.cache(from_disk), _listed, Papers))
    with ExitStack() as stack:

        @functools.cache
        def tags_of(root: Path) -> Tags:
            repository = stack.enter_context(Repository(root))
            return Tags(repository, books[0].options.store, Papers)

        def read(book: Book) -> Book:
            unit, root = book.unit, repository_of(book.unit.folder)
            if since is not None and root is None:
                raise InputError(unit.path, "--since needs the specs to be in a git repository.")
            has_settings = not unit.benchmark and any(entry.project for entry in unit.entries)
            if not (has_settings or since is not None):
                return book
            top = root or unit.root
            wanted = _wanted(book, top)
            edition = Edition(top, shelf_of(top).held(wanted))
            if root and since is not None:
                edition = replace(edition, since=tags_of(root).at(since, wanted))
            if root and unit.is_study:
                try:
                    edition = replace(edition, line=tags_of(root).line_of(wanted))
                except InputError:  # Reading the specs' history has already said why.
                    edition = replace(edition, is_unknown=True)
                documents = [_with_own_tags(document, edition) for document in book.documents]
                book = replace(book, documents=documents)
            return replace(book, edition=edition)

        return list(map(read, books))


def _wanted(book: Book, root: Path) -> Wanted:
    def names(d: Document) -> tuple[tuple[str, str | None], ...]:
        project = d.entry.project
        now = relative(d.entry.path, root), relative(project, root) if project else None
        former = ((revision.entry, revision.project) for revision in reversed(d.past.revisions))
        return tuple(dict.fromkeys([now, *former]))

    specs = tuple(map(names, book.documents))
    if not book.unit.is_study:
        return Wanted(specs=specs)
    former = (project for own in specs for _, project in own if project)
    return Wanted(tuple(dict.fromkeys([relative(book.unit.path, root), *former])))


def _with_own_tags(document: Document, edition: Edition) -> Document:
    """A version is not named after another study's tags, or another model's."""
    own = {one.tag.name for one in edition.only([document.entry.path]).line.releases}
    revisions = [
        revision._replace(tags=tuple(tag for tag in revision.tags if tag in own))
        for revision in document.past.revisions
    ]
    return replace(document, past=replace(document.past, revisions=revisions, tagged=None))


def _listed(folder: Path) -> list[Path]:
    return list(folder.iterdir()) if os.path.isdir(folder) else []
