"""A study's own pages: its overview, codelists and variables, and the lineage between them."""

import functools
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from markupsafe import Markup

from yamaa_docs.book.books import Book
from yamaa_docs.book.codelists import add_codelist, codelist_users, empty_sheet
from yamaa_docs.book.variables import type_words
from yamaa_docs.formats.html import anchor, lineage_anchor, sheet_html
from yamaa_docs.prose.expressions import TYPE_NAMES
from yamaa_docs.site.dataset_page import LineageView
from yamaa_docs.site.graph import dataset_map, variable_graph
from yamaa_docs.site.links import CODELISTS_PAGE, VARIABLES_PAGE, Links
from yamaa_docs.site.page import Summary
from yamaa_docs.spec.analysis.names import RECORDS
from yamaa_docs.spec.lineage import Lineage, Link, Node
from yamaa_docs.spec.load import Loaded
from yamaa_docs.spec.project import read_project
from yamaa_docs.spec.subjects import Kind, Subject
from yamaa_docs.support.files import slug
from yamaa_docs.support.problems import Problem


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
        self.lineage = Lineage(linked)
        pages = zip(book.loaded, self.folders, strict=True)
        self.views = {folder: self._lineage_views(member, folder) for member, folder in pages}

    def address(self, node: Node, links: Links) -> str | None:
        """A variable's lineage; for a raw field, the input that it is read from."""
        if node.raw:
            domain, name = self.lineage.raw_files.get(node.dataset, ("", ""))
            fragment = anchor(Subject(Kind.INPUT, name))
            return links.page(self.folder_of[domain], fragment) if domain else None
        is_known = node.name in self.lineage.datasets[node.dataset].columns or node.name == RECORDS
        return links.page(self.folder_of[node.dataset], lineage_anchor(node.name) * is_known)

    def _lineage_views(self, member: Loaded, folder: str) -> list[LineageView]:
        dataset, lineage, links = member.dataset, self.lineage, Links(self.book.options, folder)
        if dataset is None or lineage.datasets.get(member.domain) is not dataset:
            return []
        address = functools.cache(lambda node: self.address(node, links))

        def by_role(found: list[Link]) -> dict[str, list[tuple[str, str | None]]]:
            grouped = defaultdict(list)
            for node, role in found:
                grouped[role.value].append((str(node), address(node)))
            return dict(grouped)

        notes = defaultdict(list)
        for copy, text in self.mismatches():
            notes[copy].append(text)
        names = (*dataset.output["columns"], *dataset.working_columns, RECORDS)
        return [
            LineageView(
                node.name,
                "" if node.name == RECORDS else dataset.columns[node.name].label,
                variable_graph(node, lineage, address),
                by_role(lineage.sources.get(node, [])),
                by_role(lineage.uses.get(node, [])),
                notes[node],
            )
            for node in (Node(dataset.domain, name) for name in names)
        ]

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
    return {
        "study": project.study,
        "standards": [standard for model in models for standard in project.standards(model)],
        "rows": zip(study.summaries, (one.dataset for one in study.book.loaded), strict=True),
        "downloads": study.downloads,
        "is_cut": not unit.whole,
        "problems": [problem.shown(unit.root) for problem in study.problems],
        "graph": lineage.datasets and dataset_map(lineage, lambda n: study.address(n, links)),
        "mismatches": [(study.address(copy, links), text) for copy, text in study.mismatches()],
        "codelists": study.has_codelists and links.page(f"{unit.name}/{CODELISTS_PAGE}"),
        "variables": links.page(f"{unit.name}/{VARIABLES_PAGE}"),
        "edit": links.edit(unit.path),
    }


def variables(study: Study, links: Links) -> dict[str, Any]:
    rows = [
        (column, domain, type_words(column, dataset), links.page(study.folder_of[domain]))
        for domain, dataset in study.lineage.datasets.items()
        for column in dataset.output_columns
    ]
    rows.sort(key=lambda row: row[0].name)
    return {"study": study.title, "unit": study.unit, "rows": rows}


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
    return {"study": study.title, "unit": study.unit, "lists": lists}


def _terms(codelist: dict[str, Any]) -> Markup:
    """Its ID and name head the table, and so need no columns."""
    sheet = empty_sheet()
    sheet.columns = [column for column in sheet.columns if column.id not in ("id", "name")]
    add_codelist(sheet, codelist, None)
    return sheet_html(sheet.trimmed(), "", {})
