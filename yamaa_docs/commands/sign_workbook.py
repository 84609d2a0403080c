"""`yamaa-docs sign --from WORKBOOK`: its Sign-off rows, against the versions that it showed."""

from dataclasses import replace
from datetime import date
from pathlib import Path

import click

from yamaa_docs.book.document import Document
from yamaa_docs.book.gathering import gather
from yamaa_docs.commands.decisions import (
    Pending,
    decision,
    known_role,
    log_objection,
    of_mapping_spec,
    without_role,
    write,
)
from yamaa_docs.options import Options
from yamaa_docs.review.belonging import Logs
from yamaa_docs.review.records import FIRST_FORMAT
from yamaa_docs.review.signoff import is_other_study
from yamaa_docs.review.upstream import as_producer
from yamaa_docs.roundtrip.marks import Mark
from yamaa_docs.roundtrip.returned import Remark, read_remarks
from yamaa_docs.roundtrip.signatures import is_signature, signature
from yamaa_docs.spec.load import study_of
from yamaa_docs.support.problems import InputError, Problem

_UNSIGNED = (
    "no row of a Sign-off sheet is filled in. Fill in Reviewer, Decision and Date in the study's "
    "workbook, or record the decision with --reviewer and --decision."
)


def sign_workbook(options: Options, file: Path, role: str, day: date | None) -> list[Problem]:
    """`role` and `day` serve for rows that give none."""
    rows = list(filter(is_signature, read_remarks(file)))
    if not rows:
        raise InputError(file, _UNSIGNED)
    books, problems = gather(options, to_sign=True)
    if not books:
        return problems
    documents = [d for book in books for d in book.documents]
    study = next((mark.study for mark in rows[0].among.values() if mark.study), "")
    here = {d.domain for d in documents if not is_other_study(study, study_of(d.entry))}
    if study and here.isdisjoint(mark.domain for mark in rows[0].among.values()):
        raise InputError(file, f"the workbook is of the study {study}. Name that as PATH.")
    pending, logs, faults = dict[tuple[str, ...], Pending](), Logs(), []
    for row in rows:
        try:
            for document, one in _of_row(row, documents, logs, role, day):
                # Several rows of one person and role would be decided at the same instant.
                key = one.record.name, one.record.person, one.record.role, one.record.date
                if pending.setdefault(key, one).record.decision != one.record.decision:
                    raise ValueError(
                        "another row gives this reviewer's opposite decision. Clear one."
                    )
                problems += without_role([one.record], document)
        except ValueError as error:
            faults.append(Problem(str(file.absolute()), None, f"{row.place}: {error}"))
    if faults:
        click.echo("Nothing was recorded.", err=True)
        return faults
    return [*problems, *write(list(pending.values()), logs, options)]


def _of_row(
    row: Remark, documents: list[Document], logs: Logs, role: str, day: date | None
) -> list[tuple[Document, Pending]]:
    given, found = signature(row), []
    versions = {mark.domain: mark.version for mark in row.among.values()}
    is_first = row.workbook_format == FIRST_FORMAT
    for mark in given.marks:
        document = _signed(mark, documents, is_first)
        said = known_role(given.role or role, document), given.decision, given.comment
        record = decision(document, given.reviewer, *said, given.day or day)
        record = replace(record, digest=mark.version, origin=given.origin)
        producers = document.producers_at(record.instant)
        for producer in (one for one in document.producers if one.is_accepted):
            if shown := producer.form_of(versions.get(producer.domain, ""), is_first):
                producers[producer.domain] = as_producer(shown)
        form = document.form_of(mark.version, is_first)
        found.append((document, of_mapping_spec(record, document, form, producers)))
    log_objection(found[-1][1].record, [document for document, _ in found], logs)
    return found


def _signed(mark: Mark, documents: list[Document], is_first: bool) -> Document:
    named = [d for d in documents if d.domain == mark.domain and d.is_accepted]
    if not named:
        raise ValueError(
            f"the engine accepts no spec of {mark.domain} at PATH. Correct the spec, name the "
            "whole study, or clear the row."
        )
    named = [d for d in named if not is_other_study(mark.study, study_of(d.entry))]
    placed = [d for d in named if d.path == mark.spec]
    fitting = placed or [d for d in named if d.form_of(mark.version, is_first)]
    if len(fitting) != 1:
        whose = f"the study {mark.study}" if mark.study else mark.spec
        raise ValueError(f"the workbook is of {whose}. Name that as PATH.")
    return fitting[0]
