"""What `yamaa-docs check` says that a submission still needs."""

import re

from tests.formats.test_study_workbook import make_study
from tests.helpers import SPEC, STUDY, run, write

CODELIST = "Variables with fixed values and no codelist"


def needs(folder, path):
    done = run(folder, "check", path)
    assert done.exit_code == 0, done.stderr
    return dict(re.findall(r"(?m)^  ([^:]+): (.*)", done.stdout.replace("\n    ", " ")))


def report(folder, spec):
    write(folder / "spec.yaml", spec + "model: ADaM\n")
    return needs(folder, "spec.yaml")


def with_columns(**rules):
    spec = SPEC.replace("[USUBJID, AGE, OLDFL]", f"[USUBJID, AGE, {', '.join(rules)}]")
    return spec + "".join(
        f"  - {{name: {name}, type: str, label: Label, derivation: {rule}}}\n"
        for name, rule in rules.items()
    )


def test_gaps_come_most_pressing_first_and_are_not_failures(tmp_path):
    assert list(report(tmp_path, SPEC).items()) == [
        ("Missing dataset metadata", "label, class, structure, repeating"),
        ("Variables whose origin is only inferred", "USUBJID, AGE, OLDFL"),
        (CODELIST, "OLDFL"),
        ("Variables with no length", "USUBJID, AGE, OLDFL"),
        ("Variables with no core", "USUBJID, AGE, OLDFL"),
    ]


def test_a_long_list_is_cut_short(tmp_path):
    found = report(tmp_path, with_columns(**dict.fromkeys("ABCDE", "DM.SEX")))
    assert found["Variables with no core"] == "USUBJID, AGE, A, B and 3 more"


def test_fixed_values_are_found_however_they_are_written(tmp_path):
    spec = with_columns(
        BAND="{case: [{when: AGE < 65, then: \"'A'\"}, {otherwise: \"'B'\"}]}",
        COPY="OLDFL",
        LAST="{locf: {source: BAND, window: {order_by: [AGE]}}}",
        TITLE="{str_template: 'Band {BAND}'}",
        ONE="\"'A'\"",
        FREE="{case: [{when: AGE < 65, then: DM.SEX}, {otherwise: ONE}]}",
    )
    assert report(tmp_path, spec)[CODELIST] == "BAND, COPY, LAST, TITLE"


def test_a_date_needs_no_length_and_a_working_variable_nothing(tmp_path):
    spec = SPEC.replace("[USUBJID, AGE, OLDFL]", "[USUBJID, OLDFL, ADT]")
    spec += "  - {name: ADT, type: date, label: Date, derivation: DM.DATE}\n"
    assert report(tmp_path, spec)["Variables with no length"] == "USUBJID, OLDFL"


def test_all_that_sas_transport_cannot_hold(tmp_path):
    spec = with_columns(ELDERLYFL="DM.A", _HIDE="DM.A", Age="DM.A").replace("ADSL", "ADSUBJECT")
    spec = spec.replace("label: Age", f'label: "{r"\u00e9" * 21}"')
    spec = spec.replace("DM.A}", "DM.A, verifications: [{max_length: {max: 201}}]}", 1)
    assert report(tmp_path, spec)["Unfit for SAS transport"].split("), ") == [
        "name over 8 characters, AGE (label over 40 bytes; label not ASCII; the same name as Age",
        "ELDERLYFL (name over 8 characters; length over 200",
        "_HIDE (name must be ASCII and start with a letter",
        "Age (the same name as AGE)",
    ]


ADVS = """\
yamaa: "1.0"
type: spec
domain: ADVS
keys: [USUBJID]
input: {SL: {path: adsl.csv, schema: adsl.yaml}}
output: {path: advs.csv, columns: [USUBJID, OLDFL]}
columns:
  - {name: USUBJID, type: str, label: Unique Subject Identifier, derivation: SL.USUBJID}
  - {name: STEP, type: str, derivation: SL.OLDFL}
  - {name: OLDFL, type: str, label: Old, derivation: STEP}
"""


def test_a_copy_through_a_working_variable_drifts_and_needs_the_codelist_too(tmp_path):
    make_study(tmp_path, adsl=SPEC, advs=ADVS)
    found = needs(tmp_path, "project.yaml")
    assert (
        "ADVS.OLDFL (label differs from ADSL.OLDFL)"
        in found["Copies that differ from their source"]
    )
    assert found[CODELIST] == "ADSL.OLDFL, ADVS.OLDFL"


def test_a_bare_project_and_accepted_origins(tmp_path):
    write(tmp_path / "adsl.yaml", SPEC)
    write(tmp_path / "project.yaml", 'yamaa: "1.0"\ntype: project\nadam: {specs: [adsl.yaml]}\n')
    found = needs(tmp_path, ".")
    assert found["Missing study metadata"].endswith("study protocol_name, ADaM standards")
    write(tmp_path / "yamaa-docs.yaml", "origins: inferred\n")
    assert found.keys() - needs(tmp_path, ".").keys() == {"Variables whose origin is only inferred"}


def test_our_study_lacks_at_most_codelists(tmp_path):
    assert set(needs(tmp_path, STUDY)) <= {CODELIST}
