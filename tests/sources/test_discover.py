import json

import pytest

from tests.helpers import (
    SPEC,
    STUDY,
    copy,
    edit,
    items,
    make_benchmark,
    run,
    run_process,
    sheets,
    write,
)

CHILD = 'yamaa: "1.0"\ntype: spec\nparent: {}\ndomain: {}\n'
PROJECT = 'yamaa: "1.0"\ntype: project\nadam: {{specs: [{}]}}\n'


def exported(folder, *words):
    result = run(folder, "export", *words, "--format", "json")
    return [json.loads(line)["path"] for line in result.stdout.splitlines()], result


def test_specs_of_any_name_are_found_and_other_yaml_is_not(tmp_path):
    write(tmp_path / "a/Subject Lévél.YML", SPEC)
    write(tmp_path / "a/terms.yaml", "M: Male\n")
    write(tmp_path / "a/broken.yaml", "[")
    write(tmp_path / "mkdocs.yml", "site_name: x\nplugins: [yamaa-docs]\n")
    write(tmp_path / ".hidden/spec.yaml", SPEC)
    paths, result = exported(tmp_path, ".")
    assert (paths, result.exit_code) == (["a/Subject Lévél.YML"], 0)


def test_parents_and_fragments_are_not_datasets(tmp_path):
    write(tmp_path / "base.yaml", SPEC)
    write(tmp_path / "child.yaml", CHILD.format("base.yaml", "ADSL2"))
    write(tmp_path / "unused.yaml", 'yamaa: "1.0"\ntype: spec\ncolumns: [{name: X, type: str}]\n')
    paths, result = exported(tmp_path, ".")
    assert (paths, result.exit_code) == (["child.yaml"], 0)


def test_a_parent_named_outright_is_documented(tmp_path):
    write(tmp_path / "base.yaml", SPEC)
    write(tmp_path / "child.yaml", CHILD.format("base.yaml", "ADSL2"))
    assert exported(tmp_path, "base.yaml")[0] == ["base.yaml"]


def test_specs_that_inherit_in_a_circle_do_not_vanish(tmp_path):
    write(tmp_path / "a.yaml", CHILD.format("b.yaml", "A"))
    write(tmp_path / "b.yaml", CHILD.format("a.yaml", "B"))
    _, result = exported(tmp_path, ".")
    assert result.exit_code == 1
    assert "inheritance_cycle" in result.stderr


def test_a_member_named_outright_resolves_through_its_project(tmp_path):
    copy(STUDY, tmp_path / "study")
    found = sheets(tmp_path, "study/sdtm/dm.yaml")
    assert "Female" in [row["Decode"] for row in found["Codelists"]]


def test_a_refused_or_absent_member_is_reported_and_the_rest_is_built(tmp_path):
    write(tmp_path / "project.yaml", PROJECT.format("good.yaml, bad.yaml, gone.yaml"))
    write(tmp_path / "good.yaml", SPEC)
    write(tmp_path / "bad.yaml", SPEC.replace("ADSL", "ADAE").replace("AGE >= 65", "AGE >>"))
    paths, result = exported(tmp_path, "project.yaml")
    assert (paths, result.exit_code) == (["good.yaml"], 1)
    assert "bad.yaml:22: " in result.stderr
    assert "gone.yaml does not exist" in result.stderr


def test_what_only_the_whole_project_shows_is_reported(tmp_path):
    write(tmp_path / "project.yaml", PROJECT.format("a.yaml, b.yaml"))
    write(tmp_path / "a.yaml", SPEC)
    write(tmp_path / "b.yaml", SPEC)
    result = run(tmp_path, "build", ".")
    assert result.exit_code == 1
    assert "two specifications named ADSL" in result.stderr
    assert len(list(tmp_path.glob("site/specs/*/adsl*/index.html"))) == 2
    assert not list(tmp_path.glob("site/specs/*/*.xlsx"))


@pytest.mark.parametrize(
    "glob",
    [
        "old-*",
        "benchmarks/old-x",
        "**/old-x/**",
        "old-x/",
        "benchmarks\\old-x\\*",
        ".\\Benchmarks\\OLD-X\\",
    ],
)
def test_exclude(tmp_path, glob):
    make_benchmark(tmp_path / "benchmarks/new-x")
    make_benchmark(tmp_path / "benchmarks/old-x")
    paths, result = exported(tmp_path, "benchmarks", "--exclude", glob)
    assert (paths, result.exit_code) == (["benchmarks/new-x/spec.yaml"], 0)


def test_overlapping_sources_give_each_dataset_once(tmp_path):
    make_benchmark(tmp_path / "benchmarks/x")
    paths, result = exported(tmp_path, "benchmarks", "benchmarks/x", "benchmarks/x/spec.yaml")
    assert (paths, result.exit_code) == (["benchmarks/x/spec.yaml"], 0)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("nowhere", "nowhere: there is no such file or folder"),
        ("empty", "empty: no yamaa spec was found"),
    ],
)
def test_a_missing_or_empty_source(tmp_path, source, message):
    (tmp_path / "empty").mkdir()
    _, result = exported(tmp_path, source)
    assert result.exit_code == 1
    assert message in result.stderr


def test_two_benchmarks_that_want_one_url_are_both_built(tmp_path):
    make_benchmark(tmp_path / "one/x")
    make_benchmark(tmp_path / "two/x")
    result = run(tmp_path, "build", "one", "two")
    assert "another page also wants the URL specs/x/" in result.stderr
    assert (tmp_path / "site/specs/one-x/one-x.xlsx").exists()
    assert (tmp_path / "site/specs/two-x/two-x.xlsx").exists()


def test_a_benchmarks_standard_gives_the_model(tmp_path):
    folder = make_benchmark(tmp_path / "x")
    edit(folder / "benchmark.yaml", "ADaM", "send")
    assert items(sheets(tmp_path, "x"))["Model"] == "SEND"
    assert items(sheets(tmp_path, "x/spec.yaml"))["Model"] == "SEND"


def test_specs_and_benchmarks_inside_a_benchmark_are_found(tmp_path):
    make_benchmark(tmp_path / "outer")
    make_benchmark(tmp_path / "outer/inner")
    write(tmp_path / "outer/adam/adsl.yaml", SPEC)
    write(tmp_path / "outer/expected/resolved.yaml", SPEC)
    assert sorted(exported(tmp_path, "outer")[0]) == [
        "outer/adam/adsl.yaml",
        "outer/inner/spec.yaml",
        "outer/spec.yaml",
    ]


def test_a_spec_with_mistyped_root_fields_is_not_taken_for_a_fragment(tmp_path):
    write(tmp_path / "adsl.yaml", SPEC.replace("domain:", "Domain:").replace("output:", "Output:"))
    assert "Domain is not a known field" in exported(tmp_path, ".")[1].stderr


@pytest.mark.parametrize(
    ("source", "message"), [(".", "no yamaa spec was found"), ("project.yaml", "lists no spec")]
)
def test_a_project_with_no_specs(tmp_path, source, message):
    write(tmp_path / "project.yaml", 'yamaa: "1.0"\ntype: project\n')
    assert message in exported(tmp_path, source)[1].stderr


def test_wildcards_are_expanded_in_paths_and_nowhere_else(tmp_path):
    for name in ("new-x", "drafts/a", "drafts/b"):
        make_benchmark(tmp_path / "benchmarks" / name)
    words = ("export", "bench*", "--format", "json", "--exclude", "benchmarks/drafts/*")
    (line,) = run_process(tmp_path, *words).stdout.splitlines()
    assert json.loads(line)["path"] == "benchmarks/new-x/spec.yaml"


def test_a_study_inside_a_benchmarks_folder_stays_a_study(tmp_path):
    make_benchmark(tmp_path / "x")
    write(tmp_path / "x/trial/project.yaml", PROJECT.format("adsl.yaml"))
    write(tmp_path / "x/trial/adsl.yaml", SPEC)
    assert run(tmp_path, "export", "x", "--format", "xlsx").exit_code == 0
    assert sorted(path.name for path in tmp_path.glob("export/*.xlsx")) == ["trial.xlsx", "x.xlsx"]
