"""Every kind of page with assistive technology, on a phone, on paper and without JavaScript."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

PAGES = (
    "",
    "negative-two-death-records/",
    "mismatch/",
    "demo-01/",
    "demo-01/ex/",
    "demo-01/all-variables/",
    "demo-01/all-codelists/",
    "review-status/",
    "submission-readiness/",
    "how-to-review/",
)
# Between them, these two have every kind of tab.
TABBED = ("mismatch/", "demo-01/ex/")
PHONE = {"width": 360, "height": 740}


def visit(page, address):
    """Open a page with all that it can show at once: a trace, a subject and every fold."""
    page.goto(address)
    expect(page.locator(".yd[data-ready]")).to_be_visible()
    page.evaluate(
        """() => {
            document.querySelectorAll(".yd details").forEach((fold) => { fold.open = true; });
            document.querySelector(".yd-data:has([data-from]) td:last-child")?.click();
            document.querySelector("[data-action=add]")?.click();
        }"""
    )


def serious_findings(page, part):
    # Only the violations are sent back: the passes are slow to serialise.
    found = page.evaluate(
        """async (part) =>
            (await axe.run(part, { resultTypes: ["violations"], preload: false })).violations""",
        part,
    )
    return [
        (finding["id"], node["html"][:120], node["failureSummary"])
        for finding in found
        if finding["impact"] in ("serious", "critical")
        for node in finding["nodes"][:3]
    ]


@pytest.mark.parametrize("palette", ["light", "dark"])
@pytest.mark.parametrize("path", PAGES)
def test_axe_finds_nothing_serious(new_page, site, path, palette):
    page = new_page(color_scheme=palette)
    visit(page, site + path)
    scheme = {"light": "default", "dark": "slate"}[palette]
    expect(page.locator("body")).to_have_attribute("data-md-color-scheme", scheme)
    page.evaluate(Axe().axe_script)
    assert serious_findings(page, "html") == []
    for tab in page.get_by_role("tab").all()[1:] if path in TABBED else ():
        tab.click()
        assert serious_findings(page, ".yd-open") == []


def test_no_page_scrolls_sideways_on_a_phone(new_page, site):
    page = new_page(viewport=PHONE)
    for path in PAGES:
        visit(page, site + path)
        for tab in page.get_by_role("tab").all() or [None]:
            if tab:
                tab.press("Enter")
            assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], path


def test_a_rule_is_in_view_on_a_phone(new_page, site):
    page = new_page(viewport=PHONE)
    page.goto(site + "adam-adpc-blq/#var-AVAL")
    expect(page.locator("#var-AVAL .yd-main")).to_be_in_viewport(ratio=0.99)


def test_a_wide_graph_opens_on_its_variable_on_a_phone(new_page, site):
    page = new_page(viewport=PHONE)
    page.goto(site + "demo-01/advs/#lineage-CHG")
    expect(page.locator("#lineage-CHG .yd-focus")).to_be_in_viewport(ratio=0.99)


def test_without_javascript_everything_is_on_the_page(new_page, site):
    page = new_page(java_script_enabled=False)
    page.goto(site + "adam-adpc-blq/")
    expect(page.locator(".yd-tabs > section:visible > h2")).to_have_count(6)
    expect(page.get_by_label("Highlight a subject")).to_be_hidden()
    page.locator("th[data-from] a", has_text="DTYPE").click()
    expect(page.locator("#var-DTYPE")).to_be_in_viewport()
    page.goto(site)
    expect(page.locator(".yd-filters")).to_be_hidden()
    expect(page.locator(".yd-index tbody tr:visible")).to_have_count(14)


@pytest.mark.parametrize("path", TABBED)
def test_print_holds_the_whole_mapping_spec_in_dark_ink_and_no_controls(new_page, site, path):
    # The printable width of a landscape sheet.
    page = new_page(color_scheme="dark", viewport={"width": 980, "height": 700})
    page.goto(f"{site}{path}#yaml")
    page.emulate_media(media="print")
    expect(page.locator("#var-USUBJID")).to_be_visible()
    expect(page.locator(".yd-conventions dt").first).to_be_visible()
    expect(page.locator(".yd :is(button, .yd-button, textarea):visible")).to_have_count(0)
    expect(page.locator("#mapping-spec samp").first).to_have_css("color", "rgb(11, 107, 58)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 980
