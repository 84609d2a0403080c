"""A benchmark's inputs and expected output as tables, tied together by subject and by lineage."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from markupsafe import Markup

from yamaa_docs.benchmarks.folder import Benchmark
from yamaa_docs.benchmarks.tables import TABLE_SUFFIXES, Cells, Table, read_table
from yamaa_docs.benchmarks.verify import expected_file
from yamaa_docs.formats.html import anchor, escape
from yamaa_docs.spec.analysis.names import key_pairs
from yamaa_docs.spec.analysis.reads import Reads, copied_name
from yamaa_docs.spec.lineage import Lineage, Node
from yamaa_docs.spec.load import Loaded
from yamaa_docs.spec.model import Data, Dataset
from yamaa_docs.spec.parser import Ref
from yamaa_docs.spec.subjects import Kind, Subject
from yamaa_docs.support.problems import InputError, Problem

MOST_ROWS, LONGEST_VALUE = 100, 2000
SUBJECT = "USUBJID"


@dataclass
class Preview:
    """`owner` is the dataset that an expected file holds, or the raw file's name in lineage."""

    path: Path
    name: str
    owner: Node | None = None
    table: Table | None = None
    note: str = ""
    html: Markup = field(default_factory=Markup)


class Previews:
    def __init__(
        self, benchmark: Benchmark, members: list[Loaded], prefixes: dict[str, str]
    ) -> None:
        self.benchmark, self.members, self.prefixes = benchmark, members, prefixes
        self.lineage = Lineage(members)
        self.problems: list[Problem] = []
        self.inputs, self.expected = self._read_inputs(), self._read_expected()
        self._shown = [p for p in (*self.inputs, *self.expected) if p.table]
        self._places = {
            preview.owner._replace(name=name): f"{number}.{index}"
            for number, preview in enumerate(self._shown)
            if preview.owner and preview.table
            for index, name in enumerate(preview.table.columns)
        }
        self.subjects = self._subjects_in(self.expected) or self._subjects_in(self.inputs)
        for number, preview in enumerate(self._shown):
            preview.html = self._html(number, preview)

    def _read_inputs(self) -> list[Preview]:
        files = self.benchmark.input_files(self.members)
        owners: dict[Path, tuple[Node | None, Data]] = {path: (None, {}) for path in files}
        for member in self.members:
            for name, path in member.files("input_data").items():
                if member.dataset and path in owners:
                    feed = self.lineage.feeds[member.domain, name]
                    owners[path] = feed, member.dataset.inputs[name].fields
        previews = []
        for path, (owner, declared) in owners.items():
            used = (
                n.name
                for n in self.lineage.uses
                if owner == n._replace(name="") and n.name.isidentifier()
            )
            fields = [name for name in used if name != declared.get("ordinal")]
            previews.append(self._preview(path, owner, fields, declared))
        read = filter(self.benchmark.holds, self.benchmark.files_read(self.members))
        rest = [*read, *self.benchmark.held_in("input")]
        return previews + self._named(rest, files, "is read by no spec")

    def _read_expected(self) -> list[Preview]:
        made = {expected_file(self.benchmark, member): member for member in self.members}
        previews = []
        files = list(dict.fromkeys([*filter(None, made), *self.benchmark.files_in("expected")]))
        for path in files:
            dataset = made[path].dataset if path in made else None
            if path != self.benchmark.expected_error:
                owner = Node(dataset.domain, "") if dataset else None
                previews.append(
                    self._preview(path, owner, dataset.output["columns"] if dataset else [], {})
                )
        rest = self.benchmark.held_in("expected")
        return previews + self._named(rest, files, "is the output of no spec")

    def _named(self, paths: list[Path], shown: list[Path], otherwise: str) -> list[Preview]:
        """The files that are not shown, each with the reason."""
        return [
            Preview(
                path,
                path.relative_to(self.benchmark.folder).as_posix(),
                note=f"Not shown: this file {self.benchmark.why_withheld(path) or otherwise}.",
            )
            for path in dict.fromkeys(paths)
            if path not in shown
        ]

    def _preview(
        self, path: Path, owner: Node | None, fields: list[str], declared: Data
    ) -> Preview:
        preview = Preview(path, path.relative_to(self.benchmark.folder).as_posix(), owner)
        suffix = path.suffix.lower()
        is_readable = suffix == ".csv" or (suffix in TABLE_SUFFIXES and (fields or owner))
        try:
            if is_readable:
                preview.table = read_table(path, MOST_ROWS, fields, declared)
            else:
                preview.note = "This file is not shown as a table."
        except InputError as error:
            preview.note = f"Not shown: {error.problem.message}"
            self.problems.append(error.problem)
        return preview

    def _subjects_in(self, previews: list[Preview]) -> list[str]:
        found = (
            row[table.columns.index(SUBJECT)]
            for table in (preview.table for preview in previews)
            if table and SUBJECT in table.columns
            for row in table.rows
        )
        return sorted(set(filter(None, found)))

    def _subject_columns(self, preview: Preview, columns: list[str]) -> list[int]:
        """The columns that the subject's ID is made of, or is matched with."""
        parts = [
            n
            for domain in self.lineage.datasets
            for n in self.lineage.made_from(Node(domain, SUBJECT))
        ]
        own = [node.name for node in parts if node._replace(name="") == preview.owner and node.raw]
        matched = [
            name
            for dataset in self.lineage.datasets.values()
            for lookup in dataset.lookups.values()
            for name, other in key_pairs(lookup.fields.get("key", [])).items()
            if other == SUBJECT
        ]
        for names in (own, [SUBJECT], matched, [node.name for node in parts]):
            if found := [columns.index(name) for name in dict.fromkeys(names) if name in columns]:
                return found
        return []

    def _subject_of(self, parts: tuple[str | None, ...]) -> str | None:
        """The one subject whose ID is these values, or holds them in this order."""
        values = [part for part in parts if part]
        if not values or (len(values) == 1 and values[0] in self.subjects):
            return values[0] if values else None
        whole = [rf"(?<![0-9]){re.escape(value)}(?![0-9])" for value in values]
        for ending in ("$", ""):
            pattern = re.compile(".*".join(whole) + ending)
            found = [
                subject
                for subject in self.subjects
                if len(subject) < 200 and pattern.search(subject)
            ]
            if len(found) == 1:
                return found[0]
        return None

    def _html(self, number: int, preview: Preview) -> Markup:
        assert preview.table
        columns, owner = preview.table.columns, preview.owner
        dataset = self.lineage.datasets[owner.dataset] if owner and not owner.raw else None
        derived = _derived(dataset) if dataset else set()
        groups = "".join(
            '<col class="yd-derived">' if name in derived else "<col>" for name in columns
        )
        head = "".join(self._heading(name, dataset, name in derived) for name in columns)
        telling = self._subject_columns(preview, columns)
        keys = [tuple(row[index] for index in telling) for row in preview.table.rows]
        subjects = {key: self._subject_of(key) for key in set(keys)}
        body = "".join(
            _row(row, subjects[key]) for row, key in zip(preview.table.rows, keys, strict=True)
        )
        return Markup(
            f'<table class="yd-table yd-data" data-table="{number}"><colgroup>{groups}</colgroup>'
            f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
        )

    def _heading(self, name: str, dataset: Dataset | None, is_derived: bool) -> str:
        if dataset is None or name not in dataset.columns:
            return f'<th scope="col">{escape(name)}</th>'
        sources = self.lineage.made_from(Node(dataset.domain, name))
        places = " ".join(self._places[node] for node in sources if node in self._places)
        target = anchor(Subject(Kind.VARIABLE, name), self.prefixes[dataset.domain])
        mark = '<span class="yd-mark" title="Derived">ƒ</span>' if is_derived else ""
        link = f'<a href="#{target}">{escape(name)}</a>'
        return f'<th scope="col" data-from="{places}">{link}{mark}</th>'


def _derived(dataset: Dataset) -> set[str]:
    """Every variable that is not a plain copy of an input's field of the same name."""
    reads = Reads(dataset)

    def is_copy(name: str, ref: Ref | None) -> bool:
        lookup = dataset.lookups.get(ref.dataset or "") if ref else None
        return bool(
            ref and ref.dataset and ref.name == name and not (lookup and name in lookup.derivations)
        )

    return {
        name
        for name in dataset.output["columns"]
        if not all(is_copy(name, copied_name(placed)) for placed in reads.placed(name))
    }


def _row(cells: Cells, subject: str | None) -> str:
    opening = f'<tr data-subject="{escape(subject)}">' if subject else "<tr>"
    return opening + "".join([_cell(cell) for cell in cells]) + "</tr>"


def _cell(text: str | None) -> str:
    if text is None:
        return '<td class="yd-missing">—</td>'
    if len(text) > LONGEST_VALUE:
        start = escape(text[:LONGEST_VALUE])
        return f"<td>{start}<em>… ({len(text):,} characters in all)</em></td>"
    return f"<td>{escape(text)}</td>"
