"""Nothing unsaid and nothing undefined: the sheets are held to the engine's schema."""

import copy
import json
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import pytest

from tests.helpers import SPEC, run, write
from tests.prose import schema
from tests.prose.cases import chapters, read_cases
from tests.prose.examples import as_text, examples
from yamaa_docs.book.dataset import definition_sheets
from yamaa_docs.prose.operations import OPERATIONS
from yamaa_docs.prose.operations.windows import WINDOWS
from yamaa_docs.prose.phrase import subjects_in
from yamaa_docs.prose.voice import Prose
from yamaa_docs.simplify.operation_terms import READERS
from yamaa_docs.spec.model import Dataset

REMOVED = object()
# Lists of CDISC's own terms, and other values that no result of the engine tells apart. Each needs
# one case, in which every value is tried.
TRIED_IN_ONE_CASE = {
    *("column_role", "core_designation", "dataset_class_name", "dataset_subclass_name"),
    *("define_data_type", "method_type", "origin_source", "origin_type", "root_class.model"),
    *("dataset_class.encoding", "page_reference_class.type", "where_comparison_class.comparator"),
}
# These are shown as they are written, so a new one needs no words.
SHOWN_VERBATIM = TRIED_IN_ONE_CASE - {
    *("method_type", "root_class.model", "page_reference_class.type"),
    "where_comparison_class.comparator",
}


@pytest.fixture(scope="module")
def uses(tmp_path_factory):
    """For each field and listed value, the definitions that use it, and where."""
    found = defaultdict(list)
    # An idiom may drop what cannot matter, such as a branch that is never taken.
    cases = (case for title, some in chapters().items() if title != "Idioms" for case in some)
    for case in [*cases, *read_cases(Path(__file__).with_name("metadata.yaml"))]:
        definition = case.dataset(tmp_path_factory.mktemp("case")).definition
        for place in schema.places(definition["spec"]):
            found[place.field].append((definition, place))
    return found


def changed(definition, path, value):
    definition = holder = copy.deepcopy(definition)
    for step in ("spec", *path[:-1]):
        holder = holder[step]
    if value is REMOVED:
        del holder[path[-1]]
    else:
        holder[path[-1]] = value
    return Dataset(definition | ({"model": value} if path == ("model",) else {}))


def others(value):
    """Values that differ from this one a little."""
    if isinstance(value, bool):
        return [not value]
    if isinstance(value, int | float):
        return [value + 1]
    if isinstance(value, list):
        return [value[1:], value[::-1], value * 2, REMOVED]
    if isinstance(value, dict):
        inner = (value | {key: other} for key in value for other in others(value[key]))
        return [REMOVED, *(one for one in inner if REMOVED not in one.values())]
    return [f"{value}Z", f"NOT ({value})", f"2 * ({value})", REMOVED]


def shows(definition, place, found):
    """Whether some change to a field changes the words, rather than leaving it without words."""
    before = as_text(Dataset(definition))
    beside = [other.value for d, other in found if d is definition]
    beside += definition["spec"]["input"] if place.path == ("base",) else []
    for other in [*others(place.value), *beside]:
        # A change that the engine would refuse may break the model.
        with suppress(KeyError, TypeError, ValueError):
            after = as_text(changed(definition, place.path, other))
            if after != before and "As written" not in after:
                return True
    return False


def test_every_operation_has_its_words():
    assert {*OPERATIONS, *READERS, *WINDOWS} - {"as"} == schema.operations()


def test_every_field_and_listed_value_has_a_case(uses):
    tried = {name.partition("=")[0] for name in uses} & TRIED_IN_ONE_CASE
    lacking = {name for name in schema.vocabulary() - set(uses) if name.split("=")[0] not in tried}
    assert lacking == set()


def test_changing_any_field_changes_the_words(uses):
    listed = {(id(d), place.path) for found in uses.values() for d, place in found if place.values}
    silent = {
        field
        for field, found in uses.items()
        if not any((id(d), place.path) in listed or shows(d, place, found) for d, place in found)
    }
    assert silent == set()


def test_the_values_of_any_list_read_differently(uses):
    lists = defaultdict(list)
    for field, found in uses.items():
        if "=" in field:
            lists[field.partition("=")[0]] += found

    def reads_apart(definition, place, one, other):
        texts = {as_text(changed(definition, place.path, value)) for value in (one, other)}
        return len(texts) == 2 and not any("As written" in text for text in texts)

    alike = {
        (name, one, other)
        for name, found in lists.items()
        for index, one in enumerate(found[0][1].values)
        for other in found[0][1].values[:index]
        if not any(reads_apart(*use, one, other) for use in found) and not _never_meet(one, other)
    }
    # The two negative comparators differ only in how many values they take, which is shown.
    assert alike == {("where_comparison_class.comparator", "NOTIN", "NE")}


def _never_meet(*units):
    """A calendar unit and a clock unit cannot stand in the same place."""
    return {"week", "month", "year"} & set(units) and {"second", "minute", "hour"} & set(units)


def warnings_and_text(dataset):
    prose = Prose(dataset)
    sheets = [sheet.as_text() for sheet in definition_sheets(prose)]
    return " ".join(message for _, message in prose.faults), json.dumps(sheets)


def test_an_unknown_field_anywhere_is_shown_with_a_warning(uses):
    holders = {
        (field.rpartition(".")[0], *(step for step in place.path[:-1] if str(step).islower())): (
            definition,
            place.path[:-1],
        )
        for field, found in uses.items()
        for definition, place in found
        if "=" not in field
    }
    assert len(holders) > 100
    for definition, path in holders.values():
        warnings, text = warnings_and_text(changed(definition, (*path, "novel"), [{"a": 1}]))
        assert "novel" in warnings and "novel" in text, path


def test_an_unknown_value_anywhere_is_shown_with_a_warning(uses):
    for field, found in uses.items():
        each_position = {place.path[-2:]: (d, place) for d, place in found if place.values}
        for definition, place in each_position.values():
            warnings, text = warnings_and_text(changed(definition, place.path, "novel"))
            assert "novel" in text, place
            assert "novel" in warnings or field.partition("=")[0] in SHOWN_VERBATIM, place


EXPRESSIONS = ("value", "then", "otherwise", "to", "expr", "when", "filter", "condition", "require")


@pytest.mark.parametrize(
    "novel", ["A ~ novel", "novel(1) > 2", {"novel": {"source": {}, "window": "w", "args": 1}}]
)
def test_an_unknown_operation_or_syntax_anywhere_is_shown_with_a_warning(uses, novel):
    wanted = EXPRESSIONS if isinstance(novel, str) else EXPRESSIONS[:4]
    names = {"record_between_class.value", "operation.str_case.to"}
    for field in {f for f in uses if f.rpartition(".")[2] in wanted} - names:
        for definition, place in {p.path[-4:]: (d, p) for d, p in uses[field]}.values():
            warnings, text = warnings_and_text(changed(definition, place.path, novel))
            assert "novel" in warnings and "novel" in text, place


def test_an_undeclared_name_is_reported(tmp_path):
    write(tmp_path / "spec.yaml", SPEC.replace("AGE >= 65", "AGEY >= 65"))
    result = run(tmp_path, "export", "spec.yaml", "--format", "json")
    assert "AGEY is not a variable of this dataset" in result.stderr
    assert "AGEY (not defined)" in result.stdout


def test_every_name_in_the_examples_is_defined():
    for dataset in (dataset for found in examples().values() for dataset in found):
        prose = Prose(dataset)
        rows = [row for sheet in definition_sheets(prose) for row in sheet.rows]
        named = {subject for row in rows for cell in row.cells for subject in subjects_in(cell)}
        assert named <= {row.subject for row in rows}
        assert not prose.faults
