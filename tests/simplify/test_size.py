"""Working variables are put in their place without the words outgrowing the spec."""

import json

import pytest

from tests.prose.cases import Case
from yamaa_docs.prose.glossary import glossary
from yamaa_docs.prose.phrase import plain
from yamaa_docs.prose.voice import Prose

SHAPES = {
    "chain": "W{0} + {0}",
    "diamond": "W{0} * W{1} - W{0}",
    "branches": {"case": [{"when": "W{0} > W{1}", "then": "W{0}"}, {"otherwise": "W{1} + 1"}]},
}


def length(shape, steps, folder):
    """Of the last variable's rule, with every step that it names."""
    columns = [{"name": f"W{n}", "type": "float", "derivation": f"V + {n}"} for n in (0, 1)]
    for n in range(2, steps):
        rule = json.dumps(shape).replace("{0}", str(n - 1)).replace("{1}", str(n - 2))
        columns.append({"name": f"W{n}", "type": "float", "derivation": json.loads(rule)})
    spec = json.dumps({"columns": columns, "output": {"columns": ["ID", "V", "X"]}})
    case = Case("", data="V:float; 1", spec=spec, rule=f"W{steps - 1}", type="float")
    prose = Prose(case.dataset(folder))
    return len(plain(prose.rule("X").words) + plain(glossary(prose)))


@pytest.mark.parametrize("shape", SHAPES)
def test_the_words_grow_in_step_with_the_spec(shape, tmp_path):
    small, large = (length(SHAPES[shape], steps, tmp_path) for steps in (150, 600))
    assert large < 5 * small
