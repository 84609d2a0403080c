"""A benchmark's data as tables, tied together by subject and by lineage."""

import re

from markupsafe import Markup

from yamaa_docs.benchmarks.samples import Sample, Samples
from yamaa_docs.benchmarks.tables import Cells
from yamaa_docs.formats.html import anchor, escape
from yamaa_docs.spec.analysis.names import key_pairs
from yamaa_docs.spec.analysis.reads import reads_of
from yamaa_docs.spec.copies import is_carried_over
from yamaa_docs.spec.lineage import Node
from yamaa_docs.spec.model import Dataset
from yamaa_docs.spec.subjects import Kind, Subject

LONGEST_VALUE, SUBJECT = 2000, "USUBJID"


class Previews:
    def __init__(self, samples: Samples, prefixes: dict[str, str]) -> None:
        self.lineage, self.prefixes = samples.lineage, prefixes
        self.inputs, self.expected = samples.inputs, samples.expected
        shown = [sample for sample in (*self.inputs, *self.expected) if sample.table]
        self._places = {
            sample.owner._replace(name=name): f"{number}.{index}"
            for number, sample in enumerate(shown)
            if sample.owner and sample.table
            for index, name in enumerate(sample.table.columns)
        }
        self.subjects = self._subjects_in(self.expected) or self._subjects_in(self.inputs)
        self.html = {sample: self._html(number, sample) for number, sample in enumerate(shown)}

    def _subjects_in(self, samples: list[Sample]) -> list[str]:
        found = (
            row[table.columns.index(SUBJECT)]
            for table in (sample.table for sample in samples)
            if table and SUBJECT in table.columns
            for row in table.rows
        )
        return sorted(set(filter(None, found)))

    def _subject_columns(self, sample: Sample, columns: list[str]) -> list[int]:
        """The columns that the subject's ID is made of, or is matched with."""
        parts = [
            n
            for domain in self.lineage.datasets
            for n in self.lineage.made_from(Node(domain, SUBJECT))
        ]
        own = [node.name for node in parts if node._replace(name="") == sample.owner and node.raw]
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

    def _html(self, number: int, sample: Sample) -> Markup:
        assert sample.table
        columns, owner = sample.table.columns, sample.owner
        dataset = self.lineage.datasets[owner.dataset] if owner and not owner.raw else None
        written = dataset.output["columns"] if dataset else []
        derived = {n for n in written if dataset and not is_carried_over(n, reads_of(dataset))}
        groups = "".join(
            '<col class="yd-derived">' if name in derived else "<col>" for name in columns
        )
        head = "".join(self._heading(name, dataset, name in derived) for name in columns)
        telling = self._subject_columns(sample, columns)
        keys = [tuple(row[index] for index in telling) for row in sample.table.rows]
        subjects = {key: self._subject_of(key) for key in set(keys)}
        body = "".join(
            _row(row, subjects[key]) for row, key in zip(sample.table.rows, keys, strict=True)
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
