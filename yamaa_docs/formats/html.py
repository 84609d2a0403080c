"""Phrases, sheets and data as HTML. All text passes through `escape`."""

import functools
import re
from collections.abc import Callable, Container
from html import escape as _escape_markup
from urllib.parse import quote

from markupsafe import Markup

from yamaa_docs.book.sheet import Role, Row, Sheet
from yamaa_docs.prose.phrase import NEW_LINE, Exact, Items, Marked, Name, Phrase, printable
from yamaa_docs.spec.subjects import Kind, Subject

_KINDS = {Kind.VARIABLE: "var"}
_SPECIAL = re.compile(r"[&<>\"'{\x00-\x08\x0b-\x1f\x7f\ud800-\udfff\ufffe\uffff]")


def escape(text: str) -> str:
    """Braces too, so that a later template pass over the page finds nothing to run."""
    if not _SPECIAL.search(text):
        return text
    return _escape_markup(printable(text)).replace("{", "&#123;")


@functools.lru_cache(maxsize=8192)
def anchor(subject: Subject, prefix: str = "") -> str:
    """The stable ID of a variable, template, lookup, input or codelist, such as `var-AGE`."""
    return f"{prefix}{_KINDS.get(subject.kind, subject.kind)}-{_in_id(subject.name)}"


def lineage_anchor(name: str) -> str:
    return f"lineage-{_in_id(name)}"


def source_anchor(file: str, name: str = "") -> str:
    return f"source-{_in_id(file)}" + f"--{_in_id(name)}" * bool(name)


def _in_id(name: str) -> str:
    return quote(name, safe="", errors="replace").replace("%", "_")


def phrase_html(
    phrase: Phrase,
    prefix: str = "",
    defined: Container[Subject] = (),
    special: Callable[[Name], str | None] | None = None,
) -> str:
    """A name links to its definition if that is among `defined`, unless `special` draws it."""
    parts, is_after_list = [], False
    for part in phrase:
        if isinstance(part, str):
            text = part.lstrip(" ,") if is_after_list else part
            parts.append(("" if is_after_list else "<br>") if part == NEW_LINE else escape(text))
        elif isinstance(part, Name):
            if special and (drawn := special(part)):
                parts.append(drawn)
            elif part.subject and part.subject in defined:
                parts.append(f'<a href="#{anchor(part.subject, prefix)}">{escape(part.text)}</a>')
            else:
                parts.append(f"<b>{escape(part.text)}</b>")
        elif isinstance(part, Exact):
            parts.append(f"<samp>{escape(part.text)}</samp>")
        elif isinstance(part, Marked):
            tag = "ins" if part.is_added else "del"
            css = ' class="yd-sign"' * (part.is_added and not part.is_underlined)
            parts.append(f"<{tag}{css}>{escape(part.text)}</{tag}>")
        else:
            items = "".join(
                [f"<li>{phrase_html(item, prefix, defined, special)}</li>" for item in part.items]
            )
            parts.append(f"<ul>{items}</ul>")
        is_after_list = isinstance(part, Items)
    return "".join(parts)


def sheet_html(
    sheet: Sheet,
    prefix: str,
    defined: dict[Subject, Row],
    after: Callable[[Row, Role], str] = lambda row, role: "",
    special: Callable[[Name], str | None] | None = None,
) -> Markup:
    """`defined` gives the row that carries each subject's anchor, and `after` adds to its name and
    its rule. A column that no row fills is left out.
    """
    named = sheet.columns[sheet.frozen - 1]
    classes = {
        column: f' class="yd-prose{" yd-main" * (column.role is Role.RULE)}"' * column.is_running
        for column in sheet.columns
        if column is named or sheet.is_filled(column)
    }
    head = "".join(f'<th scope="col"{css}>{escape(c.title)}</th>' for c, css in classes.items())
    rows = []
    for row in sheet.rows:
        is_anchor = defined.get(row.subject) is row
        identity = anchor(row.subject, prefix) if is_anchor else row.anchor and prefix + row.anchor
        rows.append(f'<tr id="{identity}">' if identity else "<tr>")
        for column, cell in zip(sheet.columns, row.cells, strict=True):
            content = phrase_html(cell, prefix, defined, special) if cell else ""
            if is_anchor and (column is named or column.role is Role.RULE):
                content += after(row, column.role)
            if column is named:
                rows.append(f'<th scope="row">{content}</th>')
            elif column in classes:
                rows.append(f"<td{classes[column] if cell else ''}>{content}</td>")
        rows.append("</tr>")
    return Markup(
        f'<table class="yd-table yd-sheet"><thead><tr>{head}</tr></thead>'
        f"<tbody>{''.join(rows)}</tbody></table>"
    )
