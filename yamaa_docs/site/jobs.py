"""Load everything, link it, render it: from the sources to the files of a site.

Nothing here knows of MkDocs. Each job is keyed on all that it reads, and runs only if the cache
does not have its result.
"""

import functools
import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from yamaa_docs.benchmarks.samples import Samples
from yamaa_docs.book.books import Book
from yamaa_docs.book.editions import with_editions
from yamaa_docs.book.gathering import gather, load_all
from yamaa_docs.book.trying import try_out
from yamaa_docs.formats.table import FORMATS, p21_file
from yamaa_docs.formats.xlsx.template.choice import template_hash
from yamaa_docs.options import Options
from yamaa_docs.site.benchmark_page import benchmark_bundle
from yamaa_docs.site.catalogue import pages_of
from yamaa_docs.site.companions import companion_files
from yamaa_docs.site.dataset_page import dataset_bundle, fault_bundle
from yamaa_docs.site.finding import search_index
from yamaa_docs.site.lineage_views import Context
from yamaa_docs.site.listing_pages import Listing, in_reading_order, pagers
from yamaa_docs.site.page import ASSETS, Bundle, Page
from yamaa_docs.site.study_pages import Study
from yamaa_docs.spec.project import read_project
from yamaa_docs.spec.references import dependencies, from_disk
from yamaa_docs.support.cache import key_of
from yamaa_docs.support.faults import Fault, contained
from yamaa_docs.support.files import content_hash
from yamaa_docs.support.problems import InputError, Problem
from yamaa_docs.support.workers import run_all

STYLES, SCRIPT, INDEX = "assets/yamaa-docs.css", "assets/yamaa-docs.js", "assets/search-index.js"
# They share one scope, and the last starts the others.
_SCRIPT_PARTS = ("tabs", "trace", "data", "review", "search", "page")


class Job(NamedTuple):
    """`work` asks the engine all that it needs to, and only then has the book drawn."""

    key: str
    book: Book
    work: Callable[[Book], Bundle]

    def run(self) -> Bundle:
        book = self.book.fresh()
        bundle = book.attempt(self.work)
        producers = (producer for document in book.accepted for producer in document.producers)
        if bundle.is_repeatable and not (book.faults or any(p.loaded.fault for p in producers)):
            book.options.store.put(self.key, bundle)
        return bundle


@dataclass
class Site:
    """Paths are below the folder of generated pages. `later` holds files to make on demand."""

    pages: list[Page] = field(default_factory=list)
    pagers: dict[str, str] = field(default_factory=dict)
    files: dict[str, bytes] = field(default_factory=dict)
    later: dict[str, Callable[[], Bundle]] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    books: list[Book] = field(default_factory=list)

    def read_files(self) -> set[Path]:
        """Every spec file that the site was made from, wherever it lies."""
        entries = (document.entry for book in self.books for document in book.documents)
        return {path for e in entries for path in dependencies(e.path, e.project, from_disk)}


def build_site(options: Options, study_workbooks_later: bool = False) -> Site:
    """A study's workbooks need all of it, so `mkdocs serve` makes them only when asked for."""
    books, problems = gather(options)
    books = with_editions(books)
    site = Site(problems=problems, books=books)
    studies = {book.unit.name: _study(book.fresh()) for book in books if book.unit.is_study}
    whole = {
        name: _job(
            study.book, _workbooks, also=(content_hash(study.unit.path), template_hash(study.book))
        )
        for name, study in studies.items()
        if study.unit.whole and study.book.accepted == study.book.documents
    }
    jobs = {} if study_workbooks_later else dict(whole)
    for book in books:
        jobs |= _page_jobs(book, studies.get(book.unit.name))
    found = {name: options.store.get(job.key, Bundle) for name, job in jobs.items()}
    missed = [name for name in jobs if not found[name]]
    made = run_all([jobs[name].run for name in missed], options.jobs, "Writing pages")
    bundles: dict[str, Bundle] = found | dict(zip(missed, made, strict=True))
    for name, study in studies.items():
        members = [bundles[folder] for folder in study.folders]
        bundles[name] = _with_pages(study, bundles.pop(name, Bundle()), members, name in whole)
        if study.downloads and study_workbooks_later:
            make = functools.cache(whole[name].run)
            site.later |= {f"{name}/{file}": make for file in study.downloads}
    for bundle in bundles.values():
        site.pages += bundle.pages
        site.files |= bundle.files
        site.problems += bundle.problems
    summaries = in_reading_order([bundle.summary for bundle in bundles.values() if bundle.summary])
    listed = [(name, study.title, len(study.folders)) for name, study in studies.items()]
    gaps = {name: study.gaps for name, study in studies.items()}
    site.pages += pages_of(Listing(summaries, listed, gaps), options)
    site.files[INDEX] = search_index(site.pages, options)
    site.pagers = pagers(summaries, options)
    script = b"".join((ASSETS / "script" / f"{part}.js").read_bytes() for part in _SCRIPT_PARTS)
    site.files[STYLES] = (ASSETS.parent / STYLES).read_bytes()
    site.files[SCRIPT] = b'(() => {\n"use strict";\n%s})();\n' % script
    site.problems = list(dict.fromkeys(site.problems))
    options.store.prune()
    return site


def _job(book: Book, work: Callable[..., Bundle], *given: object, also: object = None) -> Job:
    # What only chooses the sources, or the means of building, changes no page.
    settled = replace(book.options, sources=(), exclude=(), jobs=0)
    projects = {document.entry.project for document in book.documents}
    chosen = sorted(repr(read_project(path).settings) for path in projects if path)
    key = key_of(work.__name__, book, given, settled, chosen, also)
    return Job(key, book.fresh(), functools.partial(work, *given))


def _page_jobs(book: Book, study: Study | None) -> dict[str, Job]:
    unit = book.unit
    if study:
        pages = zip(map(study.book.only, study.book.documents), study.folders, strict=True)
        return {at: _job(own, _dataset, at, study.contexts[at]) for own, at in pages}
    if not unit.benchmark:
        return {unit.name: _job(book, _dataset, unit.name, Context())}
    # The unit names the files that git ignores, which may be large and are never read.
    files = [path for path in unit.benchmark.files if path not in unit.benchmark.ignored]
    files += companion_files(unit, book.options).values()
    contents = [(str(p), content_hash(p), p.is_symlink() and os.path.realpath(p)) for p in files]
    return {unit.name: _job(book, _benchmark, also=contents)}


def _dataset(folder: str, around: Context, book: Book) -> Bundle:
    if book.settle().faults:
        return fault_bundle(book, folder, around.study)
    return dataset_bundle(book, folder, around)


def _benchmark(book: Book) -> Bundle:
    benchmark = book.unit.benchmark
    assert benchmark
    if book.of_whole:
        return fault_bundle(book, book.unit.name, "")
    verification, trial = try_out(book)
    return benchmark_bundle(book.settle(), verification, Samples(benchmark, book.loaded), trial)


def _workbooks(book: Book) -> Bundle:
    """For a study whose members all load. The project as a whole may still be refused."""
    if book.faults or not book.read(as_whole=True).settle().is_accepted:
        return Bundle(problems=book.faults or book.of_whole)
    try:
        files = FORMATS["xlsx"].draw(book) | FORMATS["p21"].draw(book)
    except InputError as error:
        return Bundle(problems=[error.problem])
    return Bundle(files={f"{book.unit.name}/{name}": content for name, content in files.items()})


def _study(book: Book) -> Study:
    """Lineage needs every member, so they are loaded before any page is made."""
    keys = {document.entry: document.content for document in book.documents}
    loaded = load_all(keys, book.options, f"Reading {book.unit.name}")
    for document in book.documents:
        document.loaded = loaded[document.entry]
    return book.attempt(Study)


def _with_pages(study: Study, bundle: Bundle, members: list[Bundle], is_whole: bool) -> Bundle:
    """A study's own pages, and its workbooks unless a member's page met a fault."""
    name, book = study.unit.name, study.book
    faults = [p for member in members for p in member.problems if isinstance(p, Fault)]
    refusals = [problem for loaded in book.loaded for problem in loaded.problems]
    for member in members:
        is_failing = member.summary and any(one.will_fail for one in member.summary.datasets)
        refusals += member.problems if is_failing else []
    study.problems = list(dict.fromkeys([*refusals, *faults, *bundle.problems]))
    study.summaries = [member.summary for member in members if member.summary]
    if study.problems:
        bundle.files = {}
    elif is_whole and book.documents:
        models = dict.fromkeys(document.dataset.model for document in book.documents)
        study.downloads = {f"{name}.xlsx": "Download the review workbook"}
        study.downloads |= {p21_file(name, m): f"Pinnacle 21 spec, {m}" for m in models}
    pages = contained(study.unit.path, lambda: pages_of(study, book.options, name, study.title))
    if isinstance(pages, Fault):
        return fault_bundle(replace(book, documents=[], of_whole=[pages]), name, "")
    return replace(bundle, pages=pages)
