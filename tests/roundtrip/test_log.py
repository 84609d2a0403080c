"""The comment log: what is recorded from a returned workbook, and where it then shows."""

import json
import shutil

import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

from tests.helpers import ROOT, SPEC, commit, copy, edit, git, run, sheets, tree, write
from tests.roundtrip.delivery import (
    COMMENT,
    LEAD,
    LOG,
    ONE,
    RULE,
    TWO,
    Copy,
    export,
    log,
    make_study,
    record,
    reply,
    statuses,
    undated,
)
from yamaa_docs.review import threads

FROZEN = ROOT / "tests/data/comment-log-1"


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """A study with its first workbook, and a copy in which two comments on AGE are answered."""
    fresh = make_study(tmp_path_factory.mktemp("fresh"))
    export(fresh)
    later = copy(fresh, tmp_path_factory.mktemp("later") / "work")
    one = sent(later).type("ADSL", "AGE", comment="In years?", Response="Yes.")
    record(later, one.type("ADSL", "OLDFL", comment="Use 75.").save(later / "one.xlsx"))
    two = sent(later).type("ADSL", "AGE", comment="At consent?", Response="It is.")
    record(later, two.save(later / "two.xlsx"), TWO)
    commit(later, "Record the comments")
    export(later)
    return fresh, later


@pytest.fixture
def work(made, tmp_path):
    return copy(made[0], tmp_path / "work")


@pytest.fixture
def later(made, tmp_path):
    return copy(made[1], tmp_path / "work")


def sent(folder):
    return Copy(folder / "export/t-1.xlsx")


def back(folder, copy, reviewer=ONE, exit_code=0):
    return record(folder, copy.save(folder / "back.xlsx"), reviewer, exit_code)


def test_each_kind_of_remark_on_any_sheet_is_a_thread(work):
    one = sent(work).type("ADSL", "AGE", rule="Age at consent.", comment="See the SAP.")
    struck = TextBlock(InlineFont(strike=True), "Elderly")
    one.type("ADXX", "OLDFL", **{"Variable Label": CellRichText(struck, " Flag")})
    one.type("Dataset", "dataset/keys", comment="Add STUDYID.")
    one.rows("Conventions")[0][COMMENT].value = "Agreed."
    one.book["Cover"]["D2"] = "Wrong protocol."
    one.book["ADSL"].append([None, "SEX", "Sex"])
    back(work, one)
    convention = one.rows("Conventions")[0]["Convention"].value
    assert {text: row["Applies to"] for text, row in log(work).items()} == {
        f"Proposed change to {RULE}: Age at consent.": "ADSL.AGE",
        "See the SAP.": "ADSL.AGE",
        "Struck through in Variable Label: Elderly": "ADXX.OLDFL",
        "Add STUDYID.": "ADSL Dataset: Keys",
        "Agreed.": f"Convention: {convention}",
        "Added under column D: Wrong protocol.": "Cover",
        "A row was added: Variable Name: SEX; Variable Label: Sex": "ADSL.SEX",
    }
    assert "Agreed." in sent(work).rows("Conventions")[0][COMMENT].value
    assert record(work, export(work)) == "Nothing new to record.\n"
    assert run(work, "comments", "export/t-1.xlsx").stdout.endswith(": 0 comments\n")


def test_a_copy_that_is_passed_on_adds_only_what_each_person_wrote(work):
    passed = sent(work).type("ADSL", "AGE", comment="In years?", Status="Open")
    back(work, passed, ONE)
    back(work, passed.type("ADSL", "AGE", comment="+\nAnd at consent?"), TWO)
    back(work, passed.type("ADSL", "AGE", Response="Yes to both."), LEAD)
    assert [(r["By"], undated(r["Response"]), r["Status"]) for r in log(work).values()] == [
        (ONE, f"{LEAD}: Yes to both.", "Answered"),
        (TWO, f"{LEAD}: Yes to both.", "Answered"),
    ]
    back(work, passed.type("ADSL", "AGE", Status="Closed"), LEAD)
    reply(work, log(work)["In years?"]["ID"], "--text", "Not so.", author=ONE)
    assert back(work, passed, LEAD).startswith("Nothing new to record.")
    assert statuses(work) == {"In years?": "Open", "And at consent?": "Closed"}


@pytest.mark.parametrize("on_branches", [False, True])
def test_the_same_words_from_two_people_name_both(work, on_branches):
    for name, more in ((ONE, "Use 75."), (TWO, "Use 80.")):
        if on_branches:
            git(work, "switch", "-c", name[-3:], "main")
        own = sent(work).type("ADSL", "AGE", comment="Agreed.").type("ADSL", "OLDFL", comment=more)
        back(work, own, name)
        commit(work, "Record")
    if on_branches:
        git(work, "merge", "One")
    assert back(work, own, TWO) == "Nothing new to record.\n"
    back(work, own.type("ADSL", "OLDFL", Response="No."), LEAD)
    both = f"{ONE} (also sent by {TWO})"
    by = {text: row["By"] for text, row in log(work).items()}
    assert by == {"Agreed.": both, "Use 75.": ONE, "Use 80.": TWO}
    for name in (ONE, TWO):
        back(work, sent(work).type(LOG, "Use 75.", Response="Yes."), name)
    assert undated(log(work)["Use 75."]["Response"]) == f"{both}: Yes."


def test_a_passed_on_copy_is_known_by_holding_all_that_its_last_holder_wrote(work):
    passed = sent(work).type("ADSL", "AGE", comment="Is this in whole years?")
    back(work, passed.type("ADSL", "OLDFL", comment="Use 75, as in the SAP."), ONE)
    back(work, passed.type("ADXX", "AGE", comment="Not needed."), TWO)
    assert [row["By"] for row in log(work).values()] == [ONE, ONE, TWO]


def test_branches_that_record_the_same_workbook_merge_into_one_thread(work):
    file = sent(work).type("ADSL", "AGE", comment="In years?").save(work / "back.xlsx")
    for branch in ("first", "second"):
        git(work, "switch", "-c", branch, "main")
        record(work, file)
        reply(work, identity := log(work)["In years?"]["ID"], "--text", f"From the {branch}.")
        commit(work, "Record")
    git(work, "merge", "first")
    (row,) = log(work).values()
    assert row["ID"] == identity
    assert undated(row["Response"]) == f"{LEAD}: From the first.\n{LEAD}: From the second."


def test_a_later_thread_whose_short_id_is_taken_gets_a_longer_one(work, monkeypatch):
    monkeypatch.setattr(threads, "_SHORT", 0)
    back(work, sent(work).type("ADSL", "AGE", comment="One.").type("ADSL", "OLDFL", comment="Two."))
    assert [len(row["ID"]) for row in log(work).values()] == [5, 6]


def test_a_workbook_recorded_after_the_spec_moved_on_says_what_became_of_each_row(work):
    one = sent(work)
    for name in ("USUBJID", "AGE", "OLDFL"):
        one.type("ADSL", name, comment=name)
    edit(work / "trial/adsl.yaml", ">= 65", ">= 75")
    edit(work / "trial/adsl.yaml", "label: Age", "label: Age in Years")
    edit(work / "trial/project.yaml", ", adxx.yaml", "")
    (work / "trial/adxx.yaml").unlink()
    back(work, one.type("ADXX", "AGE", comment="Gone?"))
    assert [row["Comment"] for row in log(work).values()] == [
        "USUBJID",
        "AGE\n[Its metadata has changed since.]",
        "OLDFL\n[The rule has changed since.]",
        "Gone?\n[The dataset is no longer in the study.]",
    ]
    back(work, sent(work).type(LOG, "Gone?", Status="Closed"))
    assert "3 open, 1 closed" in run(work, "check", "trial").stdout


def test_threads_follow_a_moved_spec_and_stay_behind_when_the_study_is_copied(later):
    before = statuses(later)
    (later / "trial/adam").mkdir()
    (later / "trial/adsl.yaml").rename(later / "trial/adam/subjects.yaml")
    edit(later / "trial/project.yaml", "adsl.yaml", "adam/subjects.yaml")
    assert statuses(later) == before
    assert len(sheets(later, "trial/adam/subjects.yaml")[LOG]) == 3
    copy(later / "trial", later / "next")
    assert LOG not in sheets(later, "next", "ADSL")


def test_a_reply_goes_to_the_thread_that_it_is_under_or_that_it_names(later):
    consent = log(later)["At consent?"]["ID"]
    one = sent(later).type("ADSL", "OLDFL", comment="+\nOr 80.")
    one.type("ADSL", "AGE", Response=f"+\n{consent.lower()}: I agree.", comment="+\nAnd the unit?")
    back(later, one)
    found = log(later)
    assert undated(found["Use 75."]["Response"]) == f"{ONE}: Or 80."
    assert undated(found["At consent?"]["Response"]).endswith(f"\n{ONE}: I agree.")
    assert found["And the unit?"]["Applies to"] == "ADSL.AGE"
    assert "agree" not in found["In years?"]["Response"]


def test_words_typed_on_after_one_threads_line_are_for_that_thread_alone(later):
    back(later, sent(later).type("ADSL", "AGE", Response="+ Which consent?"), TWO)
    assert statuses(later) == {"In years?": "Answered", "Use 75.": "Open", "At consent?": "Open"}
    assert undated(log(later)["At consent?"]["Response"]).endswith(f"\n{TWO}: Which consent?")


def test_one_of_a_rows_threads_is_closed_by_its_line_and_all_by_the_whole_cell(later):
    one, two = sent(later), sent(later)
    cell = one.row("ADSL", "AGE")["Status"]
    cell.value = cell.value.replace("Answered", "Closed", 1)
    back(later, one)
    assert list(statuses(later).values()) == ["Closed", "Open", "Answered"]
    back(later, two.type("ADSL", "AGE", Status="Resolved"), TWO)
    assert list(statuses(later).values()) == ["Closed", "Open", "Closed"]
    # The same words in a later round are a new comment.
    back(later, sent(later).type("ADSL", "AGE", comment="In years?"))
    assert "2 open, 2 closed" in run(later, "check", "trial").stdout


def test_a_copy_cannot_close_a_thread_over_an_objection_that_it_did_not_show(later):
    one, two = sent(later), sent(later)
    back(later, one.type(LOG, "In years?", Response="+\nThe CRF has months."))
    said = back(later, two.type(LOG, "In years?", Status="Closed"), TWO)
    assert f"is not closed, since {ONE} has written" in said
    assert statuses(later)["In years?"] == "Open"


def test_a_thread_is_answered_on_one_sheet_and_closed_on_another(later):
    one = sent(later).type("ADSL", "OLDFL", Status="Closed")
    back(later, one.type(LOG, "Use 75.", Comment="+\nNever mind."))
    row = log(later)["Use 75."]
    assert undated(row["Response"]) == f"{ONE}: Never mind.\nClosed by {ONE}."
    assert row["Status"] == "Closed"


def test_a_row_added_to_the_comment_log_is_a_thread_on_the_variable_that_it_names(later):
    one = sent(later)
    one.book[LOG].append(["4", "adxx.age", None, ONE, "Drop it."])
    back(later, one)
    assert log(later)["Drop it."]["Applies to"] == "ADXX.AGE"
    assert sent(later).row("ADXX", "AGE")["Status"].value == "Open"


@pytest.mark.parametrize(
    ("tab", "row", "cells", "said"),
    [
        ("ADSL", "OLDFL", {"Status": "Clsoed"}, 'ADSL, row 6: "Clsoed" is not a status'),
        ("ADSL", "AGE", {"Response": "+\nADSL-ZZZZ Fine."}, "no comment has the ID ADSL-ZZZZ"),
        (LOG, "Use 75.", {"ID": "7", "Status": "Closed"}, "no comment has the ID 7"),
    ],
)
def test_one_unsound_row_records_nothing_of_any_workbook(later, tab, row, cells, said):
    before = tree(later / "trial")
    sound = sent(later).type("ADXX", "AGE", comment="Fine.").save(later / "sound.xlsx")
    unsound = sent(later).type(tab, row, **cells).save(later / "unsound.xlsx")
    done = run(later, "comments", sound, unsound, "--record", "--reviewer", ONE)
    assert done.exit_code == 1 and said in done.stderr and "Nothing was recorded" in done.stderr
    assert tree(later / "trial") == before


def test_workbooks_that_cannot_be_placed_are_refused(later):
    assert "not a readable .xlsx" in record(later, write(later / "x.xlsx", b"PK"), exit_code=1)
    stripped = sent(later)
    stripped.book["ADSL"].delete_cols(stripped.row("ADSL", "AGE")["Row ID"].column - 1)
    assert "the hidden Row check is gone" in back(later, stripped, exit_code=1)
    one = sent(later).type("ADSL", "OLDFL", Status="Closed")
    shutil.rmtree(later / "trial/comment-log")
    assert "is not in the log here" in back(later, one, exit_code=1)
    edit(later / "trial/project.yaml", "id: T-1", "id: T-2")
    assert "of another study" in back(later, one, exit_code=1)
    assert not (later / "trial/comment-log").exists()


def test_reply_takes_a_spoken_id_and_refuses_an_unknown_one(later):
    identity = log(later)["Use 75."]["ID"]
    assert "Answered" in reply(later, identity[-4:].lower(), "--text", "Done.")
    assert reply(later, identity, "--text", "Done.").startswith("Already recorded")
    assert "Closed" in reply(later, identity, "--close", author=ONE)
    done = run(later, "reply", "trial", identity[:-1] + "0", "--author", LEAD, "--close")
    assert done.exit_code == 1 and f"Did you mean {identity}?" in done.stderr


def test_a_damaged_or_newer_file_is_named_and_stops_recording(later):
    file = next((later / "trial/comment-log").iterdir())
    stored = json.loads(file.read_text())
    for text, said in [
        ("<<<<<<<", "it is not valid JSON"),
        (json.dumps(stored | {"messages": [{}]}), "a field is missing"),
        (json.dumps(stored | {"format": 99}), "Upgrade yamaa-docs"),
    ]:
        write(file, text)
        assert said in record(later, later / "two.xlsx", exit_code=1)
    assert file.name in run(later, "check", "trial").stderr


def test_a_rebuild_shows_new_threads_as_text_beside_their_variable(work):
    def page(name):
        assert run(work, "build", "trial").exit_code == 0
        return (work / "site/specs/t-1" / name / "index.html").read_text("utf-8")

    assert "yd-thread" not in page("adsl")
    one = sent(work).type("ADSL", "AGE", comment="=1+1 <b>{{ x }}</b>")
    one.row("ADSL", "AGE")[COMMENT].data_type = "s"
    one.book["Cover"]["D2"] = "Wrong protocol."
    back(work, one)
    row = page("adsl").partition('<tr id="var-AGE">')[2].partition("</tr>")[0]
    assert "=1+1 &lt;b&gt;&#123;&#123; x }}&lt;/b&gt;" in row
    assert "<dd>2 open</dd>" in (overview := page("")) and "Wrong protocol." in overview
    built = Copy(work / "site/specs/t-1/t-1.xlsx")
    assert built.row(LOG, "=1+1")["Comment"].data_type == "s"


def test_a_comment_on_a_variable_that_templates_set_leads_to_their_rules(tmp_path):
    rows = "".join(
        f"  - id: {name}\n    filter: DM.AGE {test}\n    derivations:\n      OLDFL: \"'{name}'\"\n"
        for name, test in (("old", ">= 65"), ("young", "< 65"))
    )
    write(
        tmp_path / "spec.yaml",
        SPEC.replace("    derivation: {flag: AGE >= 65}\n", f"rows:\n{rows}"),
    )
    assert run(tmp_path, "export", "spec.yaml", "--format", "xlsx").exit_code == 0
    (file,) = tmp_path.glob("export/*.xlsx")
    Copy(file).type("Mapping", "OLDFL", comment="Why?").save(file)
    assert run(tmp_path, "comments", file).stdout.splitlines()[2:] == [
        "ADSL.OLDFL  spec.yaml:26  [Mapping, row 4]",
        "  Reviewer comment: Why?",
        "  Also set at: spec.yaml:30",
    ]


@pytest.mark.parametrize("number", [1, 2])
def test_a_workbook_of_an_earlier_release_is_recorded(tmp_path, number):
    work = copy(ROOT / f"tests/data/format-{number}", tmp_path / "work")
    assert "Recorded" in record(work, "returned.xlsx")
    assert "Nothing new" in record(work, "returned.xlsx")
    assert " open" in run(work, "check", "trial").stdout


def test_the_frozen_log_record_and_workbook_still_open(tmp_path):
    """Never refresh these files: they stand for those that users keep."""
    work = copy(FROZEN, tmp_path / "work")
    assert record(work, "first.xlsx").startswith("Nothing new")
    assert {row["ID"]: row["Status"] for row in log(work).values()} == {
        "ADSL-VXZ3": "Answered",
        "ADSL-RQF5": "Answered",
    }
    assert "Recorded 2 responses" in record(work, "second.xlsx")
    assert statuses(work) == {"In years?": "Closed", "Use 75.": "Open"}
    assert run(work, "check", "trial", "--approved").exit_code == 1
    assert run(work, "sign", "trial", "--from", "second.xlsx").exit_code == 0
    assert run(work, "check", "trial", "--approved").exit_code == 0
