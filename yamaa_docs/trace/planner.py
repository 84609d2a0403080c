"""From each rule as it is written to its probes, and to the plan that reads them."""

import functools
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from yamaa_docs.prose.voice import Prose
from yamaa_docs.simplify import searching
from yamaa_docs.simplify import terms as t
from yamaa_docs.simplify.knowledge import UNKNOWN, types_of
from yamaa_docs.simplify.position import At
from yamaa_docs.spec.analysis.names import ORDER, RECORDS, Mention, Names
from yamaa_docs.spec.analysis.scopes import Placed, Scope, Stage
from yamaa_docs.spec.model import SELF, Data, Lookup, Template, derived_field
from yamaa_docs.spec.parser import Ref, reference, tokens
from yamaa_docs.support.counting import counted
from yamaa_docs.trace.observed import Built, Plan, shown
from yamaa_docs.trace.probes import AT, KIND, PAIR_BASE, Probe, TooManyProbesError, only_if
from yamaa_docs.trace.steps import Cell, Operand, Part, Reach, Slot

# From the number of the record being derived to the position of one that it reads.
type Position = Callable[[int], int]
# Asks for a field of a source, with its type, from where that source is read.
type Reader = Callable[[str, str], Probe]


class Kinds(NamedTuple):
    """What plans an expression, a variable's conversion, and a field that a search finds."""

    rule: "Callable[[Any, Place], Part]"
    conversion: "Callable[[Data, str, Place], Part]"
    found: "Callable[[Data, Place], Operand]"


NOT_TRACED = "No trace: the engine cannot run a copy of this rule that shows its steps."


class Inside(NamedTuple):
    """The record of a lookup for which a field is derived, after the `earlier` ones."""

    lookup: Lookup
    position: Position
    read: Reader
    outer: "Place"
    earlier: tuple[str, ...]


@dataclass(frozen=True)
class Place:
    """Where a rule runs. `guard` is true just on the records where the run evaluates it."""

    planner: "Planner"
    scope: Scope
    at: At
    templates: tuple[Template | None, ...]
    guard: str = ""
    inside: Inside | None = None

    def under(self, guard: str) -> "Place":
        return replace(self, guard=guard)

    def ask(self, rule: Any, kind: str = "str", **handler: Any) -> Probe:
        copy, rule = self.planner.built.copy, only_if(self.guard, rule)
        rule = {"value": rule} | handler if handler else rule
        if self.inside:
            name = copy.ask_lookup(self.inside.lookup.id, rule, kind)
            return Probe(name, self.inside.read(name, kind).column)
        return copy.ask(rule, kind, self.templates[0] if self.scope.in_template else None)

    def ask_if(self, test: str, rule: Any) -> Probe:
        """A whole number where a test is true. In a template, only its filter's tests may join."""

        def joined(word: str) -> str:
            source = reference(word).dataset
            if source not in self.planner.dataset.inputs or source == self.scope.driver:
                return word
            return self.ask(word, _sole(types_of(self.term(word)) - {UNKNOWN}) or "str").name

        words = map(joined, tokens(test)) if self.scope.in_template else [test]
        return self.ask(only_if(" ".join(words), rule), "int")

    def answer(self, probe: Probe) -> Callable[[int], Any]:
        return functools.partial(self.planner.built.probe, column=probe.column)

    def reader(self, source: str) -> Reader:
        sources = self.planner.built.copy.sources
        name = sources.probed(source) if source in sources.dataset.lookups else source
        return lambda field, kind: self.ask(f"{name}.{field}", kind)

    def term(self, written: Any) -> t.Term:
        return self.planner.reading.term(written, self.at)

    def mentions(self, written: Any) -> list[Mention]:
        return list(Names(self.planner.dataset, self.scope).in_(written))

    def step(
        self, label: str, part: Part, shown_value: Callable[[int], str], is_named: bool = False
    ) -> Operand:
        """A step within a rule, which opens as a variable does. A lookup's own field `is_named`."""
        built = self.planner.built
        field = f"~{len(built.plans)}"
        built.plans[field] = dict.fromkeys(self.templates, Plan(label, [part], shown_value))
        return Operand(lambda number: Cell(built, number, field), inner=part, name=label * is_named)


class Planner:
    def __init__(self, built: Built, prose: Prose, kinds: Kinds, left_out: Iterable[str]) -> None:
        self.built, self.dataset, self.habits = built, built.dataset, prose.habits
        self.reading, self.reads = prose.habits.simplified.written, prose.reads
        self.rule, self._conversion, self._found = kinds
        self.wanted: dict[str, None] = {}
        self._pending: list[str] = []
        built.reasons |= dict.fromkeys(left_out, NOT_TRACED)
        for driver in [one.driver for one in built.copy.templates] or [self.dataset.base]:
            built.survey.ask(driver)
        for template in built.copy.templates:
            built.grouping(template)

    def want(self, *names: str) -> None:
        self._pending += (name for name in dict.fromkeys(names) if name not in self.wanted)
        self.wanted |= dict.fromkeys(names)

    def plan(self) -> None:
        """The variables that are wanted, and those that they read."""
        while self._pending:
            self.built.copy.owner = name = self._pending.pop()
            try:
                if name not in self.built.reasons:
                    self.variable(name, self.reads.placed(name))
            except TooManyProbesError:
                self.built.plans[name], self.built.reasons[name] = {}, NOT_TRACED

    def variable(self, name: str, placed: Iterable[Placed]) -> None:
        """A name that is no variable's is a field that a window reads on each record."""
        copy, is_variable = self.built.copy, name in self.dataset.columns
        for derivation, scope, shared in placed:
            present: list[Template | None] = [one for one in shared if one in copy.templates]
            present += [] if shared else [None]
            own = [one for one in present if not is_variable or copy.has(name, one)]
            for templates in (
                [(one,) for one in own] if scope.in_template else [tuple(own)][: len(own)]
            ):
                place = self.place(scope, templates)
                if scope.stage == Stage.AFTER_FILTER and is_variable:
                    # What waits for the variable runs after the filter too.
                    place = place.under(f"{name} IS NULL OR {name} IS NOT NULL")
                part = self.rule(derivation["value"], place)
                plan = Plan(name, [part, *self._last_steps(name, derivation, place)])
                if not is_variable:
                    plan = plan._replace(value=functools.partial(_value_of, part.operands[0]))
                self.built.plans[name] |= dict.fromkeys(templates, plan)

    def place(self, scope: Scope, templates: tuple[Template | None, ...]) -> Place:
        place = Place(self, scope, self.reading.at(templates[0], scope), templates)
        every = self.built.copy.templates
        if scope.in_template or len(templates) >= len(every):
            return place
        kinds = (str(index) for index, one in enumerate(every) if one in templates)
        return place.under(f"{KIND} IN ({', '.join(kinds)})")

    def _last_steps(self, name: str, derivation: Data, place: Place) -> Iterator[Part]:
        column, output = self.dataset.columns.get(name), self.dataset.output
        if column and "unconvertible" in derivation:
            yield self._conversion(derivation, column.type, place)
        if column and column.type == "float" and "decimals" in output and name in output["columns"]:
            yield Part((f"The output file rounds it to {counted(output['decimals'], 'decimal')}.",))

    def slots(self, refs: Iterable[Ref], place: Place) -> dict[t.Term, Slot]:
        named = (ref for ref in dict.fromkeys(refs) if ref.name not in (RECORDS, ORDER))
        return {
            place.term(ref): Slot(spelled(ref), operand=self.operand(ref, place)) for ref in named
        }

    def operand(self, ref: Ref, place: Place) -> Operand:
        built, source, scope = self.built, ref.dataset, place.scope
        if place.inside:
            return self._inside(ref, place, place.inside)
        if source is None:
            self.want(ref.name)
            return Operand(lambda number: Cell(built, number, ref.name))
        if source != scope.driver:
            return self._found({"variable": spelled(ref)}, place)
        position: Position = place.answer(Probe(AT, AT))
        if scope.stage == Stage.MERGED and built.copy.merges:
            position = self._supplier(ref, place)
        operand = self.field(source, ref.name, position, place.reader(source), place)
        if scope.group_by or built.copy.merges:
            reads = self.reads.resolver.in_(spelled(ref), replace(scope, stage=Stage.LAST))

            def around(number: int) -> Reach:
                group = built.group(number, built.template(number))
                if len(group) == 1:
                    return Reach()
                own = built.blocks(source, [built.index_of(source, position(number))], ())
                return Reach(own, built.blocks(source, group, reads))

            operand.around = around
        return operand

    def _supplier(self, ref: Ref, place: Place) -> Position:
        """The first of the merged records that has a value, or else the first."""
        at = self.built.copy.sources.position(place.scope.driver)
        chosen = {"variable": at, "filter": f"{spelled(ref)} IS NOT NULL"}
        probe = place.under("").ask({"source": chosen | {"order_by": [at], "keep": "first"}}, "int")
        return lambda number: self.built.probe(number, probe.column) or self.built.probe(number, AT)

    def _inside(self, ref: Ref, place: Place, inside: Inside) -> Operand:
        lookup, position, source = inside.lookup, inside.position, ref.dataset
        is_own = source is None or (source == lookup.dataset and not lookup.paired_with)
        if is_own and ref.name in inside.earlier:
            return self.field(lookup.id, ref.name, position, inside.read, inside.outer)
        source = source or lookup.dataset
        if source not in (lookup.dataset, lookup.paired_with):
            if source in self.dataset.lookups and source != place.scope.driver:
                return self._found({"variable": spelled(ref)}, place)
            return self.operand(ref, inside.outer)

        def side(number: int) -> int:
            at = position(number)
            return divmod(at, PAIR_BASE)[source != lookup.dataset] if lookup.paired_with else at

        return self.field(source, ref.name, side, place.reader(source), place)

    def field(
        self, source: str, name: str, position: Position, read: Reader, place: Place
    ) -> Operand:
        """A field of the record that a source has at a position."""
        built, lookup = self.built, self.dataset.lookups.get(source)
        if lookup is None:
            table = built.table(source)
            self.want_field(source, name)
            return Operand(lambda n: Cell(table, built.index_of(source, position(n)) + 1, name))
        names = list(lookup.derivations)
        earlier = tuple(names[: names.index(name)] if name in names else ())
        opened = searching.opened(lookup, place.at, self.reading, lookup.id).inside
        own = {one: t.Var(one, _sole(types_of(opened.own[one]))) for one in earlier}
        inner = Place(
            self,
            replace(place.scope, lookup=lookup.id),
            opened.but(own=own),
            place.templates,
            inside=Inside(lookup, position, read, place, earlier),
        )
        if name not in names:
            return self.operand(Ref(lookup.dataset, name), inner)
        derivation, _ = derived_field(lookup.derivations[name])
        given, is_text = place.answer(read(name, "str")), types_of(opened.own[name]) == {"str"}
        part = self.rule(derivation["value"], inner)
        return place.step(
            f"{source}.{name}", part, lambda number: shown(given(number), is_text), True
        )

    def want_field(self, source: str, name: str) -> None:
        if source == SELF:
            self.want(name)
        else:
            self.built.inputs[source].want(name)


def spelled(ref: Ref) -> str:
    return f"{ref.dataset}.{ref.name}" if ref.dataset else ref.name


def operands_of(slots: dict[t.Term, Slot], valued: Container[str] | None = None) -> list[Operand]:
    """In a rule that looks at other records, all but the `valued` names only choose those."""
    found = [(slot.operand, slot.text) for slot in slots.values() if slot.operand]
    for operand, name in found:
        operand.chooses = valued is not None and name not in valued
    return [operand for operand, _ in found]


def _value_of(operand: Operand, number: int) -> str:
    return operand.locate(number).value


def _sole(types: frozenset[str]) -> str | None:
    return min(types) if len(types) == 1 else None
