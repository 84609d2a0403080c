"""What reviewers do to a workbook, and what `yamaa-docs comments` makes of it."""

import io
import random
import re
import shutil
import subprocess
import time
import zipfile

import openpyxl
import pytest
import xlsxwriter
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.comments import Comment
from openpyxl.styles import Font, PatternFill

from tests.helpers import ROOT, SPEC, STUDY, copy, edit, run, write
from yamaa_docs.roundtrip.returned_file import MAX_UNPACKED_BYTES, MAX_WORKBOOK_BYTES

KEPT = ROOT / "tests/data/workbooks/format-1.xlsx"
RULE, COMMENT = "Computational Method", "Reviewer comment"
AGE, OLDFL = "ADSL.AGE  spec.yaml:15", "ADSL.OLDFL  spec.yaml:19"
needs_office = pytest.mark.skipif(
    not shutil.which("soffice"), reason="LibreOffice is not installed"
)


class Review:
    """An exported workbook in a reviewer's hands."""

    def __init__(self, folder, path):
        assert run(folder, "export", path, "--format", "xlsx").exit_code == 0
        self.folder, (self.file,) = folder, folder.glob("export/*.xlsx")
        self.book = openpyxl.load_workbook(self.file)

    def cell(self, row_id, header, tab="Mapping"):
        sheet = self.book[tab]
        cells = [cell for row in sheet.rows for cell in row if isinstance(cell.value, str)]
        row = next(c.row for c in cells if c.value.endswith(f"/{row_id}"))
        return sheet.cell(row, next(c.column for c in cells if c.value.startswith(header)))

    def type(self, row_id, header, text, tab="Mapping"):
        self.cell(row_id, header, tab).value = text

    def comments(self, *flags):
        self.book.save(self.file)
        return comments(self.folder, self.file, *flags)


def comments(folder, file, *flags):
    """Each comment as a list of its lines."""
    done = run(folder, "comments", file, *flags)
    assert done.exit_code == 0, done.stderr
    count, *blocks = done.stdout.split("\n\n")
    assert f": {len(blocks)} comment" in count
    return [[line.strip() for line in block.splitlines()] for block in blocks]


def reverse_rows(sheet, columns):
    rows = list(sheet.iter_rows(min_row=2, max_col=columns))
    for row, texts in zip(rows, [[c.value for c in row] for row in reversed(rows)], strict=True):
        for cell, text in zip(row, texts, strict=True):
            cell.value = text


@pytest.fixture
def review(tmp_path):
    write(tmp_path / "spec.yaml", SPEC)
    return Review(tmp_path, "spec.yaml")


@pytest.fixture
def study(tmp_path):
    copy(STUDY, tmp_path / "demo-01")
    return Review(tmp_path, "demo-01")


def test_an_untouched_workbook_has_no_comments(review):
    assert comments(review.folder, review.file) == review.comments() == []


def test_a_comment_comes_with_its_variable_file_and_line(review):
    review.type("OLDFL", COMMENT, "Use 75.\nSee the plan.")
    review.type("OLDFL", "Response", "=65")
    review.type("OLDFL", "Status", 1)
    said = ["Reviewer comment: Use 75.", "See the plan.", "Response: =65", "Status: 1"]
    assert review.comments() == [[f"{OLDFL}  [Mapping, row 4]", *said]]


def test_sorted_and_filtered_rows(review):
    sheet = review.book["Mapping"]
    review.type("OLDFL", COMMENT, "Use 75.")
    reverse_rows(sheet, sheet.max_column)
    sheet.row_dimensions[2].hidden = True
    assert review.comments() == [[f"{OLDFL}  [Mapping, row 2]", "Reviewer comment: Use 75."]]


def test_a_sort_that_leaves_the_row_ids_behind(review):
    review.type("OLDFL", COMMENT, "Use 75.")
    reverse_rows(review.book["Mapping"], review.cell("AGE", "Status").column)
    warning, comment = review.comments()
    assert "Only some columns were sorted" in warning[1]
    assert comment == [f"{OLDFL}  [Mapping, row 2]", "Reviewer comment: Use 75."]


def test_inserted_rows_and_columns(review):
    sheet = review.book["Mapping"]
    sheet.insert_cols(3)
    sheet.insert_rows(3)
    sheet["C1"], sheet["C4"], sheet["B3"] = "Our view", "Fine.", "AGEU"
    sheet.insert_rows(1)
    sheet["A1"] = "Second round"
    assert review.comments() == [
        ["[Mapping, row 1]", "Added under Dataset Name: Second round"],
        ["[Mapping, row 4]", "Added under Variable Name: AGEU"],
        [f"{AGE}  [Mapping, row 5]", "Added under Our view: Fine."],
    ]


def test_typed_over_cleared_and_filled_cells_are_proposed_changes(review):
    review.type("AGE", RULE, None)
    review.type("AGE", "Core", "Req")
    review.type("OLDFL", RULE, "Y from 75")
    # The same text as another cell of the row must not be taken for that cell.
    review.type("OLDFL", "Variable Label", "character")
    assert [lines[1:] for lines in review.comments()] == [
        ["Proposed change to Core: Req", f"Proposed change to {RULE}: (cleared)"],
        ["Proposed change to Variable Label: character", f"Proposed change to {RULE}: Y from 75"],
    ]


def test_deleted_rows_and_columns(review):
    review.book["Mapping"].delete_rows(3)
    review.book["Mapping"].delete_cols(3)
    assert review.comments() == [
        [
            "[Mapping]",
            "Proposed change: 1 column deleted.",
            "Proposed change: 1 row deleted after ADSL/variable/USUBJID.",
        ]
    ]


def test_a_new_row_with_an_id_of_its_own(review):
    review.book["Mapping"].append({"B": "AGEU", "M": "ADSL/variable/AGEU"})
    ((heading, said, _),) = review.comments()
    assert heading.startswith("ADSL.AGEU") and said == "Added under Variable Name: AGEU"


def test_a_copied_row(review):
    sheet = review.book["Mapping"]
    sheet.append([cell.value for cell in sheet[3]])
    sheet["B5"] = "AGE2"
    ((_, change, warning),) = review.comments()
    assert change == "Proposed change to Variable Name: AGE2" and "copy" in warning


def test_notes_and_threaded_comments(review):
    review.cell("AGE", "Core").comment = Comment("Required?", "")
    thread = "[Threaded comment]\n\nLearn more: https://example.org/?linkid=1\n\nComment:\n  Why?"
    review.cell("OLDFL", RULE).comment = Comment(thread, "")
    assert review.comments() == [
        [f"{AGE}  [Mapping, row 3]", "Note on Core: Required?"],
        [f"{OLDFL}  [Mapping, row 4]", f"Note on {RULE}: Why?"],
    ]


def test_the_cover_the_header_row_and_an_added_sheet(review):
    review.book["Cover"]["E2"] = "Wrong title."
    review.book["Mapping"]["P1"] = "Add AGEU."
    review.book["Mapping"]["C1"] = "Label, please"
    review.book.create_sheet("Ours")["XFD1048576"] = "Far away."
    cover, header, added = review.comments()
    assert cover == ["[Cover, row 2]", "Added under column E: Wrong title."]
    assert header[1:] == [
        "Proposed change to column C: Label, please",
        "Added under column P: Add AGEU.",
    ]
    assert added == ["[Ours, row 1048576]", "Added under column XFD: Far away."]


def test_words_and_cells_that_are_struck_through(review):
    struck = TextBlock(InlineFont(strike=True), "Unique ")
    review.type("USUBJID", "Variable Label", CellRichText(struck, "Subject Identifier"))
    review.cell("AGE", RULE).font = Font(strike=True)
    assert [lines[1:] for lines in review.comments()] == [
        ["Struck through in Variable Label: Unique"],
        [f"Struck through in {RULE}: {review.cell('AGE', RULE).value}"],
    ]


def test_a_highlighted_cell(review):
    review.cell("AGE", RULE).fill = PatternFill("solid", fgColor="FFFF00")
    review.cell("AGE", "Type").font = Font(color="FF0000")
    assert review.comments() == [[f"{AGE}  [Mapping, row 3]", f"Coloured: Type, {RULE}"]]


def test_a_space_is_a_change_but_a_line_end_is_not(review):
    flag = review.cell("OLDFL", RULE)
    flag.value = flag.value.replace("\n", "_x000D_\n") + " _x000D_\n"
    review.type("AGE", COMMENT, "One_x000D_\nTwo")
    assert review.comments() == [[f"{AGE}  [Mapping, row 3]", "Reviewer comment: One", "Two"]]
    flag.value = flag.value.replace('"Y"', '" Y"')
    assert review.comments()[1][1].startswith(f"Proposed change to {RULE}: ")


def test_a_deleted_tab_is_listed_and_a_renamed_one_is_not(review):
    review.book["Dataset"].title = "About"
    assert review.comments() == []
    review.book["About"].title = "Dataset"
    del review.book["Mapping"]
    assert review.comments() == [["[Mapping]", "Proposed change: This tab was deleted."]]
    del review.book["Cover"]
    ((heading, said),) = review.comments()
    assert heading == "[Cover]" and "check that none is missing" in said


def test_a_workbook_saved_as_strict_open_xml(tmp_path):
    def strict(name, content):
        usual = rb"schemas.openxmlformats.org/(spreadsheetml|officeDocument|drawingml)/2006/"
        return re.sub(usual, rb"purl.oclc.org/ooxml/\1/", content)

    file = write(tmp_path / "strict.xlsx", repacked(KEPT.read_bytes(), strict))
    assert comments(tmp_path, file) == comments(tmp_path, KEPT) != []


def test_a_row_is_free_to_grow_with_a_long_comment(review):
    with zipfile.ZipFile(review.file) as archive:
        rows = re.findall(rb"<row [^>]*>", archive.read("xl/worksheets/sheet3.xml"))
    assert all(b" ht=" in row and b"customHeight" not in row for row in rows) and rows


def test_text_boxes(review):
    drawn = io.BytesIO()
    with xlsxwriter.Workbook(drawn) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, [COMMENT, "Row ID"])
        sheet.insert_textbox("B2", "Ask R&D.")
    found = comments(review.folder, write(review.file, drawn.getvalue()))
    assert ["[a drawing]", "Text box: Ask R&D."] in found


def test_no_cell_can_be_typed_in_unnoticed(review):
    for sheet in review.book:
        places = [cell for row in sheet.iter_rows(max_col=sheet.max_column + 1) for cell in row]
        for cell in random.Random(1).sample(places, 6):
            before, cell.value = cell.value, "Look here"
            assert "Look here" in str(review.comments()), (sheet.title, cell.coordinate)
            cell.value = before


def test_a_continuation_row(tmp_path):
    write(tmp_path / "spec.yaml", SPEC.replace("{flag: AGE >= 65}", f"\"'{'word ' * 900}'\""))
    review = Review(tmp_path, "spec.yaml")
    sheet = review.book["Mapping"]
    assert sheet["B5"].value == "OLDFL (continued)"
    sheet["I5"] = "Too long."
    assert review.comments() == [[f"{OLDFL}  [Mapping, row 5]", "Reviewer comment: Too long."]]


def test_a_variable_named_like_a_review_column(tmp_path):
    spec = SPEC.replace("OLDFL", "Status").replace("    derivation: {flag: AGE >= 65}\n", "")
    rows = (f"  - {{id: {n}, derivations: {{Status: \"'{n}'\"}}}}\n" for n in "AB")
    write(tmp_path / "spec.yaml", f"{spec}rows:\n{''.join(rows)}")
    review = Review(tmp_path, "spec.yaml")
    assert "Status" in [cell.value for cell in review.book["Row construction"][1]][:4]
    assert review.comments() == []


def test_the_hidden_column_is_deleted(review):
    review.type("AGE", COMMENT, "In years?")
    review.type("OLDFL", RULE, "Y from 75")
    review.book["Mapping"].delete_cols(review.cell("AGE", "Row check").column)
    warning, age, flag = review.comments()
    assert "Row check column was deleted" in warning[1]
    assert age == [f"{AGE}  [Mapping, row 3]", "Reviewer comment: In years?"]
    assert flag == [f"{OLDFL}  [Mapping, row 4]", f"Not as in the spec, under {RULE}: Y from 75"]


def test_a_row_that_has_changed_since(review):
    for name in ("USUBJID", "AGE", "OLDFL"):
        review.type(name, COMMENT, "Why?")
    edit(review.folder / "spec.yaml", "AGE >= 65", "AGE >= 75")
    edit(review.folder / "spec.yaml", "label: Age", "# In years.\n    label: Age at Consent")
    same, age, flag = review.comments()
    assert same[1:] == ["Reviewer comment: Why?"]
    assert age[2:] == ["Changed since: Variable Label now reads: Age at Consent"]
    assert flag[0].startswith("ADSL.OLDFL  spec.yaml:20 ")
    assert flag[2].startswith(f"Changed since: {RULE} now reads:") and "75" in flag[2]


def test_a_variable_that_has_been_removed_since(review):
    review.type("OLDFL", COMMENT, "Why?")
    write(review.folder / "spec.yaml", SPEC.split("  - name: OLDFL")[0].replace(", OLDFL", ""))
    ((_, *said),) = review.comments()
    assert said == ["Reviewer comment: Why?", "Changed since: this row is no longer in the spec."]


def test_a_spec_that_has_moved(review):
    review.type("AGE", COMMENT, "Why?")
    write(review.folder / "adam/adsl.yaml", SPEC)
    (review.folder / "spec.yaml").unlink()
    ((heading, said, note),) = review.comments()
    assert heading.startswith(AGE) and said == "Reviewer comment: Why?" and "--source" in note
    moved = "ADSL.AGE  adam/adsl.yaml:15  [Mapping, row 3]"
    assert review.comments("--source", "adam") == [[moved, said]]


def test_a_spec_that_is_refused_now(review):
    review.type("AGE", COMMENT, "Why?")
    write(review.folder / "spec.yaml", "columns: [")
    ((_, said, note),) = review.comments()
    assert said == "Reviewer comment: Why?" and "refused" in note


def place(folder, heading):
    """The file that a comment points to, and the text of its line."""
    file, line = heading.split("  ")[1].split(":")
    return file, (folder / file).read_text("utf-8").splitlines()[int(line) - 1].strip()


def test_every_kind_of_row_in_a_study_workbook(study):
    study.type("STUDYID", COMMENT, "Inherited.", "VS")
    study.type("weight", "Include when", "Pounds too.", "Row construction")
    study.type("EXACT", COMMENT, "Working.", "Working variables")
    study.type("SEX/U", COMMENT, "Term.", "Codelists")
    study.type("VSORRES/WEIGHT", COMMENT, "Value.", "Value level")
    study.type("sign-off", "Decision", "Approve", "Sign-off")
    edit(study.folder / "demo-01/sdtm/ex.yaml", "label: Exposure", "label: Doses")
    found = study.comments()
    assert [(lines[0].split("  ")[0], *lines[1:]) for lines in found] == [
        ("VS template weight", "Proposed change to Include when: Pounds too."),
        ("VS.STUDYID", "Reviewer comment: Inherited."),
        ("DM codelist SEX/U", "Reviewer comment: Term."),
        ("VS value VSORRES/WEIGHT", "Reviewer comment: Value."),
        ("EX sign-off", "A decision, for sign --from: Approve", "Changed since: the spec has a newer version."),
        ("VS.EXACT", "Reviewer comment: Working.", "Also set at: " + ", ".join(f"demo-01/sdtm/vs.yaml:{n}" for n in (40, 48, 60))),
    ]  # fmt: skip
    assert [place(study.folder, lines[0]) for lines in (*found[:3], found[-1])] == [
        ("demo-01/sdtm/vs.yaml", "- id: weight"),
        ("demo-01/common/sdtm.yaml", "- name: STUDYID"),
        ("demo-01/codelists.yaml", "- id: SEX"),
        ("demo-01/sdtm/vs.yaml", "EXACT: RAW.SYS"),
    ]


MACRO = """\
<script:module xmlns:script="http://openoffice.org/2000/script" script:name="Module1"
 script:language="StarBasic">
Sub Review(source, same, sorted)
  Dim hidden(0) As New com.sun.star.beans.PropertyValue
  hidden(0).Name = "Hidden" : hidden(0).Value = True
  Dim form(0) As New com.sun.star.beans.PropertyValue
  form(0).Name = "FilterName" : form(0).Value = "Calc MS Excel 2007 XML"
  book = StarDesktop.loadComponentFromURL(source, "_blank", 0, hidden())
  book.storeToURL(same, form())
  sheet = book.Sheets.getByName("VS")
  sheet.getCellRangeByName("M7").String = "Start at zero?"
  Dim fields(0) As New com.sun.star.table.TableSortField
  fields(0).Field = 0 : fields(0).IsAscending = False
  Dim order(1) As New com.sun.star.beans.PropertyValue
  order(0).Name = "SortFields" : order(0).Value = fields()
  order(1).Name = "ContainsHeader" : order(1).Value = True
  sheet.getCellRangeByName("{filtered}").sort(order())
  book.storeToURL(sorted, form())
  book.close(True)
End Sub
</script:module>
"""


@needs_office
def test_a_comment_typed_sorted_and_saved_in_libreoffice(study):
    folder = study.folder
    office = ["soffice", f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless"]
    subprocess.run([*office, "--terminate_after_init"], check=True, timeout=120)
    macro = MACRO.format(filtered=study.book["VS"].auto_filter.ref)
    write(folder / "profile/user/basic/Standard/Module1.xba", macro)
    files = (study.file, folder / "same.xlsx", folder / "sorted.xlsx")
    words = ",".join(f'"{file.as_uri()}"' for file in files)
    subprocess.run([*office, f"macro:///Standard.Module1.Review({words})"], check=True, timeout=120)
    assert comments(folder, "same.xlsx") == []
    ((heading, said),) = comments(folder, "sorted.xlsx")
    assert heading.startswith("VS.VSSEQ  ") and heading.endswith("[VS, row 9]")
    assert place(folder, heading) == ("demo-01/sdtm/vs.yaml", "- name: VSSEQ")
    assert said == "Reviewer comment: Start at zero?"


def test_a_workbook_of_the_first_format_still_opens(tmp_path):
    assert [lines[:2] for lines in comments(tmp_path, KEPT)] == [
        [f"{AGE}  [Mapping, row 3]", f"Proposed change to {RULE}: Age at consent."],
        [f"{OLDFL}  [Mapping, row 4]", "Reviewer comment: Use 75."],
    ]


def repacked(content, change):
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(out, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name)), zipfile.ZIP_DEFLATED, 1)
    return out.getvalue()


def with_xml(old, new):
    def change(name, content):
        return content.replace(old, new + old) if name.endswith("sheet3.xml") else content

    return repacked(KEPT.read_bytes(), change)


def other_workbook():
    out = io.BytesIO()
    openpyxl.Workbook().save(out)
    return out.getvalue()


MERGED = b'<mergeCells><mergeCell ref="%s"/></mergeCells>'
REFUSED = {
    "larger than the limit": lambda: bytes(MAX_WORKBOOK_BYTES + 1),
    "unpacks to more": lambda: with_xml(b"</sheetData>", b" " * MAX_UNPACKED_BYTES),
    "formatted or merged": lambda: with_xml(b"<pageMargins", MERGED % b"A9:XFD1048576"),
    "more than the limit of 1,000,000": lambda: with_xml(b"</sheetData>", b'<c s="1"/>' * 10**6),
    "not a readable .xlsx": lambda: b"Variable,Comment\n",
    "not a review workbook": other_workbook,
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_workbook_is_refused_quickly_and_the_next_is_still_read(tmp_path, cause):
    write(tmp_path / "bad.xlsx", REFUSED[cause]())
    start = time.process_time()
    done = run(tmp_path, "comments", "bad.xlsx", KEPT)
    assert time.process_time() - start < 3
    assert done.exit_code == 1 and cause in done.stderr and "bad.xlsx" in done.stderr
    assert "Use 75." in done.stdout


def test_a_note_inside_merged_cells_is_pointed_out(tmp_path):
    write(tmp_path / "merged.xlsx", with_xml(b"<pageMargins", MERGED % b"E4:F4"))
    assert "The note on F4 is inside merged cells" in str(comments(tmp_path, "merged.xlsx"))


def test_damaged_workbooks_give_no_traceback(review):
    chance, whole = random.Random(7), review.file.read_bytes()
    junk = [b"", b"0", b"-1", b"99999999999", b'"', b"/", b"..", b"\\u0000", b"\\ud800", b"x" * 300]

    def damage(name, content):
        if "sheet" in name or "Strings" in name:
            for _ in range(chance.choice([0, 0, 0, 1])):
                at = chance.randrange(len(content))
                content = content[:at] + chance.choice(junk) + content[at + chance.randrange(3) :]
        return content

    statuses = set()
    for _ in range(40):
        write(review.file, repacked(whole, damage))
        statuses.add(run(review.folder, "comments", review.file).exit_code)
    for _ in range(12):
        check = review.cell("AGE", "Row check")
        before, at = check.value, chance.randrange(16, len(check.value))
        check.value = before[:at] + chance.choice(junk).decode() + before[at:]
        review.type("AGE", COMMENT, "Still here")
        assert "Still here" in str(review.comments())
        check.value = before
    assert statuses == {0, 1}
