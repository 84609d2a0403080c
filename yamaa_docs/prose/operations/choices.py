"""Operations that choose a value: branches, flags, recodes, bands and extremes."""

from itertools import count
from typing import Any

from yamaa_docs.prose.clauses import STOPS, instead
from yamaa_docs.prose.conditions import Group, can_be_unknown, condition, logic, worded
from yamaa_docs.prose.conventions import Convention
from yamaa_docs.prose.expressions import term
from yamaa_docs.prose.operations.reads import narrowed, operand_source
from yamaa_docs.prose.phrase import (
    Name,
    Phrase,
    all_of,
    bullets,
    is_one_line,
    joined,
    paragraph,
    plain,
    say,
    sentence,
)
from yamaa_docs.prose.wording import Wording
from yamaa_docs.spec.fields import Fields
from yamaa_docs.spec.model import Data, Operation, expression
from yamaa_docs.spec.parser import Apply, Ref, parse, walk
from yamaa_docs.spec.subjects import Kind, Subject
from yamaa_docs.support.counting import counted

LONGEST_RECODE_IN_PLACE = 12
MOST_INLINE = 3


def case(op: Fields, w: Wording) -> Phrase:
    branches, w = op.parts("items"), w.but(in_branch=True)
    tested = [branch for branch in branches if "when" in branch]
    otherwise = next((branch["otherwise"] for branch in branches if "otherwise" in branch), None)
    items = [_branch(branch["when"], branch["then"], w) for branch in tested]
    node = expression(otherwise)
    if isinstance(node, Operation):
        last = say("Otherwise:", bullets([w.derive(otherwise, w)]))
    else:
        last = sentence("Otherwise ", term(node, w))
    if len(items) == 1 and is_one_line(items[0]) and not isinstance(node, Operation):
        first = expression(tested[0]["then"])
        if not isinstance(first, Operation):
            return paragraph(items[0], last)
    return say("The first that applies:", bullets([*items, last], numbered=True))


def _branch(when: str, then: Any, w: Wording) -> Phrase:
    node = expression(then)
    if isinstance(node, Operation):
        test = condition(when, w)
        return say("If ", test, ":" if is_one_line(test) else "then:", bullets([w.derive(then, w)]))
    result = term(node, w)
    if isinstance(node, Ref) and parse(when) == Apply("NOT", (Apply("IS NULL", (node,)),)):
        return sentence(result, ", if it is not missing")
    return sentence(result, ", if ", condition(when, w))


def flag(op: Fields, w: Wording) -> Phrase:
    test = logic(op["condition"], w)
    met = say(w.value(op["true_value"]), " if ", worded(test))
    if_false, if_unknown = (w.value(op.get(name)) for name in ("false_value", "missing"))
    if if_false == if_unknown or not can_be_unknown(op["condition"]):
        return paragraph(met, say("Otherwise ", if_false))
    if isinstance(test, Group) or any(map(_is_range_test, walk(parse(op["condition"])))):
        w.rely_on(Convention.UNKNOWN_PARTS)
    return paragraph(
        met,
        say(if_false, " if that is false"),
        say(if_unknown, " if it cannot be decided for lack of a value"),
    )


def _is_range_test(node: object) -> bool:
    return isinstance(node, Apply) and node.operator == "BETWEEN"


def mapping(op: Fields, w: Wording) -> Phrase:
    source, origin = operand_source(op, "source", w)
    table = op["dict"]
    how = op.choice("case_sensitive", {True: None, False: " (ignoring the case of letters A to Z)"})
    if how is None:
        w.rely_on(Convention.TEXT)
    if len(table) > LONGEST_RECODE_IN_PLACE and not w.ledger.recodes_in_place:
        name = _table_name(table, w)
        size = counted(len(table), "value")
        listed = say(
            " by table ", Name(name, Subject(Kind.CODELIST, name)), f" ({size}, under Codelists)"
        )
    else:
        pairs = [say(w.value(old), " → ", w.value(new)) for old, new in table.items()]
        listed = say(":", _inline_or_listed(pairs))
    unmapped = say(" gives ", w.value(op["unmapped"])) if "unmapped" in op else f" {STOPS}"
    missing = op.get("missing")
    return paragraph(
        origin,
        say("Recode ", source, how, listed),
        say("Any other value", unmapped),
        "Missing stays missing" if missing is None else say("Missing gives ", w.value(missing)),
    )


def _table_name(table: Data, w: Wording) -> str:
    """A table is named after the first variable that uses it."""
    recodes = w.ledger.recodes
    for name, known in recodes.items():
        if known == table and repr(known) == repr(table):
            return name
    stem = f"RECODE.{w.subject.name}"
    name = next(n for i in count(1) if (n := stem if i == 1 else f"{stem}.{i}") not in recodes)
    recodes[name] = table
    return name


def _inline_or_listed(items: list[Phrase]) -> Phrase:
    if len(items) <= MOST_INLINE and sum(len(plain(item)) for item in items) <= 70:
        return say(" ", joined(items, "; "))
    return (bullets(items),)


def cut(op: Fields, w: Wording) -> Phrase:
    source, origin = operand_source(op, "source", w)
    signs = {"left": (" ≤ ", " < ", " ≥ "), "right": (" < ", " ≤ ", " > ")}
    from_low, to_high, above = op.choice("closed", signs)
    edges = [None, *map(w.value, op["breaks"]), None]
    bands = []
    for label, low, high in zip(op["labels"], edges, edges[1:], strict=False):
        if high:
            test = say(low and say(low, from_low), source, to_high, high)
        else:
            test = say(source, say(above, low) if low else " is not missing")
        bands.append(say(w.value(label), " if ", test))
    bands.append(say(w.value(op.get("missing")), " if ", source, " is missing"))
    if len(bands) <= MOST_INLINE:
        return paragraph(origin, joined(bands, "; "))
    return paragraph(origin, say("Band ", source, ":", bullets(bands)))


def first_available(op: Fields, w: Wording) -> Phrase:
    sources = [
        (w.variable(part["variable"]), ()) if len(part.given) == 1 else narrowed(part, w)
        for part in op.parts("sources")
    ]
    if len(sources) == 1:
        ((name, origin),) = sources
        return paragraph(
            say("Copy ", name, origin), instead(op, "missing", "that gives missing", w)
        )
    if any(origin for _, origin in sources):
        listed = say(bullets((sentence(*source) for source in sources), numbered=True))
    else:
        listed = say(" ", joined((name for name, _ in sources), ", "))
    return paragraph(
        say("The first of these that is not missing:", listed),
        instead(op, "missing", "all are missing", w) or "Missing if all are",
    )


def greatest(op: Fields, w: Wording) -> Phrase:
    return _extreme(op, w, "largest", "latest")


def least(op: Fields, w: Wording) -> Phrase:
    return _extreme(op, w, "smallest", "earliest")


def _extreme(op: Fields, w: Wording, amount: str, time: str) -> Phrase:
    types = set().union(*map(w.types.of, op["sources"]))
    if "str" in types:
        w.rely_on(Convention.TEXT)
    word = time if types <= {"date", "datetime"} else amount
    return paragraph(
        say(f"The {word} of ", all_of(map(w.variable, op["sources"])), ", ignoring missing values"),
        "Missing if all are missing",
    )
