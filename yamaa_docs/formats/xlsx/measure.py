"""How much room text takes in a cell. Excel does not size wrapped rows by itself.

Widths are in Excel's column units, for 10-point Calibri. They err on the wide side, so that bold
names and substituted fonts still fit.
"""

import functools
from collections.abc import Iterator

_NARROW, _ORDINARY, _CAPITAL, _WIDE = 0.52, 0.92, 1.18, 1.7
_WIDTHS = {chr(code): _ORDINARY for code in range(32, 0x250)}
_WIDTHS |= dict.fromkeys("ABCDEFGHJKLNOPQRSTUVXYZ", _CAPITAL) | dict.fromkeys("0123456789_", 0.98)
_WIDTHS |= dict.fromkeys(" .,:;'!|iIjl()[]-", _NARROW) | dict.fromkeys('ftr"/', 0.7)
_WIDTHS |= dict.fromkeys("MWmw@%", 1.6) | dict.fromkeys("≤≥≠×•", _CAPITAL)
_CELL_PADDING = 0.4


@functools.lru_cache(maxsize=50_000)
def _word_width(word: str) -> float:
    return sum([_WIDTHS.get(character, _WIDE) for character in word])


def text_width(text: str) -> float:
    words = text.split(" ")
    return sum(map(_word_width, words)) + _NARROW * (len(words) - 1)


def widest_word(text: str) -> float:
    return max(map(_word_width, text.split()), default=0.0)


def wrapped_lines(text: str, width: float) -> int:
    if len(text) * _WIDE < width and "\n" not in text:
        return 1
    return 1 + sum(1 for _ in _breaks(text, width))


def split_to_fit(text: str, width: float, most_lines: int) -> list[int]:
    """Where to end each piece so that none needs more lines, between list items if it can."""
    ends, starts = [], list(_breaks(text, width))
    first = 0
    while len(starts) - first >= most_lines:
        window = range(first + most_lines - 1, first + most_lines // 2, -1)
        line_ends = [i for i in window if text[starts[i] - 1] == "\n"]
        cut = min(line_ends, key=lambda i: text.startswith(" ", starts[i]), default=window[0])
        ends.append(starts[cut])
        first = cut + 1
    return [*ends, len(text)]


def _breaks(text: str, width: float) -> Iterator[int]:
    """The position at which each line after the first starts."""
    room, position = max(width - _CELL_PADDING, _WIDE), 0
    for number, line in enumerate(text.split("\n")):
        if number:
            yield position
        used = 0.0
        for word in line.split(" "):
            needed = _word_width(word)
            if used and used + needed > room:
                yield position
                used = 0.0
            if needed > room:
                for offset, character in enumerate(word):
                    if used + _word_width(character) > room:
                        yield position + offset
                        used = 0.0
                    used += _word_width(character)
                needed = 0.0
            used += needed + _NARROW
            position += len(word) + 1
