"""A whole delivery: three rounds with two reviewers, each workbook saved by LibreOffice."""

import shutil
import subprocess
from datetime import date

import pytest
from openpyxl.comments import Comment

from tests.deliveries import cover, release, shown, table
from tests.helpers import commit, edit, git, run, tree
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

EDIT, NOTE = "Proposed change to Variable Label: Age at Consent", "Note on Type: Why text?"


def resaved(folder, *copies):
    files = [copy.save(folder / f"{number}.xlsx") for number, copy in enumerate(copies)]
    office = ["soffice", f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless"]
    words = ["--convert-to", "xlsx", "--outdir", folder / "back", *files]
    subprocess.run([*office, *words], check=True, timeout=120, capture_output=True)
    return [folder / "back" / file.name for file in files]


def copies(file, count=2):
    return [Copy(file, rich_text=True) for _ in range(count)]


def sign(folder, file):
    listed = run(folder, "comments", file).stdout
    assert "A decision, for sign --from" in listed and "change to Decision" not in listed
    done = run(folder, "sign", "trial", "--from", file)
    assert done.exit_code == 0, done.stderr
    return done.stderr


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_three_rounds_end_approved_with_every_thread_closed(tmp_path):
    work = make_study(tmp_path, "roles: [Statistician, Data manager]\n")
    release(work, "v1", "First delivery")
    one, two = copies(export(work))
    one.type("ADSL", "OLDFL", comment="Use 75,\nas in the SAP.")
    one.type("ADSL", "AGE", **{"Variable Label": "Age at Consent"})
    signed = {"Reviewer": ONE, "Decision": "Rejected", "Date": date(2026, 3, 5)}
    one.type("Sign-off", "sign-off/statistician", **signed, Comment="Wrong cut-off.")
    two.type("ADXX", "OLDFL", comment="Not needed here.")
    two.row("ADSL", "USUBJID")["Type"].comment = Comment("Why text?", TWO)
    first, second = resaved(work, one, two)

    # Two programmers each record a copy, on branches of their own.
    git(work, "switch", "-c", "other")
    record(work, second, TWO)
    commit(work, "Record the data manager's comments")
    git(work, "switch", "main")
    record(work, first, ONE)
    assert "Reviewer One (Statistician) signed version 1" in sign(work, first)
    commit(work, "Record the statistician's comments")
    git(work, "merge", "other")
    raised = log(work)
    assert {text: (row["Applies to"], row["By"]) for text, row in raised.items()} == {
        EDIT: ("ADSL.AGE", ONE),
        "Use 75,": ("ADSL.OLDFL", ONE),
        "Wrong cut-off.": ("ADSL", ONE),
        NOTE: ("ADSL.USUBJID", TWO),
        "Not needed here.": ("ADXX.OLDFL", TWO),
    }
    edit(work / "trial/adsl.yaml", ">= 65", ">= 70")
    edit(work / "trial/adsl.yaml", "label: Age", "label: Age at Consent")
    edit(work / "trial/adxx.yaml", "AGE, OLDFL]", "AGE]")
    text = (work / "trial/adxx.yaml").read_text()
    (work / "trial/adxx.yaml").write_text(text[: text.index("  - name: OLDFL")])
    for row in raised.values():
        reply(work, row["ID"], "--text", "Done.")
    release(work, "v2", "Answers to round one")

    one, two, untouched = copies(export(work, "--since", "v1"), 3)
    assert (cover(one.book)["Version"], cover(one.book)["Comments"]) == ("v2", "0 open, 5 answered")
    assert shown(one.row("ADSL", "AGE")["Variable Label"]) == "Age[+ at Consent+]"
    assert table(one.book["ADXX"], "Variable Name", "Change")[-1] == ("[-OLDFL-]", "Removed")
    assert "Not needed here." in one.row("ADXX", "OLDFL")[COMMENT].value
    assert one.row("ADSL", "OLDFL")[COMMENT].value == (
        f"{raised['Use 75,']['ID']} {ONE}: Use 75, as in the SAP. [The rule has changed since.]"
    )
    assert "no longer in the spec" in log(work)["Not needed here."]["Comment"]
    one.type("ADSL", "OLDFL", Response="+ That is 70, not 75.").type("ADSL", "AGE", Status="closed")
    two.type(LOG, NOTE, Status="Closed")
    two.type(LOG, "Not needed here.", Response="+\nThank you.", Status="Closed")
    first, second, untouched = resaved(work, one, two, untouched)
    assert record(work, untouched) == "Nothing new to record.\n"
    record(work, first, ONE), record(work, second, TWO)
    assert "1 open, 1 answered, 3 closed" in run(work, "check", "trial").stdout
    edit(work / "trial/adsl.yaml", ">= 70", ">= 75")
    reply(work, raised["Use 75,"]["ID"], "--text", "Now 75.")
    release(work, "v3", "The cut-off is 75")

    one, two = copies(export(work, "--since", "v2"))
    assert "[-70 -][+75+]" in shown(one.row("ADSL", "OLDFL")[RULE])
    assert dict(table(one.book["Change log"], "Version", "Reason")) == {
        "v3": "The cut-off is 75",
        "v2": "Answers to round one",
        "v1": "First delivery",
    }
    one.type("ADSL", "OLDFL", Status="Closed").type(LOG, "Wrong cut-off.", Status="Closed")
    for copy, name, role in ((one, ONE, "statistician"), (two, TWO, "data manager")):
        for row in copy.rows("Sign-off"):
            if row["Row ID"].value.endswith(f"sign-off/{role}"):
                row["Reviewer"].value, row["Decision"].value = name, "Approve"
                row["Date"].value = "20 Mar 2026"
    first, second = resaved(work, one, two)
    record(work, first, ONE), sign(work, first)
    assert run(work, "check", "trial", "--approved").exit_code == 1
    sign(work, second)
    assert cover(Copy(export(work)).book)["Version"] == "Draft after v3"
    release(work, "v4", "Approved")

    assert run(work, "check", "trial", "--approved").exit_code == 0
    assert statuses(work) == dict.fromkeys(raised, "Closed")
    final = log(work)
    assert [row["ID"] for row in final.values()] == [row["ID"] for row in raised.values()]
    assert undated(final["Use 75,"]["Response"]).split("\n") == [
        f"{LEAD}: Done.",
        f"{ONE}: That is 70, not 75.",
        f"{LEAD}: Now 75.",
        f"Closed by {ONE}.",
    ]
    facts = cover(Copy(export(work)).book)
    assert (facts["Version"], facts["Status"]) == ("v4", "Approved")
    assert facts["Comments"] == "0 open, 5 closed"
    before = tree(work / "trial")
    record(work, first, ONE), sign(work, first), sign(work, second)
    assert tree(work / "trial") == before
