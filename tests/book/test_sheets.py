"""The sheets as a sponsor fixes them, and as they read at the size of real studies."""

import json
import re

import pytest

from tests.helpers import SPEC, items, make_benchmark, sheets, write
from tests.prose import refresh
from tests.prose.cases import Case
from tests.prose.examples import examples
from yamaa_docs.book.dataset import definition_sheets
from yamaa_docs.prose.operations import OPERATIONS
from yamaa_docs.prose.phrase import lines
from yamaa_docs.prose.voice import Prose

ORDER = [
    *("Dataset", "Mapping", "Row construction", "Working variables", "Lookups", "Value level"),
    *("Codelists", "Checks", "Revision history"),
]
RULE = "Conversion Definition"
AUTHORED = {"submission", "metadata", "codelists", "functions", "label", "id", "name", "values"}
SQL = r"AND|OR|NOT|IS|NULL|IN|LIKE|BETWEEN|ESCAPE|CASE|WHEN|THEN|TRUE|FALSE"
# Operation names that are also plain words, such as "rank", are code only before a colon.
CODE = re.compile(
    rf"\b({SQL}|None|null|True|False|[a-z]+_[a-z_]+|locf|dtc|odm|diff)\b|[A-Z]\(|[{{}}]|<>|[<>]=|"
    rf"(?<![\w] )\b({'|'.join(OPERATIONS)}):"
)


def sheets_of(folder, spec, **fields):
    Case("", spec=spec if isinstance(spec, str) else json.dumps(spec), **fields).write(folder)
    return sheets(folder, "spec.yaml")


def column(rows, header):
    return {row["Variable Name"]: row[header] for row in rows}


def test_the_sheets_come_in_order_and_empty_ones_are_left_out(tmp_path):
    spec = """
        keys: [PARAMCD]
        columns:
          - {name: PARAMCD, type: str, verifications: [{allowed_values: {values: [A, B]}}]}
          - {name: W, type: str, derivation: L.V}
        output: {columns: [PARAMCD, X]}
        intermediates: [{id: L, dataset: IN, key: {V: IN.V}}]
        rows:
          - {id: a, derivations: {PARAMCD: "'A'", X: W}}
          - {id: b, derivations: {PARAMCD: "'B'", X: IN.V}}
    """
    assert list(sheets_of(tmp_path, spec, data="V; a")) == ORDER
    assert list(sheets_of(tmp_path, "", data="V; a")) == [
        "Dataset",
        "Mapping",
        "Checks",
        "Revision history",
    ]


def test_the_sdtm_layout(tmp_path):
    rows = sheets_of(tmp_path, "model: SEND", data="S,F:float,D:date,T:datetime")["Mapping"]
    assert list(rows[0])[:-1] == [
        *("Variable Name", "Variable Label", "Type", "Length", "Controlled Terms or Format"),
        *("Origin", "Core", RULE, "Variable Type", "Variable Order", "Comments for Define"),
    ]
    assert [row["Type"] for row in rows[:5]] == ["Num (integer)", "Char", "Num", "Char", "Char"]
    assert column(rows, "Controlled Terms or Format")["D"] == "ISO 8601"
    assert column(rows, "Other metadata")["D"] == "Always a complete date"
    assert {(row["Variable Type"], row["Length"], row["Core"]) for row in rows} == {
        ("SEND", "", "")
    }


def test_the_adam_layout(tmp_path):
    rows = sheets_of(tmp_path, "model: ADaM", data="S,F:float,D:date,T:datetime")["Mapping"]
    assert list(rows[0]) == [
        *("Dataset Name", "Variable Name", "Variable Label", "Type", "Codelist/Controlled Terms"),
        *("Core", "Computational Method", "Origin"),
    ]
    assert [row["Type"] for row in rows[:5]] == [
        *("numeric (integer)", "character", "numeric", "numeric (date)", "numeric (datetime)")
    ]


def test_variables_are_in_output_order(tmp_path):
    spec = "{domain: SUPPAE, output: {columns: [X, V, ID]}}"
    rows = sheets_of(tmp_path, spec, data="V; a")["Mapping"]
    assert column(rows, "Variable Order") == {"X": "1", "V": "2", "ID": "3"}
    assert rows[0]["Variable Type"] == "SUPP"


def test_the_model_is_the_specs_then_the_projects_then_the_benchmarks_then_the_names(tmp_path):
    def model(folder):
        return items(sheets(tmp_path / folder))["Model"]

    write(tmp_path / "adam/spec.yaml", SPEC)
    write(tmp_path / "other/spec.yaml", SPEC.replace("domain: ADSL", "domain: XY"))
    write(make_benchmark(tmp_path / "marked") / "benchmark.yaml", "standard: SEND\n")
    write(make_benchmark(tmp_path / "declared") / "spec.yaml", f"{SPEC}model: SDTM\n")
    write(tmp_path / "listed/spec.yaml", f"{SPEC}model: SEND\n")
    write(
        tmp_path / "listed/project.yaml",
        '{yamaa: "1.0", type: project, send: {specs: [spec.yaml]}}',
    )
    found = [model(name) for name in ("adam", "other", "marked", "declared", "listed")]
    assert found == ["ADaM", "SDTM", "SEND", "SDTM", "SEND"]


@pytest.mark.parametrize(
    ("model", "rule", "origin"),
    [
        ("SDTM", "\"'a'\"", "Assigned (inferred)"),
        ("SDTM", "IN.S", "Collected (inferred)"),
        ("SDTM", "mapping: {source: IN.S, dict: {a: b}}", "Collected (inferred)"),
        ("SDTM", "DM.V", ""),
        ("SDTM", "str_length: {source: S}", "Derived (inferred)"),
        ("ADaM", "DM.V", "Predecessor (inferred)"),
        ("ADaM", "mapping: {source: IN.S, dict: {a: b}}", "Derived (inferred)"),
    ],
)
def test_an_inferred_origin_says_so(model, rule, origin, tmp_path):
    found = sheets_of(tmp_path, f"model: {model}", data="S", inputs={"DM": "S*,V"}, rule=rule)
    assert column(found["Mapping"], "Origin")["X"] == origin


def test_a_declared_origin_wins_and_the_authors_method_follows_ours(tmp_path):
    submission = {"origins": [{"type": "Derived", "source": "Sponsor"}], "method": "Twice N."}
    given = {"name": "X", "type": "int", "derivation": "N * 3", "submission": submission}
    row = sheets_of(tmp_path, {"model": "SDTM", "columns": [given]}, data="N:int")["Mapping"][-1]
    assert (row["Origin"], row[RULE]) == ("Derived", "N × 3.\nAuthor's method: Twice N.")


def test_only_the_conventions_that_a_spec_relies_on_are_stated(tmp_path):
    submission = {"core": "Req", "origins": [{"type": "Assigned", "source": "Sponsor"}]}
    given = {"name": "X", "type": "str", "derivation": "V", "submission": submission}
    found = sheets_of(tmp_path, {"model": "SDTM", "columns": [given]}, data="V")
    stated = [title.removeprefix("Convention: ") for title in items(found) if ":" in title]
    assert stated == ["Names", "Input values", "Records behind a record", "Values as text"]


def parameters(count, derivations):
    return [
        {"id": f"p{n}", "dataset": "IN", "derivations": {"PARAMCD": f"'P{n}'"} | derivations(n)}
        for n in range(count)
    ]


def test_value_level_gives_the_rule_for_each_parameter(tmp_path):
    rows = parameters(2, lambda n: {"X": f"IN.V * {n + 2}"})
    spec = {"keys": ["PARAMCD"], "columns": [{"name": "PARAMCD", "type": "str"}], "rows": rows}
    found = sheets_of(tmp_path, spec, data="V:int", type="int")["Value level"]
    assert [list(row.values()) for row in found] == [
        ["X", 'PARAMCD = "P0"', "IN.V × 2."],
        ["X", 'PARAMCD = "P1"', "IN.V × 3."],
    ]


def test_a_long_recode_is_a_table_that_the_rule_points_to(tmp_path):
    table = {f"old {n} ": f"new {n}" for n in range(30)}
    found = sheets_of(
        tmp_path, "", data="V", rule=json.dumps({"mapping": {"source": "V", "dict": table}})
    )
    assert column(found["Mapping"], RULE)["X"] == (
        "V, recoded by table RECODE.X (30 values, under Codelists)."
    )
    listed = [(row["ID"], row["Term"], row["Decode"]) for row in found["Codelists"]]
    assert listed == [("RECODE.X", f'"{old}"', f'"{new}"') for old, new in table.items()]


def test_eighteen_branches_are_a_list_with_the_conditions_first(tmp_path):
    branches = [{"when": f"T = 'T{n}' AND V > {n}", "then": n} for n in range(1, 19)]
    found = sheets_of(tmp_path, "", data="T,V:int", type="int", rule=json.dumps({"case": branches}))
    assert column(found["Mapping"], RULE)["X"].split("\n") == [
        '• If T = "T1" and V > 1: 1.',
        *(f'• Else if T = "T{n}" and V > {n}: {n}.' for n in range(2, 19)),
        "• Otherwise: missing.",
    ]


def test_a_condition_of_800_characters_is_a_list_of_short_lines(tmp_path):
    part = (
        "(TEST = 'T{0}' AND RESULT IS NOT NULL AND (RESULT < {0} OR RESULT > {0}00 OR FLAG = 'Y'))"
    )
    text = " OR ".join(part.format(n) for n in range(1, 11))
    found = sheets_of(tmp_path, "", data="TEST,RESULT:int,FLAG", rule=f"flag: {text}")
    said = column(found["Mapping"], RULE)["X"].split("\n")
    assert len(text) > 800 and len(said) == 42
    assert said[:5] == [
        '"Y" if any of:',
        "• all of:",
        '    • TEST = "T1"',
        "    • RESULT is not missing",
        '    • RESULT < 1 or RESULT > 100 or FLAG = "Y"',
    ]


def test_37_working_variables_are_each_defined_and_the_rule_names_none(tmp_path):
    chain = [{"name": f"W{n}", "type": "int", "derivation": f"W{n - 1} + 1"} for n in range(1, 37)]
    spec = {"columns": chain, "output": {"columns": ["ID", "X"]}}
    found = sheets_of(tmp_path, spec, data="W0:int", type="int", rule="W36")
    working = found["Working variables"]
    assert list(column(working, "Definition").values()) == [
        "Copy IN.W0.",
        *(f"W{n} + 1." for n in range(36)),
    ]
    assert list(column(working, "Used by").values()) == [*(f"W{n}" for n in range(1, 37)), "X"]
    assert column(found["Mapping"], RULE)["X"] == "IN.W0" + " + 1" * 36 + "."


def test_45_variables_in_4_templates_are_listed_rather_than_set_side_by_side(tmp_path):
    names = ["PARAMCD", *(f"V{n}" for n in range(43)), "X"]
    rows = parameters(4, lambda n: dict.fromkeys(names[1:], "IN.A" if n < 3 else "IN.B"))
    spec = {
        "keys": ["PARAMCD"],
        "columns": [{"name": n, "type": "str"} for n in names],
        "rows": rows,
    }
    found = sheets_of(tmp_path, spec, data="A,B")
    first = found["Row construction"][0]
    assert list(first) == ["Template", "Built from", "Include when", "Variables set"]
    assert first["Variables set"].split("; ") == [
        'PARAMCD: "P0"',
        *(f"{n}: IN.A" for n in names[1:]),
    ]
    assert column(found["Mapping"], RULE)["X"].split("\n") == [
        '• PARAMCD = "P0", "P1" or "P2": IN.A.',
        '• PARAMCD = "P3": IN.B.',
    ]


def test_4_variables_in_40_templates_are_a_grid_and_shared_rules_are_said_once(tmp_path):
    rows = parameters(40, lambda n: {"N": n, "SOURCE": "'CDISC'", "X": "'a'" if n else None})
    types = {"PARAMCD": "str", "N": "int", "SOURCE": "str"}
    columns = [{"name": name, "type": kind} for name, kind in types.items()]
    found = sheets_of(tmp_path, {"keys": ["PARAMCD"], "columns": columns, "rows": rows}, data="A")
    grid = [list(row.values())[3:] for row in found["Row construction"]]
    assert grid == [[f'"P{n}"', str(n), '"a"' if n else "missing"] for n in range(40)]
    rules = column(found["Mapping"], RULE)
    assert rules["SOURCE"] == '"CDISC"'
    assert rules["X"] == '• PARAMCD = "P0": missing.\n• Other records: "a".'


def test_like_checks_are_one_row_and_what_stops_the_run_is_said_there_alone(tmp_path):
    spec = """
        columns:
          - {name: A, type: str, derivation: V, verifications: [not_missing, {max_length: {max: 2}}]}
          - {name: B, type: str, derivation: V, verifications: [not_missing, {max_length: {max: 8}}]}
          - {name: W, type: float, derivation: 1 / N}
        output: {columns: [ID, A, B, X]}
    """
    found = sheets_of(tmp_path, spec, data="V,N:int", type="float", rule="W + 1")
    assert [(row["Applies to"], row["Check"]) for row in found["Checks"]] == [
        ("A, B", "Each of these must not be missing."),
        ("A (2), B (8)", "Each must have at most the number of characters in brackets."),
        ("ID", "Not allowed: a missing key, or two records with the same keys."),
        (
            "X",
            "Not allowed: division by zero, even where another part of a condition already decides it.",
        ),
    ]
    assert column(found["Mapping"], RULE)["X"] == "1 / IN.N + 1."


@pytest.mark.parametrize(
    ("submission", "said"),
    [
        ({"method": "One.\n  a. Two."}, "One.\n\xa0\xa0a. Two."),
        ({"method": "Is: cut:\n  source: V\n  breaks:\n  - 65"}, "Is: cut: source: V breaks: - 65"),
        ({"method": "As agreed.", "comment": "As agreed."}, "the same as the comment."),
    ],
)
def test_an_authors_method_keeps_its_lines_unless_they_are_pasted_yaml(submission, said, tmp_path):
    submission |= {"origins": [{"type": "Derived", "source": "Sponsor"}]}
    given = {"name": "X", "type": "int", "derivation": "N", "submission": submission}
    row = sheets_of(tmp_path, {"model": "SDTM", "columns": [given]}, data="N:int")["Mapping"][-1]
    assert row[RULE] == f"Copy N.\nAuthor's method: {said}"


@pytest.mark.parametrize("name", examples())
def test_the_snapshot_of_each_example(name):
    assert (refresh.SNAPSHOTS / f"{name}.txt").read_text("utf-8") == refresh.snapshot(name), (
        refresh.STALE
    )


def test_every_snapshot_has_its_example():
    assert {path.stem for path in refresh.SNAPSHOTS.glob("*.txt")} == set(examples()), refresh.STALE


def authors_text(node, is_authored=False):
    """Labels, comments, names and the like, which are passed on as they are."""
    if isinstance(node, dict):
        yield from node.get("input", ())
        for field, value in node.items():
            yield from authors_text(value, is_authored or field in AUTHORED)
            yield from value if field == "metadata" else ()
    elif isinstance(node, list):
        for item in node:
            yield from authors_text(item, is_authored)
    elif is_authored and isinstance(node, str):
        yield from (line.strip() for line in [*node.splitlines(), " ".join(node.split())])


def code_in(dataset):
    """Each line that holds code in our own words, rather than in a name, a value or authors' text."""
    authored = sorted(filter(CODE.search, set(authors_text(dataset.definition))), key=len)
    rows = (row for sheet in definition_sheets(Prose(dataset)) for row in sheet.rows)
    for line in (line for row in rows for cell in row.cells for line in lines(cell)):
        text = " ".join(part for part in line.parts if isinstance(part, str))
        for written in reversed(authored):
            text = text.replace(written, "")
        if CODE.search(text):
            yield text


def test_no_sheet_has_code_outside_an_authors_text():
    assert [text for found in examples().values() for d in found for text in code_in(d)] == []
