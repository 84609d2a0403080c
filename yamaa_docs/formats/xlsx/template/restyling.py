"""Our cells in the sponsor's fonts, and the room that they then take."""

from collections.abc import Iterator
from copy import copy
from typing import Any

from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

from yamaa_docs.formats.xlsx.measure import split_to_fit, wrapped_lines
from yamaa_docs.formats.xlsx.writer import LINE_POINTS, MOST_POINTS, PADDING_POINTS

# The sizes of Calibri that our measures of text and of a column's unit assume.
_MEASURED_SIZE, _UNIT_SIZE = 10, 11
_BREADTHS = {"Calibri": 1, "Arial": 1.13, "Times New Roman": 1.03, "Arial Narrow": 0.95}
_ANY_BREADTH = 1.3


def unit_of(book: Any) -> float:
    """A column's unit follows the workbook's first font. This is its size against ours."""
    font = book._fonts[0]
    return float((font.sz or _UNIT_SIZE) * min(_BREADTHS.get(font.name, 1.1), 1.1) / _UNIT_SIZE)


class Room:
    """A column of some width, for text in one font."""

    def __init__(self, width: float, font: Any, unit: float) -> None:
        size = (font.sz or _UNIT_SIZE) / _MEASURED_SIZE
        self.ratio = size * _BREADTHS.get(font.name, _ANY_BREADTH) / unit
        self.width, self.line = width / self.ratio, LINE_POINTS * size

    def height(self, text: Any) -> float:
        lines = wrapped_lines(str(text), self.width)
        return float(min(MOST_POINTS, round(lines * self.line + PADDING_POINTS, 1)))

    def pieces(self, text: Any) -> list[Any]:
        """The text, cut so that each piece fits the tallest row that Excel allows."""
        most = max(2, int((MOST_POINTS - PADDING_POINTS) / self.line))
        ends = split_to_fit(str(text), self.width, most)
        if len(ends) == 1:
            return [text]
        spans = zip([0, *ends], ends, strict=False)
        return [_cut(text, start, end - (str(text)[end - 1] == "\n")) for start, end in spans]


def _cut(text: Any, start: int, end: int) -> Any:
    if not isinstance(text, CellRichText):
        return text[start:end]

    def runs() -> Iterator[Any]:
        position = 0
        for run in text:
            if kept := str(run)[max(0, start - position) : max(0, end - position)]:
                yield TextBlock(run.font, kept) if isinstance(run, TextBlock) else kept
            position += len(str(run))

    return CellRichText(list(runs()))


def _emphasis(font: Any, theirs: Any) -> dict[str, Any]:
    """What our font says about its text, over their font. Black is our lack of a colour."""
    has_colour = font.color is not None and font.color.type == "rgb"
    said = {name: getattr(font, name) or getattr(theirs, name) for name in ("b", "i", "strike")}
    said = {name: is_set or None for name, is_set in said.items()}
    return said | {"u": font.u or theirs.u, "color": font.color if has_colour else theirs.color}


class Restyler:
    """Making a style is slow, so each pair of theirs and ours is worked out once."""

    def __init__(self) -> None:
        self.styles: dict[object, Any] = {}
        self.fonts: dict[object, InlineFont] = {}

    def style(self, cell: Any, theirs: Any, ours: Any, is_name: bool) -> None:
        key = tuple(theirs._style or ()), tuple(ours._style or ()), is_name
        cell._style = copy(self.styles.get(key, theirs._style))
        if key in self.styles:
            return
        font, alignment = copy(theirs.font), copy(theirs.alignment)
        for name, value in _emphasis(ours.font, theirs.font).items():
            setattr(font, name, theirs.font.b if is_name and name == "b" else value)
        alignment.wrap_text, alignment.shrink_to_fit = True, None
        alignment.vertical = alignment.vertical if alignment.vertical == "center" else "top"
        cell.font, cell.alignment, cell.number_format = font, alignment, ours.number_format
        if ours.fill.patternType:
            cell.fill = copy(ours.fill)
        self.styles[key] = copy(cell._style)

    def text(self, text: Any, theirs: Any) -> Any:
        if not isinstance(text, CellRichText):
            return text
        runs = (run if isinstance(run, TextBlock) else TextBlock(_PLAIN, str(run)) for run in text)
        return CellRichText([TextBlock(self._font(run.font, theirs), run.text) for run in runs])

    def _font(self, font: Any, theirs: Any) -> InlineFont:
        colour = font.color and font.color.value
        key = font.b, font.i, font.strike, font.u, colour, tuple(theirs._style or ())
        if key not in self.fonts:
            base = theirs.font
            self.fonts[key] = InlineFont(rFont=base.name, sz=base.sz, **_emphasis(font, base))
        return self.fonts[key]


_PLAIN = InlineFont()
