"""Whether a substitute took the place of a result. Its twin has one that no data can give."""

from collections.abc import Callable
from typing import Any

from yamaa_docs.prose.expressions import AS_TYPE
from yamaa_docs.prose.phrase import say, value
from yamaa_docs.simplify.knowledge import types_of
from yamaa_docs.spec.model import Data, Operation
from yamaa_docs.trace.planner import Place
from yamaa_docs.trace.steps import Arm, Part

_WHEN = {
    "missing": "A value is missing",
    "invalid": "The text is not valid",
    "no_match": "The text has no match",
}
_MARKS: dict[str, Callable[[int], Any]] = {
    "str": lambda number: f"\x01{number}",
    "date": lambda number: f"1001-01-0{number + 1}",
    "datetime": lambda number: f"1001-01-0{number + 1}T00:00:00",
    **dict.fromkeys(("int", "float"), lambda number: -987_654_321 - number),
}


def with_handlers(part: Part, node: Operation, place: Place) -> Part:
    fields, kinds = node.fields, types_of(place.term({node.name: node.fields}))
    # Elsewhere, missing is what a missing value gives anyway.
    is_idle = fields.get("missing") is None and node.name != "str_template"
    handlers = [name for name in _WHEN if name in fields and not (name == "missing" and is_idle)]
    if not (handlers and len(kinds) == 1 and min(kinds) in _MARKS):
        return part
    marks = {name: _MARKS[min(kinds)](index) for index, name in enumerate(handlers)}
    given = place.answer(place.ask({node.name: fields | marks}))
    indices = {str(mark): index for index, mark in enumerate(marks.values())}
    part.arms = [_arm(_WHEN[name], fields[name], [node.name, fields, name]) for name in handlers]
    part.choice, part.is_ladder = lambda number: indices.get(given(number), -1), False
    return part


def unconvertible(derivation: Data, kind: str, place: Place) -> Part:
    mark = _MARKS[kind](0)
    given = place.answer(place.ask(derivation["value"], kind, unconvertible=mark))
    words = f"The result cannot be stored as {AS_TYPE[kind]}"

    def choice(number: int) -> int:
        found = given(number)
        return 0 if mark in (found, str(found).replace(" ", "T")) else -1

    arm = _arm(words, derivation["unconvertible"], "unconvertible")
    return Part(arms=[arm], choice=choice, is_ladder=False)


def _arm(words: str, instead: Any, facts: object) -> Arm:
    return Arm(Part((words,)), Part(value(instead)), say(words), facts, is_quiet=True)
