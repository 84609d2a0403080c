"""A book: the documents that are drawn together, of a study, a benchmark or one dataset."""

import functools
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from yamaa_docs.benchmarks.verify import REFUSED
from yamaa_docs.book.document import Document
from yamaa_docs.book.edition import Edition
from yamaa_docs.history.versions import Version
from yamaa_docs.options import Options
from yamaa_docs.review.benchmark_review import BenchmarkReview, Spec
from yamaa_docs.review.signoff import STATUSES, Evidence
from yamaa_docs.sources.discover import Unit
from yamaa_docs.spec.load import Loaded, project_problems
from yamaa_docs.spec.loading import load_all
from yamaa_docs.spec.settings import settings_problems
from yamaa_docs.support.faults import Fault, contained
from yamaa_docs.support.problems import Problem
from yamaa_docs.support.workers import run_all


@dataclass
class Book:
    """`reviews` are the records about a benchmark itself. Outside a study, the last document is
    the main one. `of_whole` are problems that no one document has. A book of one `model` of a
    study has the study's other datasets `beside` it.
    """

    unit: Unit
    documents: list[Document]
    options: Options = field(repr=False)
    reviews: Evidence = field(default_factory=Evidence)
    of_whole: list[Problem] = field(default_factory=list)
    edition: Edition = field(default_factory=Edition)
    model: str = ""
    beside: list[Loaded] = field(default_factory=list)

    @property
    def name(self) -> str:
        """What its files are called."""
        return f"{self.unit.name}-{self.model.lower()}" if self.model else self.unit.name

    def fresh(self) -> Self:
        """A copy that has worked nothing out, so that what a job works out goes with the job."""
        fresh = [replace(d, producers=tuple(map(replace, d.producers))) for d in self.documents]
        return replace(self, documents=fresh, of_whole=[])

    def only(self, document: Document) -> Self:
        unit, edition = replace(self.unit, entries=()), self.edition.only([document.entry.path])
        return replace(self, unit=unit, documents=[document], of_whole=[], edition=edition)

    @property
    def loaded(self) -> list[Loaded]:
        return [document.loaded for document in self.documents]

    @property
    def accepted(self) -> list[Document]:
        return [document for document in self.documents if document.is_accepted]

    @property
    def is_accepted(self) -> bool:
        return 0 < len(self.accepted) == len(self.documents) and not self.of_whole

    @property
    def is_deliverable(self) -> bool:
        """A study goes to the sponsor only whole, and only if it can run."""
        if not (self.is_accepted and self.unit.whole):
            return False
        return not (self.unit.is_study and any(d.prose.will_fail for d in self.documents))

    @property
    def status(self) -> str:
        statuses = (document.status for document in self.documents)
        return min(statuses, key=STATUSES.index) if self.is_accepted else REFUSED

    @property
    def faults(self) -> list[Problem]:
        found = (*(loaded.fault for loaded in self.loaded), *self.of_whole)
        return list(dict.fromkeys(problem for problem in found if isinstance(problem, Fault)))

    @property
    def problems(self) -> list[Problem]:
        """What is wrong with the specs. A negative benchmark is meant to be refused."""
        benchmark, loaded = self.unit.benchmark, self.loaded
        own = [*(problem for d in self.documents for problem in d.problems), *self.of_whole]
        if benchmark is None:
            return own
        is_meant = benchmark.is_refused_as_expected([issue for m in loaded for issue in m.issues])
        # One that fails only on data may do so by an undeclared name.
        is_meant = is_meant or bool(benchmark.expected_error and all(m.dataset for m in loaded))
        return [*benchmark.problems, *(self.faults if is_meant else own)]

    def benchmark_review(self) -> BenchmarkReview:
        assert self.unit.benchmark
        specs = [Spec(d.loaded, d.past, d.times) for d in self.documents]
        return BenchmarkReview(self.unit.benchmark, specs)

    def load(self, as_whole: bool = False) -> list[Problem] | None:
        """Load every member. Gives the project's problems, if checking it was the quickest way."""
        unit, keys = self.unit, {document.entry: document.content for document in self.documents}
        project = unit.path if as_whole and unit.is_study else None
        loaded, keys, of_project = load_all(keys, self.options, f"Reading {unit.name}", project)
        for document in self.documents:
            document.loaded, document.content = loaded[document.entry], keys[document.entry]
        return of_project

    def read(self, with_history: bool = False, as_whole: bool = False) -> Self:
        """Do the engine's share of the work, spread over the cores, before anything is drawn."""
        found = self.load(as_whole)
        dated = self.accepted if with_history else []
        jobs: list[Callable[[], Any]] = [functools.partial(_versions, one) for one in dated]
        is_unchecked = as_whole and self.unit.is_study and found is None
        jobs[:0] = [functools.partial(check_project, self.unit.path)] * is_unchecked
        done = run_all(jobs, self.options.jobs, f"Reading {self.unit.name}")
        found = done.pop(0) if is_unchecked else found
        for document, versions in zip(dated, done, strict=True):
            if isinstance(versions, Fault):
                document.stop(versions)
            else:
                document.versions = versions
        # The project's findings would only repeat a refused member's.
        self.of_whole = (found or []) * (len(self.accepted) == len(self.documents))
        if as_whole and self.unit.is_study:
            self.of_whole += settings_problems(self.unit.path)
        return self

    def settle(self) -> Self:
        """Make every sheet. After this, drawing the book asks nothing of the engine or of git."""
        for document in self.accepted:
            _ = document.sheets
        return self

    def attempt[T](self, work: Callable[[Self], T]) -> T:
        """If our own code fails, stop the documents that it fails on, and work without them."""
        done = contained(self.unit.path, lambda: work(self))
        if not isinstance(done, Fault):
            return done
        if self.unit.is_study:
            for document in self.accepted:
                alone = contained(document.entry.path, functools.partial(work, self.only(document)))
                if isinstance(alone, Fault):
                    document.stop(alone)
            done = contained(self.unit.path, lambda: work(self))
            if not isinstance(done, Fault):
                return done
        self.of_whole = [done]
        for document in self.documents:
            document.stop(done)
        return work(self)


def check_project(path: Path) -> list[Problem]:
    found = contained(path, lambda: project_problems(path))
    return [found] if isinstance(found, Fault) else found


def _versions(document: Document) -> list[Version] | Fault:
    return contained(document.entry.path, lambda: document.versions)
