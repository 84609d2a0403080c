"""The project's own site, as MkDocs builds it: every link leads somewhere."""

from collections import Counter
from urllib.parse import unquote, urlsplit

import pytest

from tests.browser.markup import by_class, by_id, parse, text
from tests.helpers import ROOT, run_process, write


def read_site(folder):
    # The theme's error page has absolute links, as it is served at any address.
    files = (file for file in folder.rglob("*.html") if file.name != "404.html")
    return {file.resolve(): parse(file.read_text("utf-8")) for file in files}


def broken_links(site):
    ids = {
        file: Counter(e.get("id") for e in page.iterfind(".//*[@id]"))
        for file, page in site.items()
    }
    broken = [(file, f"#{name} twice") for file in ids for name, n in ids[file].items() if n > 1]
    for file, page in site.items():
        written = {e.get(name) for e in page.iter() for name in ("href", "xlink:href", "src")}
        for address in sorted(written - {None}):
            link = urlsplit(address)
            if link.scheme or link.netloc:
                continue
            target = (file.parent / unquote(link.path)).resolve() if link.path else file
            target = target / "index.html" if target.is_dir() else target
            has_anchor = not link.fragment or unquote(link.fragment) in ids.get(target, ())
            if not (target.is_file() and has_anchor):
                broken.append((file, address))
    return broken


def untraceable_columns(site):
    """Selecting a column shows the main cell of the row that its heading links to."""
    return [
        (file, link.get("href"))
        for file, page in site.items()
        for link in page.iterfind(".//th[@data-from]/a")
        if not any(map(text, by_class(by_id(page, link.get("href")[1:]), "yd-main")))
    ]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    done = run_process(ROOT, "build", "-d", folder, module="mkdocs")
    assert done.returncode == 0, done.stderr
    return read_site(folder)


def test_every_link_and_anchor_leads_somewhere(site):
    assert any(page.find(".//svg/a") is not None for page in site.values())
    assert broken_links(site) == []


def test_the_link_check_finds_missing_pages_and_anchors(tmp_path):
    html = '<a id="a" href="#a"></a><a href="gone/"></a><svg><a xlink:href="./#b"></a></svg>'
    write(tmp_path / "index.html", html)
    assert [address for _, address in broken_links(read_site(tmp_path))] == ["./#b", "gone/"]


def test_every_output_column_has_a_rule_to_trace(site):
    assert any(page.find(".//th[@data-from]") is not None for page in site.values())
    assert untraceable_columns(site) == []
