"""Which tags are a study's releases, and what its Cover and Change log say of them."""

import pytest

from tests.deliveries import cover, deliver, make_study, release, table
from tests.helpers import SPEC, commit, edit, git, run, write
from yamaa_docs.history.tag_names import models_named, names_of, naming_of

SIGN = ("sign", "adsl.yaml", "--reviewer", "Example Reviewer", "--decision", "approve")


def log(book, *more):
    return table(book["Change log"], "Version", "Dataset", "What changed", *more)


def test_the_change_log_has_each_releases_net_change_and_its_tags_message(tmp_path):
    make_study(tmp_path)
    spec = tmp_path / "adsl.yaml"
    edit(spec, "{flag: AGE >= 65}", "{flag: AGE >= LIMIT}")
    limit = "  - {name: LIMIT, type: int, derivation: '65'}\n"
    edit(spec, "  - name: OLDFL", f"{limit}  - name: OLDFL")
    release(tmp_path, "v1")
    edit(spec, "label: Age", "label: Years")
    commit(tmp_path, "try")
    edit(spec, "label: Years", "label: Age")
    edit(spec, "65", "75")
    release(tmp_path, "v2", "As asked by stat@example.org")
    git(tmp_path, "tag", "sent")
    edit(tmp_path / "dm.yaml", "label: Age", "label: Years")
    book = deliver(tmp_path)
    assert log(book, "Reason") == [
        ("Draft after v2, sent", "DM", "AGE, label", "Not released yet"),
        ("v2, sent", "ADSL", "OLDFL, rule", "As asked by [e-mail address]"),
        ("v1", "DM", "Dataset added", ""),
        ("v1", "ADSL", "Dataset added", ""),
    ]
    assert cover(book)["Version"] == "SDTM: Draft after v2, sent; ADaM: v2, sent"


def test_the_cover_names_the_tag_only_while_it_holds_the_sign_offs(tmp_path):
    make_study(tmp_path)
    first = release(tmp_path, "v1")

    def said():
        facts = cover(deliver(tmp_path, "--model", "adam", file="s-1-adam.xlsx"))
        return facts["Version"], facts["Commit"]

    assert said() == ("v1", first)
    run(tmp_path, *SIGN)
    assert said() == ("Draft after v1", f"Not committed: changes after {first}")
    commit(tmp_path, "Sign")
    signed = git(tmp_path, "rev-parse", "HEAD")[:12]
    assert said() == ("Draft after v1", signed)
    git(tmp_path, "tag", "v2")
    (record,) = tmp_path.glob("signoffs/*")
    write(record, record.read_bytes().replace(b"\n", b"\r\n"))
    assert said() == ("v2", signed)
    write(tmp_path / "yamaa-docs.yaml", "notice: Confidential\n")
    assert said()[0] == "Draft after v2"


def test_a_standalone_specs_cover_names_the_tagged_commit_with_its_sign_offs(tmp_path):
    write(tmp_path / "adsl.yaml", SPEC)
    commit(tmp_path, "Start")
    run(tmp_path, *SIGN)
    assert "recorded after it" in cover(deliver(tmp_path, file="adsl.xlsx"))["Commit"]
    tagged = release(tmp_path, "v1")
    assert cover(deliver(tmp_path, file="adsl.xlsx"))["Commit"] == f"{tagged} of 2026-03-01"


def test_another_studys_tags_and_another_models_are_not_releases(tmp_path):
    make_study(tmp_path / "one")
    make_study(tmp_path / "two", "S-2")
    release(tmp_path, "v1")
    edit(tmp_path / "two/adsl.yaml", "65", "70")
    release(tmp_path, "v2")
    edit(tmp_path / "one/adsl.yaml", "65", "75")
    release(tmp_path, "s-2-v3")
    edit(tmp_path / "one/dm.yaml", "65", "80")
    release(tmp_path, "s-1/sdtm-v2")
    book = deliver(tmp_path, path="one")
    assert [row[:2] for row in log(book)] == [
        *(("Draft after v1", "ADSL"), ("s-1/sdtm-v2", "DM"), ("v1", "DM"), ("v1", "ADSL"))
    ]
    assert cover(book)["Version"] == "SDTM: s-1/sdtm-v2; ADaM: Draft after v1"
    assert table(book["Sign-off"], "Version") == [("2 (s-1/sdtm-v2)",), ("2",)]


@pytest.mark.parametrize(
    ("tag", "is_ours"),
    [("ab-1-v2", True), ("AB1_final", True), ("ab-1-ext-v2", False), ("ab-12", None), ("v1", None)],
)
def test_a_tag_names_the_study_with_the_longest_name_in_it(tag, is_ours):
    ids = {"studies/a/project.yaml": "AB-1", "studies/b/project.yaml": "AB-1-EXT"}
    names = {path: names_of(path, {"study": {"id": name}}, {}) for path, name in ids.items()}
    assert naming_of("studies/a/project.yaml", names).names_it(tag) is is_ours


def test_send_is_a_model_only_for_a_study_that_has_it():
    assert [models_named("send-1", [model]) for model in ("ADaM", "SEND")] == [set(), {"SEND"}]


def test_releases_outlast_a_move_a_merge_and_a_removed_dataset(tmp_path):
    make_study(tmp_path / "old")
    release(tmp_path, "v1")
    git(tmp_path, "switch", "-qc", "side")
    edit(tmp_path / "old/adsl.yaml", "65", "75")
    release(tmp_path, "v2")
    git(tmp_path, "switch", "-q", "main")
    git(tmp_path, "merge", "-q", "--no-ff", "-m", "Merge", "side")
    git(tmp_path, "mv", "old", "new")
    commit(tmp_path, "Move")
    edit(tmp_path / "new/project.yaml", "sdtm: {specs: [dm.yaml]}\n", "")
    (tmp_path / "new/dm.yaml").unlink()
    release(tmp_path, "v3")
    assert log(deliver(tmp_path))[:3] == [
        ("v3", "DM", "Dataset removed"),
        ("v2", "ADSL", "OLDFL, rule"),
        ("v1", "ADSL", "Dataset added"),
    ]


def test_a_shallow_clone_at_a_tag_is_that_release(tmp_path):
    make_study(origin := tmp_path / "origin")
    release(origin, "v1")
    edit(origin / "adsl.yaml", "65", "75")
    tagged = release(origin, "v2")
    git(tmp_path, "clone", "-q", "--depth", 1, origin.as_uri(), "clone")
    book = deliver(tmp_path / "clone")
    facts = cover(book)
    assert (facts["Version"], facts["Commit"]) == ("v2", tagged) and "shallow" in facts["Release"]
    assert {row[2] for row in log(book)} == {"Earliest release in this shallow clone"}
    done = run(tmp_path / "clone", "export", ".", "--format", "xlsx", "--since", "v1")
    assert done.exit_code == 1 and "git fetch --unshallow" in done.stderr


def test_a_page_shows_the_changes_since_the_previous_release_and_follows_a_new_tag(tmp_path):
    make_study(tmp_path / "s")
    write(tmp_path / ".gitignore", "site\n")
    release(tmp_path, "v1")
    edit(tmp_path / "s/adsl.yaml", "65", "75")
    commit(tmp_path, "Raise")

    def page():
        assert run(tmp_path, "build", "s", "--jobs", 1).exit_code == 0
        return (tmp_path / "site/specs/s-1/adsl/index.html").read_text("utf-8")

    assert "Changes since v1" in (text := page()) and "<del>65 </del><ins>75</ins>" in text
    git(tmp_path, "tag", "v2")
    git(tmp_path, "tag", "-d", "v1")
    assert "Changes since v" not in page()


def test_a_study_with_a_parent_outside_its_repository_is_never_called_released(tmp_path):
    folder = tmp_path / "study"
    make_study(folder)
    (folder / "adsl.yaml").rename(tmp_path / "parent.yaml")
    write(folder / "adsl.yaml", 'yamaa: "1.0"\ntype: spec\ndomain: ADSL\nparent: ../parent.yaml\n')
    release(folder, "v1")
    edit(tmp_path / "parent.yaml", "65", "75")
    facts = cover(deliver(folder, "--since", "v1"))
    assert "ADaM: Draft after v1" in facts["Version"]
    assert "it uses parent.yaml, which is outside the repository" in facts["Release"]
    assert "No row has changed" not in facts["Changes marked"]
    assert run(folder, *SIGN, "--at", "v1").exit_code == 1
