"""Reading a benchmark's data files as text, for previews and comparisons."""

import csv
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from yamaa_docs.spec import engine
from yamaa_docs.spec.model import Data
from yamaa_docs.spec.remedies import PULL_FROM_LFS
from yamaa_docs.spec.shorthand import spec_text
from yamaa_docs.support.files import NOT_UTF8, is_lfs_pointer, unreadable
from yamaa_docs.support.machine import scratch_folder
from yamaa_docs.support.problems import InputError

MAX_FIELD_CHARACTERS = 2**24
TABLE_SUFFIXES = (".csv", ".xml", ".parquet", ".xpt", ".sas7bdat")
_COPY = "previewed"

type Cells = list[str | None]


@dataclass
class Table:
    """`rows` are the first of `total`. A table that is not `complete` may have further columns.

    `numbers` are the rows' as the engine counts them, which includes any that are empty.
    """

    columns: list[str]
    rows: list[Cells] = field(default_factory=list)
    total: int = 0
    complete: bool = True
    numbers: list[int] = field(default_factory=list)


def read_table(path: Path, most: int | None, fields: list[str], declared: Data) -> Table:
    """The engine cannot list a binary file's fields, so only `fields` of one are read."""
    if is_lfs_pointer(path):
        raise InputError(path, f"the file {PULL_FROM_LFS}")
    if path.suffix.lower() == ".csv":
        return _read_csv(path, most)
    try:
        if path.suffix.lower() != ".xml":
            return _through_engine(path, most, fields, declared, complete=False)
        table = _through_engine(path, most, engine.odm_fields(path), {}, complete=True)
    except engine.RefusalError as refusal:
        said = refusal.issues[0].message.replace(f"{_COPY}{path.suffix}", path.name)
        raise InputError(path, f"the file cannot be read: {said}.") from refusal
    used = [i for i in range(len(table.columns)) if any(row[i] for row in table.rows)]
    rows = [[row[i] for i in used] for row in table.rows]
    return Table([table.columns[i] for i in used], rows, table.total, True, table.numbers)


def _read_csv(path: Path, most: int | None) -> Table:
    csv.field_size_limit(MAX_FIELD_CHARACTERS)
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            records = _records(csv.reader(file))
            start, header = next(records, (0, []))
            if len(header) == 1 and {";", "\t", "|"} & set(header[0]):
                raise InputError(
                    path,
                    "the fields are not separated by commas, but by semicolons, "
                    "tabs or bars. Save the file as comma-separated CSV.",
                )
            kept = dict(islice(records, most))
            rows = [[cell or None for cell in row] for row in kept.values()]
            total = len(rows) + sum(1 for _ in records)
    except UnicodeDecodeError as error:
        raise InputError(path, NOT_UTF8) from error
    except OSError as error:
        raise unreadable(path, error) from error
    except csv.Error as error:
        raise InputError(path, "the file cannot be read as CSV. Save it again as CSV.") from error
    if uneven := next((n for n, row in enumerate(rows, 1) if len(row) != len(header)), None):
        raise InputError(
            path,
            f"record {uneven} has {len(rows[uneven - 1])} fields, but the first line has "
            f"{len(header)}. The header must be the first line, and every record as wide.",
        )
    return Table(header, rows, total, True, [number - start for number in kept])


def _records(reader: Iterator[list[str]]) -> Iterator[tuple[int, list[str]]]:
    """Without the empty lines and rows of commas that spreadsheets leave."""
    return ((number, row) for number, row in enumerate(reader) if any(row))


def _through_engine(
    path: Path, most: int | None, fields: list[str], declared: Data, complete: bool
) -> Table:
    """Run a throwaway spec that copies the fields as text."""
    given: Data = {"path": f"{_COPY}{path.suffix}", "ordinal": "PREVIEW_ROW"}
    if path.suffix.lower() in (".xpt", ".sas7bdat"):
        given["encoding"] = declared.get("encoding", "utf-8")
    if declared.get("types") and "schema" not in declared:
        given["types"] = declared["types"]
    names = [f"C{index}" for index in range(len(fields))]
    columns = [{"name": "N", "type": "int", "derivation": "FILE.PREVIEW_ROW"}]
    columns += (
        {"name": n, "type": "str", "derivation": f"FILE.{f}"}
        for n, f in zip(names, fields, strict=True)
    )
    spec = {
        "yamaa": "1.0",
        "type": "spec",
        "domain": "PREVIEW",
        "keys": ["N"],
        "input": {"FILE": given},
        "output": {"path": "preview.csv", "columns": ["N", *names]},
        "columns": columns,
        **({"filter": f"FILE.PREVIEW_ROW <= {most}"} if most else {}),
    }
    with scratch_folder() as scratch:
        # A spec cannot spell every path: not a share's, nor one with a backslash or an emoji.
        shutil.copyfile(path, scratch / given["path"])
        (scratch / "preview.yaml").write_text(spec_text(spec), "ascii")
        rows, total = engine.run_rows(scratch / "preview.yaml", path)
    cells = [[row[name] for name in names] for row in rows]
    return Table(fields, cells, total, complete, [row["N"] for row in rows])
