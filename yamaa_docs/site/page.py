"""What rendering gives back, and the templates that pages are made from."""

import functools
import itertools
import re
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from yamaa_docs.book.readiness import Readiness
from yamaa_docs.spec.subjects import Kind, Subject
from yamaa_docs.support.problems import Problem

TEMPLATES = Path(__file__).parent / "templates"
ASSETS = Path(__file__).parent / "assets"


class Findable(NamedTuple):
    """Something on a page that search finds by its name, its label or its other words."""

    dataset: str
    name: str
    label: str
    words: str
    anchor: str


class Page(NamedTuple):
    """A page's body stays HTML, outside the Markdown, because parsing tables costs 30 times more.

    `folder` is below the generated pages' own. `search` is the HTML that the theme's search is to
    index, and `home` names the study or benchmark of its `findables`.
    """

    folder: str
    markdown: str
    search: str
    packed_body: bytes
    home: str = ""
    findables: tuple[Findable, ...] = ()

    @property
    def body(self) -> str:
        return zlib.decompress(self.packed_body).decode()


class DatasetSummary(NamedTuple):
    """`decisions` say whether each counts. A refused spec has no `readiness`."""

    domain: str
    status: str
    version: str = ""
    decisions: tuple[tuple[str, bool], ...] = ()
    input_changes: tuple[str, ...] = ()
    readiness: Readiness | None = None
    prefix: str = ""
    will_fail: bool = False
    comments: str = ""


@dataclass
class Summary:
    """What the pages that list a page say of it. Only a benchmark has the fields after `study`."""

    folder: str
    title: str
    model: str | None
    domain: str
    status: str
    datasets: list[DatasetSummary]
    study: str = ""
    lifecycle: str = ""
    verification: str = ""
    review: str = ""
    review_decisions: tuple[tuple[str, bool], ...] = ()
    is_negative: bool = False


@dataclass
class Bundle:
    """What one job makes."""

    pages: list[Page] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    summary: Summary | None = None
    is_repeatable: bool = True


def make_page(folder: str, title: str, template: str, search: str = "", **context: Any) -> Page:
    # The theme's copy button finds a block of code by the nearest ID.
    numbers = itertools.count(1)
    body = re.sub(
        r"<pre\b", lambda _: f'<pre id="code-{next(numbers)}"', render(template, **context)
    )
    markdown = render("page.md", title=title)
    packed = zlib.compress(body.encode(errors="replace"), 1)
    home, findables = context.get("study") or title, tuple(context.get("findables", ()))
    return Page(folder, markdown, search, packed, home, findables)


def render(template: str, **context: Any) -> str:
    text: str = _environment().get_template(template).render(context)
    return text


@functools.cache
def _environment() -> Any:
    import jinja2
    from markupsafe import Markup

    from yamaa_docs.formats.authored import code_html
    from yamaa_docs.formats.html import anchor, escape, lineage_anchor
    from yamaa_docs.formats.markdown import front_matter_text, markdown_text
    from yamaa_docs.support.counting import counted

    def safe(value: object) -> object:
        return value if isinstance(value, Markup) else Markup(escape(str(value)))

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        undefined=jinja2.StrictUndefined,
        autoescape=True,
        finalize=safe,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {
        "counted": counted,
        "as_code": lambda text: code_html(text, "text"),
        "anchor": lambda name, kind: anchor(Subject(Kind(kind), name)),
        "lineage_anchor": lineage_anchor,
        "front_matter": lambda text: Markup(front_matter_text(text)),
        "markdown_text": lambda text: Markup(markdown_text(text)),
    }
    return environment
