"""A sheet, a format or a page is added in one place, and drawing needs no engine."""

import collections

import openpyxl
import pytest

from tests.browser.markup import pages, text
from tests.helpers import BENCHMARKS, ROOT, STUDY, commit, copy, edit, make_benchmark, run, sheets
from yamaa_docs.book import document
from yamaa_docs.book.sheet import WHOLE, Column, Placement, Role, Sheet
from yamaa_docs.commands.export import export
from yamaa_docs.formats import json_lines
from yamaa_docs.formats.table import FORMATS, Format
from yamaa_docs.options import Options
from yamaa_docs.site import catalogue, jobs, study_jobs
from yamaa_docs.site.listing_pages import Listing
from yamaa_docs.sources.discover import RESERVED_NAMES

POINT = "Is it complete?"


@pytest.mark.parametrize("placement", [Placement.BEFORE, Placement.AFTER, Placement.APPENDIX])
def test_a_new_sheet_appears_in_every_format(tmp_path, monkeypatch, placement):
    def points(own):
        columns = [Column("to", "Applies to", Role.KEY), Column("point", "Point", Role.RULE)]
        sheet = Sheet("Points", "What to confirm.", columns, placement)
        sheet.add(WHOLE, "point/all", to=own.domain, point=POINT)
        return [sheet]

    monkeypatch.setattr(document, "SHEETS", [*document.SHEETS, points])
    make_benchmark(tmp_path / "elderly")
    assert sheets(tmp_path)["Points"] == [{"Applies to": "ADSL", "Point": POINT}]
    assert f"Points What to confirm. Applies toPointADSL{POINT}" in text(
        pages(tmp_path, ".")["elderly"]
    )
    run(tmp_path, "export", "elderly", STUDY, "--format", "md", "--jobs", 1)
    assert f"| ADSL | {POINT} |" in (tmp_path / "export/elderly/index.md").read_text("utf-8")
    own = openpyxl.load_workbook(tmp_path / "export/elderly/elderly.xlsx")
    assert own["Points"]["B2"].value == POINT
    assert ("Points", "What to confirm.") in [row[:2] for row in own["Cover"].values]
    study = openpyxl.load_workbook(tmp_path / "export/demo-01/demo-01.xlsx")
    rows = study["Points"].values
    (row,) = [row for row in rows if row[-1] == "ADSL/point/all"]
    assert POINT in str(row)


def test_a_new_format_is_a_function_and_a_line_of_the_table(tmp_path, monkeypatch):
    def names(book):
        return {"names.txt": " ".join(sheet.name for sheet in book.accepted[0].sheets).encode()}

    monkeypatch.setattr(json_lines, "names", names, raising=False)
    make_benchmark(tmp_path / "elderly")
    assert (
        export(Options(tmp_path, ("elderly",)), Format("json_lines:names"), tmp_path / "out") == []
    )
    assert (
        tmp_path / "out/names.txt"
    ).read_text() == "Dataset Mapping Checks Examples Revision history"
    assert f"[{'|'.join(FORMATS)}]" in run(tmp_path, "export", "--help").stdout


def test_a_new_page_is_a_line_of_the_table(tmp_path, monkeypatch):
    assert {page.folder for page in catalogue.PAGES if page.of is Listing} <= {"", *RESERVED_NAMES}
    more = catalogue.Listed(Listing, "more", "More", "help.html")
    monkeypatch.setattr(catalogue, "PAGES", [*catalogue.PAGES, more])
    make_benchmark(tmp_path / "elderly")
    assert "Two kinds of approval" in text(pages(tmp_path, ".")["more"])


def test_a_page_is_drawn_without_the_engine(tmp_path, monkeypatch):
    def without_engine(draw):
        def drawn(*given):
            with monkeypatch.context() as patch:
                patch.setattr("yamaa_docs.spec.engine.yamaa", None)
                return draw(*given)

        return drawn

    for module, name in ((jobs, "benchmark_bundle"), (study_jobs, "dataset_bundle")):
        monkeypatch.setattr(module, name, without_engine(getattr(module, name)))
    copy(BENCHMARKS / "adam-adpc-blq", tmp_path / "blq")
    spec = make_benchmark(tmp_path / "alone") / "spec.yaml"
    (tmp_path / "alone/benchmark.yaml").unlink()
    commit(tmp_path, "Start")
    edit(spec, "65", "75")
    site = jobs.build_site(Options(tmp_path, (".",), jobs=1, cache=False))
    assert site.problems == [] and sum(name.endswith(".xlsx") for name in site.files) == 2


def test_no_two_modules_share_a_name():
    modules = (ROOT / "yamaa_docs").rglob("[a-z]*.py")
    names = collections.Counter(
        m.name for m in modules if m.parent.name not in ("prose", "operations", "simplify")
    )
    assert [name for name, count in names.items() if count > 1] == []


def test_help_shows_a_commands_own_flags_first(tmp_path):
    own, shared = run(tmp_path, "diff", "--help").stdout.split("Options of every command:")
    assert "--from" in own and "--jobs" not in own
    assert "--jobs" in shared and "--from" not in shared
