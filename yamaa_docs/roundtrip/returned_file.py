"""Opening a returned workbook, however a spreadsheet program saved it, and reading its cells."""

import html
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import openpyxl
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.worksheet.cell_range import CellRange

from yamaa_docs.roundtrip.given import remove_given
from yamaa_docs.roundtrip.marks import COLOURS
from yamaa_docs.roundtrip.our_own import is_our_strike, is_reviewers_picture, is_reviewers_strike
from yamaa_docs.support.files import read_bytes
from yamaa_docs.support.problems import InputError

MAX_WORKBOOK_BYTES, MAX_UNPACKED_BYTES = 32 * 2**20, 128 * 2**20
MAX_CELLS = 1_000_000

_RANGE = re.compile(rb"""(?:mergeCell|hyperlink)\s[^<>]*?ref=["']([A-Z0-9:]+)""")
# Excel keeps each threaded comment as a note too, behind some lines of its own.
_THREAD_PREAMBLE = re.compile(r"\A\[Threaded comment\].*?linkid=\d+\s*(Comment:)?", re.DOTALL)
_CONTROL = re.compile(r"_x(00[01][0-9A-Fa-f])_")
# Strict Open XML is the usual format under other names, which openpyxl does not know.
_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")
_USUAL = rb"http://schemas.openxmlformats.org/\1/2006/"
_PLAIN_COLOURS = COLOURS | {"000000", "FFFFFF"}
# Black, white and automatic, in a theme and in the old palette.
_PLAIN_NUMBERS = {"theme": (0, 1), "indexed": (0, 1, 8, 9, 64, 65)}


class Returned(NamedTuple):
    """`hidden_notes` are the sheet and cell of each note that lies inside merged cells."""

    sheets: list[Any]
    text_boxes: list[str]
    pictures: int
    hidden_notes: list[tuple[str, str]]


class Written(NamedTuple):
    """What a cell holds. `struck` has each stretch of it that is struck through.

    `literal` is the text with nothing decoded, since a spec may itself say _x000D_. `runs` are
    its parts, each with its font.
    """

    text: str
    literal: str
    struck: list[str]
    is_coloured: bool
    note: str | None
    runs: list[tuple[str, Any]]

    def without(self, was_struck: Callable[[str], bool]) -> str:
        """The text as it reads, leaving out the stretches that we struck and that are intact."""
        groups = groupby(self.runs, lambda run: is_our_strike(run[1]))
        parts = [(is_ours, "".join(text for text, _ in group)) for is_ours, group in groups]
        kept = [text for is_ours, text in parts if not (is_ours and was_struck(_cleaned(text)))]
        if len(kept) == len(parts):
            return self.text
        # A line that was struck as a whole leaves no empty one behind.
        return re.sub("\n+", "\n", _cleaned("".join(kept)))


def open_returned(path: Path) -> Returned:
    content = read_bytes(path, MAX_WORKBOOK_BYTES)
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            refuse_if_too_large(archive, path)
            boxes = list(_text_boxes(archive))
            pictures = sum(map(is_reviewers_picture, set(_media(archive))))
            if _STRICT.search(archive.read("_rels/.rels")):
                content = _in_usual_format(archive)
        with warnings.catch_warnings(record=True, action="always") as caught:
            book = openpyxl.load_workbook(io.BytesIO(content), keep_links=False, rich_text=True)
        pictures = max(0, pictures - remove_given(book))
    except InputError:
        raise
    except Exception as error:  # openpyxl raises almost anything on a damaged file.
        raise InputError(
            path,
            "the file is not a readable .xlsx workbook. Open it in a spreadsheet "
            "program and save it as .xlsx, with no password.",
        ) from error
    said = (str(warning.message) for warning in caught or ())
    lost = (re.match(r"Cell '(.*)':(\w+) is part of a merged range", words) for words in said)
    return Returned(book.worksheets, boxes, pictures, [(m[1], m[2]) for m in lost if m])


def written_in(cell: Any) -> Written:
    value = "" if cell.value is None else cell.value
    parts = value if isinstance(value, CellRichText) else [value]
    runs = [(str(part), part.font if isinstance(part, TextBlock) else cell.font) for part in parts]
    stretches = groupby(runs, lambda run: is_reviewers_strike(run[1]))
    struck = ("".join(text for text, _ in group) for is_struck, group in stretches if is_struck)
    colours = [font.color for text, font in runs if text.strip()]
    colours += [cell.fill.fgColor] if getattr(cell.fill, "patternType", None) == "solid" else []
    note = cell.comment and _THREAD_PREAMBLE.sub("", _cleaned(cell.comment.text or "")).strip()
    literal = "".join(text for text, _ in runs).strip()
    return Written(
        _cleaned(literal),
        literal,
        list(filter(None, map(_cleaned, struck))),
        any(map(_is_added_colour, colours)),
        note,
        runs,
    )


def _is_added_colour(colour: Any) -> bool:
    if colour is None or colour.type == "auto":
        return False
    if colour.type == "rgb":
        return colour.rgb[-6:].upper() not in _PLAIN_COLOURS
    return bool(colour.tint) or colour.value not in _PLAIN_NUMBERS[colour.type]


def _cleaned(text: str) -> str:
    """A workbook spells a control character, such as a pasted carriage return, as _x000D_."""
    text = _CONTROL.sub(lambda found: chr(int(found[1], 16)), text)
    return re.sub(r"\r\n?", "\n", text).strip()


def _in_usual_format(archive: zipfile.ZipFile) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as usual:
        for name in dict.fromkeys(archive.namelist()):
            usual.writestr(name, _STRICT.sub(_USUAL, archive.read(name)))
    return content.getvalue()


def refuse_if_too_large(archive: zipfile.ZipFile, path: Path, most: int = MAX_CELLS) -> None:
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise InputError(
            path,
            f"the workbook unpacks to more than the limit of {MAX_UNPACKED_BYTES // 2**20} MiB.",
        )
    cells = 0
    for content in (archive.read(name) for name in archive.namelist() if "worksheets/" in name):
        # openpyxl also makes an object for every cell of a merged or linked range.
        sizes = (CellRange(found.decode()).size for found in _RANGE.findall(content))
        cells += content.count(b"<c ") + content.count(b"<c>")
        cells += sum(size["rows"] * size["columns"] for size in sizes)
    if cells > most:
        raise InputError(
            path,
            f"the workbook has more than the limit of {most:,} filled, formatted or merged "
            "cells. Clear or unmerge those outside the tables.",
        )


def _media(archive: zipfile.ZipFile) -> Iterator[bytes]:
    return (archive.read(name) for name in archive.namelist() if name.startswith("xl/media/"))


def _text_boxes(archive: zipfile.ZipFile) -> Iterator[str]:
    for name in archive.namelist():
        if re.fullmatch(r"xl/drawings/drawing\d+\.xml", name):
            for shape in archive.read(name).decode(errors="replace").split("txBody>"):
                parts = re.findall(r"<a:t(?: [^<>]*)?>([^<]*)|</a:p>", shape)
                if text := _cleaned(html.unescape("".join(part or "\n" for part in parts))):
                    yield text
