"""Whatever looks at other records, as terms: joins, lookups, aggregates, windows and ODM items."""

from typing import NamedTuple

from yamaa_docs.simplify import terms as t
from yamaa_docs.simplify.knowledge import OPERATORS, REDUCERS
from yamaa_docs.simplify.position import At, Reader, stored_field
from yamaa_docs.simplify.terms import MISSING, Among, Const, Term, apply
from yamaa_docs.spec.analysis.names import Names, key_pairs
from yamaa_docs.spec.analysis.scopes import Stage
from yamaa_docs.spec.fields import Fields, NoWordsError
from yamaa_docs.spec.model import SELF, Data, Lookup
from yamaa_docs.spec.parser import Apply, Node, Ref, parse, reference

_KEEP = {None: None, "first": "first", "last": "last"}
ODM_LEVELS = {"event": "StudyEventOID", "form": "FormOID", "item_group": "ItemGroupOID"}
ODM_OCCURRENCE = {
    *("StudyOID", "SubjectKey", "StudyEventOID", "StudyEventRepeatKey"),
    *("FormOID", "FormRepeatKey", "ItemGroupOID", "ItemGroupRepeatKey"),
}


class Opened(NamedTuple):
    """A lookup's search, and the place from which its fields are read."""

    search: t.Search
    inside: At
    absent: Const
    unread: tuple[str, ...]


def whole(term: Term, fields: Fields) -> Term:
    unread = tuple(fields.unread())
    return t.Unworded(unread, term) if unread else term


def source(fields: Fields, at: At, reader: Reader) -> Term:
    """A variable or field, perhaps narrowed to some of the records that could supply it."""
    ref = reference(fields["variable"])
    chooses = Names(reader.dataset, at.scope).chooses_among(ref.dataset)
    if ref.dataset and chooses and ref.dataset not in at.searching and len(fields.given) > 1:
        is_join = ref.dataset != at.scope.driver
        return (joined if is_join else _among_merged)(ref.dataset, ref.name, fields, at, reader)
    fields.covered("absent", "order_by", "keep")
    value = reader.name(ref, at)
    if "filter" not in fields:
        return value
    return t.Case(((reader.term(fields["filter"], at), value),), MISSING)


def joined(name: str, field: str, fields: Fields, at: At, reader: Reader) -> Term:
    given, record = reader.dataset.inputs[name], t.Record(name, "")
    key = {part: _own_side(part, at, reader) for part in given.key}
    is_required = fields.get("require_match") or (
        given.fields.get("require_match") and "absent" not in fields
    )
    search = _search((record,), key, fields, at, at.looking_at(record), reader)
    value = stored_field(record, field, reader.dataset)
    return t.Picked(search.but(is_required=bool(is_required)), value, Const(fields.get("absent")))


def _own_side(name: str, at: At, reader: Reader) -> str:
    """Inside a template a join matches the driver's field, which the variable may well copy."""
    if not at.scope.in_template:
        return name
    field, column = f"{at.scope.driver}.{name}", reader.dataset.columns.get(name)
    rules = (one.derivations.get(name) or (column and column.derivation) for one in at.templates)
    is_copy = name not in reader.dataset.working_columns and all(
        r == {"value": field} for r in rules
    )
    return name if is_copy else field


def _among_merged(name: str, field: str, fields: Fields, at: At, reader: Reader) -> Term:
    fields.covered("absent")
    record = t.Record(name, "")
    value = stored_field(record, field, reader.dataset)
    search = _search((record,), {}, fields, at, at.looking_at(record), reader)
    if not (search.filter or search.keep):
        return reader.name(Ref(name, field), at)
    test = t.conjunction(search.filter, t.is_present(value))
    return t.Picked(
        search.but(among=Among.MERGED, filter=test, keep=search.keep or "any"), value, MISSING
    )


def opened(lookup: Lookup, at: At, reader: Reader, search: str | None) -> Opened:
    """With no `search`, the lookup drives a template, and its record is the current one."""
    fields = Fields(lookup.fields)
    fields.covered("id", "dataset", "derivations", "verifications", "columns", "inner_join")
    records = tuple(t.Record(name, search) for name in (lookup.dataset, lookup.paired_with) if name)
    own: dict[str, Term] = {}
    inside = at.looking_at(*records).but(own=own, bare=lookup.dataset)
    key = key_pairs(fields.get("key", []))
    if lookup.paired_with:
        fields.covered("key")
        sides = (
            {name: f"{lookup.dataset}.{name}" for name in key}
            if isinstance(lookup.fields["key"], list)
            else key
        )
        pairing = _matches(lookup.paired_with, sides, inside, inside, reader)
        found = _search(records, {}, fields, at, inside, reader).but(pairing=pairing)
        inside = inside.but(bare=None)
    for name, written in lookup.derivations.items():
        own[name] = reader.typed(written, inside.but(own=dict(own)))
    if not lookup.paired_with:
        found = _search(records, key, fields, at, inside, reader)
    if lookup.dataset == SELF:
        found = found.but(among=Among.EARLIER_TEMPLATES if at.scope.in_template else Among.DATASET)
    found = found.but(is_required=bool(fields.get("require_match")))
    absent = Const(fields.get("absent"))
    return Opened(found, inside, absent, tuple(fields.unread()))


def _search(
    records: tuple[t.Record, ...], key: Data, fields: Fields, at: At, inside: At, reader: Reader
) -> t.Search:
    name, tests, nearest = records[0].source, list[Term](), None
    if "between" in fields:
        bounds = fields.part("between")
        value = reader.name(reference(bounds["value"]), at)
        for bound, sign in (("lower", "<="), ("upper", ">=")):
            if bound in bounds:
                tests.append(apply(sign, reader.name(Ref(name, bounds[bound]), inside), value))
    if "filter" in fields:
        tests.append(reader.term(fields["filter"], inside))
    if "nearest" in fields:
        part = fields.part("nearest")
        date = reader.name(Ref(name, part["source"]), inside)
        nearest = t.op("nearest", date=date, to=reader.term(part["to"], at), unit=part["unit"])
    return t.Search(
        records,
        match=_matches(name, key, at, inside, reader),
        filter=t.conjunction(*tests),
        order=sort_keys(fields, inside, reader),
        keep="nearest" if nearest else fields.choice("keep", _KEEP),
        nearest=nearest,
    )


def _matches(name: str, key: Data, at: At, inside: At, reader: Reader) -> tuple[t.Match, ...]:
    return tuple(
        t.Match(reader.name(Ref(name, field), inside), reader.term(written, at))
        for field, written in key.items()
    )


def sort_keys(fields: Fields, at: At, reader: Reader) -> tuple[t.SortKey, ...]:
    def key(term: Fields) -> t.SortKey:
        descending = term.choice("direction", {"asc": False, "desc": True}, "asc")
        last = term.choice("nulls", {None: descending, "first": False, "last": True})
        return t.SortKey(reader.sort_key(reference(term["variable"]), at), descending, last)

    return tuple(map(key, fields.parts("order_by")))


def frame(fields: Fields, at: At, reader: Reader) -> tuple[t.Frame, At]:
    """The records that look at each other, and the place from which their values are read."""
    over: Stage | tuple[t.Record, ...] = at.scope.stage
    if at.searching:
        last = [*at.searching.values()][-1]
        over = tuple(record for record in at.searching.values() if record.search == last.search)
    elif not at.scope.in_template:
        over, at = Stage.LAST, reader.seen_from(at)
    elif at.scope.stage == Stage.AFTER_FILTER and len(reader.dataset.templates) == 1:
        over = Stage.LAST
    group = tuple(reader.name(reference(name), at) for name in fields.get("group_by", []))
    test = reader.term(fields["filter"], at) if "filter" in fields else None
    return t.Frame(over, group, sort_keys(fields, at, reader), test), at


def aggregate(fields: Fields, at: At, reader: Reader) -> Term:
    reduced = Names(reader.dataset, at.scope).reduced_by(dict(fields.given))
    over: t.Search | t.Frame
    if reduced is None:
        over, inside = frame(fields, at, reader)
    else:
        over, inside = _reduced(reduced, fields, at, reader)
    own = dict(inside.own) if reduced in reader.dataset.lookups else {}
    for name, written in fields.get("derivations", {}).items():
        own[name] = reader.typed(written, inside.but(own=dict(own)))
    inside = inside.but(own=own)
    named = ("distinct", "quantile", "separator")
    options = t.op("options", **{name: fields[name] for name in named if name in fields})
    # Outside a reducer stands only what all the records share with the current one.
    shared = {m.theirs: m.ours for m in over.match} if isinstance(over, t.Search) else {}

    def outer(node: Node) -> Term:
        match node:
            case Apply("COUNT", (Ref(_, "*"),)):
                return t.Summary(over, apply("COUNT"), options)
            case Apply(name, (operand,)) if name in REDUCERS:
                return t.Summary(over, apply(name, reader.term(operand, inside)), options)
            case Apply(name, operands) if name in OPERATORS:
                return apply(name, *map(outer, operands))
        return shared.get(reader.term(node, inside)) or reader.term(node, at)

    return outer(parse(fields["expr"]))


def _reduced(name: str, fields: Fields, at: At, reader: Reader) -> tuple[t.Search, At]:
    fields.covered("group_by")
    dataset, supply = reader.dataset, None
    if lookup := dataset.lookups.get(name):
        supply, inside, _, _ = opened(lookup, at, reader, name)
        records = supply.records
        inside = inside.but(searching={**inside.searching, name: records[0]}, bare=None)
    else:
        records = (t.Record(name, ""),)
        inside = at.looking_at(*records)
    if at.scope.in_template:
        return _search(records, {}, fields, at, inside, reader).but(among=Among.GROUP), inside
    key = key_pairs(fields.get("key") or (dataset.inputs[name].key if not supply else []))
    search = _search((t.Record(name, ""),), key, fields, at, inside, reader).but(records=records)
    if supply:
        test = t.conjunction(supply.filter, search.filter)
        search = search.but(pairing=supply.pairing, filter=test)
    return search, inside


def odm(fields: Fields, at: At, reader: Reader) -> Term:
    item, dataset = reference(fields["item"]), reader.dataset
    name = item.dataset or at.scope.driver
    lookup = dataset.lookups.get(name)
    record = t.Record(lookup.dataset if lookup else name, "")
    if record.source not in dataset.inputs:
        raise NoWordsError(name)

    def field(title: str) -> Term:
        return stored_field(record, title, dataset)

    tests: list[Term] = [apply("=", field("ItemOID"), Const(item.name))]
    tests += (
        apply("IN", field(level), *map(Const, fields[given]))
        for given, level in ODM_LEVELS.items()
        if given in fields
    )
    if "filter" in fields:
        tests.append(reader.term(fields["filter"], at.but(searching={name: record})))
    search = t.Search((record,), Among.OCCURRENCE, filter=t.conjunction(*tests))
    grouping = [reference(one).name for one in at.scope.group_by]
    shared = [one for one in grouping if one in ODM_OCCURRENCE]
    if at.scope.stage == Stage.MERGED:
        search = search.but(among=Among.MERGED)
    elif grouping and set(shared) != ODM_OCCURRENCE:
        match = (t.Match(field(one), reader.name(Ref(name, one), at), True) for one in shared)
        search = search.but(among=Among.INPUT, match=tuple(match))
    return t.Picked(search, field("Value"), MISSING)
