"""The datasets in a folder of specs, and their sheets as text."""

import functools

from tests.helpers import BENCHMARKS
from yamaa_docs.book.dataset import definition_sheets
from yamaa_docs.options import Options
from yamaa_docs.prose.phrase import plain
from yamaa_docs.prose.voice import Prose
from yamaa_docs.sources.discover import discover
from yamaa_docs.spec.load import load


@functools.cache
def examples(folder=BENCHMARKS):
    """The accepted datasets of each benchmark or study that has any."""
    options = Options(folder.parent, (folder.name,), cache=False)
    loaded = {
        unit.name: [load(entry, options.store).dataset for entry in unit.entries]
        for unit in discover(options).units
    }
    return {name: list(filter(None, found)) for name, found in loaded.items() if any(found)}


def as_text(dataset):
    """Every sheet, a row to a paragraph and a filled cell to a line."""
    lines = []
    for sheet in definition_sheets(Prose(dataset)):
        lines += [f"== {dataset.domain}: {sheet.name} ==", ""]
        for row in sheet.rows:
            cells = list(zip(sheet.headers, map(plain, row.cells), strict=True))
            if sheet.name == "Dataset":
                cells = [(cells[0][1], cells[1][1])]
            lines += (f"{title}: {text}".replace("\n", "\n    ") for title, text in cells if text)
            lines.append("")
    return "\n".join(lines)
