"""The same pages under other MkDocs settings, and opened from disk."""

import re
import shutil

from playwright.sync_api import expect

from tests.browser.steps import follow_lineage_to_a_raw_field, search, tab


def test_instant_navigation_sets_up_each_page_without_a_reload(page, sites):
    site = sites.mkdocs("instant", ["navigation.instant"])
    # The theme navigates instantly only once it has read the sitemap.
    with page.expect_request_finished(lambda request: request.url.endswith("sitemap.xml")):
        page.goto(site)
    page.evaluate("window.isFirstLoad = true")
    search(page, "ALLOQ", "ADPC.ALLOQ")
    expect(page.locator("#var-ALLOQ")).to_be_in_viewport()
    page.locator("th[data-from] a", has_text="DTYPE").click()
    expect(page.locator(".yd-trace")).to_contain_text("Derivation Type")
    page.get_by_role("link", name="in the mapping spec").click()
    expect(page.locator("#var-DTYPE")).to_be_in_viewport()
    page.locator("#var-DTYPE .yd-source").click()
    expect(page.locator("#yaml .yd-target")).to_be_in_viewport()
    expect(page.get_by_role("tablist")).to_have_count(1)
    page.get_by_label("Breadcrumb").get_by_role("link").click()
    page.get_by_label("Filter by text").fill("quantification")
    expect(page.locator("output")).to_have_text("1 of 14 shown")
    page.locator(".yd-studies a").click()
    expect(page.locator("#map")).to_be_visible()
    assert page.evaluate("window.isFirstLoad")
    follow_lineage_to_a_raw_field(page)


def test_pages_link_to_each_other_without_directory_urls(page, sites):
    page.goto(sites.mkdocs("flat", sources=["studies"], use_directory_urls=False) + "index.html")
    page.locator(".yd-studies a").click()
    expect(page).to_have_url(re.compile(r"/flat/specs/demo-01/index\.html$"))
    follow_lineage_to_a_raw_field(page)


def test_the_offline_site_works_from_a_zip_unpacked_elsewhere(page, sites, tmp_path):
    sites.build("offline", "studies", "--offline")
    archive = shutil.make_archive(tmp_path / "site", "zip", sites.folder / "offline")
    shutil.rmtree(sites.folder / "offline")
    shutil.unpack_archive(archive, folder := tmp_path / "from the sponsor")
    page.goto((folder / "index.html").as_uri(), wait_until="commit")
    page.wait_for_url("**/specs/index.html")
    search(page, "TRTDURD", "ADSL.TRTDURD")
    expect(page.locator("#var-TRTDURD")).to_be_in_viewport()
    expect(tab(page, "Mapping spec")).to_have_attribute("aria-selected", "true")
    page.get_by_label("Breadcrumb").get_by_role("link", name="DEMO-01").click()
    follow_lineage_to_a_raw_field(page)
    assert page.url.startswith(folder.as_uri())
