"""A piece of a site's making. It is keyed on all that it reads, and run only on a miss."""

import functools
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from yamaa_docs.book.books import Book
from yamaa_docs.options import Options
from yamaa_docs.site.page import Bundle
from yamaa_docs.spec.project import read_project
from yamaa_docs.support.cache import key_of
from yamaa_docs.support.faults import Fault
from yamaa_docs.support.workers import run_all


class Job(NamedTuple):
    """`work` asks the engine all that it needs to, and only then has the book drawn."""

    key: str
    book: Book
    work: Callable[[Book], Bundle]

    @classmethod
    def of(
        cls, book: Book, work: Callable[..., Bundle], *given: object, also: object = None
    ) -> "Job":
        # What only chooses the sources, or the means of building, changes no page.
        settled = replace(book.options, sources=(), exclude=(), jobs=0)
        projects = {document.entry.project for document in book.documents}
        chosen = sorted(repr(read_project(path).settings) for path in projects if path)
        key = key_of(work.__name__, book, given, settled, chosen, also)
        return cls(key, book, functools.partial(work, *given))

    def run(self) -> Bundle:
        book = self.book.fresh()
        bundle = book.attempt(self.work)
        producers = (producer for document in book.accepted for producer in document.producers)
        if not (book.faults or any(producer.loaded.fault for producer in producers)):
            self.keep(bundle)
        return bundle

    def keep(self, bundle: Bundle) -> None:
        if bundle.is_repeatable and not any(isinstance(one, Fault) for one in bundle.problems):
            self.book.options.store.put(self.key, bundle)


def results_of(jobs: dict[str, Job], options: Options) -> dict[str, Bundle]:
    """They are started in the order given, so the longest should come first."""
    found = {name: options.store.get(job.key, Bundle) for name, job in jobs.items()}
    missed = {n: job._replace(book=job.book.fresh()) for n, job in jobs.items() if not found[n]}
    made = run_all([job.run for job in missed.values()], options.jobs, "Writing pages")
    return found | dict(zip(missed, made, strict=True))
