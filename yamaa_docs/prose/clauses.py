"""Clauses that many rules share: which records are meant, and in what order."""

import contextlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from yamaa_docs.prose.conditions import Condition, grouped, logic, worded
from yamaa_docs.prose.conventions import Convention
from yamaa_docs.prose.phrase import Name, Phrase, Words, all_of, joined, say
from yamaa_docs.prose.wording import Hold, Wording
from yamaa_docs.simplify import terms as t
from yamaa_docs.simplify.knowledge import is_never_missing, types_of
from yamaa_docs.simplify.terms import Among, Term
from yamaa_docs.spec.analysis.scopes import Stage

STOPS = "stops the run"
MISSING_TOO = " (missing matches missing)"

_AMONG = {
    Among.GROUP: " of this record's group",
    Among.MERGED: " behind this record",
    Among.OCCURRENCE: " of this item-group occurrence",
    Among.EARLIER_TEMPLATES: " built by earlier templates",
    Among.DATASET: " (this one included)",
}


class Clause(NamedTuple):
    """Some records, as in "the subject's" (first) "EX record" "by EXSEQ" "where EXDOSE > 0"."""

    whose: str
    source: Phrase
    among: Words
    order: Phrase
    narrowing: Phrase

    def one(self, which: str = "") -> Phrase:
        return say(self.whose, " ", which and f"{which} ", self.source, self.among, self.rest)

    def all(self) -> Phrase:
        return say(self.whose, " ", self.source, "s", self.among, self.narrowing)

    @property
    def rest(self) -> Phrase:
        return say(self.order and say(" by ", self.order), self.narrowing)


def sort_order(keys: Iterable[t.SortKey], w: Wording) -> Phrase:
    w.rely_on(Convention.SORTING)
    return joined((_sort_key(key, w) for key in keys), ", then ")


def _sort_key(key: t.SortKey, w: Wording) -> Phrase:
    if "str" in types_of(key.term):
        w.rely_on(Convention.TEXT)
    usual = w.habits.missing_last or key.descending
    is_unusual = key.missing_last != usual and not is_never_missing(key.term)
    place = f"missing {'last' if key.missing_last else 'first'}" * is_unusual
    is_time = bool(types := types_of(key.term)) and types <= {"date", "datetime"}
    marks = joined([f"{'latest' if is_time else 'highest'} first" * key.descending, place], ", ")
    return say(w.noun(key.term, Hold.ATOM), marks and say(" (", marks, ")"))


def searched(search: t.Search, w: Wording) -> Clause:
    whose, subject = _whose(search, w)
    if search.among == Among.INPUT:
        w.rely_on(Convention.SEARCHES)
    if search.match:
        w.rely_on(Convention.MATCHING)
    if search.keep in ("first", "last"):
        w.rely_on(Convention.SORTING)
    same: dict[Phrase, list[Name]] = {}
    others = []
    for match in search.match:
        name, as_whom = _shared(match, w)
        if name is None:
            others.append(match)
        elif name not in subject or match.missing_too:
            same.setdefault(say(as_whom, MISSING_TOO * match.missing_too), []).append(Name(name))
    tests = [_equality(match) for match in (*search.pairing, *others)]
    tests += t.conjuncts(search.filter)
    with w.about(*search.records, bare=_is_closed(search.records, *tests, *search.order)):
        order = sort_order(search.order, w) if search.order else ()
        members = [logic(test, w) for test in tests]
    sharing = joined(
        (say("the same ", all_of(names), how) for how, names in same.items()), ", and "
    )
    before = ", " if len(same) > 1 else " "
    narrowing = say(sharing and say(" with ", sharing), where(members, before))
    return Clause(
        whose,
        record_of(search.records, w),
        _AMONG.get(search.among),
        order,
        say(", among those" * bool(order and narrowing), narrowing),
    )


def record_of(records: tuple[t.Record, ...], w: Wording) -> Phrase:
    sources = all_of(w.source(record.source) for record in records)
    return say(sources, " record" if len(records) == 1 else " record pair")


def where(members: list[Condition], before: str = " ") -> Phrase:
    return say(before, "where ", worded(grouped(True, members))) if members else ()


def _shared(match: t.Match, w: Wording) -> tuple[str | None, Phrase]:
    match match.theirs, match.ours:
        case t.Field(_, name), t.Field(t.Record(source, str()), own) if own == name:
            return name, say(" as that ", w.source(source), " record")
    return w.habits.shared_name(match), ()


def _equality(match: t.Match) -> Term:
    equal = t.apply("=", match.theirs, match.ours)
    both = t.apply("AND", *(t.apply("IS NULL", side) for side in (match.theirs, match.ours)))
    return t.apply("OR", equal, both) if match.missing_too else equal


def _whose(over: t.Search | t.Frame, w: Wording) -> tuple[str, tuple[str, ...]]:
    subject = w.habits.subject
    if subject and set(subject) <= set(w.habits.matched_names(over)):
        w.rely_on(Convention.SUBJECT)
        return "the subject's", subject
    return "the", ()


def _is_closed(records: tuple[t.Record, ...], *terms: Term) -> bool:
    """Whether a clause names nothing but fields of its one kind of record."""

    def is_plain(term: Term) -> bool:
        if isinstance(term, t.Field | t.On):
            return (term.record,) == records and (
                isinstance(term, t.Field) or isinstance(term.term, t.Var)
            )
        is_test = isinstance(term, t.Apply) and term.depth < 7 and term.operator not in "+-*/"
        return isinstance(term, t.Const | t.Moment) or (
            (is_test or isinstance(term, t.SortKey)) and all(map(is_plain, term.children))
        )

    return all(map(is_plain, terms))


@contextlib.contextmanager
def within(frame: t.Frame, w: Wording, bare: bool = False) -> Iterator[None]:
    """While it lasts, the words are about each record that a window or summary looks at."""
    records = frame.over if isinstance(frame.over, tuple) else ()
    is_one_subject = bool(_whose(frame, w)[1])
    with w.about(*records, bare=bare, afresh=True), w.on_each(not records, is_one_subject):
        yield


def neighbours(frame: t.Frame, w: Wording, is_summary: bool = False) -> Clause:
    """The records that a window, or a summary of this dataset's own, looks at."""
    whose, subject = _whose(frame, w)
    records = frame.over if isinstance(frame.over, tuple) else ()
    group = [one for one in frame.group if not (isinstance(one, t.Var) and one.name in subject)]
    tests = t.conjuncts(frame.filter)
    w.rely_on(Convention.NEIGHBOURS, *[Convention.GROUPS] * bool(group))
    with within(frame, w, _is_closed(records, *group, *frame.order, *tests)):
        order = sort_order(frame.order, w) if frame.order else ()
        grouping = all_of(w.noun(one, Hold.ATOM) for one in group)
        members = [logic(test, w) for test in tests]
    if records:
        w.rely_on(Convention.SEARCHES)
    is_early = frame.over == Stage.BEFORE_FILTER
    is_own = frame.over == Stage.AFTER_FILTER or (is_early and len(w.dataset.templates) > 1)
    w.rely_on(*[Convention.CANDIDATES] * is_early)
    source = record_of(records, w) if records else ("candidate " * is_early + "record",)
    narrowing = say(
        grouping and say(", " if order else " ", "within each ", grouping),
        where(members, ", among those "),
    )
    if is_summary:
        # Every record of the group gets the result, whether or not it passes the filter.
        source = (Name(w.dataset.domain), " candidate" * is_early + " record")
        missing_too = MISSING_TOO * (not all(map(is_never_missing, group)))
        narrowing = say(grouping and say(" with the same ", grouping, missing_too), where(members))
    return Clause(whose, source, " of this template" * is_own, order, narrowing)
