"""The page of a study's dataset or of a standalone spec, and what a benchmark's page builds on."""

import json
from typing import Any

from yamaa_docs import __version__
from yamaa_docs.book.books import Book
from yamaa_docs.book.chapters import of_page
from yamaa_docs.book.document import STOPPED
from yamaa_docs.formats.xlsx.workbook import workbook
from yamaa_docs.prose.phrase import plain
from yamaa_docs.review import review_file
from yamaa_docs.site.change_views import changes_view
from yamaa_docs.site.finding import findables_of
from yamaa_docs.site.lineage_views import Context
from yamaa_docs.site.links import HELP_PAGE, Links
from yamaa_docs.site.page import Bundle, DatasetSummary, Summary, make_page
from yamaa_docs.site.views import Sources, dataset_summary, definition_view
from yamaa_docs.support.problems import Problem


class PageParts:
    """What every page of definitions has. The last member is the main one."""

    def __init__(self, book: Book, folder: str, has_lineage: bool = False) -> None:
        self.book, self.folder, self.options = book, folder, book.options
        self.links = Links(book.options, folder)
        self.loaded, self.documents = book.loaded, book.accepted
        self.sources = Sources(self.loaded, book.unit.root, self.links)
        prefixes = {}
        for number, document in reversed(list(enumerate(self.documents, 1))):
            is_repeated = sum(d.domain == document.domain for d in self.documents) > 1
            prefix = f"{document.domain.lower()}{number if is_repeated else ''}-"
            prefixes[document] = prefix * (number < len(self.documents))
        self.views = {
            document: definition_view(document, prefix, self.sources, has_lineage, prefixes)
            for document, prefix in prefixes.items()
        }

    def summary(self, title: str) -> Summary:
        model = self.documents[-1].dataset.model if self.documents else None
        domain = self.loaded[-1].domain if self.loaded else ""
        datasets = [dataset_summary(d, self.views.get(d)) for d in self.book.documents]
        return Summary(self.folder, title, model, domain, self.book.status, datasets)

    def bundle(
        self, summary: Summary, problems: list[Problem], review: dict[str, Any], **context: Any
    ) -> Bundle:
        file = f"{self.folder.rpartition('/')[2]}.xlsx"
        problems, views = list(dict.fromkeys(problems)), list(self.views.values())
        title, is_whole = summary.title, self.book.is_accepted
        review = review | {
            "format": review_file.FORMAT,
            "page": self.folder,
            "study": self.loaded[-1].study if self.loaded else "",
            "title": title,
            "roles": self.documents[-1].roles if self.documents else (),
            "worded_by": f"yamaa-docs {__version__}",
            "digests": {d.domain: d.dataset.digest for d in self.documents} if is_whole else {},
            "discussions": self.links.github and f"{self.links.github}/discussions",
            "category": self.options.discussion_category,
        }
        page = make_page(
            self.folder,
            title,
            context.pop("template", "dataset.html"),
            context.pop("search", ""),
            findables=[
                one
                for view in views
                for one in findables_of(view.document, view.prefix, not self.book.unit.is_study)
            ],
            links=self.links,
            help=self.links.page(HELP_PAGE),
            workbook=file if is_whole else None,
            status=summary.status,
            views=views,
            input_changes=[(d.domain, plain(w)) for d in self.documents for w in d.input_changes],
            spec_decisions=[(d.domain, plain(w)) for d in self.documents for w in d.decisions],
            problems=list(map(self.sources.problem_view, problems)),
            yaml=self.sources.views(),
            review=review,
            review_json=json.dumps(review),
            giscus=self._giscus(),
            **context,
        )
        files = {f"{self.folder}/{file}": workbook(*of_page(self.book))} if is_whole else {}
        return Bundle([page], files, problems, summary)

    def _giscus(self) -> dict[str, str] | None:
        github, options = self.links.github, self.options
        if not (github and options.giscus_repo_id and options.giscus_category_id):
            return None
        return {
            "repo": "/".join(github.split("/")[-2:]),
            "repoId": options.giscus_repo_id,
            "categoryId": options.giscus_category_id,
            "mapping": "specific",
            "term": self.folder,
            "strict": "1",
        }


def dataset_bundle(book: Book, folder: str, around: Context) -> Bundle:
    parts, (loaded,) = PageParts(book, folder, bool(around.lineage)), book.loaded
    dataset, label = loaded.dataset, loaded.dataset.label if loaded.dataset else ""
    summary = parts.summary(": ".join(filter(None, [loaded.domain, label])))
    summary.study = around.study
    context = around._asdict() | {"unit": book.unit, "dataset": dataset}
    context["changes"] = changes_view(book)
    return parts.bundle(summary, book.problems, {}, **context)


def fault_bundle(book: Book, folder: str, study: str) -> Bundle:
    """It words nothing, so that it can be drawn whatever failed."""
    datasets = [DatasetSummary(document.domain, STOPPED) for document in book.documents]
    domain, links = datasets[-1].domain if datasets else "", Links(book.options, folder)
    title = folder if book.unit.benchmark else domain or folder
    faults = [fault.shown(book.unit.root) for fault in book.faults]
    page = make_page(folder, title, "fault.html", links=links, faults=faults)
    summary = Summary(folder, title, None, domain, STOPPED, datasets, study)
    return Bundle([page], {}, book.faults, summary)
