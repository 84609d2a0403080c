"""What `yamaa-docs check` says is declared, inferred, missing or too long."""

from tests.helpers import SPEC, STUDY, run, write


def report(folder, spec):
    write(folder / "spec.yaml", spec + "model: ADaM\n")
    done = run(folder, "check", "spec.yaml")
    assert done.exit_code == 0, done.stderr
    return [line.strip() for line in done.stdout.splitlines()[1:]]


def test_gaps_are_listed_and_are_not_failures(tmp_path):
    assert report(tmp_path, SPEC) == [
        "label: 3 declared",
        "length: 0 declared; missing for USUBJID, AGE, OLDFL",
        "core: 0 declared; missing for USUBJID, AGE, OLDFL",
        "origin: 0 declared; inferred for USUBJID, AGE, OLDFL",
        "codelist: 0 declared; missing for OLDFL",
    ]


def test_declared_metadata_and_allowed_values(tmp_path):
    given = "    submission: {length: 1, core: Req, origins: [{type: Derived}], method: Flagged.}\n"
    checked = "    verifications:\n      - allowed_values: {values: ['Y']}\n"
    assert report(tmp_path, SPEC + given + checked)[1:] == [
        "length: 1 declared; missing for USUBJID, AGE",
        "core: 1 declared; missing for USUBJID, AGE",
        "origin: 1 declared; inferred for USUBJID, AGE",
        "codelist: 0 declared; inferred for OLDFL",
    ]


def test_a_date_needs_no_length_and_a_working_variable_nothing(tmp_path):
    spec = SPEC.replace("[USUBJID, AGE, OLDFL]", "[USUBJID, OLDFL, ADT]")
    spec += "  - {name: ADT, type: date, label: Date, derivation: DM.DATE}\n"
    assert "length: 0 declared; missing for USUBJID, OLDFL" in report(tmp_path, spec)


def test_what_is_too_long_for_sas_transport(tmp_path):
    spec = SPEC.replace("OLDFL", "ELDERLYFL").replace("domain: ADSL", "domain: ADSUBJECT")
    spec = spec.replace("label: Age", f'label: "{r"\u00e9" * 21}"').replace(
        "Elderly Flag", "x" * 40
    )
    lines = report(tmp_path, spec + "    verifications: [{max_length: {max: 201}}]\n")
    assert [line.partition("transport: ")[2] for line in lines if "transport" in line] == [
        "The dataset: the name is longer than 8 characters.",
        "AGE: the label is longer than 40 bytes.",
        "ELDERLYFL: the name is longer than 8 characters.",
        "ELDERLYFL: the length is more than 200.",
    ]


def test_our_study_declares_every_label_length_core_and_origin(tmp_path):
    lines = [line.strip() for line in run(tmp_path, "check", STUDY).stdout.splitlines()]
    stated = [line for line in lines if line.startswith(("label", "length", "core", "origin"))]
    assert len(stated) == 4 * 8
    assert all(line.endswith(" declared") for line in stated)
