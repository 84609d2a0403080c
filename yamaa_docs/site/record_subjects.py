"""Whose each record of a benchmark's tables is. Values are matched whole, never in part."""

from collections import defaultdict
from collections.abc import Callable

from yamaa_docs.benchmarks.samples import Sample
from yamaa_docs.spec.lineage import Lineage, Node

SUBJECT = "USUBJID"

# By record number.
type Subjects = dict[int, list[str]]
type Parts = tuple[tuple[str, str | None], ...]


def own_subjects(sample: Sample) -> Subjects:
    values = _values(sample, [SUBJECT]).items()
    return {number: [subject] for number, ((_, subject),) in values if subject}


def input_subjects(
    samples: list[Sample], lineage: Lineage, linked: Callable[[Sample], Subjects], has_all: bool
) -> dict[Sample, Subjects]:
    """`linked` gives the subjects of the output records that read a record.

    Any other record is the subject's that has the same identifying values. If `has_all` output
    records are linked, values that none has are those of a subject whom the output leaves out.
    """
    made_of = [n for domain in lineage.datasets for n in lineage.made_from(Node(domain, SUBJECT))]
    found = {sample: linked(sample) for sample in samples}
    known: dict[Parts, str] = {}
    parts_of = {}
    for sample in samples:
        fields = [node.name for node in made_of if node._replace(name="") == sample.owner]
        parts_of[sample] = _values(sample, list(dict.fromkeys(fields)))
        for number, parts in parts_of[sample].items():
            if len(found[sample].get(number, ())) == 1:
                known.setdefault(parts, found[sample][number][0])
    for values in parts_of.values():
        columns = zip(*values.values(), strict=True)
        varying = {column[0][0] for column in columns if len(set(column)) > 1}
        for parts in (parts for parts in values.values() if parts not in known):
            label = ", ".join(
                f"{name} {value}" for name, value in parts if name in varying and value
            )
            if label := dict(parts).get(SUBJECT) or label * has_all:
                known[parts] = label
    for sample in samples:
        by_parts = {n: [known[parts]] for n, parts in parts_of[sample].items() if parts in known}
        by_values = by_parts or own_subjects(sample) or _by_a_part(sample, known, found[sample])
        found[sample] = found[sample] | by_values
    return found


def _by_a_part(sample: Sample, known: dict[Parts, str], linked: Subjects) -> Subjects:
    """By a column that holds the subject's ID, or a part of it, on every linked record."""
    having = defaultdict[str, defaultdict[str | None, set[str]]](lambda: defaultdict(set))
    for parts, subject in known.items():
        for name, value in (*parts, (SUBJECT, subject)):
            having[name][value].add(subject)
    for column in sample.table.columns if sample.table else ():
        values = {number: value for number, ((_, value),) in _values(sample, [column]).items()}
        for name, subjects in having.items():
            whose = {
                n: list(subjects[v]) for n, v in values.items() if len(subjects.get(v, ())) == 1
            }
            agrees = all(whose.get(n) == own for n, own in linked.items() if n in values)
            if whose and agrees and (linked or name == column):
                return whose
    return {}


def _values(sample: Sample, fields: list[str]) -> dict[int, Parts]:
    table = sample.table
    columns = [name.strip().lower() for name in table.columns] if table else []
    places = {name: columns.index(name.lower()) for name in fields if name.lower() in columns}
    if not (table and places):
        return {}
    return {
        number: tuple((name, row[place]) for name, place in places.items())
        for number, row in zip(table.numbers, table.rows, strict=True)
    }
