"""The making of one cell: what stands in its sentence, and what becomes a lettered step."""

import contextlib
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from enum import IntEnum
from itertools import count
from string import ascii_uppercase
from typing import NamedTuple

from yamaa_docs.prose.conventions import Convention
from yamaa_docs.prose.habits import Habits
from yamaa_docs.prose.phrase import (
    Exact,
    Items,
    Name,
    Phrase,
    Words,
    all_of,
    bullets,
    headed,
    is_one_line,
    paragraph,
    plain,
    say,
    stacked,
    value,
)
from yamaa_docs.simplify import terms as t
from yamaa_docs.simplify.knowledge import searched_in
from yamaa_docs.simplify.terms import Term
from yamaa_docs.spec.fields import Fields
from yamaa_docs.spec.model import SELF
from yamaa_docs.spec.parser import Scalar
from yamaa_docs.spec.subjects import Kind, Subject

MOST_WORDS_IN_BRACKETS = 8


class Hold(IntEnum):
    """How tightly words hold together, which decides where they may stand."""

    SENTENCES = 0
    # Ends in a clause, which would swallow whatever came next.
    OPEN = 1
    WORDS = 2
    SUM = 3
    PRODUCT = 4
    SIGN = 5
    ATOM = 6


class Said(NamedTuple):
    """A term in words, and any further sentences about it."""

    words: Phrase
    hold: Hold = Hold.WORDS
    notes: tuple[Words, ...] = ()

    def noting(self, *notes: Words) -> "Said":
        return self._replace(notes=(*self.notes, *filter(None, notes)))

    @property
    def is_phrase(self) -> bool:
        return self.hold >= Hold.OPEN and not self.notes and is_one_line(self.words)

    @property
    def sentences(self) -> Phrase:
        return paragraph(self.words, *self.notes)


@dataclass(frozen=True, slots=True)
class _Letter(Name):
    """A step's name, until the finished cell shows in what order the steps come."""

    step: Term | None = None


class Wording:
    """`searching` has the records that enclosing clauses are about, innermost last.

    The appendix names lookups freely. Elsewhere a cell defines any lookup that it names.
    """

    def __init__(
        self,
        habits: Habits,
        word: Callable[[Term, "Wording"], Said],
        defining: str | None = None,
        tables_in_place: bool = False,
        is_appendix: bool = False,
    ) -> None:
        self.habits, self.dataset, self._word = habits, habits.dataset, word
        self.defining, self.tables_in_place = defining, tables_in_place
        self.is_appendix = is_appendix
        self.conventions: set[Convention] = set()
        self.faults: dict[str, None] = {}
        self.searching: tuple[t.Record, ...] = ()
        self.is_bare = False
        self._steps: dict[Term, Phrase] = {}
        self._uses: Counter[Term] = Counter()
        self._for_each: set[Term] = set()
        self._is_on_each, self._is_one_subject = False, False
        self._lookups: dict[str, set[str]] = {}

    def cell(self, make: Callable[[], Words], *roots: Term) -> Phrase:
        """The words that `make` gives for these terms, and below them the steps that they name."""
        self._steps, self._lookups, self._for_each = {}, {}, set()
        self._uses = Counter(child for part in t.parts_of(*roots) for child in part.children)
        free = (f"{c}{n or ''}" for n in count() for c in ascii_uppercase)
        names = (name for name in free if name not in (*self.dataset.columns, *self.dataset.inputs))
        letters: dict[Term, str] = {}
        pending: list[Term] = []

        def lettered(phrase: Phrase) -> Phrase:
            parts = list(phrase)
            for index, part in enumerate(parts):
                if isinstance(part, Items):
                    parts[index] = Items(tuple(map(lettered, part.items)), part.is_ladder)
                elif isinstance(part, _Letter) and part.step:
                    if part.step not in letters:
                        letters[part.step] = next(names)
                        pending.append(part.step)
                    parts[index] = Name(letters[part.step] + part.text[1:])
            return tuple(parts)

        main = lettered(say(make()))
        # A lookup can name only earlier ones, so by its turn all its fields in use are known.
        found = (n for n in reversed(self.dataset.lookups) if n in self._lookups)
        sets = [*map(lettered, reversed([*map(self._record_set, found)]))]
        steps = [lettered(say(_Letter("A", step=step), self._step(step))) for step in pending]
        return stacked([main, say("Where:", bullets(steps + sets)) if steps or sets else None])

    def _step(self, term: Term) -> Phrase:
        return say(", for each record" * (term in self._for_each), self._steps[term])

    def _record_set(self, name: str) -> Phrase:
        term = self.habits.simplified.record_set(name, self._lookups[name])
        with self.about(afresh=True):
            return headed(Name(name), self._word(term, self).sentences)

    def said(self, term: Term) -> Said:
        """A term that the cell uses more than once is its letter."""
        if (
            term in self._steps
            or self.is_shared(term)
            or self._is_foreign(term)
            or self.looks_around(term)
        ):
            return Said(self.letter(term), Hold.ATOM)
        return self._word(term, self)

    def spelled(self, term: Term) -> Said:
        return self._word(term, self)

    def noun(self, term: Term, least: Hold = Hold.WORDS) -> Phrase:
        """The term as part of a sentence: as it is, in brackets, or by a letter."""
        return self.fitted(term, self.said(term), least)

    def fitted(self, term: Term, said: Said, least: Hold) -> Phrase:
        if said.is_phrase and said.hold >= least:
            return said.words
        is_short = len(plain(said.words).split()) <= MOST_WORDS_IN_BRACKETS
        if said.is_phrase and said.hold >= (Hold.WORDS if is_short else Hold.SUM):
            return say("(", said.words, ")")
        return self.letter(term, said)

    def operand(self, term: Term) -> Phrase:
        return self.noun(term, Hold.SUM)

    def name(self, term: Term) -> Phrase:
        """The term in a form short enough to repeat."""
        said = self.said(term)
        return said.words if said.is_phrase and said.hold == Hold.ATOM else self.letter(term, said)

    def then(self, term: Term, *words: Words, comma: bool = False) -> Said:
        """The term, followed by what is done to it."""
        said = self.said(term)
        is_apart = _ends_in_a_choice(term) or (_ends_in_an_operand(term) and not comma)
        if not said.is_phrase or said.hold == Hold.ATOM or is_apart:
            name = self.fitted(term, said, Hold.ATOM)
            # With no comma, "A completed to" would begin with an article.
            return Said(say(name, ", " if comma or isinstance(name[-1], _Letter) else " ", *words))
        return Said(say(said.words, ", ", *words), min(said.hold, Hold.WORDS))

    def letter(self, term: Term, said: Said | None = None, ending: str = "") -> Phrase:
        each = sorted(searched_in(term), key=lambda record: (record.source, record.search or ""))
        if self._is_on_each and not each and _has_a_viewpoint(term):
            self._for_each.add(term)
        if term not in self._steps:
            with self.about(*each, afresh=True), self.on_each(False):
                said = said or self._word(term, self)
            sources = all_of(self.source(record.source) for record in each)
            heading = say(", for each ", sources, " record") if each else None
            self._steps[term] = headed(heading, said.sentences)
        is_ours = not each and any(record.source == SELF for record in self.searching)
        return say("this record's " * is_ours, _Letter(f"A{ending}", step=term))

    def is_shared(self, term: Term) -> bool:
        is_small = isinstance(term, t.Apply) and all(map(_is_leaf, term.operands))
        is_field = isinstance(term, t.Picked) and self._uses[term.search] > 1
        return self._uses[term] > 1 and not (_is_leaf(term) or is_small or is_field)

    @contextlib.contextmanager
    def on_each(self, is_on_each: bool = True, is_one_subject: bool = False) -> Iterator[None]:
        """While it lasts, the words are about each of several of this dataset's records."""
        outer = self._is_on_each, self._is_one_subject
        self._is_on_each, self._is_one_subject = is_on_each, is_one_subject
        try:
            yield
        finally:
            self._is_on_each, self._is_one_subject = outer

    def looks_around(self, term: Term) -> bool:
        """In words about each record, "this" or "the subject" would seem to mean the first one."""
        is_test = isinstance(term, t.Apply) and term.operator in (t.EXISTS, t.FIRST)
        if not (
            self._is_on_each and (is_test or isinstance(term, t.Picked | t.Summary | t.Window))
        ):
            return False
        over = (part for part in t.parts_of(term) if isinstance(part, t.Search | t.Frame))
        return not (self._is_one_subject and all(map(self.habits.is_by_subject_alone, over)))

    def _is_foreign(self, term: Term) -> bool:
        """Within a clause about other records, a whole step of this record stands apart."""
        is_step = not (_is_leaf(term) or isinstance(term, t.Apply))
        return bool(self.searching) and is_step and not searched_in(term) and self._is_outside(term)

    def _is_outside(self, term: Term) -> bool:
        return not any(part in self.searching for part in t.parts_of(term))

    @contextlib.contextmanager
    def about(self, *records: t.Record, bare: bool = False, afresh: bool = False) -> Iterator[None]:
        """While it lasts, the words are about these records. If `bare`, they need no prefix."""
        outer = self.searching, self.is_bare
        known = () if afresh else tuple(one for one in self.searching if one not in records)
        self.searching, self.is_bare = (*known, *records), bare
        try:
            yield
        finally:
            self.searching, self.is_bare = outer

    def rely_on(self, *conventions: Convention) -> None:
        self.conventions.update(conventions)

    def value(self, constant: Scalar) -> Phrase:
        if isinstance(constant, str) and ('"' in constant or not constant):
            self.rely_on(Convention.QUOTES if constant else Convention.EMPTY)
        return value(constant)

    def variable(self, name: str) -> Phrase:
        if name in self.dataset.columns:
            return (Name(name, Subject(Kind.VARIABLE, name)),)
        self.faults[
            f"{name} is not a variable of this dataset, so the run will fail. Declare it, put its "
            "input's name before it, or write it in single quotes if it is text."
        ] = None
        return (Name(name), " (not defined)")

    def source(self, name: str, field: str = "") -> Name:
        """An input or a lookup, by its name, perhaps for the sake of one field."""
        if name == SELF:
            return Name(self.dataset.domain)
        if name not in self.dataset.lookups:
            return Name(name, Subject(Kind.INPUT, name))
        if self.is_appendix:
            return Name(name, Subject(Kind.LOOKUP, name))
        self._lookups.setdefault(name, set()).add(field)
        return Name(name)

    def unworded(self, written: str) -> Phrase:
        self.faults[
            f"this release has no words for {written}, so it is shown as written. "
            "Upgrade yamaa-docs."
        ] = None
        return say("As written, not put into words: ", Exact(written), ".")

    def type_name(self, kind: str, names: Mapping[str, str]) -> str:
        if kind not in names:
            self.unworded(f'{{"type": "{kind}"}}')
        return names.get(kind, kind)

    def whole(self, words: Phrase, fields: Fields) -> Phrase:
        """The words, and after them any field that they have not accounted for."""
        rest = [self.unworded(written) for written in fields.unread()]
        return paragraph(words, *rest) if rest else words


def _ends_in_a_choice(term: Term) -> bool:
    """What followed its words would seem to concern only the last alternative."""
    has_other = isinstance(term, t.Picked) and term.absent is not t.MISSING
    has_other = has_other or (isinstance(term, t.Convert) and term.instead is not None)
    return has_other or isinstance(term, t.Recode | t.FirstOf)


def _ends_in_an_operand(term: Term) -> bool:
    """What followed its words could seem to be done to each record's value, or to a sort key."""
    is_sorted = isinstance(term, t.Picked) and term.search.order and not term.search.filter
    return bool(is_sorted) or isinstance(term, t.Summary | t.Window)


def _has_a_viewpoint(term: Term) -> bool:
    return any(isinstance(part, t.Search | t.Frame) for part in t.parts_of(term))


def _is_leaf(term: Term) -> bool:
    return isinstance(term, t.Const | t.Moment | t.Var | t.Field | t.On)
