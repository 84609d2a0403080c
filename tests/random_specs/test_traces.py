"""Every rule that the engine runs has a trace, and the trace leaves out no cell that matters."""

from collections import Counter

from tests.random_specs.conftest import IS_LONG_RUN
from tests.trace.perturbing import input_cells, perturb, traced
from yamaa_docs.trace.steps import Cell


def test_every_cell_is_traced(trials, tmp_path):
    counts = Counter()
    for seed, trial in trials.items():
        folder = tmp_path / str(seed)
        made = [outcome for outcome in trial.run(folder / "specs").values() if outcome.records]
        if not made:
            continue
        loaded = trial.load(folder / "specs")[len(made) - 1]
        tracer = traced(loaded, folder)
        for built in tracer.built.values():
            assert not built.reasons, seed
            cells = (Cell(built, n, name) for n in built.numbers for name in built.dataset.columns)
            counts["named"] += sum(len(input_cells(cell)) for cell in cells)
        if IS_LONG_RUN or not counts["value", True]:
            counts += perturb(loaded, tracer)
    assert counts["named"] > counts["value", True] > 0
