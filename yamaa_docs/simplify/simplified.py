"""A dataset's rules and conditions, as written and in their simplest terms."""

import functools
from collections.abc import Container, Iterable
from graphlib import CycleError, TopologicalSorter
from typing import Any, NamedTuple

from yamaa_docs.simplify import terms as t
from yamaa_docs.simplify.merging import size
from yamaa_docs.simplify.position import At
from yamaa_docs.simplify.reading import Inlining, Key, Reading, Searching
from yamaa_docs.simplify.rewrites import simplest, simplest_test
from yamaa_docs.simplify.searching import sort_keys
from yamaa_docs.simplify.terms import Term
from yamaa_docs.spec.fields import Fields, NoWordsError, as_written
from yamaa_docs.spec.model import Dataset, Template


class Records(NamedTuple):
    """A template's records: those of `supply`, grouped if there is a `group`, that pass `test`."""

    supply: t.Search
    group: tuple[Term, ...]
    test: Term | None


class Simplified:
    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        self.written, self.searching = Reading(dataset), Searching(dataset)
        self.simple = Inlining(dataset)
        if equals := self._equals():
            named = Inlining(dataset, equals)
            self.simple = self.simple if _is_circular(named) else named
        output = Fields(dataset.output)
        output.covered(*(name for name in dataset.output if name != "order_by"))
        try:
            keys = sort_keys(output, self.simple.anywhere(), self.simple)
            self.unread_in_order = list(output.unread())
        except NoWordsError:
            keys, self.unread_in_order = (), [as_written(dataset.output["order_by"])]
        self.order = keys

    def rule(self, name: str, among: Iterable[Template] | None = None) -> Term:
        """A working variable's is as written, for the programmer."""
        reading = self.written if name in self.dataset.working_columns else self.simple
        templates = list(self.dataset.templates if among is None else among)
        if not templates:
            return reading.rule(name, None) if not self.dataset.templates else t.MISSING
        merged = reading.merged({template: reading.rule(name, template) for template in templates})
        if isinstance(merged, t.ByTemplate) and among is None and reading is self.simple:
            return min(filter(None, [merged, self._for_all(name)]), key=size)
        return merged

    def _for_all(self, name: str) -> Term | None:
        """A rule that follows the templates as one, in which only some steps go by template."""
        placed = self.simple.reads.placed(name)
        if any(one.scope.in_template for one in placed):
            return None
        term = self.simple.for_all(name)
        steps = (part for part in t.parts_of(term) if isinstance(part, t.ByTemplate))
        is_switch = (all(isinstance(one, t.Const) for _, one in step.groups) for step in steps)
        return None if any(is_switch) else term

    def value(self, written: Any, at: At | None = None) -> Term:
        """An expression that is read once the dataset has all its records."""
        return simplest(self.simple.term(written, at or self.simple.anywhere()))

    def records(self, template: Template | None) -> Records:
        simple, dataset = self.simple, self.dataset
        at, written = (
            simple.at(template),
            template.filter if template else dataset.fields.get("filter"),
        )
        supply = simplest(simple.supply(template))
        assert isinstance(supply, t.Search)
        group = tuple(self.value(name, at) for name in (template.group_by if template else ()))
        test = simple.term(written, at) if written else None
        # The two conditions are one, unless grouping or a window over pairs comes between them.
        if not group and supply.filter and not supply.pairing:
            supply, test = supply.but(filter=None), t.conjunction(supply.filter, test)
        return Records(supply, group, test and t.conjunction(simplest_test(test)))

    def record_set(self, name: str, fields: Container[str]) -> Term:
        search, inside, _, unread = self.simple.by_itself(self.dataset.lookups[name])
        added = tuple(pair for pair in inside.own.items() if pair[0] in fields)
        term = simplest(t.RecordSet(search, added))
        return t.Unworded(unread, term) if unread else term

    def _equals(self) -> dict[Key, str]:
        """For each variable, the first output variable with the same rule and type."""
        found: dict[Key, str] = {}
        columns = self.dataset.columns
        for template in self.simple.templates if self.dataset.working_columns else ():
            owners: dict[tuple[Term, str], str] = {}
            for column in self.dataset.output_columns:
                owners.setdefault(
                    (self.simple.rule(column.name, template), column.type), column.name
                )
            for name, column in columns.items():
                term = self.simple.rule(name, template)
                owner = owners.get((term, column.type))
                if owner and not isinstance(term, t.Const | t.Var):
                    found[name, template] = owner
        return found if any(name in self.dataset.working_columns for name, _ in found) else {}


def _is_circular(named: Inlining) -> bool:
    """A name can hide what made a branch dead, and so let a variable mention itself."""
    for template in named.templates:
        needs = {
            name: _variables_in(named.rule(name, template))
            for name in named.dataset.output["columns"]
        }
        try:
            TopologicalSorter(needs).prepare()
        except CycleError:
            return True
    return False


@functools.lru_cache(maxsize=2**16)
def _variables_in(term: Term) -> frozenset[str]:
    if isinstance(term, t.Var | t.On):
        return frozenset([term.name] if isinstance(term, t.Var) else [])
    return frozenset[str]().union(*map(_variables_in, term.children))


@functools.lru_cache(maxsize=64)
def simplified(dataset: Dataset) -> Simplified:
    return Simplified(dataset)
