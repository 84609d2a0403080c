"""A book's datasets as a release had them, and how they pair with those of another time."""

import functools
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

from yamaa_docs.book.books import Book
from yamaa_docs.book.document import Document
from yamaa_docs.history.shelf import Held
from yamaa_docs.history.versions import Form, form_at
from yamaa_docs.spec.load import Entry, Loaded
from yamaa_docs.spec.model import Dataset
from yamaa_docs.spec.sameness import aligned
from yamaa_docs.support.problems import relative


class State(NamedTuple):
    """One dataset at one time. `form` is a reason where the engine cannot read it.

    `document` is the same dataset today, if the book still has it.
    """

    held: Held
    form: Form | str
    document: Document | None


class Step(NamedTuple):
    """One dataset at two times. It is absent from at most one of them."""

    old: State | None
    new: State | None

    @property
    def last(self) -> State:
        found = self.new or self.old
        assert found
        return found

    @property
    def datasets(self) -> tuple[Dataset, Dataset] | None:
        """Both, if both can be read. A path that a move respelled is spelled as it is later."""
        old, new = (state and state.form for state in self)
        if not (isinstance(old, Form) and isinstance(new, Form)):
            return None
        moved = aligned(old.dataset.definition, old.where, new.dataset.definition, new.where)
        return old.dataset if moved is old.dataset.definition else Dataset(moved), new.dataset

    @property
    def is_same(self) -> bool:
        both = self.datasets
        return bool(both and both[0].digest == both[1].digest)


class States:
    def __init__(self, book: Book) -> None:
        self.book, self.root = book, book.edition.root
        self._state = functools.cache(self._read)
        by_entry = {relative(d.entry.path, self.root): d for d in book.accepted}
        self.now = [
            State(held, document.form, document)
            for held in book.edition.now
            if (document := by_entry.get(held.entry))
        ]

    def at(self, held: Iterable[Held]) -> list[State]:
        return list(map(self._state, held))

    def _read(self, held: Held) -> State:
        found = steps([State(held, "", None)], self.now)
        document = next((step.new.document for step in found if step.old and step.new), None)
        store = self.book.options.store
        if document is None:
            gone = Loaded(self.entry_of(held), held.domain)
            return State(held, form_at(held.place, gone, self.root, store), None)
        for revision in document.past.revisions:
            if revision.place == held.place:
                forms = (form for version in document.versions for form in version.forms)
                if known := next((f for f in forms if f.commit == revision.commit), None):
                    return State(held, known, document)
        return State(held, form_at(held.place, document.loaded, self.root, store), document)

    def entry_of(self, held: Held) -> Entry:
        entry = Entry(self.root / held.entry, self.root / held.project if held.project else None)
        model = self.book.documents[-1].entry.default_model if self.book.documents else None
        return replace(entry, default_model=model)


def steps(old: Iterable[State], new: Iterable[State]) -> list[Step]:
    """In the later order, and then the removed ones. A dataset is known by its name."""
    left, found = list(old), [Step(None, state) for state in new]
    tests: list[Callable[[Held], object]] = [lambda h: (h.domain, h.entry), lambda h: h.domain]
    for key in tests:
        for index, step in enumerate(found):
            fitting = (one for one in left if key(one.held) == key(step.last.held))
            if step.old is None and (match := next(fitting, None)):
                left = [one for one in left if one is not match]
                found[index] = step._replace(old=match)
    return [*found, *(Step(state, None) for state in left)]
