"""Repositories as other machines have them."""

import hashlib
import os
import shlex

import pytest

from tests.helpers import SPEC, commit, edit, git, needs_posix, run, sheets, write

CHILD = 'yamaa: "1.0"\ntype: spec\nparent: ../Common/base.yaml\n'


@pytest.fixture
def origin(tmp_path):
    spec = write(tmp_path / "origin/spec.yaml", SPEC)
    commit(spec.parent, "Start")
    edit(spec, "65", "70")
    commit(
        spec.parent, "Raise the age, as asked by <zoe.o'neil+x@mail.example.org>, for yamaa@0.6.2"
    )
    return spec.parent


def history(folder, path="."):
    return sheets(folder, path)["Revision history"]


def test_an_address_in_a_subject_or_tag_is_not_shown(origin):
    git(origin, "tag", "zoe@example.org")
    latest = history(origin)[0]
    assert latest["Description"].startswith(
        "Raise the age, as asked by <[e-mail address]>, for yamaa@0.6.2"
    )
    assert latest["Version"] == "2 ([e-mail address])"


@pytest.mark.parametrize("kind", ["LITERAL", "NOGLOB", "ICASE"])
def test_a_hooks_environment_changes_no_history(origin, monkeypatch, kind):
    monkeypatch.setenv(f"GIT_{kind}_PATHSPECS", "1")
    assert [row["Version"] for row in history(origin)] == ["2", "1"]


def test_a_parent_named_in_another_letter_case_has_its_history(tmp_path):
    parent = write(tmp_path / "common/base.yaml", SPEC)
    write(tmp_path / "specs/adsl.yaml", CHILD)
    commit(tmp_path, "Start")
    edit(parent, "65", "70")
    commit(tmp_path, "Raise the age")
    # As a disk that ignores case would have it.
    parent.parent.rename(tmp_path / "Common")
    latest, _ = history(tmp_path, "specs")
    assert latest["Version"] == "2"
    assert "OLDFL" in latest["Description"]
    assert "OLDFL" in run(tmp_path, "diff", "specs", "--from", "HEAD~").stdout


@needs_posix
def test_an_old_git_is_called_old(origin, tmp_path, monkeypatch):
    program = write(tmp_path / "bin/git", "#!/bin/sh\necho git version 2.25.1\n")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", f"{program.parent}{os.pathsep}{os.environ['PATH']}")
    for words in (("check", "."), ("diff", ".", "--from", "HEAD")):
        assert (
            "git 2.25 is too old to give the history. Install git 2.31"
            in run(origin, *words).stderr
        )


def test_the_remedy_for_a_blobless_clone_works(origin, tmp_path):
    git(origin, "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "-q", "--filter=blob:none", origin.as_uri(), "clone")
    said = run(tmp_path / "clone", "check", ".").stderr
    git(tmp_path / "clone", *said.partition("run git ")[2].strip(".\n").split())
    assert [row["Version"] for row in history(tmp_path / "clone")] == ["2", "1"]


def test_the_remedy_for_another_users_repository_works(origin, tmp_path, monkeypatch):
    settings = write(tmp_path / "gitconfig", "")
    with monkeypatch.context() as patch:
        patch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
        patch.setenv("GIT_CONFIG_GLOBAL", str(settings))
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        said = run(origin, "check", ".").stderr
        assert "another user owns it" in run(origin, "diff", ".", "--from", "HEAD").stderr
        remedy = shlex.split(said.partition("run: git config --global")[2])
        git(tmp_path, "config", "--file", settings, *remedy)
        assert len(history(origin)) == 2


def test_a_dictionary_in_lfs_has_its_history_or_a_remedy(tmp_path):
    rule = "{mapping: {source: USUBJID, dict: terms.yaml}}"
    write(tmp_path / "a/spec.yaml", SPEC.replace("{flag: AGE >= 65}", rule))
    write(tmp_path / "b/spec.yaml", SPEC)
    git(tmp_path, "init")
    stored = []
    for terms in ("S-1: Old\n", "S-1: New\n"):
        oid = hashlib.sha256(terms.encode()).hexdigest()
        stored.append(write(tmp_path / ".git/lfs/objects" / oid[:2] / oid[2:4] / oid, terms))
        pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{oid}\nsize 9\n"
        write(tmp_path / "a/terms.yaml", pointer)
        commit(tmp_path, "Edit the terms")
    write(tmp_path / "a/terms.yaml", terms)
    hidden = stored[0].rename(tmp_path / "hidden")
    said = run(tmp_path, "check", "a", "b").stderr
    assert said.startswith("warning: a/spec.yaml: ")
    assert said.endswith("Run git lfs fetch --all.\n")
    assert said.count("\n") == 1
    hidden.rename(stored[0])
    latest, _ = history(tmp_path, "a")
    assert '"New"' in latest["Description"]
