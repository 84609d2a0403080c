"""The final text, read back as a person would read it, means what the engine does."""

import itertools
import operator
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.prose.cases import Case, values

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)

RECORDS = [
    dict(zip("ABC", row, strict=True)) for row in itertools.product((None, 1, 2, 3), repeat=3)
]
DATA = "A:int,B:int,C:int; " + "; ".join(
    ",".join(str(value or ".") for value in record.values()) for record in RECORDS
)
SIGNS = {"=": "eq", "≠": "ne", "<": "lt", "≤": "le", ">": "gt", "≥": "ge"}
HEADINGS = {"all of:": False, "any of:": True}

names = st.sampled_from("ABC")
operands = st.sampled_from("ABC123")
negation = st.sampled_from(["", "NOT"])


def formed(form, *parts):
    return st.builds(form.format, *parts)


conditions = st.recursive(
    st.one_of(
        formed("{} {} {}", names, st.sampled_from(["=", "<>", "<", "<=", ">", ">="]), operands),
        formed("{} IS {} NULL", names, negation),
        formed("{} {} IN ({}, {})", names, negation, operands, operands),
        formed("{} {} BETWEEN {} AND {}", names, negation, operands, operands),
    ),
    lambda inner: (
        formed("{} ({} {} {})", negation, inner, st.sampled_from(["AND", "OR"]), inner)
        | formed("{} {} {}", inner, st.sampled_from(["AND", "OR", "AND NOT"]), inner)
    ),
    max_leaves=8,
)
sums = st.recursive(
    st.sampled_from(["A", "B", "7"]),
    lambda inner: st.one_of(
        formed("{} {} {}", inner, st.sampled_from("+-*"), inner),
        formed("({}) {} ({})", inner, st.sampled_from("+-*"), inner),
        formed("({}) / (B * {})", inner, st.sampled_from("A7")),
        formed("(-({}))", inner),
        formed("POWER({}, 2)", inner),
    ),
    max_leaves=6,
)


def combined(deciding, truths):
    """Three-valued "or" when true decides, and "and" when false does."""
    return deciding if deciding in truths else None if None in truths else not deciding


def read_test(text, record):
    def value(word):
        return record[word] if word in record else int(word)

    def compared(left, sign, right):
        pair = value(left), value(right)
        return None if None in pair else getattr(operator, SIGNS[sign])(*pair)

    match text.replace(",", "").split():
        case [name, "is", "missing"]:
            return value(name) is None
        case [name, "is", "not", "missing"]:
            return value(name) is not None
        case [name, "is", "one", "of", *listed]:
            return combined(True, [compared(name, "=", one) for one in listed])
        case [name, "is", "not", "one", "of", *listed]:
            return combined(False, [compared(name, "≠", one) for one in listed])
        case [low, "≤", name, "≤", high]:
            return combined(False, [compared(low, "≤", name), compared(name, "≤", high)])
        case words:
            return compared(*words)


def read_line(line, below, record):
    """A line, with the indented lines below it. Mixing "and" with "or" unmarked is a failure."""
    if line in HEADINGS:
        items = re.split(r"^• ", "\n".join(below), flags=re.MULTILINE)[1:]
        return combined(HEADINGS[line], [read_condition(item, record) for item in items])
    if nested := re.fullmatch(r"(.*?) (and|or) (?:either |both |(?=a\w\w of:))(.*)", line):
        parts = [read_test(nested[1], record), read_line(nested[3], below, record)]
        return combined(nested[2] == "or", parts)
    assert not below and not (" and " in line and " or " in line), line
    parts = [read_test(part, record) for part in re.split(" and | or ", line)]
    return combined(" or " in line, parts)


def read_condition(text, record):
    line, *below = text.strip("\n").split("\n")
    indent = len(below[0]) - len(below[0].lstrip()) if below else 0
    return read_line(line, [one[indent:] for one in below], record)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("properties")


@seeded
@given(text=conditions)
def test_grouping_and_negation_survive(text, folder):
    rule = f"flag: {{condition: '{text}', false_value: N, missing: U}}"
    case = Case("", data=DATA, rule=rule)
    said = re.match(r'"Y" if (.*?)\.?\s("N" if|Otherwise)', case.wording(folder), re.DOTALL)[1]
    read = [{True: "Y", False: "N", None: "U"}[read_condition(said, r)] for r in RECORDS]
    assert read == values(case.run(folder)), said


@seeded
@given(text=sums)
def test_brackets_in_arithmetic_survive(text, folder):
    case = Case("", data="A:float,B:float; 1.5,-3", rule=f"'1.0 * ({text})'", type="float")
    said = case.wording(folder).replace("×", "*").replace("^", "**")
    steps = dict(re.findall(r"• (\w): (.*)\.", said)) | {"A": "1.5", "B": "-3.0"}

    def read(words):
        return eval(re.sub("[A-Z]", lambda name: f"({read(steps[name[0]])})", words))

    result = read(said.partition("\n")[0].removesuffix("."))
    assert [result] == pytest.approx(values(case.run(folder))), said
