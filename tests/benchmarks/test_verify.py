import pytest
import yamaa

from tests.helpers import BENCHMARKS, copy, edit, make_benchmark, run, tree, write


def verification(folder, *flags):
    result = run(folder.parent, "check", folder.name, *flags)
    return result.stdout.partition("verification: ")[2].strip(), result.exit_code


def test_every_example_is_verified_and_left_as_it_was(tmp_path):
    before = tree(copy(BENCHMARKS, tmp_path / "benchmarks"))
    result = run(tmp_path, "check", "benchmarks", "--run-project-code")
    outcomes = [
        line.split(": ")[1].split(".")[0]
        for line in result.stdout.splitlines()
        if "verification:" in line
    ]
    assert result.exit_code == 0
    assert outcomes.count("Refused as expected") == 2
    assert outcomes.count("Reproduced") == len(list(BENCHMARKS.glob("*/benchmark.yaml"))) - 2
    assert tree(tmp_path) == {f"benchmarks/{name}": content for name, content in before.items()}


@pytest.mark.parametrize(
    ("expected", "outcome"),
    [
        (
            "USUBJID,AGE,OLDFL\nS-1,70.0,Y\nS-2,40,\n",
            "Reproduced. The engine reproduces every value of adsl.csv.",
        ),
        (
            "USUBJID,AGE,OLDFL\nS-1,70,Y\nS-2,40,N\n",
            "Mismatch. The run differs from adsl.csv in 1 cell, first in OLDFL of record 2.",
        ),
        ("USUBJID,AGE,OLDFL\nS-1,70,Y\n", "Mismatch. adsl.csv has 1 record, but the run gives 2."),
        (
            "USUBJID,AGE,OLDFL\nS-2,40,\nS-1,70,Y\n",
            "Mismatch. The run gives the records of adsl.csv in another order.",
        ),
        (
            "USUBJID,AGE\nS-1,70\nS-2,40\n",
            "Mismatch. adsl.csv has the columns USUBJID, AGE, but the run gives USUBJID, AGE, OLDFL.",
        ),
    ],
)
def test_the_run_is_compared_with_the_expected_output(tmp_path, expected, outcome):
    write(make_benchmark(tmp_path / "x") / "expected/adsl.csv", expected)
    assert verification(tmp_path / "x") == (outcome, int(outcome.startswith("Mismatch")))


def test_no_data_is_not_a_problem(tmp_path):
    (make_benchmark(tmp_path / "x") / "input/dm.csv").unlink()
    assert verification(tmp_path / "x") == (
        "Not run. It has no data: input/dm.csv is not in its folder.",
        0,
    )


def test_a_negative_benchmark_must_be_refused_for_its_own_reason(tmp_path):
    folder = make_benchmark(tmp_path / "x")
    write(folder / "expected/error.yaml", "condition: invalid_expression\n")
    assert verification(folder) == (
        "Mismatch. The run succeeds, but should be refused with invalid_expression.",
        1,
    )
    edit(folder / "spec.yaml", "AGE >= 65", "AGE >>")
    assert verification(folder) == (
        "Refused as expected. The engine refuses it for the expected reason.",
        0,
    )
    assert run(tmp_path, "export", "x", "--format", "xlsx").exit_code == 0
    write(folder / "expected/error.yaml", "condition: division_by_zero\n")
    assert verification(folder)[1] == 1
    assert run(tmp_path, "export", "x", "--format", "xlsx").exit_code == 1


def test_project_code_runs_only_when_asked(tmp_path):
    folder = copy(BENCHMARKS / "adam-adlb-clearance-function", tmp_path / "x")
    for module in folder.rglob("*.py"):
        module.write_text(module.read_text() + f"\nopen({str(tmp_path / 'ran')!r}, 'w').close()\n")
    assert run(tmp_path, "build", "x").exit_code == 0
    assert "run only with the option run_project_code" in verification(folder)[0]
    assert not (tmp_path / "ran").exists()
    assert verification(folder, "--run-project-code")[0].startswith("Reproduced")
    assert (tmp_path / "ran").exists()


def test_a_missing_input_can_be_the_expected_refusal(tmp_path):
    folder = make_benchmark(tmp_path / "x")
    (folder / "input/dm.csv").unlink()
    write(folder / "expected/error.yaml", "condition: resource_path_missing\n")
    assert verification(folder)[0].startswith("Refused as expected")


def test_a_refused_project_can_be_the_expected_refusal(tmp_path):
    folder = make_benchmark(tmp_path / "x")
    write(folder / "twin.yaml", (folder / "spec.yaml").read_text())
    write(
        folder / "project.yaml",
        'yamaa: "1.0"\ntype: project\nadam: {specs: [spec.yaml, twin.yaml]}\n',
    )
    write(folder / "expected/error.yaml", "condition: duplicate_specification_name\n")
    assert verification(folder)[0].startswith("Refused as expected")


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("expected/adsl.csv", "expected/subjects.csv", "lacks expected/adsl.csv"),
        ("expected/adsl.csv", "expected/adsl.csv.txt", "lacks expected/adsl.csv"),
        ("expected/adsl.csv", "expect/adsl.csv", "lacks expected/adsl.csv"),
        ("expected/adsl.csv", "expected/error.yml", "lacks expected/error.yaml"),
        ("input/dm.csv", "input/DM.csv", "lacks input/dm.csv"),
        ("input/dm.csv", "inputs/dm.csv", "lacks input/dm.csv"),
        ("benchmark.yaml", "benchmark.yml", "only benchmark.yaml makes"),
        ("benchmark.yaml", "benchmark.yaml.txt", "only benchmark.yaml makes"),
    ],
)
def test_a_file_with_nearly_the_right_name_is_named(tmp_path, right, wrong, message):
    folder = make_benchmark(tmp_path / "x")
    content = (folder / right).read_bytes()
    (folder / right).unlink()
    write(folder / wrong, content)
    result = run(tmp_path, "check", "x")
    assert result.exit_code == 1
    assert f"x/{wrong}: " in result.stderr
    assert message in result.stderr


def test_an_output_path_that_is_a_folder_is_the_specs_fault(tmp_path):
    folder = make_benchmark(tmp_path / "x")
    write(folder / "adsl.csv/notes.txt", "")
    assert verification(folder) == (
        "Mismatch. No file can be written at adsl.csv. Choose another output path.",
        1,
    )


def test_whole_numbers_are_compared_exactly(tmp_path):
    folder = make_benchmark(tmp_path / "x")
    edit(folder / "input/dm.csv", "70", "70000000000001")
    edit(folder / "expected/adsl.csv", "70", "70000000000002")
    assert verification(folder)[0].startswith("Mismatch. The run differs from adsl.csv in 1 cell")


def test_a_column_that_only_the_expected_parquet_file_has_is_a_mismatch(tmp_path):
    folder = make_benchmark(tmp_path / "x")
    edit(folder / "spec.yaml", "adsl.csv", "adsl.parquet")
    yamaa.spec(folder / "spec.yaml").run().save()
    (folder / "expected/adsl.csv").unlink()
    (folder / "adsl.parquet").rename(folder / "expected/adsl.parquet")
    assert verification(folder)[0].startswith("Reproduced")
    edit(folder / "spec.yaml", "AGE, OLDFL]", "AGE]")
    assert verification(folder)[0] == (
        "Mismatch. adsl.parquet has the columns USUBJID, AGE, OLDFL, but the run gives USUBJID, AGE."
    )
