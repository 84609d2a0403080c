"""The shape that every sheet has."""

from dataclasses import dataclass, field

from yamaa_docs.prose.phrase import Phrase, Words, plain, say
from yamaa_docs.spec.subjects import Subject


@dataclass
class Row:
    """`subject` is what the row defines; `key` tells it from the dataset's other rows."""

    subject: Subject
    key: str
    cells: list[Phrase]


@dataclass
class Sheet:
    """`prose` names the columns of running text. The first `frozen` columns identify a row."""

    name: str
    headers: list[str]
    prose: tuple[str, ...] = ()
    frozen: int = 1
    rows: list[Row] = field(default_factory=list)

    @property
    def main(self) -> str | None:
        """The column that holds the rule, unless the text is spread over many."""
        return self.prose[0] if 0 < len(self.prose) <= 3 else None

    def add(self, subject: Subject, *cells: Words, key: str = "") -> None:
        self.rows.append(Row(subject, key or str(subject), [say(cell) for cell in cells]))

    def without_empty(self, *optional: str) -> "Sheet":
        """Drop those of these columns that no row fills."""
        for header in optional:
            index = self.headers.index(header)
            if not any(row.cells[index] for row in self.rows):
                del self.headers[index]
                for row in self.rows:
                    del row.cells[index]
        return self

    def cell(self, row: Row, header: str) -> Phrase:
        return row.cells[self.headers.index(header)] if header in self.headers else ()

    def as_text(self) -> dict[str, object]:
        rows = [[plain(cell) for cell in row.cells] for row in self.rows]
        return {"name": self.name, "headers": self.headers, "rows": rows}
