"""What a change is said to alter, and what the sheets say uses what."""

from openpyxl import load_workbook

from tests.helpers import commit, edit, items, run, sheets, write

VISITS = """\
yamaa: "1.0"
type: spec
model: ADaM
domain: ADVS
keys: [ID, DAY]
base: VS
input:
  VS: {path: vs.csv, ordinal: LINE, types: {DAY: int, WEEK: int, RES: int}}
  SV: {path: sv.csv, types: {VISIT: int}}
intermediates:
  - id: FINAL
    dataset: SV
    key: [ID]
    filter: SV.VISIT = 12
    derivations: {SEEN: "'Y'", TWICE: VISIT * 2, ALSO: TWICE}
filter: VS.RES > 0
output:
  path: advs.csv
  columns: [ID, DAY, LAST, NUMBER, DONEFL, SEEN, ALSO, LINE, DOUBLE]
  order_by: [DOUBLE]
columns:
  - {name: ID, type: str, label: Subject, derivation: VS.ID}
  - {name: DAY, type: int, label: Day, derivation: VS.DAY}
  - name: LAST
    type: int
    label: Last
    derivation: {source: {variable: VS.RES, order_by: [VS.LINE], keep: last}}
  - name: NUMBER
    type: int
    label: Number
    derivation: {row_number: {window: {group_by: [ID], order_by: [DAY]}}}
  - {name: FINAL_VISIT, type: int, derivation: FINAL.VISIT}
  - {name: DONEFL, type: str, label: Done, derivation: {flag: FINAL_VISIT > 0}}
  - {name: SEEN, type: str, label: Seen, derivation: FINAL.SEEN}
  - {name: ALSO, type: int, label: Also, derivation: FINAL.ALSO}
  - {name: LINE, type: int, label: Line, derivation: VS.LINE}
  - {name: DOUBLE, type: int, label: Double, derivation: DAY * 2}
  - {name: CHECKED, type: int, derivation: DAY + 1}
verifications:
  - assert: {require: CHECKED > 0}
"""
SUBJECTS = """\
yamaa: "1.0"
type: spec
model: ADaM
domain: ADSL
keys: [ID]
base: DM
input:
  DM: dm.csv
  ADVS: {path: advs.csv, schema: advs.yaml, key: [ID]}
output: {path: adsl.csv, columns: [ID, DAY, COUNT, TOTAL]}
columns:
  - {name: ID, type: str, label: Subject, derivation: DM.ID}
  - {name: DAY, type: str, label: Day, derivation: DM.DAY}
  - {name: COUNT, type: int, label: Count, derivation: {aggregate: COUNT(ADVS.*)}}
  - {name: TOTAL, type: int, label: Total, derivation: {aggregate: SUM(ADVS.LAST)}}
"""


def study(folder):
    write(folder / "advs.yaml", VISITS)
    write(folder / "adsl.yaml", SUBJECTS)
    write(
        folder / "project.yaml",
        '{yamaa: "1.0", type: project, adam: {specs: [advs.yaml, adsl.yaml]}}',
    )
    commit(folder, "Add the study")
    return folder / "advs.yaml"


def also_affects(folder, old, new):
    edit(study(folder), old, new)
    report = run(folder, "diff", ".", "--from", "HEAD", "--jobs", 1).stdout
    (line,) = report.splitlines()[6:]
    return set(line[:-2].rpartition(" | ")[2].split(", "))


def test_a_key_decides_which_records_merge(tmp_path):
    found = also_affects(tmp_path, "derivation: VS.DAY", "derivation: VS.WEEK")
    assert {"ADVS records", "ADVS.LAST", "ADSL.COUNT", "ADSL.TOTAL"} <= found
    assert {"ADSL.ID", "ADSL.DAY", "ADVS.ID", "ADVS.DONEFL"}.isdisjoint(found)


def test_a_filter_reaches_what_looks_at_other_records(tmp_path):
    found = also_affects(tmp_path, "VS.RES > 0", "VS.RES > 1")
    assert found == {
        *("ADVS records", "ADVS.LAST", "ADVS.NUMBER", "ADVS.LINE", "ADSL.COUNT", "ADSL.TOTAL")
    }


def test_a_key_of_the_final_sort_changes_the_order_and_no_value(tmp_path):
    assert also_affects(tmp_path, "DAY * 2", "DAY * -2") == {"the record order of ADVS"}


def test_history_names_the_variables_that_a_lookup_or_working_variable_is_behind(tmp_path):
    spec = study(tmp_path)
    edit(spec, "derivation: FINAL.VISIT", "derivation: FINAL.TWICE")
    commit(tmp_path, "Double")
    edit(spec, "SV.VISIT = 12", "SV.VISIT = 13")
    lookup, working, _ = (
        row["Description"] for row in sheets(tmp_path, ".", "ADVS")["Revision history"]
    )
    assert "DONEFL" in working and "SEEN" not in working
    assert all(name in lookup for name in ("DONEFL", "SEEN", "ALSO")) and "LAST" not in lookup


def test_a_comment_learns_of_a_change_behind_its_variable(tmp_path):
    spec = study(tmp_path)
    run(tmp_path, "export", "advs.yaml", "--format", "xlsx")
    book = load_workbook(tmp_path / "export/advs.xlsx", rich_text=True)
    column = [cell.value for cell in book["Mapping"][1]].index("Reviewer comment")
    for row in book["Mapping"].iter_rows():
        if row[1].value in ("DONEFL", "DOUBLE"):
            row[column].value = "Why?"
    book.save(tmp_path / "returned.xlsx")
    edit(spec, "SV.VISIT = 12", "SV.VISIT = 13")
    _, done, double = run(tmp_path, "comments", "returned.xlsx").stdout.split("\n\n")
    assert "Changed since" in done and "13" in done
    assert "Changed since" not in double


def test_only_a_stored_field_is_a_predecessor(tmp_path):
    study(tmp_path)
    origins = {
        row["Variable Name"]: row["Origin"] for row in sheets(tmp_path, ".", "ADVS")["Mapping"]
    }
    assert origins["DAY"] == "Predecessor (inferred)"
    assert {origins[name] for name in ("LINE", "ALSO", "SEEN")} == {"Derived (inferred)"}


def test_a_check_is_among_the_users(tmp_path):
    study(tmp_path)
    rows = sheets(tmp_path, ".", "ADVS")["Working variables"]
    assert {row["Variable Name"]: row["Used by"] for row in rows} == {
        "FINAL_VISIT": "DONEFL",
        "CHECKED": "Checks",
    }


def test_a_variable_that_reads_its_own_earlier_records_is_not_its_own_user(tmp_path):
    write(
        tmp_path / "spec.yaml",
        """\
        yamaa: "1.0"
        type: spec
        domain: ADX
        keys: [N]
        input: {IN: in.csv}
        intermediates: [{id: BEFORE, dataset: SELF, key: [N]}]
        rows:
          - {id: first, dataset: IN, derivations: {N: 1, W: 5}}
          - {id: second, dataset: IN, derivations: {N: 2, W: BEFORE.W}}
        output: {path: adx.csv, columns: [N, X]}
        columns:
          - {name: N, type: int, label: Number}
          - {name: W, type: int}
          - {name: X, type: int, label: Result, derivation: W + 1}
        """,
    )
    assert sheets(tmp_path)["Working variables"][0]["Used by"] == "X"


def test_a_linked_input_lists_the_fields_that_are_read(tmp_path):
    study(tmp_path)
    said = items(sheets(tmp_path, ".", "ADSL"))["Input ADVS"]
    assert "Read as integer: LAST." in said


def test_two_checks_allow_only_what_both_do(tmp_path):
    checks = (
        "verifications: [{allowed_values: {values: [a, b]}}, {allowed_values: {values: [b, c]}}]"
    )
    edit(study(tmp_path), "derivation: VS.ID}", f"derivation: VS.ID, {checks}}}")
    found = sheets(tmp_path, ".", "ADVS")
    assert found["Mapping"][0]["Codelist/Controlled Terms"] == '"b"'
    assert [row["Term"] for row in found["Codelists"]] == ["b"]


def test_a_constant_of_a_lookup_is_no_copy_of_a_field(tmp_path):
    study(tmp_path)
    assert run(tmp_path, "build", ".", "--jobs", 1).exit_code == 0
