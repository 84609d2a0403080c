"""Sheets as Markdown that any site generator, or a pull request, can show."""

import json
import re

from yamaa_docs.book.change_report import Report
from yamaa_docs.book.sheet import Role, Sheet
from yamaa_docs.prose.phrase import Exact, Name, Phrase, lines, printable, text_of

# Entities mean the same to every Markdown dialect and template engine; backslashes do not.
_SPECIAL = re.compile(
    r"[\\`*\[\]{}|~^#$!@]|(?<![^\W_])_|_(?![^\W_])|:(?=[\w/+-]+[:/])|=(?==)|\+(?=\+)"
)
_MARKUP = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def markdown_text(text: str) -> str:
    one_line = " ".join(printable(text).splitlines())
    return _SPECIAL.sub(lambda match: f"&#{ord(match[0])};", one_line.translate(_MARKUP))


def front_matter_text(text: str) -> str:
    """Themes write a page's title into HTML as it is, and unescape one taken from a heading."""
    escaped = " ".join(printable(text).split()).translate(_MARKUP)
    return json.dumps(escaped.replace('"', "&quot;").replace("{", "&#123;"), ensure_ascii=False)


def phrase_markdown(phrase: Phrase) -> str:
    """For a table cell, where a list is lines."""
    rows = []
    for line in lines(phrase):
        parts = [line.indent.replace("    ", "&emsp;")]
        for part in line.parts:
            if isinstance(part, Name):
                parts.append(f"<b>{markdown_text(part.text)}</b>")
            elif isinstance(part, Exact):
                parts.append(re.sub(r'(?<=[" ]) | (?=[" ])', "&nbsp;", markdown_text(part.text)))
            else:
                parts.append(markdown_text(text_of([part])))
        rows.append("".join(parts))
    return "<br>".join(rows)


def table_markdown(headers: list[str], rows: list[list[str]]) -> str:
    """The headers and cells must already be Markdown."""
    table = [headers, ["---"] * len(headers), *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in table)


def sheet_markdown(sheet: Sheet) -> str:
    """Browsers share a table's width out evenly, so the rule's header asks for more."""
    wide = '<span style="display:inline-block;min-width:20rem">{}</span>'
    headers = [
        (wide if column.role is Role.RULE else "{}").format(markdown_text(column.title))
        for column in sheet.columns
    ]
    return table_markdown(headers, [list(map(phrase_markdown, row.cells)) for row in sheet.rows])


def report_markdown(report: Report) -> str:
    """A change report for a pull request."""
    parts = [f"# {markdown_text(report.title)}"]
    for section in report.sections:
        parts.append(
            f"## {markdown_text(section.domain)} {section.kind} ({markdown_text(section.path)})"
        )
        rows = [
            [
                markdown_text(one.what),
                f"{one.aspect} {one.change.kind}".strip(),
                *map(phrase_markdown, (one.before, one.after)),
                markdown_text(", ".join(dependants)),
            ]
            for one, dependants in section.items
        ]
        headers = ["What", "Change", "Before", "After", "Also affects"]
        parts.append(table_markdown(headers, rows) if rows else markdown_text(section.note))
    return "\n\n".join(parts if report.sections else [*parts, "Nothing changed in meaning."]) + "\n"
