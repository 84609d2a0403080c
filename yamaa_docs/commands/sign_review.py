"""`yamaa-docs sign --from`: recording a review that was made on the site."""

from dataclasses import replace
from datetime import datetime
from pathlib import Path

from yamaa_docs.book.books import Book
from yamaa_docs.book.document import Document
from yamaa_docs.book.gathering import gather, top_of
from yamaa_docs.book.revisions import SHORT_DIGEST
from yamaa_docs.book.row_facts import facts_in
from yamaa_docs.book.sheet import Row
from yamaa_docs.commands.decisions import (
    Pending,
    known_role,
    log_objection,
    of_mapping_spec,
    without_role,
    write,
)
from yamaa_docs.commands.log_entry import log_of, topic_in
from yamaa_docs.history.versions import Form
from yamaa_docs.options import Options
from yamaa_docs.review.belonging import Logs
from yamaa_docs.review.benchmark_review import BenchmarkReview, Content
from yamaa_docs.review.log import Topic
from yamaa_docs.review.matching import first_format_form
from yamaa_docs.review.records import (
    BENCHMARK,
    FIRST_FORMAT,
    FORMAT,
    MAPPING_SPEC,
    Record,
    person_of,
)
from yamaa_docs.review.review_file import Note, Review, Verdict, read_review
from yamaa_docs.review.signoff import is_other_study
from yamaa_docs.spec.definition import digest_of
from yamaa_docs.spec.load import study_of
from yamaa_docs.spec.project import read_project
from yamaa_docs.spec.subjects import Kind, Subject
from yamaa_docs.support.files import slug
from yamaa_docs.support.problems import InputError, Problem, relative


def record_review(options: Options, file: Path, role: str = "") -> list[Problem]:
    """Record a review against the version that was reviewed, current or not."""
    review = read_review(file)
    books, problems = gather(options, to_sign=True)
    if not books:
        return problems
    book, pending, logs = _reviewed(books, review, file), [], Logs()
    if verdict := review.benchmark:
        pending.append(_of_benchmark(review, verdict, book))
    if verdict := review.mapping_spec:
        documents, judged = {d.domain: d for d in book.accepted}, []
        for domain, digest in verdict.digests.items():
            if domain not in documents:
                raise InputError(
                    file,
                    f"the review is of {domain}, but the engine accepts no spec of "
                    "that name at PATH. Correct the spec, or name the right PATH.",
                )
            judged.append(document := documents[domain])
            record = _record(review, verdict.comment_on(domain), verdict, domain, digest)
            try:
                record = replace(record, role=known_role(role or review.role, document))
            except ValueError as error:
                raise InputError(file, str(error)) from error
            form, fed = (
                _form_reviewed(review, digest, document),
                document.producers_at(record.instant),
            )
            pending.append(of_mapping_spec(record, document, form, fed))
            problems += without_role([record], document)
        if verdict.comment:
            log_objection(pending[-1].record, judged, logs, verdict.comment)
    for note in review.notes if book.documents else ():
        document, topic = _topic(note, review, book)
        origin = digest_of([person_of(review.reviewer), review.decided, note.about])[:16]
        log_of(document, logs).start(topic, origin, review.reviewer, note.text, review.decided[:10])
    return [*problems, *write(pending, logs, options)]


def _topic(note: Note, review: Review, book: Book) -> tuple[Document, Topic]:
    """A note on no variable goes to the page's main dataset."""
    digests = review.mapping_spec.digests if review.mapping_spec else {}
    shown = [d for d in book.documents if d.domain in digests and not review.benchmark]
    named = [d for d in book.documents if d.domain == note.dataset]
    document = (named or shown or book.documents)[-1]
    topic = topic_in(document, note.about or document.domain)
    if not named:
        return document, topic
    subject = Subject(Kind.VARIABLE, note.about.partition(".")[2])
    digest = review.shown.get(note.dataset, "")
    topic = replace(topic, row=str(subject), version=digest[:SHORT_DIGEST])
    if digest and document.is_accepted and (form := _form_reviewed(review, digest, document)):
        facts = facts_in(form.dataset).of(Row(subject, topic.row, []))
        topic = replace(topic, version=form.dataset.digest[:SHORT_DIGEST], facts=facts)
    return document, topic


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
    return document.form_of(digest)


def _of_benchmark(review: Review, verdict: Verdict, book: Book) -> Pending:
    unit, now = book.unit, book.benchmark_review()
    record = _record(review, verdict.comment_on(), verdict, unit.path.name, verdict.digests[""])
    record = replace(record, of=BENCHMARK, folder=relative(unit.path, top_of(unit)))
    if content := _content_reviewed(review, verdict, now):
        record = replace(record, format=FORMAT, digest=digest_of(content), signed=content)
    which = (
        "the current version" if content == now.content else "a version that is no longer current"
    )
    return Pending(
        record, unit.path, f"{which}, digest {record.digest[:SHORT_DIGEST]}", book.reviews
    )


def _record(review: Review, comment: str, verdict: Verdict, name: str, digest: str) -> Record:
    """It keeps the review's format for as long as the version behind the digest is not known."""
    return Record(
        format=review.format,
        of=MAPPING_SPEC,
        name=name,
        spec="",
        reviewer=review.reviewer,
        decision=verdict.decision,
        decided=review.decided,
        comment=comment,
        worded_by=review.worded_by,
        digest=digest,
        signed=None,
    )
