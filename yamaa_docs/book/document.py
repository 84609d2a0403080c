"""One dataset with all that is said about it: its sheets, its versions and its standing."""

import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from yamaa_docs.benchmarks.verify import REFUSED
from yamaa_docs.book import revisions
from yamaa_docs.book.comment_log import Discussion
from yamaa_docs.book.dataset import add_item, definition_sheets
from yamaa_docs.book.examples import examples_sheet
from yamaa_docs.book.point_rows import points_sheets
from yamaa_docs.book.readiness import Readiness, readiness
from yamaa_docs.book.sheet import Sheet
from yamaa_docs.history.past import Past
from yamaa_docs.history.versions import Form, Version, versions_of, working_form
from yamaa_docs.options import Options
from yamaa_docs.prose.changes import Described
from yamaa_docs.prose.phrase import Phrase, Words, all_of, say, stacked
from yamaa_docs.prose.voice import Prose
from yamaa_docs.review.matching import Matcher, as_of
from yamaa_docs.review.records import MAPPING_SPEC, Producer, Record
from yamaa_docs.review.signoff import Evidence, Standing, standing
from yamaa_docs.review.threads import Thread
from yamaa_docs.review.upstream import Drift, as_producer, drift
from yamaa_docs.spec.load import Entry, Loaded, load_contained
from yamaa_docs.spec.model import Dataset
from yamaa_docs.spec.paths import Whereabouts
from yamaa_docs.spec.project import read_project
from yamaa_docs.support.faults import Fault
from yamaa_docs.support.problems import Problem, relative
from yamaa_docs.trace.coverage import Case

STOPPED = "Fault in yamaa-docs"


@dataclass(eq=False)
class Document:
    """The fields are all that it is made from, and small enough to send to a worker.

    The rest is worked out when asked for, most of it only for a spec that `is_accepted`. Paths are
    shown from `root`, and records give them from `top`. The `times` of its commits and its
    `producers` are read only where a decision needs them, as is which inputs are `present` after
    a move. `threads` are its own, and `shared_threads` those of its study that no dataset has.
    """

    entry: Entry
    content: str
    past: Past
    root: Path
    top: Path
    options: Options = field(repr=False)
    times: dict[str, int] = field(default_factory=dict)
    evidence: Evidence = field(default_factory=Evidence)
    producers: "tuple[Document, ...]" = ()
    present: tuple[str, ...] = ()
    fault: Fault | None = None
    cases: list[Case] = field(default_factory=list, repr=False)
    threads: tuple[Thread, ...] = ()
    shared_threads: tuple[Thread, ...] = ()

    @functools.cached_property
    def loaded(self) -> Loaded:
        loaded = load_contained(self.entry, self.options.store, self.content)
        return loaded.stopped_by(self.fault) if self.fault else loaded

    def stop(self, fault: Fault) -> None:
        self.fault, self.loaded = fault, self.loaded.stopped_by(fault)

    @property
    def is_accepted(self) -> bool:
        return self.loaded.definition is not None

    @property
    def dataset(self) -> Dataset:
        assert self.loaded.dataset
        return self.loaded.dataset

    @property
    def domain(self) -> str:
        return self.loaded.domain

    @functools.cached_property
    def path(self) -> str:
        return relative(self.entry.path, self.root)

    @property
    def where(self) -> Whereabouts:
        return Whereabouts.of(self.entry.path, self.entry.project, self.top)

    @functools.cached_property
    def prose(self) -> Prose:
        return Prose(self.dataset)

    @functools.cached_property
    def readiness(self) -> Readiness:
        project = self.entry.project
        accepts = bool(project and read_project(project).settings.origins == "inferred")
        return readiness(self.prose, accepts)

    @functools.cached_property
    def versions(self) -> list[Version]:
        return versions_of(self.loaded, self.past, self.options.store)

    @property
    def version(self) -> str:
        return revisions.version_name(self.versions[-1])

    @functools.cached_property
    def changes(self) -> list[list[Described]]:
        return revisions.changes_by_version(self.versions, self.prose)

    @functools.cached_property
    def standing(self) -> Standing:
        matcher = Matcher(self.form, lambda: self.versions, self.times)
        restated = functools.partial(matcher.restated, present=self.present)
        evidence, needed = self.evidence.restated(restated), self.options.approvals
        digest = self.dataset.digest
        return standing(evidence, MAPPING_SPEC, self.domain, digest, needed, self.roles)

    @property
    def roles(self) -> tuple[str, ...]:
        return read_project(self.entry.project).settings.roles if self.entry.project else ()

    @functools.cached_property
    def discussion(self) -> Discussion:
        return Discussion(self.threads, self.dataset, lambda: self.defining_sheets)

    @functools.cached_property
    def defining_sheets(self) -> list[Sheet]:
        return definition_sheets(self.prose)

    @property
    def status(self) -> str:
        if self.is_accepted:
            return self.standing.status
        return STOPPED if self.loaded.fault else REFUSED

    @property
    def form(self) -> Form:
        return working_form(self.loaded, self.dataset, self.where)

    @functools.cached_property
    def decisions(self) -> list[Phrase]:
        has_code = any("code" in function for function in self.dataset.functions.values())
        versions = self.versions if self.standing.latest else []
        lines = revisions.status_lines(self.standing, versions, has_code)
        if awaited := self.standing.awaited:
            lines.append(say("Still to approve this version: ", all_of(awaited), "."))
        return lines

    @functools.cached_property
    def input_changes(self) -> list[Phrase]:
        """What has changed, since each approval of this version, in the datasets that feed it."""
        found: list[tuple[Record, Drift]] = []
        now = [(producer.loaded, producer.where) for producer in self.producers]
        filed = {claim.record.decided: claim.filed for claim in self.evidence.claims}
        for record in self.standing.approvals_of(self.dataset.digest) if now else ():
            then = record.producers or self.producers_at(record.instant, filed[record.decided])
            if changed := drift(self.loaded, then, now):
                found.append((record, changed))
        labels = revisions.copied_label_changes(self.standing, self.dataset)
        return [*revisions.input_changes(found), *labels]

    def form_of(self, digest: str, is_first_format: bool = False) -> Form | None:
        """The version whose digest starts so, if it is today's or history has it."""

        def forms() -> Iterator[Form]:
            yield self.form
            yield from (form for version in reversed(self.versions) for form in version.forms)

        named = ((f.first_digest if is_first_format else f.dataset.digest, f) for f in forms())
        return (
            next((form for own, form in named if own.startswith(digest)), None) if digest else None
        )

    def producers_now(self) -> dict[str, Producer]:
        return {p.domain: as_producer(p.form) for p in self.producers if p.is_accepted}

    def producers_at(self, decided: datetime, filed: int | None = None) -> dict[str, Producer]:
        """The datasets that feed this one, as history has them at the time of a decision."""
        found = self.producers_now()
        for producer in self.producers:
            forms = [form for version in producer.versions for form in version.forms if form.commit]
            if form := as_of(forms, decided, filed, producer.times):
                found[producer.domain] = as_producer(form)
        return found

    @functools.cached_property
    def sheets(self) -> list[Sheet]:
        """Empty ones are left out."""
        sheets = [sheet for make in SHEETS for sheet in make(self) if sheet.rows]
        for row in (row for sheet in sheets for row in sheet.rows):
            row.owner = self
        return sheets

    @property
    def problems(self) -> list[Problem]:
        """Why it is not accepted, or else names that nothing defines and fields with no words."""
        if not self.is_accepted:
            return self.loaded.problems
        return [Problem(*self.loaded.place(subject), text) for subject, text in self.prose.faults]


def _definition(document: Document) -> list[Sheet]:
    first, *rest = document.defining_sheets
    about, standing = replace(first, rows=list(first.rows)), document.standing
    since = revisions.changes_since(standing, document.prose)
    items: list[tuple[str, str, Words]] = [
        ("review_status", "Review status", standing.status),
        ("review_decisions", "Review decisions", stacked(document.decisions)),
        ("changes", "Changed since sign-off", since),
        ("input_changes", "Inputs changed since sign-off", stacked(document.input_changes)),
    ]
    for key, title, words in items:
        if words:
            add_item(about, key, title, words)
    return [about, *rest]


def _history(d: Document) -> list[Sheet]:
    return [revisions.history_sheet(d.versions, d.changes, d.past.gap, d.standing)]


def _comments(document: Document) -> list[Sheet]:
    return [document.discussion.sheet()]


# What makes a dataset's sheets, in order. Every format but Pinnacle 21's draws them all.
SHEETS: list[Callable[[Document], list[Sheet]]] = [
    _definition,
    points_sheets,
    examples_sheet,
    _comments,
    _history,
]
