"""A choice among several records that only their order in the file decides."""

from collections.abc import Iterator

from yamaa_docs.points.point import Finding, Point, Suspicion
from yamaa_docs.points.trials import Results, Trial
from yamaa_docs.prose.phrase import Name, Phrase, all_of, say, value
from yamaa_docs.prose.voice import Prose
from yamaa_docs.simplify import terms as t
from yamaa_docs.simplify.terms import Among, Term
from yamaa_docs.spec.model import Dataset
from yamaa_docs.spec.subjects import Kind, Subject

# Records that agree on such a field, and on the rest of a match, are taken to be one record.
_TELLS_APART = ("SEQ", "ItemGroupRepeatKey")


def decided_by_file_order(prose: Prose) -> Iterator[Finding]:
    for name in prose.dataset.output["columns"]:
        parts = t.parts_of(prose.term(name))
        for picked in (part for part in parts if isinstance(part, t.Picked)):
            if _can_tie(picked.search, prose.dataset) and _can_differ(picked, parts):
                yield _suspicion(name, picked.search)


def _can_tie(search: t.Search, dataset: Dataset) -> bool:
    record, *paired = search.records
    given, lookup = dataset.inputs.get(record.source), dataset.lookups.get(record.search or "")
    if paired or search.keep not in ("first", "last") or search.among == Among.OCCURRENCE:
        return False
    # Another spec's output has keys of its own, and a lookup's checks are of uniqueness.
    if not given or "schema" in given.fields or (lookup and lookup.fields.get("verifications")):
        return False
    if not all(isinstance(key.term, t.Field) for key in search.order):
        return False
    fields = (part for part in t.parts_of(*_agreed(search)) if isinstance(part, t.Field))
    return not any(field.is_ordinal or field.name.endswith(_TELLS_APART) for field in fields)


def _agreed(search: t.Search) -> set[Term]:
    """What tied records have in common."""
    found = {*(match.theirs for match in search.match), *(key.term for key in search.order)}
    for part in t.conjuncts(search.filter):
        match part:
            case t.Apply("=", (subject, t.Const())):
                found.add(subject)
    return found


def _can_differ(picked: t.Picked, parts: list[Term]) -> bool:
    """Whether the rule can tell tied records apart, other than by their very position."""
    users = [part for part in parts if picked in part.children]
    if users and all(isinstance(one, t.Apply) and one.operator == "IS NULL" for one in users):
        return False
    search, agreed = picked.search, _agreed(picked.search)
    fields = (part for part in t.parts_of(picked.value) if isinstance(part, t.Field))
    own = (field for field in fields if field.record in search.records)
    return picked.value not in agreed and any(not (f in agreed or f.is_ordinal) for f in own)


def _suspicion(name: str, search: t.Search) -> Suspicion:
    source, keep = search.records[0].source, search.keep
    order = tuple(key.term.name for key in search.order if isinstance(key.term, t.Field))
    same = say(" and have the same ", all_of(map(Name, order))) if order else None
    words = say(
        "If several ",
        Name(source, Subject(Kind.INPUT, source)),
        " records match",
        same,
        f", the {keep} in the file is used. Is that the right one?",
    )

    def judge(results: Results) -> Point:
        stored: Phrase = say("One record has ", value(10), " and a later one ", value(20))
        example = say(stored, ": ", value(int(results[0] or 0)), " is used.")
        return Point("order", (name,), (source, keep, order), words, example)

    return Suspicion(Trial(("int",), ((10,), (20,)), "int", keep=keep), judge)
