"""From the names in an expression to the variables and input fields behind them."""

import functools
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from yamaa_docs.spec.analysis.names import ORDER, RECORDS, Mention, Names, Role
from yamaa_docs.spec.analysis.scopes import Scope, Stage
from yamaa_docs.spec.model import SELF, Dataset, Lookup, derived_field
from yamaa_docs.spec.parser import Ref


class Read(NamedTuple):
    """A field of an input, or with no `input` a variable of this dataset.

    The name may also be `RECORDS` or, for an input, `ORDER`.
    """

    input: str | None
    name: str
    role: Role


class Resolver:
    """One that is `for_one_record` leaves out what SELF lookups read on other records."""

    def __init__(self, dataset: Dataset, for_one_record: bool = False) -> None:
        self.dataset, self.for_one_record = dataset, for_one_record
        self.field = functools.cache(self._field)
        self._choice = functools.cache(self._choice_of)

    def in_(self, written: Any, scope: Scope, role: Role = Role.VALUE) -> list[Read]:
        return self.behind(Names(self.dataset, scope).in_(written, role), scope)

    def behind(self, mentions: Iterable[Mention], scope: Scope) -> list[Read]:
        """Each thing once."""
        found = (
            Read(read.input, read.name, mention.role.around(read.role))
            for mention in mentions
            for read in self._resolve(mention, scope)
        )
        return list(dict.fromkeys(found))

    def records_of(self, source: str, scope: Scope) -> list[Read]:
        """What decides the records that an input, or a lookup with no key, supplies."""
        lookup = self.dataset.lookups.get(source)
        if lookup is None:
            return self._stored(source, RECORDS, scope)
        names, inner = Names(self.dataset), replace(scope, lookup=source)
        found = self._stored(lookup.dataset, RECORDS, scope)
        if lookup.paired_with:
            found += self._stored(lookup.paired_with, RECORDS, scope)
            for ref, role, _ in names.in_match({"key": lookup.fields["key"]}, lookup.paired_with):
                found += _as(role, self._stored(ref.dataset or lookup.dataset, ref.name, scope))
        return found + self.in_(lookup.fields.get("filter"), inner, Role.FILTER)

    def order_as_built(self) -> list[Read]:
        dataset = self.dataset
        drivers = dict.fromkeys(t.driver for t in dataset.templates) or [dataset.base]
        return [read for name in drivers for read in self._stored(name, ORDER, Scope(name))]

    def _resolve(self, mention: Mention, scope: Scope) -> Iterator[Read]:
        source, name = mention.ref.dataset, mention.ref.name
        owner = self.dataset.lookups.get(scope.lookup or "")
        if owner and (source is None or (source == owner.dataset and not owner.paired_with)):
            is_window = name == RECORDS and not owner.paired_with
            yield from (
                self._stored(owner.dataset, name, scope)
                if is_window
                else self.field(owner.id, name, scope)
            )
        elif source is None:
            yield from self._own(name)
        elif mention.is_reduced or (owner and source in (owner.dataset, owner.paired_with)):
            yield from self._stored(source, name, scope)
        elif source == scope.driver:
            yield from self._stored(source, name, scope)
            if scope.stage == Stage.MERGED and self.dataset.merges:
                yield Read(None, RECORDS, Role.RECORDS)
        elif source in self.dataset.lookups:
            yield from self.field(source, name, scope)
            yield from self._choice(source, scope)
        else:
            yield from self._stored(source, name, scope)
            yield from self._joined(source, scope) if not owner else ()

    def _joined(self, source: str, scope: Scope) -> Iterator[Read]:
        given = self.dataset.inputs.get(source)
        yield Read(source, RECORDS, Role.RECORDS)
        for name in given.key if given else []:
            yield Read(source, name, Role.MATCH)
            own_side = Ref(scope.driver if scope.in_template else None, name)
            yield from self.behind([Mention(own_side, Role.MATCH)], scope)

    def _stored(self, source: str, name: str, scope: Scope) -> list[Read]:
        """A field of the records that a source supplies, whichever of them is meant."""
        role = Role.RECORDS if name in (RECORDS, ORDER) else Role.VALUE
        if source in self.dataset.lookups:
            return list(self.field(source, name, replace(scope, lookup=None)))
        if source == SELF:
            return [] if self.for_one_record else self._own(name)
        given = self.dataset.inputs.get(source)
        if given and name == given.ordinal:
            counted = (Read(source, whole, Role.RECORDS) for whole in (RECORDS, ORDER))
            return [Read(source, name, role), *counted]
        return [Read(source, name, role)]

    def _own(self, name: str) -> list[Read]:
        role = Role.RECORDS if name == RECORDS else Role.VALUE
        return self.order_as_built() if name == ORDER else [Read(None, name, role)]

    def _field(self, source: str, name: str, scope: Scope) -> list[Read]:
        """What goes into one field of a lookup, whichever record it finds."""
        lookup = self.dataset.lookups[source]
        if name == RECORDS:
            return self.records_of(source, scope)
        if name == ORDER:
            sides = filter(None, (lookup.dataset, lookup.paired_with))
            return [read for side in sides for read in self._stored(side, ORDER, scope)]
        if name not in lookup.derivations:
            return self._stored(lookup.dataset, name, scope)
        inner, found = replace(scope, lookup=source), list[Read]()
        written = derived_field(lookup.derivations[name])[0]["value"]
        for mention in Names(self.dataset, inner).in_(written):
            if mention.ref in (Ref(None, name), Ref(lookup.dataset, name)):
                found += _as(mention.role, self._stored(lookup.dataset, name, scope))
            else:
                found += self.behind([mention], inner)
        return list(dict.fromkeys(found))

    def _choice_of(self, source: str, scope: Scope) -> list[Read]:
        """What a lookup reads to choose its record, for a reader in this scope."""
        lookup = self.dataset.lookups[source]
        found = self.records_of(source, scope)
        if lookup.paired_with:
            return found
        names = Names(self.dataset, scope)
        for mention in names.in_match(lookup.fields, source):
            if mention.ref.dataset == source:
                found += _as(mention.role, self.field(source, mention.ref.name, scope))
            else:
                found += self.behind([mention], scope)
        found += self.behind(names.in_choice(lookup.fields), replace(scope, lookup=source))
        return found + (self.field(source, ORDER, scope) if _breaks_ties(lookup) else [])


def _breaks_ties(lookup: Lookup) -> bool:
    return "keep" in lookup.fields or "nearest" in lookup.fields


def _as(role: Role, reads: Iterable[Read]) -> list[Read]:
    return [Read(read.input, read.name, role.around(read.role)) for read in reads]
