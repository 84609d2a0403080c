"""A rule's usual words, with a slot wherever they name a value of this record."""

from collections.abc import Callable, Mapping

from yamaa_docs.prose.conditions import condition
from yamaa_docs.prose.habits import Habits
from yamaa_docs.prose.operations import word
from yamaa_docs.prose.phrase import Name, Phrase, paragraph, say
from yamaa_docs.prose.wording import Hold, Said, Wording
from yamaa_docs.simplify import terms as t
from yamaa_docs.simplify.knowledge import UNKNOWN, types_of
from yamaa_docs.simplify.rewrites import simplest, simplest_test
from yamaa_docs.simplify.terms import Term
from yamaa_docs.trace.steps import RESULT, Slot

type Slots = Mapping[Term, Slot]


class _Slotting(Wording):
    def __init__(self, habits: Habits, slots: Slots) -> None:
        super().__init__(habits, word, is_appendix=True)
        self.slots = {_opaque(term, slots): slot for term, slot in slots.items()}

    def said(self, term: Term) -> Said:
        return Said((slot,), Hold.ATOM) if (slot := self.slots.get(term)) else super().said(term)

    def variable(self, name: str) -> Phrase:
        return (Name(name),)


def _opaque(term: Term, slots: Slots) -> Term:
    """A value from another record is a name here, which no rewrite can look into."""
    if isinstance(term, t.Picked | t.Case) and term in slots:
        kinds = types_of(term) - {UNKNOWN}
        return t.Var(slots[term].text, min(kinds) if len(kinds) == 1 else None)
    return term.mapped(lambda child: _opaque(child, slots)) if term.children else term


def _cell(habits: Habits, slots: Slots, term: Term, make: Callable[[Wording], Phrase]) -> Phrase:
    w = _Slotting(habits, slots)
    return w.cell(lambda: make(w), term)


def value_words(term: Term, slots: Slots, habits: Habits) -> Phrase:
    """A formula ends in its result."""
    term = simplest(_opaque(term, slots))

    def words(w: Wording) -> Phrase:
        said = w.said(term)
        if said.hold == Hold.ATOM and not said.notes:
            return said.words
        if Hold.SUM <= said.hold < Hold.ATOM:
            return say(said.words, " = ", RESULT, ". " * bool(said.notes), paragraph(*said.notes))
        return said.sentences

    return _cell(habits, slots, term, words)


def test_words(test: Term, slots: Slots, habits: Habits) -> Phrase:
    test = simplest_test(_opaque(test, slots))
    return _cell(habits, slots, test, lambda w: condition(test, w))


def search_words(search: t.Search, slots: Slots, habits: Habits, opening: str) -> Phrase:
    term = _opaque(search, slots)

    def words(w: Wording) -> Phrase:
        said = w.spelled(term)
        return paragraph(say(opening, said.words), *said.notes)

    return _cell(habits, slots, term, words)
