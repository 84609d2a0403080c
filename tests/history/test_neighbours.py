"""One spec's history and sign-offs never pass to another."""

from tests.helpers import SPEC, commit, edit, git, items, run, sheets, write

THIN = 'yamaa: "1.0"\ntype: spec\nparent: ../templates/{}.yaml\nmetadata: {{owner: example}}\n'
PROJECT = """\
yamaa: "1.0"
type: project
adam: {specs: [../templates/adsl.yaml]}
codelists: [{codelists: [{id: NY, name: Flags, items: [{value: Y}]}]}]
"""


def decide(folder, path, reviewer, decision):
    result = run(folder, "sign", path, "--reviewer", reviewer, "--decision", decision)
    assert result.exit_code == 0, result.stderr


def status(folder, path="."):
    return items(sheets(folder, path))["Review status"]


def test_deleting_a_draft_passes_none_of_its_decisions_on(tmp_path):
    write(tmp_path / "adsl.yaml", SPEC)
    write(tmp_path / "draft.yaml", SPEC.replace("65", "70"))
    decide(tmp_path, "adsl.yaml", "Reviewer One", "approve")
    decide(tmp_path, "draft.yaml", "Reviewer Two", "reject")
    commit(tmp_path, "Add both")
    git(tmp_path, "rm", "-q", "draft.yaml")
    commit(tmp_path, "Drop the draft")
    assert status(tmp_path) == "Approved"


def test_a_deleted_specs_approval_never_replaces_a_rejection_even_without_history(tmp_path):
    write(tmp_path / "adsl.yaml", SPEC)
    draft = write(tmp_path / "draft.yaml", SPEC)
    decide(tmp_path, "adsl.yaml", "Reviewer One", "reject")
    decide(tmp_path, "draft.yaml", "Reviewer One", "approve")
    draft.unlink()
    assert status(tmp_path) == "Needs rework"


def test_an_approval_does_not_cross_to_a_twin_in_another_folder(tmp_path):
    write(tmp_path / "a/adsl.yaml", SPEC)
    write(tmp_path / "b/adsl.yaml", SPEC)
    decide(tmp_path, "a", "Reviewer One", "approve")
    commit(tmp_path, "Add both")
    git(tmp_path, "rm", "-q", "a/adsl.yaml")
    commit(tmp_path, "Drop one")
    assert status(tmp_path) == "Not reviewed"


def test_a_rejection_left_behind_by_a_move_stands_in_a_shallow_clone(tmp_path):
    full = tmp_path / "full"
    spec = write(full / "old/adsl.yaml", SPEC)
    decide(full, "old", "Reviewer One", "reject")
    edit(spec, "65", "70")
    decide(full, "old", "Reviewer Two", "approve")
    commit(full, "Add the spec")
    git(full, "mv", "old/adsl.yaml", "adsl.yaml")
    commit(full, "Move it")
    git(tmp_path, "clone", "-q", "--depth", "1", full.as_uri(), "shallow")
    assert status(full) == status(tmp_path / "shallow") == "Needs rework"


def test_a_spec_whose_name_is_inherited_does_not_take_a_similar_ones_past(tmp_path):
    write(tmp_path / "templates/adsl.yaml", SPEC)
    write(tmp_path / "templates/adae.yaml", SPEC.replace("ADSL", "ADAE"))
    old = write(tmp_path / "specs/adsl.yaml", THIN.format("adsl"))
    decide(tmp_path, "specs", "Reviewer One", "reject")
    commit(tmp_path, "Add ADSL")
    old.unlink()
    write(tmp_path / "specs/adae.yaml", THIN.format("adae"))
    commit(tmp_path, "Swap it for ADAE")
    assert status(tmp_path, "specs") == "Not reviewed"
    assert len(sheets(tmp_path, "specs")["Revision history"]) == 1


def test_two_studies_that_list_one_spec_are_signed_and_compared_apart(tmp_path):
    metadata = (
        "    submission: {codelist: NY, origins: [{type: Derived}], method: A flag.}\nmodel: ADaM\n"
    )
    write(tmp_path / "templates/adsl.yaml", SPEC + metadata)
    for study in "ab":
        write(tmp_path / study / "project.yaml", PROJECT)
    commit(tmp_path, "Add both studies")
    decide(tmp_path, "a", "Reviewer One", "approve")
    assert status(tmp_path, "b") == "Not reviewed"
    edit(tmp_path / "b/project.yaml", "{value: Y}", "{value: Y}, {value: N}")
    decide(tmp_path, "b", "Reviewer One", "approve")
    assert run(tmp_path, "check", "a", "b", "--approved").exit_code == 0
    assert "Codelist NY" in run(tmp_path, "diff", "a", "b", "--from", "HEAD").stdout


def test_another_absolute_folder_is_another_input(tmp_path):
    spec = write(tmp_path / "adsl.yaml", SPEC.replace("input/", f"{tmp_path.drive}/data/blinded/"))
    decide(tmp_path, "adsl.yaml", "Reviewer One", "approve")
    edit(spec, "blinded", "unblinded")
    assert status(tmp_path) == "Changed since sign-off"
    assert "blinded" not in str(sheets(tmp_path))


def test_diff_does_not_call_a_spec_unchanged_when_it_cannot_read_it(tmp_path):
    write(tmp_path / "templates/adsl.yaml", SPEC)
    write(tmp_path / "specs/adsl.yaml", THIN.format("adsl"))
    write(tmp_path / ".gitignore", "templates/\n")
    commit(tmp_path, "Add the spec without its parent")
    commit(tmp_path, "Change nothing that git can see")
    assert (
        "not compared" in run(tmp_path, "diff", "specs", "--from", "HEAD~1", "--to", "HEAD").stdout
    )
