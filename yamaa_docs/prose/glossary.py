"""All that a dataset's rules take as known, for a reader who has the rules and no other sheet."""

from yamaa_docs.prose.conventions import Convention
from yamaa_docs.prose.phrase import Phrase, bullets, headed, paragraph, say, stacked, subjects_in
from yamaa_docs.prose.voice import Prose
from yamaa_docs.spec.subjects import Kind, Subject


def glossary(prose: Prose, aliases: dict[str, str] | None = None) -> Phrase:
    """`aliases` give the dataset behind each input that has another name."""
    rules = [prose.rule(name, whole=True) for name in prose.dataset.output["columns"]]
    relied_on = {Convention.NAMES}.union(*(rule.conventions for rule in rules))
    texts, defined = [rule.words for rule in rules], dict[Subject, Phrase]()
    for text in texts:
        for subject in subjects_in(text):
            if subject not in defined:
                defined[subject], conventions = _definition(subject, prose)
                texts.append(defined[subject])
                relied_on |= conventions
    inputs = (f"{name}: the input {real}." for name, real in (aliases or {}).items())
    terms = bullets([*inputs, *filter(None, defined.values())])
    stated = (
        say(one.value[0], ": ", prose.habits.text_of(one)) for one in Convention if one in relied_on
    )
    return stacked(
        [
            say("The methods name these:", terms) if terms.items else None,
            say("The methods follow these conventions:", bullets(stated)),
        ]
    )


def _definition(subject: Subject, prose: Prose) -> tuple[Phrase, frozenset[Convention]]:
    kind, name = subject
    if kind == Kind.VARIABLE and name in prose.dataset.working_columns:
        rule = prose.rule(name, whole=True)
        return headed(name, rule.words), rule.conventions
    if kind == Kind.LOOKUP:
        return stacked([f"{name}:", prose.lookup(name).whole]), frozenset()
    if kind == Kind.TEMPLATE:
        built, when = prose.template(next(t for t in prose.dataset.templates if t.id == name))
        return paragraph(say(f"{name} records: ", built), say("Include when: ", when)), frozenset()
    return (), frozenset()
