"""A benchmark's page: the task, the data, the verification and the background tabs."""

import json
import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from markupsafe import Markup

from yamaa_docs.benchmarks.folder import Benchmark
from yamaa_docs.benchmarks.samples import Sample, Samples
from yamaa_docs.benchmarks.verify import Verification
from yamaa_docs.book.books import Book
from yamaa_docs.book.examples import case_words, variables_of
from yamaa_docs.book.revisions import status_lines
from yamaa_docs.formats.authored import code_html, markdown_html, split_title
from yamaa_docs.formats.html import escape, phrase_html
from yamaa_docs.prose.phrase import plain, say
from yamaa_docs.review.benchmark_review import BenchmarkReview
from yamaa_docs.review.signoff import Standing
from yamaa_docs.site.companions import PROMPT_TIERS, SOLUTION_LANGUAGES, companion_files
from yamaa_docs.site.dataset_page import PageParts
from yamaa_docs.site.links import Links
from yamaa_docs.site.page import Bundle
from yamaa_docs.site.previews import Previews
from yamaa_docs.site.refusal_view import refusal_view
from yamaa_docs.site.views import FileView, decision_summaries, file_view
from yamaa_docs.spec.load import Entry, Loaded
from yamaa_docs.support.files import MAX_MARKDOWN_BYTES, MAX_TEXT_BYTES, normal, read_text
from yamaa_docs.support.problems import InputError, Problem, relative
from yamaa_docs.trace.traces import Traces

_QUESTIONS = (
    ("The task", "A real study could need this derivation, defined in this way."),
    (
        "The inputs and output",
        "The inputs look like trial data, and the expected output follows from them.",
    ),
)
_NEGATIVE_QUESTIONS = (
    ("The error", "A programmer could really make this mistake, or meet it in data."),
    ("The inputs", "The spec and inputs bring about this error, and no other."),
)
_CONCERNS_QUESTION = ("The concerns", "The benchmark handles each of these concerns well.")
_SEARCH_TEXT = 300
LARGEST_OFFERED = 20 * 2**20


class Coverage(NamedTuple):
    total: int
    lacking: list[Markup]
    sheet: str


class Readme(NamedTuple):
    title: str
    html: Markup
    edit: str | None


def benchmark_bundle(
    book: Book, verification: Verification, samples: Samples, traced: Traces
) -> Bundle:
    unit, options, benchmark = book.unit, book.options, samples.benchmark
    parts = PageParts(book, unit.name)
    links, problems, is_negative = parts.links, book.problems, bool(benchmark.expected_error)
    # A negative benchmark's inputs may be broken on purpose.
    problems += [*verification.problems, *([] if is_negative else samples.problems)]
    readme = _readme(benchmark, links, problems)
    review = book.benchmark_review()
    reviewed = review.standing(book.reviews, options.approvals)
    questions = [*(_NEGATIVE_QUESTIONS if is_negative else _QUESTIONS)]
    questions += [_CONCERNS_QUESTION] if benchmark.concerns else []
    prompts, solutions = _companions(book, links, problems)
    summary = parts.summary(readme.title or benchmark.folder.name)
    summary.model, summary.lifecycle = summary.model or benchmark.model, benchmark.lifecycle
    summary.verification, summary.is_negative = verification.outcome, is_negative
    summary.review, summary.review_decisions = reviewed.status, decision_summaries(reviewed, [])
    previews = Previews(
        samples, {v.document.domain: v.prefix for v in parts.views.values()}, traced
    )
    offered = _offered(previews)
    bundle = parts.bundle(
        summary,
        problems,
        {"benchmark": reviewed.digest},
        template="benchmark.html",
        search=escape(f"{unit.name}. {_opening(readme.html)}"),
        name=benchmark.folder.name,
        benchmark=benchmark,
        model=summary.model,
        domain=summary.domain,
        readme=readme,
        previews=previews,
        offered=offered,
        coverage=_coverage(parts),
        verification=verification,
        refusal=refusal_view(verification, benchmark.expected_error, parts.sources),
        questions=questions,
        concerns=[markdown_html(concern) for concern in benchmark.concerns],
        reviewed=reviewed,
        decisions=[*map(plain, status_lines(reviewed, [])), *_changed_since(reviewed, review)],
        prompts=prompts,
        calls=_calls(benchmark, parts.loaded[len(benchmark.others) :]),
        solutions=solutions,
    )
    bundle.files |= {
        f"{unit.name}/{at}": sample.path.read_bytes() for sample, at in offered.items()
    }
    bundle.is_repeatable = not verification.ran_project_code
    return bundle


def _offered(previews: Previews) -> dict[Sample, str]:
    """Where the site has each file that is cut short, unless some fields are withheld."""
    return {
        sample: f"data/{sample.name}"
        for sample in previews.rows
        if sample.table and sample.table.complete and previews.is_cut(sample)
        if sample.path.stat().st_size <= LARGEST_OFFERED
    }


def _coverage(parts: PageParts) -> Coverage | None:
    views = [view for view in reversed(parts.views.values()) if view.document.cases]
    lacking = [
        Markup(
            phrase_html(
                say(
                    f"{view.document.domain}: " * (len(views) > 1),
                    variables_of(case),
                    ". ",
                    case_words(case),
                )
            )
        )
        for view in views
        for case in view.document.cases
        if case.number is None
    ]
    total = sum(len(view.document.cases) for view in views)
    return Coverage(total, lacking, f"#{views[-1].prefix}sheet-examples") if views else None


def _readme(benchmark: Benchmark, links: Links, problems: list[Problem]) -> Readme:
    path = benchmark.file("README.md")
    try:
        title, text = split_title(read_text(path, MAX_MARKDOWN_BYTES) if path else "")
    except InputError as error:
        problems.append(error.problem)
        title, text = "", ""

    def link_to(written: str) -> str | None:
        return links.view(normal(benchmark.folder / unquote(written)))

    return Readme(title, markdown_html(text, link_to), links.edit(path) if path else None)


def _opening(summary: Markup) -> str:
    """The first words of the README, which search shows under the page's title."""
    text = summary.striptags()
    return text if len(text) <= _SEARCH_TEXT else text[:_SEARCH_TEXT].rpartition(" ")[0] + " …"


def _changed_since(reviewed: Standing, review: BenchmarkReview) -> list[str]:
    return [
        f"Changed since {record.reviewer} approved: {', '.join(names)}."
        for record in reviewed.lapsed
        if (names := review.changed_since(record))
    ]


def _companions(
    book: Book, links: Links, problems: list[Problem]
) -> tuple[list[FileView], list[FileView]]:
    """The prompts and the solutions. A brief prompt that is absent comes from the full one."""
    paths, texts = companion_files(book.unit, book.options), {}
    for file, path in paths.items():
        limit = MAX_MARKDOWN_BYTES if file in PROMPT_TIERS else MAX_TEXT_BYTES
        try:
            texts[file] = read_text(path, limit)
        except InputError as error:
            problems.append(error.problem)
    if "brief.md" not in paths:
        texts["brief.md"] = _brief_of(texts.get("full.md", ""))

    def view(file: str, role: str) -> FileView:
        path, text = paths.get(file), texts[file]
        html = markdown_html(text) if file in PROMPT_TIERS else code_html(text, role.lower())
        name = _shown(path, book.unit.root) if path else "From the full prompt"
        return file_view(name, role, text, links.edit(path) if path else None, html)

    prompts = [view(file, role) for file, role in PROMPT_TIERS.items() if texts.get(file)]
    return prompts, [view(file, role) for file, role in SOLUTION_LANGUAGES.items() if file in texts]


def _brief_of(full: str) -> str:
    paragraphs = re.split(r"\n\s*\n", full.strip())
    return "\n\n".join(paragraphs[:2] + paragraphs[2:][-1:])


def _shown(path: Path, root: Path) -> str:
    return relative(path, root if path.is_relative_to(root) else path.parents[2])


def _calls(benchmark: Benchmark, members: list[Loaded]) -> list[FileView]:
    domains = {member.entry.path: member.domain for member in members}

    def program(entries: list[Entry], opening: str, package: str, dot: str) -> str:
        lines = [opening]
        for number, entry in enumerate(entries, 1):
            file = json.dumps(relative(entry.project or entry.path, benchmark.folder))
            named = json.dumps(domains.get(entry.path, entry.path.stem))
            call = f"project({file}){dot}spec({named})" if entry.project else f"spec({file})"
            ending = "output" if number == len(entries) else "save()"
            lines.append(f"{package}{call}{dot}run(){dot}{ending}")
        return "\n".join(lines)

    programs = {
        "R": program(benchmark.r_entries, "library(yamaa)\n", "yamaa_", "$"),
        "Python": program(benchmark.entries, "import yamaa\n", "yamaa.", "."),
    }
    views = (FileView("", name, "", None, code_html(c, "text")) for name, c in programs.items())
    return list(views) if members else []
