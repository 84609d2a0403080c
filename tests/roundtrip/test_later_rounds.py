"""Comments and sign-offs where they meet releases, single models, marks, points and examples."""

import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock

from tests.deliveries import cover, deliver, make_study, release, table
from tests.helpers import ROOT, copy, edit, run, sheets, write
from tests.roundtrip.delivery import COMMENT, LOG, ONE, Copy, record

LABEL, YELLOW = "Variable Label", "FFFBEB"


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    make_study(folder := tmp_path_factory.mktemp("released"))
    release(folder, "v1")
    return folder


@pytest.fixture
def work(released, tmp_path):
    return copy(released, tmp_path / "work")


def sent(folder, *flags, file="s-1.xlsx"):
    deliver(folder, *flags, file=file)
    return Copy(folder / "export" / file, rich_text=True)


def test_comments_on_one_model_leave_the_other_released(work):
    adam = sent(work, "--model", "adam", file="s-1-adam.xlsx")
    adam.type("ADSL", "AGE", comment="In years?", Response="Yes.").book["Cover"]["D2"] = "Retitle."
    record(work, adam.save(work / "export/back.xlsx"))
    assert cover(deliver(work))["Version"] == "SDTM: v1; ADaM: Draft after v1"
    sdtm = sent(work, "--model", "sdtm", file="s-1-sdtm.xlsx")
    assert LOG not in sdtm.book.sheetnames
    record(work, sdtm.type("DM", "AGE", comment="Why?").save(work / "export/back.xlsx"))
    assert cover(deliver(work))["Version"] == "Draft after v1"


def test_one_model_is_signed_as_its_sheet_says_and_the_cover_tells_them_apart(work):
    sdtm = sent(work, "--model", "sdtm", file="s-1-sdtm.xlsx")
    row = sdtm.row("Sign-off", "sign-off")
    shaded = [title for title, cell in row.items() if cell.fill.fgColor.rgb.endswith(YELLOW)]
    assert shaded[:5] == ["Reviewer", "Decision", "Date", "Comment", COMMENT]
    assert sdtm.book["Sign-off"]["A4"].value.startswith("To sign, fill in the yellow cells")
    sdtm.type("Sign-off", "sign-off", Dataset="All", Reviewer=ONE, Decision="Approve")
    file = sdtm.save(work / "export/back.xlsx")
    assert run(work, "sign", ".", "--from", file).exit_code == 0
    release(work, "sdtm-v2", "Approved")
    book = deliver(work)
    assert cover(book)["Status"] == "SDTM: Approved; ADaM: Not reviewed"
    assert table(book["Change log"], "Dataset", "Version")[0] == ("All SDTM", "sdtm-v2")
    assert not book["Sign-off"]["D2"].fill.fgColor.rgb.endswith(YELLOW)

    make_study(other := work.parent / "other", "S-2")
    edit(other / "dm.yaml", "domain: DM", "domain: XX")
    done = run(other, "sign", ".", "--from", file)
    assert done.exit_code == 1 and "the workbook is of the study S-1." in done.stderr


@pytest.mark.parametrize(
    ("run_number", "typed", "proposed"),
    [(-1, " (years)", "Senior Flag (years)"), (0, "or ", "Elderly or Senior Flag")],
    ids=["after our marks", "among our struck words"],
)
def test_a_proposal_leaves_out_our_struck_words_and_none_of_the_reviewers(
    work, run_number, typed, proposed
):
    edit(work / "adsl.yaml", "Elderly Flag", "Senior Flag")
    marked = sent(work, "--since", "v1")
    cell = marked.row("ADSL", "OLDFL")[LABEL]
    runs = list(cell.value)
    runs[run_number] = TextBlock(runs[run_number].font, f"{runs[run_number]}{typed}")
    cell.value = CellRichText(runs)
    listed = run(work, "comments", marked.save(work / "export/back.xlsx")).stdout
    assert f"Proposed change to {LABEL}: {proposed}\n" in listed


def test_a_thread_on_a_point_follows_its_variable_alone(work):
    point = "  - {name: SEX, type: str, label: Sex, derivation: null, submission: {origins: [{type: Assigned, source: Sponsor}], core: Req}}\n"  # fmt: skip
    write(work / "dm.yaml", (work / "dm.yaml").read_text() + point)
    edit(work / "dm.yaml", "OLDFL]", "OLDFL, SEX]")
    edit(work / "dm.yaml", "domain:", "model: SDTM\ndomain:")
    one = sent(work).type("Points to confirm", "SEX", comment="Intended.")
    record(work, one.save(work / "export/back.xlsx"))
    edit(work / "dm.yaml", "65", "70")
    assert table(deliver(work)[LOG], "Comment") == [("Intended.",)]
    edit(work / "dm.yaml", "derivation: null", "derivation: RAW.SEX")
    assert table(deliver(work)[LOG], "Comment") == [("Intended.\n[The rule has changed since.]",)]


def test_a_comment_on_an_example_leads_to_its_variable(tmp_path):
    name = "adam-adsl-last-alive"
    copy(ROOT / "benchmarks" / name, tmp_path / name)
    deliver(tmp_path, path=name, file=f"{name}.xlsx")
    one = Copy(tmp_path / f"export/{name}.xlsx")
    row = one.rows("Examples")[0]
    row[COMMENT].value, variable = "Odd.", row["Variable Name"].value
    record(tmp_path, one.save(tmp_path / "back.xlsx"))
    spec = tmp_path / name / "spec.yaml"
    spec.write_text(spec.read_text().replace("label: ", "label: New ", 1))
    heading, *notes = run(tmp_path, "comments", "back.xlsx").stdout.splitlines()[2:]
    about, place, _ = heading.split("  ")
    above = spec.read_text().splitlines()[: int(place.rpartition(":")[2])]
    assert about == f"ADSL example of {variable}"
    assert [line for line in above if "- name: " in line][-1].endswith(variable)
    assert notes == ["  Reviewer comment: Odd.", "  Changed since: the spec has a newer version."]
    (thread,) = sheets(tmp_path, name)[LOG]
    assert thread["Applies to"].startswith(f"ADSL Examples: {variable}, ")


def test_copied_rules_give_way_to_longer_metadata(work):
    comment = " ".join(["Taken from the demographics form as it was collected."] * 6)
    given = f"submission: {{origins: [{{type: Derived}}], method: Copied., comment: {comment}}}"
    edit(work / "adsl.yaml", "label: Age", f"label: Age\n    {given}")
    edit(work / "adsl.yaml", "domain:", "model: ADaM\ndomain:")
    sheet = deliver(work)["ADSL"]
    widths = {c.value: sheet.column_dimensions[c.column_letter].width for c in sheet[3]}
    assert widths["Other metadata"] > 65 > widths["Computational Method"]
