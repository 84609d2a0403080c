"""Which values a dataset's filters and checks keep from being missing."""

import functools
from typing import TypeGuard

from yamaa_docs.simplify import knowledge as k
from yamaa_docs.simplify import terms as t
from yamaa_docs.simplify.simplified import Simplified
from yamaa_docs.simplify.terms import Term
from yamaa_docs.spec.model import Column, Template


def is_required(column: Column) -> bool:
    given = column.submission
    return bool(given.get("mandatory")) or given.get("core") == "Req"


class Presence:
    """On the records of one template. In doubt a value counts as present, which raises no point."""

    def __init__(self, simplified: Simplified, template: Template | None) -> None:
        self.simplified, self.template = simplified, template
        self.is_present = functools.cache(self._is_present)
        self.needs = functools.cache(self._needs)
        # In this order no answer waits for another, so a long chain needs no deep stack.
        rules = [self._rule(name) for name in simplified.dataset.columns]
        for answer in (self.needs, self.is_present):
            for rule in rules:
                answer(rule)

    def _rule(self, name: str) -> Term:
        return self.simplified.simple.rule(name, self.template)

    def _needs(self, term: Term) -> frozenset[Term]:
        """The terms without which this one is missing, through variables and branches too."""
        found = set(k.needs(term))
        for part in k.needs(term):
            if self._is_variable(part):
                found |= self.needs(self._rule(part.name))
            elif isinstance(part, t.Case):
                filled = [
                    self.needs(one) for one in k.results_of(part) or () if one is not t.MISSING
                ]
                found |= frozenset.intersection(*filled) if filled else set()
        return frozenset(found)

    @functools.cached_property
    def _assured(self) -> set[Term]:
        simplified, dataset = self.simplified, self.simplified.dataset
        records = simplified.records(self.template)
        found = [*k.present_when(records.test), *k.present_when(records.supply.filter)]
        for name, column in dataset.columns.items():
            is_checked = "not_missing" in column.verifications or column.verified("not_missing")
            if is_checked or is_required(column) or name in dataset.keys:
                found += (simplified.simple.variable(name, self.template), self._rule(name))
        for check in dataset.fields.get("verifications", []):
            match check:
                case {"assert": {"require": str(test), **rest}} if "when" not in rest:
                    at = simplified.simple.at(self.template)
                    found += k.present_when(simplified.value(test, at))
        return set[Term]().union(*map(self.needs, found))

    def _is_variable(self, term: Term) -> TypeGuard[t.Var]:
        return isinstance(term, t.Var) and term.name in self.simplified.dataset.columns

    def _is_present(self, term: Term) -> bool:
        if term in self._assured or k.is_never_missing(term):
            return True
        match term:
            case t.Var(name):
                return not self._is_variable(term) or self.is_present(self._rule(name))
            case t.FirstOf(terms):
                return any(map(self.is_present, terms))
            case t.Window(t.Op("row_number" | "rank"), frame):
                return frame.filter is None
            case t.Summary(t.Search(among=t.Among.GROUP) | t.Frame(), t.Apply("COUNT")):
                return True
            case t.Convert(instead=t.MISSING):
                return False
            case t.Recode(source, table, unmapped) if self.is_present(source):
                return t.MISSING not in (unmapped, *(new for _, new in table))
            case t.Bands(source) if self.is_present(source):
                return True
        if results := k.results_of(term):
            return all(map(self.is_present, results))
        needed = k.needs(term) - {term}
        return bool(needed) and all(map(self.is_present, needed))
