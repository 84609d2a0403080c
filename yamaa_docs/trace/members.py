"""What the plans for rules that look at other records share.

The engine says which record a search chose and which pass a filter. Only which records share a
key, and which lie within bounds, is read off the values that it lists.
"""

from collections.abc import Callable

from yamaa_docs.simplify.knowledge import REDUCERS
from yamaa_docs.spec.analysis.names import key_pairs
from yamaa_docs.spec.analysis.resolver import Read
from yamaa_docs.spec.model import SELF, Data
from yamaa_docs.spec.parser import Ref, tokens
from yamaa_docs.trace.observed import fields_by_source
from yamaa_docs.trace.planner import Place
from yamaa_docs.trace.probes import KIND

# From the number of the record being derived to some records of a source, by their index.
type Members = Callable[[int], list[int]]

_CURRENT = {"between": "value", "nearest": "to"}


def own_side(how: Data, place: Place) -> list[Ref]:
    """The names on the current record's side of a match."""
    written = [*key_pairs(how.get("key", [])).values()]
    written += (how[part][name] for part, name in _CURRENT.items() if part in how)
    return [mention.ref for one in written for mention in place.mentions(one)]


def listed(reads: list[Read], place: Place) -> list[Read]:
    """Have the sources of these reads listed, and the variables among them traced."""
    for source, fields in fields_by_source(reads).items():
        if source == SELF:
            place.planner.want(*fields)
        else:
            place.planner.built.survey.ask(source)
    return reads


def matching(source: str, key: Data, place: Place) -> Members:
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


def skipping(written: Data) -> str:
    """A convention that the records listed below a summary would otherwise seem to break."""
    reducers = set(tokens(written.get("aggregate", {}).get("expr", "")))
    return " Missing values are skipped." * bool(
        reducers & REDUCERS - {"COUNT", "ONLY", "STR_JOIN"}
    )
