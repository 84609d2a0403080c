"""The Points to confirm sheet, and which variables it marks."""

from typing import TYPE_CHECKING

from yamaa_docs.book.sheet import Column, Role, Row, Sheet
from yamaa_docs.points.methods import method_of
from yamaa_docs.points.point import Point
from yamaa_docs.points.raising import points_of
from yamaa_docs.prose.phrase import Name, joined, subjects_in
from yamaa_docs.review.records import APPROVE
from yamaa_docs.spec.model import Dataset
from yamaa_docs.spec.subjects import Kind, Subject

if TYPE_CHECKING:
    from yamaa_docs.book.document import Document

POINTS = "Points to confirm"
_COLUMNS = [
    Column("to", "Applies to", Role.TEXT),
    Column("point", "Point", Role.RULE),
    Column("example", "Example", Role.TEXT),
]


def points_in(document: "Document") -> list[Point]:
    return points_of(document.prose, _unconfirmed(document), document.options.store)


def _unconfirmed(document: "Document") -> list[Dataset]:
    """The earlier versions, back to the last that was approved with its methods as they were."""
    if not any(map(method_of, document.dataset.output_columns)):
        return []
    approved = {record.digest for record in document.standing.latest if record.decision == APPROVE}
    found: list[Dataset] = []
    for version in reversed(document.versions):
        found += filter(None, [version.dataset])
        if any(form.dataset.digest in approved for form in version.forms):
            break
    return found[1:]


def points_sheets(document: "Document") -> list[Sheet]:
    purpose = "Questions about the variables that are marked in amber. Examples are invented."
    sheet = Sheet(POINTS, purpose, list(_COLUMNS))
    for number, (kind, names, _, words, example) in enumerate(points_in(document), 1):
        subjects = [Subject(Kind.VARIABLE, name) for name in names]
        to = joined((Name(subject.name, subject) for subject in subjects), ", ")
        key, *other_keys = (f"point/{kind}/{name}" for name in names)
        # With no facts of its own, the row changes when its first variable does.
        row = sheet.add(subjects[0], key, to=to, point=words, example=example)
        row.other_keys, row.anchor = tuple(other_keys), f"point-{number}"
    return [sheet]


def defining_key(key: str) -> str:
    """A point stands or falls with its variable's row. Any other row's key stays as it is."""
    return f"variable/{key.rpartition('/')[2]}" if key.startswith("point/") else key


def marks_of(sheet: Sheet) -> "dict[tuple[Document | None, Subject], Row]":
    """For each variable that a sheet of points is about, its first row there."""
    rows = reversed(sheet.rows) if sheet.name == POINTS else ()
    return {(row.owner, one): row for row in rows for one in subjects_in(sheet.cells(row)["to"])}
