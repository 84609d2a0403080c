"""One dataset with all that is said about it: its sheets, its versions and its standing."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from yamaa_docs.history.records import MAPPING_SPEC
from yamaa_docs.history.revisions import Past, read_pasts
from yamaa_docs.history.signoff import Archive, Evidence, Standing, standing
from yamaa_docs.history.versions import Version, versions_of
from yamaa_docs.options import Options
from yamaa_docs.prose.changes import Described
from yamaa_docs.prose.phrase import stacked
from yamaa_docs.prose.variables import Prose
from yamaa_docs.sheets import revisions
from yamaa_docs.sheets.dataset import add_item, definition_sheets
from yamaa_docs.sheets.table import Sheet
from yamaa_docs.spec.discover import Unit, discover
from yamaa_docs.spec.load import Entry, Loaded, content_key, load, project_problems
from yamaa_docs.spec.model import Dataset
from yamaa_docs.support.problems import Problem, relative
from yamaa_docs.support.workers import run_all


@dataclass(frozen=True)
class Member:
    """All that a dataset's document is made from, small enough to send to a worker."""

    entry: Entry
    content: str
    past: Past
    evidence: Evidence

    def load(self, options: Options) -> Loaded:
        return load(self.entry, options.store, self.content)


@dataclass(frozen=True)
class Dossier:
    """A unit and its members. `reviews` are the records about a benchmark itself."""

    unit: Unit
    members: tuple[Member, ...]
    reviews: Evidence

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


def gather(options: Options) -> tuple[list[Dossier], list[Problem]]:
    """Find the sources, and read their history and sign-offs in one pass each."""
    found = discover(options)
    pasts, problems = read_pasts([e for unit in found.units for e in unit.entries], options.store)
    archive = Archive(found.signoff_folders)
    dossiers = [
        Dossier(
            unit,
            tuple(
                Member(
                    entry,
                    content_key(entry),
                    pasts[entry],
                    archive.of_spec(entry, pasts[entry]),
                )
                for entry in unit.entries
            ),
            archive.of_benchmark(unit.path) if unit.benchmark else Evidence(),
        )
        for unit in found.units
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
        self._member, self._options = member, options
        self.shown = functools.cache(lambda file: relative(Path(file), root))
        self.path = self.shown(loaded.entry.path)

    @functools.cached_property
    def versions(self) -> list[Version]:
        return versions_of(self.loaded, self._member.past, self._options.store)

    @functools.cached_property
    def changes(self) -> list[list[Described]]:
        return revisions.changes_by_version(self.versions, Prose(self.dataset))

    @functools.cached_property
    def standing(self) -> Standing:
        evidence, needed = self._member.evidence, self._options.approvals
        return standing(evidence, MAPPING_SPEC, self.domain, self.dataset.digest, needed)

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
        if decisions := stacked(revisions.status_lines(self.standing)):
            add_item(about, "Review decisions", decisions)
        if changes := revisions.changes_since(self.standing, Prose(self.dataset)):
            add_item(about, "Changed since sign-off", changes)
        gap = self._member.past.gap
        return [
            about,
            *rest,
            revisions.history_sheet(self.versions, self.changes, gap, self.standing),
        ]

    @property
    def problems(self) -> list[Problem]:
        """Names that nothing defines, and fields that there are no words for."""
        _ = self.definition_sheets
        faults = self.prose.ledger.faults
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
