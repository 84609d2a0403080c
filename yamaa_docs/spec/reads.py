"""Where each derivation runs, and which variables and input fields it reads there."""

import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from yamaa_docs.spec.model import (
    SELF,
    Column,
    Data,
    Dataset,
    Lookup,
    Operation,
    Template,
    derived_field,
    expression,
)
from yamaa_docs.spec.names import FILTER, KEY, ORDER, VALUE, Names, Reduced, key_pairs
from yamaa_docs.spec.parser import Ref, reference


class Read(NamedTuple):
    """A field of an input, or with no `input` a variable of this dataset."""

    input: str | None
    name: str
    role: str


@dataclass(frozen=True)
class Scope:
    """Where an expression is evaluated.

    `driver` supplies the current record. `in_template` means while a template builds its records,
    when joins take their key from the driver's fields. Under a `lookup`, bare names are fields of
    the record being looked at.
    """

    driver: str
    group_by: tuple[str, ...] = ()
    in_template: bool = False
    lookup: str | None = None


class Placed(NamedTuple):
    """A derivation, and the templates whose records take it in the same way."""

    derivation: Data
    scope: Scope
    templates: tuple[Template, ...]


def copied_name(placed: Placed) -> Ref | None:
    """The name that a derivation copies unchanged, if it does no more."""
    node = expression(placed.derivation["value"])
    if isinstance(node, Operation) and node.name == "source":
        return reference(node.fields["variable"])
    return node if isinstance(node, Ref) else None


class Reads:
    """The reads of one dataset, with lookups followed to the input fields behind them."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        self.names = Names(dataset)
        self.placed = functools.cache(self._placed)
        self.of = functools.cache(self._of)
        self._through_lookup = functools.cache(self._follow_lookup)
        self._early = functools.cache(self._derived_inside)

    def scope_of(self, template: Template, in_template: bool = True) -> Scope:
        return Scope(template.driver, tuple(template.group_by), in_template)

    def _placed(self, name: str) -> list[Placed]:
        """Each derivation that a variable has, in template order."""
        column = self.dataset.columns[name]
        if not self.dataset.templates:
            own = column.derivation or {"value": None}
            return [Placed(own, Scope(self.dataset.base), ())]
        groups: dict[tuple[str, Scope], tuple[Data, list[Template]]] = {}
        for template in self.dataset.templates:
            derivation = self._derivation(column, template)
            inside = name in template.derivations or name in self._early(template)
            place = repr(derivation), self.scope_of(template, inside)
            groups.setdefault(place, (derivation, []))[1].append(template)
        return [Placed(d, scope, tuple(shared)) for (_, scope), (d, shared) in groups.items()]

    def _of(self, name: str) -> list[Read]:
        """What a variable reads, each thing once."""
        found = (r for p in self.placed(name) for r in self.in_(p.derivation["value"], p.scope))
        return list(dict.fromkeys(found))

    def of_records(self) -> list[Read]:
        """What decides which records the dataset has, and their order."""
        dataset = self.dataset
        found = list(self.in_(dataset.fields.get("filter"), Scope(dataset.base), FILTER))
        for template in dataset.templates:
            scope = self.scope_of(template)
            found += self.in_(template.filter, scope, FILTER)
            found += (r for name in template.group_by for r in self.in_(name, scope, KEY))
        found += (Read(None, t["variable"], ORDER) for t in dataset.output.get("order_by", []))
        return list(dict.fromkeys(found))

    @functools.cached_property
    def users(self) -> dict[str, list[str]]:
        """For each lookup, the variables, templates and other lookups that name it."""
        dataset = self.dataset
        written = [
            (f"variable/{name}", placed.derivation["value"])
            for name in dataset.columns
            for placed in self.placed(name)
        ]
        for template in dataset.templates:
            subject = f"template/{template.id}"
            written += [(subject, template.filter), (subject, f"{template.driver}.*")]
        for lookup in dataset.lookups.values():
            texts = [derived_field(d)[0]["value"] for d in lookup.derivations.values()]
            texts += (f"{source}.*" for source in (lookup.dataset, lookup.paired_with) if source)
            written += ((f"lookup/{lookup.id}", t) for t in [*texts, lookup.fields.get("filter")])
        users: dict[str, dict[str, None]] = {name: {} for name in dataset.lookups}
        for subject, text in written:
            for ref, _ in self.names.in_(text, VALUE):
                users.get(ref.dataset or "", {})[subject] = None
        return {name: list(subjects) for name, subjects in users.items()}

    def in_(self, written: Any, scope: Scope, role: str = VALUE) -> Iterator[Read]:
        for ref, part in self.names.in_(written, role, scope.in_template):
            yield from self._resolve(ref, scope, part if role == VALUE else role)

    def _resolve(self, ref: Ref, scope: Scope, role: str) -> Iterator[Read]:
        owner = self.dataset.lookups.get(scope.lookup or "")
        if owner and ref.dataset in (None, owner.dataset, owner.paired_with):
            if ref.dataset is None or not owner.paired_with:
                yield from self._field(owner, ref.name, scope, role)
            else:
                yield from self._stored(ref.dataset, ref.name, scope, role)
        elif ref.dataset is None:
            yield Read(None, ref.name, role)
        elif isinstance(ref, Reduced):
            yield Read(ref.dataset, ref.name, role)
        elif lookup := self.dataset.lookups.get(ref.dataset):
            yield from self._field(lookup, ref.name, scope, role)
            yield from self._through_lookup(lookup.id, scope)
        else:
            yield Read(ref.dataset, ref.name, role)
            joined = self.dataset.inputs.get(ref.dataset) if ref.dataset != scope.driver else None
            for name in joined.key if joined and not owner else []:
                yield Read(ref.dataset, name, KEY)
                own_side = Ref(scope.driver if scope.in_template else None, name)
                yield from self._resolve(own_side, scope, KEY)

    def _field(self, lookup: Lookup, name: str, scope: Scope, role: str) -> Iterator[Read]:
        if name not in lookup.derivations:
            yield from self._stored(lookup.dataset, name, scope, role)
            return
        inner = Scope(scope.driver, scope.group_by, scope.in_template, lookup.id)
        for ref, part in self.names.in_(derived_field(lookup.derivations[name])[0]["value"], role):
            if ref.name == name and ref.dataset in (None, lookup.dataset):
                yield from self._stored(lookup.dataset, name, scope, role)
            else:
                yield from self._resolve(ref, inner, part if role == VALUE else role)

    def _stored(self, dataset: str, name: str, scope: Scope, role: str) -> Iterator[Read]:
        if dataset in self.dataset.lookups:
            yield from self._resolve(Ref(dataset, name), Scope(scope.driver), role)
        else:
            yield Read(None if dataset == SELF else dataset, name, role)

    def _follow_lookup(self, name: str, scope: Scope) -> list[Read]:
        """What a lookup reads to choose its record, for a reader in this scope."""
        lookup = self.dataset.lookups[name]
        inner = Scope(scope.driver, scope.group_by, scope.in_template, name)
        fields, found = lookup.fields, list[Read]()
        if lookup.paired_with:
            for ref, role in self.names.in_selection({"key": fields["key"]}, lookup.paired_with):
                found += self._stored(ref.dataset or lookup.dataset, ref.name, scope, role)
        else:
            matching = {k: v for k, v in fields.items() if k in ("key", "between", "nearest")}
            for ref, role in self.names.in_selection(matching, name):
                if ref.dataset == name:
                    found += self._field(lookup, ref.name, scope, role)
                else:
                    found += self._resolve(ref, scope, role)
        choosing = {k: v for k, v in fields.items() if k in ("filter", "order_by")}
        for ref, role in self.names.in_selection(choosing, None):
            found += self._resolve(ref, inner, role)
        return list(dict.fromkeys(found))

    def _derivation(self, column: Column, template: Template) -> Data:
        derivation: Data | None = template.derivations.get(column.name, column.derivation)
        return derivation or {"value": None}

    def _derived_inside(self, template: Template) -> set[str]:
        """The variables that a template needs, and so derives before its filter."""
        scope = self.scope_of(template)
        written = [template.filter, *(d["value"] for d in template.derivations.values())]
        pending = [read for text in written for read in self.in_(text, scope)]
        pending += self._exposed_by_self
        needed: set[str] = set()
        while pending:
            read = pending.pop()
            if read.input is None and read.name in self.dataset.columns and read.name not in needed:
                needed.add(read.name)
                derivation = self._derivation(self.dataset.columns[read.name], template)
                pending += self.in_(derivation["value"], scope)
        return needed

    @functools.cached_property
    def _exposed_by_self(self) -> list[Read]:
        """The variables that lookups into this dataset's own records look at."""
        found: list[Read] = []
        for lookup in self.dataset.lookups.values():
            if lookup.dataset != SELF:
                continue
            fields, scope = lookup.fields, Scope(self.dataset.base, lookup=lookup.id)
            names = re.findall(rf"\b{lookup.id}\.(\w+)", str(self.dataset.fields))
            names += [*key_pairs(fields.get("key", [])), *fields.get("columns", [])]
            names += lookup.derivations
            found += (r for name in names for r in self._field(lookup, name, scope, VALUE))
            # The current record's side of a match is not among them.
            matching = {k: v for k, v in fields.items() if k in ("between", "nearest")}
            choosing = {k: v for k, v in fields.items() if k in ("filter", "order_by")}
            named = [n for n in self.names.in_selection(matching, SELF) if n[0].dataset == SELF]
            for ref, role in (*named, *self.names.in_selection(choosing, SELF)):
                found += self._resolve(ref, scope, role)
        return found
