"""Pages of plain Markdown, which need no plugin and so build with any site generator."""

from urllib.parse import quote

from yamaa_docs.book.document import Document
from yamaa_docs.formats.authored import markdown_html, split_title
from yamaa_docs.formats.markdown import markdown_text, sheet_markdown
from yamaa_docs.site.page import render
from yamaa_docs.sources.discover import Unit
from yamaa_docs.spec.load import Loaded
from yamaa_docs.spec.project import read_project
from yamaa_docs.support.files import MAX_MARKDOWN_BYTES, read_text, slug
from yamaa_docs.support.problems import InputError


def index_page(names: list[str]) -> str:
    return _page("Specifications", links=[(name, f"{name}/index.md") for name in names])


def unit_pages(
    unit: Unit, opened: list[Document | Loaded], workbooks: list[str]
) -> dict[str, bytes]:
    """By file name. A study has a page for each dataset; anything else is one page."""
    downloads = [("Download the Excel workbook", name) for name in workbooks]
    if not unit.is_study:
        title, summary = _readme(unit)
        pages = {"index.md": _page(title or unit.name, summary, downloads, opened[::-1], unit)}
    else:
        names = [
            f"{number:02}-{slug(one.domain).lower()}.md" for number, one in enumerate(opened, 1)
        ]
        links = [(one.domain, name) for one, name in zip(opened, names, strict=True)]
        pages = {
            name: _page(one.domain, "", [], [one], unit)
            for name, one in zip(names, opened, strict=True)
        }
        pages["index.md"] = _page(read_project(unit.path).title, links=[*downloads, *links])
    return {name: text.encode(errors="replace") for name, text in pages.items()}


def _readme(unit: Unit) -> tuple[str, str]:
    """As one block of HTML, so that no other Markdown dialect finds more in it than ours did."""
    path = unit.benchmark and unit.benchmark.file("README.md")
    try:
        title, text = split_title(read_text(path, MAX_MARKDOWN_BYTES) if path else "")
    except InputError as error:
        return "", markdown_text(f"The README is not shown: {error.problem.message}")
    return title, text and f"<div>{markdown_html(text).strip().replace('\n', '&#10;')}</div>"


def _page(
    title: str,
    summary: str = "",
    links: list[tuple[str, str]] | None = None,
    opened: list[Document | Loaded] | None = None,
    unit: Unit | None = None,
) -> str:
    datasets = [
        {
            "domain": one.domain,
            "problems": [problem.shown(unit.root) for problem in one.problems] if unit else [],
            "sheets": [(s.name, sheet_markdown(s)) for s in one.sheets]
            if isinstance(one, Document)
            else [],
        }
        for one in opened or []
    ]
    listed = [(label, quote(target)) for label, target in links or []]
    return render("export.md", title=title, summary=summary, links=listed, datasets=datasets)
