"""Load everything, link it, render it: from the sources to the files of a site.

Nothing here knows of MkDocs.
"""

import functools
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from yamaa_docs.benchmarks.samples import Samples
from yamaa_docs.book.books import Book
from yamaa_docs.book.editions import with_editions
from yamaa_docs.book.gathering import gather
from yamaa_docs.book.trying import try_out
from yamaa_docs.options import Options
from yamaa_docs.site.benchmark_page import benchmark_bundle
from yamaa_docs.site.catalogue import pages_of
from yamaa_docs.site.companions import companion_files
from yamaa_docs.site.dataset_page import fault_bundle
from yamaa_docs.site.finding import search_index
from yamaa_docs.site.job import Job, results_of
from yamaa_docs.site.lineage_views import Context
from yamaa_docs.site.listing_pages import Listing, in_reading_order, pagers
from yamaa_docs.site.page import ASSETS, Bundle, Page
from yamaa_docs.site.study_jobs import StudyJobs, dataset_page
from yamaa_docs.spec.references import dependencies, from_disk
from yamaa_docs.support.files import content_hash
from yamaa_docs.support.problems import Problem

STYLES, SCRIPT, INDEX = "assets/yamaa-docs.css", "assets/yamaa-docs.js", "assets/search-index.js"
# They share one scope, and the last starts the others.
_SCRIPT_PARTS = ("tabs", "trace", "data", "review", "search", "page")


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
    studies = [StudyJobs(book, study_workbooks_later) for book in books if book.unit.is_study]
    jobs: dict[str, Job] = {}
    for study in () if study_workbooks_later else studies:
        jobs |= study.whole
    by_name = {study.name: study for study in studies}
    for book in books:
        jobs |= by_name[book.unit.name].pages if book.unit.is_study else _own_page(book)
    bundles = results_of(jobs, options)
    for study in studies:
        workbooks = Bundle() if study_workbooks_later else study.workbooks(bundles)
        members = [bundles[folder] for folder in study.study.folders]
        bundles[study.name] = study.with_pages(workbooks, members)
        make = functools.cache(study.workbooks)
        site.later |= {
            f"{study.name}/{f}": make for f in study.study.downloads if study_workbooks_later
        }
    for bundle in bundles.values():
        site.pages += bundle.pages
        site.files |= bundle.files
        site.problems += bundle.problems
    summaries = in_reading_order([bundle.summary for bundle in bundles.values() if bundle.summary])
    listed = [(one.name, one.study.title, len(one.study.folders)) for one in studies]
    gaps = {one.name: one.study.gaps for one in studies}
    site.pages += pages_of(Listing(summaries, listed, gaps), options)
    site.files[INDEX] = search_index(site.pages, options)
    site.pagers = pagers(summaries, options)
    script = b"".join((ASSETS / "script" / f"{part}.js").read_bytes() for part in _SCRIPT_PARTS)
    site.files[STYLES] = (ASSETS.parent / STYLES).read_bytes()
    site.files[SCRIPT] = b'(() => {\n"use strict";\n%s})();\n' % script
    site.problems = list(dict.fromkeys(site.problems))
    options.store.prune()
    return site


def _own_page(book: Book) -> dict[str, Job]:
    unit = book.unit
    if not unit.benchmark:
        return {unit.name: Job.of(book, dataset_page, unit.name, Context())}
    # The unit names the files that git ignores, which may be large and are never read.
    files = [path for path in unit.benchmark.files if path not in unit.benchmark.ignored]
    files += companion_files(unit, book.options).values()
    contents = [(str(p), content_hash(p), p.is_symlink() and os.path.realpath(p)) for p in files]
    return {unit.name: Job.of(book, _benchmark, also=contents)}


def _benchmark(book: Book) -> Bundle:
    benchmark = book.unit.benchmark
    assert benchmark
    if book.of_whole:
        return fault_bundle(book, book.unit.name, "")
    verification, traced = try_out(book)
    return benchmark_bundle(book.settle(), verification, Samples(benchmark, book.loaded), traced)
