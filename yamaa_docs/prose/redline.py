"""Two texts as one, with the words that went struck out and those that came underlined."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from yamaa_docs.prose.phrase import NEW_LINE, Exact, Marked, Name, Part, Phrase, lines

# Matching words takes quadratic time, so longer stretches are marked as a whole.
MOST_WORDS_COMPARED = 2000
# Below this share of words in common, marks word by word are harder to read than both texts.
LEAST_LIKENESS = 0.4
# A quoted value, a number and a dotted name each change as a whole.
_WORD = re.compile(r'\n| +|"[^"\n]*"|(?<![\w)])-?\d[\d.]*\d|-?\w+(?:\.\w+)*|.')
_SIGNS = set("<>≤≥=≠+-×/")

# A word, and what kind of part it was in.
type _Word = tuple[str, type]
type _Stretch = tuple[list[_Word], list[_Word]]


def redlined(old: str, new: Phrase) -> Phrase:
    """Without its struck words, it reads as `new`."""
    parts: list[Part] = []
    for gone, come in _stretches(_words(old), _words_of(new)):
        if gone is come:
            parts += _kept(come)
            continue
        if gone and come and gone[-1][0] != NEW_LINE:
            is_long = len(gone) > 12 and not parts
            gone = [*gone, (NEW_LINE if is_long else " ", str)]
        parts += (*_marked(gone, False), *_marked(come, True))
    return tuple(parts)


def side_by_side(old: str, new: str) -> tuple[Phrase, Phrase]:
    """Each text by itself, with its own marks. One that has no counterpart has none."""
    if not (old and new):
        return tuple(_kept(_words(old))), tuple(_kept(_words(new)))
    before, after = list[Part](), list[Part]()
    for gone, come in _stretches(_words(old), _words(new)):
        before += _kept(gone) if gone is come else _marked(gone, False)
        after += _kept(come) if gone is come else _marked(come, True)
    return tuple(before), tuple(after)


def _words(text: str, kind: type = str) -> list[_Word]:
    return [(word, kind) for word in _WORD.findall(text)]


def _words_of(phrase: Phrase) -> list[_Word]:
    """Cut as its plain text would be, wherever its parts happen to end."""
    parts = [
        (part, str) if isinstance(part, str) else (part.text, type(part))
        for number, line in enumerate(lines(phrase))
        for part in (NEW_LINE * bool(number) + line.indent, *line.parts)
    ]
    kinds = [kind for text, kind in parts for _ in text]
    found = _WORD.finditer("".join(text for text, _ in parts))
    return [(word[0], kinds[word.start()]) for word in found]


def _stretches(old: list[_Word], new: list[_Word]) -> Iterator[_Stretch]:
    """Lines are matched first. A stretch that is the same on both sides is one list twice."""
    before, after = _lines(old), _lines(new)
    first, second = ([_text(line).rstrip(NEW_LINE) for line in side] for side in (before, after))
    for tag, a, b, c, d in SequenceMatcher(None, first, second, autojunk=False).get_opcodes():
        gone, come = ([w for line in own for w in line] for own in (before[a:b], after[c:d]))
        if tag == "equal":
            yield come, come
            if b < len(before) and d == len(after):
                yield gone[-1:], []
        else:
            yield from _in_lines(gone, come)


def _lines(words: list[_Word]) -> list[list[_Word]]:
    found: list[list[_Word]] = [[]]
    for word in words:
        found[-1].append(word)
        found += [[]] if word[0] == NEW_LINE else []
    return [line for line in found if line]


def _in_lines(old: list[_Word], new: list[_Word]) -> Iterator[_Stretch]:
    if max(len(old), len(new)) > MOST_WORDS_COMPARED:
        yield old, new
        return
    matcher = SequenceMatcher(None, [w for w, _ in old], [w for w, _ in new], autojunk=False)
    # A lone space or sign between two changes would only cut them into pieces.
    blocks = [
        (a, c, size)
        for a, c, size in matcher.get_matching_blocks()
        if any(map(str.isalnum, _text(new[c : c + size])))
        or a == c == 0
        or (a + size, c + size) == (len(old), len(new))
    ]
    if sum(size for *_, size in blocks) < LEAST_LIKENESS * min(len(old), len(new)):
        blocks = blocks[-1:]
    at_old = at_new = 0
    for a, c, size in blocks:
        # A changed sign is too small to see by itself, so its operand is marked with it.
        last = (word for word, _ in (*old[at_old:a][-1:], *new[at_new:c][-1:]))
        if size > 1 and _SIGNS.intersection(last):
            taken = 2 * (new[c][0] == " " and new[c + 1][0] != NEW_LINE)
            a, c, size = a + taken, c + taken, size - taken
        yield old[at_old:a], new[at_new:c]
        same = new[c : c + size]
        yield same, same
        at_old, at_new = a + size, c + size


def _text(words: list[_Word]) -> str:
    return "".join(word for word, _ in words)


def _kept(words: list[_Word]) -> Iterator[Part]:
    """The spaces that indent a line count, so they are exact."""
    for (text, kind), before in zip(words, [("", str), *words], strict=False):
        is_indent = text.isspace() and text != NEW_LINE and before[0] in ("", NEW_LINE)
        yield Name(text) if kind is Name else Exact(text) if kind is Exact or is_indent else text


def _marked(words: list[_Word], is_added: bool) -> Iterator[Part]:
    """Each of < and > is a part by itself, since a line under it would make it ≤ or ≥."""
    for text in filter(None, re.split(r"([\n<>])", _text(words))):
        yield NEW_LINE if text == NEW_LINE else Marked(text, is_added)
