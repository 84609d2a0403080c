"""Values from other records: the one that a search finds, an ODM item, or a summary of many."""

from yamaa_docs.prose.clauses import Clause, neighbours, searched, sort_order, within
from yamaa_docs.prose.conventions import Convention
from yamaa_docs.prose.operations.dates import unit_words
from yamaa_docs.prose.phrase import Name, Phrase, Words, bullets, headed, number, paragraph, say
from yamaa_docs.prose.wording import Hold, Said, Wording
from yamaa_docs.simplify import terms as t
from yamaa_docs.simplify.knowledge import types_of
from yamaa_docs.simplify.terms import MISSING, Among, Apply, Const, Term
from yamaa_docs.spec.fields import Fields, chosen

REDUCERS = {
    "SUM": "the sum of ",
    "MEAN": "the mean of ",
    "MIN": "the smallest ",
    "MAX": "the largest ",
    "COUNT": "the number of non-missing values of ",
    "ONLY": "the sole ",
    "MEDIAN": "the median of ",
    "Q1": "the first quartile of ",
    "Q3": "the third quartile of ",
    "QUANTILE": "the quantile of ",
    "STDDEV": "the sample standard deviation (divisor n - 1) of ",
    "VARIANCE": "the sample variance (divisor n - 1) of ",
    "GEOMEAN": "the geometric mean of ",
    "STR_JOIN": "the non-missing values of ",
}
_IN_TIME = {"MIN": "the earliest ", "MAX": "the latest "}


def picked(term: t.Picked, w: Wording) -> Said:
    said = _item(term, w) or _field_of_found(term, w)
    if term.absent is MISSING:
        return said
    if said.hold == Hold.SENTENCES:
        return said.noting(say("With no record found, the result is ", w.value(term.absent.value)))
    instead = say(", or ", w.value(term.absent.value), " if there is no such record")
    return said._replace(words=say(said.words, instead), hold=Hold.OPEN)


def _field_of_found(term: t.Picked, w: Wording) -> Said:
    search, value = term.search, term.value
    is_plain = not (search.filter or search.keep) and search.among == Among.INPUT
    names = w.habits.matched_names(search)
    is_subjects = (
        is_plain and len(names) == len(search.match) and set(names) == set(w.habits.subject)
    )
    if isinstance(value, t.Window) and not (w.is_shared(value) or w.is_shared(search)):
        found = found_record(search, w)
        with w.about(*search.records):
            said = w.spelled(value)
        taken = paragraph(say("From that record, take ", said.words), *said.notes)
        return Said(say("find ", found.words), Hold.SENTENCES, found.notes).noting(taken)
    with w.about(*search.records, bare=isinstance(value, t.On)):
        name = w.noun(value, Hold.ATOM)
    if is_subjects and names and isinstance(value, t.Field):
        return Said(say(searched(search, w).whose, " ", name), Hold.ATOM)
    if not w.is_shared(search):
        found = found_record(search, w)
        return found._replace(words=say(name, " of ", found.words))
    match value:
        case t.Field(_, field) | t.On(_, t.Var(field)):
            return Said(w.letter(search, ending=f".{field}"), Hold.ATOM)
    return Said(say(name, " of ", w.letter(search)))


def found_record(search: t.Search, w: Wording) -> Said:
    clause = searched(search, w)
    if search.nearest is None:
        which = search.keep if search.keep in ("first", "last") else ""
        if search.keep == "any":
            clause = clause._replace(whose="any")
        return Said(clause.one(which), Hold.OPEN)
    return Said(clause.one("nearest"), Hold.OPEN).noting(*nearest_notes(search, w))


def record_set(term: t.RecordSet, w: Wording) -> Said:
    with w.about(*term.search.records, afresh=True):
        added = bullets(headed(Name(name), w.said(one).sentences) for name, one in term.added)
    fields = say(", each with:", added) if term.added else None
    return Said(say(searched(term.search, w).all(), fields), Hold.SENTENCES)


def nearest_notes(search: t.Search, w: Wording) -> list[Words]:
    nearest = search.nearest.fields if search.nearest else {}
    with w.about(*search.records):
        date, to = w.name(nearest["date"]), w.operand(nearest["to"])
    unit = unit_words(nearest["unit"], types_of(nearest["date"]) == {"datetime"}, w)
    return [
        say("The nearest has the fewest ", unit, " between ", date, " and ", to),
        say("Ties go to the earlier ", date, ", then to the record stored first"),
        "If either is missing, the record is not taken",
    ]


def _without_item(search: t.Search) -> tuple[Const, t.Search] | None:
    """The ODM item that a search is for, and the rest of that search."""
    parts = t.conjuncts(search.filter)
    for part in parts:
        match part:
            case Apply("=", (t.Field(record, "ItemOID"), Const(str()) as item)):
                if (record,) == search.records and search.nearest is None:
                    rest = t.conjunction(*(other for other in parts if other is not part))
                    return item, search.but(filter=rest)
    return None


def _item(term: t.Picked, w: Wording) -> Said | None:
    found, value = _without_item(term.search), term.value
    if not (found and isinstance(value, t.Field) and value.name == "Value"):
        return None
    item, search = found
    parts, present = t.conjuncts(search.filter), t.is_present(value)
    if search.keep and present not in parts:
        return None
    w.rely_on(Convention.ODM)
    rest = t.conjunction(*(part for part in parts if part is not present or not search.keep))
    clause = searched(search.but(filter=rest), w)
    source = None if w.habits.has_one_odm_file else say(w.source(value.record.source), " ")
    named = say(source, "item ", w.value(item.value))
    if search.keep in ("first", "last"):
        named = say(f"{search.keep} non-missing value of ", named)
    if search.among == Among.OCCURRENCE:
        w.rely_on(Convention.ODM_OCCURRENCE)
        clause = clause._replace(among=None)
    is_bare = clause.whose == "the" and not (search.keep or clause.among or clause.rest)
    whole = named if is_bare else say(clause.whose, " ", named, clause.among, clause.rest)
    if is_bare and search.among == Among.INPUT:
        return Said(say(named, " of the whole input"))
    return Said(whole, Hold.OPEN if clause.rest else Hold.ATOM if is_bare else Hold.WORDS)


def exists(search: t.Search, quantity: str, w: Wording) -> Said:
    clause = searched(search, w)
    opening = "there is" if clause.whose == "the" else "the subject has"
    return Said(clause._replace(whose=f"{opening} {quantity}").one(), Hold.OPEN)


def summary(term: t.Summary, w: Wording) -> Said:
    over, reducer, options = term.over, term.value.operator, Fields(term.options.fields)
    clause = _reduced(over, w)
    if reducer != "ONLY":
        w.rely_on(Convention.SUMMARIES)
    can_be_empty = over.filter or (isinstance(over, t.Search) and over.among != Among.GROUP)
    if not term.value.operands:
        options.covered("distinct")
        counted = clause._replace(whose=f"the number of {clause.whose}".removesuffix(" the"))
        count = Said(counted.all(), Hold.OPEN)
        return count.noting("Missing, not 0, if there are none" if can_be_empty else None)
    (value,) = term.value.operands
    least = Hold.SUM if reducer in ("SUM", "MEAN") else Hold.ATOM
    with w.about(*over.records) if isinstance(over, t.Search) else within(over, w):
        opening = say(_reducer(reducer, value, options, w), w.noun(value, least))
    said = Said(
        say(opening, " over " if reducer in ("SUM", "MEAN") else " among ", clause.all()), Hold.OPEN
    )
    return said.noting(
        _joining(over, options, w) if reducer == "STR_JOIN" else None,
        "Missing, not 0, if there are no such records"
        if reducer == "COUNT" and can_be_empty
        else None,
        "A single value gives missing" if reducer in ("STDDEV", "VARIANCE") else None,
    )


def _reduced(over: t.Search | t.Frame, w: Wording) -> Clause:
    if isinstance(over, t.Search):
        return searched(over.but(order=()), w)
    return neighbours(over.but(order=()), w, is_summary=True)


def _reducer(reducer: str, value: Term, options: Fields, w: Wording) -> str:
    types = types_of(value)
    if reducer in ("Q1", "Q3", "QUANTILE"):
        w.rely_on(Convention.QUANTILES)
    if reducer == "QUANTILE":
        return f"the p = {number(options['quantile'])} quantile of "
    if reducer == "COUNT" and options.get("distinct"):
        return "the number of different non-missing values of "
    if reducer in _IN_TIME and "str" in types:
        w.rely_on(Convention.TEXT)
    is_time = bool(types) and types <= {"date", "datetime"}
    return _IN_TIME[reducer] if is_time and reducer in _IN_TIME else chosen(reducer, REDUCERS)


def _joining(over: t.Search | t.Frame, options: Fields, w: Wording) -> Phrase:
    w.rely_on(Convention.AS_TEXT, Convention.SORTING)
    with w.about(*(over.records if isinstance(over, t.Search) else ())):
        order: Words = say(", sorted by ", sort_order(over.order, w)) if over.order else None
    return say(
        "Join them as text",
        order,
        ", with ",
        w.value(options["separator"]),
        " between them",
        ", leaving out a value that has already been written" if options.get("distinct") else None,
    )
