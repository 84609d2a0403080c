"""Contributors' Markdown and code as safe HTML."""

import functools
import re
from collections.abc import Callable, Container
from typing import Any
from urllib.parse import urlsplit

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup
from pygments.lexers import get_lexer_by_name
from pygments.token import STANDARD_TYPES

from yamaa_docs.formats.html import escape
from yamaa_docs.prose.phrase import printable

LONGEST_HIGHLIGHTED = 100_000
_WEB_SCHEMES = ("http", "https", "mailto")

type LinkTo = Callable[[str], str | None]


@functools.cache
def _markdown() -> MarkdownIt:
    return MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])


@functools.cache
def _lexer(language: str) -> Any:
    return get_lexer_by_name(language, stripnl=False)


def split_title(text: str) -> tuple[str, str]:
    """A README's opening heading as plain text, and the rest."""
    text = _with_plain_headings(text)
    match = re.match(r"\s*#[ \t]+(.+)\n?", text) or re.match(r"\s*(.+)\n=+[ \t]*(?:\n|$)", text)
    if not match:
        return "", text
    children = _markdown().parse(f"# {match[1].rstrip()}")[1].children or []
    title = "".join(child.content for child in children if child.type in ("text", "code_inline"))
    return title.strip(), text[match.end() :]


def _with_plain_headings(text: str) -> str:
    """Some keyboards give a no-break space after #, which Markdown does not take for a space."""
    return re.sub(r"(?m)^( {0,3}#{1,6})[^\S\n]+", r"\1 ", text)


def markdown_html(text: str, link_to: LinkTo = lambda _: None) -> Markup:
    """Raw HTML stays text, images become links, and `link_to` places relative links."""
    tokens = _markdown().parse(printable(_with_plain_headings(text)))
    for token in tokens:
        if token.type in ("heading_open", "heading_close"):
            token.tag = "h3" if token.tag <= "h2" else "h4"
        if token.children:
            token.children = _safe_inline(token.children, link_to)
    html: str = _markdown().renderer.render(tokens, _markdown().options, {})
    return Markup(html.replace("{", "&#123;"))


def _safe_inline(children: list[Token], link_to: LinkTo) -> list[Token]:
    kept: list[Token] = []
    href, is_in_link = None, False
    for token in children:
        if token.type == "link_open":
            href, is_in_link = _address(str(token.attrs["href"]), link_to), True
            kept += [Token("link_open", "a", 1, {"href": href})] if href else []
        elif token.type == "link_close":
            kept += [token] if href else []
            is_in_link = False
        elif token.type == "image":
            words = Token("text", "", 0, content=token.content or "image")
            source = None if is_in_link else _address(str(token.attrs["src"]), link_to)
            opening = Token("link_open", "a", 1, {"href": source or ""})
            kept += [opening, words, Token("link_close", "a", -1)] if source else [words]
        else:
            kept.append(token)
    return kept


def _address(written: str, link_to: LinkTo) -> str | None:
    try:
        parts = urlsplit(written)
    except ValueError:
        return None
    if parts.scheme or parts.netloc:
        return written if parts.scheme.lower() in _WEB_SCHEMES else None
    return link_to(parts.path) if parts.path else None


def code_html(text: str, language: str, prefix: str = "", anchors: Container[int] = ()) -> Markup:
    """Highlighted lines. Those in `anchors` can be linked to, as the prefix and their number."""
    text = text.rstrip("\n")
    if len(text) > LONGEST_HIGHLIGHTED:
        body = escape(text)
    else:
        body = "".join(
            [
                _token(kind, part)
                for _, kind, part in _lexer(language).get_tokens_unprocessed(text + "\n")
            ]
        )
    lines = [
        f'<i id="{prefix}{number}"></i>{line}' if number in anchors else f"<i></i>{line}"
        for number, line in enumerate(body.removesuffix("\n").split("\n"), 1)
    ]
    return Markup(
        '<div class="highlight"><pre class="yd-code" tabindex="0"><code>'
        + "\n".join(lines)
        + "</code></pre></div>"
    )


def _token(kind: Any, text: str) -> str:
    css = _css_class(kind)
    if not css or text.isspace():
        return escape(text)
    return "\n".join(
        [f"<span class={css}>{escape(part)}</span>" if part else "" for part in text.split("\n")]
    )


@functools.cache
def _css_class(kind: Any) -> str:
    """Pygments' own class, except for the kinds that the theme leaves uncoloured."""
    while kind not in STANDARD_TYPES:
        kind = kind.parent
    css = STANDARD_TYPES[kind]
    return "" if css in ("w", "p", "l", "n") else css
