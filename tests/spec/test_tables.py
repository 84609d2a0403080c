"""The tables of names and types cover the engine's schema."""

from tests.prose import schema
from tests.prose.cases import all_cases
from yamaa_docs.book import variables
from yamaa_docs.simplify.knowledge import types_of
from yamaa_docs.simplify.reading import Searching
from yamaa_docs.simplify.terms import Op, parts_of
from yamaa_docs.spec.analysis import names


def test_the_names_of_every_operation_are_known():
    assert set(names.OPERANDS) == schema.operations()
    for operation, fields in names.OPERANDS.items():
        known = schema.vocabulary(schema.DEFINITIONS["operation"]["properties"][operation])
        assert set(fields) <= {name.rpartition(".")[2] for name in known}, operation


def test_every_rule_in_the_phrasebook_has_a_type_before_it_is_converted(tmp_path):
    for case in all_cases():
        reading = Searching(dataset := case.dataset(tmp_path / case.title.replace("'", "")))
        for term in parts_of(*(reading.rule("X", one) for one in dataset.templates or [None])):
            assert not isinstance(term, Op) or term.name in ("options", "nearest") or types_of(term)


def test_every_type_has_a_name_in_each_model():
    listed = {
        name.partition("=")[2] for name in schema.vocabulary() if name.startswith("column_type=")
    }
    assert set(variables._SDTM_TYPES) == set(variables._ADAM_TYPES) == listed
