"""A rule that chooses by comparing values, as a trial: which branch does each record take?"""

import functools
import math
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice, pairwise, product
from typing import Any

from yamaa_docs.points.trials import MOST_RECORDS, Results, Trial
from yamaa_docs.prose.phrase import Exact, Phrase, all_of, number, say, value
from yamaa_docs.prose.wording import Wording
from yamaa_docs.simplify import terms as t
from yamaa_docs.simplify.knowledge import UNKNOWN, types_of
from yamaa_docs.simplify.rewrites import simplest
from yamaa_docs.simplify.terms import MISSING, Apply, Const, Term, apply
from yamaa_docs.spec.parser import COMPARISONS, Scalar

LOGIC = ("AND", "OR", "NOT")
TESTS = (*COMPARISONS, "IN", "BETWEEN", "IS NULL", t.BLANK)
# More than this and a trial could pass the engine's limits, or cost more than it is worth.
MOST_BRANCHES, MOST_DEPTH, LARGEST = 60, 30, 10**12

_NUMBERS = {"int", "float"}
_SAMPLES: dict[str, list[Scalar]] = {
    "date": ["2025-03-14", "1900-01-01", "2999-01-01"],
    "datetime": ["2025-03-14T08:00:00", "1900-01-01T08:00:00", "2999-01-01T08:00:00"],
}

type Record = Mapping[Term, Scalar]


def as_ladder(term: Term) -> Term:
    """Bands, recodes and flags as cases. A recode keeps one of the values for each result."""
    tests: Iterable[tuple[Term, Term]]
    match term:
        case t.Bands(source, edges, results, missing):
            below = (apply("<=" if closed else "<", source, edge) for edge, closed in edges)
            tests = [(apply("IS NULL", source), missing), *zip(below, results, strict=False)]
            return t.Case(tuple(tests), results[-1])
        case t.Recode(source, table, unmapped, missing):
            firsts = {new: old for old, new in reversed(table) if old}
            tests = ((apply("=", source, Const(old)), new) for new, old in reversed(firsts.items()))
            return t.Case(((apply("IS NULL", source), missing), *tests), unmapped or MISSING)
        case t.Flag(test, if_true, if_false, if_unknown):
            return t.Case(((test, if_true), (apply("NOT", test), if_false)), if_unknown)
        case t.Case(branches, otherwise):
            return t.Case(tuple((a, as_ladder(b)) for a, b in branches), as_ladder(otherwise))
    return term


def comparisons_in(test: Term) -> Iterator[Term]:
    if isinstance(test, Apply) and test.operator in LOGIC:
        for operand in test.operands:
            yield from comparisons_in(operand)
    else:
        yield test


def is_fixed(term: Term) -> bool:
    return isinstance(_signed(term), Const | t.Moment)


def _signed(term: Term) -> Term:
    """The parser reads -1 as a sign and a number."""
    match term:
        case Apply("-", (Const(int(amount) | float(amount)),)):
            return Const(-amount)
    return term


def decided(term: Term, record: Record) -> Term:
    """What the rewrites make of a ladder, or of a test, when the values that it compares are so."""

    def filled(part: Term) -> Term:
        match part:
            case t.Case(branches, otherwise):
                return t.Case(tuple((filled(a), filled(b)) for a, b in branches), filled(otherwise))
            case Apply(operator) if operator in LOGIC:
                return part.mapped(filled)
            case Apply(t.BLANK, (subject,)) if subject in record:
                return Const(record[subject] in (None, ""))
            case Apply(operator) if operator in TESTS:
                return part.mapped(
                    lambda one: Const(record[one]) if one in record else _signed(one)
                )
        return part

    return simplest(filled(term))


class Ladder:
    """`operands` are the values that its tests compare, whatever they are made from."""

    def __init__(self, case: t.Case) -> None:
        self.case, self.tests, self.results = case, list[Term](), list[Term]()
        self._gather(case)
        self.comparisons = [one for test in self.tests for one in comparisons_in(test)]
        self.against: dict[Term, list[Term]] = {}
        for one in self.comparisons:
            for operand in (part for part in one.children if not is_fixed(part)):
                self.against.setdefault(operand, []).extend(map(_signed, one.children))
        self.operands = list(self.against)

    def _gather(self, term: Term) -> None:
        if not isinstance(term, t.Case):
            self.results += [term] * (term not in self.results)
            return
        for test, result in term.branches:
            self.tests.append(test)
            self._gather(result)
        self._gather(term.otherwise)

    @functools.cached_property
    def types(self) -> dict[Term, str]:
        """Of each operand that is compared only with its like."""
        found = {}
        for operand, others in self.against.items():
            kinds = {kind for one in others for kind in types_of(one)} - {UNKNOWN} or {"float"}
            if kinds <= _NUMBERS:
                found[operand] = "int" if types_of(operand) == {"int"} else "float"
            elif len(kinds) == 1 and kinds <= {"str", *_SAMPLES}:
                found[operand] = min(kinds)
        return found

    @property
    def can_be_tried(self) -> bool:
        is_small = len(self.tests) <= MOST_BRANCHES and _height(self.case) <= MOST_DEPTH
        return is_small and bool(self.operands) and all(map(self._can_write, self.comparisons))

    def _can_write(self, test: Term) -> bool:
        if not (isinstance(test, Apply) and test.operator in TESTS):
            return False
        operands = [_signed(one) for one in test.operands]
        constants = (one.value for one in operands if isinstance(one, Const))
        kinds = {self.types.get(one) for one in operands if not is_fixed(one)}
        is_alike = kinds <= _NUMBERS or (len(kinds) == 1 and None not in kinds)
        is_text = test.operator != t.BLANK or kinds == {"str"}
        return is_alike and is_text and all(map(_is_ordinary, constants))

    def values_of(self, operand: Term) -> list[Scalar]:
        """Each constant that it is compared with, and a value from each stretch around them."""
        kind, others = self.types[operand], self.against[operand]
        if kind in _SAMPLES:
            return [*(one.text for one in others if isinstance(one, t.Moment)), *_SAMPLES[kind]]
        constants: list[Any] = [one.value for one in others if isinstance(one, Const)]
        if kind == "str":
            texts = [text for text in dict.fromkeys(constants) if text]
            return [
                *texts,
                next(x for n in range(len(texts) + 1) if (x := "X" * (n + 1)) not in texts),
            ]
        limits = sorted({c for c in constants if c is not None} or {2})
        near = {whole for c in limits for whole in (math.ceil(c) - 1, math.floor(c) + 1)}
        exact = {int(c) if c == int(c) else c for c in limits}
        between = {(low + high) / 2 for low, high in pairwise(limits) if high - low <= 1}
        values = sorted(near | exact | between)
        return [v for v in values if kind != "int" or isinstance(v, int)]

    def records(self) -> list[Record]:
        """Some in which no operand is missing."""
        every = islice(product(*map(self.values_of, self.operands)), MOST_RECORDS)
        return [dict(zip(self.operands, values, strict=True)) for values in every]

    def trial(self, records: Iterable[Record]) -> Trial:
        def rule(fields: list[str]) -> Any:
            return self._written(self.case, dict(zip(self.operands, fields, strict=True)))

        rows = tuple(tuple(map(record.get, self.operands)) for record in records)
        return Trial(tuple(self.types[one] for one in self.operands), rows, "int", rule)

    def taken(self, results: Results) -> list[Term]:
        """A trial gives each result by its number, so that none has to be worked out."""
        return [self.results[int(result or 0)] for result in results]

    def _written(self, term: Term, names: Mapping[Term, str]) -> Any:
        if not isinstance(term, t.Case):
            return str(self.results.index(term))
        items = (
            {"when": _text(a, names), "then": self._written(b, names)} for a, b in term.branches
        )
        return {"case": [*items, {"otherwise": self._written(term.otherwise, names)}]}

    def record_words(self, record: Record, w: Wording) -> Phrase:
        def one(operand: Term, given: Scalar) -> Phrase:
            if given is None:
                return say("missing ", w.operand(operand))
            is_moment = self.types[operand] in _SAMPLES
            return say(w.operand(operand), " = ", Exact(str(given)) if is_moment else value(given))

        return all_of(one(operand, given) for operand, given in record.items())


def _height(term: Term) -> int:
    """How deep the cases and their logic nest, once written."""
    if isinstance(term, t.Case):
        return 1 + max(map(_height, term.children))
    if isinstance(term, Apply) and term.operator in LOGIC:
        return len(term.operands) + max(map(_height, term.operands))
    return 0


def _is_ordinary(constant: Scalar) -> bool:
    if isinstance(constant, str):
        # JSON would write any later character in two halves.
        return constant.isprintable() and max(constant, default="") <= "\uffff"
    return not isinstance(constant, bool) and constant is not None and abs(constant) < LARGEST


def _text(term: Term, names: Mapping[Term, str]) -> str:
    if term in names:
        return names[term]
    match _signed(term):
        case Const(str(text)):
            return "'{}'".format(text.replace("'", "''"))
        case Const(int(amount) | float(amount)):
            return number(amount)
        case t.Moment(kind, text):
            return f"{kind.upper()} '{text}'"
    assert isinstance(term, Apply)
    first, *rest = parts = [_text(one, names) for one in term.operands]
    forms = {
        "NOT": f"NOT {first}",
        "IS NULL": f"{first} IS NULL",
        t.BLANK: f"{first} IS NULL OR {first} = ''",
        "IN": f"{first} IN ({', '.join(rest)})",
        "BETWEEN": f"{first} BETWEEN {' AND '.join(rest)}",
    }
    return f"({forms.get(term.operator) or f' {term.operator} '.join(parts)})"
