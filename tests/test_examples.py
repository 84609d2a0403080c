"""The project's own benchmarks, solutions and study do what they claim on the real engine."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yamaa
import yaml

ROOT = Path(__file__).parents[1]
BENCHMARKS = sorted(path.parent for path in ROOT.glob("benchmarks/*/benchmark.yaml"))
NEGATIVE = [folder for folder in BENCHMARKS if (folder / "expected/error.yaml").exists()]
POSITIVE = [folder for folder in BENCHMARKS if folder not in NEGATIVE]
SOLUTIONS = sorted(path.parent for path in ROOT.glob("solutions/*/result.py"))
STUDY = ROOT / "studies/demo-01"


def each(folders):
    return pytest.mark.parametrize("folder", folders, ids=lambda folder: folder.name)


def load(path):
    return yaml.safe_load(path.read_text(encoding="utf-8"))


def specs(folder):
    """The benchmark's specifications in run order."""
    entries = load(folder / "benchmark.yaml").get("entries", {}).get("python")
    for entry in entries or [{"specification": "spec.yaml", "environment": None}]:
        path = folder / entry["specification"]
        if entry["environment"]:
            yield yamaa.project(folder / entry["environment"]).spec(load(path)["domain"])
        else:
            yield yamaa.spec(path)


def assert_matches_expected(output, benchmark):
    expected = list((benchmark / "expected").iterdir())
    assert expected
    for path in expected:
        assert (output / path.name).read_text("utf-8") == path.read_text("utf-8")


def keys_in(node):
    if isinstance(node, dict):
        return set(node) | keys_in(list(node.values()))
    return set().union(*map(keys_in, node)) if isinstance(node, list) else set()


@each(POSITIVE)
def test_engine_writes_the_expected_output(folder, tmp_path, monkeypatch):
    copy = shutil.copytree(folder, tmp_path / "copy")
    monkeypatch.syspath_prepend(copy)  # A project function is implemented in its benchmark.
    for spec in specs(copy):
        spec.run().save()
    assert_matches_expected(copy, folder)


@each(NEGATIVE)
def test_engine_refuses_as_expected(folder, tmp_path):
    (spec,) = specs(shutil.copytree(folder, tmp_path / "copy"))
    expected = load(folder / "expected/error.yaml")
    context = expected.pop("context")
    issue = spec.run().issues.to_pylist()[0]
    assert {key: issue[key] for key in expected} == expected
    assert context.items() <= json.loads(issue["context"]).items()
    assert bool(spec.check().issues.to_pylist()) == (expected["phase"] == "validation")


@each(SOLUTIONS)
def test_solution_writes_the_expected_output(folder, tmp_path):
    benchmark = ROOT / "benchmarks" / folder.name
    command = [sys.executable, folder / "result.py", benchmark / "input", tmp_path]
    subprocess.run(command, check=True)
    assert_matches_expected(tmp_path, benchmark)


@pytest.mark.parametrize("kind", ["operation", "column_verification_entry", "dataset_verification"])
def test_benchmarks_use_the_whole_language(kind):
    # Resolving drops unused columns, so only what a run evaluates is counted.
    resolved = [
        spec.resolve()["entries"][0]["specification"]
        for folder in POSITIVE
        for spec in specs(folder)
    ]
    known = set(json.loads(yamaa.schema("spec"))["$defs"][kind]["properties"])
    assert known
    assert known - keys_in(resolved) == set()


def test_study_checks_clean_without_data():
    project = yamaa.project(STUDY / "project.yaml")
    assert project.check().issues.to_pylist() == []
    assert len(project.names) == 8


def test_study_runs_and_writes_define_xml(tmp_path):
    copy = shutil.copytree(STUDY, tmp_path / "copy")
    shutil.copytree(ROOT / "tests/data/demo-01", copy / "data/raw")
    sections = ["sdtm", "adam"]
    for section in sections:
        (copy / "data" / section).mkdir()
    project = yamaa.project(copy / "project.yaml")
    project.run().save()
    for section in sections:
        project.submission(section, created="2026-07-01T00:00:00").save()
        assert (copy / "data" / section / "define.xml").stat().st_size


def test_no_example_carries_a_sign_off():
    assert not [*ROOT.glob("benchmarks/**/signoffs"), *ROOT.glob("studies/**/signoffs")]
