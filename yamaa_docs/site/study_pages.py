"""A study's own pages: its overview, variables, sources, codelists and readiness."""

import functools
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from markupsafe import Markup

from yamaa_docs.book.books import Book
from yamaa_docs.book.codelists import add_codelist, codelist_users, empty_sheet
from yamaa_docs.book.readiness import Gap, by_need, study_gaps
from yamaa_docs.book.source_table import sources_of, study_lineage
from yamaa_docs.formats.html import anchor, lineage_anchor, sheet_html, source_anchor
from yamaa_docs.prose.expressions import TYPE_NAMES
from yamaa_docs.site.finding import of_codelist
from yamaa_docs.site.graph import MOST_WITH_EVERY_LINE, dataset_map
from yamaa_docs.site.lineage_views import Context, lineage_view, listed
from yamaa_docs.site.links import (
    CODELISTS_PAGE,
    READINESS_PAGE,
    SOURCES_PAGE,
    VARIABLES_PAGE,
    Links,
)
from yamaa_docs.site.page import Findable, Summary
from yamaa_docs.site.thread_views import overview_threads
from yamaa_docs.spec.analysis.names import RECORDS
from yamaa_docs.spec.lineage import Node
from yamaa_docs.spec.load import Loaded
from yamaa_docs.spec.model import Dataset
from yamaa_docs.spec.project import read_project
from yamaa_docs.spec.references import producers_of
from yamaa_docs.spec.subjects import Kind, Subject
from yamaa_docs.support.files import slug
from yamaa_docs.support.problems import Problem

_FACTS = ("Label", "Model", "Class", "Structure", "Keys", "Reads")


class Study:
    """`summaries`, `downloads` (a label by file) and `problems` come once its jobs have run."""

    def __init__(self, book: Book) -> None:
        self.book, self.unit = book, book.unit
        self.summaries: list[Summary] = []
        self.downloads: dict[str, str] = {}
        self.problems: list[Problem] = []
        self.project = read_project(book.unit.path)
        self.title = self.project.title
        self.folders: list[str] = []
        self.folder_of: dict[str, str] = {}
        linked = []
        for number, member in enumerate(book.loaded, 1):
            folder = f"{book.unit.name}/{slug(member.domain).lower()}"
            self.folders.append(f"{folder}-{number}" if folder in self.folders else folder)
            if member.domain not in self.folder_of:
                self.folder_of[member.domain] = self.folders[-1]
                linked.append(member)
        self.lineage = study_lineage(linked)
        self.absent = {m.entry.path: m.domain for m in book.loaded if m.dataset is None}
        excluded = self.project.members.keys() - {m.entry.path for m in book.loaded}
        self.left_out = (*self.absent.values(), *sorted(path.name for path in excluded))
        self.notes = defaultdict[Node, list[str]](list)
        for copy, text in self.mismatches():
            self.notes[copy].append(text)
        pages = zip(book.loaded, self.folders, strict=True)
        self.contexts = {folder: self._context(member, folder) for member, folder in pages}

    def address(self, node: Node, links: Links) -> str | None:
        """A variable's lineage; for a raw field or file, its place among the sources."""
        if node.raw:
            fragment = source_anchor(
                node.dataset, node.within * (node in self.lineage.read_through)
            )
            return links.page(f"{self.unit.name}/{SOURCES_PAGE}", fragment)
        dataset = self.lineage.datasets.get(node.dataset)
        is_known = dataset is not None and (node.name in dataset.columns or node.name == RECORDS)
        return links.page(self.folder_of[node.dataset], lineage_anchor(node.name) * is_known)

    def _context(self, member: Loaded, folder: str) -> Context:
        dataset, links = member.dataset, Links(self.book.options, folder)
        if dataset is None:
            inputs = (self.absent.get(path) for path in producers_of(member.entry.path))
            return Context(self.title, blocked_by=tuple(filter(None, inputs)))
        is_linked = self.lineage.datasets.get(member.domain) is dataset
        names = (*dataset.output["columns"], *dataset.working_columns, RECORDS) * is_linked
        address = functools.cache(lambda node: self.address(node, links))
        nodes = (Node(dataset.domain, name) for name in names)
        views = (lineage_view(node, self.lineage, address, self.notes[node]) for node in nodes)
        return Context(self.title, tuple(views), self.left_out)

    @functools.cached_property
    def gaps(self) -> list[Gap]:
        datasets = (one for summary in self.summaries for one in summary.datasets)
        own = {one.domain: one.readiness for one in datasets if one.readiness}
        return study_gaps(self.project, self.lineage, own)

    def page(self, **context: Any) -> dict[str, Any]:
        """What each of its pages but the overview is given."""
        return {"study": self.title, "unit": self.unit, "left_out": self.left_out} | context

    def mismatches(self) -> Iterator[tuple[Node, str]]:
        for copy, source, aspect, own, theirs in self.lineage.mismatches:
            own, theirs = (TYPE_NAMES[t] if aspect == "type" else f'"{t}"' for t in (own, theirs))
            how = f"its {aspect} is {own} and the source's is {theirs}"
            yield copy, f"{copy} is a copy of {source}, but {how}."

    @property
    def has_codelists(self) -> bool:
        return bool(self.lineage.datasets and self.project.fields.get("codelists"))


def overview(study: Study, links: Links) -> dict[str, Any]:
    unit, project, lineage = study.unit, study.project, study.lineage
    models = dict.fromkeys(project.members.values())
    reads = defaultdict[str, dict[str, None]](dict)
    for (domain, _), feed in lineage.feeds.items():
        reads[domain][feed.dataset] = None
    domains = list(study.folder_of)
    facts = [
        _facts(one.dataset, reads[one.domain]) if one.dataset else {} for one in study.book.loaded
    ]
    return {
        "about": project.study,
        "standards": [standard for model in models for standard in project.standards(model)],
        "facts": [
            fact for fact in _FACTS if fact == "Model" or any(own.get(fact) for own in facts)
        ],
        "rows": [
            (summary, own, study.contexts[summary.folder].blocked_by)
            for summary, own in zip(study.summaries, facts, strict=True)
        ],
        "left_out": study.left_out,
        "is_thinned": len(study.folders) > MOST_WITH_EVERY_LINE,
        "sources": links.page(f"{unit.name}/{SOURCES_PAGE}"),
        "gaps": links.page(f"{unit.name}/{READINESS_PAGE}"),
        "downloads": study.downloads,
        "is_cut": not unit.whole,
        "problems": [problem.shown(unit.root) for problem in study.problems],
        "graph": lineage.datasets
        and dataset_map(lineage, domains, lambda n: study.address(n, links)),
        "mismatches": [(study.address(copy, links), text) for copy, text in study.mismatches()],
        "codelists": study.has_codelists and links.page(f"{unit.name}/{CODELISTS_PAGE}"),
        "variables": links.page(f"{unit.name}/{VARIABLES_PAGE}"),
        "edit": links.edit(unit.path),
        **overview_threads(study.book.documents),
    }


def _facts(dataset: Dataset, reads: Iterable[str]) -> dict[str, str]:
    own = {name.capitalize(): text for name, text in dataset.particulars.items()}
    return own | {"Reads": ", ".join(reads)}


def variables(study: Study, links: Links) -> dict[str, Any]:
    rows = [
        (
            column,
            domain,
            TYPE_NAMES.get(column.type, column.type),
            links.page(study.folder_of[domain]),
        )
        for domain, dataset in study.lineage.datasets.items()
        for column in dataset.output_columns
    ]
    rows.sort(key=lambda row: row[0].name)
    return study.page(rows=rows, domains=list(study.lineage.datasets))


def sources(study: Study, links: Links) -> dict[str, Any]:
    address = functools.cache(lambda node: study.address(node, links))
    files: dict[str, list[Any]] = {
        feed.dataset: [] for feed in study.lineage.feeds.values() if feed.raw
    }
    findables = []
    for node, read_as, *reached in sources_of(study.lineage):
        place = source_anchor(node.dataset, node.within)
        lists = [listed(nodes, address) for nodes in reached]
        files.setdefault(node.dataset, []).append((node.within, place, read_as, lists))
        kind = "ODM item" if node.is_item else "Input field"
        findables.append(Findable(node.dataset, node.name, kind, " ".join(read_as), place))
    groups = [(name, source_anchor(name), rows) for name, rows in files.items()]
    return study.page(files=groups, findables=findables)


def readiness(study: Study, links: Links) -> dict[str, Any]:
    pages = {domain: links.page(folder) for domain, folder in study.folder_of.items()}
    return study.page(needs=by_need(study.gaps), pages=pages)


def codelists(study: Study, links: Links) -> dict[str, Any] | None:
    if not study.has_codelists:
        return None
    users: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for domain, dataset in study.lineage.datasets.items():
        for name, names in codelist_users(dataset).items():
            for variable in names:
                href = links.page(study.folder_of[domain], anchor(Subject(Kind.VARIABLE, variable)))
                users[name].append((f"{domain}.{variable}", href))
    lists = [(one, users[name], _terms(one)) for name, one in study.project.codelists().items()]
    return study.page(lists=lists, findables=[of_codelist(one) for one, _, _ in lists])


def _terms(codelist: dict[str, Any]) -> Markup:
    """Its ID and name head the table, and so need no columns."""
    sheet = empty_sheet()
    sheet.columns = [column for column in sheet.columns if column.id not in ("id", "name")]
    add_codelist(sheet, codelist, None)
    return sheet_html(sheet.trimmed(), "", {})
