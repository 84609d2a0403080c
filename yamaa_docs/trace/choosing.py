"""Plans for a value from the one record that a search finds."""

import functools
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from yamaa_docs.prose.phrase import plain, value
from yamaa_docs.simplify import searching
from yamaa_docs.simplify import terms as t
from yamaa_docs.simplify.knowledge import types_of
from yamaa_docs.spec.analysis.names import Mention, Names, Role, has_window, key_pairs
from yamaa_docs.spec.model import SELF, Data, derived_field
from yamaa_docs.spec.parser import Ref, reference, tokens
from yamaa_docs.trace.items import all_true
from yamaa_docs.trace.members import listed, matching, own_side
from yamaa_docs.trace.observed import shown
from yamaa_docs.trace.planner import Place, operands_of, spelled
from yamaa_docs.trace.probes import stored_in
from yamaa_docs.trace.slotting import search_words
from yamaa_docs.trace.steps import Arm, Block, Operand, Part, Reach, Slot

_THEIRS = (("between", "lower"), ("between", "upper"), ("nearest", "source"))
_SOUGHT = "No record is found. Sought: "


class Found(NamedTuple):
    part: Part
    value: Callable[[int], str]


def is_search(fields: Data, place: Place) -> bool:
    source, dataset = reference(fields["variable"]).dataset, place.planner.dataset
    own = (place.inside.lookup.dataset, place.inside.lookup.paired_with) if place.inside else ()
    if source in dataset.lookups:
        return source not in (place.scope.driver, *own) and "filter" not in fields
    is_narrowed = source != place.scope.driver or "filter" in fields or "keep" in fields
    return Names(dataset, place.scope).chooses_among(source) and is_narrowed


def found(fields: Data, place: Place) -> Operand:
    return place.step(fields["variable"], *search(fields, place))


def value_of(written: Any, place: Place) -> Callable[[int], str]:
    given, is_text = place.answer(place.ask(written)), types_of(place.term(written)) == {"str"}
    return lambda number: shown(given(number), is_text)


def search(fields: Data, place: Place) -> Found:
    """A field of the one record that a lookup, a join or a choice among merged records finds."""
    planner, ref = place.planner, reference(fields["variable"])
    source, built = ref.dataset or "", planner.built
    lookup, at = planner.dataset.lookups.get(source), built.copy.sources.position(source)
    twin: Any = at
    if lookup:
        opened = searching.opened(lookup, place.at, planner.reading, source)
        term, absent, how, among = opened.search, opened.absent, lookup.fields, lookup.dataset
    else:
        picked = place.term({"source": fields})
        assert isinstance(picked, t.Picked)
        term, absent, among = picked.search, picked.absent, source
        how = {
            name: fields[name]
            for name in ("between", "filter", "order_by", "keep")
            if name in fields
        }
        if source == place.scope.driver:
            how["filter"] = all_true(how.get("filter"), f"{spelled(ref)} IS NOT NULL")
            how = {"order_by": [{"variable": at}], "keep": "first"} | how
        twin = {"source": {"variable": at} | how} if how else at
        how |= {} if source == place.scope.driver else {"key": _join_key(source, place)}
    chosen = place.ask(twin, "int")
    position, there = place.answer(chosen), place.under(f"{chosen.name} IS NOT NULL")
    taken = planner.field(source, ref.name, position, there.reader(source), there)
    refs, seen = _choosing(how, among, source if lookup else None, place)
    slots = planner.slots(refs, place)
    words = search_words(term, {} if among == SELF else slots, planner.habits, "Find ")
    deciding = [
        replace(planner.field(source, name, position, there.reader(source), there), chooses=True)
        for name in _added_fields(how)
        if name != ref.name
    ]
    lacking = () if term.is_required else search_words(term, {}, planner.habits, _SOUGHT)
    facts = source if lookup else [source, how | {"key": None}]
    arms = [
        Arm(Part(("Found",)), Part((Slot(ref.name, operand=taken),), [taken, *deciding])),
        Arm(Part(("None found",)), Part(value(absent.value)), lacking, facts, not lacking, True),
    ]

    def reach(number: int) -> Reach:
        records = [] if position(number) is None else built.records(source, position(number))
        return Reach(tuple(Block(built.table(s), (n,), ()) for s, n in records), seen(number))

    def shown_value(number: int) -> str:
        is_lacking = position(number) is None
        return plain(value(absent.value)) if is_lacking else taken.locate(number).value

    part = Part(words, operands_of(slots, ()), reach, arms, lambda n: position(n) is None, False)
    return Found(part, shown_value)


def _added_fields(how: Data) -> list[str]:
    """Those of a lookup's own that its filter or its order reads."""
    words = [
        *tokens(how.get("filter", "")),
        *(term["variable"] for term in how.get("order_by", [])),
    ]
    return [name for name in how.get("derivations", ()) if f"{how['dataset']}.{name}" in words]


def _join_key(source: str, place: Place) -> Data:
    own = f"{place.scope.driver}." * place.scope.in_template
    return {name: own + name for name in place.planner.dataset.inputs[source].key}


def _choosing(
    how: Data, among: str, lookup: str | None, place: Place
) -> tuple[list[Ref], Callable[[int], tuple[Block, ...]]]:
    """What a search reads of the current record, and of the records that it chooses among."""
    planner, built, key = place.planner, place.planner.built, key_pairs(how.get("key", []))
    fields = [*key, *(how[part][name] for part, name in _THEIRS if name in how.get(part, ()))]
    mentions = [Mention(Ref(among, name), Role.MATCH) for name in fields]
    mentions += Names(planner.dataset).in_choice(how)
    if lookup is None:
        mentions = [mention._replace(is_reduced=True) for mention in mentions]
    reads = planner.reads.resolver.behind(mentions, replace(place.scope, lookup=lookup))
    reads += planner.reads.resolver.records_of(among, place.scope) if among != SELF else []
    own, driver = stored_in(among, planner.dataset), place.scope.driver
    outer = [read for read in reads if (read.input or SELF) not in own]
    current = [Ref(driver, read.name) for read in outer if read.input == driver]
    further = listed([read for read in outer if read.input != driver], place)
    listed([read for read in reads if read.input is None], place)
    added = [derived_field(one)[0]["value"] for one in how.get("derivations", {}).values()]
    stored = {name: given for name, given in key.items() if name not in how.get("derivations", {})}
    members = matching(among, {} if any(map(has_window, added)) else stored, place)
    if among == driver and not lookup:
        members = functools.partial(built.group, template=None)

    def seen(number: int) -> tuple[Block, ...]:
        return built.blocks(among, members(number), reads) + built.columns(further)

    return [*own_side(how, place), *current], seen
