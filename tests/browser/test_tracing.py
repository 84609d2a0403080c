"""From a value to its reason: the card, the marks, subjects, and a page's wide tables in print."""

import re
import shutil
import subprocess

import pytest
from playwright.sync_api import expect

from tests.browser.steps import tab
from tests.helpers import BENCHMARKS, copy, edit, make_benchmark, write

PROGRESSION, RESPONSE = "adam-adtte-progression/", "adam-adrs-confirmed-response/"
WIDE = 36


def table(page, file):
    return page.get_by_role("group", name=file, exact=True)


def cell(page, file, number, name):
    names = [re.sub("ƒ$", "", one) for one in table(page, file).locator("th").all_text_contents()]
    return table(page, file).locator(f'tr[data-n="{number}"] td').nth(names.index(name))


def visits(folder):
    """Subjects whose IDs lie within each other, one of them dropped, with visits far down a file."""
    make_benchmark(folder)
    edit(
        folder / "spec.yaml",
        "input:\n",
        "base: DM\nfilter: DM.AGE > 17 AND DM.AGE < 99\ninput:\n  SV: input/sv.csv\n",
    )
    edit(folder / "spec.yaml", "DM.USUBJID", '{str_template: "ABC-{DM.SUBJID}"}')
    edit(
        folder / "spec.yaml",
        "  - name: AGE",
        "  - {name: SUBJID, type: str, derivation: DM.SUBJID}\n  - name: AGE",
    )
    edit(
        folder / "spec.yaml",
        "{flag: AGE >= 65}",
        "{aggregate: {expr: MAX(SV.VISIT), key: {PATIENT: SUBJID}}}",
    )
    write(folder / "input/dm.csv", "SUBJID,AGE\n102,17\n102R,70\n")
    write(folder / "input/sv.csv", "PATIENT,VISIT\n102,A\n" + "999,A\n" * 400 + "102R,B\n")
    write(folder / "expected/adsl.csv", "USUBJID,AGE,OLDFL\nABC-102R,70,B\n")


def wide(folder):
    make_benchmark(folder)
    names = [f"AMOUNT{n}" for n in range(WIDE)]
    edit(folder / "spec.yaml", "OLDFL]", f"OLDFL, {', '.join(names)}]")
    with (folder / "spec.yaml").open("a") as file:
        for n, name in enumerate(names):
            file.write(
                f"  - {{name: {name}, type: int, label: A, derivation: AGE + {123456000 + n * 100}}}\n"
            )
    amounts = [",".join(str(123456000 + n * 100 + age) for n in range(WIDE)) for age in (70, 40)]
    lines = [
        f"USUBJID,AGE,OLDFL,{','.join(names)}",
        f"S-1,70,Y,{amounts[0]}",
        f"S-2,40,,{amounts[1]}",
    ]
    write(folder / "expected/adsl.csv", "\n".join(lines))


@pytest.fixture(scope="module")
def traced(sites):
    folder = sites.sources / "traced"
    for name in (
        PROGRESSION,
        RESPONSE,
        "sdtm-ae-odm",
        "sdtm-cm-dictionary",
        "negative-two-death-records",
        "schema-producer-and-consumer",
    ):
        copy(BENCHMARKS / name, folder / name)
    visits(folder / "visits")
    wide(folder / "wide")
    return sites.build("traced", "traced")


def test_a_cell_shows_its_branch_and_each_operand_opens_down_to_the_input(page, traced):
    page.goto(traced + PROGRESSION)
    cell(page, "expected/adtte.csv", 1, "ADT").click()
    card = page.locator(".yd-trace")
    expect(card.locator(".yd-taken")).to_have_text("✓If CNSR (0) = 0: EVENTDT (2026-04-01)")
    expect(card.locator(".yd-skipped")).to_have_text("Otherwise: LASTDT")
    for name in ("EVENTDT", "PDDT", "RSDTC"):
        card.locator("li").get_by_role("button", name=name).click()
    expect(card).to_contain_text("Read from record 2 of input/rs.csv.")
    expect(page.locator("td.yd-is-source")).to_have_text(["2026-04-01"])
    other = page.context.new_page()
    other.goto(page.url)
    expect(other.locator(".yd-trace-head")).to_contain_text("ADT › EVENTDT › PDDT › RS.RSDTC")
    card.get_by_role("button", name="record 2 of").click()
    expect(cell(page, "input/rs.csv", 2, "RSDTC")).to_be_in_viewport()


def test_filters_are_marked_too_and_the_subject_keeps_its_colour(page, traced):
    page.goto(traced + RESPONSE)
    cell(page, "expected/adrs.csv", 3, "AVALC").click()
    rs = table(page, "input/rs.csv")
    expect(rs.locator("td.yd-is-source")).to_have_text(["42", "84"])
    expect(rs.locator("td.yd-is-deciding:last-child")).to_have_text(["PR", "NE", "CR"])
    colours = rs.locator(".yd-chosen td").evaluate_all(
        "(cells) => cells.map((cell) => getComputedStyle(cell).backgroundColor)"
    )
    assert len(set(colours)) == 1
    table(page, "expected/adrs.csv").get_by_role("link", name="AVALC").click()
    expect(page.locator(".yd-trace")).to_contain_text(re.compile("chosen by .*RSSTRESC"))


def test_an_odm_item_marks_its_own_record(page, traced):
    page.goto(traced + "sdtm-ae-odm/")
    cell(page, "expected/ae.csv", 1, "AESEV").click()
    row = table(page, "input/export.xml").locator("tr:has(.yd-is-source)")
    expect(row).to_have_count(1)
    expect(row).to_contain_text("AE.SEVERITY")


def test_arrow_keys_move_the_selection(page, traced):
    page.goto(traced + PROGRESSION)
    table(page, "expected/adtte.csv").get_by_role("link", name="AVAL").press("ArrowDown")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".yd-trace-head")).to_contain_text("CNSR = 0")


def test_subjects_are_matched_whole_and_come_into_view(page, traced):
    page.goto(traced + "visits/")
    picker = page.get_by_label("Highlight a subject")
    expect(picker.locator("option")).to_have_text(
        ["(none)", "ABC-102R", "SUBJID 102 (not in the output)"]
    )
    for index, subject in ((1, "102R"), (2, "102")):
        picker.select_option(index=index)
        for file in ("input/dm.csv", "input/sv.csv"):
            chosen = table(page, file).locator(".yd-chosen td:first-child")
            expect(chosen).to_have_text([subject])
            frame, box = table(page, file).bounding_box(), chosen.bounding_box()
            assert frame["y"] < box["y"] < frame["y"] + frame["height"]
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the whole file").click()
    assert download.value.path().read_text().count("\n") == 403


def test_an_input_record_says_what_became_of_it(page, traced):
    page.goto(traced + "visits/")
    cell(page, "input/dm.csv", 1, "AGE").click()
    card = page.locator(".yd-trace")
    expect(card).to_contain_text("Record 1 of input/dm.csv makes no record")
    expect(card.locator(".yd-failed")).to_have_text("✗DM.AGE (17) > 17")
    expect(card.locator(".yd-taken")).to_have_text("✓DM.AGE (17) < 99")
    cell(page, "input/dm.csv", 2, "AGE").click()
    expect(card).to_contain_text("It goes into ADSL")
    expect(card.locator("td")).to_have_text(["ABC-102R"])


def test_a_cell_with_no_trace_says_why(page, site):
    page.goto(site + "mismatch/")
    cell(page, "expected/adsl.csv", 1, "OLDFL").click()
    expect(page.locator(".yd-trace")).to_contain_text(
        "No trace: the run does not give the expected"
    )
    cell(page, "input/dm.csv", 1, "AGE").click()
    expect(page.locator(".yd-trace")).to_contain_text("Record 1 of input/dm.csvNo trace: the run")


def test_each_copy_button_has_its_own_block(page, sites):
    name = "schema-producer-and-consumer"
    page.goto(sites.mkdocs("copying", ["content.code.copy"], [f"benchmarks/{name}"]) + f"{name}/")
    buttons = page.locator(".yd [data-clipboard-target]")
    expect(buttons).to_have_count(4)
    assert buttons.evaluate_all(
        "(all) => all.every((one) => document.querySelector(one.dataset.clipboardTarget).closest('pre') === one.closest('pre'))"
    )


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler")
def test_a_wide_output_is_printed_whole(page, traced, tmp_path):
    page.goto(traced + "wide/")
    page.pdf(path=tmp_path / "page.pdf", prefer_css_page_size=True)
    words = subprocess.check_output(["pdftotext", tmp_path / "page.pdf", "-"], text=True).split()
    assert {str(123456070 + n * 100) for n in range(WIDE)} <= set(words)


def test_back_returns_to_the_place_that_was_left(page, traced):
    page.goto(traced + PROGRESSION)
    cell(page, "expected/adtte.csv", 2, "AVAL").click()
    page.get_by_role("link", name="Show AVAL in the mapping spec").click()
    link = page.locator("#var-AVAL .yd-main").get_by_role("link", name="STARTDT").first
    link.scroll_into_view_if_needed()
    page.evaluate("scrollBy(0, -150)")
    top = page.evaluate("scrollY")
    link.click()
    expect(page.locator("tr.yd-target")).to_have_id("var-STARTDT")
    page.go_back()
    page.wait_for_function(f"Math.abs(scrollY - {top}) < 2")
    page.go_back()
    expect(page.locator(".yd-trace-head")).to_contain_text("AVAL = 140")
    expect(page.locator("td.yd-is-traced")).to_be_in_viewport()


def test_on_a_phone_the_card_leaves_the_cell_in_view(new_page, traced):
    page = new_page(viewport={"width": 390, "height": 760}, has_touch=True)
    page.goto(traced + PROGRESSION)
    tapped = cell(page, "expected/adtte.csv", 6, "EVNTDESC")
    tapped.evaluate("(cell) => cell.scrollIntoView({block: 'end'})")
    tapped.tap()
    box, card = tapped.bounding_box(), page.locator(".yd-trace").bounding_box()
    assert 0 < box["y"] < box["y"] + box["height"] <= card["y"]


def test_a_dictionary_a_refusal_and_another_dataset_can_be_read_from_the_page(page, traced):
    page.goto(traced + "sdtm-cm-dictionary/")
    expect(page.locator(".yd-file:has-text('input/') pre").first).to_contain_text("BY MOUTH")
    page.goto(traced + "negative-two-death-records/")
    expect(page.locator("dd").first).to_have_text(
        "Several matching records where there must be one, at the lookup DEATH."
    )
    page.get_by_role("link", name=re.compile(r"spec\.yaml:\d+")).first.click()
    expect(tab(page, "YAML")).to_have_attribute("aria-selected", "true")
    page.goto(traced + "schema-producer-and-consumer/#var-TRTSDT")
    page.locator("#var-TRTSDT").get_by_role("link", name="ADSL.TRTSDT").click()
    expect(page.locator("tr.yd-target")).to_have_id("adsl-var-TRTSDT")
