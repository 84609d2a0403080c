"""The pages that list or link others: those of the whole site, and those of each study."""

import posixpath
from collections.abc import Callable
from typing import Any, NamedTuple

from yamaa_docs.options import Options
from yamaa_docs.site import links as at
from yamaa_docs.site import listing_pages, study_pages
from yamaa_docs.site.listing_pages import Listing
from yamaa_docs.site.page import Page, make_page
from yamaa_docs.site.study_pages import Study


class Listed(NamedTuple):
    """`context` is given what the page is `of`, and its links. With None there is no such page."""

    of: type
    folder: str
    title: str
    template: str
    context: Callable[[Any, at.Links], dict[str, Any] | None] = lambda *_: {}


PAGES = [
    Listed(Listing, "", "Specifications", "index.html", listing_pages.front),
    Listed(Listing, at.STATUS_PAGE, "Review status", "status.html", listing_pages.status),
    Listed(
        Listing, at.READINESS_PAGE, "Submission readiness", "readiness.html", listing_pages.gaps
    ),
    Listed(Listing, at.HELP_PAGE, "How to review", "help.html"),
    Listed(Study, "", "{}", "study.html", study_pages.overview),
    Listed(Study, at.VARIABLES_PAGE, "{}: variables", "variables.html", study_pages.variables),
    Listed(Study, at.CODELISTS_PAGE, "{}: codelists", "codelists.html", study_pages.codelists),
    Listed(Study, at.SOURCES_PAGE, "{}: sources", "sources.html", study_pages.sources),
    Listed(
        Study, at.READINESS_PAGE, "{}: submission readiness", "needs.html", study_pages.readiness
    ),
]
_COMMON = {"status": at.STATUS_PAGE, "readiness": at.READINESS_PAGE, "help_page": at.HELP_PAGE}


def pages_of(source: object, options: Options, below: str = "", name: str = "") -> list[Page]:
    pages = []
    for of, folder, title, template, context in PAGES:
        links = at.Links(options, posixpath.join(below, folder).rstrip("/"))
        if isinstance(source, of) and (given := context(source, links)) is not None:
            given = _COMMON | given | {"links": links}
            pages.append(make_page(links.folder, title.format(name), template, **given))
    return pages
