"""`yamaa-docs sign`: recording decisions."""

from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import click

from yamaa_docs import __version__
from yamaa_docs.book.books import Book
from yamaa_docs.book.document import Document
from yamaa_docs.book.gathering import gather, top_of
from yamaa_docs.history.versions import Form
from yamaa_docs.options import Options
from yamaa_docs.review.benchmark_review import BenchmarkReview, Content
from yamaa_docs.review.matching import first_format_form
from yamaa_docs.review.records import (
    BENCHMARK,
    FIRST_FORMAT,
    FORMAT,
    MAPPING_SPEC,
    Producer,
    Record,
    write_record,
)
from yamaa_docs.review.review_file import Review, Verdict, read_review
from yamaa_docs.review.signoff import Evidence, home_of, is_other_study
from yamaa_docs.spec.definition import definition_digest, digest_of
from yamaa_docs.spec.load import study_of
from yamaa_docs.spec.project import read_project
from yamaa_docs.spec.sameness import aligned
from yamaa_docs.support.files import slug
from yamaa_docs.support.problems import InputError, Problem, relative


class Pending(NamedTuple):
    """A record to write. `known` are those that its subject already has."""

    record: Record
    beside: Path
    is_current: bool
    known: Evidence


def sign(options: Options, reviewer: str, decision: str, comment: str) -> list[Problem]:
    """Decide on the current version of every dataset of one spec, benchmark or study."""
    books, problems = gather(options, to_sign=True)
    if len(books) > 1:
        raise click.UsageError("PATH holds several benchmarks, studies or specs. Name just one.")
    if not books:
        return problems
    documents = books[0].read().documents
    faults = books[0].attempt(lambda book: [p for one in book.documents for p in one.problems])
    if faults or not documents:
        why = "nothing was signed, because the mapping spec is not complete."
        return [*problems, *faults, Problem(str(books[0].unit.path), None, why)]
    now = datetime.now().astimezone().isoformat(timespec="microseconds")
    review = Review("", " ".join(reviewer.split()), now, f"yamaa-docs {__version__}", None, None)
    pending = []
    for document in documents:
        verdict = Verdict(decision, comment.strip(), {document.domain: document.dataset.digest})
        pending.append(_of_mapping_spec(review, verdict, document, document.producers_now()))
    _write(pending, options)
    return problems


def record_review(options: Options, file: Path) -> list[Problem]:
    """Record a review against the version that was reviewed, current or not."""
    review = read_review(file)
    books, problems = gather(options, to_sign=True)
    if not books:
        return problems
    book = _reviewed(books, review, file)
    pending = []
    if verdict := review.benchmark:
        pending.append(_of_benchmark(review, verdict, book))
    if verdict := review.mapping_spec:
        documents = {d.domain: d for d in book.accepted}
        for domain in verdict.digests:
            if domain not in documents:
                raise InputError(
                    file,
                    f"the review is of {domain}, but the engine accepts no spec of "
                    "that name at PATH. Correct the spec, or name the right PATH.",
                )
            producers = documents[domain].producers_at(datetime.fromisoformat(review.decided))
            pending.append(_of_mapping_spec(review, verdict, documents[domain], producers))
    _write(pending, options)
    return problems


def _reviewed(books: list[Book], review: Review, file: Path) -> Book:
    """The unit whose page was reviewed: by its name, or else by holding the reviewed version."""
    possible = [d for d in books if d.unit.benchmark or not review.benchmark]
    possible = [d for d in possible if not _is_of_other_study(review, d)]
    name = review.page.partition("/")[0].lower()
    if named := [d for d in possible if name in _names_of(d)]:
        if len(named) == 1:
            return named[0]
        possible = named
    holding = [d for d in possible if _holds(d, review)]
    if len(holding) == 1:
        return holding[0]
    raise InputError(
        file,
        f"the review is of the page {review.page}, which PATH does not hold. Name "
        "that page's benchmark folder, project file or spec.",
    )


def _is_of_other_study(review: Review, book: Book) -> bool:
    studies = {study_of(entry) for entry in book.unit.entries}
    if review.format == FIRST_FORMAT and "/" in review.page and any(studies):
        # That format names a study only in the address of its page, perhaps after a folder.
        page = f"-{review.page.partition('/')[0].lower()}"
        return not any(page.endswith(f"-{name}") for name in _names_of(book))
    return any(is_other_study(review.study, study) for study in studies)


def _names_of(book: Book) -> set[str]:
    """A spec named outright also answers to the page of its benchmark or study."""
    unit = book.unit
    names = [unit.name, unit.folder.name]
    for project in {entry.project for entry in unit.entries if entry.project}:
        names.append(read_project(project).name)
    return {slug(name).lower() for name in names}


def _holds(book: Book, review: Review) -> bool:
    if review.benchmark and book.unit.benchmark:
        return bool(_content_reviewed(review, review.benchmark, book.benchmark_review()))
    digests = review.mapping_spec.digests if review.mapping_spec else {}
    documents = {document.domain: document for document in book.accepted}
    return all(
        domain in documents and _form_reviewed(review, digest, documents[domain])
        for domain, digest in digests.items()
    )


def _content_reviewed(review: Review, verdict: Verdict, now: BenchmarkReview) -> Content | None:
    digest = verdict.digests[""]
    if review.format == FIRST_FORMAT:
        return now.first_format_content(digest, datetime.fromisoformat(review.decided))
    return now.content if digest == now.digest else None


def _form_reviewed(review: Review, digest: str, document: Document) -> Form | None:
    if review.format == FIRST_FORMAT:
        decided, times = datetime.fromisoformat(review.decided), document.times
        return first_format_form(document.versions, digest, decided, None, times)
    if digest == document.dataset.digest:
        return document.form
    forms = (form for version in reversed(document.versions) for form in version.forms)
    return next((form for form in forms if form.dataset.digest == digest), None)


def _of_benchmark(review: Review, verdict: Verdict, book: Book) -> Pending:
    unit, now = book.unit, book.benchmark_review()
    record = _record(review, verdict, BENCHMARK, unit.path.name, verdict.digests[""])
    record = replace(record, folder=relative(unit.path, top_of(unit)))
    if content := _content_reviewed(review, verdict, now):
        record = replace(record, format=FORMAT, digest=digest_of(content), signed=content)
    return Pending(record, unit.path, content == now.content, book.reviews)


def _of_mapping_spec(
    review: Review, verdict: Verdict, document: Document, producers: dict[str, Producer]
) -> Pending:
    digest = verdict.digests[document.domain]
    home, now = home_of(document.entry), document.form
    record = replace(
        _record(review, verdict, MAPPING_SPEC, document.domain, digest),
        spec=relative(document.entry.path, home),
        study=now.study,
        folder=relative(home, document.top),
        base=now.where.base,
        producers=producers,
    )
    if form := _form_reviewed(review, digest, document):
        # The record says where the spec is now, so its paths are spelled from there.
        then = form.where if form.commit else now.where
        signed = aligned(form.dataset.definition, then, now.dataset.definition, now.where)
        record = replace(record, format=FORMAT, digest=definition_digest(signed), signed=signed)
    return Pending(record, home, record.digest == now.dataset.digest, document.evidence)


def _record(review: Review, verdict: Verdict, of: str, name: str, digest: str) -> Record:
    """It keeps the review's format for as long as the version behind the digest is not known."""
    return Record(
        format=review.format,
        of=of,
        name=name,
        spec="",
        reviewer=review.reviewer,
        decision=verdict.decision,
        decided=review.decided,
        comment=verdict.comment,
        worded_by=review.worded_by,
        digest=digest,
        signed=None,
    )


def _write(pending: list[Pending], options: Options) -> None:
    for record, beside, is_current, known in pending:
        what = f"{record.decision} for the {record.of} {record.name}"
        if any(c.record.act == record.act and c.record.signed for c in known.claims):
            click.echo(f"Already recorded: {what}.", err=True)
            continue
        path = relative(write_record(record, beside), options.root)
        stale = "" if is_current else " It concerns a version that is no longer current."
        if record.of == MAPPING_SPEC and record.signed is None:
            stale = " It concerns a version that this clone does not have."
        click.echo(f"Recorded {what} in {path}.{stale}", err=True)
