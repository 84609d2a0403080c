"""Text that keeps its structure until a renderer escapes it."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from yamaa_docs.spec.parser import Scalar
from yamaa_docs.spec.subjects import Subject


@dataclass(frozen=True, slots=True)
class Name:
    """A variable, field or lookup. `subject` is where it is defined: for a `field`, its source."""

    text: str
    subject: Subject | None = None
    field: str = ""


@dataclass(frozen=True, slots=True)
class Exact:
    """A value or pattern whose every character counts."""

    text: str


@dataclass(frozen=True, slots=True)
class Marked:
    """Words that a change added, or else removed."""

    text: str
    is_added: bool

    @property
    def is_underlined(self) -> bool:
        return self.is_added and self.text not in ("<", ">")


@dataclass(frozen=True, slots=True)
class Items:
    """A list, one item to a line. Whatever follows it starts a new line."""

    items: tuple["Phrase", ...]
    # Each item of a ladder applies only where those before it do not.
    is_ladder: bool = False


type Inline = str | Name | Exact | Marked
type Part = Inline | Items
type Phrase = tuple[Part, ...]
type Words = Part | Phrase | None

NEW_LINE = "\n"

_UNSEEN = re.compile(
    r"[\x00-\x1f\x7f-\xa0\xad\u200b-\u200f\u2028-\u202e\ud800-\udfff\ufeff\ufffe\uffff]"
)
_UNSAFE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff\ufffe\uffff]")
_UNSEEN_NAMES = {"\t": "tab", "\n": "line feed", "\r": "carriage return", "\xa0": "no-break space"}


class Line(NamedTuple):
    """`marker` starts a list item; a line without one continues the item above at its depth."""

    depth: int
    marker: str
    parts: list[Inline]

    @property
    def indent(self) -> str:
        return "    " * (self.depth - 1) + (f"{self.marker} " if self.marker else "    ") * bool(
            self.depth
        )


def say(*words: Words) -> Phrase:
    parts: list[Part] = []
    for word in words:
        if isinstance(word, tuple):
            parts += word
        elif word:
            parts.append(word)
    return tuple(parts)


def sentence(*words: Words) -> Phrase:
    parts = say(*words)
    if not parts:
        return parts
    if isinstance(parts[0], str):
        parts = (parts[0][0].upper() + parts[0][1:], *parts[1:])
    last = parts[-1]
    is_closed = isinstance(last, Items) or (isinstance(last, str) and last.endswith("."))
    return parts if is_closed else (*parts, ".")


def joined(words: Iterable[Words], between: str, last: str | None = None) -> Phrase:
    phrases = [phrase for word in words if (phrase := say(word))]
    parts: list[Part] = []
    for index, phrase in enumerate(phrases):
        if index:
            parts.append(last if last and index == len(phrases) - 1 else between)
        parts += phrase
    return tuple(parts)


def paragraph(*words: Words) -> Phrase:
    """Each of the words as a sentence."""
    return joined(map(sentence, words), " ")


def stacked(words: Iterable[Words]) -> Phrase:
    return joined(words, NEW_LINE)


def all_of(words: Iterable[Words]) -> Phrase:
    return joined(words, ", ", " and ")


def one_of(words: Iterable[Words]) -> Phrase:
    return joined(words, ", ", " or ")


def bullets(words: Iterable[Words], is_ladder: bool = False) -> Items:
    return Items(tuple(map(say, words)), is_ladder)


def headed(heading: Words, words: Phrase) -> Phrase:
    return say(heading, ":" if words and isinstance(words[0], Items) else ": ", words)


def is_one_line(phrase: Phrase) -> bool:
    return not any(isinstance(part, Items) or part == NEW_LINE for part in phrase)


def value(constant: Scalar) -> Phrase:
    """Text is quoted and numbers are not; missing, empty text and "NA" are three things."""
    if constant is None or (isinstance(constant, float) and not math.isfinite(constant)):
        return ("missing",)
    if isinstance(constant, bool):
        return ("true" if constant else "false",)
    if constant == "":
        return ("empty text",)
    if isinstance(constant, str):
        return say(quoted(constant.replace('"', '""')), _padding(constant))
    return (Exact(number(constant)),)


def _padding(text: str) -> str:
    """One space shows inside quotation marks, but nobody can count several."""
    counts = {
        "leading": text.lstrip(" "),
        "trailing": text.rstrip(" ") if text.strip(" ") else text,
    }
    runs = [f"{n} {side}" for side, rest in counts.items() if (n := len(text) - len(rest)) > 1]
    return f" ({' and '.join(runs)} spaces)" if runs else ""


def quoted(text: str) -> Exact:
    return Exact(f'"{_UNSEEN.sub(_unseen, text)}"')


def number(amount: float) -> str:
    digits = repr(amount).removesuffix(".0")
    return format(Decimal(digits), "f") if "e" in digits and 1e-9 < abs(amount) < 1e21 else digits


def lines(phrase: Phrase) -> Iterator[Line]:
    return (line for line in _lines(phrase, 0, "") if line.parts or line.marker)


def plain(phrase: Phrase) -> str:
    if len(phrase) == 1 and isinstance(phrase[0], str):
        return phrase[0]
    return "\n".join(line.indent + text_of(line.parts) for line in lines(phrase))


def text_of(parts: Sequence[Inline]) -> str:
    return "".join([part if isinstance(part, str) else part.text for part in parts])


def subjects_in(phrase: Phrase) -> Iterator[Subject]:
    for part in phrase:
        if isinstance(part, Name) and part.subject:
            yield part.subject
        elif isinstance(part, Items):
            yield from (subject for item in part.items for subject in subjects_in(item))


def _lines(phrase: Phrase, depth: int, marker: str) -> Iterator[Line]:
    line = Line(depth, marker, [])
    for part in phrase:
        if isinstance(part, Items) or part == NEW_LINE:
            yield line
            line = Line(depth, "", [])
        elif line.parts or not isinstance(part, str):
            line.parts.append(part)
        elif opening := part.lstrip(" ,"):
            line.parts.append(opening)
        if isinstance(part, Items):
            for item in part.items:
                yield from _lines(item, depth + 1, "•")
    yield line


def printable(text: str) -> str:
    """Text with each character that would break a page or a workbook spelled out."""
    return text if text.isprintable() else _UNSAFE.sub(_unseen, text)


def _unseen(match: re.Match[str]) -> str:
    return f"‹{_UNSEEN_NAMES.get(match[0], f'U+{ord(match[0]):04X}')}›"
