"""A branch that no record can reach."""

import math
from collections.abc import Iterator
from itertools import product

from yamaa_docs.points.ladders import (
    MOST_BRANCHES,
    Ladder,
    Record,
    comparisons_in,
    decided,
    is_fixed,
)
from yamaa_docs.points.point import INTENDED, Finding, Point, Suspicion, worded
from yamaa_docs.points.trials import MOST_RECORDS, Results
from yamaa_docs.prose.conditions import condition
from yamaa_docs.prose.phrase import Phrase, Words, is_one_line, one_of, say, stacked, value
from yamaa_docs.prose.voice import Prose
from yamaa_docs.prose.wording import Wording
from yamaa_docs.simplify import terms as t
from yamaa_docs.simplify.knowledge import constants_of, remembered
from yamaa_docs.simplify.terms import TRUE, Apply, Const, Term
from yamaa_docs.spec.parser import Scalar
from yamaa_docs.spec.subjects import Kind, Subject

_OWN, _NONE = Const("own"), Const("none")


def unreached_branches(prose: Prose) -> Iterator[Finding]:
    """The rules are read as written, since their simplest terms leave such branches out."""
    written = prose.habits.simplified.written
    for name in prose.dataset.columns:
        rules = (written.rule(name, template) for template in written.templates)
        cases = [part for part in t.parts_of(*rules) if isinstance(part, t.Case)]
        for case in (case for case in cases if len(case.branches) <= MOST_BRANCHES):
            for index in range(len(case.branches)):
                yield from _Branch(prose, name, case, index).findings()


@remembered
def _is_plain(test: Term) -> bool:
    """It only compares values with constants, so that a few records stand for all."""
    for one in comparisons_in(test):
        if not isinstance(one, Apply) or sum(not is_fixed(part) for part in one.operands) != 1:
            return False
        texts = [c.value for c in one.operands if isinstance(c, Const) and isinstance(c.value, str)]
        is_named = any(isinstance(part, t.Var | t.Field) for part in one.operands)
        is_dated = any(isinstance(part, t.Moment) for part in one.operands)
        if (
            is_dated
            or not is_named
            or "" in texts
            or (texts and one.operator not in ("=", "<>", "IN"))
        ):
            return False
    return Ladder(t.Case(((test, _OWN),), _NONE)).can_be_tried


class _Branch:
    def __init__(self, prose: Prose, name: str, case: t.Case, index: int) -> None:
        self.prose, self.name = prose, name
        *self.earlier, self.test = (test for test, _ in case.branches[: index + 1])

    def findings(self) -> Iterator[Finding]:
        parts = t.conjuncts(self.test)
        own = t.conjunction(*filter(_is_plain, parts))
        if own and (suspicion := self._suspicion(own)):
            yield suspicion
        elif any(set(t.conjuncts(test)) <= set(parts) for test in self.earlier):
            yield from filter(None, [self._point(is_shadowed=True)])

    def _suspicion(self, own: Term) -> Suspicion | None:
        operands = Ladder(t.Case(((own, _OWN),), _NONE)).operands
        earlier = [test for test in self.earlier if _is_about(test, operands)]
        ladder = Ladder(t.Case((*((test, test) for test in earlier), (own, _OWN)), _NONE))
        if not ladder.can_be_tried:
            return None
        values = [self._listed(one) or [*ladder.values_of(one), None] for one in operands]
        if math.prod(map(len, values)) > MOST_RECORDS:
            return None
        records: list[Record] = [dict(zip(operands, one, strict=True)) for one in product(*values)]
        meeting: list[Record] = []
        for record in records:
            truth = decided(own, record)
            if truth is TRUE and any(decided(test, record) is TRUE for test in earlier):
                meeting.append(record)
            elif truth not in (t.FALSE, t.MISSING):
                return None

        def judge(results: Results) -> Point | None:
            taken = ladder.taken(results)
            if _OWN in taken:
                return None
            if not meeting:
                return self._point(False, self._only_values(operands))
            first = taken[records.index(meeting[0])]

            def example(w: Wording) -> Phrase:
                given = ladder.record_words(meeting[0], w)
                return _with_test(say(given, " takes the earlier branch where "), first, w)

            return self._point(True, worded(self.prose, example, first))

        return Suspicion(ladder.trial(records), judge)

    def _listed(self, operand: Term) -> list[Scalar]:
        """The values of a variable whose rule spells out several. One alone is a setting."""
        simple = self.prose.habits.simplified.simple
        if not (isinstance(operand, t.Var) and operand.name in self.prose.dataset.columns):
            return []
        rules = (simple.rule(operand.name, template) for template in simple.templates)
        found = constants_of(t.FirstOf(tuple(rules))) or frozenset()
        values = sorted((one.value for one in found - {t.MISSING}), key=str)
        is_usable = all(v != "" and str(v).isprintable() for v in values)
        return [*values, None] if len(values) > 1 and is_usable else []

    def _only_values(self, operands: list[Term]) -> Phrase:
        listed = ((one, values) for one in operands if (values := self._listed(one)))
        return self.prose.say(
            lambda w: stacked(
                say(w.operand(one), " can only be ", one_of(map(value, values)), ".")
                for one, values in listed
            )
        )

    def _point(self, is_shadowed: bool, example: Phrase = ()) -> Point | None:
        names = self.prose.reads.outputs_behind([Subject(Kind.VARIABLE, self.name)])
        why = "Earlier branches leave no record" if is_shadowed else "No record can qualify"

        def words(w: Wording) -> Phrase:
            said = _with_test(f"{why} for the branch where ", self.test, w)
            return say(said, " " if is_one_line(said) else None, INTENDED)

        said = worded(self.prose, words, self.test)
        shown = tuple(name for name in names if name in self.prose.dataset.columns)
        return Point("unreached", shown, self.test, said, example) if shown else None


def _is_about(test: Term, operands: list[Term]) -> bool:
    compared = (part for one in comparisons_in(test) for part in one.children)
    return all(part in operands or is_fixed(part) for part in compared) and _is_plain(test)


def _with_test(opening: Words, test: Term, w: Wording) -> Phrase:
    words = condition(test, w)
    return say(opening, words, "." if is_one_line(words) else None)
