"""Changing one input cell at a time, to see which output cells the engine then changes."""

import csv
import re
import tempfile
from collections import Counter
from pathlib import Path

from yamaa_docs.spec.analysis.names import RECORDS
from yamaa_docs.spec.engine import RefusalError
from yamaa_docs.support.cache import Cache
from yamaa_docs.trace.left_out import fates_of
from yamaa_docs.trace.observed import Stored
from yamaa_docs.trace.steps import Cell
from yamaa_docs.trace.study_run import chain_of, run_chain
from yamaa_docs.trace.tracer import Tracer


def traced(loaded, folder):
    """Every variable of a dataset and of those that feed it."""
    members = run_chain(chain_of(loaded, Cache()), folder / "real")
    tracer = Tracer(members, loaded.entry.project, folder / "copies")
    tracer.trace({member.domain: member.prose.dataset.columns for member in members})
    tracer.find_merged()
    for member in members:
        for cells in fates_of(member, tracer).judged.values():
            assert all("failed" in [line.state for line in cell.step.lines] for cell in cells)
    return tracer


def input_cells(first, values_alone=False):
    """The cells of input files that a trace names."""
    found, seen, pending = set(), set(), [first]
    for cell in pending:
        if cell in seen:
            continue
        seen.add(cell)
        if (step := cell.step) is None:
            assert isinstance(cell.table, Stored)
            found.add((cell.table.path, cell.number, cell.field))
            continue
        pending += (at for one, at in step.operands.items() if not (values_alone and one.chooses))
        for table, numbers, fields in (*step.used, *(() if values_alone else step.seen)):
            pending += (Cell(table, number, field) for number in numbers for field in fields)
    return found


def other_value(text):
    """Of the same form, and equal to no value of the data."""
    if re.fullmatch(r"\d{4}-\d\d.*", text):
        return f"{int(text[:4]) + 4}{text[4:]}"
    return str(int(float(text)) + 7919) if re.fullmatch(r"-?[\d.]+", text) else f"{text}~"


def outputs_of(loaded):
    with tempfile.TemporaryDirectory() as name:
        members = run_chain(chain_of(loaded, Cache()), Path(name) / "real")
    return {
        (member.domain, column): member.output.column(column)
        for member in members
        for column in member.prose.dataset.output["columns"]
    }


def perturb(loaded, tracer):
    """Fails if a cell outside a trace changes its value. Counts those inside that do."""
    before, counts, built = outputs_of(loaded), Counter(), tracer.built
    cells = {
        (domain, name, number): Cell(built[domain], number, name)
        for domain, name in before
        for number in built[domain].numbers
    }
    named = {at: input_cells(cell) for at, cell in cells.items()}
    valued = {at: input_cells(cell, values_alone=True) for at, cell in cells.items()}
    # Which records there are is no part of a cell's trace.
    making = {
        (member.inputs[read.input], read.name)
        for member in tracer.members
        for read in member.prose.reads.of(RECORDS)
        if read.input
    }
    keying = {
        c for (d, name, _), own in named.items() if name in built[d].dataset.keys for c in own
    }
    files = {s.path for one in built.values() for s in one.inputs.values() if not s.maker}
    for path in sorted(path for path in files if path.suffix == ".csv"):
        saved = path.read_bytes()
        header, *rows = csv.reader(saved.decode("utf-8-sig").splitlines())
        for number, row in enumerate(rows, 1):
            for index, field in enumerate(header):
                changed = [*row[:index], other_value(row[index]), *row[index + 1 :]]
                with path.open("w", newline="", encoding="utf-8") as file:
                    csv.writer(file).writerows(
                        [header, *rows[: number - 1], changed, *rows[number:]]
                    )
                try:
                    after = outputs_of(loaded)
                except RefusalError:
                    continue
                keys = ((d, key) for d in built for key in built[d].dataset.keys)
                is_making = (path, field) in making or (path, number, field) in keying
                if is_making or any(after[key] != before[key] for key in keys):
                    continue
                for at in cells:
                    domain, name, record = at
                    is_changed = after[domain, name][record - 1] != before[domain, name][record - 1]
                    is_named = (path, number, field) in named[at]
                    assert is_named or not is_changed, (at, path.name, number, field)
                    is_value = (path, number, field) in valued[at]
                    counts[
                        "value" if is_value else "decides" if is_named else "outside", is_changed
                    ] += 1
        path.write_bytes(saved)
    return counts
