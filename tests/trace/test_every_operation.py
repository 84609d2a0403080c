"""Each of the phrasebook's operations and idioms has a trace on each of its records."""

import pytest

from tests.prose.cases import chapters
from tests.trace.perturbing import traced
from yamaa_docs.spec.load import load
from yamaa_docs.support.cache import Cache
from yamaa_docs.trace.coverage import cases_of
from yamaa_docs.trace.outline import outline
from yamaa_docs.trace.steps import Cell


@pytest.mark.parametrize("chapter", chapters())
def test_a_chapters_cases_are_traced(chapter, tmp_path, monkeypatch):
    for index, case in enumerate(chapters()[chapter]):
        monkeypatch.syspath_prepend(folder := tmp_path / str(index) / "specs")
        built = traced(load(case.write(folder), Cache()), folder.parent).built["OUT"]
        assert not built.reasons, case.title
        for number in built.numbers:
            said = list(outline(Cell(built, number, "X"), folder))
            assert said[0].startswith("X = ") and "Not traced" not in "".join(said), case.title
        assert all(one.words for one in cases_of(built))
