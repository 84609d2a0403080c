"""Load everything, link it, render it: from the sources to the files of a site.

Nothing here knows of MkDocs. Each job is keyed on all that it reads, and runs only if the cache
does not have its result.
"""

import functools
import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from yamaa_docs.book.document import Dossier, gather, open_unit
from yamaa_docs.formats.xlsx.study_workbook import p21_file, p21_workbooks, review_workbook
from yamaa_docs.options import Options
from yamaa_docs.site.benchmark_page import benchmark_bundle
from yamaa_docs.site.companions import companion_files
from yamaa_docs.site.dataset_page import dataset_bundle
from yamaa_docs.site.listing_pages import listing_pages, pagers
from yamaa_docs.site.page import ASSETS, Bundle, Page
from yamaa_docs.site.study_pages import Study
from yamaa_docs.spec.load import Loaded
from yamaa_docs.spec.project import read_project
from yamaa_docs.spec.references import dependencies, from_disk
from yamaa_docs.support.cache import Cache, key_of
from yamaa_docs.support.files import content_hash
from yamaa_docs.support.problems import Problem
from yamaa_docs.support.workers import run_all

STYLES, SCRIPT = "assets/yamaa-docs.css", "assets/yamaa-docs.js"


class Job(NamedTuple):
    key: str
    make: Callable[[], Bundle]


@dataclass
class Site:
    """Paths are below the folder of generated pages. `later` holds files to make on demand."""

    pages: list[Page] = field(default_factory=list)
    pagers: dict[str, str] = field(default_factory=dict)
    files: dict[str, bytes] = field(default_factory=dict)
    later: dict[str, Callable[[], Bundle]] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    dossiers: list[Dossier] = field(default_factory=list)

    def read_files(self) -> set[Path]:
        """Every spec file that the site was made from, wherever it lies."""
        entries = (member.entry for dossier in self.dossiers for member in dossier.members)
        return {path for e in entries for path in dependencies(e.path, e.project, from_disk)}


def build_site(options: Options, study_workbooks_later: bool = False) -> Site:
    """A study's workbooks need all of it, so `mkdocs serve` makes them only when asked for."""
    dossiers, problems = gather(options)
    site = Site(problems=problems, dossiers=dossiers)
    # What only chooses the sources, or the means of building, changes no page.
    settled = replace(options, sources=(), exclude=(), jobs=0)
    studies = {d.unit.name: (d, _study(d, options)) for d in dossiers if d.unit.is_study}
    whole = {name: _workbooks_job(d, settled) for name, (d, s) in studies.items() if _is_whole(s)}
    jobs = {} if study_workbooks_later else dict(whole)
    for dossier in dossiers:
        if dossier.unit.is_study:
            jobs |= _member_jobs(*studies[dossier.unit.name], settled)
        else:
            jobs[dossier.unit.name] = _page_job(dossier, settled)
    bundles = dict(zip(jobs, _run(list(jobs.values()), options), strict=True))
    summaries = [bundle.summary for bundle in bundles.values() if bundle.summary]
    for bundle in bundles.values():
        site.pages += bundle.pages
        site.files |= bundle.files
        site.problems += bundle.problems
    for name, (_, study) in studies.items():
        _add_study(site, study, bundles, whole.get(name))
    listed = [
        {"folder": n, "title": s.title, "size": len(s.members)} for n, (_, s) in studies.items()
    ]
    site.pages += listing_pages(summaries, listed, options)
    site.pagers = pagers(summaries, options)
    site.files |= {name: (ASSETS.parent / name).read_bytes() for name in (STYLES, SCRIPT)}
    site.problems = list(dict.fromkeys(site.problems))
    options.store.prune()
    return site


def _study_workbooks(dossier: Dossier, options: Options) -> Bundle:
    """For a study whose members all load. The project as a whole may still be refused."""
    unit = dossier.unit
    opened = open_unit(dossier, options, as_whole=True)
    if not opened.is_accepted:
        return Bundle(problems=opened.refusals)
    documents, project = opened.documents, read_project(unit.path)
    files = {f"{unit.name}.xlsx": review_workbook(documents, project)} if documents else {}
    files |= p21_workbooks(unit.name, documents, project)
    return Bundle(files={f"{unit.name}/{name}": content for name, content in files.items()})


def _run(jobs: list[Job], options: Options) -> list[Bundle]:
    cache = options.store
    found = [cache.get(job.key) for job in jobs]
    pending = [
        functools.partial(_make, job, cache)
        for job, hit in zip(jobs, found, strict=True)
        if not hit
    ]
    made = iter(run_all(pending, options.jobs, "Writing pages"))
    return [Bundle.unpacked(*(hit or next(made))) for hit in found]


def _make(job: Job, cache: Cache) -> tuple[Any, bytes]:
    bundle = job.make()
    packed = bundle.packed()
    if bundle.is_repeatable:
        cache.put(job.key, *packed)
    return packed


def _page_job(dossier: Dossier, options: Options) -> Job:
    unit = dossier.unit
    if not unit.benchmark:
        make = functools.partial(
            dataset_bundle, unit, dossier.members[0], unit.name, None, [], options
        )
        return Job(key_of(dossier, options), make)
    # The dossier names the files that git ignores, which may be large and are never read.
    files = [path for path in unit.benchmark.files if path not in unit.benchmark.ignored]
    files += companion_files(unit, options).values()
    contents = [
        (str(path), content_hash(path), path.is_symlink() and os.path.realpath(path))
        for path in files
    ]
    return Job(
        key_of(dossier, options, contents), functools.partial(benchmark_bundle, dossier, options)
    )


def _study(dossier: Dossier, options: Options) -> Study:
    """Lineage needs every member, so they are loaded before any page is made."""
    stored = [options.store.get(member.content) for member in dossier.members]
    pending = [
        functools.partial(m.load, options)
        for m, hit in zip(dossier.members, stored, strict=True)
        if not hit
    ]
    fresh = iter(run_all(pending, options.jobs, f"Reading {dossier.unit.name}"))
    members = [
        Loaded.stored_as(m.entry, hit[0]) if hit else next(fresh)
        for m, hit in zip(dossier.members, stored, strict=True)
    ]
    return Study(dossier.unit, members, options)


def _is_whole(study: Study) -> bool:
    return study.unit.whole and all(member.dataset for member in study.members)


def _member_jobs(dossier: Dossier, study: Study, options: Options) -> dict[str, Job]:
    jobs = {}
    for member, loaded, folder in zip(dossier.members, study.members, study.folders, strict=True):
        given = (
            replace(dossier.unit, entries=()),
            member,
            folder,
            study.title,
            study.lineage_views(loaded, folder),
            options,
        )
        jobs[folder] = Job(key_of(given), functools.partial(dataset_bundle, *given))
    return jobs


def _workbooks_job(dossier: Dossier, options: Options) -> Job:
    key = key_of("workbooks", dossier, options, content_hash(dossier.unit.path))
    return Job(key, functools.partial(_study_workbooks, dossier, options))


def _add_study(site: Site, study: Study, bundles: dict[str, Bundle], workbooks: Job | None) -> None:
    name = study.unit.name
    problems = [problem for member in study.members for problem in member.problems]
    downloads = []
    if name in bundles:
        problems += bundles[name].problems
        downloads = [path.removeprefix(f"{name}/") for path in bundles[name].files]
    elif workbooks and study.members:
        models = dict.fromkeys(dataset.model for dataset in study.lineage.datasets.values())
        downloads = [f"{name}.xlsx", *(p21_file(name, model) for model in models)]
        make = functools.cache(workbooks.make)
        site.later |= {f"{name}/{file}": make for file in downloads}
    summaries = [bundles[folder].summary for folder in study.folders]
    site.pages += study.pages(summaries, downloads, list(dict.fromkeys(problems)))
