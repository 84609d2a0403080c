"""The parts of a page that show definitions: the sheets, the YAML, and any refusal."""

import functools
import os
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

from yamaa_docs.book.document import Document
from yamaa_docs.book.point_rows import marks_of
from yamaa_docs.book.readiness import Gap, Need, by_need
from yamaa_docs.book.revisions import decision_words, version_judged
from yamaa_docs.book.sheet import Placement, Role, Row, Sheet
from yamaa_docs.formats.authored import code_html
from yamaa_docs.formats.html import anchor, escape, lineage_anchor, phrase_html, sheet_html
from yamaa_docs.history.versions import Version
from yamaa_docs.prose.phrase import Name, joined, plain
from yamaa_docs.review.signoff import Standing
from yamaa_docs.review.threads import tally
from yamaa_docs.site.author_notes import note_above
from yamaa_docs.site.links import Links
from yamaa_docs.site.page import DatasetSummary
from yamaa_docs.site.thread_views import threads_beside
from yamaa_docs.spec.classify import kind_of
from yamaa_docs.spec.load import Loaded
from yamaa_docs.spec.subjects import Kind, Subject
from yamaa_docs.support.counting import counted
from yamaa_docs.support.files import is_inside, read_text
from yamaa_docs.support.problems import InputError, Problem, relative


class FileView(NamedTuple):
    name: str
    role: str
    size: str
    edit: str | None
    html: Markup


class SheetView(NamedTuple):
    id: str
    name: str
    purpose: str
    html: Markup
    conventions: list[tuple[str, Markup]]
    is_folded: bool


class DefinitionView(NamedTuple):
    document: Document
    prefix: str
    sheets: list[SheetView]
    needs: dict[Need, dict[str, list[Gap]]]


class ProblemView(NamedTuple):
    place: str
    href: str | None
    message: str


def file_view(name: str, role: str, text: str, edit: str | None, html: Markup) -> FileView:
    return FileView(name, role, counted(len(text.splitlines()), "line"), edit, html)


class Sources:
    """The YAML behind a page, and the address of any line in it."""

    def __init__(self, members: list[Loaded], root: Path, links: Links) -> None:
        self.root, self.links = root, links
        self.roles: dict[Path, str] = {}
        self.absolute_paths = {
            r.written for m in members for r in m.resources if os.path.isabs(r.written)
        }
        for member in reversed(members):
            for path, role in _roles(member).items():
                folder = member.entry.confined_to
                if is_inside(path, folder) if folder else kind_of(path) == "spec":
                    self.roles.setdefault(path, role)
        self.numbers = {str(path): number for number, path in enumerate(self.roles)}
        self.cited: dict[str, set[int]] = defaultdict(set)
        self._text = functools.cache(self._read)
        self._split = functools.cache(lambda path: (self._text(path) or "").split("\n"))

    def _read(self, path: Path) -> str | None:
        try:
            text = read_text(path)
        except InputError:
            return None
        for written in self.absolute_paths:
            text = text.replace(written, f".../{Path(written).name}")
        return text

    def note(self, file: str, line: int) -> str:
        """Only from a file that the page shows anyway."""
        return note_above(self._split(Path(file)), line) if file in self.numbers else ""

    def address(self, file: str, line: int | None) -> str | None:
        """In the repository if there is one, or else on this page."""
        if remote := self.links.view(Path(file), line):
            return remote
        if file not in self.numbers or not line:
            return None
        self.cited[file].add(line)
        return f"#yaml-{self.numbers[file]}-{line}"

    def problem_view(self, problem: Problem) -> ProblemView:
        place, message = problem.place(self.root), problem.message
        for written in self.absolute_paths:
            message = message.replace(written, Path(written).name)
        return ProblemView(place, self.address(problem.file, problem.line), message)

    def views(self) -> list[FileView]:
        """Call it last, when the lines that need an anchor are known."""
        views = []
        for path, role in self.roles.items():
            if (text := self._text(path)) is None:
                continue
            prefix = f"yaml-{self.numbers[str(path)]}-"
            html = code_html(text, "yaml", prefix, self.cited[str(path)])
            name = relative(path, self.root)
            views.append(file_view(name, role, text, self.links.edit(path), html))
        return views


def definition_view(
    document: Document,
    prefix: str,
    sources: Sources,
    has_lineage: bool,
    neighbours: dict[Document, str],
) -> DefinitionView:
    """`neighbours` are the page's documents, each with the prefix of its anchors."""
    makers = {d.loaded.files("output_data").get(""): d for d in neighbours if d is not document}
    inputs = document.loaded.files("input_data")

    def made_elsewhere(name: Name) -> str | None:
        is_field = name.field and name.subject and name.subject.kind == Kind.INPUT
        maker = makers.get(inputs.get(name.subject.name)) if name.subject and is_field else None
        if not (maker and name.field in maker.dataset.columns):
            return None
        target = anchor(Subject(Kind.VARIABLE, name.field), neighbours[maker])
        return f'<a href="#{target}">{escape(name.text)}</a>'

    defined: dict[Subject, Row] = {}
    for sheet in document.sheets:
        for row in sheet.rows if sheet.defines else ():
            if row.subject.kind != Kind.FIELD:
                defined.setdefault(row.subject, row)

    def source_link(row: Row) -> str:
        if row.subject not in document.loaded.places:
            return ""
        file, line = document.loaded.place(row.subject)
        address, place = sources.address(file, line), f"{os.path.basename(file)}:{line}"
        if address is None:
            return f'<small class="yd-source">{escape(place)}</small>'
        return f'<a class="yd-source" href="{escape(address)}">{escape(place)}</a>'

    steps = defaultdict[Subject, list[Name]](list)
    for sheet in (sheet for sheet in document.sheets if sheet.placement is Placement.APPENDIX):
        for row in sheet.rows:
            for user in document.prose.reads.users[row.subject]:
                steps[user].append(Name(row.subject.name, row.subject))

    points = {key: row for sheet in document.sheets for key, row in marks_of(sheet).items()}

    def after(sheet: Sheet, row: Row, role: Role) -> str:
        if role is Role.KEY:
            is_traced = has_lineage and row.subject.kind == Kind.VARIABLE
            lineage = f'<a class="yd-source" href="#{lineage_anchor(row.subject.name)}">Lineage</a>'
            point = points.get((document, row.subject))
            mark = point and f'<a class="yd-point" href="#{prefix}{point.anchor}">To confirm</a>'
            return (mark or "") + source_link(row) + lineage * is_traced
        place = document.loaded.places.get(row.subject)
        note = sources.note(*place) if place and row.subject.kind == Kind.VARIABLE else ""
        used = steps[row.subject] if sheet.placement is Placement.MAIN else []
        links = phrase_html(joined(used, ", "), prefix, defined)
        lines = {"yd-author": note and f"Author's note: {escape(note)}"}
        lines["yd-steps"] = links and f"As programmed: {links}"
        return "".join(
            f'<small class="{css}">{html}</small>' for css, html in lines.items() if html
        ) + threads_beside(document, row)

    def view(sheet: Sheet) -> SheetView:
        # Conventions are much the same on every page, so they are set apart to be folded away.
        rows = [row for row in sheet.rows if not row.aside]
        conventions = [(r.aside, Markup(phrase_html(r.cells[-1]))) for r in sheet.rows if r.aside]
        html = sheet_html(
            replace(sheet, rows=rows),
            prefix,
            defined,
            functools.partial(after, sheet),
            made_elsewhere if makers else None,
        )
        identity = f"{prefix}sheet-{sheet.name.lower().replace(' ', '-')}"
        return SheetView(
            identity,
            sheet.name,
            sheet.purpose,
            html,
            conventions,
            sheet.placement is Placement.APPENDIX,
        )

    sheets = list(map(view, document.sheets))
    return DefinitionView(document, prefix, sheets, by_need(document.readiness.gaps))


def dataset_summary(document: Document, view: DefinitionView | None) -> DatasetSummary:
    if view is None:
        return DatasetSummary(document.domain, document.status)
    return DatasetSummary(
        document.domain,
        document.status,
        document.version,
        decision_summaries(document.standing, document.versions),
        tuple(map(plain, document.input_changes)),
        document.readiness,
        view.prefix,
        document.prose.will_fail,
        tally(document.threads),
    )


def decision_summaries(standing: Standing, versions: list[Version]) -> tuple[tuple[str, bool], ...]:
    """Each reviewer's latest decision, and whether it counts towards the status."""
    judged = ((record, version_judged(record, standing, versions)) for record in standing.latest)
    return tuple((decision_words(r, version), r not in standing.lapsed) for r, version in judged)


def _roles(member: Loaded) -> dict[Path, str]:
    named = {Path(r.path): r.role for r in member.resources}
    roles = {member.entry.path: f"The spec of {member.domain}"}
    for path in reversed(member.layers):
        is_included = named.get(path) == "included_specification"
        roles.setdefault(path, "Fragment" if is_included else "Parent")
    if member.entry.confined_to:
        roles |= {p: "Dictionary" for p, role in named.items() if role == "mapping_dictionary"}
        roles |= {member.entry.project: "Project"} if member.entry.project else {}
    return roles
