"""An author's method that stayed as it was when its rule changed."""

import functools
from collections.abc import Iterator, Sequence

from yamaa_docs.history.differences import Change, compare
from yamaa_docs.history.reach import Reach
from yamaa_docs.points.methods import method_of
from yamaa_docs.points.point import Point
from yamaa_docs.prose.changes import Described
from yamaa_docs.prose.phrase import say
from yamaa_docs.simplify import terms as t
from yamaa_docs.simplify.simplified import simplified
from yamaa_docs.simplify.terms import Term
from yamaa_docs.spec.model import Dataset
from yamaa_docs.spec.subjects import Kind, Subject

STALE = "The rule has changed, but the author's method has not. Does the method still hold?"


def stale_methods(now: Dataset, earlier: Sequence[Dataset]) -> Iterator[Point]:
    """`earlier` is newest first. A rule is compared with the one its method was written for."""
    altered = functools.cache(lambda then: _altered(then, now))
    for column in now.output_columns:
        name, method, first = column.name, method_of(column), None
        for then in earlier if method else ():
            if name in then.working_columns or method_of(then.columns.get(name)) != method:
                break
            first = then
        if first and name in altered(first) and _meaning(first, name) is not _meaning(now, name):
            yield Point("method-stale", (name,), None, say(STALE))


def stale_changes(before: Dataset, after: Dataset) -> Iterator[Described]:
    """The same, as lines of a change report."""
    for point in stale_methods(after, [before]):
        (name,) = point.names
        change = Change(Subject(Kind.VARIABLE, name), "submission.method", "unchanged")
        method = say(method_of(after.columns[name]))
        yield Described(change, name, "method", method, point.words, [])


def _altered(before: Dataset, after: Dataset) -> set[str]:
    reach = Reach(before, after)
    return {name for change in compare(before, after) for name in reach.of(change)}


def _meaning(dataset: Dataset, name: str) -> Term:
    """In simplest terms and without its lookups' names, so that respelling it changes nothing."""

    @functools.cache
    def nameless(term: Term) -> Term:
        if isinstance(term, t.Record):
            return term.but(search=term.search and "")
        return term.mapped(nameless) if term.children else term

    return nameless(simplified(dataset).rule(name))
