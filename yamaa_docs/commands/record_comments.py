"""`yamaa-docs comments --record`: returned workbooks into the comment log, whole or not at all."""

import contextlib
import textwrap
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import click

from yamaa_docs.book.document import Document
from yamaa_docs.book.examples import EXAMPLE_KEY
from yamaa_docs.book.revisions import SHORT_DIGEST
from yamaa_docs.commands.log_entry import log_of, model_of, save, topic_in
from yamaa_docs.commands.returned_specs import Specs
from yamaa_docs.options import Options
from yamaa_docs.prose.phrase import plain
from yamaa_docs.review.belonging import Logs
from yamaa_docs.review.log import Topic
from yamaa_docs.roundtrip.marks import Mark
from yamaa_docs.roundtrip.recording import RowRecorder, UnsoundError
from yamaa_docs.roundtrip.returned import ADDED, Remark, read_remarks
from yamaa_docs.roundtrip.signatures import besides_signature, is_signature
from yamaa_docs.roundtrip.tracing import Located, differing, facts_marked
from yamaa_docs.support.problems import InputError, Problem, relative

LONGEST_TITLE = 80
_NOT_HERE = (
    "this workbook is of specs that are not here, or of another study. Run this in their "
    "repository, or name them with --source."
)
_SIGNED = "its Sign-off sheet is filled in. Record that with yamaa-docs sign PATH --from."


def record_comments(options: Options, workbooks: tuple[Path, ...], author: str) -> list[Problem]:
    specs, logs, problems = Specs(options), Logs(), list[Problem]()
    for workbook in workbooks:
        try:
            problems += _Recording(workbook, specs, logs, author).run()
        except InputError as error:
            problems.append(error.problem)
    for log in logs:
        log.add_echoes()
    problems += logs.problems
    if any(not problem.is_notice for problem in problems):
        click.echo("Nothing was recorded.", err=True)
    elif not save(logs, options.root):
        click.echo("Nothing new to record.", err=True)
    return problems


class _Recording:
    """One workbook."""

    def __init__(self, workbook: Path, specs: Specs, logs: Logs, author: str) -> None:
        self.workbook, self.specs, self.logs, self.author = workbook, specs, logs, author
        self.remarks = read_remarks(workbook)
        self.marks = [*self.remarks[0].among.values()] if self.remarks else []
        self.marks += (remark.mark for remark in self.remarks)
        self.documents = specs.behind(self.marks, workbook)
        models = set(map(model_of, self.documents.values()))
        # What is said of a workbook of one model, as on its Cover, is about that model alone.
        self.model = models.pop() if len(models) == 1 else ""
        self.problems: list[Problem] = []
        self.said: set[tuple[str, ...]] = set()

    def run(self) -> list[Problem]:
        if self.remarks and not self.documents:
            raise InputError(self.workbook, _NOT_HERE)
        if any(map(is_signature, self.remarks)):
            self._report(_SIGNED, is_notice=True)
        rows = []
        for remark in self.remarks:
            with self._judging(remark):
                rows.append(self._add_texts(remark))
        for row in rows:
            with self._judging(row.remark):
                row.set_statuses()
            for text in row.notices:
                self._report(f"{row.remark.place}: {text}", is_notice=True)
        return self.problems

    def _report(self, text: str, is_notice: bool = False) -> None:
        self.problems.append(Problem(str(self.workbook.absolute()), None, text, is_notice))

    @contextlib.contextmanager
    def _judging(self, remark: Remark) -> Iterator[None]:
        """Every unsound row is named, so that one run shows all that is to be corrected."""
        try:
            yield
        except UnsoundError as error:
            self._report(f"{remark.place}: {error}")

    def _add_texts(self, remark: Remark) -> RowRecorder:
        mark, entries = remark.mark, remark.entries
        document = self.documents.get((mark.domain, mark.spec))
        if document and document.is_accepted:
            tracer = self.specs.tracer(document)
            found, (version, facts) = tracer.find(remark), tracer.seen(remark)
            entries = [*entries, *differing(remark.unchecked, found)]
            topic = topic_in(document, _title(remark, found))
            row = found.row.key if found else mark.key
            topic = replace(topic, row=row, version=version, facts=facts)
        elif mark.row_id:
            document, topic = self._without_spec(remark, document)
        else:
            document, topic = self._without_row(remark)
        if is_signature(remark):
            entries = besides_signature(remark, entries)
        if remark.cells and not mark.row_id:
            entries = _as_one_row(entries, remark)
        log = log_of(document, self.logs, next(iter(dict(mark.threads)), ""))
        topic = replace(topic, model=topic.model or self.model)
        recorder = RowRecorder(log, remark, topic, self.author, self.said)
        recorder.add_texts(entries)
        return recorder

    def _without_spec(self, remark: Remark, refused: Document | None) -> tuple[Document, Topic]:
        """The spec is refused today, or has gone. The workbook says what the row was."""
        mark, host = remark.mark, refused or [*self.documents.values()][-1]
        topic = topic_in(host, _title(remark, None))
        if not refused:
            spec = relative(host.root / mark.spec, log_of(host, self.logs).home)
            topic = replace(topic, dataset=mark.domain, model="", spec=spec)
        return host, replace(topic, row=mark.key, version=mark.version, facts=facts_marked(remark))

    def _without_row(self, remark: Remark) -> tuple[Document, Topic]:
        """The Cover, a whole sheet, or a row that was added and may say what it is about."""
        cells, documents = remark.cells, list(self.documents.values())
        names = (cells.get(title, "") for title in ("Applies to", "Dataset", "Dataset Name"))
        domain, _, variable = (next(filter(None, names), "") or remark.sheet).partition(".")
        named = [d for d in documents if d.domain.upper() == domain.split(" ")[0].upper()]
        if not named:
            title = cells.get("Applies to") or remark.sheet
            is_shared = len({mark.domain for mark in self.marks if mark.row_id}) > 1
            main = documents[-1] if is_shared and documents[-1].entry.project else documents[0]
            return main, topic_in(main, title, is_shared)
        document, name = named[0], (variable or cells.get("Variable Name", "")).upper()
        if not name:
            title = document.domain if remark.sheet == document.domain else remark.sheet
            return document, topic_in(document, cells.get("Applies to") or title)
        topic = topic_in(document, f"{document.domain}.{name}")
        shown = remark.among.get(f"{document.domain}/variable/{name}", Mark())
        facts = tuple(shown.facts.split()) if len(shown.facts.split()) > 1 else ()
        version = shown.version[:SHORT_DIGEST]
        return document, replace(topic, row=f"variable/{name}", version=version, facts=facts)


def _as_one_row(entries: list[tuple[str, str]], remark: Remark) -> list[tuple[str, str]]:
    """A row that was added is one proposal. On the Comment log, its other cells only place it."""
    added = [f"{t.removeprefix(ADDED)}: {text}" for t, text in entries if t.startswith(ADDED)]
    rest = [(title, text) for title, text in entries if not title.startswith(ADDED)]
    if remark.is_on_log and rest:
        return rest
    return [("A row was added", "; ".join(added)), *rest] if len(added) > 1 else entries


def _title(remark: Remark, found: Located | None) -> str:
    """For people to read. The row's key is what the thread is attached by."""
    domain, (kind, _, name) = remark.mark.domain, remark.mark.key.partition("/")
    if kind == "variable":
        return f"{domain}.{name}"
    cells = map(plain, found.row.cells) if found else iter(remark.cells.values())
    first = next((cell for cell in cells if cell and cell != domain), "")
    sheet = found.sheet.name if found else remark.sheet
    if kind == "codelist":
        return f"Codelist {name.replace('/', ', ')}"
    if name.startswith("convention/"):
        return f"Convention: {first.removeprefix('Convention: ')}"
    if remark.mark.key.startswith(EXAMPLE_KEY):
        first = ", ".join(filter(None, [first, remark.cells.get("Case")]))
    first = "" if kind == "sign-off" else textwrap.shorten(first, LONGEST_TITLE, placeholder="…")
    return f"{domain} {sheet}" + f": {first}" * bool(first)
