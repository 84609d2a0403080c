"""A study's workbook in the sponsor's own template."""

import io
import re
import shutil
import subprocess
import zipfile

import openpyxl
import pytest
import xlsxwriter
from openpyxl.comments import Comment
from openpyxl.styles import PatternFill
from PIL import Image

from tests.helpers import ROOT, SPEC, STUDY, commit, edit, run, run_process, sheets, write
from yamaa_docs.formats.xlsx.template.opening import load_whole
from yamaa_docs.formats.xlsx.template.parts import links_of
from yamaa_docs.formats.xlsx.template.saving import saved

PROJECT = """\
yamaa: "1.0"
type: project
study: {id: T-1, name: T-1, description: Invented, protocol_name: P&1}
sdtm: {specs: [dm.yaml]}
adam: {specs: [adsl.yaml]}
"""
SETTINGS = """\
sponsor: "=Example & Co"
template:
  file: forms\\form.xlsx
  sheet: our form
  columns: {Variable name: name, Set: dataset, Size: length, Source / Derivation: rule}
"""
DM = (
    SPEC.replace("DM", "RAW")
    .replace("domain: ADSL", "model: SDTM\ndomain: DM")
    .replace("adsl", "dm")
)
HEADER = '&L&"Arial,Bold"{sponsor}&"Arial,Regular" {protocol}&R&9{dataset}'
LONG = " ".join(f"word{number}" for number in range(260))


def picture():
    Image.new("RGB", (40, 20), "teal").save(content := io.BytesIO(), "png")
    return {"image_data": content}


def form(path, more=None):
    """Headers in row 4, a sample, two empty rows and a footer, between two other sheets."""
    path.parent.mkdir(exist_ok=True)
    book = xlsxwriter.Workbook(path)
    cover, sheet, lists = map(book.add_worksheet, ("Cover", "Our Form", "Checks"))
    cover.write_row("A1", ["For {Sponsor}", "{ours}", 1.5, "=C1*2"])
    cover.write_url("A2", "internal:'Our Form'!B4", string="To the form")
    lists.write_column("A1", ["Yes", "No"])
    head = book.add_format({"bold": True, "bg_color": "#112233", "font_color": "#EEDDCC"})
    body = book.add_format({"font_name": "Arial", "font_size": 9, "border": 1, "bg_color": "#DDEEFF", "font_color": "#334455"})  # fmt: skip
    sheet.merge_range("B1:E1", "", head)
    sheet.write_rich_string("B1", "Dataset {data", head, "set} of {study}: {label}", head)
    sheet.insert_image("A1", "logo.png", picture())
    sheet.write_row("B4", ["VARIABLE\nName ", "Set", "size", "Source/Derivation", "Done"], head)
    sheet.write_comment("F4", "Tick when checked")
    for row in (4, 5, 6):
        sheet.write_row(row, 1, [""] * 5, body)
    sheet.write_row("B5", ["SAMPLE", "XX", 8, "A sample rule", "Yes"], body)
    sheet.merge_range("B9:C9", "Checked by:", head)
    sheet.write_formula("D9", '=COUNTA(B5:B7)&" of B5"')
    sheet.insert_image("E9", "stamp.png", picture())
    sheet.set_column("B:D", 14)
    sheet.set_column("E:E", 30)
    sheet.set_column("F:XFD", 11)
    sheet.conditional_format("F5:F7", {"type": "formula", "criteria": '=$F5="No"', "format": head})
    sheet.data_validation("F5", {"validate": "list", "source": "=Checks!$A$1:$A$2"})
    book.define_name("Names", "='Our Form'!$B$5:$B$7")
    sheet.freeze_panes(4, 2)
    sheet.autofilter("B4:F7")
    sheet.print_area("A1:F9")
    sheet.repeat_rows(0, 3)
    sheet.set_paper(1)
    sheet.set_header(HEADER)
    if more:
        more(book, sheet)
    book.close()


def study(folder, more=None):
    write(folder / "project.yaml", PROJECT)
    write(folder / "yamaa-docs.yaml", SETTINGS)
    spec = SPEC.replace("domain:", "model: ADaM\ndomain:").replace(
        "label: Age", 'label: "=1+1 _x000D_"'
    )
    spec = spec.replace("label: Elderly Flag", f"label: Elderly Flag\n    submission: {{length: 1, origins: [{{type: Derived}}], method: {LONG}}}")  # fmt: skip
    write(folder / "adsl.yaml", spec)
    write(folder / "dm.yaml", DM)
    form(folder / "forms/form.xlsx", more)
    return folder


def export(folder):
    result = run(folder, "export", ".", "--format", "xlsx")
    assert result.exit_code == 0, result.stderr
    return folder / "export/t-1.xlsx"


def refusal(folder):
    result = run(folder, "export", ".", "--format", "xlsx")
    assert result.exit_code == 1
    assert not (folder / "export/t-1.xlsx").exists()
    return result.stderr


def rezip(path, changes):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    for name, (old, new) in changes.items():
        assert old in parts.setdefault(name, b"")
        parts[name] = parts[name].replace(old, new, 1)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)


def resaved(path, folder):
    if not shutil.which("soffice"):
        pytest.skip("LibreOffice is not installed")
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    words = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", folder, path]
    subprocess.run(words, check=True, capture_output=True)
    return folder / path.name


def table(sheet, header=4):
    titles = [str(cell.value) for cell in sheet[header]]
    rows = (dict(zip(titles, row, strict=True)) for row in sheet.iter_rows(min_row=header + 1))
    return [row for row in rows if row["Row ID"].value]


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    return export(study(tmp_path_factory.mktemp("study")))


@pytest.fixture(scope="module")
def book(filled):
    return openpyxl.load_workbook(filled, rich_text=True)


def test_their_sheets_keep_their_names_and_places_and_ours_follow(book):
    assert book.sheetnames[:5] == ["Cover", "DM", "ADSL", "Checks", "Cover (spec)"]
    assert [cell.value for cell in book["Cover"][1]] == [
        "For =Example & Co",
        "{ours}",
        1.5,
        "=C1*2",
    ]
    assert book["Cover"]["A2"].hyperlink.location == "'DM'!B4"
    links = {c.value: c.hyperlink.location for c in book["Cover (spec)"]["A"] if c.hyperlink}
    assert links["Checks (spec)"] == "'Checks (spec)'!A1"
    assert book["Checks (spec)"].print_title_rows == "$1:$1"


def test_each_copy_keeps_the_form_and_moves_its_footer(book):
    sheet = book["ADSL"]
    last = 4 + len(table(sheet))
    assert last > 7
    assert str(sheet["B1"].value) == "Dataset ADSL of T-1"
    assert {str(one) for one in sheet.merged_cells} == {"B1:E1", f"B{last + 2}:C{last + 2}"}
    assert sheet.cell(last + 2, 4).value == f'=COUNTA(B5:B{last})&" of B5"'
    assert sorted(image.anchor._from.row for image in sheet._images) == [0, last + 1]
    assert [str(one.sqref) for one in sheet.conditional_formatting] == [f"F5:F{last}"]
    assert (f"F5:F{last}", "Checks!$A$1:$A$2") in [(str(v.sqref), v.formula1) for v in sheet.data_validations.dataValidation]  # fmt: skip
    assert sheet.defined_names["Names"].value == f"'ADSL'!$B$5:$B${last}"
    assert (sheet.freeze_panes, sheet.print_title_rows) == ("C5", "$1:$4")
    assert re.fullmatch(rf"B4:\w+?{last}", sheet.auto_filter.ref)
    assert re.fullmatch(rf"'ADSL'!\$A\$1:\$\w\${last + 2}", sheet.print_area)
    assert (sheet.page_setup.paperSize, round(sheet.column_dimensions["E"].width)) == (1, 31)
    assert sheet["F4"].comment.text == "Tick when checked"
    for cell in sheet[last][1:7]:
        assert (cell.font.name, cell.fill.fgColor.rgb, cell.border.left.style) == ("Arial", "FFDDEEFF", "thin")  # fmt: skip


def test_the_page_header_keeps_each_font(filled):
    with zipfile.ZipFile(filled) as archive:
        text = archive.read("xl/worksheets/sheet2.xml").decode().replace("&amp;", "&")
    assert '&L&"Arial,Bold"=Example && Co&"Arial,Regular" P&&1&R&9&B&BDM<' in text


def test_every_fact_arrives_as_text_and_their_other_columns_stay_empty(book, filled):
    dm, adsl = table(book["DM"]), table(book["ADSL"])
    assert [row["VARIABLE\nName "].value for row in dm] == ["USUBJID", "AGE", "OLDFL"]
    assert {row["Set"].value for row in dm} == {"DM"}
    assert not dm[0]["Variable Label"].font.b
    assert adsl[2]["size"].value == "1"
    assert not any(row["Done"].value for row in dm + adsl)
    label = adsl[1]["Variable Label"]
    assert (label.value, label.data_type) == ("=1+1 _x000D_", "s")
    assert not book["ADSL"].column_dimensions[label.column_letter].hidden
    rule = adsl[1]["Source/Derivation"].value
    assert [(run.text, run.font.b, run.font.rFont) for run in rule][:2] == [("Copy ", False, "Arial"), ("DM.AGE", True, "Arial")]  # fmt: skip


def test_a_rule_too_tall_for_their_column_goes_on_in_further_rows(book, filled):
    rows = table(book["ADSL"])[2:]
    assert {row["VARIABLE\nName "].value for row in rows[1:]} == {"OLDFL (continued)"}
    whole = sheets(filled.parents[1], ".", "ADSL")["Mapping"][2]["Computational Method"]
    assert "".join(str(row["Source/Derivation"].value) for row in rows) == whole
    assert 300 < book["ADSL"].row_dimensions[7].height <= 409


def test_the_bytes_are_the_same_in_another_process(filled, tmp_path):
    run_process(filled.parents[1], "export", ".", "--format", "xlsx", "--out", tmp_path)
    assert (tmp_path / filled.name).read_bytes() == filled.read_bytes()


def test_it_takes_comments_and_none_of_the_template_is_one(filled, tmp_path):
    folder = filled.parents[1]
    assert run(folder, "comments", filled).stdout.endswith(": 0 comments\n")
    book = openpyxl.load_workbook(filled, rich_text=True)
    first, age, _ = table(book["DM"])
    age["Reviewer comment"].value, age["Done"].value = "At consent?", "No"
    first["Source/Derivation"].fill = PatternFill("solid", fgColor="FFFF00")
    book["DM"]["B1"].comment = Comment("Wrong title", "A reviewer")
    book["DM"].title = "Demography"
    book["Checks"].insert_rows(1)
    book["Checks"]["B9"] = "Yes"
    book["Cover"]["B1"] = None
    book.save(tmp_path / "returned.xlsx")
    said = run(folder, "comments", tmp_path / "returned.xlsx").stdout
    assert re.search(r"DM\.AGE +dm\.yaml:\d+ +\[Demography, row 6\]", said)
    for words in ("Reviewer comment: At consent?", "Proposed change to Done: No", "Coloured: Source/Derivation", "Wrong title", "column B: Yes", "text was deleted"):  # fmt: skip
        assert words in said
    assert "Checked by" not in said
    assert "picture" not in said
    assert "column A" not in said


def test_libreoffice_may_save_the_template_and_the_filled_workbook(tmp_path):
    def themed(book, sheet):
        style = book.add_format({"font_color": xlsxwriter.color.Color.theme(5, 4), "bg_color": xlsxwriter.color.Color.theme(4, 1)})  # fmt: skip
        sheet.write("E5", "A sample rule", style)

    folder = study(tmp_path / "study", themed)
    assert run(folder, "comments", resaved(export(folder), tmp_path)).stdout.endswith(
        ": 0 comments\n"
    )
    shutil.copy(resaved(folder / "forms/form.xlsx", tmp_path), folder / "forms")
    assert len(table(openpyxl.load_workbook(export(folder))["DM"])) == 3
    assert run(folder, "comments", "export/t-1.xlsx").stdout.endswith(": 0 comments\n")


def test_headers_merged_over_two_rows_on_a_protected_sheet_that_prints_whole_columns(tmp_path):
    def more(book, sheet):
        sheet.merge_range("G3:G4", "Their remark", book.add_format())
        sheet.merge_range("H3:I4", "Label", book.add_format())
        sheet.merge_range("H5:I5", "", book.add_format())
        sheet.protect()
        sheet.print_area(0, 0, 2**20 - 1, 8)

    edit(study(tmp_path, more) / "yamaa-docs.yaml", "Set: dataset", "Label: label")
    sheet = openpyxl.load_workbook(export(tmp_path))["DM"]
    assert sheet["H6"].value == "Age"
    assert "H6:I6" in map(str, sheet.merged_cells)
    assert sheet.print_area == "'DM'!$A$1:$L$9"
    assert sheet.protection.sheet
    assert not table(sheet)[0]["Reviewer comment"].protection.locked
    assert run(tmp_path, "comments", "export/t-1.xlsx").stdout.endswith(": 0 comments\n")


def test_a_sensitivity_label_and_a_list_from_another_sheet_are_kept(tmp_path):
    validation = (
        b'<extLst><ext uri="{CCE6A557-97BC-4b89-ADB6-D9C93CAAB3DF}" xmlns:x="x"><x:dataValidations>'
        b'<x:dataValidation type="list"><x:formula1><x:f>Checks!$A$1:$A$2</x:f></x:formula1>'
        b"<x:sqref>C5:C7</x:sqref></x:dataValidation></x:dataValidations></ext></extLst></worksheet>"
    )
    label = b'<Relationship Id="x" Type="x/classificationlabels" Target="docMetadata/LabelInfo.xml"/></Rel'
    changes = {
        "xl/worksheets/sheet2.xml": (b"</worksheet>", validation),
        "_rels/.rels": (b"</Rel", label),
    }
    rezip(
        study(tmp_path) / "forms/form.xlsx",
        changes | {"docMetadata/LabelInfo.xml": (b"", b"<label/>")},
    )
    path = export(tmp_path)
    rules = openpyxl.load_workbook(path)["DM"].data_validations.dataValidation
    assert ("C5:C7", "Checks!$A$1:$A$2") in [(str(rule.sqref), rule.formula1) for rule in rules]
    with zipfile.ZipFile(path) as archive:
        assert archive.read("docMetadata/LabelInfo.xml") == b"<label/>"
        assert b'Target="docMetadata/LabelInfo.xml"' in archive.read("_rels/.rels")


def test_a_logo_in_the_page_header_of_our_own_sheet_is_carried(tmp_path):
    logo = {"image_left": "a.png", "image_data_left": picture()["image_data"]}
    form(path := tmp_path / "ours.xlsx", lambda _, sheet: sheet.set_header("&L&G", logo))
    with zipfile.ZipFile(
        io.BytesIO(saved(load_whole(path.read_bytes())[0], path.read_bytes()))
    ) as archive:
        sheet = "xl/worksheets/sheet2.xml"
        (name,) = re.findall(r'<legacyDrawingHF [^>]*id="(\w+)"', archive.read(sheet).decode())
        (drawing,) = [link.target for link in links_of(archive, sheet) if link.Id == name]
        (link,) = links_of(archive, drawing)
        assert archive.read(link.target) == picture()["image_data"].getvalue()


def chart(book, sheet):
    made = book.add_chart({"type": "line"})
    made.add_series({"values": "=Checks!$A$1:$A$2"})
    sheet.insert_chart("H1", made)


REFUSED = {
    'a chart, diagram or slicer ("Chart 3") on sheet "Our Form"': chart,
    "a shape or text box": lambda _, sheet: sheet.insert_textbox("H1", "Draft"),
    "a form control": lambda _, sheet: sheet.insert_button("H1", {}),
    "sparklines": lambda _, sheet: sheet.add_sparkline("H1", {"range": "Checks!A1:A2"}),
    "a picture in the page header": lambda _, s: s.set_header("&L&G", {"image_left": "a.png", "image_data_left": picture()["image_data"]}),
    "a picture with a link": lambda _, s: s.insert_image("H1", "a.png", picture() | {"url": "internal:Cover!A1"}),
    "such as a data bar": lambda _, s: s.conditional_format("D5", {"type": "data_bar", "data_bar_2010": True}),
    'the Excel table "Table1"': lambda _, sheet: sheet.add_table("B20:C22"),
    'the header "Set" is in C4 and G4': lambda _, sheet: sheet.write("G4", "SET"),
    'no header "Size" (did you mean "Sizes"?). Row 4 has "VARIABLE Name"': lambda _, s: s.write("D4", "Sizes"),
    "past the limit of 200 columns": lambda _, sheet: sheet.write("XFD1", "Stray"),
    "H5 lies beside the table": lambda _, sheet: sheet.write("H5", "A list"),
    "the formula in F5": lambda _, sheet: sheet.write("F5", "=LEN(B5)"),
    "row 6 is no sample of a variable, but row 7": lambda _, s: (s.write("B6", "Timing variables"), s.write_row("B7", ["ADT", "XX"])),
    'the column "size" is hidden': lambda _, sheet: sheet.set_column("B:D", 9) or sheet.set_column("D:D", 9, None, {"hidden": True}),
    'the formula in A9 refers to sheet "Our Form"': lambda book, _: book.worksheets()[0].write("A9", "=ROWS(Names)"),
    "{lable} is not a placeholder. Did you mean {label}?": lambda _, sheet: sheet.write("B2", "{lable}"),
    'sheet "Cover": {keys} has a value only': lambda book, _: book.worksheets()[0].write("A9", "{keys}"),
    "more than the limit of 200,000": lambda _, sheet: sheet.write_url(20, 0, "internal:A1") or sheet.merge.append([30, 0, 30000, 9]),
}  # fmt: skip


@pytest.mark.parametrize("words", REFUSED)
def test_what_cannot_be_kept_or_found_is_refused_by_name(tmp_path, words):
    said = refusal(study(tmp_path, REFUSED[words]))
    assert "forms/form.xlsx: " in said
    assert words in said


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("form.xlsx", "other.xlsx", "other.xlsx: there is no such file."),
        ("our form", "Form", 'no sheet "Form". It has "Cover", "Our Form", "Checks".'),
        (": rule", ": method", 'is given "method", which is no column. Use: dataset, name,'),
        ("Variable name: name, ", "", "no header under columns is given name."),
        ("Set: dataset", "Set: dataset, SET: type", '"Set", "SET" are one header.'),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, old, new, words):
    edit(study(tmp_path) / "yamaa-docs.yaml", old, new)
    assert words in refusal(tmp_path)


def test_a_file_that_is_no_usable_workbook_takes_the_last_export_away(tmp_path):
    export(study(tmp_path))
    path = tmp_path / "forms/form.xlsx"
    whole = path.read_bytes()
    macros = b'<Relationship Id="x" Type="x/vbaProject" Target="vbaProject.bin"/></Rel'
    rezip(path, {"xl/_rels/workbook.xml.rels": (b"</Rel", macros)})
    assert "this cannot be kept: macros." in refusal(tmp_path)
    for content, words in {b"": "not a readable", whole[:900]: "not a readable", b"\xd0\xcf\x11\xe0": "an .xls file, or is encrypted"}.items():  # fmt: skip
        write(path, content)
        assert words in refusal(tmp_path)


def test_the_site_follows_the_template_through_its_cache(tmp_path):
    folder = study(tmp_path / "study")

    def build():
        return run(tmp_path, "build", "study", "--out", "site")

    assert build().exit_code == 0
    (download,) = (tmp_path / "site").rglob("t-1.xlsx")
    form(folder / "forms/form.xlsx", lambda _, sheet: sheet.write("B2", "Second edition"))
    assert build().exit_code == 0
    assert openpyxl.load_workbook(download)["DM"]["B2"].value == "Second edition"
    form(folder / "forms/form.xlsx", chart)
    assert "a chart" in build().stderr
    assert not download.exists()
    assert (download.parent / "t-1-adam-p21.xlsx").exists()
    overview = (download.parent / "index.html").read_text(encoding="utf-8")
    assert "t-1-adam-p21.xlsx" in overview and "a chart" in overview and "t-1.xlsx" not in overview


def test_check_tries_the_template(tmp_path):
    assert run(study(tmp_path), "check", ".").exit_code == 0
    form(tmp_path / "forms/form.xlsx", lambda _, sheet: sheet.write("B2", "{lable}"))
    done = run(tmp_path, "check", ".")
    assert done.exit_code == 1 and "Did you mean {label}?" in done.stderr


def test_a_removed_dataset_says_so_in_its_first_row(tmp_path):
    commit(study(tmp_path), "Start")
    edit(tmp_path / "project.yaml", "sdtm: {specs: [dm.yaml]}", "")
    (tmp_path / "dm.yaml").unlink()
    assert run(tmp_path, "export", ".", "--format", "xlsx", "--since", "HEAD").exit_code == 0
    sheet = openpyxl.load_workbook(tmp_path / "export/t-1.xlsx")["DM"]
    assert (sheet["E5"].value, sheet["B6"].value) == ("This dataset has been removed.", "USUBJID")
    assert run(tmp_path, "comments", "export/t-1.xlsx").stdout.endswith(": 0 comments\n")


def test_a_workbook_of_the_first_format_still_opens(tmp_path):
    said = run(
        study(tmp_path), "comments", ROOT / "tests/data/workbooks/template-format-1.xlsx"
    ).stdout
    assert ": 1 comment\n" in said
    assert "Reviewer comment: At consent?" in said


def test_the_example_study_fills_its_template(tmp_path):
    assert run(tmp_path, "export", STUDY, "--format", "xlsx").exit_code == 0
    sheet = openpyxl.load_workbook(tmp_path / "export/demo-01.xlsx")["ADSL"]
    assert sheet["D1"].value == "ADSL: Subject-Level Analysis Dataset"
    assert [row["Variable"].value for row in table(sheet, 6)] == [row["Variable Name"] for row in sheets(tmp_path, STUDY, "ADSL")["Mapping"]]  # fmt: skip
