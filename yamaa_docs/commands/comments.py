"""`yamaa-docs comments`: what reviewers wrote, and where to act on it."""

import functools
import os
from dataclasses import replace
from pathlib import Path

import click

from yamaa_docs.book.document import Document, gather, open_unit
from yamaa_docs.book.sheet import Row, Sheet
from yamaa_docs.formats.xlsx.workbook import meaning_of, row_id
from yamaa_docs.options import Options
from yamaa_docs.prose.changes import describe
from yamaa_docs.prose.phrase import plain, printable
from yamaa_docs.prose.voice import Prose
from yamaa_docs.roundtrip.marks import Mark, fingerprint
from yamaa_docs.roundtrip.returned import Remark, read_remarks
from yamaa_docs.sources.discover import repository_of
from yamaa_docs.spec.project import read_project
from yamaa_docs.spec.subjects import Kind, Subject
from yamaa_docs.spec.yamlfile import read_yaml
from yamaa_docs.support.counting import counted
from yamaa_docs.support.problems import InputError, Problem, relative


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
        self.rows = functools.cache(_rows)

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
            if ".." not in path.parts and path.is_relative_to(base) and os.path.isfile(path):
                return next((d for d in self.documents((str(path),)) if d.domain == domain), None)
        return None

    def _documents(self, sources: tuple[str, ...]) -> list[Document]:
        try:
            dossiers, _ = gather(replace(self.options, sources=sources))
        except InputError:  # The comments are listed all the same, each saying so.
            return []
        return [one for dossier in dossiers for one in open_unit(dossier, self.options).documents]


def _lines(remark: Remark, specs: _Specs, workbook: Path) -> list[str]:
    """Nothing, if all of a row's unchecked text proves to be the spec's."""
    mark = remark.mark
    document = specs.find(mark, workbook) if mark.row_id else None
    found = specs.rows(document).get(mark.row_id) if document else None
    # With no spec to compare with, the warning about the sheet has to do.
    differing = _differing(remark.unchecked, found) if document else []
    if not remark.entries and not differing:
        return []
    place, notes = f"{mark.file}:{mark.line}" if mark.file else "", []
    if document:
        root = specs.options.root
        file, line = _place(document, found[1].subject if found else Subject(Kind.FIELD, "domain"))
        place, notes = f"{relative(Path(file), root)}:{line}", _changes(remark, document, found)
    elif mark.row_id:
        notes = ["The spec is refused or was not found. If it has moved, name it with --source."]
    domain, _, key = mark.row_id.partition("/")
    kind, _, name = key.partition("/")
    about = f"{domain}.{name}" if kind == "variable" else f"{domain} {kind} {name}".strip()
    where = f"[{remark.sheet}, row {remark.row}]" if remark.row else f"[{remark.sheet}]"
    said = (f"{title}: {text}" for title, text in (*remark.entries, *differing))
    return [
        "  ".join(filter(None, [about, place, where])),
        *("  " + "\n    ".join(line.splitlines()) for line in (*said, *notes)),
    ]


def _place(document: Document, subject: Subject) -> tuple[str, int]:
    """A codelist is written in the project's files, and a dataset's own list on its variable."""
    kind, name = subject
    path = document.loaded.entry.project
    if kind != Kind.CODELIST:
        return document.loaded.place(subject)
    if path and name in document.dataset.codelists:
        for source in read_project(path).fields["codelists"]:
            file = path.parent / source if isinstance(source, str) else path
            for codelist in (read_yaml(file) if isinstance(source, str) else source)["codelists"]:
                if codelist["id"] == name:
                    return os.path.normpath(file), codelist.lines["id"]
    return document.loaded.place(Subject(Kind.VARIABLE, name.rpartition(".")[2]))


def _differing(
    texts: list[tuple[str, str]], found: tuple[Sheet, Row] | None
) -> list[tuple[str, str]]:
    """The texts that the spec's row does not hold, alone or after a header as in a study's tab."""
    cells = zip(found[0].headers, found[1].cells, strict=True) if found else ()
    known = " ".join(" ".join(f"{header}: {plain(cell)}" for header, cell in cells).split())
    return [
        (f"Not as in the spec, under {title}", text)
        for title, text in texts
        if any(" ".join(line.split()) not in known for line in text.splitlines())
    ]


def _changes(remark: Remark, document: Document, found: tuple[Sheet, Row] | None) -> list[str]:
    """What has become of a row since the workbook was made."""
    mark = remark.mark
    digest = document.loaded.first_digest if remark.is_first_format else document.dataset.digest
    if mark.version and digest.startswith(mark.version):
        return []
    if mark.row_id.partition("/")[2].startswith(("version/", "sign-off")):
        return ["Changed since: the spec has a newer version."] if mark.version else []
    if found is None:
        return ["Changed since: this row is no longer in the spec."]
    sheet, row = found
    behind = _changes_behind(row, mark, document)
    if not mark.meaning or meaning_of(row) == mark.meaning:
        return behind
    cells = zip(sheet.headers, map(plain, row.cells), strict=True)
    reworded = [
        f"Changed since: {header} now reads: {text}"
        for header, text in cells
        if text and fingerprint(printable(text)) not in remark.prints
    ]
    return reworded + behind or ["Changed since: part of this row has been removed."]


def _changes_behind(row: Row, mark: Mark, document: Document) -> list[str]:
    """Changes to the working variables, lookups and templates that a variable rests on."""
    known = (version.dataset for version in document.versions if version.dataset and mark.version)
    then = next((dataset for dataset in known if dataset.digest.startswith(mark.version)), None)
    return [
        f"Changed since: {one.what} now reads: {plain(one.after) or 'removed'}"
        for one in (describe(Prose(then), Prose(document.dataset)) if then else [])
        if one.change.subject != row.subject
        and any(row.subject == Subject(Kind.VARIABLE, name) for name in one.alters)
    ]


def _rows(document: Document) -> dict[str, tuple[Sheet, Row]]:
    return {row_id(row, document): (sheet, row) for sheet in document.sheets for row in sheet.rows}
