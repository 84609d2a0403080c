"""All that is read from disk and from git about each dataset, before any is worded."""

import os
import posixpath
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from yamaa_docs.book.books import Book
from yamaa_docs.book.document import Document
from yamaa_docs.history.past import read_pasts
from yamaa_docs.options import Options
from yamaa_docs.review.belonging import Logs
from yamaa_docs.review.records import APPROVE, FIRST_FORMAT
from yamaa_docs.review.signoff import Archive, Evidence
from yamaa_docs.review.upstream import feeders
from yamaa_docs.sources.discover import Unit, discover, repository_of
from yamaa_docs.spec.load import Entry, content_key
from yamaa_docs.spec.loading import load_all
from yamaa_docs.spec.paths import Whereabouts
from yamaa_docs.spec.project import read_project
from yamaa_docs.spec.references import producers_of
from yamaa_docs.support.problems import Problem


def gather(options: Options, to_sign: bool = False) -> tuple[list[Book], list[Problem]]:
    """Find the sources, and read their history, sign-offs and comments in one pass each."""
    found = discover(options)
    archive, logs = Archive(found.signoff_folders), Logs()
    own = {entry: unit for unit in found.units for entry in unit.entries}
    pasts, problems = read_pasts(list(own), options.store)
    evidence = {entry: archive.of_spec(entry, pasts[entry]) for entry in own}
    approved = (entry for entry in own if to_sign or _is_approved(evidence[entry]))
    groups = list(_with_kin(approved, own))
    needed = list(dict.fromkeys(entry for group, _ in groups for entry in group))
    keys = {entry: content_key(entry) for entry in dict.fromkeys([*own, *needed])}
    loaded = load_all({entry: keys[entry] for entry in needed}, options, "Reading inputs").loaded
    # Studies may share a spec, so each is linked by itself.
    fed_by: dict[Entry, list[Entry]] = {}
    for group, decided in groups:
        linked = feeders([loaded[entry] for entry in group])
        fed_by |= {entry: linked[entry] for entry in decided}
    if outside := {other for listed in fed_by.values() for other in listed} - set(pasts):
        pasts |= read_pasts(sorted(outside, key=str), options.store)[0]

    def document(entry: Entry, unit: Unit, is_dated: bool) -> Document:
        past = pasts[entry]
        times = archive.filings.times(past.root) if is_dated else {}
        dated = {r.commit.id: times[r.commit.id] for r in past.revisions if r.commit.id in times}
        return Document(entry, keys[entry], past, unit.root, top_of(unit, entry), options, dated)

    def book(unit: Unit) -> Book:
        reviews = archive.of_benchmark(unit.path) if unit.benchmark else Evidence()
        documents = []
        for entry in unit.entries:
            claims = (*evidence[entry].claims, *reviews.claims)
            is_dated = to_sign or any(claim.record.format == FIRST_FORMAT for claim in claims)
            documents.append(own := document(entry, unit, is_dated))
            own.evidence = evidence[entry]
            own.present = _present(own)
            own.producers = tuple(document(e, unit, is_dated) for e in fed_by.get(entry, ()))
            own.threads = logs.of_spec(entry, own.past, own.top)
        _share_threads(unit, documents, logs)
        return Book(unit, documents, options, reviews)

    books = list(map(book, found.units))
    return books, [*found.problems, *problems, *archive.problems, *logs.problems]


def _share_threads(unit: Unit, documents: list[Document], logs: Logs) -> None:
    """Threads that no dataset has go to the study, or to a benchmark's main dataset."""
    if not (documents and (unit.is_study or unit.benchmark)):
        return
    main, claimed = documents[-1], {thread.id for d in documents for thread in d.threads}
    left = logs.of_whole(main.entry, main.top, claimed)
    for document in documents if unit.is_study else ():
        document.shared_threads = left
    main.threads += () if unit.is_study else left


def top_of(unit: Unit, entry: Entry | None = None) -> Path:
    """The repository. Outside one, a folder far enough up to tell the spec's own from a copy."""
    folder = (entry.confined_to or (entry.project or entry.path).parent) if entry else unit.folder
    return repository_of(folder) or (unit.root if unit.root in folder.parents else folder.parent)


def _present(document: Document) -> tuple[str, ...]:
    """Of the inputs that were signed at another place, the files that exist there or here."""
    found, now = set[str](), document.where if document.evidence.claims else Whereabouts()
    for record in (claim.record for claim in document.evidence.claims):
        if record.signed and record.where != now:
            for path in (given["path"] for given in record.signed["spec"]["input"].values()):
                beside = posixpath.join(posixpath.dirname(now.spec), record.where.from_spec(path))
                found |= {
                    record.where.from_root(path),
                    now.from_root(path),
                    posixpath.normpath(beside),
                }
    return tuple(sorted(path for path in found if os.path.isfile(document.top / path)))


def _is_approved(evidence: Evidence) -> bool:
    return any(claim.record.decision == APPROVE for claim in evidence.claims)


def _with_kin(
    entries: Iterable[Entry], units: dict[Entry, Unit]
) -> Iterator[tuple[tuple[Entry, ...], list[Entry]]]:
    """Each group of specs that may feed one another, named or not, with its share of these."""
    for _, together in groupby(entries, lambda entry: id(units[entry])):
        named = list(together)
        unit = units[named[0]]
        if len(unit.entries) > 1 and unit.whole:
            yield unit.entries, named
            continue
        for entry in named:
            listed = read_project(entry.project).members if entry.project else {}
            if paths := {*listed, *producers_of(entry.path)} - {entry.path}:
                yield (entry, *(replace(entry, path=path) for path in sorted(paths))), [entry]
