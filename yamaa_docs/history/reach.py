"""Which output variables a change to a definition alters, before any that depend on those."""

import functools

from yamaa_docs.history.differences import CHANGED, Change, differences
from yamaa_docs.spec.analysis.names import RECORDS
from yamaa_docs.spec.analysis.reads import OF_ORDER, OF_RECORDS, reads_of
from yamaa_docs.spec.analysis.scopes import Placed
from yamaa_docs.spec.model import Dataset, Template
from yamaa_docs.spec.subjects import Kind, Subject

_OF_VALUES = {"", "rule", "type"}


class Reach:
    def __init__(self, before: Dataset, after: Dataset) -> None:
        self.before, self.after = before, after

    def of(self, change: Change) -> list[str]:
        """A variable, `RECORDS` or `ORDER` is altered when anything private behind it is."""
        subjects = self._subjects(change)
        if subjects is None:
            return []
        gone = set(self.before.columns) - set(self.after.output["columns"])
        sides = (reads_of(dataset) for dataset in (self.after, self.before))
        found = (name for side in sides for name in side.outputs_behind(subjects + self._moved))
        return [name for name in dict.fromkeys(found) if name not in gone]

    def _subjects(self, change: Change) -> list[Subject] | None:
        """None for a change that cannot touch any value."""
        kind, name = change.subject
        match kind, change.aspect:
            case Kind.VARIABLE, aspect if aspect in _OF_VALUES:
                return [change.subject]
            case Kind.INPUT, _ if change.kind == CHANGED:
                return self._readers(name, change)
            case Kind.LOOKUP, _ if change.kind == CHANGED and _only("verifications", change):
                return []
            case Kind.LOOKUP | Kind.TEMPLATE | Kind.FUNCTION | Kind.INPUT, _:
                return [change.subject]
            case Kind.DATASET, "records" | "keys":
                return [OF_RECORDS]
            case Kind.DATASET, "order_by":
                return [OF_ORDER]
            case Kind.DATASET, "decimals":
                rounded = (c for c in self.after.output_columns if c.type == "float")
                return [Subject(Kind.VARIABLE, column.name) for column in rounded]
        return None

    def _readers(self, source: str, change: Change) -> list[Subject]:
        """A field's type concerns only what reads that field on both sides."""
        if not _only("types", change):
            return [change.subject]
        types = (side.get("types", {}) for side in (change.before, change.after))
        fields = {name for pair in differences(*types) for side in pair for name in side}
        before, after = reads_of(self.before), reads_of(self.after)
        fields &= before.fields_read[source] & after.fields_read[source]
        return [
            OF_RECORDS if name == RECORDS else Subject(Kind.VARIABLE, name)
            for name in (*self.after.columns, RECORDS)
            if any(read.input == source and read.name in fields for read in after.of(name))
        ]

    @functools.cached_property
    def _moved(self) -> list[Subject]:
        """The variables whose rule stands, but now runs where it joins or sees other records."""
        names = (name for name in self.after.columns if name in self.before.columns)
        return [Subject(Kind.VARIABLE, name) for name in names if self._has_moved(name)]

    def _has_moved(self, name: str) -> bool:
        before, after = reads_of(self.before), reads_of(self.after)
        old, new = (_by_template(side.placed(name)) for side in (before, after))
        for then, now in ((old[key], new[key]) for key in old.keys() & new.keys()):
            if then.scope != now.scope and then.derivation == now.derivation:
                reads = set(before.in_(then))
                sees_others = any(read[:2] == (None, RECORDS) for read in reads)
                if sees_others or reads != set(after.in_(now)):
                    return True
        return False


def _by_template(placements: list[Placed]) -> dict[str, Placed]:
    def ids(templates: tuple[Template, ...]) -> list[str]:
        return [template.id for template in templates] or [""]

    return {key: placed for placed in placements for key in ids(placed.templates)}


def _only(field: str, change: Change) -> bool:
    return not any(differences(change.before | {field: None}, change.after | {field: None}))
