"""One dataset with all that is said about it: its sheets, its versions and its standing."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from yamaa_docs.book import revisions
from yamaa_docs.book.dataset import add_item, definition_sheets
from yamaa_docs.book.sheet import Sheet
from yamaa_docs.history.versions import Form, Version, versions_of, working_form
from yamaa_docs.options import Options
from yamaa_docs.prose.changes import Described
from yamaa_docs.prose.phrase import Phrase, stacked
from yamaa_docs.prose.voice import Prose
from yamaa_docs.review.benchmark_review import BenchmarkReview, Spec
from yamaa_docs.review.matching import Matcher, as_of
from yamaa_docs.review.members import Member as Member
from yamaa_docs.review.members import read_members
from yamaa_docs.review.records import MAPPING_SPEC, Producer, Record
from yamaa_docs.review.signoff import Archive, Evidence, Standing, standing
from yamaa_docs.review.upstream import Drift, as_producer, drift
from yamaa_docs.sources.discover import Unit, discover
from yamaa_docs.spec.load import Loaded, project_problems
from yamaa_docs.spec.model import Dataset
from yamaa_docs.support.problems import Problem, relative
from yamaa_docs.support.workers import run_all


@dataclass(frozen=True)
class Dossier:
    """A unit and its members. `reviews` are the records about a benchmark itself."""

    unit: Unit
    members: tuple[Member, ...]
    reviews: Evidence

    def benchmark_review(self, loaded: list[Loaded]) -> BenchmarkReview:
        assert self.unit.benchmark
        specs = [Spec(one, m.past, m.times) for m, one in zip(self.members, loaded, strict=True)]
        return BenchmarkReview(self.unit.benchmark, specs)

    def problems(self, opened: "list[Document | Loaded]") -> list[Problem]:
        """What is wrong with the specs. A negative benchmark is meant to be refused."""
        benchmark = self.unit.benchmark
        loaded = [loaded_of(one) for one in opened]
        own = [problem for one in opened for problem in one.problems]
        if benchmark is None:
            return own
        is_meant = benchmark.is_refused_as_expected([issue for m in loaded for issue in m.issues])
        # One that fails only on data may do so by an undeclared name.
        is_meant = is_meant or bool(benchmark.expected_error and all(m.dataset for m in loaded))
        return [*benchmark.problems, *([] if is_meant else own)]


def gather(options: Options, to_sign: bool = False) -> tuple[list[Dossier], list[Problem]]:
    """Find the sources, and read their history and sign-offs in one pass each."""
    found = discover(options)
    archive = Archive(found.signoff_folders)
    members, problems = read_members(found.units, archive, options, to_sign)
    dossiers = [
        Dossier(unit, own, archive.of_benchmark(unit.path) if unit.benchmark else Evidence())
        for unit, own in zip(found.units, members, strict=True)
    ]
    return dossiers, [*found.problems, *problems, *archive.problems]


class Document:
    """A dataset that the engine accepts."""

    def __init__(
        self, loaded: Loaded, dataset: Dataset, member: Member, root: Path, options: Options
    ) -> None:
        self.loaded, self.dataset, self.root = loaded, dataset, root
        self.domain = dataset.domain
        self.prose = Prose(dataset)
        self.member, self._options = member, options
        self.shown = functools.cache(lambda file: relative(Path(file), root))
        self.path = self.shown(loaded.entry.path)

    @functools.cached_property
    def versions(self) -> list[Version]:
        return versions_of(self.loaded, self.member.past, self._options.store)

    @functools.cached_property
    def changes(self) -> list[list[Described]]:
        return revisions.changes_by_version(self.versions, self.prose)

    @functools.cached_property
    def standing(self) -> Standing:
        matcher = Matcher(self.form, lambda: self.versions, self.member.times)
        evidence, needed = self.member.evidence.restated(matcher.restated), self._options.approvals
        return standing(evidence, MAPPING_SPEC, self.domain, self.dataset.digest, needed)

    @property
    def form(self) -> Form:
        return working_form(self.loaded, self.dataset, self.member.where)

    @functools.cached_property
    def decisions(self) -> list[Phrase]:
        has_code = any("code" in function for function in self.dataset.functions.values())
        versions = self.versions if self.standing.latest else []
        return revisions.status_lines(self.standing, versions, has_code)

    @functools.cached_property
    def input_changes(self) -> list[Phrase]:
        """What has changed, since each approval of this version, in the datasets that feed it."""
        found: list[tuple[Record, Drift]] = []
        now = [(loaded, member.where) for member, loaded in self._producers]
        filed = {claim.record.decided: claim.filed for claim in self.member.evidence.claims}
        for record in self.standing.approvals_of(self.dataset.digest) if now else ():
            then = record.producers or self.producers_at(record.instant, filed[record.decided])
            if changed := drift(self.loaded, then, now):
                found.append((record, changed))
        labels = revisions.copied_label_changes(self.standing, self.dataset)
        return [*revisions.input_changes(found), *labels]

    def producers_now(self) -> dict[str, Producer]:
        return {
            loaded.domain: as_producer(working_form(loaded, loaded.dataset, member.where))
            for member, loaded in self._producers
            if loaded.dataset
        }

    def producers_at(self, decided: datetime, filed: int | None = None) -> dict[str, Producer]:
        """The datasets that feed this one, as history has them at the time of a decision."""
        found = self.producers_now()
        for member, loaded in self._producers:
            versions = versions_of(loaded, member.past, self._options.store)
            forms = [form for version in versions for form in version.forms if form.commit]
            if form := as_of(forms, decided, filed, member.times):
                found[loaded.domain] = as_producer(form)
        return found

    @functools.cached_property
    def _producers(self) -> list[tuple[Member, Loaded]]:
        return [(member, member.load(self._options)) for member in self.member.producers]

    @property
    def version(self) -> str:
        return revisions.version_name(self.versions[-1])

    @functools.cached_property
    def definition_sheets(self) -> list[Sheet]:
        return definition_sheets(self.prose)

    @functools.cached_property
    def sheets(self) -> list[Sheet]:
        first, *rest = self.definition_sheets
        about = Sheet(first.name, first.headers, first.prose, first.frozen, list(first.rows))
        add_item(about, "Review status", self.standing.status)
        if decisions := stacked(self.decisions):
            add_item(about, "Review decisions", decisions)
        if changes := revisions.changes_since(self.standing, self.prose):
            add_item(about, "Changed since sign-off", changes)
        if changes := stacked(self.input_changes):
            add_item(about, "Inputs changed since sign-off", changes)
        gap = self.member.past.gap
        return [
            about,
            *rest,
            revisions.history_sheet(self.versions, self.changes, gap, self.standing),
        ]

    @property
    def problems(self) -> list[Problem]:
        """Names that nothing defines, and fields that there are no words for."""
        faults = self.prose.faults
        return [Problem(*self.loaded.place(subject), message) for subject, message in faults]


def open_document(
    member: Member, root: Path, options: Options, loaded: Loaded | None = None
) -> Document | Loaded:
    """The document, or for a refused spec only what was loaded."""
    loaded = loaded or member.load(options)
    return Document(loaded, loaded.dataset, member, root, options) if loaded.dataset else loaded


def loaded_of(opened: Document | Loaded) -> Loaded:
    return opened.loaded if isinstance(opened, Document) else opened


class Opened(NamedTuple):
    """`refusals` are what the engine finds only in a study as a whole."""

    members: list[Document | Loaded]
    refusals: list[Problem]

    @property
    def documents(self) -> list[Document]:
        return [member for member in self.members if isinstance(member, Document)]

    @property
    def is_accepted(self) -> bool:
        return len(self.documents) == len(self.members) and not self.refusals


def open_unit(
    dossier: Dossier, options: Options, with_history: bool = False, as_whole: bool = False
) -> Opened:
    """Every member, with the engine's share of the work spread over the cores."""
    unit = dossier.unit
    jobs: list[Callable[[], Any]] = [
        functools.partial(project_problems, unit.path) if as_whole and unit.is_study else list,
        *(functools.partial(_read, member, options, with_history) for member in dossier.members),
    ]
    refusals, *read = run_all(jobs, options.jobs, f"Reading {unit.name}")
    members: list[Document | Loaded] = []
    for member, (loaded, versions) in zip(dossier.members, read, strict=True):
        members.append(opened := open_document(member, unit.root, options, loaded))
        if not isinstance(opened, Document):
            # The project's findings would only repeat this member's.
            refusals = []
        elif versions:
            opened.versions = versions
    return Opened(members, refusals)


def _read(member: Member, options: Options, with_history: bool) -> tuple[Loaded, list[Version]]:
    loaded = member.load(options)
    is_wanted = with_history and loaded.dataset
    return loaded, versions_of(loaded, member.past, options.store) if is_wanted else []
