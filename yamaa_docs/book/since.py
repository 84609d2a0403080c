"""A book's sheets against an earlier revision's: for a workbook, and for a dataset's page."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from yamaa_docs.book.books import Book
from yamaa_docs.book.dataset import definition_sheets
from yamaa_docs.book.document import Document
from yamaa_docs.book.earlier import State, States, Step, steps
from yamaa_docs.book.marked_sheets import CHANGE, OldRow, OldSheet, as_old, emptied, marked
from yamaa_docs.book.sheet import Placement, Row, Sheet
from yamaa_docs.history.differences import CHANGED
from yamaa_docs.history.past import Past
from yamaa_docs.history.versions import Form
from yamaa_docs.prose.changes import describe
from yamaa_docs.prose.voice import Prose
from yamaa_docs.spec.load import Loaded, Resource
from yamaa_docs.spec.model import Dataset
from yamaa_docs.spec.subjects import Subject
from yamaa_docs.support.cache import key_of
from yamaa_docs.support.files import normal

# The sheets that these documents' definitions decide, each under a name that lasts.
type Layout = Callable[[list[Document]], dict[str, Sheet]]


class Comparison:
    """`unread` are the datasets that the engine cannot read at the earlier revision."""

    def __init__(self, book: Book, states: States) -> None:
        assert book.edition.since
        self.book, self.states = book, states
        self.steps = steps(states.at(book.edition.since.held), states.now)
        self.unread = [s.old for s in self.steps if s.old and isinstance(s.old.form, str)]
        self.then = [document for step in self.steps if (document := self._then(step))]
        today = {document.domain for document in book.documents}
        self.removed = [document for document in self.then if document.domain not in today]

    def marked(self, sheets: dict[str, Sheet], layout: Layout) -> dict[str, Sheet]:
        """`sheets`, and after them any that have gone. What the layout lacks has no marks."""
        now = layout([_bare(replace(d), d.loaded, d.prose) for d in self.book.documents])
        then = layout(self.then) if self.then else {}
        owners = {d.domain: d for d in (*self.removed, *self.book.documents)}
        reruled = {step.last.held.domain: _reruled(step) for step in self.steps}

        def removed_row(old: OldRow) -> Row:
            return Row(old.subject, old.keys[0], [], (), owner=owners[old.domain])

        def one(name: str) -> Sheet:
            if name not in now and name not in then:
                return sheets[name]
            sheet = sheets.get(name) or replace(then[name], rows=[])
            decided = {_identity(row) for row in now[name].rows} if name in now else set()
            is_main = sheet.placement is Placement.MAIN and sheet.rows
            return marked(
                sheet,
                as_old(then[name]) if name in then else None,
                lambda row: _identity(row) in decided,
                reruled.get(_identity(sheet.rows[0])[0], ()) if is_main else (),
                removed_row,
            )

        return {name: one(name) for name in dict.fromkeys([*sheets, *then])}

    def _then(self, step: Step) -> Document | None:
        """One that cannot be read stands as it is today, and so gets no marks."""
        if step.old is None:
            return None
        form = step.old.form if isinstance(step.old.form, Form) else step.last.form
        if not isinstance(form, Form):
            return None
        dataset = both[0] if (both := step.datasets) else form.dataset
        loaded, model = self._loaded(step.last, dataset), self.book.documents[0]
        document = Document(loaded.entry, "", Past(), model.root, model.top, model.options)
        today = step.last.document
        return _bare(document, loaded, today.prose if today and step.is_same else Prose(dataset))

    def _loaded(self, state: State, dataset: Dataset) -> Loaded:
        """With the files that lineage links datasets by, as if it stood in the working copy."""
        entry, entry_of = self.states.entry_of(state.held), self.states.entry_of
        specs = {step.last.held.domain: entry_of(step.last.held).path for step in self.steps}
        base, resources = (entry.project or entry.path).parent, list[Resource]()
        for name, given in dataset.inputs.items():
            path = str(normal(base / given.path))
            resources.append(Resource("input_data", name, given.path, path))
            if maker := specs.get(given.fields.get("schema", "")):
                resources.append(Resource("producer_schema", name, maker.name, str(maker)))
        output = dataset.output["path"]
        resources.append(Resource("output_data", "", output, str(normal(base / output))))
        return Loaded(entry, dataset.domain, dataset.definition, resources=resources)


def _bare(document: Document, loaded: Loaded, prose: Prose) -> Document:
    """With only the sheets that its definition decides."""
    document.loaded, document.prose = loaded, prose
    document.sheets = definition_sheets(prose)
    for row in (row for sheet in document.sheets for row in sheet.rows):
        row.owner = document
    return document


def _identity(row: Row) -> tuple[str, str]:
    return row.owner.domain if row.owner else "", row.key


def _reruled(step: Step) -> list[Subject]:
    both, today = step.datasets, step.last.document
    if not (both and today) or step.is_same:
        return []
    changes = (one.change for one in describe(Prose(both[0]), today.prose))
    return [c.subject for c in changes if (c.aspect, c.kind) == ("rule", CHANGED)]


class SinceRelease(NamedTuple):
    """Only the rows that have changed. With no `sheets`, `note` says why."""

    release: str
    sheets: list[Sheet]
    note: str = ""


def since_release(book: Book) -> SinceRelease | None:
    """A study's dataset against its last release or, if it is that release, the one before."""
    edition, states = book.edition, States(book)
    if len(states.now) != 1:
        return None
    issues = edition.issues(states.now[0].held.model)[-2:]
    found = [(one.name, steps(states.at(one.held), states.now)[0]) for one in issues]
    if found and found[-1][1].is_same:
        found.pop()
    if not found:
        return None
    (name, step), (document,) = found[-1], book.documents
    if not (both := step.datasets):
        return SinceRelease(name, [], f"The engine cannot read this dataset as {name} had it.")
    if step.is_same:
        return SinceRelease(name, [], f"This dataset has not changed since {name}.")
    store, (old, new) = book.options.store, both
    olds = store.remember(
        key_of("sheets", old.definition),
        list[OldSheet],
        lambda: [as_old(sheet) for sheet in definition_sheets(Prose(old))],
    )
    then, now = {s.name: s for s in olds}, {s.name: s for s in definition_sheets(document.prose)}
    key = key_of("reruled", old.definition, new.definition)
    reruled, sheets = store.remember(key, list[Subject], lambda: _reruled(step)), []
    for title in now | then:
        own = now.get(title) or emptied(then[title])
        whole = marked(own, then.get(title), reruled=reruled * (own.placement is Placement.MAIN))
        if rows := [row for row in whole.rows if whole.cells(row)[CHANGE.id]]:
            sheets.append(replace(whole, rows=rows))
    return SinceRelease(name, sheets, "" if sheets else "No row reads differently.")
