"""`yamaa-docs check`: problems, review status and missing metadata."""

import functools
import textwrap

import click

from yamaa_docs.benchmarks.verify import REFUSED, verify
from yamaa_docs.book.document import Document, Dossier, gather, loaded_of, open_unit
from yamaa_docs.book.readiness import readiness
from yamaa_docs.options import Options
from yamaa_docs.prose.phrase import plain
from yamaa_docs.review.signoff import APPROVED
from yamaa_docs.support.problems import Problem, relative
from yamaa_docs.support.workers import run_all


def check(options: Options, must_be_approved: bool) -> list[Problem]:
    dossiers, problems = gather(options)
    jobs = [functools.partial(_check_unit, d, must_be_approved, options) for d in dossiers]
    for report, found in run_all(jobs, options.jobs, "Checking"):
        click.echo("".join(report), nl=False)
        problems += found
    return problems


def _check_unit(
    dossier: Dossier, must_be_approved: bool, options: Options
) -> tuple[list[str], list[Problem]]:
    opened, refusals = open_unit(dossier, options, as_whole=True)
    problems, report = [*dossier.problems(opened), *refusals], []
    benchmark = dossier.unit.benchmark
    for one in opened:
        loaded = loaded_of(one)
        status = one.standing.status if isinstance(one, Document) else REFUSED
        report.append(f"{loaded.domain} ({relative(loaded.entry.path, options.root)}): {status}\n")
        if not isinstance(one, Document):
            continue
        report += _remarks(one)
        if must_be_approved and status != APPROVED and not (benchmark and benchmark.expected_error):
            message = f"the mapping spec of {one.domain} is not approved: {status}."
            problems.append(Problem(str(loaded.entry.path), None, message))
    if benchmark:
        members = [loaded_of(one) for one in opened]
        review = dossier.benchmark_review(members).standing(dossier.reviews, options.approvals)
        report.append(f"  benchmark review: {review.status}\n")
        verification = verify(benchmark, members[len(benchmark.others) :], options.run_project_code)
        report.append(f"  verification: {verification.outcome}. {verification.detail}\n")
        problems += verification.problems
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
