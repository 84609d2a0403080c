"""The tables of names and types cover the engine's schema."""

import inspect
import re

from tests.prose import schema
from yamaa_docs.book import variables
from yamaa_docs.spec.analysis import names, types


def test_the_names_of_every_operation_are_known():
    assert set(names.OPERANDS) == schema.operations()
    for operation, fields in names.OPERANDS.items():
        known = schema.vocabulary(schema.DEFINITIONS["operation"]["properties"][operation])
        assert set(fields) <= {name.rpartition(".")[2] for name in known}, operation


def test_every_operation_has_a_result_type():
    cases = re.findall(r"case (.*):", inspect.getsource(types.Types._operation))
    assert {*types._RESULT_TYPES, *re.findall(r"\w+", " ".join(cases))} == schema.operations()


def test_every_type_has_a_name_in_each_model():
    listed = {
        name.partition("=")[2] for name in schema.vocabulary() if name.startswith("column_type=")
    }
    assert set(variables._SDTM_TYPES) == set(variables._ADAM_TYPES) == listed
