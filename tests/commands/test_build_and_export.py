import json
import os

import pytest

from tests.helpers import SPEC, STUDY, edit, make_benchmark, run, tree, write


def test_build_gives_a_page_and_a_workbook_and_can_be_repeated(tmp_path):
    make_benchmark(tmp_path / "benchmarks/x")
    old = make_benchmark(tmp_path / "benchmarks/y")
    assert run(tmp_path, "build", "benchmarks").exit_code == 0
    old.rename(old.with_name("z"))
    assert run(tmp_path, "build", "benchmarks").exit_code == 0
    made = set(tree(tmp_path / "site"))
    assert {"index.html", "specs/index.html", "specs/x/index.html", "specs/z/z.xlsx"} <= made
    assert "specs/y/y.xlsx" not in made


def test_a_refused_spec_gets_a_page_and_no_workbook(tmp_path):
    make_benchmark(tmp_path / "benchmarks/good")
    edit(make_benchmark(tmp_path / "benchmarks/bad") / "spec.yaml", "AGE >= 65", "AGE >>")
    result = run(tmp_path, "build", "benchmarks")
    assert (result.exit_code, result.stdout) == (1, "")
    assert (
        "benchmarks/bad/spec.yaml:22: AGE >> does not follow the expression grammar"
        in result.stderr
    )
    assert "benchmarks/bad/spec.yaml:22" in (tmp_path / "site/specs/bad/index.html").read_text(
        "utf-8"
    )
    assert [path.name for path in tmp_path.glob("site/specs/*/*.xlsx")] == ["good.xlsx"]


@pytest.mark.parametrize("out", ["notes", ".", "x"])
def test_build_refuses_a_folder_of_other_things(tmp_path, out):
    make_benchmark(tmp_path / "x")
    write(tmp_path / "notes/thesis.txt", "mine")
    before = tree(tmp_path)
    result = run(tmp_path, "build", "x", "--out", out)
    assert result.exit_code == 1
    assert "Choose an empty folder" in result.stderr
    assert tree(tmp_path) == before


@pytest.mark.parametrize(
    ("command", "workbook"),
    [
        (("build", "x"), "site/specs/x/x.xlsx"),
        (("export", "x", "--format", "xlsx"), "export/x.xlsx"),
    ],
)
def test_a_workbook_that_someone_saved_over_is_kept(tmp_path, command, workbook):
    folder = make_benchmark(tmp_path / "x")
    run(tmp_path, *command)
    edit(folder / "spec.yaml", "Elderly Flag", "Old Flag")
    assert run(tmp_path, *command).exit_code == 0
    write(tmp_path / workbook, "with a reviewer's comments")
    assert run(tmp_path, *command).exit_code == 1
    assert (tmp_path / workbook).read_text() == "with a reviewer's comments"


def test_json_is_one_line_for_each_dataset(tmp_path):
    write(tmp_path / "a/spec.yaml", SPEC)
    (line,) = run(tmp_path, "export", "a", "--format", "json").stdout.splitlines()
    record = json.loads(line)
    assert (list(record), record["path"], record["domain"]) == (
        ["path", "domain", "sheets"],
        "a/spec.yaml",
        "ADSL",
    )
    assert [sheet["name"] for sheet in record["sheets"]] == [
        "Dataset",
        "Mapping",
        "Checks",
        "Revision history",
    ]
    assert all(isinstance(cell, str) for s in record["sheets"] for row in s["rows"] for cell in row)
    run(tmp_path, "export", "a", "--format", "json", "--out", "out")
    assert (tmp_path / "out/a.json").read_text() == line + "\n"


def test_markdown_has_the_summary_the_sheets_and_a_download(tmp_path):
    make_benchmark(tmp_path / "x")
    assert run(tmp_path, "export", "x", STUDY, "--format", "md").exit_code == 0
    page = (tmp_path / "export/x/index.md").read_text("utf-8")
    assert "\n# Elderly subjects\n" in page
    assert "<strong>Goal:</strong> flag them." in page
    assert "[Download the Excel workbook](x.xlsx)" in page
    assert "| ADSL | AGE | Age | numeric (integer) |" in page
    assert {"index.md", "x/x.xlsx", "demo-01/index.md", "demo-01/demo-01.xlsx"} <= set(
        tree(tmp_path / "export")
    )


@pytest.mark.parametrize(
    "words",
    [
        ("build",),
        ("export", "."),
        ("export", ".", "--format", "pdf"),
        ("build", ".", "--exclued", "x"),
        ("check", ".", "--approvals", "0"),
    ],
)
def test_a_wrong_call_exits_with_2(tmp_path, words):
    assert run(tmp_path, *words).exit_code == 2


def test_export_withdraws_the_workbook_of_a_spec_that_is_now_refused(tmp_path):
    spec = make_benchmark(tmp_path / "x") / "spec.yaml"
    run(tmp_path, "export", "x", "--format", "xlsx")
    edit(spec, "AGE >= 65", "AGE >>")
    assert "Nothing was written" in run(tmp_path, "export", "x", "--format", "xlsx").stderr
    assert not list(tmp_path.glob("export/*.xlsx"))


@pytest.mark.parametrize("form", ["xlsx", "md", "json"])
@pytest.mark.parametrize("has_site", [False, True])
def test_build_keeps_what_was_exported(tmp_path, form, has_site):
    make_benchmark(tmp_path / "x")
    if has_site:
        run(tmp_path, "build", "x", "--out", "out")
    run(tmp_path, "export", "x", "--format", form, "--out", "out")
    before = tree(tmp_path / "out")
    result = run(tmp_path, "build", "x", "--out", "out")
    assert (result.exit_code, tree(tmp_path / "out")) == (1, before)
    assert "which was exported" in result.stderr


def test_exported_markdown_holds_only_the_latest_export(tmp_path):
    for name in ("x", "draft"):
        make_benchmark(tmp_path / "all" / name)
    run(tmp_path, "export", "all", "--format", "md")
    run(tmp_path, "export", "all", "--format", "xlsx")
    run(tmp_path, "export", "all", "--format", "md", "--exclude", "draft")
    assert not (tmp_path / "export/draft").exists()
    assert {"x/index.md", "draft.xlsx"} <= set(tree(tmp_path / "export"))


def test_exported_markdown_may_come_back_with_other_line_ends(tmp_path):
    folder = make_benchmark(tmp_path / "x")
    run(tmp_path, "export", "x", "--format", "md")
    for name, content in tree(tmp_path / "export").items():
        if not name.endswith(".xlsx"):
            write(tmp_path / "export" / name, content.replace(b"\n", b"\r\n"))
    edit(folder / "spec.yaml", "Elderly Flag", "Old Flag")
    assert run(tmp_path, "export", "x", "--format", "md").exit_code == 0
    assert "Old Flag" in (tmp_path / "export/x/index.md").read_text("utf-8")


def test_build_keeps_the_folder_and_its_hidden_files(tmp_path):
    make_benchmark(tmp_path / "x")
    write(tmp_path / "site/.nojekyll", "")
    before = (tmp_path / "site").stat()
    assert run(tmp_path, "build", "x").exit_code == 0
    assert os.path.samestat(before, (tmp_path / "site").stat())
    assert sorted(path.name for path in tmp_path.glob("site/.*")) == [
        ".nojekyll",
        ".yamaa-docs.json",
    ]
