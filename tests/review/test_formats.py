"""An approval covers the same in either record format, as far as history can tell.

`tests/data/format-1` was written by the first release. Never refresh it or `format-2`.
"""

import hashlib
import json
import shutil

import pytest

from tests.helpers import commit, copy, edit, git, items, run, sheets, write
from tests.history.cases import frozen, history, record_files, statuses
from yamaa_docs.spec.definition import digest_of

ADSL, ADVS, MISTAKE = "trial/adsl.yaml", "trial/advs.yaml", "mistake"
APPROVED = dict.fromkeys([ADSL, ADVS, MISTAKE], "Approved")
LAPSED, LATER = "Changed since sign-off", "2026-04-01T12:00:00+00:00"
UNSEEN_EDITS = [
    (ADSL, "trial/sums.py", "2 * x", "3 * x"),
    (ADSL, ADSL, "../data/dm.csv", "../../data/dm.csv"),
    (MISTAKE, "mistake/spec.yaml", "AGE >= >=", "AGE <= <="),
]


@pytest.fixture(params=[1, 2], ids=["first format", "second format"])
def number(request):
    return request.param


@pytest.fixture
def signed(tmp_path, number):
    work = frozen(tmp_path, number)
    commit(work, "Sign")
    return work


@pytest.fixture
def unsigned(tmp_path, number):
    work = frozen(tmp_path, number)
    for folder in list(work.rglob("signoffs")):
        shutil.rmtree(folder)
    commit(work, "Add the specs")
    return work


def record_reviews(work):
    for path, name in [("trial", "adsl"), ("trial", "advs"), ("mistake", "mistake")]:
        assert run(work, "sign", path, "--from", f"reviews/{name}.json").exit_code == 0


def test_approvals_stand_with_history_and_without(tmp_path, number):
    work = frozen(tmp_path, number)
    assert statuses(work) == APPROVED
    said = items(sheets(work, ADSL))["Review decisions"]
    assert ("does not cover the code" in said) == (number == 1)
    commit(work, "Sign")
    assert statuses(work) == APPROVED
    assert "does not cover the code" not in items(sheets(work, ADSL))["Review decisions"]
    git(tmp_path, "clone", "--depth=1", work.as_uri(), "shallow")
    assert statuses(tmp_path / "shallow") == APPROVED


@pytest.mark.parametrize(("subject", "file", "old", "new"), UNSEEN_EDITS)
def test_an_edit_that_the_first_format_missed_ends_the_approval(signed, subject, file, old, new):
    edit(signed / file, old, new)
    assert statuses(signed) == APPROVED | {subject: LAPSED}
    commit(signed, "Edit")
    assert statuses(signed) == APPROVED | {subject: LAPSED}
    edit(signed / file, new, old)
    assert statuses(signed) == APPROVED


def test_an_edit_before_the_decision_is_part_of_what_was_approved(tmp_path):
    work = frozen(tmp_path, 1)
    edit(work / "trial/sums.py", "2 * x", "x")
    git(work, "init", "-b", "main")
    git(work, "add", ":!*signoffs*")
    git(work, "commit", "-m", "Start")
    edit(work / "trial/sums.py", "return x", "return 2 * x")
    commit(work, "Correct the code, and sign", date=LATER)
    assert [row["Reviewer"] for row in history(work, ADSL)] == ["Reviewer One", ""]


def test_a_review_recorded_late_is_of_the_code_that_was_reviewed(unsigned):
    edit(unsigned / "trial/sums.py", "2 * x", "3 * x")
    commit(unsigned, "Triple it", date=LATER)
    record_reviews(unsigned)
    assert [row["Reviewer"] for row in history(unsigned, ADSL)] == ["", "Reviewer One"]
    assert "TWICE" not in items(sheets(unsigned, ADVS)).get("Inputs changed since sign-off", "")


def test_a_review_is_recorded_once_whichever_release_recorded_it(signed):
    before = record_files(signed)
    for name in ("adsl", "advs"):
        done = run(signed, "sign", "trial", "--from", f"reviews/{name}.json")
        assert done.stderr.startswith("Already recorded")
    assert record_files(signed) == before


def test_frozen_reviews_approve_what_they_approved(unsigned, number):
    if number == 1:
        write(unsigned / "mistake/input/desktop.ini", "[.ShellClassInfo]\n")
    record_reviews(unsigned)
    assert statuses(unsigned) == APPROVED


@pytest.mark.parametrize("new_id", ["TRIAL-A", "TRIAL-B"])
def test_a_copied_folder_starts_unreviewed(signed, new_id):
    edit(copy(signed / "trial", signed / "next") / "project.yaml", "TRIAL-A", new_id)
    copy(signed / "mistake", signed / "another")
    copies = dict.fromkeys(["next/adsl.yaml", "next/advs.yaml", "another"], "Not reviewed")
    assert statuses(signed) == APPROVED | copies
    commit(signed, "Copy")
    assert statuses(signed) == APPROVED | copies
    assert statuses(signed, "another") == {"another": "Not reviewed"}


def test_a_copy_that_is_committed_with_the_records_starts_unreviewed(tmp_path, unsigned, number):
    for name in ("trial", "mistake"):
        copy(frozen(tmp_path / name, number) / name / "signoffs", unsigned / name / "signoffs")
    copy(unsigned / "trial", unsigned / "next")
    commit(unsigned, "Sign and copy")
    assert set(statuses(unsigned, "next").values()) == {"Not reviewed"}
    assert set(statuses(unsigned, "trial").values()) == {"Approved"}


def test_another_study_takes_neither_records_nor_reviews(signed):
    edit(signed / "trial/project.yaml", "TRIAL-A", "TRIAL-B")
    assert set(statuses(signed, "trial").values()) == {"Not reviewed"}
    done = run(signed, "sign", "trial", "--from", "reviews/adsl.json")
    assert done.exit_code == 1 and "which PATH does not hold" in done.stderr


def test_a_study_that_moves_away_from_its_data_keeps_its_approvals(signed):
    (signed / "studies").mkdir()
    git(signed, "mv", "trial", "mistake", "studies")
    for spec in (ADSL, ADVS):
        edit(signed / "studies" / spec, "../data", "../../data")
    commit(signed, "Move")
    assert statuses(signed) == {f"studies/{name}": status for name, status in APPROVED.items()}
    assert len(history(signed, f"studies/{ADSL}")) == 1
    assert "Inputs changed since sign-off" not in items(sheets(signed, f"studies/{ADVS}"))
    assert "Nothing changed" in run(signed, "diff", "studies/trial", "--from", "HEAD~").stdout
    edit(signed / "studies" / ADSL, "../../data", "../data")
    assert statuses(signed)[f"studies/{ADSL}"] == LAPSED


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("DM.AGE}", "DM.YEARS}", "the rules of ADSL have changed. That can change AGE and OLDFL."),
        ("type: str, label: Sex", "type: int, label: Sex", "no variable of this dataset."),
        ("label: Sex", "label: Gender", None),
    ],
)
def test_an_approval_outlives_its_inputs_changes_and_says_what_they_reach(signed, old, new, said):
    edit(signed / ADSL, old, new)
    commit(signed, "Edit ADSL", date=LATER)
    about = items(sheets(signed, ADVS))
    assert about["Review status"] == "Approved"
    words = about.get("Inputs changed since sign-off")
    assert words.endswith(said) if said else words is None
    assert len(history(signed, ADVS)) == 1


def test_a_frozen_workbook_is_read_whole(tmp_path, number):
    done = run(frozen(tmp_path, number), "comments", "returned.xlsx")
    assert [line.strip() for line in done.stdout.splitlines() if line] == [
        "returned.xlsx: 2 comments",
        "ADSL.AGE  trial/adsl.yaml:11  [ADSL, row 6]",
        "Reviewer comment: At consent?",
        "ADSL version working  trial/adsl.yaml:4  [Change log, row 2]",
        "Reviewer comment: Commit this.",
    ]


def test_a_field_that_a_later_release_adds_is_passed_over(tmp_path):
    work = frozen(tmp_path, 2)
    for file in [*record_files(work), work / "reviews/adsl.json"]:
        file.write_text(json.dumps(json.loads(file.read_text()) | {"role": "Statistician"}))
    assert statuses(work) == APPROVED
    assert run(work, "sign", "trial", "--from", "reviews/adsl.json").exit_code == 0


@pytest.mark.parametrize("is_ignored", [False, True])
def test_a_first_format_review_of_a_file_that_is_no_longer_covered_stands(tmp_path, is_ignored):
    work = frozen(tmp_path, 1)
    (file,) = (work / "mistake/signoffs").iterdir()
    record = json.loads(file.read_text())
    file.unlink()
    del record["signed"]["input/desktop.ini"]
    for name in ("input/spare.csv", "expected/old.csv"):
        write(work / "mistake" / name, "AGE\n70\n")
        record["signed"][name] = hashlib.sha256(b"AGE\n70").hexdigest()
    record["digest"] = digest_of(record["signed"])
    write(work / ".gitignore", "spare.csv\nold.csv\n" if is_ignored else "")
    review = json.loads((work / "reviews/mistake.json").read_text())
    review["benchmark"]["digest"] = record["digest"]
    write(work / "reviews/mistake.json", json.dumps(review))
    commit(work, "Add the specs")
    assert run(work, "sign", "mistake", "--from", "reviews/mistake.json").exit_code == 0
    assert statuses(work)[MISTAKE] == "Approved"
    shutil.rmtree(file.parent)
    write(file, json.dumps(record))
    assert statuses(work)[MISTAKE] == "Approved"
    edit(work / "mistake/input/dm.csv", "\n", "\nS-9,1\n")
    assert statuses(work)[MISTAKE] == LAPSED
