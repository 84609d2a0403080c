"""`yamaa-docs check`: problems, review status and missing metadata."""

import functools
import textwrap

import click

from yamaa_docs.benchmarks.verify import verify
from yamaa_docs.book.books import Book
from yamaa_docs.book.document import Document
from yamaa_docs.book.gathering import gather
from yamaa_docs.book.readiness import readiness
from yamaa_docs.options import Options
from yamaa_docs.prose.phrase import plain
from yamaa_docs.review.signoff import APPROVED
from yamaa_docs.support.problems import Problem, relative
from yamaa_docs.support.workers import run_all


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
        report += _remarks(one)
        is_negative = benchmark and benchmark.expected_error
        if must_be_approved and one.status != APPROVED and not is_negative:
            message = f"the mapping spec of {one.domain} is not approved: {one.status}."
            problems.append(Problem(str(one.entry.path), None, message))
    if benchmark and not book.faults:
        review = book.benchmark_review().standing(book.reviews, options.approvals)
        report.append(f"  benchmark review: {review.status}\n")
        run = verify(benchmark, book.loaded[len(benchmark.others) :], options.run_project_code)
        report.append(f"  verification: {run.outcome}. {run.detail}\n")
        problems += run.problems
    return report, problems


def _remarks(document: Document) -> list[str]:
    found = readiness(document.prose)
    lines = list(map(plain, document.input_changes))
    for part in found.coverage:
        named = {"inferred": part.inferred, "missing": part.missing}
        states = [f"{len(part.declared)} declared"]
        states += (f"{state} for {', '.join(names)}" for state, names in named.items() if names)
        lines += [f"{part.aspect}: {'; '.join(states)}"] if part.counts else []
    lines += (f"too long for SAS transport: {note}" for note in found.transport)
    return [
        textwrap.fill(line, 100, initial_indent="  ", subsequent_indent="    ") + "\n"
        for line in lines
    ]
