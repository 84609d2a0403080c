"""`yamaa-docs check`: problems, review status, points to confirm and missing metadata."""

import functools
import textwrap
from collections.abc import Iterator

import click

from yamaa_docs.benchmarks.verify import verify
from yamaa_docs.book.books import Book
from yamaa_docs.book.comment_log import comment_count
from yamaa_docs.book.gathering import gather
from yamaa_docs.book.point_rows import points_in
from yamaa_docs.book.readiness import Gap, Need, by_need, study_gaps
from yamaa_docs.formats.table import FORMATS
from yamaa_docs.formats.xlsx.template.choice import template_file
from yamaa_docs.options import Options
from yamaa_docs.points.point import Point
from yamaa_docs.prose.phrase import plain
from yamaa_docs.review.signoff import APPROVED
from yamaa_docs.spec.lineage import Lineage
from yamaa_docs.spec.project import read_project
from yamaa_docs.support.problems import InputError, Problem, relative
from yamaa_docs.support.workers import run_all

MOST_NAMED = 4


def check(options: Options, must_be_approved: bool) -> list[Problem]:
    books, problems = gather(options)
    jobs = [functools.partial(_check, book, must_be_approved) for book in books]
    for report, found in run_all(jobs, options.jobs, "Checking"):
        click.echo("".join(report), nl=False)
        problems += found
    return problems


def _check(book: Book, must_be_approved: bool) -> tuple[list[str], list[Problem]]:
    return book.fresh().read(as_whole=True).attempt(lambda sound: _report(sound, must_be_approved))


def _report(book: Book, must_be_approved: bool) -> tuple[list[str], list[Problem]]:
    problems, report, benchmark, options = book.problems, [], book.unit.benchmark, book.options
    for one in book.documents:
        report.append(f"{one.domain} ({relative(one.entry.path, options.root)}): {one.status}\n")
        if not one.is_accepted:
            continue
        report += (_indented(plain(words)) for words in one.input_changes)
        report += map(_point_line, points_in(one))
        is_negative = benchmark and benchmark.expected_error
        if must_be_approved and one.status != APPROVED and not is_negative:
            message = f"the mapping spec of {one.domain} is not approved: {one.status}."
            if one.standing.awaited:
                message += f" It awaits: {', '.join(one.standing.awaited)}."
            problems.append(Problem(str(one.entry.path), None, message))
    if count := comment_count(book.documents):
        report.append(f"Comments on {book.unit.name}: {count}\n")
    if lines := list(_summary(_gaps(book))):
        absent = ", ".join(one.domain for one in book.documents if not one.is_accepted)
        without = f", leaving out {absent}" * bool(absent)
        report += [
            f"For the submission of {book.unit.name}{without}:\n"
        ] * book.unit.is_study + lines
    if benchmark and not book.faults:
        review = book.benchmark_review().standing(book.reviews, options.approvals)
        report.append(f"  benchmark review: {review.status}\n")
        run = verify(benchmark, book.loaded[len(benchmark.others) :], options.run_project_code)
        report.append(f"  verification: {run.outcome}. {run.detail}\n")
        problems += run.problems
    return report, [*problems, *_of_template(book)]


def _of_template(book: Book) -> list[Problem]:
    """Some faults, such as a misspelt placeholder, show only as it is filled."""
    try:
        if book.is_deliverable and template_file(book):
            FORMATS["xlsx"].draw(book)
    except InputError as error:
        return [error.problem]
    return []


def _point_line(point: Point) -> str:
    return _indented(f"To confirm, {', '.join(point.names)}: {plain(point.words)}")


def _gaps(book: Book) -> list[Gap]:
    if not book.unit.is_study:
        return [gap for document in book.accepted for gap in document.readiness.gaps]
    own = {document.domain: document.readiness for document in book.accepted}
    return study_gaps(read_project(book.unit.path), Lineage(book.loaded), own)


def _summary(gaps: list[Gap]) -> Iterator[str]:
    """A line for each need, with the first few that have it."""
    for need, groups in by_need(gaps).items():
        is_shared = len({gap.dataset for gap in gaps}) > 1
        names = [
            f"{domain}{'.' if gap.variable else ' '}{gap}" if domain and is_shared else str(gap)
            for domain, own in groups.items()
            for gap in own
        ]
        # These are few, and each needs a decision of its own.
        shown = names if need in (Need.TRANSPORT, Need.DRIFT, Need.STUDY) else names[:MOST_NAMED]
        rest = f" and {len(names) - len(shown)} more" * (len(names) > len(shown))
        yield _indented(f"{need.heading}: {', '.join(shown)}{rest}")


def _indented(line: str) -> str:
    return textwrap.fill(line, 100, initial_indent="  ", subsequent_indent="    ") + "\n"
