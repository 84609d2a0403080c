"""A rule that needs no other sheet: it brings along everything that it refers to."""

from collections.abc import Callable

from yamaa_docs.prose.conventions import Convention
from yamaa_docs.prose.lookups import lookup_paragraph
from yamaa_docs.prose.phrase import Phrase, bullets, paragraph, say, stacked, subjects_in
from yamaa_docs.prose.records import template_words
from yamaa_docs.prose.variables import Prose
from yamaa_docs.spec.subjects import Kind, Subject

# Conventions that only confirm what a reader assumes, and would bury a one-line method.
_AS_EXPECTED = {
    *(Convention.TEXT, Convention.NUMBER_TEXT, Convention.DATE_TEXT, Convention.AS_TEXT),
    *(Convention.PATTERNS, Convention.DIVISION, Convention.FUNCTIONS, Convention.STORED_TYPES),
    *(Convention.LOOKUPS, Convention.ODM, Convention.DROPPED_RECORDS),
}


def standalone(rule: Callable[[Prose], Phrase], shared: Prose) -> Phrase:
    prose = Prose(shared.dataset)
    prose.ledger.recodes_in_place = True
    parts, seen = [rule(prose)], set()
    for part in parts:
        for subject in subjects_in(part):
            if subject not in seen:
                seen.add(subject)
                parts += filter(None, [_definition(subject, prose, parts[0])])
    relied_on = prose.ledger.conventions - _AS_EXPECTED
    notes = [convention.value[1] for convention in Convention if convention in relied_on]
    return stacked(
        [
            parts[0],
            say("Where:", bullets(parts[1:])) if parts[1:] else None,
            say("Notes: ", " ".join(notes)) if notes else None,
        ]
    )


def _definition(subject: Subject, prose: Prose, main_rule: Phrase) -> Phrase | None:
    kind, name = subject
    dataset = prose.dataset
    if kind == Kind.VARIABLE and name in dataset.working_columns:
        words = prose.own_rule(name)
        is_in_place = main_rule[3 : 3 + len(words)] == words
        return None if is_in_place else say(f"Working variable {name}: ", words)
    if kind == Kind.LOOKUP:
        return stacked([f"Lookup {name}:", lookup_paragraph(dataset.lookups[name], prose)])
    if kind == Kind.TEMPLATE:
        built, when = template_words(next(t for t in dataset.templates if t.id == name), prose)
        return paragraph(say(f"Template {name}: ", built), say("Include when: ", when))
    return None
