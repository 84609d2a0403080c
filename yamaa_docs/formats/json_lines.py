"""A book as JSON, one line for each dataset."""

import json
import os

from yamaa_docs.book.books import Book
from yamaa_docs.book.document import Document
from yamaa_docs.support.problems import relative


def json_files(book: Book) -> dict[str, bytes]:
    lines = b"".join(map(_line, book.accepted))
    return {f"{book.name}.json": lines} if lines else {}


def _line(document: Document) -> bytes:
    """The path leads from the working folder to the spec, in the form that it was asked for."""
    path, options = document.entry.path, document.options
    is_absolute = all(map(os.path.isabs, options.sources)) and not path.is_relative_to(options.root)
    line = {
        "path": path.as_posix() if is_absolute else relative(path, options.root),
        "domain": document.domain,
        "sheets": [sheet.as_text() for sheet in document.sheets],
    }
    return json.dumps(line).encode() + b"\n"
