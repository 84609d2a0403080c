"""The Examples sheet: a record for each case of a benchmark's rules."""

import json

from tests.browser.markup import by_class, pages, text
from tests.helpers import BENCHMARKS, edit, make_benchmark, run, sheets, write


def examples(folder):
    return [list(row.values()) for row in sheets(folder)["Examples"]]


def test_each_case_has_its_first_record_or_is_not_exercised(tmp_path):
    folder = make_benchmark(tmp_path / "b")
    edit(folder / "spec.yaml", "{flag: AGE >= 65}", "{flag: {condition: AGE >= 65, missing: U}}")
    assert [*sheets(folder)["Examples"][0]] == [
        "Variable Name",
        "Case",
        "Record",
        "Values used",
        "Result",
    ]
    assert examples(folder) == [
        ["OLDFL", "If AGE ≥ 65", '1: USUBJID = "S-1"', "AGE = 70", '"Y"'],
        ["OLDFL", "If that is false", '2: USUBJID = "S-2"', "AGE = 40", "missing"],
        ["OLDFL", "If it is unknown for lack of a value", "", "", "Not exercised"],
    ]
    page = pages(tmp_path, "b")["b"]
    (form,), (note,) = by_class(page, "yd-review"), by_class(page, "yd-coverage")
    asked = "The inputs look like trial data, and the expected output follows from them."
    assert f"{asked} {text(note)}" in text(form)
    assert text(note).startswith("2 of 3 cases are exercised. No record takes:")
    assert "OLDFL. If it is unknown for lack of a value" in text(note)


def test_a_case_of_a_working_variable_goes_by_the_output_that_rests_on_it(tmp_path):
    folder = make_benchmark(tmp_path / "b")
    edit(folder / "spec.yaml", "[USUBJID, AGE, OLDFL]", "[USUBJID, COPY]")
    with (folder / "spec.yaml").open("a") as file:
        file.write("  - {name: COPY, type: str, label: Copy, derivation: OLDFL}\n")
    write(folder / "expected/adsl.csv", "USUBJID,COPY\nS-1,Y\nS-2,\n")
    assert examples(folder)[0][:2] == ["COPY", "In step OLDFL: If AGE ≥ 65"]
    assert examples(folder)[0][-1] == 'OLDFL = "Y"; COPY = "Y"'


def test_a_benchmark_that_is_not_reproduced_has_no_examples(tmp_path):
    folder = make_benchmark(tmp_path / "b")
    edit(folder / "expected/adsl.csv", "S-2,40", "S-2,41")
    assert "Examples" not in sheets(folder)


def test_our_benchmarks_exercise_every_case(tmp_path):
    done = run(
        tmp_path, "export", BENCHMARKS, "--format", "json", "--run-project-code", "--no-cache"
    )
    found = (sheet for line in done.stdout.splitlines() for sheet in json.loads(line)["sheets"])
    rows = [row for sheet in found if sheet["name"] == "Examples" for row in sheet["rows"]]
    assert len(rows) > 100
    assert [row for row in rows if row[-1] == "Not exercised"] == []
