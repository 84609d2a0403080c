"""Named lookups: what they search, how they match, and which record they keep."""

from typing import NamedTuple

from yamaa_docs.prose.clauses import STOPS, kept, key_tests
from yamaa_docs.prose.conditions import condition, grouped, worded
from yamaa_docs.prose.conventions import Convention
from yamaa_docs.prose.derivations import join_notes, typed_field
from yamaa_docs.prose.expressions import operand
from yamaa_docs.prose.operations.dates import CALENDAR_UNITS, ELAPSED
from yamaa_docs.prose.phrase import (
    Name,
    Phrase,
    all_of,
    bullets,
    one_of,
    paragraph,
    say,
    sentence,
    stacked,
)
from yamaa_docs.prose.variables import Prose, template_names
from yamaa_docs.prose.wording import Wording
from yamaa_docs.spec.analysis.names import Names, key_pairs
from yamaa_docs.spec.analysis.scopes import Scope
from yamaa_docs.spec.analysis.types import UNKNOWN
from yamaa_docs.spec.fields import Fields, NoWordsError, as_written
from yamaa_docs.spec.model import SELF, Lookup, Operation, expression
from yamaa_docs.spec.parser import Ref
from yamaa_docs.spec.subjects import Kind, Subject

LOOKUP_PARTS = ("Dataset", "Match", "Added fields", "Filter", "Record kept", "If there is none")


class LookupWords(NamedTuple):
    dataset: Phrase
    match: Phrase
    added_fields: Phrase
    filter: Phrase
    record_kept: Phrase
    if_none: Phrase


def lookup_words(lookup: Lookup, prose: Prose) -> LookupWords:
    try:
        return _lookup_words(lookup, prose)
    except NoWordsError:
        written = prose.at(Subject(Kind.LOOKUP, lookup.id)).unworded(as_written(lookup.fields))
        return LookupWords(written, (), (), (), (), ())


def _lookup_words(lookup: Lookup, prose: Prose) -> LookupWords:
    fields, subject = Fields(lookup.fields), Subject(Kind.LOOKUP, lookup.id)
    fields.covered("id", "dataset", "derivations", "verifications")
    inside = prose.at(subject, Scope(prose.dataset.base, lookup=lookup.id))
    current = _current_side(lookup, prose.at(subject))
    dataset = _searched(lookup, fields, current)
    added = _added_fields(lookup, inside)
    test: Phrase = ("No filter.",)
    if "filter" in fields:
        testing = inside.but(joins={})
        test = paragraph(condition(fields["filter"], testing), *join_notes(testing))
    passing = " that passes the filter" * ("filter" in fields)
    if lookup.paired_with:
        match = _pairing(lookup, lookup.paired_with, fields, inside)
        order = say(
            current.source(lookup.dataset), ", then of ", current.source(fields["inner_join"])
        )
        chosen = sentence(f"Every pair{passing}, in the order of ", order)
        if_none: Phrase = ("A record of either side with no partner is left out.",)
    elif "key" not in fields:
        match, if_none = ("No key: it is a source of records, not a search.",), ()
        chosen = (f"Every record{passing}, in stored order.",)
    else:
        current.rely_on(Convention.LOOKUPS)
        if lookup.dataset != SELF:
            current.rely_on(Convention.WHOLE_INPUT)
        match = _match(lookup, fields, current, inside)
        chosen, if_none = _choice(fields, current, inside), _if_none(fields, current)
    return LookupWords(current.whole(dataset, fields), match, added, test, chosen, if_none)


def _searched(lookup: Lookup, fields: Fields, w: Wording) -> Phrase:
    if lookup.dataset == SELF:
        searched = paragraph("This dataset's own records", *_own_records_seen(lookup, w))
    elif lookup.paired_with:
        searched = say("Pairs of ", w.source(lookup.dataset), " and ", w.source(lookup.paired_with))
    else:
        searched = say(w.source(lookup.dataset))
    if "columns" not in fields:
        return searched
    return paragraph(searched, say("Only ", all_of(map(Name, fields["columns"])), " may be read"))


def _own_records_seen(lookup: Lookup, w: Wording) -> list[Phrase]:
    """A rule that runs inside a template cannot see the records that are still to be built."""
    reads, seen = w.ledger.reads, {True: list[Phrase](), False: list[Phrase]()}
    for kind, name in reads.users[Subject(Kind.LOOKUP, lookup.id)]:
        if kind == Kind.TEMPLATE:
            seen[True].append(say("the condition of ", Name(name, Subject(Kind.TEMPLATE, name))))
        for placed in reads.placed(name) if kind == Kind.VARIABLE else ():
            mentions = Names(w.dataset, placed.scope).in_(placed.derivation["value"])
            if any(ref.dataset == lookup.id for ref, _, _ in mentions):
                is_all = len(placed.templates) == len(w.dataset.templates)
                where = None if is_all else say(" in ", template_names(list(placed.templates)))
                seen[placed.scope.in_template].append(say(w.variable(name), where))
    which = {True: "only those of earlier templates", False: "all, the current one included"}
    return [say("For ", all_of(users), ": ", which[key]) for key, users in seen.items() if users]


def _added_fields(lookup: Lookup, w: Wording) -> Phrase:
    if not lookup.derivations:
        return ()
    items = (
        say(w.name(Ref(None, name)), ": ", typed_field(written, w))
        for name, written in lookup.derivations.items()
    )
    if lookup.paired_with:
        return say("After any filter, each pair keeps only these fields:", bullets(items))
    example = w.field(lookup.id, next(iter(lookup.derivations)))
    outside = say("Outside this lookup they carry its name, as in ", example, ".")
    return say("For each record, before the filter:", bullets(items), outside)


def _match(lookup: Lookup, fields: Fields, current: Wording, inside: Wording) -> Phrase:
    same, tests = key_tests(lookup.dataset, key_pairs(fields["key"]), fields, current, inside)
    readers = _readers(lookup, current)
    theirs = one_of(
        say("the ", current.source(reader.dataset), " record of lookup ", current.source(reader.id))
        for reader in readers
    )
    is_only_theirs = bool(readers) and len(readers) == len(
        current.ledger.reads.users[Subject(Kind.LOOKUP, lookup.id)]
    )
    whose = theirs if is_only_theirs and not tests else say("this record")
    shared = [say("the same ", same, " as ", whose)] if same else []
    note = say("For ", theirs, ', "this record" is that one, and a name without a prefix its field')
    is_noted = readers and whose != theirs
    return paragraph(worded(grouped(True, [*shared, *tests])), note if is_noted else None)


def _readers(lookup: Lookup, w: Wording) -> list[Lookup]:
    users = w.ledger.reads.users[Subject(Kind.LOOKUP, lookup.id)]
    return [
        other for other in w.dataset.lookups.values() if Subject(Kind.LOOKUP, other.id) in users
    ]


def _current_side(lookup: Lookup, w: Wording) -> Wording:
    """A lookup that only other lookups read matches their fields, which need not be variables."""
    readers = _readers(lookup, w)
    if not readers or len(readers) < len(w.ledger.reads.users[Subject(Kind.LOOKUP, lookup.id)]):
        return w
    named = Names(w.dataset).in_match(lookup.fields, lookup.id)
    return w.but(own={ref.name: UNKNOWN for ref, _, _ in named if ref.dataset is None})


def _pairing(lookup: Lookup, right: str, fields: Fields, w: Wording) -> Phrase:
    key = fields["key"]
    key = key if isinstance(key, dict) else {name: f"{lookup.dataset}.{name}" for name in key}
    return sentence(worded(grouped(True, key_tests(right, key, fields, w, w)[1])))


def _choice(fields: Fields, current: Wording, inside: Wording) -> Phrase:
    if "keep" in fields:
        return sentence(kept(fields, inside))
    if "nearest" not in fields:
        return paragraph("The only one", f"Finding several {STOPS}, even if they are identical")
    nearest = fields.part("nearest")
    date, target = inside.name(Ref(None, nearest["source"])), expression(nearest["to"])
    if isinstance(target, Operation):
        to = say("this value:", bullets([current.derive(nearest["to"], current)]))
    else:
        to = operand(target, current.but(marks_current=fields["dataset"]))
    is_datetime = inside.types.of_name(Ref(None, nearest["source"])) == {"datetime"}
    if is_datetime or nearest["unit"] not in CALENDAR_UNITS:
        unit, note = f"{nearest.choice('unit', ELAPSED)} (not rounded)", None
    else:
        unit, note = nearest.choice("unit", CALENDAR_UNITS)
    return paragraph(
        say("The one whose ", date, f" is nearest, in {unit} before or after, to ", to),
        note,
        say("Ties go to the earlier ", date, ", then to the record stored first"),
        say(
            "A record with ", date, " missing is never kept. Nothing is nearest to a missing value"
        ),
    )


def _if_none(fields: Fields, w: Wording) -> Phrase:
    absent = fields.get("absent")
    if fields.get("require_match"):
        return sentence(f"That {STOPS}")
    return sentence("Every field read through the lookup is ", w.value(absent))


def lookup_paragraph(lookup: Lookup, prose: Prose) -> Phrase:
    """The whole lookup in one cell."""
    parts = zip(LOOKUP_PARTS, lookup_words(lookup, prose), strict=True)
    return stacked(say(f"{title}: ", words) for title, words in parts if words)
