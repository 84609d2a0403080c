"""The page of a study's dataset or of a standalone spec, and what a benchmark's page builds on."""

import json
from typing import Any, NamedTuple

from yamaa_docs import __version__
from yamaa_docs.benchmarks.verify import REFUSED
from yamaa_docs.book.document import Document, Member, loaded_of, open_document
from yamaa_docs.formats.xlsx.workbook import overall_status, page_workbook
from yamaa_docs.options import Options
from yamaa_docs.prose.phrase import plain
from yamaa_docs.review import review_file
from yamaa_docs.site.graph import Surroundings
from yamaa_docs.site.links import HELP_PAGE, Links
from yamaa_docs.site.page import Bundle, make_page
from yamaa_docs.site.views import (
    DefinitionView,
    Sources,
    dataset_summary,
    definition_view,
    search_html,
)
from yamaa_docs.sources.discover import Unit
from yamaa_docs.spec.load import Loaded
from yamaa_docs.support.problems import Problem


class LineageView(NamedTuple):
    """One variable's lineage, drawn and listed by role."""

    name: str
    label: str
    graph: Surroundings
    sources: dict[str, list[tuple[str, str | None]]]
    uses: dict[str, list[tuple[str, str | None]]]
    notes: list[str]


class PageParts:
    """What every page of definitions has. The last member is the main one."""

    def __init__(
        self, unit: Unit, opened: list[Document | Loaded], folder: str, options: Options
    ) -> None:
        self.unit, self.folder, self.options = unit, folder, options
        self.links = Links(options, folder)
        self.opened = opened
        self.loaded = [loaded_of(o) for o in self.opened]
        self.documents = [o for o in self.opened if isinstance(o, Document)]
        self.sources = Sources(self.loaded, unit.root, self.links)
        self.views: dict[Document, DefinitionView] = {}
        for number, document in reversed(list(enumerate(self.documents, 1))):
            is_repeated = sum(d.domain == document.domain for d in self.documents) > 1
            prefix = f"{document.domain.lower()}{number if is_repeated else ''}-"
            self.views[document] = definition_view(
                document, prefix if self.views else "", self.sources
            )
        self.is_whole = bool(self.documents) and len(self.documents) == len(self.opened)

    def bundle(
        self, title: str, problems: list[Problem], review: dict[str, Any], **context: Any
    ) -> Bundle:
        file = f"{self.folder.rpartition('/')[2]}.xlsx"
        problems = list(dict.fromkeys(problems))
        views = list(self.views.values())
        status = overall_status(self.documents) if self.is_whole else REFUSED
        review = review | {
            "format": review_file.FORMAT,
            "page": self.folder,
            "study": self.loaded[-1].study if self.loaded else "",
            "title": title,
            "worded_by": f"yamaa-docs {__version__}",
            "digests": {d.domain: d.dataset.digest for d in self.documents}
            if self.is_whole
            else {},
            "discussions": self.links.github and f"{self.links.github}/discussions",
            "category": self.options.discussion_category,
        }
        page = make_page(
            self.folder,
            title,
            context.pop("template", "dataset.html"),
            context.pop("search", "") + search_html(views),
            links=self.links,
            help=self.links.page(HELP_PAGE),
            workbook=file if self.is_whole else None,
            status=status,
            views=views,
            input_changes=[(d.domain, plain(w)) for d in self.documents for w in d.input_changes],
            spec_decisions=[
                (d.domain, plain(words)) for d in self.documents for words in d.decisions
            ],
            problems=list(map(self.sources.problem_view, problems)),
            yaml=self.sources.views(),
            review=review,
            review_json=json.dumps(review),
            giscus=self._giscus(),
            **context,
        )
        main = self.documents[-1].dataset if self.documents else None
        return Bundle(
            [page],
            {f"{self.folder}/{file}": page_workbook(self.documents)} if self.is_whole else {},
            problems,
            {
                "folder": self.folder,
                "title": title,
                "model": main.model if main else None,
                "domain": self.loaded[-1].domain if self.loaded else "",
                "status": status,
                "datasets": [dataset_summary(o, self.views) for o in self.opened],
            },
        )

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


def dataset_bundle(
    unit: Unit,
    member: Member,
    folder: str,
    study: str | None,
    lineage: list[LineageView],
    options: Options,
) -> Bundle:
    parts = PageParts(unit, [open_document(member, unit.root, options)], folder, options)
    dataset = parts.loaded[0].dataset
    title = parts.loaded[0].domain + (f": {dataset.label}" if dataset and dataset.label else "")
    bundle = parts.bundle(
        title,
        parts.opened[0].problems,
        {},
        study=study,
        unit=unit,
        dataset=dataset,
        lineage=lineage,
    )
    bundle.summary["study"] = study
    return bundle
