"""A trace names the input cells that matter: the engine changes no value for any other."""

import pytest

from tests.helpers import BENCHMARKS, copy
from tests.trace.perturbing import input_cells, perturb, traced
from yamaa_docs.spec.load import Entry, load
from yamaa_docs.support.cache import Cache
from yamaa_docs.trace.steps import Cell


@pytest.mark.parametrize(
    "name", ["adam-adtte-progression", "adam-adae-worst-severity", "sdtm-dm-collapse"]
)
def test_only_a_cell_of_the_trace_changes_a_value_and_most_of_its_values_do(name, tmp_path):
    loaded = load(Entry(copy(BENCHMARKS / name, tmp_path / name) / "spec.yaml"), Cache())
    counts = perturb(loaded, traced(loaded, tmp_path))
    assert counts["outside", True] == 0
    assert counts["value", True] > counts["value", False] / 2
    assert counts["outside", False] > 3 * (counts["decides", False] + counts["value", False])


def test_a_lookup_names_the_record_that_it_chose_apart_from_those_that_it_passed_over(tmp_path):
    folder = copy(BENCHMARKS / "adam-adtte-progression", tmp_path / "b")
    built = traced(load(Entry(folder / "spec.yaml"), Cache()), tmp_path).built["ADTTE"]
    cell, rs = Cell(built, 1, "PDDT"), folder / "input/rs.csv"
    assert input_cells(cell, values_alone=True) == {(rs, 2, "RSDTC")}
    assert {(number, field) for path, number, field in input_cells(cell) if path == rs} == {
        (number, field) for number in (1, 2) for field in ("USUBJID", "RSSTRESC", "RSDTC")
    }
