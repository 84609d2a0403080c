"""Reading a page: tabs, tracing, subjects, and finding the page in the first place."""

import re

import openpyxl
import pytest
from playwright.sync_api import expect

from tests.browser.steps import follow_lineage_to_a_raw_field, search, tab

BLQ = "adam-adpc-blq/"


def table(page, file):
    return page.get_by_role("group", name=file, exact=True)


def test_a_tab_shows_only_its_panel_and_survives_a_reload(page, site):
    page.goto(site + BLQ)
    expect(page.get_by_role("tab")).to_have_text(
        [
            "Your review",
            "Mapping spec",
            "Agent prompt",
            "yamaa code",
            "Solution without yamaa",
            "YAML",
        ]
    )
    expect(page.get_by_role("tabpanel")).to_have_id("your-review")
    tab(page, "yamaa code").click()
    expect(page.get_by_role("tabpanel")).to_contain_text('yamaa.spec("spec.yaml").run().output')
    page.reload()
    expect(page.get_by_role("tabpanel")).to_have_id("yamaa-code")
    expect(tab(page, "yamaa code")).to_be_in_viewport()


def test_tabs_follow_the_keyboard(page, site):
    page.goto(site + BLQ)
    tab(page, "Your review").focus()
    for key, name in [
        ("ArrowRight", "Mapping spec"),
        ("End", "YAML"),
        ("ArrowRight", "Your review"),
        ("ArrowLeft", "YAML"),
        ("Home", "Your review"),
    ]:
        page.keyboard.press(key)
        expect(tab(page, name)).to_be_focused()
        expect(page.get_by_role("tab", selected=True)).to_have_text(name)
    page.keyboard.press("Tab")
    expect(page.get_by_role("radio", name="Agree", exact=True).first).to_be_focused()


def test_a_link_to_a_tab_leaves_the_tabs_clear_of_the_header(page, site):
    page.goto(site + BLQ + "#mapping-spec")
    expect(tab(page, "Mapping spec")).to_be_in_viewport()
    header = page.locator(".md-header").bounding_box()
    assert tab(page, "Mapping spec").bounding_box()["y"] >= header["y"] + header["height"]


def test_conventions_are_folded_away(page, site):
    page.goto(site + BLQ + "#mapping-spec")
    names = page.locator(".yd-conventions dt", has_text="Names")
    expect(names).to_be_hidden()
    page.get_by_text("Conventions that these rules rely on").click()
    expect(names).to_be_visible()


def test_a_column_leads_to_its_rule_and_its_sources(page, site):
    page.goto(site + BLQ)
    heading = table(page, "expected/adpc.csv").get_by_role("link", name="ALLOQ")
    heading.press("Enter")
    card = page.locator(".yd-trace")
    expect(card).to_be_in_viewport()
    expect(card).to_contain_text("Analysis Lower Limit of Quantitation")
    expect(card).to_contain_text("PC.PCLLOQ")
    expect(page.locator("th.yd-is-source")).to_have_text(["PCLLOQ"])
    card.get_by_role("button", name="Close").press("Enter")
    expect(card).to_be_hidden()
    expect(heading).to_be_focused()
    expect(page.locator(".yd-is-source")).to_have_count(0)


def test_a_cell_leads_to_its_rule_and_on_to_the_mapping_spec(page, site):
    page.goto(site + BLQ)
    cell = table(page, "expected/adpc.csv").get_by_role("cell", name="Y", exact=True).first
    cell.click()
    card = page.locator(".yd-trace")
    expect(card).to_contain_text("ANL01FL")
    expect(page.get_by_label("Highlight a subject")).to_have_value("DEMO-01-101")
    page.keyboard.press("Escape")
    expect(card).to_be_hidden()
    cell.click()
    card.get_by_role("link", name="in the mapping spec").click()
    expect(page.locator("#var-ANL01FL")).to_be_in_viewport()
    expect(page.locator("tr.yd-target")).to_have_id("var-ANL01FL")


def test_every_output_column_of_two_datasets_can_be_traced(page, site):
    page.goto(site + "schema-producer-and-consumer/")
    expect(page.locator(".yd-data:has([data-from])")).to_have_count(2)
    for link in page.locator("th[data-from] a").all():
        link.click()
        expect(page.locator(".yd-trace strong")).to_have_text(link.inner_text())
        expect(page.locator(".yd-trace > div")).not_to_be_empty()


@pytest.mark.parametrize(
    ("benchmark", "file", "column", "values"),
    [
        ("adam-advs-demographics", "input/dm.csv", 2, {"DEMO-01-102"}),
        ("sdtm-dm-collapse", "input/forms.csv", 2, {"102"}),
    ],
)
def test_a_subject_is_highlighted_whatever_the_input_calls_it(
    page, site, benchmark, file, column, values
):
    page.goto(f"{site}{benchmark}/")
    page.get_by_label("Highlight a subject").select_option("DEMO-01-102")
    chosen, others = (
        set(table(page, file).locator(f"{rows} td:nth-child({column})").all_inner_texts())
        for rows in ("tr.yd-chosen", "tr:not(.yd-chosen)")
    )
    assert chosen == values
    assert not others & values
    expect(page.locator(".yd-data").last.locator(".yd-chosen").first).to_contain_text("DEMO-01-102")
    page.get_by_label("Highlight a subject").select_option("")
    expect(page.locator(".yd-chosen")).to_have_count(0)


def test_the_workbook_downloads(page, site):
    page.goto(site + BLQ)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the Excel workbook").first.click()
    assert download.value.suggested_filename == "adam-adpc-blq.xlsx"
    with download.value.path().open("rb") as file:
        assert "Mapping" in openpyxl.load_workbook(file).sheetnames


def test_the_index_filters(page, site):
    page.goto(site)
    shown = page.locator(".yd-index tbody tr:visible small")
    page.get_by_label("Filter by text").fill("Quantification below")
    expect(shown).to_have_text(["adam-adpc-blq"])
    expect(page.get_by_role("heading", name="SDTM")).to_be_hidden()
    expect(page.locator("output")).to_have_text("1 of 14 shown")
    page.get_by_label("Filter by text").fill("")
    for name, value, found in [
        ("lifecycle", "finalized", ["mismatch"]),
        ("verification", "Refused as expected", ["negative-two-death-records"]),
    ]:
        page.locator(f"[name={name}]").select_option(value)
        expect(shown).to_have_text(found)
        page.locator(f"[name={name}]").select_option("")
    page.locator("[name=review]").select_option("Not reviewed")
    expect(shown).to_have_count(6)


def test_next_to_review_opens_a_page_that_awaits_one(page, site):
    page.goto(site)
    page.get_by_role("link", name="Next to review").click()
    expect(page).to_have_url(site + "demo-01/ae/")
    expect(page.locator(".yd-badges")).to_contain_text("Not reviewed")


@pytest.mark.parametrize("words", ["ALLOQ", "Lower Limit Quantitation"])
def test_search_finds_a_variable_by_name_and_by_label(page, site, words):
    page.goto(site)
    search(page, words, "ADPC.ALLOQ")
    expect(page).to_have_url(re.compile(f"{BLQ}.*#var-ALLOQ$"))
    expect(page.locator("#var-ALLOQ")).to_be_in_viewport()


def test_lineage_leads_from_adam_to_the_raw_field(page, site):
    page.goto(site + "demo-01/")
    follow_lineage_to_a_raw_field(page)


def test_no_arrow_of_the_map_passes_behind_a_box(page, site):
    page.goto(site + "demo-01/")
    hidden = page.locator(".yd-graph").evaluate(
        """(graph) => [...graph.querySelectorAll("path")].filter((path) => {
            const points = Array.from({ length: 50 }, (_, step) => path.getPointAtLength(path.getTotalLength() * step / 50));
            return [...graph.querySelectorAll("rect")].map((rect) => rect.getBBox()).some((box) =>
                points.some(({ x, y }) => x > box.x + 1 && x < box.x + box.width - 1 && y > box.y && y < box.y + box.height));
        }).length"""
    )
    assert page.locator(".yd-graph path").count() > 10
    assert hidden == 0


def test_the_appendix_is_folded_and_one_click_from_the_rule(page, site):
    page.goto(site + "demo-01/vs/")
    expect(page.locator("#var-EXACT")).to_be_hidden()
    page.locator(".yd-steps a", has_text="EXACT").first.click()
    expect(page.locator("#var-EXACT")).to_be_in_viewport()
