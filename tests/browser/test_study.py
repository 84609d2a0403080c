"""A study lead's jobs: finding things, trusting lineage, and seeing what is left out."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.steps import search
from tests.formats.test_study_workbook import make_study
from tests.helpers import SPEC, STUDY, copy, edit

FOUND = ".yd-found .md-search-result__link"


def first_hit(page, site, words):
    page.goto(site)
    page.get_by_role("textbox", name="Search").press_sequentially(words)
    return page.locator(FOUND).first


@pytest.mark.parametrize(
    ("words", "hit"),
    [
        ("age", r"^\w+\.AGE –"),
        ("demo-01 adsl age", r"^ADSL\.AGE –.*DEMO-01, ADSL"),
        ("EGR1", r"\.AGEGR1 –"),
        ("RAW.DATE", r"^DATE – Input field.*DEMO-01"),
        ("meddra", r"Codelist"),
        ("SYSBP", r"VSTESTCD|PARAMCD"),
    ],
)
def test_search_puts_the_best_hit_first(page, site, words, hit):
    expect(first_hit(page, site, words)).to_have_text(re.compile(hit, re.IGNORECASE))


def test_enter_follows_the_first_hit_and_an_input_field_leads_to_its_users(page, site):
    expect(first_hit(page, site, "ADSL.AGEGR1")).to_contain_text("ADSL.AGEGR1 –")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("demo-01/adsl/#var-AGEGR1$"))
    page.goto(site)
    search(page, "DM.AGE", "AGE – Input field")
    page.locator("#source-DM--AGE a", has_text=re.compile("^AGE$")).first.click()
    expect(page.locator("#lineage-AGE .yd-graph")).to_be_in_viewport()


def test_a_rule_leads_to_whole_lineage_and_a_graph_that_stops_says_so(page, site):
    page.goto(site + "demo-01/ex/")
    page.locator("#var-EXSTDTC").get_by_role("link", name="Lineage").click()
    lineage = page.locator("#lineage-EXSTDTC")
    expect(lineage.locator("dl")).to_contain_text(re.compile("Through those, goes into.*ADAE:"))
    lineage.locator(".yd-graph a", has_text="…").first.click()
    expect(page).not_to_have_url(re.compile("ex/#lineage-EXSTDTC$"))


def test_all_variables_picks_a_dataset_and_keeps_the_filter_after_back(page, site):
    page.goto(site + "demo-01/all-variables/")
    page.get_by_label("Dataset").select_option("ADSL")
    page.get_by_label("Name or label").fill("agegr")
    shown = page.locator(".yd-filtered tbody tr:visible")
    before = shown.all_inner_texts()
    assert before and all("ADSL" in row for row in before)
    shown.first.get_by_role("link").first.click()
    expect(page).to_have_url(re.compile("#var-"))
    page.go_back()
    expect(shown).to_have_count(len(before))


def test_the_logo_of_a_site_on_disk_leads_to_the_index(page, sites):
    sites.build("disk", "benchmarks/adam-adpc-blq", "--offline")
    page.goto((sites.folder / "disk/specs/adam-adpc-blq/index.html").as_uri())
    page.locator(".md-header .md-logo").click()
    expect(page).to_have_url(re.compile("disk/specs/index.html$"))


def broken(sites, name, file, old, new):
    edit(copy(STUDY, sites.sources / name / "demo-01") / file, old, new)
    return sites.build(name, name) + "demo-01/"


def test_every_page_says_what_a_refusal_leaves_out(page, sites):
    study = broken(sites, "refused", "adam/adsl.yaml", "type: int", "type: whole")
    page.goto(study)
    expect(page.locator("tr", has=page.get_by_role("link", name="ADAE"))).to_contain_text(
        "It reads ADSL"
    )
    expect(page.locator(".yd-graph a:has(.yd-refused)", has_text="ADSL")).to_be_visible()
    for folder in ("all-variables", "all-codelists", "all-sources", "submission-readiness", "dm"):
        page.goto(f"{study}{folder}/#lineage-AGE")
        expect(page.get_by_text("This leaves out ADSL, ADAE, ADVS")).to_be_visible()


def test_a_spec_that_will_fail_has_no_healthy_look_and_no_workbooks(page, sites):
    make_study(sites.sources / "failing", adsl=SPEC.replace("AGE >= 65", "AGEY >= 65"))
    page.goto(sites.build("failing", "failing") + "s-1/")
    expect(page.get_by_text("Will fail when run")).to_be_visible()
    expect(page.get_by_text("AGEY is not a variable")).to_be_visible()
    assert not list((sites.folder / "failing/specs/s-1").glob("*.xlsx"))


def test_readiness_leads_from_the_overview_to_a_variable(page, sites):
    study = broken(
        sites, "unready", "adam/adsl.yaml", "label: Pooled Age", f"label: {'Long ' * 9}Age"
    )
    page.goto(study)
    page.get_by_role("link", name="Submission readiness").click()
    expect(page.locator(".yd h2").first).to_contain_text("1. Unfit for SAS transport")
    page.locator(".yd-needs td a").first.click()
    expect(page).to_have_url(re.compile("adsl/#var-AGE"))
