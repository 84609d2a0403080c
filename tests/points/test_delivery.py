"""Where points show: the page, the workbook, `check` and `diff`; and what they cost."""

import openpyxl
import pytest

from tests.helpers import commit, edit, run
from tests.points.specs import GROUPS, case, column, method, points, points_in, write_spec
from yamaa_docs.spec import engine

SOUND = case(("AGE < 65", "young"), ("AGE >= 65", "old"))
STALE = "The rule has changed, but the author's method has not. Does the method still hold?"


def test_check_lists_a_point_and_still_passes(tmp_path):
    write_spec(tmp_path, column(GROUPS))
    done = run(tmp_path, "check", "adsl.yaml")
    assert done.exit_code == 0
    assert '  To confirm, X: If AGE is missing, the result is ">=65". Is that' in done.stdout


def test_a_workbooks_mark_leads_to_the_point_and_is_no_comment(tmp_path):
    write_spec(
        tmp_path,
        column(GROUPS),
        column("null", "Z", more="submission: {origins: [{type: Assigned}], core: Req}"),
    )
    run(tmp_path, "export", "adsl.yaml", "--format", "xlsx")
    (path,) = (tmp_path / "export").glob("*.xlsx")
    book = openpyxl.load_workbook(path)
    marked = {c.value: c for row in book["Mapping"].iter_rows() for c in row if c.hyperlink}
    assert list(marked) == ["X", "Z"]
    for name, cell in marked.items():
        tab, place = cell.hyperlink.location.split("!")
        assert (tab, book[tab.strip("'")][place].value) == ("'Points to confirm'", name)
        assert cell.fill.fgColor.rgb.endswith("FDE9A9")
    assert "0 comments" in run(tmp_path, "comments", path).stdout


def test_a_pages_mark_leads_to_the_point(tmp_path):
    write_spec(tmp_path, column(GROUPS))
    run(tmp_path, "build", "adsl.yaml", "--out", "site")
    pages = (path.read_text("utf-8") for path in (tmp_path / "site").rglob("*.html"))
    (page,) = [text for text in pages if 'class="yd-point"' in text]
    assert page.count('href="#point-1">To confirm') == page.count('<tr id="point-1">') == 1


@pytest.fixture
def spec(tmp_path):
    path = write_spec(tmp_path, column(SOUND, more=method("The age group.")))
    commit(tmp_path, "Group ages")
    return path


def test_a_method_left_behind_is_a_point_until_it_is_edited(tmp_path, spec):
    edit(spec, "AGE < 65", "AGE < 60")
    report = run(tmp_path, "diff", "adsl.yaml", "--from", "HEAD").stdout
    assert f"| X | method unchanged | The age group. | {STALE} |" in report
    commit(tmp_path, "Lower the limit")
    edit(spec, "label: Age", "label: Age in years")
    assert points_in(tmp_path) == [("X", STALE, "")]
    edit(spec, "The age group.", "The age group, with a gap.")
    assert points_in(tmp_path) == []


def test_an_approval_confirms_a_method(tmp_path, spec):
    edit(spec, "AGE < 65", "AGE < 60")
    commit(tmp_path, "Lower the limit")
    run(tmp_path, "sign", "adsl.yaml", "--reviewer", "Reviewer One", "--decision", "approve")
    assert points_in(tmp_path) == []


def test_a_respelled_rule_leaves_no_method_behind(tmp_path, spec):
    write_spec(tmp_path, column(SOUND, "W"), column("W", more=method("The age group.")))
    assert points_in(tmp_path) == []
    assert "method unchanged" not in run(tmp_path, "diff", "adsl.yaml", "--from", "HEAD").stdout


def test_examples_share_one_run_which_is_cached(tmp_path, monkeypatch):
    runs, real = [], engine.run_rows
    monkeypatch.setattr(engine, "run_rows", lambda *paths: runs.append(paths) or real(*paths))
    assert (points(tmp_path, column(SOUND)), runs) == ([], [])
    columns = [column(GROUPS.replace("65", str(age)), f"X{age}") for age in range(20, 90)]
    assert len(points(tmp_path, *columns)) == len(points_in(tmp_path)) == 70
    assert len(runs) == 1
