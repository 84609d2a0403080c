"""A question for a reviewer, and the suspicion that it starts as."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

from yamaa_docs.points.trials import Trial
from yamaa_docs.prose.operations import word
from yamaa_docs.prose.phrase import Phrase, Words
from yamaa_docs.prose.voice import Prose
from yamaa_docs.prose.wording import Wording
from yamaa_docs.simplify.terms import Term

INTENDED = "Is that intended?"


class Point(NamedTuple):
    """Points of one `kind` with equal `facts` are one point, so `words` names none of `names`."""

    kind: str
    names: tuple[str, ...]
    facts: Hashable
    words: Phrase
    example: Phrase = ()


class Suspicion(NamedTuple):
    """`judge` is given the engine's result for each record of the trial, and may find no point."""

    trial: Trial
    judge: Callable[[list[str | None]], Point | None]


type Finding = Point | Suspicion


def worded(prose: Prose, make: Callable[[Wording], Words], *terms: Term) -> Phrase:
    """Words about these terms, with any step that they name. A lookup keeps its name."""
    w = Wording(prose.habits, word, is_appendix=True)
    return w.cell(lambda: make(w), *terms)
