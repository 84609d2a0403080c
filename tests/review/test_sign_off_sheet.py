"""Sign-off as sponsors do it: in the workbook, by e-mail, and by role."""

from datetime import date, datetime

import pytest

from tests.helpers import commit, copy, edit, git, items, run, sheets
from tests.history.cases import records
from tests.roundtrip.delivery import ONE, TWO, Copy, export, log, make_study, record
from yamaa_docs.review.dates import read_date

ROW = {"Reviewer": ONE, "Decision": "Approve", "Date": "2026-03-05"}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = make_study(tmp_path_factory.mktemp("study"), "roles: [Statistician, Data manager]\n")
    git(folder, "tag", "v1")
    export(folder)
    return folder


@pytest.fixture
def work(made, tmp_path):
    return copy(made, tmp_path / "work")


def filled(work, row="sign-off/statistician", **cells):
    return Copy(work / "export/t-1.xlsx").type("Sign-off", row, **ROW | cells)


def sign_from(work, copy, *flags):
    return run(work, "sign", "trial", "--from", copy.save(work / "signed.xlsx"), *flags)


def sign(work, name, verdict, *flags, path="trial/adsl.yaml"):
    return run(work, "sign", path, "--reviewer", name, "--decision", verdict, *flags)


def about(work):
    return items(sheets(work, "trial", "ADSL"))


def test_a_row_is_recorded_against_the_version_that_the_workbook_showed(work):
    signed = filled(work, Date=datetime(2026, 3, 5), Decision=" APPROVED ", Comment="Fine.")
    edit(work / "trial/adsl.yaml", ">= 65", ">= 75")
    commit(work, "Raise the age")
    said = sign_from(work, signed).stderr
    assert f"{ONE} (Statistician) signed version 1 (v1), digest" in said
    assert "no longer current" in said
    (stored,) = records(work)
    assert (stored["role"], stored["decided"][:10]) == ("Statistician", "2026-03-05")
    assert about(work)["Review status"] == "Changed since sign-off"
    assert sign_from(work, signed).stderr.startswith("Already recorded")
    said = record(work, work / "signed.xlsx")
    assert "Nothing new" in said and "sign PATH --from" in said


def test_a_rejection_is_typed_over_in_the_next_workbook(work):
    sign_from(work, filled(work, Decision="Reject", Comment="Use 75.", Date=None))
    assert about(work)["Review status"] == "Needs rework"
    export(work)
    again = Copy(work / "export/t-1.xlsx").type("Sign-off", ONE, Decision="Approve")
    assert sign_from(work, again).exit_code == 0
    assert about(work)["Review status"] == "In review"
    assert sorted(stored["comment"] for stored in records(work)) == ["", "Use 75."]
    assert list(log(work)) == ["Use 75."]


def test_one_added_row_can_sign_every_dataset(work):
    signed = filled(work, Dataset="All")
    signed.book["Sign-off"].append(["adsl, ADXX", None, None, "data manager", TWO, "approve"])
    assert sign_from(work, signed, "--date", "6 March 2026").exit_code == 0
    assert run(work, "check", "trial", "--approved").exit_code == 0
    assert {stored["decided"][:10] for stored in records(work)} == {"2026-03-05", "2026-03-06"}


@pytest.mark.parametrize(
    ("cells", "said"),
    [
        ({"Decision": "Aprove"}, '"Aprove" is not a decision. Write Approve or Reject'),
        ({"Decision": None}, "the row has no decision"),
        ({"Reviewer": None}, "the row names no Reviewer"),
        ({"Date": "05/03/2026"}, '"05/03/2026" could be 2026-03-05 or 2026-05-03'),
        ({"Date": "2999-01-01"}, '"2999-01-01" is in the future'),
        ({"Role": "Data manger"}, '"Data manger" is not one of the study\'s roles'),
        ({"Dataset": "ADAE"}, '"ADAE" is not a dataset of this workbook'),
        ({"Role": "Statistician", "Decision": "Reject"}, "another row gives this reviewer's opp"),
    ],
)
def test_one_unsound_row_records_none(work, cells, said):
    done = sign_from(work, filled(work).type("Sign-off", "sign-off/data manager", **ROW | cells))
    assert done.exit_code == 1 and f"signed.xlsx: Sign-off, row 3: {said}" in done.stderr
    assert not records(work)


def test_a_workbook_that_is_unsigned_or_of_another_study_is_refused(work):
    assert "no row of a Sign-off sheet" in sign_from(work, Copy(export(work))).stderr
    edit(work / "trial/project.yaml", "id: T-1", "id: T-2")
    assert "the workbook is of the study T-1" in sign_from(work, filled(work)).stderr
    assert not records(work)


@pytest.mark.parametrize(
    "text",
    [
        *("2026-03-25 00:00:00", "2026/3/25", "20260325", "25MAR2026", "25-Mar-26", "46106"),
        *("March 25th, 2026", "25.3.2026", "25/03/2026", "3/25/2026"),
    ],
)
def test_a_date_is_read_as_people_type_it(text):
    assert read_date(text) == date(2026, 3, 25)


def test_an_approval_by_e_mail_names_its_role_date_and_revision(work):
    edit(work / "trial/adsl.yaml", ">= 65", ">= 75")
    commit(work, "Raise the age")
    flags = ["--role", "statistician", "--date", "2026-03-05", "--at", "v1"]
    said = sign(work, ONE, "approve", *flags, path="trial").stderr.splitlines()
    assert ["no longer current" in line for line in said] == [True, False]
    assert sign(work, ONE, "approve", *flags).stderr.startswith("Already recorded")
    assert (
        f"{ONE} (Statistician) approved an earlier version (1)" in about(work)["Review decisions"]
    )
    assert 'does not know the revision "v9"' in sign(work, TWO, "approve", "--at", "v9").stderr
    git(work, "switch", "-c", "aside")
    edit(work / "trial/adsl.yaml", ">= 75", ">= 80")
    git(work, "commit", "-am", "Aside")
    git(work, "switch", "main")
    assert "nothing was signed" in sign(work, TWO, "approve", "--at", "aside").stderr
    assert len(records(work)) == 2


def test_each_role_must_approve_and_one_person_may_hold_two(work):
    assert "stands for none of" in sign(work, TWO, "approve").stderr
    sign(work, ONE, "reject", "--date", "2026-03-05")
    sign(work, ONE, "approve", "--role", "Statistician", "--date", "2026-03-05")
    found = about(work)
    assert found["Review status"] == "In review"
    assert found["Review decisions"].endswith("Still to approve this version: Data manager.")
    sign(work, ONE, "approve", "--role", "Data manager")
    assert about(work)["Review status"] == "Approved"
