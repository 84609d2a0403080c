"""`yamaa-docs diff`."""

import pytest
from openpyxl import load_workbook

from tests.helpers import SPEC, STUDY, commit, copy, edit, git, run, tree, write
from tests.history.cases import start, start_project

NOTHING = "Nothing changed in meaning."


def diff(folder, *words):
    done = run(folder, "diff", *words, "--jobs", 1)
    assert done.exit_code == 0, done.stderr
    return done.stdout


def headings(report):
    return [line[3:] for line in report.splitlines() if line.startswith("## ")]


def rows(report):
    """The cells Before, After and Also affects, by what changed and how."""
    cells = (line[2:-2].split(" | ") for line in report.splitlines() if line.startswith("| "))
    return {(what, how): rest for what, how, *rest in cells if what not in ("What", "---")}


def test_markdown_gives_before_and_after(tmp_path):
    edit(start(tmp_path), "label: Age", "label: Years")
    assert diff(tmp_path, ".", "--from", "HEAD") == (
        "# Changes from HEAD to the working copy\n\n"
        "## ADSL changed (spec.yaml)\n\n"
        "| What | Change | Before | After | Also affects |\n"
        "| --- | --- | --- | --- | --- |\n"
        '| AGE | label changed | "Age" | "Years" |  |\n'
    )


def test_datasets_and_variables_are_added_removed_and_changed(tmp_path):
    gone = write(tmp_path / "adxx.yaml", SPEC.replace("ADSL", "ADXX"))
    spec = start(tmp_path)
    gone.rename(tmp_path / "adyy.yaml")
    edit(tmp_path / "adyy.yaml", "ADXX", "ADYY")
    write(spec, SPEC.replace("OLDFL", "AGEDFL").replace("DM.AGE", "DM.YEARS"))
    commit(tmp_path, "Rework")
    report = diff(tmp_path, ".", "--from", "HEAD~")
    assert sorted(headings(report)) == [
        "ADSL changed (spec.yaml)",
        "ADXX removed (adxx.yaml)",
        "ADYY added (adyy.yaml)",
    ]
    found = rows(report)
    assert list(found) == [("OLDFL", "removed"), ("AGE", "rule changed"), ("AGEDFL", "added")]
    assert found["OLDFL", "removed"][0] == found["AGEDFL", "added"][1] != ""
    assert found["AGE", "rule changed"][2] == "ADSL.AGEDFL"


def test_to_names_the_later_revision_and_ignores_the_working_copy(tmp_path):
    spec = start(tmp_path, "specs/adsl.yaml")
    git(tmp_path, "tag", "v1")
    edit(spec, "65", "75")
    commit(tmp_path, "Raise the limit")
    spec.unlink()
    report = diff(spec.parent, "adsl.yaml", "--from", "v1", "--to", "main")
    assert report.startswith("# Changes from v1 to main\n")
    before, after, _ = rows(report)["OLDFL", "rule changed"]
    assert "65" in before and "75" in after
    assert headings(diff(tmp_path, spec, "--from", "v1")) == ["ADSL removed (specs/adsl.yaml)"]


@pytest.mark.parametrize("path", ["study", "study/sdtm/dm.yaml"])
def test_dependants_reach_across_the_datasets_of_a_study(tmp_path, path):
    study = copy(STUDY, tmp_path / "study")
    commit(tmp_path, "Add the study")
    edit(study / "sdtm/dm.yaml", "MIN(EX.EXSTDTC)", "MAX(EX.EXSTDTC)")
    report = diff(tmp_path, path, "--from", "HEAD")
    assert headings(report) == ["DM changed (study/sdtm/dm.yaml)"]
    (_, _, affected), _ = rows(report).values()
    assert [how for _, how in rows(report)] == ["rule changed", "method unchanged"]
    assert {"ADSL.TRTSDT", "ADSL.SAFFL", "ADAE.TRTEMFL"} <= set(affected.split(", "))
    assert "ADSL.SEX" not in affected


def test_a_codelist_or_function_names_the_variables_that_use_it(tmp_path):
    study = start_project(tmp_path)
    edit(study / "codelists.yaml", "Female", "Woman")
    edit(study / "double.yaml", "sums.double", "sums.twice")
    found = rows(diff(tmp_path, "study", "--from", "HEAD"))
    assert found["Codelist SEX", "changed"] == [
        'Term "F"; decode: "Female"',
        'Term "F"; decode: "Woman"',
        "ADSL.SEX",
    ]
    assert found["Function double", "changed"][2] == "ADSL.TWICE"


@pytest.mark.parametrize("path", [".", "trial", "trial/project.yaml", "trial/adsl.yaml"])
def test_a_moved_study_with_new_comments_has_not_changed(tmp_path, path):
    start_project(tmp_path)
    git(tmp_path, "mv", "study", "trial")
    edit(tmp_path / "trial/parent.yaml", "input:", "# A comment\ninput:")
    assert NOTHING in diff(tmp_path, path, "--from", "HEAD")


def test_a_rename_that_git_does_not_know_of_is_matched_by_name(tmp_path):
    start(tmp_path).rename(tmp_path / "adsl.yaml")
    assert NOTHING in diff(tmp_path, ".", "--from", "HEAD")


def test_the_redline_workbook_strikes_and_underlines_only_what_differs(tmp_path):
    edit(start(tmp_path), "65", "75")
    write(tmp_path / "adxx.yaml", SPEC.replace("ADSL", "ADXX"))
    diff(tmp_path, ".", "--from", "HEAD", "--format", "xlsx")
    sheet = load_workbook(tmp_path / "export/changes.xlsx", rich_text=True)["Changes"]
    header, changed, added = sheet.values
    assert header == ("Dataset", "What", "Change", "Before", "After", "Also affects", "Spec")
    assert added[:3] == ("ADXX", "Dataset", "added")
    assert changed[:3] == ("ADSL", "OLDFL", "rule changed")
    before, after = ([part for part in cell if not isinstance(part, str)] for cell in changed[3:5])
    assert [part.text for part in before if part.font.strike] == ["65"]
    assert [part.text for part in after if part.font.u] == ["75"]


def test_out_writes_the_markdown_and_never_over_another_file(tmp_path):
    start(tmp_path)
    assert diff(tmp_path, ".", "--from", "HEAD", "--out", "report") == ""
    edit(tmp_path / "report/changes.md", NOTHING, "My notes")
    assert run(tmp_path, "diff", ".", "--from", "HEAD", "--out", "report").exit_code == 1
    assert "My notes" in (tmp_path / "report/changes.md").read_text()


@pytest.mark.parametrize("revision", ["nowhere", "", "HEAD~9", "HEAD..HEAD", "--all", "--output=x"])
def test_a_bad_revision_is_named_and_never_taken_as_an_option(tmp_path, revision):
    start(tmp_path)
    before = tree(tmp_path)
    for words in ([f"--from={revision}"], ["--from=HEAD", f"--to={revision}"]):
        done = run(tmp_path, "diff", ".", *words)
        assert done.exit_code == 1
        assert f'git does not know the revision "{revision}"' in done.stderr
    assert tree(tmp_path) == before


def test_a_path_outside_git_or_a_mistyped_one_is_refused(tmp_path):
    write(tmp_path / "spec.yaml", SPEC)
    assert "in one git repository" in run(tmp_path, "diff", ".", "--from", "HEAD").stderr
    commit(tmp_path, "Add ADSL")
    done = run(tmp_path, "diff", "spec.yaml", "spce.yaml", "--from", "HEAD")
    assert done.exit_code == 1 and done.stderr.startswith("error: spce.yaml: no yamaa spec")


def test_an_unreadable_side_is_said_to_be_so(tmp_path):
    spec = start(tmp_path)
    edit(spec, "type: int", "type: number")
    commit(tmp_path, "Break")
    write(spec, SPEC)
    assert "cannot read the earlier revision" in diff(tmp_path, ".", "--from", "HEAD")
    done = run(tmp_path, "diff", ".", "--from", "HEAD~", "--to", "HEAD")
    assert "cannot read the later revision" in done.stdout
    assert done.exit_code == 1 and done.stderr.startswith("error: spec.yaml:")


def test_a_spec_whose_dictionary_git_ignores_is_not_called_removed(tmp_path):
    rule = "{mapping: {source: USUBJID, dict: arms.yaml}}"
    write(tmp_path / "spec.yaml", SPEC.replace("{flag: AGE >= 65}", rule))
    write(tmp_path / "arms.yaml", "S-1: PLACEBO\n")
    write(tmp_path / ".gitignore", "arms.yaml\n")
    commit(tmp_path, "Add the spec")
    result = run(tmp_path, "diff", ".", "--from", "HEAD")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "arms.yaml, which git ignores" in result.stderr
