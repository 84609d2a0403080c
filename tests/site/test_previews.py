"""How a benchmark's page shows its data, and what running it gave."""

import pytest
import yamaa

from tests.browser.markup import by_class, by_id, file_box, pages, rows, text
from tests.helpers import BENCHMARKS, copy, edit, make_benchmark, write

SUBJECTS = [["USUBJID", "AGE"], ["S-1", "70"], ["S-2", "40"]]
CSV_INPUT = "{path: input/dm.csv, types: {AGE: int}}"
PROJECT = """\
yamaa: "1.0"
type: project
study: {id: S, name: S, description: S, protocol_name: S}
sdtm:
  standards: [{name: SDTMIG, version: "3.4", status: Final}]
  specs: [dm.yaml]
  define: define.xml
  transport: xpt
"""
DM = """\
yamaa: "1.0"
type: spec
model: SDTM
domain: DM
keys: [USUBJID]
submission: {label: Demographics, class: SPECIAL PURPOSE, structure: One record per subject, repeating: false}
input: {RAW: raw.csv}
output: {path: dm.parquet, columns: [USUBJID, AGE]}
columns:
  - {name: USUBJID, type: str, label: Subject, derivation: RAW.USUBJID, submission: {length: 3, core: Req, origins: [{type: Assigned, source: Sponsor}]}}
  - {name: AGE, type: int, label: Age, derivation: RAW.AGE, submission: {length: 8, core: Exp, origins: [{type: Assigned, source: Sponsor}]}}
"""


@pytest.fixture
def folder(tmp_path):
    return make_benchmark(tmp_path / "elderly")


@pytest.fixture(scope="module")
def binary_files(tmp_path_factory):
    """The same two subjects as dm.parquet and dm.xpt."""
    made = tmp_path_factory.mktemp("binary")
    write(made / "raw.csv", "USUBJID,AGE\nS-1,70\nS-2,40\n")
    write(made / "dm.yaml", DM)
    project = yamaa.project(write(made / "project.yaml", PROJECT))
    project.run().save()
    project.submission("sdtm", created="2026-07-01T00:00:00").save()
    return made


def page_of(folder):
    return pages(folder.parent, folder.name)[folder.name]


def test_csv_values_are_shown_as_written_and_missing_ones_as_a_dash(folder):
    write(folder / "input/dm.csv", 'USUBJID,AGE,NOTE\nS-1,070," <b>1.50</b>, {x}"\nS-2,40,\n')
    box = file_box(page_of(folder), "input/dm.csv")
    assert rows(box) == [
        ["USUBJID", "AGE", "NOTE"],
        ["S-1", "070", " <b>1.50</b>, {x}"],
        ["S-2", "40", "—"],
    ]
    assert text(box[0]) == "input/dm.csv 2 rows"


@pytest.mark.parametrize(
    ("name", "declared"),
    [
        ("dm.parquet", "input/dm.parquet"),
        ("dm.xpt", "{path: input/dm.xpt, encoding: utf-8, types: {AGE: int}}"),
    ],
)
def test_binary_inputs_show_the_fields_that_the_spec_uses(folder, binary_files, name, declared):
    write(folder / "input" / name, (binary_files / name).read_bytes())
    edit(folder / "spec.yaml", CSV_INPUT, declared)
    page = page_of(folder)
    box = file_box(page, f"input/{name}")
    assert rows(box) == SUBJECTS
    assert "2 rows; only the fields that the spec uses" in text(box[0])
    assert by_id(page, "verification").get("data-state") == "Reproduced"


def test_a_damaged_sas_dataset_says_why_it_is_not_shown(folder):
    """The engine cannot write this format, so there is no sound file to test with."""
    write(folder / "input/dm.sas7bdat", bytes(1024))
    edit(folder / "spec.yaml", CSV_INPUT, "{path: input/dm.sas7bdat, encoding: utf-8}")
    box = file_box(page_of(folder), "input/dm.sas7bdat")
    assert text(box[1]).startswith("Not shown: the file cannot be read")
    assert "SAS dataset" in text(box[1])


def test_odm_is_shown_as_one_row_for_each_item_with_its_subject():
    box = file_box(page_of(BENCHMARKS / "sdtm-ae-odm"), "input/export.xml")
    header, first, *_ = rows(box)
    record = dict(zip(header, first, strict=True))
    assert (record["ItemOID"], record["Value"]) == ("AE.TERM", "Sore throat")
    assert box.find(".//tbody/tr").get("data-subjects") == "0"


def test_a_long_file_shows_its_first_rows_and_says_so(folder):
    write(folder / "input/dm.csv", "USUBJID,AGE\n" + "".join(f"S-{n},50\n" for n in range(1200)))
    box = file_box(page_of(folder), "input/dm.csv")
    assert text(box[0]) == "input/dm.csv 100 of 1,200 rows Download the whole file"
    assert rows(box)[-1] == ["S-99", "50"]


def test_a_file_that_cannot_be_read_says_why(folder):
    write(folder / "input/dm.csv", "USUBJID;AGE\nS-1;70\n")
    said = text(file_box(page_of(folder), "input/dm.csv"))
    assert "not separated by commas" in said and "S-1;70" in said


def test_only_what_is_not_a_plain_copy_is_shaded(folder):
    def shaded():
        box = file_box(page_of(folder), "expected/adsl.csv")
        return [column.get("class") == "yd-derived" for column in box.iter("col")][1:]

    assert shaded() == [False, False, True]
    edit(folder / "input/dm.csv", "AGE", "YEARS")
    edit(folder / "spec.yaml", "{AGE: int}", "{YEARS: int}")
    edit(folder / "spec.yaml", "DM.AGE", "DM.YEARS")
    assert shaded() == [False, True, True]


def test_a_mismatch_lists_the_differing_cells(folder):
    edit(folder / "expected/adsl.csv", "S-2,40,", "S-2,41,Y")
    note = by_id(page_of(folder), "verification")
    assert note.get("data-state") == "Mismatch"
    assert [row[1:] for row in rows(note)[1:]] == [
        ["2", "AGE", "41", "40"],
        ["2", "OLDFL", "Y", "—"],
    ]


@pytest.mark.parametrize(
    ("absent", "reason"),
    [("input/dm.csv", "It has no data"), ("expected/adsl.csv", "no expected output")],
)
def test_a_benchmark_that_cannot_run_says_why_and_has_no_problem(folder, absent, reason):
    (folder / absent).unlink()
    page = page_of(folder)
    assert text(by_id(page, "verification")).startswith("Not run.")
    assert reason in text(by_id(page, "verification"))
    assert by_id(page, "problems") is None


def test_project_functions_are_not_run_unasked():
    page = page_of(BENCHMARKS / "adam-adlb-clearance-function")
    assert "run_project_code" in text(by_id(page, "verification"))


@pytest.mark.parametrize(
    ("name", "when", "has_mapping_spec"),
    [
        ("negative-date-subtraction", "before it reads any data", False),
        ("negative-two-death-records", "when it runs on these inputs", True),
    ],
)
def test_a_negative_benchmark_shows_its_refusal_in_words(name, when, has_mapping_spec):
    page = page_of(BENCHMARKS / name)
    assert f"The engine must refuse this spec {when}" in text(page)
    assert by_id(page, "verification").get("data-state") == "Refused as expected"
    assert by_id(page, "expected-output") is by_id(page, "problems") is None
    assert page.find(".//*[@data-question]").get("data-question") == "The error"
    assert bool(by_class(page, "yd-mapping-decision")) == has_mapping_spec


def test_a_preview_does_not_depend_on_the_folders_name(tmp_path):
    folder = copy(BENCHMARKS / "sdtm-ae-odm", tmp_path / "\U0001f9ea trials" / "ae")
    assert "Sore throat" in text(file_box(page_of(folder), "input/export.xml"))


def test_a_spec_that_cannot_be_resolved_still_shows_its_data(folder):
    edit(folder / "spec.yaml", "keys:", "no_such_field:")
    page = page_of(folder)
    assert rows(file_box(page, "input/dm.csv")) == SUBJECTS
    assert rows(file_box(page, "expected/adsl.csv"))[1] == ["S-1", "70", "Y"]
