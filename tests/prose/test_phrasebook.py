"""Each case pins a sentence beside the engine's result that makes it true."""

import pytest

from tests.prose import refresh
from tests.prose.cases import all_cases, failures, values


@pytest.mark.parametrize("case", all_cases(), ids=lambda case: case.title)
def test_the_words_and_the_engine_agree(case, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    assert case.wording(tmp_path) == case.says
    assert values(case.run(tmp_path)) == case.gives
    for records, cause in case.stops.items():
        assert failures(case.run(tmp_path, records)) == {cause}, records


def test_the_manual_has_the_current_phrasebook():
    assert refresh.PAGE.read_text("utf-8") == refresh.page(), refresh.STALE
