"""The workbook of one page, reopened."""

import math
import zipfile
from xml.etree import ElementTree

import openpyxl
import pytest
import yaml
from openpyxl.utils import range_boundaries

from tests.helpers import BENCHMARKS, SPEC, copy, make_benchmark, run, sheets, write
from yamaa_docs.formats.xlsx.margins import Margins
from yamaa_docs.formats.xlsx.writer import Line, Tab, tab_names, write_workbook

REVIEW = ["Reviewer comment", "Response", "Status"]
AWKWARD = ["==x", "=65", "#N/A", "+1", "007", "<r>a</r>", "<r><t>a</t></r>", "_x000D_", "a & b"]


def exported(folder, path="."):
    assert run(folder, "export", path, "--format", "xlsx").exit_code == 0
    (file,) = (folder / "export").glob("*.xlsx")
    return file


def with_columns(folder, *columns, **fields):
    spec = yaml.safe_load(SPEC)
    spec["columns"] += ({"type": "str", "label": "Label"} | column for column in columns)
    spec["output"]["columns"] += (column["name"] for column in columns)
    write(folder / "spec.yaml", yaml.safe_dump(spec | fields, sort_keys=False, width=10**6))
    return exported(folder, "spec.yaml")


def squeezed(text):
    return "".join(text.split())


def assert_all_text_shows(sheet):
    """By a measure of its own: Excel's 12.75 points a line, and 1.3 letters to a column unit."""
    widths = {
        column: given.width
        for given in sheet.column_dimensions.values()
        for column in range(given.min, given.max + 1)
    }
    for row in sheet.iter_rows():
        height = sheet.row_dimensions[row[0].row].height
        assert height <= 409
        for cell in row:
            if cell.value and cell.alignment.wrap_text and "yamaa-docs" not in cell.value:
                room = widths[cell.column] * 1.3
                lines = sum(math.ceil(len(line) / room) for line in cell.value.split("\n"))
                assert lines * 12.75 <= height, (sheet.title, cell.coordinate)


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    folder = copy(BENCHMARKS / "sdtm-pp-nca-export", tmp_path_factory.mktemp("book") / "pp")
    return openpyxl.load_workbook(exported(folder)), sheets(folder)


def test_cover_links_every_tab_and_has_a_legend(example):
    book, _ = example
    cover = book.worksheets[0]
    assert (cover.title, cover["A1"].value) == ("Cover", "PP mapping specification")
    links = {cell.value: cell.hyperlink.location for cell in cover["A"] if cell.hyperlink}
    assert links == {name: f"'{name}'!A1" for name in book.sheetnames[1:]}
    titles = {cell.value for cell in cover["A"]}
    assert {"Version", "Status", "Contents", "Legend", "(inferred)", "Commenting"} <= titles


def test_cells_equal_the_json_export(example):
    book, expected = example
    assert book.sheetnames == ["Cover", *expected]
    for name, rows in expected.items():
        headers, *found = book[name].values
        count = len(rows[0])
        assert list(headers[: count + 3]) == [*rows[0], *REVIEW]
        assert headers[-1] == "Row ID"
        assert [[cell or "" for cell in row[:count]] for row in found] == [
            list(row.values()) for row in rows
        ]
        assert len({row[-1] for row in found}) == len(found)


def test_headers_and_names_are_frozen_and_every_column_is_filtered(example):
    for sheet in example[0].worksheets[1:]:
        assert sheet.freeze_panes == "B2"
        assert sheet.auto_filter.ref == sheet.dimensions
        assert not sheet.merged_cells.ranges


def test_adam_freezes_up_to_the_variable_name(tmp_path):
    assert openpyxl.load_workbook(with_columns(tmp_path))["Mapping"].freeze_panes == "C2"


def test_print_is_one_page_wide_with_repeated_headers_and_page_numbers(example):
    book, expected = example
    for sheet in book:
        assert sheet.sheet_properties.pageSetUpPr.fitToPage
        # A limit of one page is the default, and is not written.
        tall = None if sheet.title == "Cover" else 0
        assert (sheet.page_setup.fitToWidth or 1, sheet.page_setup.fitToHeight) == (1, tall)
        assert sheet.oddFooter.right.text == "Page &P of &N"
        assert sheet.oddFooter.left.text == "Working copy | Not reviewed"
    for sheet in book.worksheets[1:]:
        if sheet.title in ("Working variables", "Lookups"):
            assert range_boundaries(sheet.print_area.partition("!")[2])[1] > sheet.max_row
        else:
            assert (sheet.page_setup.orientation, sheet.print_title_rows) == ("landscape", "$1:$1")
    assert book["Mapping"].print_area == f"'Mapping'!$A$1:$K${len(expected['Mapping']) + 1}"


def test_a_column_that_no_row_fills_keeps_its_header_but_is_hidden(tmp_path):
    sheet = openpyxl.load_workbook(with_columns(tmp_path))["Mapping"]
    spans = (range(d.min, d.max + 1) for d in sheet.column_dimensions.values() if d.hidden)
    hidden = [sheet.cell(1, column).value for span in spans for column in span]
    assert hidden[:-1] == ["Codelist/Controlled Terms", "Core"]


def test_rows_are_tall_enough(example):
    for sheet in example[0]:
        assert_all_text_shows(sheet)


def test_other_datasets_of_a_benchmark_follow_the_main_one(tmp_path):
    folder = copy(BENCHMARKS / "schema-producer-and-consumer", tmp_path / "pair")
    book = openpyxl.load_workbook(exported(folder))
    other = {row[0]: row[1] for row in book["Cover"].values}["Datasets, in run order"].split(", ")[
        0
    ]
    assert book.sheetnames.index("Mapping") < book.sheetnames.index(f"{other} Mapping")
    ids = [row[-1] for row in book[f"{other} Mapping"].values][1:]
    names = [row["Variable Name"] for row in sheets(folder, ".", other)["Mapping"]]
    assert ids == [f"{other}/variable/{name}" for name in names]


def test_text_stays_text(tmp_path):
    columns = [
        {"name": f"V{i}", "label": text, "derivation": {"flag": f"DM.SEX = '{text}'"}}
        for i, text in enumerate(AWKWARD)
    ]
    file = with_columns(tmp_path, *columns)
    sheet = openpyxl.load_workbook(file)["Mapping"]
    assert [(cell.value, cell.data_type) for cell in sheet["C"][4:]] == [(t, "s") for t in AWKWARD]
    for cell, text in zip(sheet["G"][4:], AWKWARD, strict=True):
        assert f'"{text}"' in cell.value
    # Excel reads a bare _x000D_ as a carriage return; openpyxl would not notice.
    strings = zipfile.ZipFile(file).read("xl/sharedStrings.xml")
    assert strings.count(b"_x000D_") == strings.count(b"_x005F_x000D_") > 1
    assert run(tmp_path, "comments", file).stdout.endswith(": 0 comments\n")


def test_characters_that_xml_forbids_are_spelled_out(tmp_path):
    file = with_columns(tmp_path, {"name": "V", "label": "a\x01b\x0bc\uffff", "derivation": "AGE"})
    with zipfile.ZipFile(file) as archive:
        for name in archive.namelist():
            ElementTree.fromstring(archive.read(name))
    label = openpyxl.load_workbook(file)["Mapping"]["C5"].value
    assert label.isprintable()
    assert label.startswith("a‹U+0001›b‹") and label.endswith("c‹U+FFFF›")


def test_an_ampersand_in_a_page_header_is_not_a_code(tmp_path):
    tab = Tab("Tab", [Line([[("plain", "Header")]], "header")])
    file = write(tmp_path / "book.xlsx", write_workbook([tab], "", Margins("R&D " * 100, "A&B")))
    page = zipfile.ZipFile(file).read("xl/worksheets/sheet1.xml").decode()
    assert "<oddHeader>&amp;L&amp;8 R&amp;&amp;D " in page
    assert "<oddFooter>&amp;L&amp;8 A&amp;&amp;B&amp;R" in page


@pytest.mark.parametrize(
    "derivation",
    [
        {"case": [{"when": f"AGE > {i} AND DM.A = 'x' AND DM.B = 'y' AND DM.C = 'z'", "then": f"'{i}'"} for i in range(40)]},
        {"flag": " OR ".join(f"(DM.TERM{i} = 'PREFERRED TERM {i}' AND AGE > {i})" for i in range(40))},
        "'" + "word " * 8000 + "'",
        "'" + "x" * 40_000 + "'",
    ],
    ids=["many branches", "long condition", "long text", "long word"],
)  # fmt: skip
def test_a_rule_too_long_for_a_row_or_a_cell_goes_on_in_further_rows(tmp_path, derivation):
    file = with_columns(tmp_path, {"name": "LONG", "derivation": derivation})
    sheet = openpyxl.load_workbook(file)["Mapping"]
    first, *rest = rows = list(sheet.values)[4:]
    assert first[:2] == ("ADSL", "LONG")
    assert {row[:2] for row in rest} == {("ADSL", "LONG (continued)")}
    rule = sheets(tmp_path, "spec.yaml")["Mapping"][-1]["Computational Method"]
    assert squeezed("".join(row[6] for row in rows)) == squeezed(rule)
    assert_all_text_shows(sheet)
    assert run(tmp_path, "comments", file).stdout.endswith(": 0 comments\n")


@pytest.mark.parametrize(("variables", "templates"), [(45, 4), (4, 40)])
def test_many_templates_or_variables_still_fit_a_page(tmp_path, variables, templates):
    names = [f"V{i}" for i in range(variables)]
    rows = [
        {"id": f"t{t}", "derivations": {name: f"'{name} of {t}'" for name in names}}
        for t in range(templates)
    ]
    book = openpyxl.load_workbook(with_columns(tmp_path, *({"name": n} for n in names), rows=rows))
    for sheet in (book["Mapping"], book["Row construction"]):
        assert_all_text_shows(sheet)
        text = " ".join(filter(None, (cell for row in sheet.values for cell in row)))
        assert all(f'"{name} of {t}"' in text for name in names for t in range(templates))
        assert sheet.max_column <= 13


def test_tab_names_are_ones_that_excel_allows():
    wanted = ["History", "cover", "A" * 40, "A" * 41, "a/b"]
    assert tab_names(wanted, ("Cover",)) == ["History 2", "cover 2", "A" * 31, "A" * 29 + " 2", "a b"]  # fmt: skip


def test_the_same_spec_gives_the_same_bytes(tmp_path):
    first, second = (make_benchmark(tmp_path / place / "elderly") for place in "ab")
    assert exported(first).read_bytes() == exported(second).read_bytes()
