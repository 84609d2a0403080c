"""A dataset's rules as terms, template by template."""

import functools
from collections.abc import Iterator, Mapping
from typing import Any

from yamaa_docs.simplify import searching
from yamaa_docs.simplify import terms as t
from yamaa_docs.simplify.knowledge import OPERATORS, UNKNOWN, types_of
from yamaa_docs.simplify.merging import by_template
from yamaa_docs.simplify.operation_terms import operation_term
from yamaa_docs.simplify.position import At, stored_field
from yamaa_docs.simplify.rewrites import simplest
from yamaa_docs.simplify.terms import Term
from yamaa_docs.spec import parser
from yamaa_docs.spec.analysis.reads import reads_of
from yamaa_docs.spec.analysis.scopes import Scope, Stage, scope_in
from yamaa_docs.spec.fields import Fields, NoWordsError, as_written
from yamaa_docs.spec.model import (
    SELF,
    Data,
    Dataset,
    Expression,
    Lookup,
    Operation,
    Template,
    derived_field,
    expression,
)
from yamaa_docs.spec.parser import Ref
from yamaa_docs.spec.subjects import Kind, Subject

# A working variable with more steps than this keeps its name, so that no rule outgrows its spec.
MOST_PARTS, MOST_DEPTH = 400, 40

type Key = tuple[str, Template | None]


class Reading:
    """The rules as written: working variables and lookups keep their names."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset, self.reads = dataset, reads_of(dataset)
        self.templates: tuple[Template | None, ...] = tuple(dataset.templates) or (None,)
        self.rule = functools.cache(self._rule)
        self._on_any = functools.cache(self._name_on_any)
        self._driving = functools.cache(self._open_driver)

    def at(self, template: Template | None, scope: Scope | None = None) -> At:
        scope = scope or (scope_in(template) if template else Scope(self.dataset.base))
        return At(scope, (template,) if template else ())

    def anywhere(self) -> At:
        return At(Scope(self.dataset.base), tuple(self.dataset.templates))

    def seen_from(self, at: At) -> At:
        """The place from which other records of the dataset are read."""
        templates = self.dataset.templates
        if at.scope.in_template and at.templates:
            templates = templates[: templates.index(at.templates[0])]
        return At(Scope(self.dataset.base), tuple(templates)) if templates else At(at.scope, ())

    def _rule(self, name: str, template: Template | None) -> Term:
        stages = self.reads.stages
        at = self.at(template, stages.scope(name, template))
        return self._converted(
            stages.derivation(name, template), self.dataset.columns[name].type, at
        )

    def typed(self, written: Any, at: At) -> Term:
        return self._converted(*derived_field(written), at)

    def _converted(self, derivation: Data, kind: str | None, at: At) -> Term:
        fields = Fields(derivation)
        term = self.term(fields["value"], at)
        instead = t.Const(fields["unconvertible"]) if "unconvertible" in fields else None
        if kind and not types_of(term) <= {kind}:
            term = t.Convert(term, kind, instead)
        return searching.whole(term, fields)

    def term(self, written: Any, at: At) -> Term:
        is_parsed = isinstance(written, parser.Apply | parser.Constant | parser.Moment | Ref)
        if is_parsed:
            return self._of_node(written, at)
        try:
            return self._of_node(expression(written), at)
        except (NoWordsError, parser.ExpressionError):
            return t.Unworded((as_written(written),))

    def _of_node(self, node: Expression, at: At) -> Term:
        match node:
            case parser.Constant(value):
                return t.Const(value)
            case parser.Moment(kind, text):
                return t.Moment(kind, text)
            case parser.Apply(operator, operands) if operator in OPERATORS:
                return t.Apply(operator, tuple(self._of_node(one, at) for one in operands))
            case Ref():
                return self.name(node, at)
            case Operation():
                return operation_term(node, at, self)
        raise NoWordsError(node)

    def sort_key(self, ref: Ref, at: At) -> Term:
        return self.name(ref, at)

    def name(self, ref: Ref, at: At) -> Term:
        source, name = ref.dataset, ref.name
        is_own = source is None or source == at.bare or self._is_reduced_lookup(source, at)
        if is_own and name in at.own:
            return at.own[name]
        source = source or at.bare
        if record := at.searching.get(source or ""):
            if source == SELF:
                return t.On(record, self.name(Ref(None, name), self.seen_from(at)))
            return stored_field(record, name, self.dataset)
        if len(at.templates) > 1:
            return self._on_any(Ref(source, name), at.templates)
        template = at.templates[0] if at.templates else None
        if source is None:
            return self.variable(name, template)
        if template and at.scope.driver != template.driver:
            at = at.but(scope=scope_in(template, at.scope.stage))
        return self._qualified(source, name, at)

    def _is_reduced_lookup(self, source: str, at: At) -> bool:
        return source in self.dataset.lookups and source in at.searching

    def _qualified(self, source: str, name: str, at: At) -> Term:
        if lookup := self.dataset.lookups.get(source):
            return self.looked_up(lookup, name, at)
        if source == at.scope.driver or at.bare or source not in self.dataset.inputs:
            return stored_field(t.Record(source), name, self.dataset)
        return searching.joined(source, name, Fields({}), at.but(searching={}, own={}), self)

    def _name_on_any(self, ref: Ref, templates: tuple[Template, ...]) -> Term:
        places = {one: self.at(one, scope_in(one, Stage.LAST)) for one in templates}
        return self.merged({one: self.name(ref, at) for one, at in places.items()})

    def merged(self, terms: Mapping[Template, Term]) -> Term:
        return by_template(terms, lambda term, _: term)

    def variable(self, name: str, template: Template | None) -> Term:
        column = self.dataset.columns.get(name)
        return t.Var(name, column.type if column else None, name in self.dataset.keys)

    def looked_up(self, lookup: Lookup, name: str, at: At) -> Term:
        value = self.in_place(lookup, name, at)
        return t.Field(t.Record(lookup.id), name, types_of(value), can_be_empty=True)

    def in_place(self, lookup: Lookup, name: str, at: At) -> Term:
        """A lookup's field, as the search for its record and the value on that record."""
        is_driver = lookup.id == at.scope.driver
        found = (
            self._driving(lookup.id) if is_driver else searching.opened(lookup, at, self, lookup.id)
        )
        value = found.inside.own.get(name) or self.name(Ref(lookup.dataset, name), found.inside)
        term = value if is_driver else t.Picked(found.search, value, found.absent)
        return t.Unworded(found.unread, term) if found.unread else term

    def by_itself(self, lookup: Lookup) -> searching.Opened:
        """A lookup as any reader has it. One that only lookups read matches their fields."""
        users = self.reads.users[Subject(Kind.LOOKUP, lookup.id)]
        at = self.anywhere()
        if users and all(user.kind == Kind.LOOKUP for user in users):
            at = self.by_itself(self.dataset.lookups[users[0].name]).inside
        return searching.opened(lookup, at, self, lookup.id)

    def _open_driver(self, name: str) -> searching.Opened:
        return searching.opened(self.dataset.lookups[name], At(Scope(name), ()), self, None)

    def supply(self, template: Template | None) -> t.Search:
        """The records that a template starts from."""
        driver = template.driver if template else self.dataset.base
        if driver in self.dataset.lookups:
            return self._driving(driver).search
        return t.Search((t.Record(driver),))


class Searching(Reading):
    """The rules as written, but with each lookup in its place."""

    def looked_up(self, lookup: Lookup, name: str, at: At) -> Term:
        return self.in_place(lookup, name, at)


class Inlining(Searching):
    """The rules in their simplest terms, with working variables and lookups put in their place.

    `equals` gives the output variable that a working one is the same as, in a template.
    """

    def __init__(self, dataset: Dataset, equals: Mapping[Key, str] | None = None) -> None:
        super().__init__(dataset)
        self.equals = equals or {}
        self._defining: list[Key] = []
        self._is_long = functools.cache(_is_long)
        self._fixed = functools.cache(self._with_fixed_values)
        # In this order no rule waits for another, so a long chain needs no deep stack.
        for template in self.templates:
            for name in self._inside(template):
                self.rule(name, template)
        for name in dataset.columns:
            for template in self.templates:
                self.rule(name, template)

    def _inside(self, template: Template | None) -> Iterator[str]:
        inside = self.reads.stages.inside(template) if template else {}
        pending, seen = [(name, False) for name in reversed(inside)], set[str]()
        while template and pending:
            name, is_ready = pending.pop()
            if is_ready:
                yield name
            elif name not in seen:
                seen.add(name)
                written = self.reads.stages.derivation(name, template)["value"]
                pending.append((name, True))
                pending += ((one, False) for one in self.reads.stages.needs(written, template))

    def _rule(self, name: str, template: Template | None) -> Term:
        self._defining.append((name, template))
        term = simplest(super()._rule(name, template))
        self._defining.pop()
        return term

    def for_all(self, name: str) -> Term:
        """A column's own rule, read on the records of all templates at once."""
        column = self.dataset.columns[name]
        self._defining.append((name, self.templates[0]))
        derivation = self.reads.stages.derivation(name, None)
        term = simplest(self._converted(derivation, column.type, self.anywhere()))
        self._defining.pop()
        return term

    def variable(self, name: str, template: Template | None) -> Term:
        key = name, template
        if name not in self.dataset.working_columns or key in self._defining:
            return super().variable(name, template)
        # A variable is not explained by the name of one that equals it.
        same = self.equals.get(key)
        if same and not (self._defining and self.equals.get(self._defining[-1]) == same):
            return super().variable(same, template)
        term = self.rule(name, template)
        return super().variable(name, template) if self._is_long(term) else term

    def sort_key(self, ref: Ref, at: At) -> Term:
        """Text and numbers sort differently, so here a stored field's conversion is stated."""
        term, column = self.name(ref, at), self.dataset.working_columns.get(ref.name)
        is_stored = isinstance(term, t.Field) and UNKNOWN in term.types
        is_variable = column and not (ref.dataset or at.bare)
        return (
            t.op("as", value=term, type=column.type)
            if column and is_variable and is_stored
            else term
        )

    def merged(self, terms: Mapping[Template, Term]) -> Term:
        return by_template(terms, self._fixed)

    def _with_fixed_values(self, term: Term, template: Template) -> Term:
        """What a term comes to in a template, given the variables that are constants or copies."""
        if isinstance(term, t.Var) and term.name in self.dataset.columns:
            if (term.name, template) in self._defining:
                return term
            own = self.rule(term.name, template)
            return (
                self._fixed(own, template) if isinstance(own, t.Const | t.Field | t.Var) else term
            )
        if _looks_at_other_templates(term):
            return term
        return simplest(term.mapped(lambda child: self._fixed(child, template)))


def _looks_at_other_templates(term: Term) -> bool:
    match term:
        case t.Window(_, t.Frame(Stage.LAST)) | t.Summary(t.Frame()) | t.On() | t.ByTemplate():
            return True
    return False


def _is_long(term: Term) -> bool:
    return term.depth > MOST_DEPTH or (term.depth > 4 and len(t.parts_of(term)) > MOST_PARTS)
