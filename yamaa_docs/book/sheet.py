"""The shape that every sheet has."""

from collections import Counter
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from yamaa_docs.prose.phrase import Phrase, Words, plain, say
from yamaa_docs.spec.subjects import Kind, Subject

if TYPE_CHECKING:
    from yamaa_docs.book.document import Document

# The subject of a row that is about the dataset as a whole.
WHOLE = Subject(Kind.FIELD, "domain")


class Role(Enum):
    """A column names its row, or holds a short value, the row's main text, or other text."""

    KEY = auto()
    VALUE = auto()
    RULE = auto()
    TEXT = auto()


class Column(NamedTuple):
    """One that `is_own` exists for one dataset alone, as when it is named after a variable."""

    id: str
    title: str
    role: Role = Role.VALUE
    is_optional: bool = False
    is_own: bool = False

    @property
    def is_running(self) -> bool:
        return self.role in (Role.RULE, Role.TEXT)


class Placement(Enum):
    """Where a study's book has a dataset's sheet.

    As that dataset's chapter; joined with the other datasets' sheets of its name, before or after
    the chapters; or nowhere, since the study has a sheet of its own in its place. The programmer's
    appendix comes last, and is folded away on a page and left out of print.
    """

    MAIN = auto()
    BEFORE = auto()
    AFTER = auto()
    APPENDIX = auto()
    REPLACED = auto()


@dataclass
class Row:
    """`subject` is what the row defines, and `key` tells it from its `owner`'s other rows.

    `facts` are those that it shows. None stands for the subject's, with all that is behind it.
    A page sets a row that has an `aside` apart from the table, under that title. A row that stands
    for several like ones has their keys as `other_keys`. A study's book leaves out a row that
    `is_on_cover`.
    """

    subject: Subject
    key: str
    cells: list[Phrase]
    facts: Any = None
    aside: str = ""
    is_on_cover: bool = False
    other_keys: tuple[str, ...] = ()
    # Its ID on a page, if links lead to it although it defines nothing.
    anchor: str = ""
    owner: "Document | None" = None
    # The IDs of the columns that a workbook's reader is to write in.
    asked: tuple[str, ...] = ()


@dataclass
class Sheet:
    """Links lead to the rows of a sheet that `defines` their subjects.

    One that `is_form` keeps room to be filled in by hand. One that `is_joined` has the rows of
    each dataset of a study in turn. A workbook has the lines of `instructions` under the table.
    """

    name: str
    purpose: str
    columns: list[Column]
    placement: Placement = Placement.AFTER
    defines: bool = False
    is_form: bool = False
    is_joined: bool = False
    instructions: tuple[str, ...] = ()
    rows: list[Row] = field(default_factory=list)
    _keys: Counter[str] = field(default_factory=Counter)

    @property
    def headers(self) -> list[str]:
        return [column.title for column in self.columns]

    @property
    def frozen(self) -> int:
        """How many columns stay in view."""
        return max(1, sum(column.role is Role.KEY for column in self.columns))

    def add(self, subject: Subject, key: str = "", facts: Any = None, /, **cells: Words) -> Row:
        """Cells go by their columns' IDs. Only rows that no fact tells apart are numbered."""
        self._keys[key := key or str(subject)] += 1
        key += f"#{self._keys[key]}" if self._keys[key] > 1 else ""
        self.rows.append(Row(subject, key, [say(cells.get(c.id)) for c in self.columns], facts))
        return self.rows[-1]

    def cells(self, row: Row) -> dict[str, Phrase]:
        return {column.id: cell for column, cell in zip(self.columns, row.cells, strict=True)}

    def is_filled(self, column: Column) -> bool:
        index = self.columns.index(column)
        return any(row.cells[index] for row in self.rows)

    def trimmed(self) -> Self:
        """Drop the optional columns that no row fills."""
        for index, column in reversed(list(enumerate(self.columns))):
            if column.is_optional and not self.is_filled(column):
                self.columns = [*self.columns[:index], *self.columns[index + 1 :]]
                for row in self.rows:
                    del row.cells[index]
        return self

    def as_text(self) -> dict[str, object]:
        rows = [[plain(cell) for cell in row.cells] for row in self.rows]
        return {"name": self.name, "headers": self.headers, "rows": rows}


def values(is_optional: bool = False, /, **titles: str) -> list[Column]:
    """Columns of short values, by ID."""
    return [Column(name, title, Role.VALUE, is_optional) for name, title in titles.items()]
