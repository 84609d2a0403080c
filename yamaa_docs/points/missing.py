"""A missing value that lands in a real category."""

import functools
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from yamaa_docs.points.ladders import Ladder, Record, as_ladder, decided
from yamaa_docs.points.point import INTENDED, Finding, Point, Suspicion, worded
from yamaa_docs.points.presence import Presence
from yamaa_docs.points.trials import Results
from yamaa_docs.prose.phrase import Phrase, all_of, say, value
from yamaa_docs.prose.voice import Prose
from yamaa_docs.prose.wording import Wording
from yamaa_docs.simplify import terms as t
from yamaa_docs.simplify.terms import Const, Term

_OF_A_FLAG = {"y", "n", "yes", "no", "true", "false", "0", "1", "", "none"}
_NO_CATEGORY = re.compile(
    r"\W*|u|unk|n/?[ade]|none|9{2,}|-9+|.*\b(unknown|missing|undetermined|unspecified|unassigned"
    r"|indeterminate|no data|not (\w+ed|done|known|\w+able))\b.*",
    re.IGNORECASE | re.DOTALL,
)


class _Landing(NamedTuple):
    """Where `cause` is missing, so are the operands in `record`, and the rule gives `result`."""

    ladder: Ladder
    cause: Term
    record: Record
    result: Const


def missing_in_a_category(prose: Prose) -> Iterator[Finding]:
    simplified, ladder_of = prose.habits.simplified, functools.cache(_categories)
    templates = simplified.simple.templates
    presence_in = functools.cache(lambda template: Presence(simplified, template))
    for name in prose.dataset.output["columns"]:
        first, ids = dict[object, _Landing](), defaultdict[object, list[str]](list)
        for template in templates:
            ladder = ladder_of(simplified.simple.rule(name, template))
            for landing in _landings(ladder, presence_in(template)) if ladder else ():
                first.setdefault(key := (landing.cause, landing.result), landing)
                ids[key] += [template.id] if template else []
        for like, landing in first.items():
            only = tuple(ids[like]) if len(ids[like]) < len(templates) else ()
            yield _suspicion(prose, name, landing, only)


def _categories(rule: Term) -> Ladder | None:
    """A rule that puts values in categories, and is more than a yes or a no."""
    case = as_ladder(rule)
    if not isinstance(case, t.Case):
        return None
    ladder = Ladder(case)
    constants = {str(one.value).lower() for one in ladder.results if isinstance(one, Const)}
    return ladder if not constants <= _OF_A_FLAG and ladder.can_be_tried else None


def _landings(ladder: Ladder, presence: Presence) -> list[_Landing]:
    """An operand that decides the result by being missing, or else a variable behind several."""

    def landing(cause: Term, operands: list[Term]) -> Iterator[_Landing]:
        result = decided(ladder.case, record := dict.fromkeys(operands))
        if isinstance(result, Const) and _is_a_category(result) and not presence.is_present(cause):
            yield _Landing(ladder, cause, record, result)

    found = [one for operand in ladder.operands for one in landing(operand, [operand])]
    if found or len(ladder.operands) == 1:
        return found
    needing = defaultdict[t.Var | t.Field, list[Term]](list)
    for operand in ladder.operands:
        for cause in (one for one in presence.needs(operand) if isinstance(one, t.Var | t.Field)):
            needing[cause].append(operand)
    shared = (cause for cause, operands in needing.items() if len(operands) > 1)
    causes = sorted(shared, key=lambda one: (isinstance(one, t.Field), one.name, repr(one)))
    return list(islice((one for cause in causes for one in landing(cause, needing[cause])), 1))


def _is_a_category(result: Const) -> bool:
    return result.value is not None and not _NO_CATEGORY.fullmatch(str(result.value).strip())


def _suspicion(prose: Prose, name: str, landing: _Landing, only: tuple[str, ...]) -> Suspicion:
    ladder, cause, absent, result = landing
    present, category = ladder.records(), value(result.value)
    where = say(" on ", all_of(only), " records") if only else None

    def words(w: Wording) -> Phrase:
        given = say("If ", w.operand(cause), " is missing", where)
        return say(given, ", the result is ", category, f". {INTENDED}")

    def example(like: Record, w: Wording) -> Phrase:
        if len(like) > 1:
            return say("Missing ", w.operand(cause), " gives ", category, ".")
        given = say(ladder.record_words(like, w), " gives ", category)
        return say(given, ". So does missing ", w.operand(cause), ".")

    def judge(results: Results) -> Point | None:
        *others, own = ladder.taken(results)
        # A result that no real value gives is a category for the missing ones.
        if own is not result or result not in others:
            return None
        shown = worded(prose, functools.partial(example, present[others.index(result)]), cause)
        return Point("missing", (name,), (cause, result, only), worded(prose, words, cause), shown)

    return Suspicion(ladder.trial([*present, {**present[0], **absent}]), judge)
