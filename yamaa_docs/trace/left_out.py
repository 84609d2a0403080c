"""Why a record of an input made no record of the dataset."""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from yamaa_docs.prose.phrase import Name, Phrase, say
from yamaa_docs.spec.analysis.scopes import Stage, scope_in
from yamaa_docs.spec.model import SELF, Template
from yamaa_docs.spec.parser import tokens
from yamaa_docs.trace import branching
from yamaa_docs.trace.observed import Built, Plan, Stored
from yamaa_docs.trace.planner import Planner
from yamaa_docs.trace.probes import stored_in
from yamaa_docs.trace.steps import Arm, Cell, Part
from yamaa_docs.trace.tracer import Member, Tracer, planner_for

WHY = "~why"

type Record = tuple[Path, int]


class Fates(NamedTuple):
    """For the records of the inputs that a dataset is built from.

    `made` has the dataset's records that each made, and `judged` the conditions that left it out.
    One that is in neither was never supplied, and `supplies` says what is.
    """

    made: dict[Record, list[int]]
    judged: dict[Record, list[Cell]]
    supplies: dict[Path, list[Phrase]]


def fates_of(member: Member, tracer: Tracer) -> Fates:
    built, dataset = tracer.built[member.domain], member.prose.dataset
    fates = Fates(defaultdict(list), defaultdict(list), defaultdict(list))
    whole = Template("all", dataset.base, [], dataset.fields.get("filter"), {}, {})
    kept = set[tuple[Template | None, Record]]()
    for number in built.numbers:
        for record in _origin(built, number):
            fates.made[record].append(number)
            kept.add((built.template(number) or whole, record))
    dropping = []
    for template in dataset.templates or [whole]:
        words = member.prose.template(template).built_from if dataset.templates else ()
        for name in set(stored_in(template.driver, dataset)) - {SELF}:
            fates.supplies[member.inputs[name]].append(words)
        supplied = built.blocks(template.driver, range(len(built.listing(template.driver))), ())
        paths = ((b.table.path, b.numbers) for b in supplied if isinstance(b.table, Stored))
        if template.filter and any(
            (template, (path, n)) not in kept for path, own in paths for n in own
        ):
            dropping.append(template)
    # What a template sees of the dataset's own records depends on the filters before it.
    is_apart = any(lookup.dataset == SELF for lookup in dataset.lookups.values())
    for lifted in [(one,) for one in dropping] if is_apart else filter(None, [tuple(dropping)]):
        candidates = _candidates(member, lifted, tracer)
        for number in candidates.numbers:
            kind = candidates.template(number)
            for record in _origin(candidates, number) if kind in lifted else ():
                if (kind, record) not in kept:
                    fates.judged[record].append(Cell(candidates, number, WHY))
    return fates


def _origin(built: Built, number: int) -> list[Record]:
    blocks = built.origin(number)
    return [(b.table.path, n) for b in blocks if isinstance(b.table, Stored) for n in b.numbers]


def _candidates(member: Member, lifted: tuple[Template, ...], tracer: Tracer) -> Built:
    planner = planner_for(member, lifted)
    built = planner.built
    for template in lifted:
        built.plans[WHY][template] = _judgement(template, planner)
    planner.plan()
    built.take(
        *tracer.run_beside(member.domain, built.copy.spec(planner.wanted), built.survey.spec())
    )
    for name, stored in built.inputs.items():
        stored.maker = tracer.built[member.domain].inputs[name].maker
    return built


def _judgement(template: Template, planner: Planner) -> Plan:
    place = planner.place(scope_in(template, Stage.BEFORE_FILTER), (template,))
    which = (
        say(" as a ", Name(template.id), " record") if len(planner.dataset.templates) > 1 else ()
    )
    parts = [
        Part(say("To be kept", which, ", it" + "s group" * bool(template.group_by), " needs:"))
    ]
    for test in conjuncts(template.filter or ""):
        is_met = place.answer(place.ask_if(test, 0))

        def choice(number: int, is_met: Callable[[int], object] = is_met) -> int:
            return is_met(number) is None

        parts.append(Part(arms=[Arm(branching.test(test, place), Part())], choice=choice))
    return Plan("Left out", parts, lambda _: "")


def conjuncts(condition: str) -> list[str]:
    """The parts of a condition that must all be true, as text."""
    parts, depth, is_in_range = [list[str]()], 0, False
    for token in tokens(condition):
        depth += (token == "(") - (token == ")")
        word = token.upper() if depth == 0 else ""
        if word == "OR":
            return [condition]
        if word == "AND" and not is_in_range:
            parts.append([])
        else:
            parts[-1].append(token)
            is_in_range = word == "BETWEEN" or (is_in_range and word != "AND")
    return [" ".join(part) for part in parts]
