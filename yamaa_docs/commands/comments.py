"""`yamaa-docs comments`: what reviewers wrote, and where to act on it."""

from pathlib import Path

import click

from yamaa_docs.book.document import Document
from yamaa_docs.book.sign_off import DECISION, REVIEWER
from yamaa_docs.commands.returned_specs import Specs
from yamaa_docs.options import Options
from yamaa_docs.prose.phrase import plain, printable
from yamaa_docs.roundtrip.returned import Remark, read_remarks
from yamaa_docs.roundtrip.signatures import besides_signature, is_signature
from yamaa_docs.roundtrip.tracing import differing
from yamaa_docs.support.counting import counted
from yamaa_docs.support.problems import InputError, Problem, relative


def comments(options: Options, workbooks: tuple[Path, ...]) -> list[Problem]:
    problems, specs = [], Specs(options)
    for workbook in workbooks:
        try:
            remarks = read_remarks(workbook)
        except InputError as error:
            problems.append(error.problem)
            continue
        documents = specs.behind((remark.mark for remark in remarks), workbook)
        listed = (_lines(r, documents.get((r.mark.domain, r.mark.spec)), specs) for r in remarks)
        reports = list(filter(None, listed))
        click.echo(printable(f"{workbook}: {counted(len(reports), 'comment')}"))
        for lines in reports:
            click.echo("\n" + "\n".join(map(printable, lines)))
    return problems


def _lines(remark: Remark, document: Document | None, specs: Specs) -> list[str]:
    """Nothing, if all of a row's unchecked text proves to be the spec's."""
    mark = remark.mark
    place, notes, entries = f"{mark.file}:{mark.line}" if mark.file else "", [], remark.entries
    kind, _, name = mark.key.partition("/")
    # With no spec to compare with, the warning about the sheet has to do.
    if document and document.is_accepted:
        tracer = specs.tracer(document)
        found = tracer.find(remark)
        entries = [*entries, *differing(remark.unchecked, found)]
        if variable := tracer.illustrated(remark):
            name = f"of {variable.row.subject.name}"
        file, line = tracer.place(found or variable)
        place = f"{relative(Path(file), specs.options.root)}:{line}"
        if others := document.loaded.rules.get(name, [])[1:] if kind == "variable" else []:
            places = (f"{relative(Path(file), specs.options.root)}:{line}" for file, line in others)
            notes.append(f"Also set at: {', '.join(dict.fromkeys(places))}")
        notes += (f"Changed since: {words}" for words in tracer.changes(remark, found))
        name = plain(found.row.cells[0]) if found and kind == "dataset" else name
    elif mark.row_id:
        notes = ["The spec is refused or was not found. If it has moved, name it with --source."]
    if is_signature(remark):
        signed = ", ".join(filter(None, (remark.cells[title] for title in (REVIEWER, DECISION))))
        entries = [("A decision, for sign --from", signed), *besides_signature(remark, entries)]
    if not entries:
        return []
    about = (
        f"{mark.domain}.{name}" if kind == "variable" else f"{mark.domain} {kind} {name}".strip()
    )
    said = (f"{title}: {text}" for title, text in entries)
    return [
        "  ".join(filter(None, [about, place, f"[{remark.place}]"])),
        *("  " + "\n    ".join(line.splitlines()) for line in (*said, *notes)),
    ]
