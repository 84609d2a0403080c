"""The rule of a variable, wherever its derivations are written."""

import functools
from typing import NamedTuple

from yamaa_docs.prose.derivations import conversion, derivation
from yamaa_docs.prose.operations import derive
from yamaa_docs.prose.phrase import (
    NEW_LINE,
    Name,
    Phrase,
    bullets,
    is_one_line,
    joined,
    paragraph,
    plain,
    say,
    sentence,
)
from yamaa_docs.prose.wording import Ledger, Wording
from yamaa_docs.spec.analysis.reads import reads_of
from yamaa_docs.spec.analysis.scopes import Placed, Scope
from yamaa_docs.spec.fields import Fields
from yamaa_docs.spec.model import Column, Dataset, Template, expression
from yamaa_docs.spec.parser import Ref
from yamaa_docs.spec.subjects import Kind, Subject


class SharedRule(NamedTuple):
    words: Phrase
    templates: list[Template]


class Prose:
    """The words for one dataset. Each rule is worded once."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        self.reads = reads_of(dataset)
        self.ledger = Ledger(dataset, self.reads)
        self.rules = functools.cache(self._rules)

    def at(self, subject: Subject, scope: Scope | None = None) -> Wording:
        return Wording(self.ledger, subject, scope or Scope(self.dataset.base), derive)

    def rule(self, name: str) -> Phrase:
        """The full rule. One that only copies a working variable shows that variable's rule."""
        column = source = self.dataset.columns[name]
        chain: list[tuple[Column, Column]] = []
        while (copied := self.copied_working_variable(source)) and len(chain) < 64:
            chain.append((source, copied))
            source = copied
        if not chain:
            return self.own_rule(column.name)
        words = say(
            "As working variable ", Name(source.name, Subject(Kind.VARIABLE, source.name)), ": "
        )
        steps = (self._conversion(*step) for step in reversed(chain))
        # On the same line, a conversion would seem to belong to the last template alone.
        between = NEW_LINE if len(self.rules(source.name)) > 1 else " "
        return joined([sentence(words, self.own_rule(source.name)), *steps], between)

    def own_rule(self, name: str) -> Phrase:
        rules = self.rules(name)
        if len(rules) == 1:
            return rules[0].words
        items = [say(template_names(r.templates), ": ", sentence(r.words)) for r in rules]
        if len(items) == 2 and all(is_one_line(i) and len(plain(i)) < 50 for i in items):
            return say("By template. ", joined(items, " "))
        return say("By template:", bullets(items))

    def copied_working_variable(self, column: Column) -> Column | None:
        first, *others = (placed.derivation for placed in self.reads.placed(column.name))
        node = expression(first["value"])
        is_plain = set(first) <= {"value", "unconvertible"} and all(d == first for d in others)
        if isinstance(node, Ref) and not node.dataset and is_plain:
            return self.dataset.working_columns.get(node.name)
        return None

    def _conversion(self, column: Column, copied: Column) -> Phrase | None:
        fields = Fields(self.reads.placed(column.name)[0].derivation)
        to, failure = conversion(
            {copied.type}, column.type, fields, self.at(Subject(Kind.VARIABLE, column.name))
        )
        return paragraph(f"Then store it as {to}", failure) if to else None

    def _rules(self, name: str, among: frozenset[Template] | None = None) -> list[SharedRule]:
        """Each different rule that a variable has, with the templates that share it."""
        shared: dict[Phrase, list[Template]] = {}
        for placed in self.reads.placed(name):
            templates = [t for t in placed.templates if among is None or t in among]
            if templates or among is None:
                shared.setdefault(self._worded(name, placed), []).extend(templates)
        position = {template: index for index, template in enumerate(self.dataset.templates)}
        return [
            SharedRule(words, sorted(group, key=position.__getitem__))
            for words, group in shared.items()
        ]

    def _worded(self, name: str, placed: Placed) -> Phrase:
        w = self.at(Subject(Kind.VARIABLE, name), placed.scope)
        return derivation(placed.derivation, self.dataset.columns[name].type, w)


def template_names(templates: list[Template]) -> Phrase:
    return joined(
        (Name(template.id, Subject(Kind.TEMPLATE, template.id)) for template in templates), ", "
    )
