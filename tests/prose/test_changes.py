"""How much of a changed rule is shown."""

import json

from tests.prose.cases import Case
from yamaa_docs.prose.changes import describe
from yamaa_docs.prose.phrase import plain
from yamaa_docs.prose.voice import Prose


def test_a_changed_ladder_is_shown_whole_since_each_branch_rests_on_those_before(tmp_path):
    def prose(last):
        branches = [{"when": f"V > {n} AND W > 0", "then": n} for n in (9, 8, 7, 6, last)]
        case = Case("", data="V:int,W:int", type="int", rule=json.dumps({"case": branches}))
        return Prose(case.dataset(tmp_path / str(last)))

    before, after = prose(5), prose(4)
    (change,) = describe(before, after)
    assert plain(change.after) == plain(after.rule("X").words)
