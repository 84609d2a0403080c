"""Clauses that many rules share: sorting, matching records, and what happens instead."""

from yamaa_docs.prose.conditions import Condition, grouped, logic, worded
from yamaa_docs.prose.conventions import Convention
from yamaa_docs.prose.expressions import operand
from yamaa_docs.prose.phrase import Phrase, Words, all_of, bullets, joined, say, sentence
from yamaa_docs.prose.wording import Wording
from yamaa_docs.spec.fields import Fields
from yamaa_docs.spec.model import Data, Operation, expression
from yamaa_docs.spec.parser import Ref, reference

STOPS = "stops the run"

_DIRECTIONS = {"asc": None, "desc": "descending"}
_MISSING_PLACES = {None: None, "first": "missing first", "last": "missing last"}


def sort_order(terms: list[Fields], w: Wording) -> Phrase:
    w.rely_on(Convention.SORTING)
    return joined((_sort_term(term, w) for term in terms), ", then ")


def _sort_term(term: Fields, w: Wording) -> Phrase:
    if "str" in w.types.of_name(reference(term["variable"])):
        w.rely_on(Convention.TEXT)
    marks = term.choice("direction", _DIRECTIONS, "asc"), term.choice("nulls", _MISSING_PLACES)
    return say(w.variable(term["variable"]), say(" (", joined(marks, ", "), ")") * any(marks))


def kept(fields: Fields, w: Wording) -> Phrase:
    """Which of several records is taken, as in "the first, sorted by A"."""
    end = fields.choice("keep", {"first": "the first", "last": "the last"})
    return say(end, " when sorted by ", sort_order(fields.parts("order_by"), w))


def instead(fields: Fields, name: str, case: Words, w: Wording) -> Phrase | None:
    """What a handler gives, where without one the result is missing."""
    given = fields.get(name)
    return None if given is None else sentence("If ", case, ", use ", w.value(given))


def instead_or_stop(fields: Fields, name: str, case: Words, w: Wording) -> Phrase:
    """What a handler gives, where without one the run stops."""
    return sentence(case, say(" gives ", w.value(fields[name])) if name in fields else f" {STOPS}")


def if_missing(fields: Fields, source: Phrase, w: Wording) -> Phrase | None:
    w.rely_on(Convention.MISSING_IN)
    return instead(fields, "missing", say(source, " is missing"), w)


def matching(
    source: str, key: Data, fields: Fields, w: Wording, looking: Wording | None = None
) -> Phrase:
    """What follows "the DM records": the key, any range, and any filter.

    `w` words the current record's side of the key, and `looking` the records being searched.
    """
    looking = looking or w.but(looking_at=source)
    same, tests = key_tests(source, key, fields, w, looking)
    if "filter" in fields:
        tests.append(logic(fields["filter"], looking))
    return say(
        say(" with the same ", same) if same else None,
        say(" where ", worded(grouped(True, tests))) if tests else None,
    )


def key_tests(
    source: str, key: Data, fields: Fields, w: Wording, looking: Wording
) -> tuple[Phrase, list[Condition]]:
    """The variables that match a field of their own name, and a test for each other part."""
    current = w.but(marks_current=source)
    same, tests = [], list[Condition]()
    if key:
        w.rely_on(Convention.MATCHING)
    for name, written in key.items():
        node = expression(written)
        if node == Ref(None, name):
            same.append(current.variable(name))
        elif isinstance(node, Operation):
            result = bullets([w.derive(written, current)])
            tests.append(say(looking.name(Ref(source, name)), " equals this value:", result))
        else:
            tests.append(say(looking.name(Ref(source, name)), " = ", operand(node, current)))
    if "between" in fields:
        w.rely_on(Convention.UNKNOWN)
        bounds = fields.part("between")
        between = current.variable(bounds["value"])
        for bound, sign in (("lower", " ≤ "), ("upper", " ≥ ")):
            if bound in bounds:
                tests.append(say(looking.name(Ref(source, bounds[bound])), sign, between))
    return all_of(same), tests


def join_key(source: str, w: Wording) -> Data:
    """An input's own key. Inside a template it is matched with the driver's fields."""
    names = w.dataset.inputs[source].key if source in w.dataset.inputs else []
    w.rely_on(Convention.JOINS)
    if not w.scope.in_template:
        return {name: name for name in names}
    return {name: f"{w.scope.driver}.{name}" for name in names}


def no_match(source: str, fields: Fields, w: Wording) -> Phrase | None:
    """What a join that finds no record gives, where that is not missing."""
    given = w.dataset.inputs.get(source)
    is_required = bool(given and given.fields.get("require_match"))
    if "absent" in fields and (is_required or fields["absent"] is not None):
        return sentence("If there is no such record, use ", w.value(fields["absent"]))
    if fields.get("require_match") or is_required:
        return sentence(f"Finding no such record {STOPS}")
    return None
