"""Statuses, and what an approval survives."""

import json

import pytest
from openpyxl import load_workbook

from tests.helpers import SPEC, commit, edit, git, items, run, sheets, tree, write
from tests.history.cases import (
    history,
    record_files,
    records,
    sign,
    start,
    start_project,
    status,
    subjects,
)
from yamaa_docs import __version__

ONE, TWO = "Reviewer One", "Reviewer Two"


@pytest.mark.parametrize(
    ("steps", "needed", "expected"),
    [
        ([], 1, "Not reviewed"),
        ([(ONE, "approve")], 1, "Approved"),
        ([(ONE, "approve")], 2, "In review"),
        ([(ONE, "approve"), (" reviewer  ONE", "approve")], 2, "In review"),
        ([("Zo\u00eb Example", "approve"), ("Zoe\u0308 Example", "approve")], 2, "In review"),
        ([(ONE, "approve"), (TWO, "approve")], 2, "Approved"),
        ([(ONE, "reject"), (TWO, "approve")], 1, "Needs rework"),
        ([(ONE, "approve"), (ONE, "reject")], 1, "Needs rework"),
        ([(ONE, "reject"), (ONE, "approve")], 1, "Approved"),
        ([(ONE, "reject"), "edit"], 1, "Needs rework"),
        ([(ONE, "approve"), "edit"], 1, "Changed since sign-off"),
        ([(ONE, "approve"), "edit", (TWO, "approve")], 1, "Approved"),
        ([(ONE, "approve"), "edit", (TWO, "approve")], 2, "In review"),
    ],
)
def test_the_latest_decision_of_each_reviewer_gives_the_status(tmp_path, steps, needed, expected):
    spec = write(tmp_path / "spec.yaml", SPEC)
    for step in steps:
        if step == "edit":
            edit(spec, "65", "75")
        else:
            sign(tmp_path, ".", *step)
    assert status(tmp_path, ".", "--approvals", needed) == expected
    checked = run(tmp_path, "check", ".", "--approved", "--approvals", needed)
    assert checked.exit_code == (expected != "Approved")


def test_a_lapsed_approval_shows_what_has_changed_even_without_git(tmp_path):
    spec = write(tmp_path / "spec.yaml", SPEC)
    sign(tmp_path)
    edit(spec, "label: Age", "label: Years")
    date = records(tmp_path)[0]["decided"][:10]
    assert items(sheets(tmp_path))["Changed since sign-off"] == (
        f'Since Reviewer One approved it on {date}:\n• AGE, label: "Age" → "Years"'
    )
    edit(spec, "label: Years", "label: Age")
    assert status(tmp_path) == "Approved"


def test_an_approval_stays_on_the_version_that_was_signed(tmp_path):
    study = start_project(tmp_path)
    sign(tmp_path)
    edit(study / "parent.yaml", "label: Subject", "label: ID")
    commit(tmp_path, "Relabel")
    second, first = history(tmp_path)
    date = records(tmp_path)[0]["decided"][:10]
    assert (second["Reviewer"], second["Sign-off"], first["Reviewer"]) == ("", "", ONE)
    assert first["Sign-off"] == f"Approved {date}, as worded by yamaa-docs {__version__}"
    assert status(tmp_path) == "Changed since sign-off"


def test_a_revert_does_not_revive_an_approval_that_was_followed_by_a_rejection(tmp_path):
    spec = write(tmp_path / "spec.yaml", SPEC)
    sign(tmp_path)
    edit(spec, "65", "75")
    sign(tmp_path, ".", ONE, "reject")
    edit(spec, "75", "65")
    assert status(tmp_path) == "Needs rework"
    assert history(tmp_path)[0]["Sign-off"] == ""


@pytest.mark.parametrize(
    "moves",
    [
        [("a/spec.yaml", "a/adsl.yaml")],
        [("a", "c")],
        [("a/spec.yaml", "b/adsl.yaml")],
        [("a/spec.yaml", "b/adsl.yaml"), ("a/signoffs", "b/signoffs")],
    ],
    ids=["renamed", "folder moved", "records left behind", "records moved too"],
)
def test_an_approval_survives_git_mv_and_lapses_afterwards(tmp_path, moves):
    start(tmp_path, "a/spec.yaml")
    (tmp_path / "b").mkdir()
    sign(tmp_path)
    commit(tmp_path, "Sign")
    for old, new in moves:
        git(tmp_path, "mv", old, new)
    (spec,) = tmp_path.glob("*/*.yaml")
    assert status(tmp_path, spec) == "Approved"
    commit(tmp_path, "Move")
    assert status(tmp_path, spec) == status(tmp_path) == "Approved"
    edit(spec, "65", "75")
    assert status(tmp_path, spec) == "Changed since sign-off"


def test_an_approval_follows_a_spec_whose_old_name_is_used_again(tmp_path):
    start(tmp_path)
    sign(tmp_path)
    git(tmp_path, "mv", "spec.yaml", "adsl.yaml")
    commit(tmp_path, "Rename")
    write(tmp_path / "spec.yaml", SPEC.replace("ADSL", "ADXX"))
    assert status(tmp_path, "adsl.yaml") == "Approved"
    assert status(tmp_path, "spec.yaml") == "Not reviewed"


def test_a_copy_is_not_approved(tmp_path):
    start(tmp_path, "a/spec.yaml")
    sign(tmp_path)
    for name in ("a/copy.yaml", "b/spec.yaml"):
        write(tmp_path / name, SPEC)
    commit(tmp_path, "Copy")
    lines = run(tmp_path, "check", ".").stdout.splitlines()
    assert sorted(line for line in lines if line.startswith("ADSL")) == [
        "ADSL (a/copy.yaml): Not reviewed",
        "ADSL (a/spec.yaml): Approved",
        "ADSL (b/spec.yaml): Not reviewed",
    ]


def test_an_approval_survives_comments_and_a_squash(tmp_path):
    spec = start(tmp_path)
    git(tmp_path, "switch", "-c", "side")
    edit(spec, "65", "75")
    commit(tmp_path, "Raise the limit")
    sign(tmp_path)
    edit(spec, "domain", "# A comment\ndomain")
    commit(tmp_path, "Sign")
    git(tmp_path, "switch", "main")
    git(tmp_path, "merge", "--squash", "side")
    commit(tmp_path, "Squashed")
    assert status(tmp_path) == "Approved"
    assert [(r["Version"], r["Reviewer"]) for r in history(tmp_path)] == [("2", ONE), ("1", "")]


def test_decisions_on_two_branches_merge_without_conflict(tmp_path):
    start(tmp_path)
    for branch, who in [("one", ONE), ("two", TWO)]:
        git(tmp_path, "switch", "-c", branch, "main")
        sign(tmp_path, ".", who)
        commit(tmp_path, "Sign")
    git(tmp_path, "merge", "-m", "Merge", "one")
    assert status(tmp_path, ".", "--approvals", 2) == "Approved"


@pytest.mark.parametrize("how", ["--depth=1", "--filter=blob:none"])
def test_an_incomplete_clone_warns_shows_no_numbers_and_keeps_the_approval(tmp_path, how):
    origin, clone = tmp_path / "origin", tmp_path / "clone"
    edit(start(origin, "a/spec.yaml"), "65", "75")
    sign(origin)
    commit(origin, "Raise the limit")
    git(origin, "mv", "a/spec.yaml", "adsl.yaml")
    commit(origin, "Move")
    git(origin, "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", how, origin.as_uri(), clone)
    before = tree(clone / ".git")
    checked = run(clone, "check", ".", "--approved")
    assert checked.exit_code == 0
    assert checked.stderr.startswith("warning: ") and "fetch-depth: 0" in checked.stderr
    assert subjects(clone) == [
        ("Working copy", "The history is not shown, because the clone is shallow or partial.")
    ]
    assert history(clone)[0]["Reviewer"] == ONE
    compared = run(clone, "diff", ".", "--from", "HEAD~2")
    assert compared.exit_code == 1 and "fetch-depth: 0" in compared.stderr
    assert tree(clone / ".git") == before


def test_the_page_index_status_page_and_workbook_agree(tmp_path):
    spec = start(tmp_path, "specs/adsl.yaml")
    write(tmp_path / "specs/adxx.yaml", SPEC.replace("ADSL", "ADXX"))
    sign(tmp_path, spec)
    edit(spec, "65", "75")
    commit(tmp_path, "Raise the limit")
    assert run(tmp_path, "build", "specs").exit_code == 0
    site = tmp_path / "site/specs"
    index, listing, page = (
        (site / name / "index.html").read_text("utf-8") for name in ("", "review-status", "adsl")
    )
    book = load_workbook(site / "adsl/adsl.xlsx")
    cells = str([list(book[name].values) for name in ("Dataset", "Revision history")])
    assert all("Changed since sign-off" in text for text in (index, listing, page, cells))
    assert all(word in listing for word in ("ADSL", "ADXX", "Not reviewed"))
    for word in ("Raise the limit", "2026-03-01", "Example Author", ONE, "as worded by"):
        assert word in page and word in cells
    assert not any(b"author@example.org" in content for content in tree(site).values())


def _with(**fields):
    return lambda text: json.dumps(json.loads(text) | fields)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:200], "it is not valid JSON"),
        (lambda text: f"<<<<<<< HEAD\n{text}", "it is not valid JSON"),
        (lambda text: text.replace("65", "75"), "does not match its digest"),
        (_with(format=True), "no format version"),
        (_with(format=3), "Upgrade yamaa-docs"),
        (_with(decision="maybe"), "what was decided"),
        (_with(decided="yesterday"), "who decided and when"),
        (_with(of="benchmark"), "does not hold the benchmark"),
    ],
)
def test_a_damaged_record_is_reported_kept_and_blocks_approval(tmp_path, damage, cause):
    write(tmp_path / "spec.yaml", SPEC)
    sign(tmp_path, ".", ONE, "reject")
    (path,) = record_files(tmp_path)
    damaged = write(path, damage(path.read_text("utf-8")).encode()).read_bytes()
    done = run(tmp_path, "sign", ".", "--reviewer", TWO, "--decision", "approve")
    assert done.exit_code == 1
    assert f"error: signoffs/{path.name}" in done.stderr and cause in done.stderr
    assert path.read_bytes() == damaged
    assert status(tmp_path) == "In review"


def test_a_record_saved_with_crlf_and_a_byte_order_mark_still_counts(tmp_path):
    write(tmp_path / "spec.yaml", SPEC)
    sign(tmp_path, ".", "Zoë Example", "approve", "--comment", "Très bien\nMerci")
    (path,) = record_files(tmp_path)
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n") + b"\r\n")
    about = items(sheets(tmp_path))
    assert about["Review status"] == "Approved"
    assert about["Review decisions"].startswith(
        "Zoë Example approved this version of the mapping spec on "
    )
    assert about["Review decisions"].endswith(": Très bien\nMerci")
