"""An approval covers all that decides a dataset's data, and nothing else."""

import json
import shutil

import pytest
import yamaa
from openpyxl import load_workbook

from tests.helpers import SPEC, commit, copy, edit, items, make_benchmark, run, sheets, write
from tests.history.cases import frozen, history, sign, start, start_project, status, statuses
from yamaa_docs.spec.load import Entry, load
from yamaa_docs.spec.named_fields import NAMING_FIELDS
from yamaa_docs.support.cache import Cache

ADSL, ADVS = "trial/adsl.yaml", "trial/advs.yaml"
LAPSED = "Changed since sign-off"


def dataset(spec, project=None):
    loaded = load(Entry(spec, project), Cache())
    assert loaded.dataset, loaded.problems
    return loaded.dataset


@pytest.mark.parametrize("home", ["study/sums.py", "study/python/sums.py", "src/sums/__init__.py"])
def test_a_functions_code_and_what_it_imports_make_versions(tmp_path, home):
    start_project(tmp_path)
    code = write(tmp_path / home, "from factors import TWO\n\ndef double(x):\n    return TWO * x\n")
    beside = code.parents[code.name == "__init__.py"]
    factors = write(beside / "factors.py", "TWO = 2\n")
    commit(tmp_path, "Add the code")
    sign(tmp_path)
    write(code, b"\xef\xbb\xbf" + code.read_bytes().replace(b"\n", b"\r\n"))
    write(beside / "unrelated.py", "")
    commit(tmp_path, "Save on Windows")
    assert (status(tmp_path), len(history(tmp_path))) == ("Approved", 2)
    edit(factors, "2", "3")
    commit(tmp_path, "Triple it")
    assert (status(tmp_path), len(history(tmp_path))) == (LAPSED, 3)
    assert "TWICE" in run(tmp_path, "diff", ".", "--from", "HEAD~").stdout


def test_code_outside_the_repository_is_not_covered(tmp_path):
    study = start_project(tmp_path / "repository")
    write(tmp_path / "sums.py", "def double(x):\n    return 2 * x\n")
    assert "code" not in dataset(study / "adsl.yaml", study / "project.yaml").functions["double"]


def test_starting_a_parents_path_from_the_spec_is_another_input(tmp_path):
    given = "input:\n  DM: {path: input/dm.csv, types: {AGE: int}}\n"
    parent = write(tmp_path / "common.yaml", f'yamaa: "1.0"\ntype: spec\n{given}')
    start(tmp_path, "study/spec.yaml")
    edit(tmp_path / "study/spec.yaml", given, "parent: ../common.yaml\n")
    commit(tmp_path, "Share the input")
    sign(tmp_path, "study")
    edit(parent, "types:", "relative_to: entry, types:")
    assert status(tmp_path, "study") == LAPSED
    assert "../input/dm.csv" in run(tmp_path, "diff", "study", "--from", "HEAD").stdout


def test_an_absolute_parent_gives_one_digest_wherever_the_clone_is(tmp_path):
    given = "input:\n  DM: {path: input/dm.csv, types: {AGE: int}}\n"
    parent = write(tmp_path / "standards/common.yaml", f'yamaa: "1.0"\ntype: spec\n{given}')
    text = SPEC.replace(given, f"parent: {parent.as_posix()}\n")
    near, far = (dataset(write(tmp_path / f / "spec.yaml", text)) for f in ("a", "b/c/d"))
    assert near.digest == far.digest
    assert "standards" not in near.inputs["DM"].path


@pytest.mark.parametrize(("stays", "expected"), [(True, LAPSED), (False, "Approved")])
def test_a_spec_that_moves_to_another_file_of_the_same_path(tmp_path, stays, expected):
    make_benchmark(tmp_path / "a").joinpath("benchmark.yaml").unlink()
    commit(tmp_path, "Start")
    run(tmp_path, "sign", "a", "--reviewer", "Reviewer One", "--decision", "approve")
    commit(tmp_path, "Sign")
    copy(tmp_path / "a/input", tmp_path / "b/input")
    shutil.move(tmp_path / "a/spec.yaml", tmp_path / "b")
    if not stays:
        shutil.rmtree(tmp_path / "a/input")
    commit(tmp_path, "Move")
    assert items(sheets(tmp_path, "."))["Review status"] == expected


def test_outside_git_a_copy_starts_unreviewed_and_a_move_does_not(tmp_path):
    make_benchmark(tmp_path / "a")
    sign(tmp_path, "a")
    copy(tmp_path / "a", tmp_path / "b")
    assert (status(tmp_path, "a"), status(tmp_path / "b")) == ("Approved", "Not reviewed")
    shutil.rmtree(tmp_path / "b")
    (tmp_path / "a").rename(tmp_path / "c")
    assert status(tmp_path, "c") == "Approved"


@pytest.mark.parametrize(
    ("old", "new", "fields"),
    [
        ("label: Pulse", "label: ADSL.SEX", ""),
        ("SEX is left", "ADSL.SEX is left", ""),
        ("AGE >= 65", "USUBJID <> 'ADSL.SEX'", ""),
        ("VS.PULSE", "VS.TWICE", ""),
        ("AGE >= 65", "ADSL.SEX = 'F'", "SEX"),
        ("{flag: AGE >= 65}", "{str_template: '{ADSL.SEX} {{ADSL.TWICE}}'}", "SEX"),
        ("{flag: AGE >= 65}}", "L.SEX}\nintermediates: [{id: L, dataset: ADSL, key: {TWICE: PULSE}}]", "SEX TWICE"),
        ("{flag: AGE >= 65}}", "L.X}\nintermediates: [{id: L, dataset: ADSL, key: [USUBJID], derivations: {X: SEX}}]", "SEX"),
    ],
)  # fmt: skip
def test_only_the_fields_that_are_read_from_a_producer_are_signed(tmp_path, old, new, fields):
    work = frozen(tmp_path, 2)
    edit(work / ADVS, old, new)
    types = dataset(work / ADVS, work / "trial/project.yaml").inputs["ADSL"].types
    assert set(types) == {"USUBJID", "AGE", *fields.split()}


def test_every_field_of_the_language_that_names_a_variable_is_searched():
    kinds = ("variable", "predicate", "filtered_source", "aggregate_expression", "shift_days")

    def naming(node):
        for name, value in node.items() if isinstance(node, dict) else ():
            for field, schema in value.items() if name == "properties" else ():
                forms = [schema, schema.get("items", {}), *schema.get("anyOf", [])]
                if any(form.get("$ref", "").endswith(kinds) for form in forms):
                    yield field
            yield from naming(value)

    # The engine rewrites these two short forms.
    assert set(naming(json.loads(yamaa.schema("spec")))) - NAMING_FIELDS == {"flag", "aggregate"}


def test_a_copied_label_is_signed_where_it_is_written(tmp_path):
    work = frozen(tmp_path, 2)
    before = dataset(work / ADVS, work / "trial/project.yaml").digest
    edit(work / ADSL, "label: Age", "label: Years")
    assert dataset(work / ADVS, work / "trial/project.yaml").digest == before
    assert items(sheets(work, ADVS))["Inputs changed since sign-off"] == (
        "Since Reviewer One approved it on 2026-03-05, an input has relabelled AGE."
    )


@pytest.mark.parametrize(
    ("old", "new"),
    [("columns:\n", "columns: [\n"), ("SEX, TWICE]", "SEX, GONE]"), ("DM.SEX", "1 +"), ("AGE, SEX", "SEX")],
)  # fmt: skip
def test_a_broken_producer_makes_no_version_of_its_consumer(tmp_path, old, new):
    work = frozen(tmp_path, 2)
    commit(work, "Start")
    sound = (work / ADSL).read_bytes()
    edit(work / ADSL, old, new)
    commit(work, "Break ADSL")
    edit(work / ADVS, "label: Pulse", "label: Rate")
    commit(work, "Relabel meanwhile")
    write(work / ADSL, sound)
    commit(work, "Mend ADSL")
    assert [row["Description"] for row in history(work, ADVS)] == [
        'Relabel meanwhile\n• PULSE, label: "Pulse" → "Rate"',
        "Start\nFirst version, with 4 variables.",
    ]


def test_a_producer_that_was_broken_from_the_start_is_named(tmp_path):
    work = frozen(tmp_path, 2)
    edit(work / ADSL, "SEX, TWICE]", "SEX, GONE]")
    commit(work, "Start")
    edit(work / ADSL, "GONE", "TWICE")
    commit(work, "Mend ADSL")
    said = history(work, ADVS)[-1]["Description"]
    assert said.endswith("the engine refuses the spec that makes its input ADSL.")


def test_the_page_and_workbooks_say_what_a_changed_input_reaches(tmp_path):
    work = frozen(tmp_path, 2)
    assert run(work, "build", "trial").exit_code == 0
    edit(work / ADSL, "DM.AGE}", "DM.YEARS}")
    assert run(work, "build", "trial").exit_code == 0
    site, said = work / "site/specs", "That can change AGE and OLDFL."
    for page in ("trial-a/advs", "review-status"):
        assert said in (site / page / "index.html").read_text("utf-8")
    for file in ("trial-a/advs/advs.xlsx", "trial-a/trial-a.xlsx"):
        assert said in str(list(load_workbook(site / file)["Cover"].values))
    assert statuses(work, "trial") == {ADSL: LAPSED, ADVS: "Approved"}


def test_every_list_of_decisions_names_the_version(tmp_path):
    spec = make_benchmark(tmp_path / "elderly") / "spec.yaml"
    for limit, who in [("66", "One"), ("67", "Two"), ("68", None), ("69", "Four")]:
        edit(spec, f">= {int(limit) - 1}", f">= {limit}")
        commit(tmp_path, f"Use {limit}")
        if who:
            sign(tmp_path, "elderly", f"Reviewer {who}")
    assert run(tmp_path, "build", "elderly").exit_code == 0
    listing, page = (
        (tmp_path / "site/specs" / name / "index.html").read_text("utf-8")
        for name in ("review-status", "elderly")
    )
    for text in (listing, page, items(sheets(tmp_path, "elderly"))["Review decisions"]):
        assert "Reviewer One approved an earlier version (1) of the mapping spec" in text
        assert "Reviewer Two approved an earlier version (2) of the mapping spec" in text
        assert "Reviewer Four approved this version (4) of the mapping spec" in text
    assert listing.count("It does not count.") == 2


def test_review_status_lists_benchmark_reviews(tmp_path):
    work = frozen(tmp_path, 2)
    assert run(work, "build", "mistake").exit_code == 0
    listing = (work / "site/specs/review-status/index.html").read_text("utf-8")
    assert "Reviewer One approved this version of the benchmark on 2026-03-05." in listing
