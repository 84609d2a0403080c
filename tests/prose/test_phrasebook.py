"""Each case pins a sentence beside the engine's result that makes it true."""

import html
import re

import pytest

from tests.helpers import ROOT, run_process, write
from tests.prose.cases import all_cases, chapters, failures, values


@pytest.mark.parametrize("case", all_cases(), ids=lambda case: case.title)
def test_the_words_and_the_engine_agree(case, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    assert case.wording(tmp_path) == case.says
    assert values(case.run(tmp_path)) == case.gives
    for records, cause in case.stops.items():
        assert failures(case.run(tmp_path, records)) == {cause}, records


def test_the_manual_has_a_page_for_each_topic_with_all_of_its_cases(tmp_path):
    write(tmp_path / "docs/phrasebook.md", (ROOT / "docs/phrasebook.md").read_bytes())
    write(
        tmp_path / "mkdocs.yml",
        f"""\
        site_name: Manual
        plugins: []
        hooks: ['{ROOT / "hooks/phrasebook.py"}']
        nav: [Phrasebook: [phrasebook.md]]
        """,
    )
    built = run_process(tmp_path, "build", "--strict", module="mkdocs")
    assert built.returncode == 0, built.stderr
    folder = tmp_path / "site/phrasebook"
    links = re.findall(r'<li><a href="(\w+/)">([^<]+)', (folder / "index.html").read_text("utf-8"))
    assert [title for _, title in links] == list(chapters())
    for link, title in links:
        page = " ".join(html.unescape((folder / link / "index.html").read_text("utf-8")).split())
        for case in chapters()[title]:
            assert " ".join(case.says.split()) in page, case.title
