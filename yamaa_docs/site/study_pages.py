"""A study's own pages: its overview, codelists and variables, and the lineage between them."""

from collections import defaultdict
from typing import Any

from markupsafe import Markup

from yamaa_docs.book.codelists import add_codelist, codelist_users, empty_sheet
from yamaa_docs.book.variables import type_words
from yamaa_docs.formats.html import anchor, lineage_anchor, sheet_html
from yamaa_docs.options import Options
from yamaa_docs.prose.expressions import TYPE_NAMES
from yamaa_docs.site.dataset_page import LineageView
from yamaa_docs.site.graph import dataset_map, variable_graph
from yamaa_docs.site.links import CODELISTS_PAGE, READINESS_PAGE, VARIABLES_PAGE, Links
from yamaa_docs.site.page import Page, make_page
from yamaa_docs.sources.discover import Unit
from yamaa_docs.spec.analysis.names import RECORDS
from yamaa_docs.spec.lineage import Lineage, Link, Node
from yamaa_docs.spec.load import Loaded
from yamaa_docs.spec.project import read_project
from yamaa_docs.spec.subjects import Kind, Subject
from yamaa_docs.support.files import slug
from yamaa_docs.support.problems import Problem


class Study:
    def __init__(self, unit: Unit, members: list[Loaded], options: Options) -> None:
        self.unit, self.members, self.options = unit, members, options
        self.project = read_project(unit.path)
        self.title = self.project.title
        self.folders: list[str] = []
        self.folder_of: dict[str, str] = {}
        linked = []
        for number, member in enumerate(members, 1):
            folder = f"{unit.name}/{slug(member.domain).lower()}"
            self.folders.append(f"{folder}-{number}" if folder in self.folders else folder)
            if member.domain not in self.folder_of:
                self.folder_of[member.domain] = self.folders[-1]
                linked.append(member)
        self.lineage = Lineage(linked)

    def address(self, node: Node, links: Links) -> str | None:
        """A variable's lineage; for a raw field, the input that it is read from."""
        if node.raw:
            domain, name = self.lineage.raw_files.get(node.dataset, ("", ""))
            return (
                links.page(self.folder_of[domain], anchor(Subject(Kind.INPUT, name)))
                if domain
                else None
            )
        is_known = node.name in self.lineage.datasets[node.dataset].columns or node.name == RECORDS
        return links.page(
            self.folder_of[node.dataset], lineage_anchor(node.name) if is_known else ""
        )

    def lineage_views(self, member: Loaded, folder: str) -> list[LineageView]:
        dataset, lineage, links = member.dataset, self.lineage, Links(self.options, folder)
        if dataset is None or lineage.datasets.get(member.domain) is not dataset:
            return []
        addresses: dict[Node, str | None] = {}

        def address(node: Node) -> str | None:
            if node not in addresses:
                addresses[node] = self.address(node, links)
            return addresses[node]

        def by_role(found: list[Link]) -> dict[str, list[tuple[str, str | None]]]:
            grouped = defaultdict(list)
            for node, role in found:
                grouped[role.value].append((str(node), address(node)))
            return dict(grouped)

        notes = defaultdict(list)
        for mismatch in self.mismatches(links):
            notes[mismatch["node"]].append(mismatch["text"])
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

    def mismatches(self, links: Links) -> list[dict[str, Any]]:
        found = []
        for copy, source, aspect, own, theirs in self.lineage.mismatches:
            own, theirs = (TYPE_NAMES[t] if aspect == "type" else f'"{t}"' for t in (own, theirs))
            text = (
                f"{copy} is a copy of {source}, but its {aspect} is {own} "
                f"and the source's is {theirs}."
            )
            found.append({"node": copy, "text": text, "href": self.address(copy, links)})
        return found

    def pages(
        self, summaries: list[dict[str, Any]], downloads: list[str], problems: list[Problem]
    ) -> list[Page]:
        links = Links(self.options, self.unit.name)
        models = dict.fromkeys(self.project.members.values())
        rows = [
            {"summary": summary, "dataset": member.dataset, "href": links.page(folder)}
            for summary, member, folder in zip(summaries, self.members, self.folders, strict=True)
        ]
        codelists = self._codelists_page()
        overview = make_page(
            self.unit.name,
            self.title,
            "study.html",
            links=links,
            study=self.project.study,
            standards=[standard for model in models for standard in self.project.standards(model)],
            rows=rows,
            downloads=downloads,
            is_cut=not self.unit.whole,
            problems=[problem.shown(self.unit.root) for problem in problems],
            graph=dataset_map(self.lineage, lambda node: self.address(node, links))
            if self.lineage.datasets
            else None,
            mismatches=self.mismatches(links),
            codelists=codelists and links.page(codelists.folder),
            variables=links.page(f"{self.unit.name}/{VARIABLES_PAGE}"),
            readiness=links.page(READINESS_PAGE),
            edit=links.edit(self.unit.path),
        )
        return [overview, self._variables_page(), *filter(None, [codelists])]

    def _variables_page(self) -> Page:
        folder = f"{self.unit.name}/{VARIABLES_PAGE}"
        links = Links(self.options, folder)
        rows = [
            (column, domain, type_words(column, dataset), links.page(self.folder_of[domain]))
            for domain, dataset in self.lineage.datasets.items()
            for column in dataset.output_columns
        ]
        rows.sort(key=lambda row: row[0].name)
        return make_page(
            folder, f"{self.title}: variables", "variables.html", **self._crumbs(links), rows=rows
        )

    def _codelists_page(self) -> Page | None:
        folder = f"{self.unit.name}/{CODELISTS_PAGE}"
        links, datasets = Links(self.options, folder), self.lineage.datasets
        if not datasets or not self.project.fields.get("codelists"):
            return None
        users: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for domain, dataset in datasets.items():
            for name, variables in codelist_users(dataset).items():
                users[name] += (
                    (
                        f"{domain}.{v}",
                        links.page(self.folder_of[domain], anchor(Subject(Kind.VARIABLE, v))),
                    )
                    for v in variables
                )
        lists = [
            (codelist, users[name], _terms(codelist))
            for name, codelist in self.project.codelists().items()
        ]
        return make_page(
            folder, f"{self.title}: codelists", "codelists.html", **self._crumbs(links), lists=lists
        )

    def _crumbs(self, links: Links) -> dict[str, Any]:
        return {"links": links, "study": self.title, "unit": self.unit}


def _terms(codelist: dict[str, Any]) -> Markup:
    sheet = empty_sheet()
    add_codelist(sheet, codelist, None)
    for row in sheet.rows:
        row.cells[:2] = (), ()
    return sheet_html(
        sheet.without_empty(*sheet.headers[:2], *sheet.headers[3:]), "", {}, lambda _: ""
    )
