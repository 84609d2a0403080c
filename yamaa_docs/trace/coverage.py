"""The cases of a dataset's rules, each with the first record that takes it."""

from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import NamedTuple

from yamaa_docs.prose.phrase import Name, Phrase, joined, say
from yamaa_docs.spec.analysis.reads import reads_of
from yamaa_docs.spec.definition import digest_of
from yamaa_docs.spec.model import Template
from yamaa_docs.spec.subjects import Kind, Subject
from yamaa_docs.trace.observed import Built
from yamaa_docs.trace.probes import KIND
from yamaa_docs.trace.steps import Arm, Cell, Operand, Part, filled, step_of


class Case(NamedTuple):
    """`subject` has the rule, and `variables` are the output variables that rest on it.

    With a record come its `keys`, the `values` that the rule read, and the `results`.
    """

    key: str
    subject: Subject
    variables: list[str]
    words: Phrase
    number: int | None = None
    keys: tuple[tuple[str, str], ...] = ()
    values: tuple[tuple[str, str], ...] = ()
    results: tuple[tuple[str, str], ...] = ()


def cases_of(built: Built) -> list[Case]:
    dataset, found = built.dataset, dict[str, Case]()
    numbers = {
        template: [index + 1 for index in built.rows.having([KIND], [kind])]
        for kind, template in enumerate(built.copy.templates or [None])
    }
    for kind in dataset.templates:
        subject = Subject(Kind.TEMPLATE, kind.id)
        case = Case(str(subject), subject, [], say("A record of ", Name(kind.id, subject)))
        found[case.key] = _on_record(case, numbers[kind][0], built) if numbers[kind] else case
    for name in (*dataset.output["columns"], *dataset.working_columns):
        subject = Subject(Kind.VARIABLE, name)
        behind = reads_of(dataset).outputs_behind([subject])
        variables = [one for one in behind if one in dataset.columns]
        for template, plan in built.plans[name].items():
            opening, rule = _rule_in(name, template, built)
            placed = [at for part in plan.parts for at in _arms(part, (name, rule), opening)]
            for at in placed:
                found.setdefault(at.key, Case(at.key, subject, variables, at.words))
            wanted = {at.arm: at for at in placed if found[at.key].number is None}
            for at, number in _first_taking(wanted, plan.parts, numbers[template]):
                if found[at.key].number is None:
                    case = _on_record(Case(at.key, subject, variables, at.words), number, built)
                    found[at.key] = _with_values(case, at, plan.parts, number, built)
    return list(found.values())


def _first_taking(
    wanted: "dict[Arm, _Placed]", parts: list[Part], numbers: list[int]
) -> "Iterator[tuple[_Placed, int]]":
    for number in takewhile(lambda _: wanted, numbers):
        for arm in (arm for part in parts for arm in _taken(part, number)):
            if arm in wanted:
                yield wanted.pop(arm), number


def _on_record(case: Case, number: int, built: Built) -> Case:
    """A key that is the same throughout says nothing."""
    keys = built.dataset.keys
    telling = [key for key in keys if len(built.rows.like(0, [key])) < len(built.rows)] or keys
    return case._replace(number=number, keys=_values(Cell(built, number, key) for key in telling))


def _with_values(case: Case, at: "_Placed", parts: list[Part], number: int, built: Built) -> Case:
    step = step_of(parts if at.step in parts else [at.step], number)
    results = [at.field.locate(number)] if at.field else []
    results += (Cell(built, number, name) for name in (case.subject.name, *case.variables))
    return case._replace(values=_values(step.operands.values()), results=_values(results))


def _values(cells: Iterable[Cell]) -> tuple[tuple[str, str], ...]:
    return tuple(dict.fromkeys((cell.label, cell.value) for cell in cells))


def _rule_in(name: str, template: Template | None, built: Built) -> tuple[Phrase, object]:
    """Which templates share this one's rule, if others have another; and that rule."""
    stages, templates = reads_of(built.dataset).stages, built.dataset.templates
    rule = stages.derivation(name, template)
    sharing = [one.id for one in templates if stages.derivation(name, one) == rule]
    if len(sharing) == len(templates):
        return (), ""
    return say("On ", joined(map(Name, sharing), ", "), " records: "), sharing[0]


class _Placed(NamedTuple):
    """An arm, in the step that shows it. That may be a lookup's own `field`."""

    arm: Arm
    key: str
    words: Phrase
    step: Part
    field: Operand | None = None


def _arms(part: Part, path: object, opening: Phrase, step: Part | None = None) -> Iterator[_Placed]:
    step = step or part
    for operand in part.operands:
        if operand.inner and operand.name:
            within = _arms(operand.inner, operand.name, say("In field ", Name(operand.name), ": "))
            yield from (at._replace(field=at.field or operand) for at in within)
        elif operand.inner:
            yield from _arms(operand.inner, path, opening)
    for arm in part.arms:
        own = arm.facts if arm.is_shared else (path, arm.facts)
        yield from _arms(arm.test, path, opening, step)
        inner_cases = list(
            _arms(arm.result, own, say(opening, arm.case, arm.case and ", then: "), step)
        )
        is_split = any(one.step is step and not one.arm.is_shared for one in inner_cases)
        if arm.case and not (is_split and arm.result.is_ladder):
            words = filled(
                say(None if arm.is_shared else opening, arm.case), lambda s: Name(s.text)
            )
            yield _Placed(arm, f"case/{digest_of(own)[:10]}", words, step)
        yield from inner_cases


def _taken(part: Part, number: int) -> Iterator[Arm]:
    for inner in (operand.inner for operand in part.operands if operand.inner):
        yield from _taken(inner, number)
    chosen = part.choice(number) if part.choice else -1
    for index, arm in enumerate(part.arms):
        if index == chosen or (part.is_ladder and index < chosen):
            yield from _taken(arm.test, number)
        if index == chosen:
            yield arm
            yield from _taken(arm.result, number)
