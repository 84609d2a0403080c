"""Plans for expressions. A choice gets a twin, which gives the index of the arm that it takes."""

from collections.abc import Callable
from typing import Any

from yamaa_docs.prose.habits import LONGEST_RECODE_IN_PLACE
from yamaa_docs.prose.phrase import Phrase, Words, plain, say, value
from yamaa_docs.spec.model import WINDOWS, Data, Operation, expression
from yamaa_docs.spec.parser import Ref, Scalar, reference
from yamaa_docs.trace import choosing, covering, neighbours
from yamaa_docs.trace.fallbacks import with_handlers
from yamaa_docs.trace.planner import Place, operands_of, spelled
from yamaa_docs.trace.slotting import test_words, value_words
from yamaa_docs.trace.steps import RESULT, Arm, Part, Slot


def rule(written: Any, place: Place) -> Part:
    node = expression(written)
    if isinstance(node, Ref):
        return _source({"variable": spelled(node)}, place)
    if isinstance(node, Operation) and node.name in WINDOWS:
        return neighbours.window(node, place)
    if isinstance(node, Operation) and node.name in _PLANS:
        return _PLANS[node.name](node.fields, place)
    part = _formula(written, place)
    return with_handlers(part, node, place) if isinstance(node, Operation) else part


def test(written: str, place: Place) -> Part:
    slots = place.planner.slots((m.ref for m in place.mentions(written)), place)
    return Part(test_words(place.term(written), slots, place.planner.habits), operands_of(slots))


def _formula(written: Any, place: Place) -> Part:
    slots = place.planner.slots((m.ref for m in place.mentions(written)), place)
    return Part(value_words(place.term(written), slots, place.planner.habits), operands_of(slots))


def _source(fields: Data, place: Place) -> Part:
    if choosing.is_search(fields, place):
        return choosing.search(fields, place).part
    if len(fields) > 1:
        return _formula({"source": fields}, place)
    slot = _slot(fields, place)
    return Part((slot,), list(filter(None, [slot.operand])))


def _slot(fields: Data, place: Place) -> Slot:
    """A source that is one of a rule's operands."""
    name, planner = fields["variable"], place.planner
    if len(fields) == 1:
        return Slot(name, operand=planner.operand(reference(name), place))
    if choosing.is_search(fields, place):
        return Slot(name, operand=choosing.found(fields, place))
    shown = choosing.value_of({"source": fields}, place)
    return Slot(name, operand=place.step(name, _source(fields, place), shown))


def _as_rule(fields: Data) -> Any:
    return {"source": fields} if len(fields) > 1 else fields["variable"]


def _ladder(tests: list[str]) -> Data:
    arms = ({"when": when, "then": index} for index, when in enumerate(tests))
    return {"case": [*arms, {"otherwise": len(tests)}]}


def _fixed(test: Words, result: Scalar, facts: object, case: Words = None) -> Arm:
    return Arm(Part(say(test)), Part(value(result)), say(case), facts)


def _if_declared(arm: Arm, is_declared: bool) -> Arm:
    return arm if is_declared else Arm(arm.test, arm.result, is_quiet=True)


def _case(fields: Data, place: Place) -> Part:
    items = fields["items"]
    tests = [item["when"] for item in items if "when" in item]
    results = [item["then"] for item in items if "when" in item]
    results.append(next((item["otherwise"] for item in items if "otherwise" in item), None))
    twin, arms = place.ask(_ladder(tests), "int"), list[Arm]()
    for index, (when, result) in enumerate(zip([*tests, None], results, strict=True)):
        tried = test(when, place.under(f"{twin.name} >= {index}")) if when else Part(("Otherwise",))
        if when:
            tried.words = say("Else if " if index else "If ", tried.words)
        taken = rule(result, place.under(f"{twin.name} = {index}"))
        arms.append(Arm(tried, taken, tried.words, when or tests))
    return Part(arms=arms, choice=place.answer(twin))


def _flag(fields: Data, place: Place) -> Part:
    when, otherwise = fields["condition"], fields.get("false_value")
    tried = test(when, place)
    tried.words = say("If ", tried.words)
    arms = [Arm(tried, Part(value(fields.get("true_value"))), tried.words, when)]
    rest = {"Otherwise": otherwise}
    if fields.get("missing") != otherwise:
        rest = {"If that is false": otherwise}
        rest["If it is unknown for lack of a value"] = fields.get("missing")
    arms += (_fixed(words, v, (when, n), words) for n, (words, v) in enumerate(rest.items()))
    twin = place.ask(_ladder([when, f"NOT ({when})"][: len(rest)]), "int")
    return Part(arms=arms, choice=place.answer(twin))


def _mapping(fields: Data, place: Place) -> Part:
    slot, table = _slot(fields["source"], place), fields["dict"]
    is_long = len(table) > LONGEST_RECODE_IN_PLACE
    arms = [Arm(Part(("A value in the table",)), Part((RESULT,)))]
    if not is_long:
        arms = [_fixed(value(old), new, old) for old, new in table.items()]
    twin = fields | {
        "dict": {old: 0 if is_long else index for index, old in enumerate(table)},
        "unmapped": len(arms),
        "missing": len(arms) + 1,
    }
    for handler, words, case in (
        ("unmapped", "Any other value", " has a value that the recode does not list"),
        ("missing", "Missing", " is missing"),
    ):
        arm = _fixed(words, fields.get(handler), (slot.text, handler), say(slot, case))
        arms.append(_if_declared(arm, handler in fields))
    how = ", ignoring letter case" * (not fields["case_sensitive"])
    return _table(say(slot, f", recoded{how}:"), slot, arms, {"mapping": twin}, place)


def _cut(fields: Data, place: Place) -> Part:
    slot, labels = _slot(fields["source"], place), fields["labels"]
    edges: list[Phrase] = [(), *map(value, fields["breaks"]), ()]
    start, end = ("above ", "up to ") if fields["closed"] == "right" else ("from ", "below ")
    arms = []
    for label, low, high in zip(labels, edges, edges[1:], strict=False):
        band = say(low and say(start, low), low and high and ", ", high and say(end, high))
        arms.append(_fixed(band, label, (slot.text, plain(band)), say(slot, " is ", band)))
    lacking = _fixed("missing", fields.get("missing"), slot.text, say(slot, " is missing"))
    arms.append(_if_declared(lacking, "missing" in fields))
    twin = fields | {"labels": list(map(str, range(len(labels)))), "missing": str(len(labels))}
    return _table(say(slot, ", in bands:"), slot, arms, {"cut": twin}, place)


def _table(words: Phrase, slot: Slot, arms: list[Arm], twin: Data, place: Place) -> Part:
    operands, choice = list(filter(None, [slot.operand])), place.answer(place.ask(twin, "int"))
    return Part(words, operands, arms=arms, choice=choice, is_ladder=False)


def _first_available(fields: Data, place: Place) -> Part:
    arms, names, guard = list[Arm](), list[str](), place.guard
    for source in fields["sources"]:
        # The run stops at the first value, so a later lookup may be one that would fail.
        slot, is_plain = _slot(source, place.under(guard)), "." not in source["variable"]
        is_plain = is_plain and len(source) == 1
        names.append(slot.text if is_plain else place.under(guard).ask(_as_rule(source)).name)
        guard = " AND ".join(filter(None, [guard and f"({guard})", f"{names[-1]} IS NULL"]))
        tried = Part((slot,), list(filter(None, [slot.operand])))
        arms.append(Arm(tried, Part(), say(slot, " is the first with a value"), source))
    last = _fixed("Otherwise", fields.get("missing"), fields["sources"], "None has a value")
    arms.append(_if_declared(last, "missing" in fields))
    twin = place.ask(_ladder([f"{name} IS NOT NULL" for name in names]), "int")
    return Part(("The first non-missing of:",), arms=arms, choice=place.answer(twin))


_PLANS: dict[str, Callable[[Data, Place], Part]] = {
    "aggregate": covering.summary,
    "case": _case,
    "cut": _cut,
    "first_available": _first_available,
    "flag": _flag,
    "mapping": _mapping,
    "odm": covering.item,
    "source": _source,
}
