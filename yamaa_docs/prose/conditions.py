"""Conditions in words. Negation is carried down to the tests, and nesting becomes a list."""

from dataclasses import dataclass
from itertools import groupby

from yamaa_docs.prose.conventions import Convention
from yamaa_docs.prose.expressions import pattern
from yamaa_docs.prose.phrase import Phrase, bullets, is_one_line, joined, plain, say
from yamaa_docs.prose.wording import Wording
from yamaa_docs.simplify import terms as t
from yamaa_docs.simplify.folding import OPPOSITES
from yamaa_docs.simplify.knowledge import types_of
from yamaa_docs.simplify.terms import MISSING, Apply, Const, Term
from yamaa_docs.spec.fields import NoWordsError
from yamaa_docs.support.counting import counted

MOST_INLINE, LONGEST_INLINE = 4, 120

_SIGNS = {"=": "=", "<>": "≠", "<": "<", "<=": "≤", ">": ">", ">=": "≥"}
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


@dataclass(frozen=True)
class Open:
    """A test that ends in a clause of its own, so that nothing may follow it on its line."""

    words: Phrase


type Condition = Phrase | Open | Group


def condition(test: Term, w: Wording) -> Phrase:
    return worded(logic(test, w))


def grouped(every: bool, members: list[Condition]) -> Condition:
    flat: list[Condition] = []
    for member in members:
        flat += member.members if isinstance(member, Group) and member.every == every else [member]
    return flat[0] if len(flat) == 1 else Group(every, tuple(flat))


def worded(given: Condition) -> Phrase:
    if not isinstance(given, Group):
        return given.words if isinstance(given, Open) else given
    members = [worded(member) for member in given.members]
    *leading, last = given.members
    word = " and " if given.every else " or "
    if all(isinstance(member, tuple) for member in leading):
        if not isinstance(last, Group) and _fits(
            members if isinstance(last, tuple) else members[:-1]
        ):
            return joined(members, word)
        if isinstance(last, Group) and len(leading) == 1 and _fits(members[:1]):
            if len(last.members) == 2 and is_one_line(members[1]) and _is_flat(last):
                return say(members[0], word, "both " if last.every else "either ", members[1])
            return say(members[0], word, _listed(last))
    return _listed(given)


def _is_flat(group: Group) -> bool:
    return all(isinstance(member, tuple) for member in group.members)


def _fits(members: list[Phrase]) -> bool:
    """The last part may be long, since nothing has to be found after it."""
    length = sum(len(plain(member)) for member in members[:-1])
    return (
        len(members) <= MOST_INLINE and length <= LONGEST_INLINE and all(map(is_one_line, members))
    )


def _listed(group: Group) -> Phrase:
    return say("all of:" if group.every else "any of:", bullets(map(worded, group.members)))


def logic(test: Term, w: Wording, negated: bool = False) -> Condition:
    match test:
        case Apply("NOT", (inner,)):
            return logic(inner, w, not negated)
        case Apply("AND" | "OR" as word, operands):
            return grouped((word == "AND") != negated, [logic(o, w, negated) for o in operands])
        case Const(None):
            return ("(always unknown)",)
        case Const(truth):
            return ("(always met)" if truth != negated else "(never met)",)
        case Apply("IS NULL", (subject,)):
            return say(w.operand(subject), " is not missing" if negated else " is missing")
        case Apply(t.BLANK, (subject,)):
            w.rely_on(Convention.EMPTY)
            state = " is neither missing nor empty" if negated else " is missing or empty"
            return say(w.operand(subject), state)
        case Apply(t.EXISTS | t.FIRST) if w.looks_around(test):
            return say(w.letter(test), " does not hold" if negated else " holds")
        case Apply(t.EXISTS | t.FIRST):
            return Open(w.spelled(t.apply("NOT", test) if negated else test).words)
        case Apply(_, (subject, *_)):
            w.rely_on(Convention.UNKNOWN)
            if "str" in types_of(subject) or any("str" in types_of(o) for o in test.operands):
                w.rely_on(Convention.TEXT)
            return _test(test, negated, w)
        case t.Unworded():
            return w.said(test).sentences
    raise NoWordsError(test)


def _test(test: Apply, negated: bool, w: Wording) -> Condition:
    subject, *others = test.operands

    def compared(sign: str, other: Term, name: Phrase = ()) -> Phrase:
        shown = _SIGNS[OPPOSITES[sign] if negated else sign]
        # Unmarked, "A = missing" would pass for "A is missing".
        mark = " (always unknown)" * (MISSING in (subject, other))
        if other is Const("") and sign in ("=", "<>"):
            return say(name or w.operand(subject), " is " if shown == "=" else " ≠ ", w.value(""))
        return say(name or w.operand(subject), f" {shown} ", w.operand(other), mark)

    match test.operator, others:
        case sign, [other] if sign in _SIGNS:
            return compared(sign, other)
        case "BETWEEN", [low, high] if negated:
            name = w.name(subject)
            return Group(False, (compared(">=", low, name), compared("<=", high, name)))
        case "BETWEEN", [low, high]:
            return say(w.operand(low), " ≤ ", w.operand(subject), " ≤ ", w.operand(high))
        # A list that can hold a missing value reads rightly only as the tests it stands for.
        case "IN", _ if len(others) == 1 or not all(map(_is_known, others)):
            name = w.name(subject) if len(others) > 1 else ()
            return grouped(negated, [compared("=", other, name) for other in others])
        case "IN", _:
            listed = joined(map(w.operand, others), ", ")
            return say(w.operand(subject), " is not one of " if negated else " is one of ", listed)
        case "LIKE", _:
            return say(w.operand(subject), " ", _like(others, negated, w))
        case t.OCCURS, [Const(character), Const(int(times))]:
            return say(
                w.operand(subject), " contains ", w.value(character), f" exactly {_times(times)}"
            )
        case "STR_CONTAINS", [Const(str(text))] if all(c.isalnum() or c in " ,;:/_-" for c in text):
            return say(w.operand(subject), " ", _SHAPES[True, True][negated], w.value(text))
        case "STR_CONTAINS", [Const(str(text))]:
            verb = " has no match for " if negated else " has a match for "
            return say(w.operand(subject), verb, pattern(text, w))
    raise NoWordsError(test.operator)


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")


def _is_known(term: Term) -> bool:
    if isinstance(term, Apply):
        return term.operator in "+-" and all(map(_is_known, term.operands))
    return isinstance(term, t.Moment | Const) and term is not MISSING


def _like(operands: list[Term], negated: bool, w: Wording) -> Phrase:
    shape, *rest = operands
    escape = str(rest[0].value) if rest and isinstance(rest[0], Const) else None
    if not (isinstance(shape, Const) and isinstance(shape.value, str)):
        return say(
            "does not fit" if negated else "fits",
            ", as a whole, the pattern in ",
            w.operand(shape),
            " (where % stands for any run of characters, _ for any one",
            escape and say("; ", w.value(escape), " makes the next character ordinary"),
            ")",
        )
    pieces = _pieces(shape.value, escape)
    literal = [piece for piece in pieces if isinstance(piece, str)]
    if len(literal) == 1 and _ANY_ONE not in pieces:
        verbs = _SHAPES[pieces[0] == _ANY_RUN, pieces[-1] == _ANY_RUN]
        return say(verbs[negated], w.value(literal[0]))
    is_count = len({*literal}) == 1 and pieces == [_ANY_RUN, literal[0]] * len(literal) + [_ANY_RUN]
    if is_count:
        limit = " less than " if negated else " at least "
        return say("contains ", w.value(literal[0]), limit, _times(len(literal)))
    words = (
        w.value(piece)
        if isinstance(piece, str)
        else "any text (even empty)"
        if piece == _ANY_RUN
        else f"any {counted(len(list(run)), 'character')}".replace(" 1 ", " one ")
        for piece, run in groupby(pieces or [""])
    )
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
