"""A derived value-level entry selects just the records that its rule is about."""

import json

import pytest
import yamaa

from tests.helpers import BENCHMARKS, copy
from tests.prose.cases import Case
from tests.prose.examples import examples
from yamaa_docs.book.value_level import ValueLevel, value_level_sheet
from yamaa_docs.prose.phrase import plain
from yamaa_docs.prose.voice import Prose
from yamaa_docs.spec.yamlfile import read_yaml


def selects(where, record):
    return all((record[n] in test["values"]) != ("comparator" in test) for n, test in where.items())


def assert_entries_fit(dataset, spec, folder):
    """The engine runs a copy in which each record names its template."""
    spec["columns"].append({"name": "BUILT", "type": "str", "label": "Template"})
    spec["output"]["columns"].append("BUILT")
    for row in spec["rows"]:
        row["derivations"]["BUILT"] = f"'{row['id']}'"
    (folder / "spec.yaml").write_text(json.dumps(spec))
    records, level = (
        yamaa.spec(folder / "spec.yaml").run().output.to_pylist(),
        ValueLevel(Prose(dataset)),
    )
    found = [entries for name in dataset.output["columns"] if (entries := level.entries(name))]
    for entries in found:
        for record in records:
            (entry,) = (one for one in entries if selects(one.where, record))
            assert entry.among is None or record["BUILT"] in [one.id for one in entry.among]
    assert found and records


DERIVED = [
    name
    for name, found in examples().items()
    if len(found) == 1 and found[0].templates and value_level_sheet(Prose(found[0])).rows
]


@pytest.mark.parametrize("name", DERIVED)
def test_the_clauses_of_our_examples_part_the_engines_records(name, tmp_path):
    folder = copy(BENCHMARKS / name, tmp_path / name)
    assert_entries_fit(
        examples()[name][0], json.loads(json.dumps(read_yaml(folder / "spec.yaml"))), folder
    )


def parameters(*declared):
    rows = [
        {"id": "a", "derivations": {"PARAMCD": "'A'", "DTYPE": None, "X": "IN.V"}},
        {"id": "mean", "derivations": {"PARAMCD": "'A'", "DTYPE": "'MEAN'", "X": "IN.V / 2"}},
        {"id": "b", "derivations": {"PARAMCD": "'B'", "DTYPE": None, "X": "IN.V * 3"}},
        {"id": "c", "derivations": {"PARAMCD": "IN.CODE", "DTYPE": "'RAW'", "X": "-IN.V"}},
    ]
    submission = {"origins": [{"type": "Derived"}], "method": "Scaled."}
    submission |= {"value_level": list(declared)} if declared else {}
    columns = [{"name": name, "type": "str"} for name in ("PARAMCD", "DTYPE")]
    columns += [
        {"name": "N", "type": "int"},
        {"name": "X", "type": "float", "submission": submission},
    ]
    for number, row in enumerate(rows):
        row["derivations"]["N"] = f"IN.ID * 10 + {number}"
    spec = {"model": "ADaM", "keys": ["N"], "columns": columns, "rows": rows}
    return Case("", data="CODE,V:int; A,2; Z,4; .,6", spec=json.dumps(spec))


@pytest.mark.parametrize(
    ("declared", "wheres"),
    [
        ([], ['PARAMCD = "A"', 'PARAMCD = "B"', 'PARAMCD is missing or not one of "A", "B"']),
        (
            [{"id": "MEAN", "where": {"PARAMCD": ["A"], "DTYPE": ["MEAN"]}}],
            ["DTYPE", "DTYPE is missing or ≠", 'PARAMCD = "B"', "not one of"],
        ),
        ([{"id": "OWN", "where": {"PARAMCD": ["B"]}}], ['= "B"', '= "A"', "not one of"]),
    ],
)
def test_declared_entries_win_and_hide_no_other_record(tmp_path, declared, wheres):
    dataset = (case := parameters(*declared)).dataset(tmp_path)
    sheet = value_level_sheet(Prose(dataset))
    found = [plain(row.cells[1]) for row in sheet.rows if row.subject.name == "X"]
    assert all(part in said for part, said in zip(wheres, found, strict=True)), found
    assert_entries_fit(dataset, json.loads(case.write(tmp_path).path.read_text()), tmp_path)
