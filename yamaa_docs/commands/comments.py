"""`yamaa-docs comments`: what reviewers wrote, and where to act on it."""

import functools
from dataclasses import replace
from pathlib import Path

import click

from yamaa_docs.commands.returned import Remark, read_remarks
from yamaa_docs.document import Document, gather, open_document
from yamaa_docs.options import Options
from yamaa_docs.prose.phrase import counted, plain, printable
from yamaa_docs.render.rowmarks import Mark
from yamaa_docs.render.workbook import meaning_of, row_id
from yamaa_docs.sheets.table import Row, Sheet
from yamaa_docs.spec.discover import repository_of
from yamaa_docs.support.problems import InputError, Problem, relative


def comments(options: Options, workbooks: tuple[Path, ...]) -> list[Problem]:
    problems, specs = [], _Specs(options)
    for workbook in workbooks:
        try:
            remarks = read_remarks(workbook)
        except InputError as error:
            problems.append(error.problem)
            continue
        click.echo(f"{workbook}: {counted(len(remarks), 'comment')}")
        for remark in remarks:
            click.echo("\n" + "\n".join(map(printable, _lines(remark, specs, workbook))))
    return problems


class _Specs:
    """The current documents behind returned rows."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self.documents = functools.cache(self._documents)

    def find(self, mark: Mark, workbook: Path) -> Document | None:
        """By the path that the workbook recorded, from here or from around the workbook."""
        domain, root = mark.row_id.partition("/")[0], self.options.root
        if self.options.sources:
            fitting = [d for d in self.documents(self.options.sources) if d.domain == domain]
            return next(
                (d for d in fitting if d.path == mark.spec),
                fitting[0] if len(fitting) == 1 else None,
            )
        for base in (repository_of(root) or root, root, *workbook.resolve().parents):
            path = base / mark.spec
            if (
                mark.spec
                and ".." not in path.parts
                and path.is_relative_to(base)
                and path.is_file()
            ):
                return next((d for d in self.documents((str(path),)) if d.domain == domain), None)
        return None

    def _documents(self, sources: tuple[str, ...]) -> list[Document]:
        dossiers, _ = gather(replace(self.options, sources=sources))
        opened = (open_document(m, d.unit.root, self.options) for d in dossiers for m in d.members)
        return [document for document in opened if isinstance(document, Document)]


def _lines(remark: Remark, specs: _Specs, workbook: Path) -> list[str]:
    mark = remark.mark
    domain, _, key = mark.row_id.partition("/")
    kind, _, name = key.partition("/")
    about = f"{domain}.{name}" if kind == "variable" else f"{domain} {kind} {name}".strip()
    place, notes = _whereabouts(mark, specs, workbook) if mark.row_id else ("", [])
    heading = "  ".join(filter(None, [about, place, f"[{remark.sheet}, row {remark.row}]"]))
    said = (f"{title}: {text}" for title, text in remark.entries)
    return [heading, *("  " + line.replace("\n", "\n    ") for line in (*said, *notes))]


def _whereabouts(mark: Mark, specs: _Specs, workbook: Path) -> tuple[str, list[str]]:
    """The file and line to edit now, and notes on what has changed since the workbook was made."""
    then = f"{mark.file}:{mark.line}" if mark.file else ""
    document = specs.find(mark, workbook)
    if document is None:
        return then, [
            "The spec is refused or was not found, and may have changed. Name it with --source."
        ]
    found = _row(document, mark.row_id)
    is_same_version = bool(mark.version) and document.dataset.digest.startswith(mark.version)
    if found is None:
        path = relative(document.loaded.entry.path, specs.options.root)
        return path, [] if is_same_version else [
            "Changed since: this row is no longer in the spec."
        ]
    sheet, row = found
    file, line = document.loaded.place(row.subject)
    place = f"{relative(Path(file), specs.options.root)}:{line}"
    if is_same_version or meaning_of(row) == mark.meaning:
        return place, []
    now = (
        plain(sheet.cell(row, sheet.main))
        if sheet.main
        else " | ".join(filter(None, map(plain, row.cells)))
    )
    return place, [
        f"{'Changed since this workbook was made. It' if mark.meaning else 'It'} now reads: {now}"
    ]


def _row(document: Document, wanted: str) -> tuple[Sheet, Row] | None:
    return _rows(document).get(wanted)


@functools.cache
def _rows(document: Document) -> dict[str, tuple[Sheet, Row]]:
    return {row_id(row, document): (sheet, row) for sheet in document.sheets for row in sheet.rows}
