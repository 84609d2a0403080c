"""`yamaa-docs check`."""

from tests.helpers import BENCHMARKS, SPEC, copy, edit, make_benchmark, run, tree, write
from tests.history.cases import sign


def test_it_lists_statuses_and_missing_metadata_and_writes_nothing(tmp_path):
    make_benchmark(tmp_path / "elderly")
    before = tree(tmp_path)
    done = run(tmp_path, "check", "elderly")
    assert (done.exit_code, done.stderr) == (0, "")
    lines = done.stdout.splitlines()
    assert lines[0] == "ADSL (elderly/spec.yaml): Not reviewed"
    assert "no length: USUBJID, AGE, OLDFL" in done.stdout
    assert lines[-2] == "  benchmark review: Not reviewed"
    assert lines[-1].startswith("  verification: ")
    assert tree(tmp_path) == before


def test_approved_names_each_spec_that_is_not(tmp_path):
    for name in ("adsl", "adxx"):
        write(tmp_path / f"{name}.yaml", SPEC.replace("ADSL", name.upper()))
    sign(tmp_path, "adsl.yaml")
    done = run(tmp_path, "check", ".", "--approved")
    assert done.exit_code == 1
    assert (
        done.stderr == "error: adxx.yaml: the mapping spec of ADXX is not approved: Not reviewed.\n"
    )
    sign(tmp_path, "adxx.yaml")
    assert run(tmp_path, "check", ".", "--approved").exit_code == 0


def test_a_refused_spec_or_an_empty_folder_is_never_approved(tmp_path):
    assert run(tmp_path, "check", ".", "--approved").exit_code == 1
    spec = write(tmp_path / "spec.yaml", SPEC)
    sign(tmp_path)
    edit(spec, "type: int", "type: number")
    done = run(tmp_path, "check", ".", "--approved")
    assert (done.exit_code, done.stdout) == (1, "ADSL (spec.yaml): Refused\n")


def test_a_negative_benchmark_needs_no_approval(tmp_path):
    for name in ("negative-date-subtraction", "negative-two-death-records"):
        copy(BENCHMARKS / name, tmp_path / name)
    assert run(tmp_path, "check", ".", "--approved").exit_code == 0


def test_a_benchmark_that_does_not_give_its_expected_output_fails(tmp_path):
    edit(make_benchmark(tmp_path / "elderly") / "expected/adsl.csv", "40,", "40,Y")
    done = run(tmp_path, "check", "elderly")
    assert done.exit_code == 1 and done.stderr.startswith("error: elderly/")
