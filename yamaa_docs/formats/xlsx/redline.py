"""A change report as a workbook, with removed words struck out and added ones underlined."""

import re
from difflib import SequenceMatcher

from yamaa_docs.book.change_report import Report
from yamaa_docs.formats.xlsx.writer import Line, Runs, Tab, runs_of, write_workbook
from yamaa_docs.prose.phrase import Phrase, plain, printable

_HEADERS = ("Dataset", "What", "Change", "Before", "After", "Also affects", "Spec")
# Matching words takes quadratic time, so longer texts are marked as a whole.
MOST_WORDS_COMPARED = 2000


def redline_workbook(report: Report) -> bytes:
    lines = [Line([_text(header) for header in _HEADERS], "header")]
    for section in report.sections:
        domain, path = _text(section.domain), _text(section.path)
        if section.note:
            texts = map(_text, ("Dataset", section.kind, "", section.note, ""))
            lines.append(Line([domain, *texts, path]))
        for one, dependants in section.items:
            change = _text(f"{one.aspect} {one.change.kind}".strip())
            cells = [domain, _text(one.what), change, *_redlined(one.before, one.after)]
            lines.append(Line([*cells, _text(", ".join(dependants)), path]))
    if not report.sections:
        lines.append(Line([[], [], [], [], _text("Nothing changed in meaning."), [], []]))
    return write_workbook([Tab("Changes", lines, {3, 4}, frozen=2)], report.title, "")


def _text(text: str) -> Runs:
    return runs_of((text,)) if text else []


def _redlined(before: Phrase, after: Phrase) -> tuple[Runs, Runs]:
    old, new = (re.findall(r"\s+|\w+|\W", printable(plain(words))) for words in (before, after))
    if max(len(old), len(new)) > MOST_WORDS_COMPARED:
        old, new = ["".join(old)], ["".join(new)]
    struck, underlined = list[tuple[str, str]](), list[tuple[str, str]]()
    for tag, old_start, old_end, new_start, new_end in SequenceMatcher(
        None, old, new, False
    ).get_opcodes():
        struck.append(("plain" if tag == "equal" else "removed", "".join(old[old_start:old_end])))
        underlined.append(("plain" if tag == "equal" else "added", "".join(new[new_start:new_end])))
    return [run for run in struck if run[1]], [run for run in underlined if run[1]]
