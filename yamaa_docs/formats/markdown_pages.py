"""Pages of plain Markdown, which need no plugin and so build with any site generator."""

from collections.abc import Sequence
from urllib.parse import quote

from yamaa_docs.book.books import Book
from yamaa_docs.book.document import Document
from yamaa_docs.formats.authored import markdown_html, split_title
from yamaa_docs.formats.markdown import front_matter_text, markdown_text, sheet_markdown
from yamaa_docs.formats.xlsx.workbook import review_files
from yamaa_docs.sources.discover import Unit
from yamaa_docs.spec.project import read_project
from yamaa_docs.support.files import MAX_MARKDOWN_BYTES, read_text, slug
from yamaa_docs.support.problems import InputError


def index_file(books: list[Book]) -> dict[str, bytes]:
    links = [(book.name, f"{book.name}/index.md") for book in books]
    return {"index.md": _page("Specifications", links)}


def page_files(book: Book) -> dict[str, bytes]:
    """A study has a page for each dataset; anything else is one page."""
    unit, files = book.unit, review_files(book)
    links = [("Download the Excel workbook", name) for name in files]
    if unit.is_study:
        for number, document in enumerate(book.documents, 1):
            name = f"{number:02}-{slug(document.domain).lower()}.md"
            files[name] = _page(document.domain, [], [document])
            links.append((document.domain, name))
        files["index.md"] = _page(read_project(unit.path).title, links)
    else:
        title, summary = ("", "") if book.faults else _readme(unit)
        files["index.md"] = _page(title or unit.name, links, book.documents[::-1], summary)
    return {f"{book.name}/{name}": content for name, content in files.items()}


def _readme(unit: Unit) -> tuple[str, str]:
    """As one block of HTML, so that no other Markdown dialect finds more in it than ours did."""
    path = unit.benchmark and unit.benchmark.file("README.md")
    try:
        title, text = split_title(read_text(path, MAX_MARKDOWN_BYTES) if path else "")
    except InputError as error:
        return "", markdown_text(f"The README is not shown: {error.problem.message}")
    return title, text and f"<div>{markdown_html(text).strip().replace('\n', '&#10;')}</div>"


def _page(
    title: str, links: list[tuple[str, str]], documents: Sequence[Document] = (), summary: str = ""
) -> bytes:
    lines = ["---", f"title: {front_matter_text(title)}"]
    lines += ["hide: [navigation, toc]"] if documents else []
    lines += ["---", f"# {markdown_text(title)}", "", *([summary, ""] if summary else [])]
    lines += (f"- [{markdown_text(label)}]({quote(target)})" for label, target in links)
    for document in documents:
        for problem in document.problems:
            lines += ["", f"> **Problem:** {markdown_text(problem.shown(document.root))}"]
        owner = f"{markdown_text(document.domain)}: " if len(documents) > 1 else ""
        for sheet in document.sheets if document.is_accepted else ():
            lines += ["", f"## {owner}{markdown_text(sheet.name)}", "", sheet_markdown(sheet)]
    return "".join(f"{line}\n" for line in lines).encode(errors="replace")
