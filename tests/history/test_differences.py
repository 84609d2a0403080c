"""Every edit that a sheet shows changes the digest, and is described."""

import copy
import json
import re
from collections import defaultdict
from pathlib import Path

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from tests import helpers
from tests.helpers import BENCHMARKS, SPEC, STUDY, write
from yamaa_docs.book.dataset import definition_sheets
from yamaa_docs.history.differences import CHANGED
from yamaa_docs.options import Options
from yamaa_docs.prose.changes import describe, summary
from yamaa_docs.prose.phrase import plain
from yamaa_docs.prose.voice import Prose
from yamaa_docs.sources.discover import discover
from yamaa_docs.spec.load import Entry, load
from yamaa_docs.spec.yamlfile import read_yaml
from yamaa_docs.support.cache import Cache

TEMPLATES = SPEC.replace("    derivation: {flag: AGE >= 65}\n", "").replace(
    "    derivation: DM.AGE\n", ""
) + (
    "rows:\n"
    + "".join(f"  - {{id: {n}, derivations: {{AGE: DM.AGE, OLDFL: \"'{n}'\"}}}}\n" for n in "abc")
)


def said(folder, before, old, new):
    """The description of one edit."""
    assert old in before
    sides = []
    for text in (before, before.replace(old, new, 1)):
        loaded = load(Entry(write(folder / "spec.yaml", text)), Cache())
        assert loaded.dataset, loaded.problems
        sides.append(Prose(loaded.dataset))
    return plain(summary(describe(*sides)))


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("keys: [USUBJID]", "keys: [USUBJID, AGE]", "• Dataset, keys: USUBJID → USUBJID, AGE"),
        (
            "AGE, OLDFL]",
            "OLDFL, AGE]",
            "• Dataset, variable order: USUBJID, AGE, OLDFL → USUBJID, OLDFL, AGE",
        ),
        ("AGE, OLDFL]", "OLDFL]", "• AGE, kind: output variable → working variable"),
        (
            "label: Age",
            "label: Age\n    metadata: {owner: Stats}",
            "• AGE, annotations: not set → owner: Stats",
        ),
        ("domain: ADSL", "domain: ADXX", "• Dataset, name: ADSL → ADXX"),
        ("domain:", "model: SDTM\ndomain:", "• Dataset, model: ADaM → SDTM"),
        (
            "domain:",
            "model: ADaM\ndomain:",
            '• Dataset, declarations: As written: not set → As written: model: "ADaM"',
        ),
        ("AGE >= 65", "AGE>=65", ""),
    ],
)
def test_a_simple_edit_is_one_short_line(tmp_path, old, new, expected):
    assert said(tmp_path, SPEC, old, new) == expected


def test_an_edit_that_reads_the_same_is_shown_as_written(tmp_path):
    before, after = said(tmp_path, SPEC, "AGE >= 65", "(AGE >= 65)").split("After: ")
    assert 'As written: condition: "AGE >= 65"' in before
    assert 'As written: condition: "( AGE >= 65 )"' in after


def test_only_the_templates_that_changed_are_shown(tmp_path):
    heading, before, after = said(tmp_path, TEMPLATES, "'b'", "'z'").splitlines()
    assert heading == "• OLDFL, rule:"
    assert "Before: In template b: " in before and '"b"' in before
    assert "After: In template b: " in after and '"z"' in after


def test_a_new_template_is_not_repeated_under_rules_that_stay_the_same(tmp_path):
    added = "rows:\n  - {id: d, derivations: {AGE: DM.AGE, OLDFL: \"'d'\"}}\n"
    text = said(tmp_path, TEMPLATES, "rows:\n", added)
    assert "• Template d added: " in text
    assert "Before: In template d: No such template." in text
    assert "• AGE" not in text


@pytest.mark.parametrize("size", [9, 60])
def test_of_a_long_dictionary_only_the_entries_that_differ_are_shown(tmp_path, size):
    mapping = {"source": "DM.SITE", "dict": {f"S{n}": f"R{n}" for n in range(size)}}
    spec = SPEC.replace("{flag: AGE >= 65}", json.dumps({"mapping": mapping}))
    before, after = said(tmp_path, spec, '"R7"', '"Other"').split("After: ")
    assert '"S7" → "R7"' in before and '"S7" → "Other"' in after
    assert "S8" not in before + after


def places(node, path=()):
    """The path to each value at any depth, with the value."""
    pairs = (
        node.items()
        if isinstance(node, dict)
        else enumerate(node)
        if isinstance(node, list)
        else ()
    )
    for key, value in pairs:
        yield (*path, key), value
        yield from places(value, (*path, key))


def field_of(path):
    return next(key for key in reversed(path) if isinstance(key, str)), isinstance(path[-1], int)


def edited(fields, path, seen, chance):
    """A copy with one value removed, moved, nudged, or taken from the same field elsewhere."""
    holder = result = copy.deepcopy(fields)
    for key in path[:-1]:
        holder = holder[key]
    key, value = path[-1], holder[path[-1]]
    way = chance.choice(["remove", "borrow", "borrow", "nudge", "nudge"])
    if way == "remove":
        del holder[key]
    elif way == "borrow" or value is None or isinstance(value, dict):
        holder[key] = chance.choice(seen[field_of(path)])
    elif isinstance(value, list):
        value.reverse()
    elif isinstance(value, str):
        nudged = value.translate(str.maketrans("0123<>", "1234><"))
        holder[key] = nudged if nudged != value else value.swapcase()
    else:
        holder[key] = not value if isinstance(value, bool) else value + 1
    return result


def cells(dataset):
    found = definition_sheets(Prose(dataset))
    rows = ([plain(cell) for cell in row.cells] for sheet in found for row in sheet.rows)
    # An input lists its typed fields in an order that has no meaning.
    return [sorted(re.findall(r"\w+", str(r))) if r[0].startswith("Input ") else r for r in rows]


def test_any_edit_that_changes_a_sheet_changes_the_digest_and_is_described(tmp_path):
    helpers.copy(BENCHMARKS, tmp_path / "benchmarks")
    helpers.copy(STUDY, tmp_path / "study")
    units = discover(Options(tmp_path, ("benchmarks", "study"))).units
    loaded = [load(entry, Cache()) for unit in units for entry in unit.entries]
    by_field, seen, changed = defaultdict(list), defaultdict(list), []
    for one in (one for one in loaded if one.dataset):
        shared = one.entry.project.parent.glob("codelists*.yaml") if one.entry.project else []
        named = [
            r.path for r in one.resources if r.role in ("mapping_dictionary", "producer_schema")
        ]
        own = [*one.layers, *map(Path, named), *filter(None, [one.entry.project])]
        for file in [*own, *sorted(shared)]:
            for path, value in places(fields := read_yaml(file)):
                by_field[field_of(path)].append((one, file, fields, path))
                seen[field_of(path)].append(value)

    # Choosing the field first tries rare fields as often as labels.
    @seed(20260301)
    @settings(max_examples=150, deadline=None, database=None)
    @given(st.randoms(use_true_random=True))
    def holds(chance):
        one, file, fields, path = chance.choice(by_field[chance.choice(sorted(by_field))])
        original = file.read_bytes()
        file.write_text(json.dumps(edited(fields, path, seen, chance), indent=1))
        try:
            before, after = one.dataset, load(one.entry, Cache()).dataset
        finally:
            file.write_bytes(original)
        if after is None:
            return
        described = describe(Prose(before), Prose(after))
        assert bool(described) == (before.digest != after.digest)
        if cells(before) != cells(after):
            changed.append(path)
            assert described, (file, path)
        for change in described:
            assert plain(change.before) != plain(change.after)
            assert change.change.kind == CHANGED or not (change.before and change.after)

    holds()
    assert len(changed) > 15
