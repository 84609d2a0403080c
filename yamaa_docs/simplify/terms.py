"""A rule as a tree that names no working variable or lookup unless it is told to.

Terms are interned: two that are alike are one object, so comparing them costs nothing however
much they share.
"""

import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any, Self, dataclass_transform
from weakref import WeakValueDictionary

from yamaa_docs.spec.analysis.scopes import Stage
from yamaa_docs.spec.parser import Scalar

_KNOWN: WeakValueDictionary[tuple[Any, ...], Any] = WeakValueDictionary()


class _Interned(type):
    def __call__(cls, *args: Any, **named: Any) -> Any:
        made = super().__call__(*args, **named)
        parts = tuple(vars(made).values())
        # To Python, 1, 1.0 and True are equal.
        return _KNOWN.setdefault((cls, repr(parts) if cls is Const else parts), made)


@dataclass_transform(frozen_default=True, eq_default=False)
class Term(metaclass=_Interned):
    __match_args__: tuple[str, ...] = ()

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, eq=False)(cls)

    @functools.cached_property
    def children(self) -> tuple["Term", ...]:
        return tuple(_terms_in([getattr(self, name) for name in self.__match_args__]))

    @functools.cached_property
    def depth(self) -> int:
        return 1 + max((child.depth for child in self.children), default=0)

    def but(self, **changes: Any) -> Self:
        return replace(self, **changes)  # type: ignore[type-var]

    def mapped(self, change: Callable[["Term"], "Term"]) -> Self:
        """The same term, with each child changed."""
        return type(self)(*(_mapped(getattr(self, name), change) for name in self.__match_args__))


class Const(Term):
    value: Scalar


class Moment(Term):
    type: str
    text: str


class Var(Term):
    """A variable of this dataset, by name. Its type is None if nothing declares it."""

    name: str
    type: str | None
    is_key: bool = False


class Record(Term):
    """The current record of a source, or with a `search` each one that the search looks at."""

    source: str
    search: str | None = None


class Field(Term):
    record: Record
    name: str
    types: frozenset[str]
    is_ordinal: bool = False
    can_be_empty: bool = False


class On(Term):
    """A value as it is on another record of this dataset."""

    record: Record
    term: Term


class Apply(Term):
    """An operator, function or reducer, as the parser has them; or one of the tests below."""

    operator: str
    operands: tuple[Term, ...]


class Case(Term):
    branches: tuple[tuple[Term, Term], ...]
    otherwise: Term


class Flag(Term):
    """Unlike a case, it tells a false test from one that is unknown."""

    test: Term
    if_true: Const
    if_false: Const
    if_unknown: Const


class Recode(Term):
    """With no `unmapped`, a value that the table lacks stops the run."""

    source: Term
    table: tuple[tuple[str, Const], ...]
    unmapped: Const | None
    missing: Const
    ignores_case: bool = False


class Bands(Term):
    """Each edge says whether it belongs to the band below it. One result is for above them all."""

    source: Term
    edges: tuple[tuple[Const, bool], ...]
    results: tuple[Const, ...]
    missing: Const


class FirstOf(Term):
    """The first that is not missing."""

    terms: tuple[Term, ...]


class Convert(Term):
    """With nothing `instead`, a value that cannot be converted stops the run."""

    term: Term
    type: str
    instead: Const | None = None


class Rounded(Term):
    """FLOOR(term * 10^digits + 0.5) / 10^digits."""

    term: Term
    digits: int


class Op(Term):
    """Any other operation. Its operands and substitutes are terms, and the rest is as written."""

    name: str
    options: tuple[tuple[str, Any], ...]

    @functools.cached_property
    def fields(self) -> dict[str, Any]:
        return dict(self.options)


class SortKey(Term):
    term: Term
    descending: bool
    missing_last: bool


class Frame(Term):
    """Records that look at each other: this dataset's at one stage, or all of a search's."""

    over: Stage | tuple[Record, ...]
    group: tuple[Term, ...] = ()
    order: tuple[SortKey, ...] = ()
    filter: Term | None = None


class Window(Term):
    operation: Op
    frame: Frame


class Among(Enum):
    """Where a search looks."""

    INPUT = auto()
    GROUP = auto()
    MERGED = auto()
    OCCURRENCE = auto()
    EARLIER_TEMPLATES = auto()
    DATASET = auto()


class Match(Term):
    theirs: Term
    ours: Term
    missing_too: bool = False


class Search(Term):
    """Two `records` are the pairs that agree on `pairing`.

    `keep` is "first" or "last" in `order`, "nearest", or "any" where all must have one value.
    Without it, several records stop the run.
    """

    records: tuple[Record, ...]
    among: Among = Among.INPUT
    match: tuple[Match, ...] = ()
    filter: Term | None = None
    order: tuple[SortKey, ...] = ()
    keep: str | None = None
    nearest: Op | None = None
    is_required: bool = False
    pairing: tuple[Match, ...] = ()


class Picked(Term):
    """A value of the one record that a search finds."""

    search: Search
    value: Term
    absent: Const


class Summary(Term):
    """`value` is a reducer applied to a value of each record, or `COUNT` applied to nothing."""

    over: Search | Frame
    value: Apply
    options: Op


class ByTemplate(Term):
    groups: tuple[tuple[tuple[str, ...], Term], ...]


class RecordSet(Term):
    """A lookup that supplies records to another, and so keeps its name, with its added fields."""

    search: Search
    added: tuple[tuple[str, Term], ...]


class Unworded(Term):
    """What a newer engine knows and we do not, as written, with as much as we did understand."""

    written: tuple[str, ...]
    term: Term | None = None


MISSING, TRUE, FALSE = Const(None), Const(True), Const(False)
# Tests that only rewrites make. Each is true or not; none is ever put under a NOT unless it is
# `EXISTS` or `BLANK`, which cannot be unknown.
BLANK, EXISTS, FIRST, OCCURS = "BLANK", "EXISTS", "FIRST", "OCCURS"


def apply(operator: str, *operands: Term) -> Apply:
    return Apply(operator, operands)


def is_present(term: Term) -> Apply:
    return apply("NOT", apply("IS NULL", term))


def op(name: str, **options: Any) -> Op:
    return Op(name, tuple(sorted(options.items())))


def conjuncts(test: Term | None) -> tuple[Term, ...]:
    if isinstance(test, Apply) and test.operator == "AND":
        return tuple(part for operand in test.operands for part in conjuncts(operand))
    return () if test is None or test is TRUE else (test,)


def conjunction(*tests: Term | None) -> Term | None:
    parts = tuple(dict.fromkeys(part for test in tests for part in conjuncts(test)))
    return Apply("AND", parts) if len(parts) > 1 else parts[0] if parts else None


def parts_of(*roots: Term) -> list[Term]:
    """Every term within these, each once."""
    found = list(dict.fromkeys(roots))
    seen = set(found)
    for term in found:
        fresh = [child for child in dict.fromkeys(term.children) if child not in seen]
        seen.update(fresh)
        found += fresh
    return found


def _terms_in(items: Any) -> Iterator[Term]:
    for item in items:
        if isinstance(item, Term):
            yield item
        elif isinstance(item, tuple):
            yield from _terms_in(item)


def _mapped(item: Any, change: Callable[[Term], Term]) -> Any:
    if isinstance(item, Term):
        return change(item)
    return tuple(_mapped(inner, change) for inner in item) if isinstance(item, tuple) else item
