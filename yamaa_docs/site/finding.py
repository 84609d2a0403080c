"""What search finds on the generated pages, and the index that the browser loads for it."""

import json
from collections.abc import Iterable, Iterator

from yamaa_docs.book.document import Document
from yamaa_docs.formats.html import anchor, escape
from yamaa_docs.options import Options
from yamaa_docs.simplify.knowledge import constants_of
from yamaa_docs.site.links import Links
from yamaa_docs.site.page import Findable, Page
from yamaa_docs.spec.analysis.names import ORDER, RECORDS
from yamaa_docs.spec.model import Data
from yamaa_docs.spec.subjects import Kind, Subject


def findables_of(document: Document, prefix: str, is_alone: bool) -> Iterator[Findable]:
    """A study has pages of its own for codelists and input fields."""
    dataset, prose, domain = document.dataset, document.prose, document.domain
    for name, column in dataset.columns.items():
        holders = (column.submission, *column.submission.get("value_level", []))
        words = [_authored(one.get(field)) for one in holders for field in ("method", "comment")]
        words += (one.get(field, "") for one in holders for field in ("codelist", "label"))
        if name not in dataset.working_columns:
            values = constants_of(prose.term(name)) or ()
            words += sorted(one.value for one in values if isinstance(one.value, str))
        place = anchor(Subject(Kind.VARIABLE, name), prefix)
        yield Findable(domain, name, column.label, _once(words), place)
    if is_alone:
        yield from (of_codelist(one, domain, prefix) for one in dataset.codelists.values())
        for given, fields in prose.reads.fields_read.items():
            names = _once(f"{given}.{field}" for field in sorted(fields - {RECORDS, ORDER}))
            yield Findable(
                domain, given, "Input", names, anchor(Subject(Kind.INPUT, given), prefix)
            )


def of_codelist(codelist: Data, domain: str = "", prefix: str = "") -> Findable:
    items = codelist.get("items", [])
    words = _once(str(item.get(field, "")) for item in items for field in ("value", "decode"))
    place = anchor(Subject(Kind.CODELIST, codelist["id"]), prefix)
    return Findable(domain, codelist["id"], f"Codelist: {codelist['name']}", words, place)


def search_index(pages: list[Page], options: Options) -> bytes:
    """A script rather than JSON, since a page on disk may not fetch files."""
    links = Links(options, "")
    listed = [[links.page(p.folder), p.home, p.findables] for p in pages if p.findables]
    return b"yamaaDocsIndex(%s);\n" % json.dumps(listed, separators=(",", ":")).encode()


def headings_html(page: Page) -> str:
    """The same for a theme whose search we do not extend."""
    return "".join(
        f'<h3 id="{one.anchor}">{escape(f"{one.name} – {one.label}")}</h3>'
        f"{escape(f'{page.home} {one.dataset} {one.words}')}"
        for one in page.findables
    )


def _authored(given: Data | str | None) -> str:
    if isinstance(given, dict):
        return str(given.get("description") or given.get("text") or "")
    return given or ""


def _once(texts: Iterable[str]) -> str:
    return "; ".join(dict.fromkeys(" ".join(text.split()) for text in texts if text.strip()))
