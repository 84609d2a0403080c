"""A study's review workbook, and when neither of its workbooks may be written."""

import json

import openpyxl
import pytest
from openpyxl.utils import range_boundaries

from tests.helpers import SPEC, STUDY, commit, copy, edit, git, run, write

DOMAINS = ["EX", "DM", "SUPPDM", "AE", "VS", "ADSL", "ADAE", "ADVS"]


def make_study(folder, name="S-1", **specs):
    specs = specs or {"adsl": SPEC}
    for stem, text in specs.items():
        write(folder / f"{stem}.yaml", text)
    return write(
        folder / "project.yaml",
        f"""\
        yamaa: "1.0"
        type: project
        study: {{id: {name}, name: {name}, description: Invented, protocol_name: {name}}}
        adam:
          standards: [{{name: ADaMIG, version: "1.3", status: Final}}]
          specs: [{", ".join(f"{stem}.yaml" for stem in specs)}]
        """,
    )


def both(folder, *words, status=0):
    """Every workbook that the two exports write, by file name."""
    for form in ("xlsx", "p21"):
        done = run(folder, "export", *words, "--format", form)
        assert done.exit_code == status, done.stderr
    return {path.name: openpyxl.load_workbook(path) for path in folder.glob("export/*.xlsx")}


def variables(sheet):
    """The rows under a tab's filter, keyed by header."""
    _, top, _, bottom = range_boundaries(sheet.auto_filter.ref)
    headers, *rows = sheet.iter_rows(top, bottom, values_only=True)
    return [dict(zip(headers, row, strict=True)) for row in rows]


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    copy(STUDY, folder / "demo-01")
    lines = run(folder, "export", "demo-01", "--format", "json").stdout.splitlines()
    said = {r["domain"]: {s["name"]: s for s in r["sheets"]} for r in map(json.loads, lines)}
    return both(folder, "demo-01"), said


def test_cover_and_tabs(demo):
    book = demo[0]["demo-01.xlsx"]
    tabs = ["Conventions", "Dataset", "Row construction", *DOMAINS, "Codelists", "Checks"]
    tabs += ["Value level", "Change log", "Sign-off", "Sources", "Working variables", "Lookups"]
    assert book.sheetnames == ["Cover", *tabs]
    links = [cell.hyperlink.location for cell in book["Cover"]["A"] if cell.hyperlink]
    assert links == [f"'{tab}'!A1" for tab in tabs]
    facts = {row[0]: row[1] for row in book["Cover"].values}
    assert (facts["Study"], facts["Status"]) == ("DEMO-01", "Not reviewed")
    assert (facts["Standards"], facts["Version"]) == ("SDTMIG 3.4, ADaMIG 1.3", "Working copy")
    assert "MedDRA 27.0" in facts["Terminology"]


@pytest.mark.parametrize("domain", DOMAINS)
def test_every_output_variable_is_in_both_workbooks(demo, domain):
    books, said = demo
    mapping = said[domain]["Mapping"]
    rows = variables(books["demo-01.xlsx"][domain])
    assert [[row[h] or "" for h in mapping["headers"]] for row in rows] == mapping["rows"]
    p21 = books[f"demo-01-{'adam' if domain.startswith('AD') else 'sdtm'}-p21.xlsx"]
    listed = [row["Variable"] for row in variables(p21["Variables"]) if row["Dataset"] == domain]
    assert listed == [row["Variable Name"] for row in rows]


@pytest.mark.parametrize("domain", DOMAINS)
def test_the_shared_tabs_hold_all_that_a_datasets_own_sheets_say(demo, domain):
    book, said = demo[0]["demo-01.xlsx"], demo[1][domain]
    stated = {row["Description"] for row in variables(book["Conventions"])}
    for name in {"Dataset", "Row construction", "Working variables", "Lookups", "Checks"} & {*said}:
        own = [row for row in variables(book[name]) if row["Dataset"] == domain]
        text = " ".join(filter(None, (cell for row in own for cell in row.values())))
        for row in said[name]["rows"]:
            if row[0].startswith("Convention: "):
                assert row[1] in stated
            elif row[0] not in ("Name", "Label", "Model", "Review status"):
                assert [cell for cell in row if cell not in text] == []


def test_a_study_states_each_convention_once_and_says_where_one_differs(tmp_path):
    def ranked(domain, nulls):
        window = f"{{order_by: [{{variable: AGE, nulls: {nulls}}}]}}"
        return named(domain).replace("{flag: AGE >= 65}", f"{{row_number: {{window: {window}}}}}")

    make_study(tmp_path, a=ranked("ADA", "first"), b=ranked("ADB", "last"), c=ranked("ADC", "last"))
    (book,) = (b for name, b in both(tmp_path, "project.yaml").items() if "p21" not in name)
    stated = [(row["Convention"], row["Only for"]) for row in variables(book["Conventions"])]
    assert [one for one in stated if one[0] in ("Names", "Sorting")] == [
        *(("Names", None), ("Sorting", "ADA"), ("Sorting", "ADB, ADC"))
    ]


def test_a_tab_starts_with_a_summary_and_ends_with_links_that_are_not_printed(demo):
    book = demo[0]["demo-01.xlsx"]
    sheet = book["VS"]
    assert sheet["A1"].value == "VS: Vital Signs"
    assert sheet["A2"].value.startswith("SDTM | FINDINGS | One record per test per visit")
    assert (sheet.freeze_panes, sheet.print_title_rows) == ("B4", "$3:$3")
    links = [cell.hyperlink.location.split("!") for cell in sheet["A"] if cell.hyperlink]
    assert {"'Dataset'", "'Row construction'", "'Checks'"} <= {tab for tab, _ in links}
    for tab, address in links:
        cell = book[tab.strip("'")][address]
        assert (cell.value, cell.offset(-1, 0).value == "VS") == ("VS", False)
    last = range_boundaries(sheet.auto_filter.ref)[3]
    assert sheet.print_area.endswith(f"${last}")


def test_an_empty_row_keeps_sorts_and_filters_from_the_links(demo):
    for sheet in map(demo[0]["demo-01.xlsx"].__getitem__, DOMAINS):
        _, _, right, bottom = range_boundaries(sheet.auto_filter.ref)
        assert right == sheet.max_column
        assert {cell.value for cell in sheet[bottom + 1]} == {None}


def test_a_shared_codelist_is_listed_once_with_all_its_users(demo):
    rows = [row for row in variables(demo[0]["demo-01.xlsx"]["Codelists"]) if row["ID"] == "SEX"]
    assert [row["Term"] for row in rows] == ["F", "M", "U"]
    assert rows[0]["Used by"].startswith("DM.SEX, ADSL.SEX")


def test_change_log_and_sign_off(tmp_path):
    make_study(tmp_path)
    write(tmp_path / ".gitignore", ".cache\n")
    commit(tmp_path, "Start")
    edit(tmp_path / "adsl.yaml", "AGE >= 65", "AGE >= 75")
    commit(tmp_path, "Raise the limit", date="2026-04-01T12:00:00+00:00")
    run(tmp_path, "sign", "adsl.yaml", "--reviewer", "Example Reviewer", "--decision", "approve")
    (book,) = (b for name, b in both(tmp_path, "project.yaml").items() if "p21" not in name)
    (first,) = variables(book["Change log"])
    assert (first["Version"], first["What changed"]) == ("Draft", "Dataset added")
    (signed,) = variables(book["Sign-off"])
    assert (signed["Reviewer"], signed["Decision"]) == ("Example Reviewer", "Approve")
    facts = {row[0]: row[1] for row in book["Cover"].values}
    assert (facts["Status"], facts["Version"]) == ("Approved", "Draft")
    assert (
        facts["Commit"] == f"Not committed: changes after {git(tmp_path, 'rev-parse', 'HEAD')[:12]}"
    )


def named(domain):
    return SPEC.replace("domain: ADSL", f"domain: {domain}").replace("adsl.csv", f"{domain}.csv")


def test_datasets_with_names_that_a_tab_cannot_have(tmp_path):
    domains = ["History", "Cover", "A" * 32, "A" * 33]
    make_study(tmp_path / "s", **{f"d{i}": named(domain) for i, domain in enumerate(domains)})
    book = both(tmp_path, "s")["s-1.xlsx"]
    assert book.sheetnames[3:7] == ["History 2", "Cover 2", "A" * 31, "A" * 29 + " 2"]
    assert [sheet["A1"].value for sheet in book.worksheets[3:7]] == domains


def test_no_workbook_when_a_member_is_refused(tmp_path):
    make_study(tmp_path / "s", adsl=SPEC, adx=named("ADX").replace("type: int", "type: whole"))
    assert both(tmp_path, "s", status=1) == {}


def test_no_workbook_when_a_member_is_missing(tmp_path):
    make_study(tmp_path / "s", adsl=SPEC, adx=named("ADX"))
    (tmp_path / "s/adx.yaml").unlink()
    assert both(tmp_path, "s", status=1) == {}


def test_no_workbook_when_the_project_is_refused(tmp_path):
    edit(make_study(tmp_path / "s"), "type: project", "type: project\nsponsor: Nobody")
    assert both(tmp_path, "s", status=1) == {}


def test_no_workbook_when_a_member_is_excluded(tmp_path):
    make_study(tmp_path / "s", adsl=SPEC, adx=named("ADX"))
    assert both(tmp_path, "s", "--exclude", "adx.yaml", status=1) == {}


def test_two_studies_each_with_an_adsl(tmp_path):
    make_study(tmp_path / "all/a", "A", adsl=SPEC)
    make_study(tmp_path / "all/b", "B", adsl=SPEC.replace("65", "75"))
    books = both(tmp_path, "all")
    for study, limit in (("a", "65"), ("b", "75")):
        assert limit in variables(books[f"{study}.xlsx"]["ADSL"])[-1]["Computational Method"]
        assert limit in variables(books[f"{study}-adam-p21.xlsx"]["Methods"])[-1]["Description"]


def test_a_parent_outside_the_folder_of_the_study(tmp_path):
    own, flag = SPEC.split("  - name: OLDFL")
    write(
        tmp_path / "common/base.yaml", f'yamaa: "1.0"\ntype: spec\ncolumns:\n  - name: OLDFL{flag}'
    )
    make_study(tmp_path / "s", adsl=own + "parent: ../common/base.yaml\n")
    books = both(tmp_path, "s")
    assert variables(books["s-1.xlsx"]["ADSL"])[-1]["Variable Label"] == "Elderly Flag"
    assert variables(books["s-1-adam-p21.xlsx"]["Variables"])[-1]["Method"] == "MT.ADSL.OLDFL"
