"""Terms that choose a value: branches, flags, recodes, bands, extremes and kinds of record."""

from yamaa_docs.prose.clauses import neighbours
from yamaa_docs.prose.conditions import Group, condition, logic, worded
from yamaa_docs.prose.conventions import Convention
from yamaa_docs.prose.habits import Label
from yamaa_docs.prose.phrase import (
    Items,
    Name,
    Phrase,
    Words,
    all_of,
    bullets,
    headed,
    is_one_line,
    joined,
    one_of,
    paragraph,
    plain,
    say,
)
from yamaa_docs.prose.wording import Hold, Said, Wording
from yamaa_docs.simplify import terms as t
from yamaa_docs.simplify.knowledge import is_never_missing, types_of
from yamaa_docs.simplify.terms import MISSING, Const, Term
from yamaa_docs.spec.fields import Fields
from yamaa_docs.spec.subjects import Kind, Subject
from yamaa_docs.support.counting import counted

MOST_INLINE = 3


def case(term: t.Case, w: Wording) -> Said:
    if len(term.branches) == 1:
        return Said(_two_ways(*term.branches[0], term.otherwise, w), Hold.SENTENCES)
    tested = [(condition(test, w), w.said(result)) for test, result in term.branches]
    return Said(_ladder(tested, w.said(term.otherwise)), Hold.SENTENCES)


def _two_ways(test: Term, result: Term, otherwise: Term, w: Wording) -> Phrase:
    first = w.said(result)
    is_short = first.is_phrase and first.hold >= Hold.SUM
    *others, final = t.conjuncts(test) or [test]
    place = next((one for one in (*others, final) if _is_place(one)), None)
    if is_short and isinstance(place, t.Apply) and isinstance(place.operands[0], t.Window):
        met = say(first.words, " on ", neighbours(place.operands[0].frame, w).one("first"))
        rest = t.conjunction(*(one for one in (*others, final) if one is not place))
        is_rank = place.operands[0].operation.name == "rank"
        tied = "Records that tie on every sort key all count as first" * is_rank
        only = say("A first record gets it only if ", condition(rest, w)) if rest else None
        return paragraph(met, tied, only, say("Otherwise ", w.noun(otherwise, Hold.OPEN)))
    tested, last = condition(test, w), w.said(otherwise)
    if not (first.is_phrase and last.is_phrase):
        return _ladder([(tested, first)], last)
    if result is MISSING and otherwise is not MISSING:
        return paragraph(last.words, say("Missing if ", tested))
    if is_short or not is_one_line(tested):
        met = say(w.fitted(result, first, Hold.SUM), " if ", tested)
    else:
        met = say("If ", tested, ": ", first.words)
    return paragraph(met, say("Otherwise ", last.words))


def _is_place(test: Term) -> bool:
    return isinstance(test, t.Apply) and test.operator == t.FIRST


def _ladder(tested: list[tuple[Phrase, Said]], otherwise: Said) -> Phrase:
    items = [
        _leading_to(
            say("Else if " if index else "If ", test, None if is_one_line(test) else "then"), result
        )
        for index, (test, result) in enumerate(tested)
    ]
    return (bullets([*items, _leading_to("Otherwise", otherwise)], is_ladder=True),)


def _leading_to(heading: Words, result: Said) -> Phrase:
    """An inner choice stands a level further in, so that its "otherwise" has one reading."""
    if result.hold == Hold.SENTENCES and not isinstance(result.words[0], Items):
        return headed(heading, (bullets([result.sentences]),))
    return _after(heading, result)


def _after(heading: Words, result: Said) -> Phrase:
    return paragraph(headed(heading, result.words), *result.notes)


def flag(term: t.Flag, w: Wording) -> Said:
    test = logic(term.test, w)
    met = say(w.value(term.if_true.value), " if ", worded(test))
    if term.if_false is term.if_unknown:
        return Said(paragraph(met, say("Otherwise ", w.value(term.if_false.value))), Hold.SENTENCES)
    is_range = any(
        isinstance(p, t.Apply) and p.operator == "BETWEEN" for p in t.parts_of(term.test)
    )
    if isinstance(test, Group) or is_range:
        w.rely_on(Convention.UNKNOWN_PARTS)
    words = paragraph(
        met,
        say(w.value(term.if_false.value), " if that is false"),
        say(w.value(term.if_unknown.value), " if it is unknown for lack of a value"),
    )
    return Said(words, Hold.SENTENCES)


def recode(term: t.Recode, w: Wording) -> Said:
    unmapped, missing = term.unmapped, term.missing
    rest = {}
    if unmapped is missing:
        rest["anything else" if missing is MISSING else "anything else, or missing,"] = missing
    else:
        rest |= {"any other value": unmapped} if unmapped else {}
        rest |= {"missing": missing} if unmapped or missing is not MISSING else {}
    head = w.then(term.source, "recoded", comma=True)
    return Said(say(head.words, _table(term, rest, w)), Hold.OPEN)


def _table(term: t.Recode, rest: dict[str, Const], w: Wording) -> Phrase:
    w.rely_on(Convention.LETTER_CASE if term.ignores_case else Convention.TEXT)
    how = ", ignoring letter case" * term.ignores_case
    last = [say(f"{case} → ", w.value(result.value)) for case, result in rest.items()]
    if (name := w.habits.tables.get(term.table)) and not w.tables_in_place:
        size = counted(len(term.table), "value")
        table = say(" by table ", Name(name, Subject(Kind.CODELIST, name)))
        return joined([say(table, f" ({size}, under Codelists)", how), *last], "; ")
    olds: dict[Const, list[Phrase]] = {}
    for old, new in term.table:
        olds.setdefault(new, []).append(w.value(old))
    items = [say(joined(given, ", "), " → ", w.value(new.value)) for new, given in olds.items()]
    if len(items) <= MOST_INLINE and sum(len(plain(item)) for item in items) <= 70:
        return say(how, ": ", joined([*items, *last], "; "))
    return say(how, ":", bullets([*items, *last]))


def bands(term: t.Bands, w: Wording) -> Said:
    source, lines = w.name(term.source), list[Phrase]()
    edges = [None, *term.edges, None]
    is_settled = is_never_missing(term.source)
    for result, low, high in zip(term.results, edges, edges[1:], strict=False):
        if high:
            start = low and say(w.value(low[0].value), " < " if low[1] else " ≤ ")
            test = say(start, source, " ≤ " if high[1] else " < ", w.value(high[0].value))
        elif low:
            test = say(source, " > " if low[1] else " ≥ ", w.value(low[0].value))
        else:
            test = say(source, " is not missing")
        if result is term.missing and not is_settled:
            test, is_settled = say(test, ", or missing"), True
        lines.append(say("If ", test, ": ", w.value(result.value)))
    if not is_settled:
        lines.append(say("If ", source, " is missing: ", w.value(term.missing.value)))
    return Said((bullets(map(paragraph, lines)),), Hold.SENTENCES)


def first_of(term: t.FirstOf, w: Wording) -> Said:
    *terms, last = term.terms
    if not terms:
        return w.said(last)
    if not isinstance(last, Const):
        terms, last = [*terms, last], MISSING
    assert isinstance(last, Const)
    instead = w.value(last.value)
    if len(terms) == 1:
        what = "" if w.said(terms[0]).hold == Hold.ATOM else " that result is"
        return w.then(terms[0], "or ", instead, f" if{what} missing", comma=True)
    recodes = [one for one in terms if isinstance(one, t.Recode) and _lists_or_lacks(one)]
    if len(recodes) == len(terms) and len({one.but(source=MISSING) for one in recodes}) == 1:
        sources = all_of(w.operand(one.source) for one in recodes)
        table = _table(recodes[0], {"none of them": last}, w)
        tried = say("try ", sources, " in turn, and recode the first that has one of these values")
        return Said(say(tried, table), Hold.SENTENCES)
    listed = all_of(map(w.operand, terms))
    return Said(
        say(
            "the first non-missing of ",
            listed,
            None if last is MISSING else say(", or else ", instead),
        )
    )


def _lists_or_lacks(term: t.Recode) -> bool:
    """Whether its result is missing just when the table does not list the value."""
    is_listed = all(new is not MISSING for _, new in term.table)
    return is_listed and term.unmapped is MISSING and term.missing is MISSING


def greatest(op: Fields, w: Wording) -> Said:
    return _extreme(op, w, "largest", "latest")


def least(op: Fields, w: Wording) -> Said:
    return _extreme(op, w, "smallest", "earliest")


def _extreme(op: Fields, w: Wording, amount: str, time: str) -> Said:
    types = set().union(*map(types_of, op["sources"]))
    if "str" in types:
        w.rely_on(Convention.TEXT)
    word = time if types <= {"date", "datetime"} else amount
    listed = all_of(w.noun(one, Hold.ATOM) for one in op["sources"])
    return Said(say(f"the {word} non-missing of ", listed))


def by_template(term: t.ByTemplate, w: Wording) -> Said:
    labels = {ids: w.habits.label(ids, w.defining) for ids, _ in term.groups}
    unlabelled = [ids for ids, label in labels.items() if label is None]
    rest = max(unlabelled, key=len, default=None)
    # A few IDs say more than "other", unless they would stand beside labels from the data.
    if rest and len(rest) <= MOST_INLINE and len(unlabelled) > 1:
        rest = None
    if any(ids != rest for ids in unlabelled):
        labels = dict.fromkeys(labels)
    items = [
        _after("Other records" if ids == rest else _kind(ids, labels[ids], w), w.said(result))
        for ids, result in sorted(term.groups, key=lambda group: group[0] == rest)
    ]
    return Said((bullets(items),), Hold.SENTENCES)


def _kind(ids: tuple[str, ...], label: Label | None, w: Wording) -> Phrase:
    if label is None:
        return say(
            joined((Name(one, Subject(Kind.TEMPLATE, one)) for one in ids), ", "), " records"
        )

    def test(name: str, values: list[Const]) -> Phrase:
        verb = " is " if values[0].value in (None, "") else " = "
        return say(w.variable(name), verb, one_of(w.value(one.value) for one in values))

    return joined((test(*pair) for pair in label), " and ")
