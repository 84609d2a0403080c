"""A change report as a workbook, with removed words struck out and added ones underlined."""

from yamaa_docs.book.change_report import Report
from yamaa_docs.formats.xlsx.writer import Line, Runs, Tab, runs_of, write_workbook
from yamaa_docs.prose.phrase import plain
from yamaa_docs.prose.redline import side_by_side

_HEADERS = ("Dataset", "What", "Change", "Before", "After", "Also affects", "Spec")


def redline_workbook(report: Report) -> bytes:
    lines = [Line([_text(header) for header in _HEADERS], "header")]
    for section in report.sections:
        domain, path = _text(section.domain), _text(section.path)
        if section.note:
            texts = map(_text, ("Dataset", section.kind, "", section.note, ""))
            lines.append(Line([domain, *texts, path]))
        for one, dependants in section.items:
            change = _text(f"{one.aspect} {one.change.kind}".strip())
            both = side_by_side(plain(one.before), plain(one.after))
            cells = [domain, _text(one.what), change, *map(runs_of, both)]
            lines.append(Line([*cells, _text(", ".join(dependants)), path]))
    if not report.sections:
        lines.append(Line([[], [], [], [], _text("Nothing changed in meaning."), [], []]))
    return write_workbook([Tab("Changes", lines, {3, 4}, frozen=2)], report.title)


def _text(text: str) -> Runs:
    return runs_of((text,)) if text else []
