"""A spec is read again after an edit to its producer only if it may read what changed."""

import pytest

from tests.helpers import SPEC, commit, edit, sheets, write
from yamaa_docs.options import Options
from yamaa_docs.spec import engine
from yamaa_docs.spec.load import Entry, content_key, load
from yamaa_docs.spec.loading import load_all
from yamaa_docs.support.cache import Cache

CONSUMER = """\
yamaa: "1.0"
type: spec
domain: ADX
keys: [USUBJID]
input: {ADSL: {path: adsl.csv, schema: adsl.yaml}}
output: {path: adx.csv, columns: [USUBJID, AGE]}
columns:
  - copy: {dataset: ADSL, columns: [USUBJID, AGE]}
"""


@pytest.fixture
def resolved(monkeypatch):
    """The names of the files that the engine has been asked to check."""
    names, check = [], engine.check
    monkeypatch.setattr(engine, "check", lambda p, *rest: names.append(p.name) or check(p, *rest))
    return names


@pytest.mark.parametrize(
    ("old", "new", "is_read_again"),
    [
        ("AGE >= 65", "AGE >= 70", False),
        ("label: Elderly Flag", "label: Old", False),
        ("label: Age", "label: Years", True),
        ("    type: int", "    type: float", True),
        ("[USUBJID, AGE, OLDFL]", "[USUBJID, OLDFL]", True),
        ("AGE >= 65", "AGE >=", True),
    ],
)
def test_the_result_is_that_of_no_cache(tmp_path, resolved, old, new, is_read_again):
    files = write(tmp_path / "adsl.yaml", SPEC), write(tmp_path / "adx.yaml", CONSUMER)
    entries, options = [Entry(path) for path in files], Options(tmp_path, jobs=1)
    load_all({entry: content_key(entry) for entry in entries}, options, "")
    edit(files[0], old, new)
    resolved.clear()
    found = load_all({entry: content_key(entry) for entry in entries}, options, "").loaded
    assert ("adx.yaml" in resolved) == is_read_again
    assert found == {entry: load(entry, Cache()) for entry in entries}


def test_commits_to_a_producers_rules_cost_its_consumers_history_nothing(tmp_path, resolved):
    write(tmp_path / "adx.yaml", CONSUMER)
    for age in ("60", "65", "70"):
        write(tmp_path / "adsl.yaml", SPEC.replace("65", age))
        commit(tmp_path, f"Use {age}")
    assert len(sheets(tmp_path, "adx.yaml", None, "--jobs", 1)["Revision history"]) == 1
    assert resolved == ["adx.yaml"]
