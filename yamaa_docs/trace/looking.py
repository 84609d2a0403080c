"""Plans for rules that look at other records.

The engine says which record a search chose and which pass a filter. Only which records share a
key, and which lie within bounds, is read off the values that it lists.
"""

import functools
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from yamaa_docs.prose.phrase import Name, plain, say, value
from yamaa_docs.simplify import searching
from yamaa_docs.simplify import terms as t
from yamaa_docs.simplify.knowledge import REDUCERS, types_of
from yamaa_docs.spec.analysis.names import RECORDS, Mention, Names, Role, has_window, key_pairs
from yamaa_docs.spec.analysis.resolver import Read
from yamaa_docs.spec.analysis.scopes import Placed, Stage, scope_in
from yamaa_docs.spec.model import SELF, Data, Operation, derived_field
from yamaa_docs.spec.parser import Ref, reference, tokens
from yamaa_docs.trace.items import all_true, item_test, shared_fields
from yamaa_docs.trace.observed import fields_by_source, shown
from yamaa_docs.trace.planner import Place, operands_of, spelled
from yamaa_docs.trace.probes import AT, KIND, ROW, stored_in
from yamaa_docs.trace.slotting import search_words, value_words
from yamaa_docs.trace.steps import Arm, Block, Operand, Part, Reach, Slot

# From the number of the record being derived to some records of a source, by their index.
type Members = Callable[[int], list[int]]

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


def _ours(how: Data, place: Place) -> list[Ref]:
    """The names on the current record's side of a match."""
    written = [*key_pairs(how.get("key", [])).values()]
    written += (how[part][name] for part, name in _CURRENT.items() if part in how)
    return [mention.ref for one in written for mention in place.mentions(one)]


_CURRENT = {"between": "value", "nearest": "to"}
_THEIRS = (("between", "lower"), ("between", "upper"), ("nearest", "source"))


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
    further = _listed([read for read in outer if read.input != driver], place)
    _listed([read for read in reads if read.input is None], place)
    added = [derived_field(one)[0]["value"] for one in how.get("derivations", {}).values()]
    stored = {name: given for name, given in key.items() if name not in how.get("derivations", {})}
    members = _matching(among, {} if any(map(has_window, added)) else stored, place)
    if among == driver and not lookup:
        members = functools.partial(built.group, template=None)

    def seen(number: int) -> tuple[Block, ...]:
        return built.blocks(among, members(number), reads) + built.columns(further)

    return [*_ours(how, place), *current], seen


def _listed(reads: list[Read], place: Place) -> list[Read]:
    """Have the sources of these reads listed, and the variables among them traced."""
    for source, fields in fields_by_source(reads).items():
        if source == SELF:
            place.planner.want(*fields)
        else:
            place.planner.built.survey.ask(source)
    return reads


def _matching(source: str, key: Data, place: Place) -> Members:
    built, ours = place.planner.built, [place.answer(place.ask(one)) for one in key.values()]
    if source == SELF:
        theirs = [built.copy.ask(name, "str").column for name in key]
    else:
        built.survey.ask(source)
        theirs = [built.survey.ask(source, name) for name in key]

    def members(number: int) -> list[int]:
        values = [one(number) for one in ours]
        found = [] if None in values else built.listing(source).having(theirs, values)
        if source == SELF and place.scope.in_template:
            return [i for i in found if built.rows.at(i, KIND) < built.probe(number, KIND)]
        return found

    return members


def summary(fields: Data, place: Place) -> Part:
    planner, written = place.planner, {"aggregate": fields}
    source = Names(planner.dataset, place.scope).reduced_by(fields)
    if source is None:
        return _own_records(written, fields, place, is_summary=True)
    built, mentions = planner.built, place.mentions(written)
    if place.scope.in_template:
        members: Members = functools.partial(built.group, template=place.templates[0])
    else:
        key = key_pairs(fields.get("key") or planner.dataset.inputs[source].key)
        members = _matching(source, key, place)
    tests = [_passing(source, fields.get("filter"), place), _bounded(source, fields, place)]

    def covered(number: int) -> list[int]:
        return [i for i in members(number) if all(test(number, i) for test in tests)]

    theirs = [mention for mention in mentions if mention.is_reduced]
    reads = planner.reads.resolver.behind(theirs, place.scope)
    refs = [*(m.ref for m in mentions if not m.is_reduced), *_ours(fields, place)]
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
    further = _listed([read for read in reads if read.input not in own], place)
    for name, fields in fields_by_source(values).items():
        for field in fields:
            planner.want_field(name, field)

    def reach(number: int) -> Reach:
        seen = built.blocks(source, members(number), deciding) + built.columns(further)
        return Reach(built.blocks(source, covered(number), values), seen)

    words = say(value_words(place.term(written), slots, planner.habits), _skipping(written))
    valued = [spelled(m.ref) for m in place.mentions(written) if m.role.is_direct]
    return Part(words, operands_of(slots, valued), reach)


def _skipping(written: Data) -> str:
    """A convention that the records listed below a summary would otherwise seem to break."""
    reducers = set(tokens(written.get("aggregate", {}).get("expr", "")))
    return " Missing values are skipped." * bool(
        reducers & REDUCERS - {"COUNT", "ONLY", "STR_JOIN"}
    )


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
    types |= {place.planner.dataset.inputs[source].types.get(given[end], "") for end in ends}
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
        group = functools.partial(built.group, template=None)
        return _over(
            written,
            [],
            source,
            reads,
            group,
            lambda n: [p - 1] if (p := position(n)) else [],
            place,
        )
    shared = [built.survey.ask(source, name) for name in shared_fields(place.scope)]
    passes = _passing(source, test, place)

    def members(number: int) -> list[int]:
        (_, first), *_ = built.records(driver, built.probe(number, AT))
        return built.listing(source).like(first - 1, shared)

    return _over(
        written,
        [],
        source,
        reads,
        members,
        lambda n: [i for i in members(n) if passes(n, i)],
        place,
    )


def window(node: Operation, place: Place) -> Part:
    written, planner = {node.name: node.fields}, place.planner
    if not place.inside:
        return _own_records(written, node.fields.get("window", {}), place, is_summary=False)
    # A lookup's window runs over all its records, which no copy can show one by one.
    reads = _listed(planner.reads.resolver.in_(written, place.scope), place)
    slots = planner.slots((mention.ref for mention in place.mentions(written)), place)
    words = value_words(place.term(written), {}, planner.habits)
    return Part(words, operands_of(slots), lambda _: Reach(seen=planner.built.columns(reads)))


def _own_records(written: Data, frame: Data, place: Place, is_summary: bool) -> Part:
    """A window, or a summary of the dataset's own records."""
    planner, built, everywhere = place.planner, place.planner.built, place.under("")
    mentions = [m for m in place.mentions(written) if m.ref.name.isidentifier()]
    reads = [Read(None, _field_of(mention.ref, place), mention.role) for mention in mentions]
    values = tuple(dict.fromkeys(read.name for read in reads if read.role.is_direct))
    deciding = tuple(dict.fromkeys(read.name for read in reads))
    group = [everywhere.ask(name).column for name in frame.get("group_by", [])]
    group += [KIND] * place.scope.in_template
    passes = everywhere.ask_if(frame["filter"], 1).column if "filter" in frame else AT
    donor = _donor(written, place)
    # Records that the template then leaves out count too, and they are in no output.
    is_early = place.scope.stage == Stage.BEFORE_FILTER
    further = _listed(_stored_behind(written, place), place) if is_early else []

    @functools.cache
    def of_group(first: int) -> Reach:
        members = built.rows.like(first, group)
        passing = tuple(i + 1 for i in members if built.rows.column(passes)[i] is not None)
        seen = Block(built, tuple(index + 1 for index in members), deciding)
        used = Block(built, passing, values if is_summary else ())
        return Reach((used,), (seen, *built.columns(further)))

    def reach(number: int) -> Reach:
        whole = of_group(built.rows.like(number - 1, group)[0])
        if not is_summary and built.probe(number, passes) is None:
            return Reach()
        if donor is None:
            return whole
        numbers = tuple(index + 1 for index in built.rows.having([ROW], [donor(number)]))
        return whole._replace(used=(Block(built, numbers, values),))

    own = (m.ref for m in mentions if not (m.role.is_direct and (is_summary or donor)))
    words = say(value_words(place.term(written), {}, planner.habits), _skipping(written))
    part = Part(words, operands_of(planner.slots(own, place), values), reach)
    if "filter" in frame and not is_summary:
        part.arms = [
            Arm(Part(("This record is not among those",)), Part(("missing",)), is_quiet=True)
        ]
        part.choice, part.is_ladder = lambda n: 0 if built.probe(n, passes) is None else -1, False
    return part


def _donor(written: Data, place: Place) -> Callable[[int], int | None] | None:
    """The record whose value a window takes."""
    ((name, fields),) = written.items()
    if name not in ("locf", "row_value"):
        return None
    offered = ROW
    if name == "locf":
        offered = place.under("").ask_if(f"{fields['source']} IS NOT NULL", ROW).name
    twin = {field: given for field, given in fields.items() if field != "missing"}
    return place.answer(place.ask({name: twin | {"source": offered}}, "int"))


def _field_of(ref: Ref, place: Place) -> str:
    """The field of the traced dataset that has a name's value on every record."""
    planner, name = place.planner, spelled(ref)
    if ref.dataset is None:
        planner.want(name)
        return name
    placed = [Placed({"value": name}, place.scope, tuple(filter(None, place.templates)))]
    if planner.dataset.templates and not place.scope.in_template:
        templates = planner.dataset.templates
        placed = [Placed({"value": name}, scope_in(one, Stage.LAST), (one,)) for one in templates]
    planner.variable(name, placed)
    return name


def _stored_behind(written: Data, place: Place) -> list[Read]:
    reads = place.planner.reads
    found = reads.resolver.in_(written, place.scope)
    for read in found:
        if read.input is None and read.name != RECORDS:
            found += (one for one in reads.of(read.name) if one not in found)
    return [read for read in found if read.input]
