"""Marked words."""

from hypothesis import given, settings
from hypothesis import strategies as st

from yamaa_docs.prose.phrase import Marked, bullets, plain, say
from yamaa_docs.prose.redline import redlined, side_by_side

WORDS = st.sampled_from(["AGE", "DM.AGE", "<", "≤", "65", "6.5", "-1", '"a b"', "if", "(", "."])
LINE = st.lists(WORDS, min_size=1, max_size=8).map(" ".join)
RULE = st.builds(lambda first, items: say(first, bullets(items)), LINE, st.lists(LINE, max_size=4))


def without(phrase, is_added):
    kept = (p for p in phrase if not (isinstance(p, Marked) and p.is_added == is_added))
    return "".join(plain(tuple(kept)).split())


@settings(derandomize=True, max_examples=200, deadline=None)
@given(RULE, RULE)
def test_both_texts_can_be_read_from_the_marks(old, new):
    both, before, after = redlined(plain(old), new), plain(old), plain(new)
    assert without(both, True) == "".join(before.split())
    assert without(both, False) == "".join(after.split())
    assert tuple(map(plain, side_by_side(before, after))) == (before, after)


def test_a_changed_sign_takes_its_operand_along_and_is_not_underlined():
    marks = [p for p in redlined("Y if AGE ≤ 80.", ("Y if AGE < 80.",)) if isinstance(p, Marked)]
    assert [(mark.text, mark.is_underlined) for mark in marks] == [
        *(("≤ 80 ", False), ("<", False), (" 80", True))
    ]
