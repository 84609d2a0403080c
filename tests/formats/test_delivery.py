"""A delivered workbook: its document details, one model alone, and changes marked in place."""

import re
import shutil
import subprocess
import zipfile

import openpyxl
import pytest
from openpyxl.styles import Font
from PIL import Image

from tests.deliveries import cover, deliver, make_study, release, table
from tests.helpers import STUDY, copy, edit, make_benchmark, run, write

SETTINGS = "title: The Spec\nsponsor: A & B\nauthor: Example CRO\nlogo: logo.jpg\nnotice: Secret"
HEADERS = ("Variable Name", "Computational Method", "Change")


@pytest.fixture(scope="module")
def second_round(tmp_path_factory):
    make_study(folder := tmp_path_factory.mktemp("round"))
    write(folder / "yamaa-docs.yaml", SETTINGS + " &" * 200)
    Image.new("RGB", (90, 30), "teal").save(folder / "logo.jpg")
    release(folder, "v1")
    edit(folder / "adsl.yaml", "AGE >= 65", "AGE >= 75")
    edit(folder / "adsl.yaml", "AGE, OLDFL]", "OLDFL, SEX]")
    sex = "  - {name: SEX, type: str, label: Sex, derivation: DM.SEX}\n"
    edit(folder / "adsl.yaml", "  - name: OLDFL", f"{sex}  - name: OLDFL")
    edit(folder / "dm.yaml", "[USUBJID, AGE, OLDFL]", "[OLDFL, USUBJID, AGE]")
    release(folder, "v2", "Round two")
    return folder, deliver(folder, "--since", "v1")


def test_the_cover_and_every_page_have_the_documents_details(second_round):
    folder, book = second_round
    facts = cover(book)
    assert [facts[name] for name in ("Title", "Sponsor", "Author")] == [
        *("The Spec", "A & B", "Example CRO")
    ]
    assert len(book["Cover"]._images) == 1
    for sheet in book:
        assert sheet.oddHeader.left.text.strip() == "A && B | Protocol P-S-1 | The Spec"
        assert "&G" in sheet.oddHeader.right.text
        assert sheet.oddFooter.left.text.strip().startswith("v2 | Not reviewed | Example CRO")
    with zipfile.ZipFile(folder / "export/s-1.xlsx") as archive:
        xml = archive.read("xl/worksheets/sheet1.xml").decode()
    footer = xml.partition("<oddFooter>")[2].partition("</")[0].replace("&amp;", "&")
    assert len(footer) <= 255 and "Secret && &&" in footer


def test_added_changed_moved_and_removed_rows_are_marked(second_round):
    _, book = second_round
    assert table(book["ADSL"], *HEADERS)[1:] == [
        ("[-AGE-]", "[-Copy DM.AGE.-]", "Removed"),
        ("OLDFL", '"Y" if [-AGE ≥ 65 -][+DM.AGE ≥ 75+]. Otherwise missing.', "Changed"),
        ("[+SEX+]", "[+Copy DM.SEX.+]", "Added"),
    ]
    assert table(book["DM"], "Variable Order", "Change") == [
        *(("[-3 -][+1+]", "Moved"), ("2", ""), ("3", ""))
    ]
    assert book["DM"]["A3"].value == "Variable Name"
    assert "Rows: 1 added, 1 changed, 1 removed." in cover(book)["ADSL"]


def test_only_a_reviewers_own_marks_come_back(second_round):
    folder, _ = second_round
    assert "0 comments" in run(folder, "comments", "export/s-1.xlsx").stdout
    book = openpyxl.load_workbook(folder / "export/s-1.xlsx", rich_text=True)
    sheet = book["ADSL"]
    column = [cell.value for cell in sheet[3]].index("Reviewer comment") + 1
    sheet.cell(5, column, "Keep it.")
    sheet["C6"].font = Font(strike=True)
    book.save(folder / "returned.xlsx")
    said = run(folder, "comments", "returned.xlsx").stdout
    assert "2 comments" in said and "ADSL.AGE " in said and "Reviewer comment: Keep it." in said
    assert "Struck through in Variable Label: Elderly Flag" in said


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_our_marks_and_logo_are_still_ours_after_libreoffice_saves_them(second_round, tmp_path):
    folder, _ = second_round
    office = ["soffice", f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", "--headless"]
    convert = ["--convert-to", "xlsx", "--outdir", tmp_path, folder / "export/s-1.xlsx"]
    subprocess.run([*office, *convert], check=True, timeout=120)
    assert "0 comments" in run(folder, "comments", tmp_path / "s-1.xlsx").stdout


def test_the_shared_sheets_and_a_removed_dataset_are_marked(tmp_path):
    study = copy(STUDY, tmp_path / "demo")
    (study / "yamaa-docs.yaml").unlink(missing_ok=True)
    release(tmp_path, "v1")
    same = deliver(tmp_path, "--since", "v1", file="demo-01.xlsx")
    assert "No row has changed." in cover(same)["Changes marked"]
    project = (study / "project.yaml").read_text("utf-8")
    write(study / "project.yaml", re.sub(r",? *(- )?adam/adae.yaml", "", project))
    (study / "adam/adae.yaml").unlink()
    book = deliver(tmp_path, "--since", "v1", file="demo-01.xlsx")
    assert set(table(book["ADAE"], "Change")) == {("Removed",)}
    assert set(table(book["ADSL"], "Change")) == {("",)}
    for name in ("Dataset", "Checks"):
        changed = {row for row in table(book[name], "Dataset", "Change") if row[1]}
        assert changed == {("[-ADAE-]", "Removed")}
    assert "0 comments" in run(tmp_path, "comments", "export/demo-01.xlsx").stdout


def test_a_benchmark_is_marked_too_and_an_edited_check_stays_one_row(tmp_path):
    spec = make_benchmark(tmp_path / "b") / "spec.yaml"
    edit(spec, "    label: Age\n", "    label: Age\n    verifications: [{range: {min: 18}}]\n")
    release(tmp_path, "v1")
    edit(spec, "min: 18", "min: 21")
    book = deliver(tmp_path, "--since", "HEAD", path="b", file="b.xlsx")
    ((check, change),) = [row for row in table(book["Checks"], "Check", "Change") if row[1]]
    assert change == "Changed" and "[-18 -][+21+]" in check
    assert set(table(book["Mapping"], "Change")) == {("",)}


def test_a_dataset_that_could_not_be_read_is_said_to_have_no_marks(tmp_path):
    make_study(tmp_path)
    edit(tmp_path / "adsl.yaml", "type: int", "type: whole")
    release(tmp_path, "v1")
    edit(tmp_path / "adsl.yaml", "type: whole", "type: int")
    assert "ADSL is not marked" in cover(deliver(tmp_path, "--since", "v1"))["Changes marked"]


@pytest.mark.parametrize("form", ["xlsx", "p21", "md"])
@pytest.mark.parametrize("harm", ["type: whole", None])
def test_one_model_goes_out_though_another_is_refused(tmp_path, form, harm):
    make_study(tmp_path)
    edit(tmp_path / "adsl.yaml", "type: int", harm) if harm else (tmp_path / "adsl.yaml").unlink()
    done = run(tmp_path, "export", ".", "--format", form, "--model", "SDTM", "--jobs", 1)
    (file,) = tmp_path.glob("export/**/*.xlsx")
    assert (done.exit_code, file.stem) == (0, "s-1-sdtm-p21" if form == "p21" else "s-1-sdtm")
    assert "ADSL" not in openpyxl.load_workbook(file).sheetnames


def test_a_model_is_stopped_by_a_refused_spec_that_it_reads(tmp_path):
    make_study(tmp_path)
    edit(tmp_path / "adsl.yaml", "input/dm.csv", "dm-out.csv")
    edit(tmp_path / "dm.yaml", "type: int", "type: whole")
    done = run(tmp_path, "export", ".", "--format", "xlsx", "--model", "adam")
    assert done.exit_code == 1 and "dm.yaml" in done.stderr and not (tmp_path / "export").exists()


@pytest.mark.parametrize(
    ("flags", "status", "said"),
    [
        (["--since", "v9"], 1, 'git does not know the revision "v9"'),
        (["--since", ""], 1, 'git does not know the revision ""'),
        (["--model", "send"], 1, "there is no SEND dataset here"),
        (["--model", "adme"], 2, "is not one of"),
        (["--since", "v1", "--format", "p21"], 2, "--since needs --format xlsx"),
    ],
)
def test_a_wrong_revision_or_model_writes_nothing(second_round, tmp_path, flags, status, said):
    done = run(second_round[0], "export", ".", "--format", "xlsx", "--out", tmp_path, *flags)
    assert (done.exit_code, list(tmp_path.iterdir())) == (status, []) and said in done.stderr
