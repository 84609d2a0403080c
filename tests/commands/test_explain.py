"""`explain`: a value's reasons in the terminal, from a study's real data."""

import textwrap

import pytest
import yamaa

from tests.helpers import BENCHMARKS, ROOT, SPEC, STUDY, copy, run, run_process, tree, write

DM = "USUBJID,AGE,SEX,START,END\nS-1,70,F,2025-03-01,2025-03-14\nS-2,,X,2025-03-02,\n"
EX = "USUBJID,DAY,DOSE\nS-1,8,20\nS-1,1,10\nS-1,15,0\nS-3,1,5\n"


@pytest.fixture
def study(tmp_path):
    folder = copy(STUDY, tmp_path / "demo")
    copy(ROOT / "tests/data/demo-01", folder / "data/raw")
    return folder


def explained(folder, kind, rule, subject="S-1", more=""):
    write(folder / "dm.csv", DM)
    write(folder / "ex.csv", EX)
    spec = f"""\
        yamaa: "1.0"
        type: spec
        domain: ADSL
        keys: [USUBJID]
        base: DM
        input:
          DM: {{path: dm.csv, types: {{AGE: int, START: date, END: date}}}}
          EX: {{path: ex.csv, key: [USUBJID], types: {{DAY: int, DOSE: int}}}}
        output: {{path: adsl.csv, columns: [USUBJID, X]}}
        {more}
        columns:
          - {{name: USUBJID, type: str, label: Subject, derivation: DM.USUBJID}}
          - {{name: AGE, type: int, derivation: DM.AGE}}
          - {{name: X, type: {kind}, label: X, derivation: {rule}}}
        """
    write(folder / "spec.yaml", spec)
    done = run(folder, "explain", "spec.yaml", "X", "--where", f"USUBJID={subject}")
    assert done.exit_code == 0, done.stderr
    return done.stdout.partition("\n")[2].strip()


LADDER = """{case: [{when: AGE < 18, then: 1}, {when: AGE < 80, then: 2}, {otherwise: 3}]}"""
LAST_DOSE = "{source: {variable: EX.DOSE, filter: EX.DOSE > 0, order_by: [EX.DAY], keep: last}}"
CASES = {
    "formula": ("int", "AGE * 2 + 1", "S-1", """
        X = 141
          | AGE (70) × 2 + 1 = 141
          AGE = 70
            DM.AGE = 70  [dm.csv, record 1]"""),
    "branch": ("int", LADDER, "S-1", """
        X = 2
          | ✗ If AGE (70) < 18: 1
          | ✓ Else if AGE (70) < 80: 2
          AGE = 70
            DM.AGE = 70  [dm.csv, record 1]"""),
    "missing value": ("int", LADDER, "S-2", """
        X = 3
          | ✗ If AGE (missing) < 18: 1
          | ✗ Else if AGE (missing) < 80: 2
          | ✓ Otherwise: 3
          AGE = missing
            DM.AGE = missing  [dm.csv, record 2]"""),
    "recode": ("str", "{mapping: {source: DM.SEX, dict: {F: Female}, unmapped: Other}}", "S-2", """
        X = "Other"
          | DM.SEX ("X"), recoded:
          | ✓ Any other value: "Other"
          DM.SEX = "X"  [dm.csv, record 2]"""),
    "chosen record": ("int", LAST_DOSE, "S-1", """
        X = 20
          | Find the subject's last EX record by DAY, among those where DOSE > 0.
          | ✓ Found: DOSE (20)
          | Also read: USUBJID ("S-1").
          | Looked at records 1, 2, 3 of ex.csv.
          | Took record 1 of ex.csv.
          EX.DOSE = 20  [ex.csv, record 1]"""),
    "no record": ("int", LAST_DOSE, "S-2", """
        X = missing
          | Find the subject's last EX record by DAY, among those where DOSE > 0.
          | ✓ None found: missing
          | Also read: USUBJID ("S-2")."""),
    "fallback": ("date", "{impute: {type: date, source: DM.SEX, day: 1, invalid: null}}", "S-1", """
        X = missing
          | DM.SEX ("F") as a date, completed with day 1 if only the day is absent.
          | ✓ The text is not valid: missing
          DM.SEX = "F"  [dm.csv, record 1]"""),
    "conversion": ("int", "{value: DM.SEX, unconvertible: 0}", "S-1", """
        X = 0
          | DM.SEX ("F")
          | ✓ The result cannot be stored as an integer: 0
          DM.SEX = "F"  [dm.csv, record 1]"""),
    "window": ("int", "{row_number: {window: {order_by: [AGE], filter: AGE > 1}}}", "S-2", """
        X = missing
          | The position, from 1, among the records by AGE, among those where AGE > 1.
          | ✓ This record is not among those: missing
          | Also read: AGE (missing)."""),
    "summary": ("int", "{aggregate: {expr: SUM(EX.DOSE), filter: EX.DAY < 10}}", "S-1", """
        X = 30
          | The sum of EX.DOSE over the subject's EX records where DAY < 10. Missing values are skipped.
          | Also read: USUBJID ("S-1").
          | Looked at records 1, 2, 3 of ex.csv.
          | Took records 1, 2 of ex.csv.
          EX.DOSE = 20  [ex.csv, record 1]
          EX.DOSE = 10  [ex.csv, record 2]"""),
}  # fmt: skip


@pytest.mark.parametrize(("kind", "rule", "subject", "said"), CASES.values(), ids=CASES)
def test_each_kind_of_rule_shows_its_values(tmp_path, kind, rule, subject, said):
    assert explained(tmp_path, kind, rule, subject) == textwrap.dedent(said).strip()


def test_a_lookup_that_would_stop_the_run_is_not_read_outside_its_branch(tmp_path):
    rule = "{case: [{when: AGE IS NULL, then: EX.DOSE}, {otherwise: 0}]}"
    assert "✓ Otherwise: 0" in explained(tmp_path, "int", rule)


def test_a_substitute_for_no_record_is_not_taken_for_a_record(tmp_path):
    lookup = "intermediates: [{id: L, dataset: EX, key: [USUBJID], filter: EX.DAY = 1, absent: 1}]"
    assert "✓ None found: 1" in explained(tmp_path, "int", "L.DOSE", "S-2", lookup)


def test_an_odm_item_is_found_in_a_table_too(tmp_path):
    levels = "StudyOID,MetaDataVersionOID,SubjectKey,StudyEventOID,StudyEventRepeatKey,FormOID,FormRepeatKey,ItemGroupOID"
    rows = [f"S,1,101,E,,F,,G,{n},{item}" for n in (1, 2) for item in (f"TERM,t{n}", f"SEV,s{n}")]
    write(tmp_path / "odm.csv", "\n".join([f"{levels},ItemGroupRepeatKey,ItemOID,Value", *rows]))
    spec = """\
        yamaa: "1.0"
        type: spec
        domain: AE
        keys: [TERM]
        input: {ODM: odm.csv}
        output: {path: ae.csv, columns: [TERM, SEV]}
        rows: [{id: event, filter: ODM.ItemOID = 'TERM', derivations: {TERM: ODM.Value, SEV: {odm: ODM.SEV}}}]
        columns: [{name: TERM, type: str, label: T}, {name: SEV, type: str, label: S}]
        """
    write(tmp_path / "spec.yaml", spec)
    done = run(tmp_path, "explain", ".", "SEV", "--where", "TERM=t2")
    assert 'ODM.Value = "s2"  [odm.csv, record 4]' in done.stdout, done.stderr


def test_a_trace_crosses_datasets_to_the_raw_file_and_leaves_no_data_behind(study, tmp_path):
    (temporary := tmp_path / "temporary").mkdir()
    before = tree(study)
    words = "explain", ".", "trtdurd", "--where", "usubjid=DEMO-01-101"
    done = run_process(study, *words, env=dict.fromkeys(("TMPDIR", "TEMP"), str(temporary)))
    assert "from TRTSDT (2026-03-02) to TRTEDT (2026-03-30)" in done.stdout
    assert "DM.RFENDTC = 2026-03-30  [DM, record 1]" in done.stdout
    assert 'RAW.DATE = "2026-03-30"  [data/raw/dosing.csv, record 2]' in done.stdout
    added = {name: content for name, content in tree(study).items() if name not in before}
    assert all(name.startswith(".cache/") for name in added)
    assert not any(
        b"DEMO-01-101" in content or b"2026-03-30" in content for content in added.values()
    )
    assert not [*temporary.iterdir()]


def test_several_matches_show_the_first_few_and_a_count(study):
    said = run(study, "explain", ".", "ADVS.CHG").stdout
    assert said.count("ADVS, record ") == said.count("\nCHG = ") + said.count("[ADVS, record ") > 2
    assert said.splitlines()[-1].startswith("These are the first 3 of ")


def test_a_saved_dataset_stands_in_for_raw_data_that_is_absent(study):
    for section in ("sdtm", "adam"):
        (study / "data" / section).mkdir()
    yamaa.project(study / "project.yaml").run().save()
    (study / "data/raw/subjects.csv").unlink()
    done = run(study, "explain", ".", "ADSL.AGE", "--where", "USUBJID=DEMO-01-101")
    assert "[data/sdtm/dm.csv, record 1]" in done.stdout, done.stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("AGE", "2 datasets have AGE. Name one: DM.AGE, ADSL.AGE."),
        ("ADSL.AGEE", "AGEE is not a variable of ADSL. Did you mean AGE"),
        ("ADXX.AGE", "ADXX is not a dataset here."),
        ("ADSL.AGE --where SUBJECT=1", "SUBJECT is not an output variable of ADSL."),
        ("ADSL.AGE --where USUBJID=101", "has USUBJID = 101. Did you mean DEMO-01-101?"),
        ("ADSL.AGE --where AGE=200", "no ADSL record has AGE = 200. Its records are: One for"),
        ("ADSL.AGE --where USUBJID", "Write each --where as NAME=VALUE"),
    ],
)
def test_a_question_with_no_answer_says_why(study, words, message):
    done = run(study, "explain", ".", *words.split())
    assert done.exit_code and message in done.stderr


def test_absent_data_is_named(study):
    (study / "data/raw/dosing.csv").unlink()
    done = run(study, "explain", ".", "ADSL.AGE")
    assert "data/raw/dosing.csv: ADSL needs this data file, which is absent." in done.stderr


def test_a_run_that_fails_gives_the_engines_reason(tmp_path):
    write(tmp_path / "spec.yaml", SPEC)
    write(tmp_path / "input/dm.csv", "USUBJID,AGE\nS-1,old\n")
    done = run(tmp_path, "explain", ".", "OLDFL")
    assert done.exit_code == 1 and "field AGE of input DM" in done.stderr


def test_project_code_runs_only_when_asked(tmp_path):
    folder = copy(BENCHMARKS / "adam-adlb-clearance-function", tmp_path / "b")
    assert "add --run-project-code" in run(folder, "explain", ".", "AVAL").stderr
    done = run(folder, "explain", ".", "AVAL", "--where", "AVAL=90", "--run-project-code")
    assert "ADSL.WEIGHTBL (72)" in done.stdout
