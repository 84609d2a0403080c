"""The parser against the engine's grammar, and against any text at all."""

from contextlib import suppress

import pytest
import yamaa
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.prose.cases import Case
from yamaa_docs.spec.parser import Apply, Constant, ExpressionError, Moment, Ref, parse, respell

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=100)
A, B, C = (Ref(None, name) for name in "ABC")

WORDS = [
    *("A", "IN.A", "DATE", "ESCAPE", "1", "2.5", "1e-3", "'it''s'", "'%'", "DATE '2025-01-01'"),
    *("and", "OR", "Not", "IS", "null", "TRUE", "in", "BETWEEN", "like", "abs", "str_contains"),
    *("(", ")", ",", "+", "-", "*", "/", "=", "<>", "<=", ">", ".", "\n"),
]


def spaced(*parts):
    return st.tuples(*(st.just(p) if isinstance(p, str) else p for p in parts)).map(" ".join)


numbers = st.recursive(
    st.sampled_from(["A", "IN.A", "IN . A", "0", "007", "2.5", "1E+3", "null"]),
    lambda inner: (
        spaced(inner, st.sampled_from("+-*/"), inner)
        | spaced(st.sampled_from(["(", "-(", "+ (", "abs(", "Floor\t("]), inner, ")")
        | spaced("MOD(", inner, ",", inner, ")")
    ),
    max_leaves=4,
)
negation = st.sampled_from(["", "not"])
tests = st.one_of(
    spaced(numbers, st.sampled_from(["=", "<>", "<", "<=", ">", ">="]), numbers),
    spaced(numbers, "is", negation, "NULL"),
    spaced(numbers, negation, "In (", numbers, ",", numbers, ")"),
    spaced(numbers, negation, "between", numbers, "and", numbers),
    spaced("T", negation, "LIKE", st.sampled_from(["'a''%'", "T", "'!%' escape '!'"])),
    st.sampled_from(["true", "str_contains(T, '\\d')", "date '2025-01-01' < DATE'2025-01-02'"]),
)
conditions = st.recursive(
    tests,
    lambda inner: (
        spaced(inner, st.sampled_from(["AND", "or", "\nAND NOT"]), inner)
        | spaced(negation, "(", inner, ")")
    ),
    max_leaves=4,
)


@st.composite
def damaged(draw):
    """A condition with one word replaced: often wrong, and sometimes surprisingly right."""
    words = draw(conditions).split(" ")
    words[draw(st.integers(0, len(words) - 1))] = draw(st.sampled_from(["", *WORDS]))
    return " ".join(words)


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("A - B - C", Apply("-", (Apply("-", (A, B)), C))),
        ("A + B * -C", Apply("+", (A, Apply("*", (B, Apply("-", (C,))))))),
        ("A OR B AND NOT C", Apply("OR", (A, Apply("AND", (B, Apply("NOT", (C,))))))),
        ("A not between B and C", Apply("NOT", (Apply("BETWEEN", (A, B, C)),))),
        ("count(DM.*)", Apply("COUNT", (Ref("DM", "*"),))),
        ("'it''s'", Constant("it's")),
        ("date '2025-01-01'", Moment("date", "2025-01-01")),
        ("DATE", Ref(None, "DATE")),
    ],
)
def test_the_tree(text, tree):
    assert parse(text) == tree


def test_whatever_the_engine_accepts_is_parsed_and_worded(tmp_path):
    accepted = []

    @settings(seeded, max_examples=150)
    @given(conditions | damaged())
    def check(text):
        quoted = text.replace("'", "''").replace("\n", "\n\n")
        case = Case("", data="A:float,T; 1,a", rule=f"{{flag: '{quoted}'}}")
        if not yamaa.spec(case.write(tmp_path).path).check().issues.to_pylist():
            accepted.append(parse(text))
            assert "As written" not in case.wording(tmp_path)

    check()
    assert len(accepted) > 40


@settings(seeded, max_examples=200)
@given(st.text() | st.lists(st.sampled_from(WORDS)).map(" ".join))
def test_any_text_gives_a_tree_or_an_expression_error(text):
    with suppress(ExpressionError):
        assert isinstance(parse(text), Apply | Constant | Moment | Ref)


@pytest.mark.parametrize("opening", ["(", "NOT ", "-", "ABS(", "A IN (", "1 + ", "A = "])
def test_deep_nesting_is_an_expression_error(opening):
    with pytest.raises(ExpressionError, match="nested deeper"):
        parse(opening * 5000 + "A" + ")" * 5000 * opening.count("("))


@pytest.mark.parametrize(
    "text", ["(" * 120 + "A > 1" + ")" * 120, "NOT " * 120 + "A > 1", "A" + " + 1" * 120 + " > 1"]
)
def test_nesting_near_the_limit_of_the_engine_is_worded(text, tmp_path):
    assert Case("", data="A:int; 1", rule=f"flag: {text}").wording(tmp_path).startswith('"Y" if ')


@seeded
@given(conditions | damaged())
def test_respelling_keeps_the_parse(text):
    def tree(written):
        with suppress(ExpressionError):
            return parse(written)

    assert tree(respell(text)) == tree(text)
    assert respell(respell(text)) == respell(text)
