"""A comment stays with its row, and learns of changes from facts alone.

The workbooks `checks-format-*.xlsx` were exported from `CHECKED`. Never refresh them.
"""

import openpyxl
import pytest

from tests.deliveries import release
from tests.helpers import ROOT, SPEC, STUDY, commit, copy, edit, run, write
from tests.roundtrip.test_comments import COMMENT, Review, comments
from yamaa_docs.prose import voice

RANGE = "      - range: {min: 18}\n"
YEARS = "  - {name: YEARS, type: int, label: Years, derivation: AGE + 1}\n"
CHECKED = SPEC.replace("DM.AGE\n", f"DM.AGE\n    verifications:\n{RANGE}{YEARS}")
CHECKED = CHECKED.replace("AGE >= 65", "YEARS >= 65")


def kept(number):
    """Comments on OLDFL, on the Dataset rows for records, an input and a convention, and on a check."""
    return ROOT / f"tests/data/workbooks/checks-format-{number}.xlsx"


def notes(found):
    return [lines[2:] for lines in found]


@pytest.fixture
def spec(tmp_path):
    return write(tmp_path / "spec.yaml", CHECKED)


@pytest.fixture
def reword(monkeypatch):
    words = voice.rule_words
    return lambda: monkeypatch.setattr(voice, "rule_words", lambda *given: ("So: ", *words(*given)))


@pytest.mark.parametrize("number", [1, 2, 3])
@pytest.mark.parametrize("has_history", [True, False])
def test_rows_of_every_format_are_found_after_a_check_is_inserted(
    tmp_path, spec, reword, number, has_history
):
    assert notes(comments(tmp_path, kept(number))) == [[]] * 5
    if has_history:
        commit(tmp_path, "Start")
    edit(spec, RANGE, f"      - range: {{max: 99}}\n{RANGE}")
    reword()
    found = comments(tmp_path, kept(number))
    assert [lines[0].split("  ")[1] for lines in found] == [
        f"spec.yaml:{line}" for line in (1, 6, 3, 23, 15)
    ]
    is_known = has_history or number == 3
    assert notes(found) == [[] if is_known else ["Changed since: the spec has changed."]] * 5


@pytest.mark.parametrize(("number", "has_history"), [(1, True), (2, True), (3, True), (3, False)])
def test_an_edited_check_and_a_change_behind_a_variable(tmp_path, spec, number, has_history):
    if has_history:
        commit(tmp_path, "Start")
    edit(spec, "min: 18", "min: 21")
    edit(spec, "AGE + 1", "AGE + 2")
    *others, (flag,), (check,) = notes(comments(tmp_path, kept(number)))
    assert others == [[]] * 3
    assert check.endswith("Check now reads: AGE, unless missing, must be at least 21.")
    assert "AGE + 2" in flag


def test_new_wording_is_no_part_of_a_new_label(tmp_path, spec, reword):
    review = Review(tmp_path, "spec.yaml")
    review.type("OLDFL", COMMENT, "Why?")
    edit(spec, "Elderly Flag", "Old Flag")
    edit(spec, "label: Years", "label: Age in Years")
    reword()
    assert notes(review.comments()) == [["Changed since: Variable Label now reads: Old Flag"]]


def test_no_two_rows_of_a_study_share_an_id(tmp_path):
    study = copy(STUDY, tmp_path / "demo-01")
    release(tmp_path, "v1")
    edit(study / "sdtm/ex.yaml", "label: Exposure", "label: Doses")
    edit(study / "sdtm/ex.yaml", "label: Dose", "label: The Dose")
    edit(study / "common/sdtm.yaml", "label: Study Identifier", "label: Study")
    for reviewer in ("Reviewer One", "Reviewer Two"):
        run(tmp_path, "sign", "demo-01", "--reviewer", reviewer, "--decision", "approve")
    book = openpyxl.load_workbook(Review(tmp_path, "demo-01").file)
    rows = [row for sheet in book.worksheets[1:] for row in sheet.values]
    ids = [row[-1] for row in rows if "/" in (row[-1] or "") and "(continued)" not in str(row)]
    assert len(set(ids)) == len(ids) > 200 and not any("#" in name for name in ids)
    assert {"EX/version/working/variable/STUDYID/label", "EX/sign-off/reviewer two"} <= set(ids)
