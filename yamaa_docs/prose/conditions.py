"""Conditions in words. Negation is carried down to the tests, and nesting becomes a list."""

from dataclasses import dataclass

from yamaa_docs.prose.conventions import Convention
from yamaa_docs.prose.expressions import CAN_FAIL, operand, pattern
from yamaa_docs.prose.phrase import Phrase, bullets, is_one_line, joined, plain, say
from yamaa_docs.prose.wording import Wording
from yamaa_docs.spec.fields import NoWordsError
from yamaa_docs.spec.parser import Apply, Constant, Moment, Node, parse, walk

LONGEST_INLINE = 90

_SIGNS = {"=": "=", "<>": "≠", "<": "<", "<=": "≤", ">": ">", ">=": "≥"}
# Exact in three-valued logic: where a test is unknown, so is its opposite.
_OPPOSITES = {"=": "<>", "<>": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_ANY_RUN, _ANY_ONE = 0, 1
_SHAPES = {
    (False, True): ("starts with ", "does not start with "),
    (True, False): ("ends with ", "does not end with "),
    (True, True): ("contains ", "does not contain "),
    (False, False): ("= ", "≠ "),
}


@dataclass(frozen=True)
class Group:
    """All, or any, of its members."""

    every: bool
    members: tuple["Condition", ...]


type Condition = Phrase | Group


def condition(text: str, w: Wording) -> Phrase:
    return w.or_as_written(lambda: worded(logic(text, w)), text)


def logic(text: str, w: Wording) -> Condition:
    node = parse(text)
    can_fail = any(isinstance(n, Apply) and n.operator in {"/", *CAN_FAIL} for n in walk(node))
    if can_fail and isinstance(node, Apply) and node.operator in ("AND", "OR", "NOT", "IN"):
        w.rely_on(Convention.EVERY_PART)
    return _logic(node, False, w)


def can_be_unknown(text: str) -> bool:
    always_known = ("AND", "OR", "NOT", "IS NULL")
    return any(isinstance(n, Apply) and n.operator not in always_known for n in walk(parse(text)))


def grouped(every: bool, members: list[Condition]) -> Condition:
    flat: list[Condition] = []
    for member in members:
        flat += member.members if isinstance(member, Group) and member.every == every else [member]
    return flat[0] if len(flat) == 1 else Group(every, tuple(flat))


def worded(given: Condition) -> Phrase:
    if not isinstance(given, Group):
        return given
    members = [worded(member) for member in given.members]
    *leading, last = given.members
    word = " and " if given.every else " or "
    if not any(isinstance(member, Group) for member in leading):
        if not isinstance(last, Group) and _fits(members):
            return joined(members, word)
        if isinstance(last, Group) and len(leading) == 1 and _fits(members[:1]):
            if len(last.members) == 2 and is_one_line(members[1]) and _is_flat(last):
                return say(members[0], word, "both " if last.every else "either ", members[1])
            return say(members[0], word, _listed(last))
    return _listed(given)


def _is_flat(group: Group) -> bool:
    return not any(isinstance(member, Group) for member in group.members)


def _fits(members: list[Phrase]) -> bool:
    length = sum(len(plain(member)) for member in members)
    return len(members) <= 3 and length <= LONGEST_INLINE and all(map(is_one_line, members))


def _listed(group: Group) -> Phrase:
    heading = "all of these hold:" if group.every else "any of these holds:"
    return say(heading, bullets(map(worded, group.members)))


def _logic(node: Node, negated: bool, w: Wording) -> Condition:
    match node:
        case Apply("NOT", (inner,)):
            return _logic(inner, not negated, w)
        case Apply("AND" | "OR" as word, operands):
            return grouped((word == "AND") != negated, [_logic(o, negated, w) for o in operands])
        case Constant(bool(truth)):
            return ("(always met)" if truth != negated else "(never met)",)
        case Apply("IS NULL", (subject,)):
            return say(operand(subject, w), " is not missing" if negated else " is missing")
        case Apply():
            w.rely_on(Convention.UNKNOWN)
            if "str" in w.types.of_node(node.operands[0]):
                w.rely_on(Convention.TEXT)
            return _test(node, negated, w)
    raise NoWordsError(node)


def _test(node: Apply, negated: bool, w: Wording) -> Condition:
    subject, *others = node.operands

    def compared(sign: str, other: Node) -> Phrase:
        shown = _SIGNS[_OPPOSITES[sign] if negated else sign]
        # Unmarked, "A = missing" would pass for "A is missing".
        mark = " (always unknown)" * (Constant(None) in (subject, other))
        return say(operand(subject, w), f" {shown} ", operand(other, w), mark)

    if node.operator in _SIGNS:
        return compared(node.operator, others[0])
    if node.operator == "BETWEEN":
        if negated:
            return Group(False, (compared(">=", others[0]), compared("<=", others[1])))
        low, high = (operand(bound, w) for bound in others)
        return say(low, " ≤ ", operand(subject, w), " ≤ ", high)
    if node.operator == "IN":
        # A list that can hold a missing value reads rightly only as the tests it stands for.
        if len(others) == 1 or not all(map(_is_known, others)):
            return grouped(negated, [compared("=", other) for other in others])
        listed = joined((operand(other, w) for other in others), ", ")
        return say(operand(subject, w), " is not one of " if negated else " is one of ", listed)
    if node.operator == "LIKE":
        return say(operand(subject, w), " ", _like(others, negated, w))
    match node.operator, others:
        case "STR_CONTAINS", [Constant(str(text))]:
            verb = " has no match for " if negated else " has a match for "
            return say(operand(subject, w), verb, pattern(text, w))
    raise NoWordsError(node.operator)


def _is_known(node: Node) -> bool:
    if isinstance(node, Apply):
        return node.operator in "+-" and all(map(_is_known, node.operands))
    return isinstance(node, Moment) or (isinstance(node, Constant) and node.value is not None)


def _like(operands: list[Node], negated: bool, w: Wording) -> Phrase:
    shape, *rest = operands
    escape = str(rest[0].value) if rest and isinstance(rest[0], Constant) else None
    if not (isinstance(shape, Constant) and isinstance(shape.value, str)):
        return say(
            "does not fit" if negated else "fits",
            ", as a whole, the pattern in ",
            operand(shape, w),
            " (where % stands for any run of characters, _ for any one",
            escape and say("; ", w.value(escape), " makes the next character ordinary"),
            ")",
        )
    pieces = _pieces(shape.value, escape)
    literal = [piece for piece in pieces if isinstance(piece, str)]
    if len(literal) == 1 and _ANY_ONE not in pieces:
        verbs = _SHAPES[pieces[0] == _ANY_RUN, pieces[-1] == _ANY_RUN]
        return say(verbs[negated], w.value(literal[0]))
    wild = {_ANY_RUN: "any text (even empty)", _ANY_ONE: "any one character"}
    words = (w.value(piece) if isinstance(piece, str) else wild[piece] for piece in pieces or [""])
    return say("does not consist of " if negated else "consists of ", joined(words, ", then "))


def _pieces(text: str, escape: str | None) -> list[str | int]:
    pieces: list[str | int] = []
    characters = iter(text)
    for character in characters:
        if character in "%_" and character != escape:
            wild = _ANY_RUN if character == "%" else _ANY_ONE
            if wild == _ANY_ONE or pieces[-1:] != [_ANY_RUN]:
                pieces.append(wild)
            continue
        literal = next(characters, "") if character == escape else character
        if pieces and isinstance(pieces[-1], str):
            pieces[-1] += literal
        else:
            pieces.append(literal)
    return pieces
