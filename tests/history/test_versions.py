"""What makes a version, on real repositories."""

import json
import shutil

import pytest
import yaml

from tests.helpers import SPEC, commit, copy, edit, git, run, sheets, tree, write
from tests.history.cases import history, start, start_project, subjects

FIRST = ("1", "Add ADSL")


def test_each_version_gives_its_date_author_subject_and_changes(tmp_path):
    spec = start(tmp_path)
    edit(spec, "label: Age", "label: Age in Years")
    commit(tmp_path, "Name the unit", date="2026-04-02T23:30:00-08:00")
    assert [list(row.items()) for row in history(tmp_path)] == [
        [
            ("Version", version),
            ("Date", date),
            ("Author", "Example Author"),
            ("Description", description),
            ("Reviewer", ""),
            ("Sign-off", ""),
        ]
        for version, date, description in [
            ("2", "2026-04-02", 'Name the unit\n• AGE, label: "Age" → "Age in Years"'),
            ("1", "2026-03-01", "Add ADSL\nFirst version, with 3 variables."),
        ]
    ]


@pytest.mark.parametrize(
    ("file", "old", "new", "said"),
    [
        ("parent.yaml", "label: Subject", "label: ID", '• USUBJID, label: "Subject" → "ID"'),
        ("fragment.yaml", "label: Age", "label: Years", '• AGE, label: "Age" → "Years"'),
        ("sexes.yaml", "Male: M", "Man: M", '"Man" → "M"'),
        (
            "codelists.yaml",
            "Male}",
            "Male}, {value: U, decode: Unknown}",
            '• Codelist SEX now has: Term "U"',
        ),
        ("double.yaml", "sums.double", "sums.twice", '(python: "sums.twice")'),
    ],
)
def test_an_edit_to_a_file_that_the_spec_uses_is_a_version(tmp_path, file, old, new, said):
    edit(start_project(tmp_path) / file, old, new)
    commit(tmp_path, "Edit")
    second, _ = history(tmp_path)
    assert second["Version"] == "2"
    assert said in second["Description"]


def test_edits_that_change_no_meaning_make_no_version(tmp_path):
    study = start_project(tmp_path)
    for file, old, new in [
        ("codelists.yaml", "{value: A}", "{value: B}"),
        ("spare.yaml", "Twice", "Thrice"),
        ("double.yaml", "id: two", "id: pair"),
        ("adsl.yaml", "domain:", "# A comment\n\ndomain:"),
        ("sexes.yaml", "Female: F\nMale: M", "Male: 'M'\nFemale: F"),
    ]:
        edit(study / file, old, new)
        commit(tmp_path, f"Edit {file}")
    for path in study.iterdir():
        path.write_text(yaml.safe_dump(yaml.safe_load(path.read_text()), sort_keys=True))
    commit(tmp_path, "Reformat")
    assert subjects(tmp_path) == [FIRST]


def test_the_layout_of_an_expression_and_line_ends_make_no_version(tmp_path):
    spec = write(tmp_path / "spec.yaml", SPEC.replace("AGE >= 65", "AGE >= 65 AND AGE < 120"))
    commit(tmp_path, "Add ADSL")
    edit(spec, "AGE >= 65 AND", "AGE>=65   and")
    spec.write_bytes(spec.read_bytes().replace(b"\n", b"\r\n"))
    commit(tmp_path, "Reformat")
    assert subjects(tmp_path) == [FIRST]


def test_renaming_any_file_or_moving_the_folder_makes_no_version(tmp_path):
    study = start_project(tmp_path)
    for old, new, named_in in [
        ("parent.yaml", "company.yaml", "adsl.yaml"),
        ("sexes.yaml", "terms.yml", "adsl.yaml"),
        ("adsl.yaml", "subjects.yaml", "project.yaml"),
    ]:
        git(study, "mv", old, new)
        edit(study / named_in, old, new)
        commit(tmp_path, f"Rename {old}")
    git(study, "mv", "project.yaml", "trial.yaml")
    commit(tmp_path, "Rename the project")
    git(tmp_path, "mv", "study", "étude 1")
    assert subjects(tmp_path) == [FIRST]
    commit(tmp_path, "Move the study")
    edit(tmp_path / "étude 1/company.yaml", "label: Subject", "label: ID")
    commit(tmp_path, "Relabel")
    assert subjects(tmp_path) == [("2", "Relabel"), FIRST]


def test_a_rename_that_git_misses_is_followed_by_the_name_of_the_dataset(tmp_path):
    start(tmp_path).unlink()
    write(tmp_path / "adsl.yaml", json.dumps(yaml.safe_load(SPEC), indent=4))
    commit(tmp_path, "Rename and reformat")
    assert git(tmp_path, "diff", "-M", "--diff-filter=R", "HEAD~") == ""
    assert subjects(tmp_path) == [FIRST]


def test_a_file_that_is_not_named_yaml_is_followed_even_when_no_longer_used(tmp_path):
    study = start_project(tmp_path)
    for old, new in [("sexes.yaml", "sexes.txt"), ("sexes.txt", "terms.yaml")]:
        git(study, "mv", old, new)
        edit(study / "adsl.yaml", old, new)
        commit(tmp_path, f"Rename {old}")
    assert subjects(tmp_path) == [FIRST]


def test_a_spec_that_later_joins_a_project_keeps_its_past(tmp_path):
    start(tmp_path)
    write(tmp_path / "other.yaml", SPEC.replace("ADSL", "ADXX").replace("adsl", "adxx"))
    project = write(
        tmp_path / "project.yaml", 'yamaa: "1.0"\ntype: project\nadam: {specs: [other.yaml]}\n'
    )
    commit(tmp_path, "Add a project")
    edit(project, "other.yaml", "other.yaml, spec.yaml")
    commit(tmp_path, "List ADSL")
    assert subjects(tmp_path, ".", "ADSL") == [FIRST]


def test_a_revert_is_a_new_version(tmp_path):
    edit(start(tmp_path), "65", "75")
    commit(tmp_path, "Raise the limit")
    git(tmp_path, "revert", "--no-edit", "HEAD")
    third, second, _ = history(tmp_path)
    assert (third["Version"], second["Version"]) == ("3", "2")
    before, after = third["Description"].split("After: ")
    assert "75" in before and "65" in after


def test_a_merge_is_one_version_and_renumbers_nothing(tmp_path):
    spec = start(tmp_path)
    git(tmp_path, "switch", "-c", "side")
    for old, new in [("65", "70"), ("70", "75")]:
        edit(spec, old, new)
        commit(tmp_path, f"Try {new}", date="2026-03-02T12:00:00+00:00")
    git(tmp_path, "switch", "main")
    edit(spec, "label: Unique", "label: The Unique")
    commit(tmp_path, "Relabel", date="2026-03-09T12:00:00+00:00")
    earlier = history(tmp_path)
    git(tmp_path, "merge", "-m", "Merge the limit", "side")
    merged, *rest = history(tmp_path)
    assert rest == earlier
    assert merged["Version"] == "3"
    assert merged["Description"].startswith("Merge the limit\n• OLDFL, rule:")
    assert "70" not in merged["Description"]


def test_a_copy_does_not_take_the_past_of_its_sibling(tmp_path):
    edit(start(tmp_path, "a/spec.yaml"), "65", "75")
    commit(tmp_path, "Raise the limit")
    copy(tmp_path / "a", tmp_path / "b")
    git(tmp_path, "config", "diff.renames", "copies")
    commit(tmp_path, "Copy")
    assert subjects(tmp_path, "b") == [("1", "Copy")]
    assert subjects(tmp_path, "a") == [("2", "Raise the limit"), FIRST]


def test_a_new_spec_does_not_take_the_past_of_a_similar_deleted_one(tmp_path):
    start(tmp_path).unlink()
    write(tmp_path / "adxx.yaml", SPEC.replace("domain: ADSL", "domain: ADXX"))
    git(tmp_path, "add", "-A")
    assert subjects(tmp_path) == [("Working copy", "Not committed.")]
    commit(tmp_path, "Replace")
    assert git(tmp_path, "diff", "-M", "--diff-filter=R", "HEAD~")
    assert subjects(tmp_path) == [("1", "Replace")]


def test_a_deleted_spec_that_returns_keeps_its_numbers(tmp_path):
    start(tmp_path).unlink()
    commit(tmp_path, "Delete")
    write(tmp_path / "spec.yaml", SPEC.replace("65", "75"))
    commit(tmp_path, "Restore")
    assert subjects(tmp_path) == [("2", "Restore"), FIRST]


def test_a_tag_is_shown_on_the_version_that_it_holds(tmp_path):
    spec = start(tmp_path)
    git(tmp_path, "tag", "draft")
    commit(tmp_path, "Something else")
    git(tmp_path, "tag", "-a", "-m", "Release", "v1.0")
    edit(spec, "65", "75")
    commit(tmp_path, "Raise the limit")
    edit(spec, "domain", "# A comment\ndomain")
    commit(tmp_path, "Comment")
    git(tmp_path, "tag", "final")
    assert [row["Version"] for row in history(tmp_path)] == ["2 (final)", "1 (draft, v1.0)"]


@pytest.mark.parametrize(
    ("name", "shown"), [("Zoë Example", "Zoë Example"), ("zoe@example.org", "zoe")]
)
def test_an_address_is_never_shown(tmp_path, name, shown):
    start(tmp_path)
    git(tmp_path, "commit", "--amend", "--no-edit", f"--author={name} <zoe@example.org>")
    assert history(tmp_path)[0]["Author"] == shown
    assert "example.org" not in str(sheets(tmp_path))


def test_uncommitted_changes_are_a_top_row(tmp_path):
    edit(start_project(tmp_path) / "fragment.yaml", "label: Age", "label: Years")
    top, first = history(tmp_path)
    assert (top["Version"], top["Date"], top["Author"]) == ("Working copy", "", "")
    assert top["Description"] == 'Uncommitted changes:\n• AGE, label: "Age" → "Years"'
    assert first["Version"] == "1"


@pytest.mark.parametrize("has_git", [False, True])
def test_with_no_commits_there_is_one_row_and_no_warning(tmp_path, has_git):
    write(tmp_path / "spec.yaml", SPEC)
    if has_git:
        git(tmp_path, "init")
    assert subjects(tmp_path) == [("Working copy", "Not committed.")]
    assert run(tmp_path, "check", ".").stderr == ""


def test_a_broken_repository_gives_a_warning_and_no_numbers(tmp_path):
    start(tmp_path)
    blob = git(tmp_path, "rev-parse", "HEAD:spec.yaml")
    (tmp_path / ".git/objects" / blob[:2] / blob[2:]).rename(tmp_path / ".git/lost")
    assert "warning: " in run(tmp_path, "check", ".").stderr
    assert subjects(tmp_path) == [
        ("Working copy", "The history is not shown, because git could not read it.")
    ]


def test_the_older_language_is_listed_as_such(tmp_path):
    spec = write(tmp_path / "spec.yaml", 'schema_version: "0.5"\ndomain: ADSL\ncolumns: []\n')
    commit(tmp_path, "Start")
    edit(spec, "domain", "# A comment\ndomain")
    commit(tmp_path, "Comment")
    write(spec, SPEC)
    commit(tmp_path, "Convert")
    assert [row["Description"] for row in history(tmp_path)] == [
        "Convert\nFirst readable version, with 3 variables.",
        "Start\nThe engine cannot read this revision: it is written in another version of the language, such as 0.5.",
    ]


def test_no_broken_revision_stops_the_history(tmp_path):
    spec = start(tmp_path)
    broken = [
        b"",
        b"\xff\xfe\x00",
        "- a list\n",
        "domain: [\n",
        SPEC + "parent: gone.yaml\n",
        SPEC + "parent: spec.yaml\n",
        SPEC + "parent: ../../outside.yaml\n",
        SPEC + "base: NOWHERE\n",
        SPEC + "rows: [{id: a, dataset: NOWHERE, derivations: {NOTHING: DM.AGE}}]\n",
        SPEC + "intermediates: [{id: L, dataset: L}]\n",
        SPEC + "verifications: [{unique: {columns: [NOTHING]}}]\n",
        SPEC.replace("AGE >= 65", "AGE >= >="),
        SPEC.replace("AGE >= 65", "NOSUCH(AGE) > 1"),
        SPEC.replace("DM.AGE", "OLDFL"),
        SPEC.replace("DM.AGE", "XX.AGE"),
        SPEC.replace("    derivation: DM.AGE\n", ""),
        SPEC.replace("DM.AGE", "{mapping: {source: DM.AGE, dict: gone.yaml}}"),
        SPEC.replace("DM.AGE", "{function: {name: gone, args: {}}}"),
        SPEC.replace("keys: [USUBJID]", "keys: [NOTHING]"),
        SPEC.replace("AGE, OLDFL]", "NOTHING]"),
        SPEC.replace("input/dm.csv,", "input/dm.csv, schema: gone.yaml,"),
    ]
    for number, text in enumerate([*broken, SPEC]):
        write(spec, text)
        commit(tmp_path, f"Edit {number}")
    rows = history(tmp_path)
    assert [row["Version"] for row in rows] == [str(n) for n in range(len(broken) + 2, 0, -1)]
    assert all("The engine cannot read this revision: " in r["Description"] for r in rows[-8:-1])
    assert history(tmp_path, ".", None, "--no-cache") == rows


def test_reading_changes_nothing_in_the_repository(tmp_path):
    study = start_project(tmp_path / "repository")
    edit(study / "sexes.yaml", "Male", "Man")
    commit(study.parent, "Edit")
    edit(study / "sexes.yaml", "Man", "Men")
    before = tree(study.parent)
    assert len(history(tmp_path, study)) == 3
    assert "SEX" in run(tmp_path, "diff", study, "--from", "HEAD~").stdout
    assert tree(study.parent) == before


def test_the_cache_changes_no_history(tmp_path):
    study = start_project(tmp_path)
    for old, new in [("Male", "Man"), ("Man: M", "["), ("[", "Men: M")]:
        edit(study / "sexes.yaml", old, new)
        git(tmp_path, "commit", "-am", f"Say {new}")
        run(tmp_path, "export", ".", "--format", "json")
    git(tmp_path, "tag", "v1")
    partly_warm, warm = history(tmp_path), history(tmp_path)
    shutil.rmtree(tmp_path / ".cache")
    assert partly_warm == warm == history(tmp_path)
    assert [row["Version"] for row in warm] == ["4 (v1)", "3", "2", "1"]
