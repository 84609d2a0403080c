"""A benchmark's data as tables, tied together by subject, by lineage and by each cell's trace."""

from collections import Counter, defaultdict
from collections.abc import Container
from pathlib import Path

from markupsafe import Markup

from yamaa_docs.benchmarks.samples import Sample, Samples
from yamaa_docs.benchmarks.tables import Cells
from yamaa_docs.formats.html import anchor, escape
from yamaa_docs.site.record_subjects import Subjects, input_subjects, own_subjects
from yamaa_docs.site.trace_data import TraceData
from yamaa_docs.spec.analysis.reads import reads_of
from yamaa_docs.spec.copies import is_carried_over
from yamaa_docs.spec.lineage import Node
from yamaa_docs.spec.model import Dataset
from yamaa_docs.spec.subjects import Kind, Subject
from yamaa_docs.trace.traces import Traces

LONGEST_VALUE = 2000
# After a table's first rows come those of the subjects and the traces above, up to a limit.
FIRST_ROWS, MOST_ROWS = 100, 300


class Previews:
    def __init__(self, samples: Samples, prefixes: dict[str, str], traced: Traces) -> None:
        self.lineage, self.prefixes = samples.lineage, prefixes
        self.inputs, self.expected = samples.inputs, samples.expected
        inputs, outputs = ([s for s in own if s.table] for own in (self.inputs, self.expected))
        made = {sample.owner.dataset: sample for sample in outputs if sample.owner}
        self._whose = {sample: own_subjects(sample) for sample in outputs}
        self._whose |= {sample: own_subjects(sample) for sample in inputs}
        wanted = self._subjects_in({sample: _first(sample) for sample in (*outputs, *inputs)})
        self.rows = {sample: self._chosen(sample, wanted, ()) for sample in outputs}
        # A dataset with no expected file is still traced where another reads it.
        shown: dict[str, Container[int]] = dict.fromkeys(traced.built, range(MOST_ROWS + 1))
        traces = TraceData(traced, shown | {d: set(self.rows[s]) for d, s in made.items()})
        links = defaultdict[Path, Subjects](dict)
        for (path, number), readers in traces.links.items():
            whose = (self._whose[made[d]].get(n, ()) for d, n in readers if d in made)
            links[path][number] = sorted({subject for own in whose for subject in own})
        is_whole = bool(traced.built) and not any(map(self.is_cut, outputs))
        self._whose |= input_subjects(inputs, self.lineage, lambda s: links[s.path], is_whole)
        for sample in inputs:
            self.rows[sample] = self._chosen(sample, wanted, links[sample.path])
            traces.explain_records(sample.name, sample.path, self.rows[sample])
        kept = self._subjects_in({sample: self.rows[sample] for sample in outputs})
        further = self._subjects_in({sample: self.rows[sample] for sample in inputs}) - kept
        is_known = bool(kept) and not any(map(self.is_cut, outputs))
        self.subjects = {
            subject: is_known and subject in further for subject in sorted(kept) + sorted(further)
        }
        self._places = {
            sample.owner._replace(name=name): f"{number}.{index}"
            for number, sample in enumerate((*inputs, *outputs))
            if sample.owner and sample.table
            for index, name in enumerate(sample.table.columns)
        }
        self.html = {sample: self._html(sample) for sample in (*inputs, *outputs)}
        names: dict[Path | str, str] = {sample.path: sample.name for sample in inputs}
        names |= {domain: sample.name for domain, sample in made.items()}
        self.data = traces.markup(names, {"unshown": self._unshown()})

    def is_cut(self, sample: Sample) -> bool:
        return bool(sample.table and len(self.rows[sample]) < sample.table.total)

    def _subjects_in(self, rows: dict[Sample, list[int]]) -> set[str]:
        return {s for one, own in rows.items() for n in own for s in self._whose[one].get(n, ())}

    def _chosen(self, sample: Sample, subjects: set[str], linked: Container[int]) -> list[int]:
        assert sample.table
        first, whose = _first(sample), self._whose[sample]
        later = sample.table.numbers[len(first) :]
        later = [n for n in later if n in linked or not subjects.isdisjoint(whose.get(n, ()))]
        return first + later[: MOST_ROWS - len(first)]

    def _unshown(self) -> dict[str, dict[str, int]]:
        """For each subject, how many of its records each table lacks."""
        found = defaultdict[str, dict[str, int]](dict)
        for sample, whose in self._whose.items():
            lacking = set(whose).difference(self.rows[sample])
            counts = Counter(s for number in lacking for s in whose[number] if s in self.subjects)
            for subject, count in sorted(counts.items()):
                found[subject][sample.name] = count
        return found

    def _html(self, sample: Sample) -> Markup:
        assert sample.table
        columns, owner = sample.table.columns, sample.owner
        dataset = self.lineage.datasets[owner.dataset] if owner and not owner.raw else None
        written = dataset.output["columns"] if dataset else []
        derived = {n for n in written if dataset and not is_carried_over(n, reads_of(dataset))}
        groups = "".join(
            '<col class="yd-derived">' if name in derived else "<col>" for name in columns
        )
        head = "".join(self._heading(name, dataset, name in derived) for name in columns)
        cells = dict(zip(sample.table.numbers, sample.table.rows, strict=True))
        places = {subject: str(place) for place, subject in enumerate(self.subjects)}
        body = "".join(
            _row(n, cells[n], [places[subject] for subject in self._whose[sample].get(n, ())])
            for n in self.rows[sample]
        )
        return Markup(
            f'<table class="yd-table yd-data" data-file="{escape(sample.name)}">'
            f"<colgroup><col>{groups}</colgroup><thead><tr>{head}</tr></thead>"
            f"<tbody>{body}</tbody></table>"
        )

    def _heading(self, name: str, dataset: Dataset | None, is_derived: bool) -> str:
        if dataset is None or name not in dataset.columns:
            return f'<th scope="col">{escape(name)}</th>'
        valued, deciding = (
            " ".join(self._places[node] for node in nodes if node in self._places)
            for nodes in self.lineage.whole(Node(dataset.domain, name), self.lineage.sources)
        )
        target = anchor(Subject(Kind.VARIABLE, name), self.prefixes[dataset.domain])
        mark = '<span class="yd-mark" title="Derived">ƒ</span>' if is_derived else ""
        link = f'<a href="#{target}">{escape(name)}</a>'
        return f'<th scope="col" data-from="{valued}" data-by="{deciding}">{link}{mark}</th>'


def _first(sample: Sample) -> list[int]:
    return sample.table.numbers[:FIRST_ROWS] if sample.table else []


def _row(number: int, cells: Cells, subjects: list[str]) -> str:
    whose = f' data-subjects="{" ".join(subjects)}"' if subjects else ""
    return f'<tr data-n="{number}"{whose}>' + "".join([_cell(cell) for cell in cells]) + "</tr>"


def _cell(text: str | None) -> str:
    if text is None:
        return '<td class="yd-missing">—</td>'
    if len(text) > LONGEST_VALUE:
        start = escape(text[:LONGEST_VALUE])
        return f"<td>{start}<em>… ({len(text):,} characters in all)</em></td>"
    return f"<td>{escape(text)}</td>"
