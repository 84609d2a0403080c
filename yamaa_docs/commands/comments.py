"""`yamaa-docs comments`: what reviewers wrote, and where to act on it."""

import functools
import os
from dataclasses import replace
from pathlib import Path

import click

from yamaa_docs.book.document import Document
from yamaa_docs.book.gathering import gather
from yamaa_docs.options import Options
from yamaa_docs.prose.phrase import plain, printable
from yamaa_docs.roundtrip.marks import Mark
from yamaa_docs.roundtrip.returned import Remark, read_remarks
from yamaa_docs.roundtrip.tracing import Tracer, differing
from yamaa_docs.support.counting import counted
from yamaa_docs.support.problems import InputError, Problem, relative
from yamaa_docs.support.repository import repository_of


def comments(options: Options, workbooks: tuple[Path, ...]) -> list[Problem]:
    problems, specs = [], _Specs(options)
    for workbook in workbooks:
        try:
            remarks = read_remarks(workbook)
        except InputError as error:
            problems.append(error.problem)
            continue
        reports = [lines for remark in remarks if (lines := _lines(remark, specs, workbook))]
        click.echo(printable(f"{workbook}: {counted(len(reports), 'comment')}"))
        for lines in reports:
            click.echo("\n" + "\n".join(map(printable, lines)))
    return problems


class _Specs:
    """The current documents behind returned rows."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self.documents = functools.cache(self._documents)
        self.tracer = functools.cache(Tracer)

    def find(self, mark: Mark, workbook: Path) -> Document | None:
        """By the path that the workbook recorded, from here or from around the workbook."""
        domain, root = mark.domain, self.options.root
        if self.options.sources:
            fitting = [d for d in self.documents(self.options.sources) if d.domain == domain]
            return next(
                (d for d in fitting if d.path == mark.spec),
                fitting[0] if len(fitting) == 1 else None,
            )
        for base in (repository_of(root) or root, root, *workbook.resolve().parents):
            path = base / mark.spec
            if ".." not in path.parts and path.is_relative_to(base) and os.path.isfile(path):
                return next((d for d in self.documents((str(path),)) if d.domain == domain), None)
        return None

    def _documents(self, sources: tuple[str, ...]) -> list[Document]:
        try:
            books, _ = gather(replace(self.options, sources=sources))
        except InputError:  # The comments are listed all the same, each saying so.
            return []
        return [document for book in books for document in book.read().accepted]


def _lines(remark: Remark, specs: _Specs, workbook: Path) -> list[str]:
    """Nothing, if all of a row's unchecked text proves to be the spec's."""
    mark = remark.mark
    document = specs.find(mark, workbook) if mark.row_id else None
    place, notes, entries = f"{mark.file}:{mark.line}" if mark.file else "", [], remark.entries
    kind, _, name = mark.key.partition("/")
    # With no spec to compare with, the warning about the sheet has to do.
    if document:
        tracer = specs.tracer(document)
        found = tracer.find(remark)
        entries = [*entries, *differing(remark.unchecked, found)]
        file, line = tracer.place(found)
        place = f"{relative(Path(file), specs.options.root)}:{line}"
        notes = [f"Changed since: {words}" for words in tracer.changes(remark, found)]
        name = plain(found.row.cells[0]) if found and kind == "dataset" else name
    elif mark.row_id:
        notes = ["The spec is refused or was not found. If it has moved, name it with --source."]
    if not entries:
        return []
    about = (
        f"{mark.domain}.{name}" if kind == "variable" else f"{mark.domain} {kind} {name}".strip()
    )
    where = f"[{remark.sheet}, row {remark.row}]" if remark.row else f"[{remark.sheet}]"
    said = (f"{title}: {text}" for title, text in entries)
    return [
        "  ".join(filter(None, [about, place, where])),
        *("  " + "\n    ".join(line.splitlines()) for line in (*said, *notes)),
    ]
