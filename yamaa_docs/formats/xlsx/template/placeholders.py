"""Words in braces, such as {dataset}, in a template's cells and page headers."""

import difflib
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from openpyxl.cell.rich_text import CellRichText, TextBlock

from yamaa_docs.book.chapters import Cover
from yamaa_docs.formats.xlsx.template.copying import write_text
from yamaa_docs.prose.phrase import plain, printable, say
from yamaa_docs.spec.model import Dataset
from yamaa_docs.spec.project import Project
from yamaa_docs.support.problems import InputError

OF_DATASET = ("dataset", "label", "model", "class", "structure", "keys")
_OF_COVER = ("study", "protocol", "version", "commit", "status", "standards")
_OF_SETTINGS = ("title", "sponsor", "author", "notice")
_PLACEHOLDER = re.compile(r"\{+\s*(\w+)\s*\}+")
_JOINED = re.compile(r"(?<=\})([ :|,–-]+)" + _PLACEHOLDER.pattern)
# Excel calls a workbook damaged if a page header is longer.
LONGEST_MARGIN = 255


def study_values(project: Project, cover: Cover) -> dict[str, str]:
    facts = {title.lower(): plain(say(words)) for title, words in cover.facts}
    values = {name: facts.get(name, "") for name in _OF_COVER}
    values |= {name: getattr(project.settings, name) for name in _OF_SETTINGS}
    return values | {"title": values["title"] or cover.heading}


def dataset_values(dataset: Dataset) -> dict[str, str]:
    return {"dataset": dataset.domain} | dataset.particulars


def fill_in(sheet: Any, values: dict[str, str], path: Path, title: str) -> None:
    """Other words in braces are the sponsor's own text, unless they look like a slip."""

    def filled(text: str, escape: Callable[[str], str] = str) -> str:
        def value(found: re.Match[str]) -> str:
            name = found[1].lower()
            if name in values:
                return escape(printable(" ".join(values[name].split())))
            if name in OF_DATASET:
                said = "has a value only on the sheet that is copied for each dataset. Delete it."
                raise InputError(path, f'sheet "{title}": {found[0]} {said}')
            for close in difflib.get_close_matches(name, values, 1, 0.8):
                said = f"is not a placeholder. Did you mean {{{close}}}?"
                raise InputError(path, f'sheet "{title}": {found[0]} {said}')
            return found[0]

        # "{dataset}: {label}" loses its colon where there is no label.
        text = _JOINED.sub(lambda found: found[0] * (values.get(found[2].lower()) != ""), text)
        return _PLACEHOLDER.sub(value, text)

    for cell in sheet._cells.values():
        if cell.data_type == "s" and _PLACEHOLDER.search(str(cell.value)):
            is_rich = isinstance(cell.value, CellRichText)
            write_text(cell, _in_runs(cell.value, filled) if is_rich else filled(cell.value))
    texts = sheet.HeaderFooter.texts
    for tag, text in texts.items():
        # A digit straight after a font's size would be read as part of the size.
        texts[tag] = filled(re.sub(r"(?<!&)(&\d+)(?=\{)", r"\1&B&B", text), _in_margin)
        if len(texts[tag]) > max(LONGEST_MARGIN, len(text)):
            raise InputError(
                path,
                f'sheet "{title}": filled in, the page header or footer is longer than the '
                f"{LONGEST_MARGIN} characters that Excel allows. Move a placeholder to a cell.",
            )


def _in_margin(text: str) -> str:
    return text.replace("&", "&&")


def _in_runs(rich: Any, filled: Callable[[str], str]) -> CellRichText:
    """A placeholder that lies across two runs takes the font of the first."""
    whole, start, end, runs = str(rich), 0, 0, []
    spans = [found.span() for found in _PLACEHOLDER.finditer(whole)]
    for run in rich:
        end += len(str(run))
        stop = next((after for before, after in spans if before < end < after), end)
        if text := filled(whole[start:stop]):
            runs.append(TextBlock(run.font, text) if isinstance(run, TextBlock) else text)
        start = stop
    return CellRichText(runs)
