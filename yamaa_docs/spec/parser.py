"""The expression grammar: text in, a small tree out."""

import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass

MAX_NESTING = 140
COMPARISONS = ("=", "<>", "<", "<=", ">", ">=")
RESERVED = {"AND", "BETWEEN", "FALSE", "IN", "IS", "LIKE", "NOT", "NULL", "OR", "TRUE"}

type Scalar = str | int | float | bool | None


class ExpressionError(ValueError):
    """Text outside the grammar."""


@dataclass(frozen=True, slots=True)
class Constant:
    value: Scalar


@dataclass(frozen=True, slots=True)
class Moment:
    """A date or datetime literal."""

    type: str
    text: str


@dataclass(frozen=True, slots=True)
class Ref:
    """`DS.VAR`, or a bare name with no dataset. `COUNT(DS.*)` has the name `*`."""

    dataset: str | None
    name: str


@dataclass(frozen=True, slots=True)
class Apply:
    """An operator or a function, in upper case, with its operands.

    `IN` has its subject and then the list; `BETWEEN` its subject and both bounds; `LIKE` its
    subject, pattern and any escape. Negated forms are wrapped in `NOT`. `AND` and `OR` take any
    number of operands, and `+` and `-` one or two.
    """

    operator: str
    operands: tuple["Node", ...]


type Node = Constant | Moment | Ref | Apply

_TOKEN = re.compile(
    r"""\s*( '(?:[^']|'')*+'
           | [0-9]+(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?
           | [A-Za-z_][A-Za-z0-9_]*(?:\s*\.\s*(?:[A-Za-z_][A-Za-z0-9_]*|\*))?
           | <> | <= | >= | [-+*/=<>(),] )""",
    re.VERBOSE,
)
_BINDING = {"OR": 1, "AND": 2, "+": 5, "-": 5, "*": 6, "/": 6}
_NOT, _TEST, _SIGN = 3, 4, 7
_TEST_WORDS = {*COMPARISONS, "IS", "NOT", "IN", "BETWEEN", "LIKE"}
_NAMED_CONSTANTS = {"TRUE": True, "FALSE": False, "NULL": None}


def tokens(text: str) -> list[str]:
    found, position, end = [], 0, len(text.rstrip())
    while position < end:
        match = _TOKEN.match(text, position)
        if not match:
            raise ExpressionError(f"unexpected character in {text!r}")
        token = match[1]
        found.append(token if token[0] == "'" else "".join(token.split()))
        position = match.end()
    return found


@functools.lru_cache(maxsize=20_000)
def parse(text: str) -> Node:
    parser = _Parser(text)
    node = parser.expression(0)
    parser.expect("")
    return node


def reference(text: str) -> Ref:
    """A field that holds one variable's name."""
    dataset, dot, name = text.partition(".")
    return Ref(dataset, name) if dot else Ref(None, text)


def walk(node: Node) -> Iterator[Node]:
    yield node
    if isinstance(node, Apply):
        for operand in node.operands:
            yield from walk(operand)


def respell(text: str) -> str:
    """The same expression whatever its spacing, line breaks and keyword case."""
    try:
        words = tokens(text)
    except ExpressionError:
        return text
    spelled = (
        word.upper() if _is_keyword(word, following) else word
        for word, following in zip(words, [*words[1:], ""], strict=False)
    )
    return " ".join(spelled)


def _is_keyword(word: str, following: str) -> bool:
    introduces = following == "(" or following.startswith("'")
    return word.upper() in RESERVED or (word.isidentifier() and introduces)


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.words = ["", *reversed(tokens(text))]
        self.depth = 0

    @property
    def ahead(self) -> str:
        return self.words[-1].upper() if self.words else ""

    def take(self) -> str:
        if not self.words:
            raise self.error()
        return self.words.pop()

    def accept(self, word: str) -> bool:
        if self.ahead != word:
            return False
        self.take()
        return True

    def expect(self, word: str) -> None:
        if not self.accept(word):
            raise self.error()

    def error(self) -> ExpressionError:
        return ExpressionError(f"{self.text!r} does not follow the expression grammar")

    def deeper(self) -> None:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise ExpressionError(f"the expression is nested deeper than {MAX_NESTING}")

    def expression(self, weakest: int) -> Node:
        """Parse operators that bind more tightly than `weakest`."""
        outer = self.depth
        self.deeper()
        if weakest <= _NOT and self.accept("NOT"):
            node: Node = Apply("NOT", (self.expression(_NOT),))
        elif self.ahead in ("+", "-"):
            node = Apply(self.take(), (self.expression(_SIGN),))
        else:
            node = self.atom()
        while True:
            word = self.ahead
            if word in _TEST_WORDS and weakest < _TEST:
                node = self.test(node)
            elif _BINDING.get(word, 0) > weakest:
                operands = [node]
                while self.accept(word):
                    operands.append(self.expression(_BINDING[word]))
                    if word not in ("AND", "OR"):
                        break
                node = Apply(word, tuple(operands))
            else:
                self.depth = outer
                return node
            self.deeper()

    def test(self, subject: Node) -> Node:
        if self.ahead in COMPARISONS:
            return Apply(self.take(), (subject, self.expression(_TEST)))
        is_null = self.accept("IS")
        negated = self.accept("NOT")
        word = self.take().upper()
        if is_null != (word == "NULL"):
            raise self.error()
        if is_null:
            node = Apply("IS NULL", (subject,))
        elif word == "IN":
            node = Apply(word, (subject, *self.arguments()))
        elif word == "BETWEEN":
            low = self.expression(_TEST)
            self.expect("AND")
            node = Apply(word, (subject, low, self.expression(_TEST)))
        elif word == "LIKE":
            pattern = self.expression(_TEST)
            escape = [self.atom()] if self.accept("ESCAPE") else []
            node = Apply(word, (subject, pattern, *escape))
        else:
            raise self.error()
        return Apply("NOT", (node,)) if negated else node

    def arguments(self) -> list[Node]:
        self.expect("(")
        found: list[Node] = []
        while not self.accept(")"):
            if found:
                self.expect(",")
            found.append(self.expression(0))
        return found

    def atom(self) -> Node:
        word = self.take()
        upper = word.upper()
        if word == "(":
            node = self.expression(0)
            self.expect(")")
            return node
        if word[:1] == "'":
            return Constant(word[1:-1].replace("''", "'"))
        if word[:1].isdigit():
            return Constant(int(word) if word.isdigit() and len(word) < 40 else float(word))
        if upper in _NAMED_CONSTANTS:
            return Constant(_NAMED_CONSTANTS[upper])
        if upper in RESERVED or not word.partition(".")[0].isidentifier():
            raise self.error()
        if upper in ("DATE", "DATETIME") and self.ahead[:1] == "'":
            return Moment(word.lower(), self.take()[1:-1])
        if self.ahead == "(":
            return Apply(upper, tuple(self.arguments()))
        return reference(word)
