"""What a reader does on more than one kind of site."""

import re

from playwright.sync_api import expect


def tab(page, name):
    return page.get_by_role("tab", name=name, exact=True)


def search(page, words, variable):
    """Type into the site's search, and follow the result for this variable.

    Call it on a page just loaded: the theme closes search a moment after any link is followed.
    """
    box = page.get_by_role("textbox", name="Search")
    box.click()
    expect(page.locator(".md-search-result__meta")).to_have_text("Type to start searching")
    box.press_sequentially(words)
    page.locator(".md-search-result__link:visible", has_text=variable).click()


def follow_lineage_to_a_raw_field(page):
    """From the study's overview: ADSL's treatment start, through EX, to the dosing file."""
    page.locator(".yd-graph a", has_text="ADSL").click()
    tab(page, "Lineage").click()
    page.locator("#lineage-TRTSDT summary").click()
    page.locator("#lineage-TRTSDT .yd-graph a", has_text="EX.EXSTDTC").click()
    expect(page).to_have_url(re.compile(r"demo-01/ex/(index\.html)?#lineage-EXSTDTC$"))
    expect(page.locator("#lineage-EXSTDTC .yd-graph")).to_be_in_viewport()
    page.locator("#lineage-EXSTDTC .yd-graph a", has_text="dosing.csv.DATE").click()
    row = page.locator("[id='source-dosing.csv--DATE']")
    expect(row).to_be_in_viewport()
    expect(row).to_contain_text("EXSTDTC")
