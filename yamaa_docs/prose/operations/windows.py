"""Terms that look along a sorted group of records."""

from collections.abc import Callable

from yamaa_docs.prose.clauses import Clause, neighbours, within
from yamaa_docs.prose.conditions import condition
from yamaa_docs.prose.conventions import Convention
from yamaa_docs.prose.phrase import Phrase, is_one_line, paragraph, say
from yamaa_docs.prose.wording import Hold, Said, Wording
from yamaa_docs.simplify import terms as t
from yamaa_docs.spec.fields import Fields
from yamaa_docs.support.counting import counted

_TIES = {
    "competition": "Tied records share a rank, and the following ranks are skipped (1, 1, 3)",
    "dense": "Tied records share a rank, and no rank is skipped (1, 1, 2)",
}


def window(term: t.Window, w: Wording) -> Said:
    fields, clause = Fields(term.operation.fields), neighbours(term.frame, w)
    with within(term.frame, w):
        said = WINDOWS[term.operation.name](fields, clause, w)
    return said.noting(*map(w.unworded, fields.unread()))


def is_first(term: t.Window, w: Wording) -> Said:
    which = "first (or tied first)" if term.operation.name == "rank" else "first"
    return Said(say("this is ", neighbours(term.frame, w).one(which)), Hold.OPEN)


def _among(clause: Clause) -> Phrase:
    return say(clause._replace(narrowing=()).all(), clause.rest)


def row_number(op: Fields, clause: Clause, w: Wording) -> Said:
    return Said(say("the position, from 1, among ", _among(clause)), Hold.OPEN)


def rank(op: Fields, clause: Clause, w: Wording) -> Said:
    said = Said(say("the rank, from 1, among ", _among(clause)), Hold.OPEN)
    return said.noting(op.choice("method", _TIES))


def row_value(op: Fields, clause: Clause, w: Wording) -> Said:
    steps, is_back = abs(op["offset"]), op["offset"] < 0
    source = w.noun(op["source"], Hold.ATOM)
    if steps == 1:
        return Said(say(source, " of ", clause.one("previous" if is_back else "next")), Hold.OPEN)
    away = f" {counted(steps, 'place')} {'earlier' if is_back else 'later'}"
    return Said(
        say(source, " of ", clause._replace(among=say(clause.among, away)).one()), Hold.OPEN
    )


def locf(op: Fields, clause: Clause, w: Wording) -> Said:
    source, test = op["source"], say()
    match source:
        # Only some records offer a value, as with a baseline; the others still receive one.
        case t.Case(((own, value),), t.Const(None)) if not w.is_shared(source):
            source, test = value, condition(own, w)
    until = op.choice("include_current", {True: "up to and including", False: "before"})
    last = say("the last non-missing ", w.noun(source, Hold.ATOM))
    records = say("among ", _among(clause._replace(among=say(clause.among, f" {until} this one"))))
    if test and is_one_line(test):
        return Said(say(last, " from a record where ", test, ", looking ", records), Hold.OPEN)
    only = test and say("A record supplies a value only if ", test)
    return Said(say(last, " ", records), Hold.OPEN).noting(only)


def baseline_flag(op: Fields, clause: Clause, w: Wording) -> Said:
    w.rely_on(Convention.UNKNOWN, Convention.SORTING)
    date, sign = w.name(op["date"]), op.choice("inclusive", {True: " ≤ ", False: " < "})
    last = clause._replace(order=clause.order or date).one("last")
    eligible = say(
        w.operand(op["source"]), " is not missing and ", date, sign, w.operand(op["reference"])
    )
    words = paragraph(
        say(w.value("Y"), " on ", last),
        say("Only a record where ", eligible, " counts"),
        "Otherwise missing",
    )
    return Said(words, Hold.SENTENCES)


WINDOWS: dict[str, Callable[[Fields, Clause, Wording], Said]] = {
    "baseline_flag": baseline_flag,
    "locf": locf,
    "rank": rank,
    "row_number": row_number,
    "row_value": row_value,
}
