"""Every rewrite has an idiom in the phrasebook, and keeps its values on random records."""

import json
import random
import re
from dataclasses import replace

import pytest

from tests.prose.cases import chapters
from tests.random_specs.lowering import Lowering
from tests.random_specs.trial import run_spec
from yamaa_docs.simplify import rewrites
from yamaa_docs.simplify.simplified import Simplified

# The engine cannot run a term over pairs of records by itself, and no rewrite makes one.
IDIOMS = [case for case in chapters()["Idioms"] if "inner_join" not in case.spec]
EMPTY = "EMPTY"
EDGES = {
    "int": ["-3", "-1", "0", "1", "2", "3"],
    "float": ["-0.25", "-0.05", "0", "0.15", "0.25", "2.675"],
    "date": ["2025-01-09", "2025-01-10", "2025-01-11"],
    "str": [EMPTY],
}


def scrambled(table, rng, size):
    """Few values in many records, so that ties are common."""
    header, *records = table.split("; ")
    kinds = [kind or "str" for _, kind in re.findall(r"(\w+):?(\w*)", header)]
    seen = zip(*(record.split(",") for record in records), strict=True)
    pools = [[*values, *EDGES[kind], "."] for values, kind in zip(seen, kinds, strict=True)]
    return "; ".join([header, *(",".join(map(rng.choice, pools)) for _ in range(size))])


def with_empty_text(spec):
    """A CSV file cannot hold empty text, so the variables that copy its fields make some."""
    for column in spec["columns"]:
        field = f"IN.{column['name']}"
        if column["type"] == "str" and column.get("derivation") == field and "rows" not in spec:
            made = [{"when": f"{field} = '{EMPTY}'", "then": "''"}, {"otherwise": field}]
            column["derivation"] = {"case": made}
    return spec


@pytest.mark.parametrize("case", IDIOMS, ids=lambda case: case.title)
def test_an_idiom_gives_the_same_data_as_what_was_written(case, tmp_path):
    compared, rng = 0, random.Random(case.title)
    term = Simplified(case.dataset(tmp_path)).rule("X")
    for size in (1, 2, 2, 3, 3, 4, 6, 12, 40):
        inputs = {name: scrambled(table, rng, size) for name, table in case.inputs.items()}
        path = (
            replace(case, data=scrambled(case.data, rng, size), inputs=inputs).write(tmp_path).path
        )
        spec = with_empty_text(json.loads(path.read_text()))
        path.write_text(json.dumps(spec))
        if run_spec(path).records is None:
            continue
        lowering = Lowering(spec)
        lowering.output("X", term, case.type)
        path.write_text(json.dumps(lowering.spec))
        records, stops = run_spec(path)
        assert records is not None, stops
        assert [record["NEW_X"] for record in records] == [record["X"] for record in records]
        compared += len(records)
    assert compared


def test_every_rewrite_has_an_idiom(tmp_path, monkeypatch):
    idle = {*rewrites.WHEN_TRUE, *(one for some in rewrites.REWRITES.values() for one in some)}

    def watched(rewrite):
        def apply(term):
            if (made := rewrite(term)) and made is not term:
                idle.discard(rewrite)
            return made

        return apply

    tables = {kind: list(map(watched, some)) for kind, some in rewrites.REWRITES.items()}
    monkeypatch.setattr(rewrites, "REWRITES", tables)
    monkeypatch.setattr(rewrites, "WHEN_TRUE", list(map(watched, rewrites.WHEN_TRUE)))
    rewrites.simplest.cache_clear()
    rewrites.simplest_test.cache_clear()
    for case in IDIOMS:
        Simplified(case.dataset(tmp_path)).rule("X")
    assert {rewrite.__name__ for rewrite in idle} == set()
