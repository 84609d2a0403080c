"""Phrases, sheets and data as HTML. All text passes through `escape`."""

import functools
import re
from collections.abc import Callable, Container
from html import escape as _escape_markup
from urllib.parse import quote

from markupsafe import Markup

from yamaa_docs.book.sheet import Role, Row, Sheet
from yamaa_docs.prose.phrase import NEW_LINE, Exact, Items, Name, Phrase, printable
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


def _in_id(name: str) -> str:
    return quote(name, safe="", errors="replace").replace("%", "_")


def phrase_html(phrase: Phrase, prefix: str = "", defined: Container[Subject] = ()) -> str:
    """A name links to its definition if that is among `defined`."""
    parts, is_after_list = [], False
    for part in phrase:
        if isinstance(part, str):
            text = part.lstrip(" ,") if is_after_list else part
            parts.append(("" if is_after_list else "<br>") if part == NEW_LINE else escape(text))
        elif isinstance(part, Name):
            if part.subject and part.subject in defined:
                parts.append(f'<a href="#{anchor(part.subject, prefix)}">{escape(part.text)}</a>')
            else:
                parts.append(f"<b>{escape(part.text)}</b>")
        elif isinstance(part, Exact):
            parts.append(f"<samp>{escape(part.text)}</samp>")
        else:
            tag = "ol" if part.numbered else "ul"
            items = "".join(
                [f"<li>{phrase_html(item, prefix, defined)}</li>" for item in part.items]
            )
            parts.append(f"<{tag}>{items}</{tag}>")
        is_after_list = isinstance(part, Items)
    return "".join(parts)


def sheet_html(
    sheet: Sheet, prefix: str, defined: dict[Subject, Row], after_name: Callable[[Row], str]
) -> Markup:
    """`defined` gives the row that carries each subject's anchor."""
    filled = [any(row.cells[index] for row in sheet.rows) for index in range(len(sheet.headers))]
    classes = [
        f' class="yd-prose{" yd-main" * (column.role is Role.RULE)}"'
        if column.is_running and is_filled
        else ""
        for column, is_filled in zip(sheet.columns, filled, strict=True)
    ]
    head = "".join(
        f'<th scope="col"{css if is_filled else " class=yd-unused"}>{escape(header)}</th>'
        for header, css, is_filled in zip(sheet.headers, classes, filled, strict=True)
    )
    rows, named = [], sheet.frozen - 1
    for row in sheet.rows:
        is_anchor = defined.get(row.subject) is row
        rows.append(f'<tr id="{anchor(row.subject, prefix)}">' if is_anchor else "<tr>")
        for index, cell in enumerate(row.cells):
            content = phrase_html(cell, prefix, defined) if cell else ""
            if index == named:
                rows.append(f'<th scope="row">{content}{after_name(row) if is_anchor else ""}</th>')
            else:
                rows.append(f"<td{classes[index] if cell else ''}>{content}</td>")
        rows.append("</tr>")
    return Markup(
        f'<table class="yd-table yd-sheet"><thead><tr>{head}</tr></thead>'
        f"<tbody>{''.join(rows)}</tbody></table>"
    )
