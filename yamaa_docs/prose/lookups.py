"""Named lookups as they are written, for the programmer's appendix."""

from typing import NamedTuple

from yamaa_docs.prose.clauses import STOPS, record_of, searched, sort_order
from yamaa_docs.prose.conditions import condition
from yamaa_docs.prose.operations.searches import nearest_notes
from yamaa_docs.prose.phrase import Name, Phrase, all_of, bullets, paragraph, say, sentence, stacked
from yamaa_docs.prose.wording import Wording
from yamaa_docs.simplify import terms as t
from yamaa_docs.simplify.searching import Opened
from yamaa_docs.spec.fields import NoWordsError, as_written
from yamaa_docs.spec.model import SELF, Lookup

LOOKUP_PARTS = ("Dataset", "Match", "Added fields", "Filter", "Record kept", "If there is none")


class LookupWords(NamedTuple):
    dataset: Phrase
    match: Phrase = ()
    added_fields: Phrase = ()
    filter: Phrase = ()
    record_kept: Phrase = ()
    if_none: Phrase = ()

    @property
    def whole(self) -> Phrase:
        parts = zip(LOOKUP_PARTS, self, strict=True)
        return stacked(say(f"{title}: ", words) for title, words in parts if words)


def lookup_words(lookup: Lookup, w: Wording) -> LookupWords:
    try:
        opened = w.habits.simplified.written.by_itself(lookup)
        search = opened.search
        with w.about(*opened.inside.searching.values()):
            return LookupWords(
                _searched(lookup, opened, w),
                w.cell(lambda: _match(search, w)),
                w.cell(lambda: _added_fields(opened, w)),
                w.cell(lambda: sentence(condition(search.filter, w)) if search.filter else None),
                w.cell(lambda: _kept(lookup, search, w)),
                _if_none(lookup, opened, w),
            )
    except NoWordsError:
        return LookupWords(w.unworded(as_written(lookup.fields)))


def _searched(lookup: Lookup, opened: Opened, w: Wording) -> Phrase:
    source = say("Each ", record_of(opened.search.records, w)) if lookup.paired_with else None
    if lookup.dataset == SELF:
        source = say("This dataset's own records; each rule says which of them it sees")
    readable = all_of(map(Name, lookup.fields.get("columns", [])))
    rest = [readable and say("Only ", readable, " may be read"), *map(w.unworded, opened.unread)]
    name = source or say(w.source(lookup.dataset))
    return paragraph(name, *rest) if source or any(rest) else name


def _match(search: t.Search, w: Wording) -> Phrase:
    clause = searched(search.but(filter=None, order=(), among=t.Among.INPUT), w)
    return sentence(clause.all()) if search.match or search.pairing else ()


def _added_fields(opened: Opened, w: Wording) -> Phrase:
    own = opened.inside.own
    items = (say(Name(name), ": ", w.said(term).sentences) for name, term in own.items())
    when = "after" if opened.search.pairing else "before"
    return say(f"For each record, {when} any filter:", bullets(items)) if own else ()


def _kept(lookup: Lookup, search: t.Search, w: Wording) -> Phrase:
    if search.pairing or "key" not in lookup.fields:
        return sentence("Every one, in stored order")
    if search.keep is None:
        return paragraph("The only one", f"Finding several {STOPS}")
    if search.nearest:
        return paragraph("The nearest", *nearest_notes(search, w))
    return sentence(f"The {search.keep} by ", sort_order(search.order, w))


def _if_none(lookup: Lookup, opened: Opened, w: Wording) -> Phrase:
    if opened.search.pairing or "key" not in lookup.fields:
        return ()
    if opened.search.is_required:
        return sentence(f"That {STOPS}")
    return sentence("Every field is ", w.value(opened.absent.value))
