"""A variable's rule as a value."""

from typing import NamedTuple

from yamaa_docs.prose.conventions import Convention
from yamaa_docs.prose.phrase import Phrase, say
from yamaa_docs.prose.stops import Stop, stops_in
from yamaa_docs.prose.wording import Hold, Wording
from yamaa_docs.simplify import terms as t
from yamaa_docs.simplify.simplified import Simplified
from yamaa_docs.simplify.terms import Term
from yamaa_docs.spec.analysis.scopes import Stage


class Rule(NamedTuple):
    words: Phrase
    conventions: frozenset[Convention]
    faults: tuple[str, ...]


def rule_words(term: Term, w: Wording) -> Phrase:
    def words() -> Phrase:
        said = w.said(term)
        if isinstance(term, t.Const | t.Apply) and said.hold == Hold.ATOM and term is not t.MISSING:
            # A bare number reads best with no full stop, which could pass for a decimal point.
            return said.words if term is not t.Const("") else said.sentences
        is_copy = isinstance(term, t.Var | t.Field | t.Picked) and said.hold == Hold.ATOM
        return said._replace(words=say("Copy " * is_copy, said.words)).sentences

    return w.cell(words, term)


def stops_of(name: str, simplified: Simplified) -> tuple[Stop, ...]:
    reading, found = simplified.searching, dict[Stop, None]()
    for template in reading.templates:
        is_early = reading.reads.stages.scope(name, template).stage == Stage.BEFORE_FILTER
        stops = stops_in(reading.rule(name, template), reading.dataset.domain)
        found |= dict.fromkeys(stop._replace(is_early=is_early) for stop in stops)
    return tuple(
        stop for stop in found if stop.is_early or stop._replace(is_early=True) not in found
    )
