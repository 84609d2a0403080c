"""The engine's order of evaluation: the stage of each variable in each template."""

import functools
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from yamaa_docs.spec.analysis.names import Mention, Names, has_window, operations_in
from yamaa_docs.spec.analysis.resolver import Read, Resolver
from yamaa_docs.spec.analysis.scopes import Placed, Scope, Stage, scope_in
from yamaa_docs.spec.model import SELF, WINDOWS, Data, Dataset, Lookup, Template, derived_field
from yamaa_docs.spec.parser import Ref

_MISSING: Data = {"value": None}


class Stages:
    def __init__(self, dataset: Dataset, resolver: Resolver) -> None:
        self.dataset, self.resolver = dataset, resolver
        self.placed = functools.cache(self._placed)
        self.inside = functools.cache(self._inside)
        self._on_one_record = Resolver(dataset, for_one_record=True)

    def needs(self, written: Any, template: Template) -> list[str]:
        """The variables of the same record that an expression waits for, inside a template."""
        reads = self._on_one_record.in_(written, scope_in(template))
        return [r.name for r in reads if r.input is None and r.name in self.dataset.columns]

    def derivation(self, name: str, template: Template | None) -> Data:
        own = template.derivations.get(name) if template else None
        return own or self.dataset.columns[name].derivation or _MISSING

    def scope(self, name: str, template: Template | None) -> Scope:
        dataset = self.dataset
        if template:
            return scope_in(template, self.inside(template).get(name, Stage.LAST))
        later = Stage.MERGED if dataset.collapses else Stage.LAST
        return Scope(dataset.base, stage=Stage.KEY if name in dataset.keys else later)

    def _placed(self, name: str) -> list[Placed]:
        """Each derivation that a variable has, in template order."""
        if not self.dataset.templates:
            return [Placed(self.derivation(name, None), self.scope(name, None), ())]
        groups: dict[tuple[str, Scope], tuple[Data, list[Template]]] = {}
        for template in self.dataset.templates:
            derivation = self.derivation(name, template)
            place = repr(derivation), self.scope(name, template)
            groups.setdefault(place, (derivation, []))[1].append(template)
        return [Placed(d, scope, tuple(shared)) for (_, scope), (d, shared) in groups.items()]

    def _inside(self, template: Template) -> dict[str, Stage]:
        """The variables that a template sets or needs, and those that every template derives.

        They precede its filter, except that windows and what depends on them follow it. A filter
        that itself depends on a window comes last of all.
        """
        tested = self.needs(template.filter, template)
        pending = [*tested, *template.derivations, *self._exposed, *self._on_group_keys]
        users: dict[str, list[str]] = defaultdict(list)
        rules: dict[str, Any] = {}
        for name in pending:
            if name not in rules and name in self.dataset.columns:
                rules[name] = self.derivation(name, template)["value"]
                for needed in self.needs(rules[name], template):
                    users[needed].append(name)
                    pending.append(needed)
                # The engine brings in what a column's own rule needs, even where it is replaced.
                pending += self.needs(self.derivation(name, None)["value"], template)
        late = [name for name, rule in rules.items() if has_window(rule)]
        for name in late:
            late += users.pop(name, [])
        after = set(late) if set(late).isdisjoint(tested) else set()
        return {
            name: Stage.BEFORE_FILTER
            if template.filter and name not in after
            else Stage.AFTER_FILTER
            for name in rules
        }

    @functools.cached_property
    def _on_group_keys(self) -> list[str]:
        """A column's own rule that names a field of a grouped input runs in every template.

        So do the rules that it needs. It stays outside if it names a lookup, or rests on a window,
        an aggregate or the dataset's own records.
        """
        dataset = self.dataset
        grouped = {t.driver for t in dataset.templates if t.group_by} - set(dataset.lookups)
        own = {name for name, lookup in dataset.lookups.items() if lookup.dataset == SELF}
        needs: dict[str, set[str]] = {}
        late, found = set[str](), list[str]()
        for name in dataset.columns if grouped else ():
            written = self.derivation(name, None)["value"]
            sources = {mention.ref.dataset for mention in Names(dataset).in_(written)}
            needs[name] = set(self.needs(written, dataset.templates[0]))
            kinds = {operation.name for operation in operations_in(written)}
            if kinds & {"aggregate", *WINDOWS} or sources & own or needs[name] & late:
                late.add(name)
            elif sources & grouped and sources.isdisjoint(dataset.lookups):
                found.append(name)
        for name in found:
            found += sorted(needs.pop(name, ()))
        return found

    @functools.cached_property
    def _exposed(self) -> list[str]:
        """The variables that SELF lookups read, match, sort or check."""
        own = [lookup for lookup in self.dataset.lookups.values() if lookup.dataset == SELF]
        named = {mention.ref for mention in self._mentions()} if own else set()
        found: list[Read] = []
        for lookup in own:
            inner = Scope(self.dataset.base, lookup=lookup.id)
            fields = [ref.name for ref in named if ref.dataset == lookup.id]
            fields += [*lookup.derivations, *lookup.fields.get("columns", [])]
            found += (r for name in fields for r in self.resolver.field(lookup.id, name, inner))
            found += self.resolver.behind(self._own_side(lookup), inner)
        return sorted({read.name for read in found if read.input is None})

    def _own_side(self, lookup: Lookup) -> Iterator[Mention]:
        """The current record's side of a match is not among them."""
        names = Names(self.dataset)
        yield from (m for m in names.in_match(lookup.fields, SELF) if m.ref.dataset == SELF)
        yield from names.in_choice(lookup.fields)
        for check in lookup.fields.get("verifications", []):
            yield from (m._replace(ref=Ref(SELF, m.ref.name)) for m in names.in_check(check))

    def _mentions(self) -> Iterator[Mention]:
        dataset, names = self.dataset, Names(self.dataset)
        for column in dataset.columns.values():
            yield from names.in_((column.derivation or _MISSING)["value"])
        for template in dataset.templates:
            yield from names.in_(template.filter)
            for derivation in template.derivations.values():
                yield from names.in_(derivation["value"])
        for lookup in dataset.lookups.values():
            yield from lookup_mentions(lookup, dataset)


def lookup_mentions(lookup: Lookup, dataset: Dataset) -> Iterator[Mention]:
    """Every name in a lookup's own definition."""
    names = Names(dataset, Scope(dataset.base, lookup=lookup.id))
    yield from names.in_match(lookup.fields, lookup.dataset)
    yield from names.in_choice(lookup.fields)
    for written in lookup.derivations.values():
        yield from names.in_(derived_field(written)[0]["value"])
