"""Plans for a summary of an input's records, and for an ODM item."""

import functools
from collections.abc import Callable, Iterable
from typing import Any

from yamaa_docs.prose.phrase import Name, say
from yamaa_docs.simplify import terms as t
from yamaa_docs.simplify.knowledge import types_of
from yamaa_docs.spec.analysis.names import Names, Role, key_pairs
from yamaa_docs.spec.analysis.resolver import Read
from yamaa_docs.spec.model import Data
from yamaa_docs.spec.parser import Ref
from yamaa_docs.trace.items import item_test, shared_fields
from yamaa_docs.trace.members import Members, listed, matching, own_side, skipping
from yamaa_docs.trace.neighbours import own_records
from yamaa_docs.trace.observed import fields_by_source
from yamaa_docs.trace.planner import Place, operands_of, spelled
from yamaa_docs.trace.probes import AT, stored_in
from yamaa_docs.trace.slotting import value_words
from yamaa_docs.trace.steps import Arm, Part, Reach


def summary(fields: Data, place: Place) -> Part:
    planner, written = place.planner, {"aggregate": fields}
    source = Names(planner.dataset, place.scope).reduced_by(fields)
    if source is None:
        return own_records(written, fields, place, is_summary=True)
    built, mentions = planner.built, place.mentions(written)
    if place.scope.in_template:
        members: Members = functools.partial(built.group, template=place.templates[0])
    else:
        key = key_pairs(fields.get("key") or planner.dataset.inputs[source].key)
        members = matching(source, key, place)
    tests = [_passing(source, fields.get("filter"), place), _bounded(source, fields, place)]

    def covered(number: int) -> list[int]:
        return [i for i in members(number) if all(test(number, i) for test in tests)]

    theirs = [mention for mention in mentions if mention.is_reduced]
    reads = planner.reads.resolver.behind(theirs, place.scope)
    refs = [*(m.ref for m in mentions if not m.is_reduced), *own_side(fields, place)]
    part = _over(written, refs, source, reads, members, covered, place)
    if source != place.scope.driver or {"filter", "between"} & set(fields):
        lacking = say("No ", Name(source), " record qualifies")
        facts = {name: fields.get(name) for name in ("key", "between", "filter")}
        part.arms = [Arm(Part(lacking), Part(), lacking, [source, facts], True, True)]
        part.choice, part.is_ladder = lambda number: len(covered(number)), False
    return part


def _over(
    written: Data,
    refs: Iterable[Ref],
    source: str,
    reads: list[Read],
    members: Members,
    covered: Members,
    place: Place,
) -> Part:
    """A rule that takes its values from the `covered` ones among some members."""
    planner, built = place.planner, place.planner.built
    own, slots = stored_in(source, planner.dataset), planner.slots(refs, place)
    values = [read for read in reads if read.role.is_direct and read.input in own]
    deciding = [read for read in reads if not read.role.is_direct]
    further = listed([read for read in reads if read.input not in own], place)
    for name, fields in fields_by_source(values).items():
        for field in fields:
            planner.want_field(name, field)

    def reach(number: int) -> Reach:
        seen = built.blocks(source, members(number), deciding) + built.columns(further)
        return Reach(built.blocks(source, covered(number), values), seen)

    words = say(value_words(place.term(written), slots, planner.habits), skipping(written))
    valued = [spelled(m.ref) for m in place.mentions(written) if m.role.is_direct]
    return Part(words, operands_of(slots, valued), reach)


def _passing(source: str, test: str | None, place: Place) -> Callable[[int, int], bool]:
    built = place.planner.built
    column = built.survey.ask(source, test=test or "")
    return lambda _, index: built.listing(source).column(column)[index] is not None


def _bounded(source: str, fields: Data, place: Place) -> Callable[[int, int], bool]:
    if "between" not in fields:
        return lambda *_: True
    built, given = place.planner.built, fields["between"]
    own = place.answer(place.ask(given["value"]))
    ends = {end: built.survey.ask(source, given[end]) for end in ("lower", "upper") if end in given}
    types = set(types_of(place.term(given["value"])))
    if declared := place.planner.dataset.inputs.get(source):
        types |= {declared.types.get(given[end], "") for end in ends}
    # Dates and datetimes sort as their text does.
    read: Callable[[str], Any] = float if types & {"int", "float"} else str

    def is_within(number: int, index: int) -> bool:
        bounds = {end: built.listing(source).column(column)[index] for end, column in ends.items()}
        low, middle, high = (bounds.get(end, own(number)) for end in ("lower", "value", "upper"))
        return None not in (low, middle, high) and bool(read(low) <= read(middle) <= read(high))

    return is_within


def item(fields: Data, place: Place) -> Part:
    """An ODM item. Its scope is the records that share their place with the current one."""
    planner, written, built = place.planner, {"odm": fields}, place.planner.built
    picked, driver = place.term(written), place.scope.driver
    assert isinstance(picked, t.Picked)
    source = picked.search.records[0].source
    test = item_test(fields, source)
    reads = [Read(source, m.ref.name, Role.FILTER) for m in place.mentions(test)]
    reads.append(Read(source, "Value", Role.VALUE))
    if planner.dataset.collapses:
        at = built.copy.sources.position(source)
        twin = {"variable": at, "filter": test, "order_by": [at], "keep": "first"}
        position = place.answer(place.ask({"source": twin}, "int"))

        def chosen(number: int) -> list[int]:
            return [position(number) - 1] if position(number) else []

        merged = functools.partial(built.group, template=None)
        return _over(written, [], source, reads, merged, chosen, place)
    shared = [built.survey.ask(source, name) for name in shared_fields(place.scope)]
    passes = _passing(source, test, place)

    def members(number: int) -> list[int]:
        (_, first), *_ = built.records(driver, built.probe(number, AT))
        return built.listing(source).like(first - 1, shared)

    def passing(number: int) -> list[int]:
        return [index for index in members(number) if passes(number, index)]

    return _over(written, [], source, reads, members, passing, place)
