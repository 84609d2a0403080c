"""`yamaa-docs sign`, by hand and from a review made on the site."""

import errno
import html
import json
import re
import textwrap
from datetime import datetime
from pathlib import Path

import pytest
from openpyxl import load_workbook

from tests.helpers import SPEC, STUDY, commit, copy, edit, items, make_benchmark, run, sheets, write
from tests.history.cases import history, record_files, records, sign, status
from yamaa_docs import __version__


@pytest.fixture(scope="module")
def about(tmp_path_factory):
    """What the form on a benchmark's page is told about the version that it shows."""
    folder = tmp_path_factory.mktemp("site")
    make_benchmark(folder / "elderly")
    assert run(folder, "build", "elderly").exit_code == 0
    page = (folder / "site/specs/elderly/index.html").read_text("utf-8")
    return json.loads(html.unescape(re.search(r'data-review="([^"]*)"', page)[1]))


@pytest.fixture
def benchmark(tmp_path):
    return make_benchmark(tmp_path / "elderly")


def review(about, mapping="approve", answer=None, **fields):
    """As the site's script makes it."""
    answers = [{"question": "Inputs", "answer": answer, "comment": "Too few" * (answer != "agree")}]
    return {
        "yamaa_docs_review": about["format"],
        "page": about["page"],
        "study": about["study"],
        "reviewer": "Reviewer One",
        "decided": "2026-03-05T09:30:00.000Z",
        "worded_by": about["worded_by"],
        "benchmark": answer and {"digest": about["benchmark"], "answers": answers},
        "mapping_spec": mapping
        and {"decision": mapping, "comment": "", "digests": about["digests"]},
        "comments": [],
    } | fields


def record(folder, given, path="elderly"):
    content = given if isinstance(given, bytes) else json.dumps(given, indent=1).encode()
    return run(folder, "sign", path, "--from", write(folder / "revue signée.txt", content))


def benchmark_status(folder):
    return re.search("benchmark review: (.*)", run(folder, "check", "elderly").stdout)[1]


def test_a_record_says_who_decided_what_and_holds_what_was_signed(tmp_path, benchmark):
    done = sign(tmp_path, "elderly", "Reviewer One", "REJECT", "--comment", "Use 75.")
    (path,), (stored,) = record_files(tmp_path), records(tmp_path)
    assert re.fullmatch(r"ADSL-\d{14}-reviewer-one-\w{8}\.json", path.name)
    assert done.stderr.splitlines()[0] == (
        f"Recorded reject for the mapping spec ADSL in elderly/signoffs/{path.name}. "
        f"Reviewer One signed the working copy, digest {stored['digest'][:12]}."
    )
    assert stored.pop("signed")["spec"]["keys"] == ["USUBJID"]
    assert re.fullmatch("[0-9a-f]{64}", stored.pop("digest"))
    assert datetime.fromisoformat(stored.pop("decided")).utcoffset() is not None
    assert stored == {
        "format": 2,
        "study": "",
        "folder": "elderly",
        "base": "elderly",
        "producers": {},
        "of": "mapping spec",
        "name": "ADSL",
        "spec": "spec.yaml",
        "reviewer": "Reviewer One",
        "decision": "reject",
        "comment": "Use 75.",
        "worded_by": f"yamaa-docs {__version__}",
    }


@pytest.mark.parametrize(
    "flags",
    [
        ["--reviewer", "Reviewer One"],
        ["--decision", "approve"],
        ["--reviewer", " ", "--decision", "approve"],
        ["--reviewer", "Reviewer One", "--decision", "maybe"],
        ["--from", "review.json", "--decision", "approve"],
    ],
)
def test_there_is_no_default_reviewer_or_decision(tmp_path, benchmark, flags):
    assert run(tmp_path, "sign", "elderly", *flags).exit_code == 2
    assert not record_files(tmp_path)


def test_nothing_is_signed_for_several_units_a_missing_path_or_a_refused_spec(tmp_path, benchmark):
    edit(make_benchmark(tmp_path / "other") / "spec.yaml", "DM.AGE", "NOTHING")
    flags = ("--reviewer", "Reviewer One", "--decision", "approve")
    codes = [run(tmp_path, "sign", path, *flags).exit_code for path in (".", "gone", "other")]
    assert codes == [2, 1, 1]
    assert not record_files(tmp_path)


def test_a_study_is_signed_whole_or_by_dataset(tmp_path):
    study = copy(STUDY, tmp_path / "study")
    sign(tmp_path, "study/adam/adsl.yaml")
    assert run(tmp_path, "check", "study").stdout.count(": Approved") == 1
    sign(tmp_path, "study")
    assert run(tmp_path, "check", "study", "--approved").exit_code == 0
    assert {path.parent.parent for path in record_files(tmp_path)} == {
        study / "adam",
        study / "sdtm",
    }


def test_a_full_disk_leaves_no_half_written_record(tmp_path, benchmark, monkeypatch):
    def write_half(path, content):
        path.write_text(content[:50].decode())
        raise OSError(errno.ENOSPC, "No space left on device", str(path))

    monkeypatch.setattr(Path, "write_bytes", write_half)
    flags = ("--reviewer", "Reviewer One", "--decision", "approve", "--no-cache")
    done = run(tmp_path, "sign", "elderly", *flags)
    assert done.exit_code == 1 and "No space left" in done.stderr
    assert not record_files(tmp_path)


@pytest.mark.parametrize("path", ["elderly", "elderly/spec.yaml", "."])
def test_a_saved_review_is_recorded_once_with_its_own_date(tmp_path, benchmark, about, path):
    given = review(about, comments=[{"variable": "ADSL.AGE", "text": "At consent?"}])
    assert [record(tmp_path, given, path).exit_code for _ in range(2)] == [0, 0]
    assert len(record_files(tmp_path)) == 1
    assert items(sheets(tmp_path))["Review decisions"] == (
        f"Reviewer One approved this version of the mapping spec on 2026-03-05 (yamaa-docs {__version__}): "
        "ADSL.AGE: At consent?"
    )
    assert (status(tmp_path), benchmark_status(tmp_path)) == ("Approved", "Not reviewed")


@pytest.mark.parametrize("indent", [" ", "\xa0"])
def test_the_text_of_a_discussion_is_recorded_however_it_was_saved(
    tmp_path, benchmark, about, indent
):
    given = review(
        about, "reject", reviewer="Zoë Example", comments=[{"variable": "", "text": "```é"}]
    )
    block = json.dumps(given, indent=indent, ensure_ascii=False).replace("`", "\\u0060")
    text = f"Mapping spec rejected.\n\n```json\n{block}\n```\n\nA reply {{with braces}}\n"
    assert record(tmp_path, text.replace("\n", "\r\n").encode("utf-8-sig")).exit_code == 0
    (stored,) = records(tmp_path)
    assert (stored["reviewer"], stored["comment"]) == ("Zoë Example", "```é")
    assert status(tmp_path) == "Needs rework"


def test_a_review_of_an_older_version_is_recorded_against_it(tmp_path, benchmark, about):
    commit(tmp_path, "Add ADSL")
    edit(benchmark / "spec.yaml", "label: Age", "label: Years")
    commit(tmp_path, "Relabel")
    assert "no longer current" in record(tmp_path, review(about)).stderr
    assert [row["Reviewer"] for row in history(tmp_path)] == ["", "Reviewer One"]
    assert '"Age" → "Years"' in items(sheets(tmp_path))["Changed since sign-off"]


def test_a_review_of_an_unknown_version_approves_nothing_else(tmp_path, benchmark, about):
    edit(benchmark / "spec.yaml", "65", "75")
    assert "this clone does not have" in record(tmp_path, review(about)).stderr
    assert status(tmp_path) == "Changed since sign-off"
    assert "not known" in items(sheets(tmp_path))["Changed since sign-off"]
    edit(benchmark / "spec.yaml", "75", "65")
    record(tmp_path, review(about))
    edit(benchmark / "spec.yaml", "65", "80")
    assert "OLDFL, rule" in items(sheets(tmp_path))["Changed since sign-off"]


def test_an_earlier_review_recorded_late_does_not_outrank_a_later_one(tmp_path, benchmark, about):
    sign(tmp_path, "elderly", "Reviewer One", "reject")
    record(tmp_path, review(about))
    assert status(tmp_path) == "Needs rework"


def test_a_review_is_refused_at_the_wrong_path_but_follows_a_renamed_one(
    tmp_path, benchmark, about
):
    write(tmp_path / "other/spec.yaml", SPEC.replace("65", "75"))
    done = record(tmp_path, review(about), "other")
    assert done.exit_code == 1 and "the page elderly, which PATH does not hold" in done.stderr
    assert not record_files(tmp_path)
    benchmark.rename(tmp_path / "aged")
    assert record(tmp_path, review(about, answer="agree"), "aged").exit_code == 0
    assert status(tmp_path, "aged") == "Approved"


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"yamaa_docs_review": 3}, "Upgrade yamaa-docs"),
        ({"yamaa_docs_review": "x"}, "no format version"),
        ({"reviewer": " "}, "who reviewed and when"),
        ({"decided": "2999-01-01T00:00:00Z"}, "dated in the future"),
        ({"mapping_spec": None}, "no decision"),
        ({"mapping_spec": {"decision": "approve", "digests": {"ADSL": "abc"}}}, "was altered"),
        ({"mapping_spec": {"decision": "approve", "digests": {"ADXX": "a" * 64}}}, "is of ADXX"),
    ],
)
def test_a_faulty_review_is_refused_with_the_cause(tmp_path, benchmark, about, fields, cause):
    done = record(tmp_path, review(about, **fields))
    assert done.exit_code == 1 and cause in done.stderr
    assert not record_files(tmp_path)


def test_a_file_must_hold_exactly_one_review_in_utf_8(tmp_path, benchmark, about):
    text = json.dumps(review(about))
    assert "holds no review" in record(tmp_path, b"Looks good").stderr
    assert (
        "several reviews" in record(tmp_path, (text + text.replace("One", "Two")).encode()).stderr
    )
    assert "Save it as UTF-8" in record(tmp_path, text.encode("utf-16")).stderr


def test_recording_again_never_overwrites_a_damaged_record(tmp_path, benchmark, about):
    record(tmp_path, review(about))
    path = write(record_files(tmp_path)[0], "{")
    done = record(tmp_path, review(about))
    assert done.exit_code == 1 and "damaged" in done.stderr
    assert path.read_text() == "{"


def test_a_benchmark_review_does_not_approve_the_mapping_spec(tmp_path, benchmark, about):
    record(tmp_path, review(about, None, "agree"))
    assert (benchmark_status(tmp_path), status(tmp_path)) == ("Approved", "Not reviewed")
    assert run(tmp_path, "check", "elderly", "--approved").exit_code == 1
    run(tmp_path, "export", "elderly", "--format", "xlsx")
    (book,) = map(load_workbook, (tmp_path / "export").rglob("*.xlsx"))
    cells = [str(cell) for sheet in book for row in sheet.values for cell in row]
    assert not [cell for cell in cells if cell.startswith("Approved") or "Reviewer One" in cell]


def test_one_review_may_reject_the_benchmark_and_approve_the_spec(tmp_path, benchmark, about):
    record(tmp_path, review(about, "approve", "disagree"))
    assert (benchmark_status(tmp_path), status(tmp_path)) == ("Needs rework", "Approved")
    assert [stored["comment"] for stored in records(tmp_path)] == ["", "Inputs: Too few"]


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("README.md", "flag", "mark"),
        ("input/dm.csv", "70", "71"),
        ("expected/adsl.csv", "70", "71"),
        ("benchmark.yaml", "domain", "review: {concerns: [Is 65 right]}\ndomain"),
    ],
)
def test_a_benchmark_review_lapses_with_what_it_covers(tmp_path, benchmark, about, file, old, new):
    record(tmp_path, review(about, "approve", "agree"))
    edit(benchmark / file, old, new)
    assert (benchmark_status(tmp_path), status(tmp_path)) == ("Changed since sign-off", "Approved")


def test_a_benchmark_review_survives_resaving_and_edits_to_the_spec(tmp_path, benchmark, about):
    record(tmp_path, review(about, "approve", "agree"))
    for file in ("README.md", "input/dm.csv", "expected/adsl.csv", "benchmark.yaml"):
        content = (benchmark / file).read_bytes().replace(b"\n", b"\r\n")
        write(benchmark / file, b"\xef\xbb\xbf" + content + b"\r\n")
    edit(benchmark / "spec.yaml", "65", "66")
    assert (benchmark_status(tmp_path), status(tmp_path)) == ("Approved", "Changed since sign-off")


def threads(folder, domain=None):
    rows = sheets(folder, "elderly", domain).get("Comment log", [])
    return [(row["Applies to"], row["Comment"], row["Status"]) for row in rows]


def test_every_comment_stays_when_its_author_rejects_again(tmp_path, benchmark, about):
    first = review(
        about, "reject", "disagree", comments=[{"variable": "ADSL.AGE", "text": "Unit?"}]
    )
    second = review(about, "reject", decided="2026-03-06T09:30:00.000Z")
    second["mapping_spec"]["comment"] = "Still wrong."
    for given in (first, second, first):
        assert record(tmp_path, given).exit_code == 0
    edit(benchmark / "spec.yaml", "derivation: DM.AGE", "derivation: DM.YEARS")
    assert threads(tmp_path) == [
        ("Inputs", "Too few", "Open"),
        ("ADSL.AGE", "Unit?\n[The rule has changed since.]", "Open"),
        ("ADSL", "Still wrong.", "Open"),
    ]
    run(tmp_path, "build", "elderly")
    page = (tmp_path / "site/specs/elderly/index.html").read_text("utf-8")
    assert "Unit?" in page.partition('<tr id="var-AGE">')[2].partition("</tr>")[0]


def test_a_rejection_over_one_datasets_variable_leaves_the_other_alone(tmp_path, benchmark, about):
    write(benchmark / "spec_adxx.yaml", SPEC.replace("ADSL", "ADXX").replace("adsl.", "adxx."))
    given = review(about, "reject", comments=[{"variable": "ADSL.AGE", "text": "Unit?"}])
    given["mapping_spec"]["digests"] = about["digests"] | {"ADXX": "0" * 64}
    assert record(tmp_path, given).exit_code == 0
    assert [stored["name"] for stored in records(tmp_path)] == ["ADSL"]
    assert threads(tmp_path, "ADSL") == [("ADSL.AGE", "Unit?", "Open")]
    assert threads(tmp_path, "ADXX") == []


@pytest.mark.parametrize("quote", ["", "> ", ">> "])
@pytest.mark.parametrize("width", [40, 72])
def test_a_discussion_is_recorded_though_quoted_and_wrapped(
    tmp_path, benchmark, about, quote, width
):
    text = (
        "Flag those whose age at the first dose is > 75 and > the median, as the SAP has it. " * 3
    )
    given = review(about, "reject", comments=[{"variable": "ADSL.AGE", "text": text.strip()}])
    lines = ["Someone wrote:", "```json", *json.dumps(given, indent=1).split("\n"), "```"]
    wrapped = (
        textwrap.wrap(line, width, break_on_hyphens=False, break_long_words=width < 64)
        for line in lines
    )
    body = "\r\n".join(quote + part for parts in wrapped for part in parts)
    assert record(tmp_path, body.encode() * 2).exit_code == 0
    assert records(tmp_path)[0]["digest"] == about["digests"]["ADSL"]
    assert threads(tmp_path) == [("ADSL.AGE", text.strip(), "Open")]
