"""What each variable, and the dataset's records and order, depend on; and the reverse."""

import functools
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from yamaa_docs.spec.analysis.names import ORDER, RECORDS, Mention, Names, Role, operations_in
from yamaa_docs.spec.analysis.resolver import Read, Resolver
from yamaa_docs.spec.analysis.scopes import Placed, Scope, Stage, scope_in
from yamaa_docs.spec.analysis.stages import Stages, lookup_mentions
from yamaa_docs.spec.model import Dataset, Lookup, Operation, Template, derived_field, expression
from yamaa_docs.spec.parser import Ref, reference
from yamaa_docs.spec.subjects import Kind, Subject

OF_RECORDS = Subject(Kind.FIELD, "filter")
OF_ORDER = Subject(Kind.FIELD, "output")
OF_CHECKS = Subject(Kind.FIELD, "verifications")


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
        self.resolver = Resolver(dataset)
        self.stages = Stages(dataset, self.resolver)
        self.placed = self.stages.placed
        self.of = functools.cache(self._of)

    def _of(self, name: str) -> list[Read]:
        """What a variable reads, each thing once. The name may be `RECORDS` or `ORDER`."""
        if name == RECORDS:
            found = [read for _, reads in self._selections() for read in reads]
        elif name == ORDER:
            terms = self.dataset.output.get("order_by", [])
            found = [Read(None, term["variable"], Role.SORT) for term in terms]
            is_total = set(self.dataset.keys) <= {read.name for read in found}
            found += [] if is_total else self.resolver.order_as_built()
        else:
            found = [read for placed in self.placed(name) for read in self.in_(placed)]
        return list(dict.fromkeys(found))

    def in_(self, placed: Placed) -> list[Read]:
        return self.resolver.in_(placed.derivation["value"], placed.scope)

    @functools.cached_property
    def fields_read(self) -> dict[str, set[str]]:
        """By input, whether for a value or only for a check."""
        reads = [read for name in (*self.dataset.columns, RECORDS) for read in self.of(name)]
        reads += (r for scope, named in self._checks() for r in self.resolver.behind(named, scope))
        for name, lookup in self.dataset.lookups.items():
            scope = Scope(self.dataset.base)
            reads += (
                r for own in lookup.derivations for r in self.resolver.field(name, own, scope)
            )
        found: dict[str, set[str]] = {name: set() for name in self.dataset.inputs}
        for read in reads:
            found.get(read.input or "", set()).add(read.name)
        return found

    @functools.cached_property
    def users(self) -> dict[Subject, list[Subject]]:
        """For each variable, lookup, input and function, what names it."""
        found: dict[Subject, dict[Subject, None]] = defaultdict(dict)
        for user, used in self._uses():
            if used != user:
                found[used][user] = None
        return defaultdict(list, {used: list(users) for used, users in found.items()})

    def outputs_behind(self, subjects: Iterable[Subject]) -> list[str]:
        """The output variables that these are, or that rest on them through private things alone.

        `RECORDS` and `ORDER` are among them where those do.
        """
        reached = list(dict.fromkeys(subjects))
        seen = set(reached)
        public = {Subject(Kind.VARIABLE, name): name for name in self.dataset.output["columns"]}
        for subject in reached:
            is_template = subject.kind == Kind.TEMPLATE
            users = (
                [OF_RECORDS] if is_template else [] if subject in public else self.users[subject]
            )
            reached += (user for user in users if user not in seen)
            seen.update(users)
        public |= {OF_RECORDS: RECORDS, OF_ORDER: ORDER}
        return [name for subject, name in public.items() if subject in seen]

    def _selections(self) -> Iterator[tuple[Subject, list[Read]]]:
        dataset, resolver = self.dataset, self.resolver
        for template in dataset.templates:
            scope = scope_in(template)
            chosen = resolver.behind(self._selecting(template), scope)
            yield (
                Subject(Kind.TEMPLATE, template.id),
                resolver.records_of(template.driver, scope) + chosen,
            )
        if not dataset.templates:
            scope = Scope(dataset.base, stage=Stage.KEY)
            found = resolver.in_(dataset.fields.get("filter"), scope, Role.FILTER)
            found += (Read(None, key, Role.GROUP) for key in dataset.keys if dataset.merges)
            yield OF_RECORDS, resolver.records_of(dataset.base, scope) + found

    def _selecting(self, template: Template) -> list[Mention]:
        return list(Names(self.dataset, scope_in(template)).in_choice(template.fields))

    def _checks(self) -> Iterator[tuple[Scope, list[Mention]]]:
        dataset, names = self.dataset, Names(self.dataset)
        own = [check for column in dataset.columns.values() for check in column.verifications]
        own += dataset.fields.get("verifications", [])
        checked = (Ref(None, name) for name, c in dataset.columns.items() if c.verifications)
        yield Scope(dataset.base), [Mention(ref, Role.CONDITION) for ref in checked]
        yield Scope(dataset.base), [named for check in own for named in names.in_check(check)]
        for name, lookup in dataset.lookups.items():
            checks = lookup.fields.get("verifications", [])
            yield Scope(dataset.base, lookup=name), [m for c in checks for m in names.in_check(c)]

    def _uses(self) -> Iterator[tuple[Subject, Subject]]:
        dataset = self.dataset
        for name in dataset.columns:
            user = Subject(Kind.VARIABLE, name)
            yield from ((user, _subject_of(read)) for read in self.of(name))
            for derivation, scope, _ in self.placed(name):
                written = derivation["value"]
                named = [*self._lookups(Names(dataset, scope).in_(written)), *_functions(written)]
                yield from ((user, used) for used in named)
        for user, reads in (*self._selections(), (OF_ORDER, self.of(ORDER))):
            yield from ((user, _subject_of(read)) for read in reads)
        for template in dataset.templates:
            named = self._lookups(self._selecting(template), template.driver)
            yield from ((Subject(Kind.TEMPLATE, template.id), used) for used in named)
        for name, lookup in dataset.lookups.items():
            yield from ((Subject(Kind.LOOKUP, name), used) for used in self._used_by_lookup(lookup))
        for scope, mentions in self._checks():
            reads = self.resolver.behind(mentions, scope)
            named = [*self._lookups(mentions), *map(_subject_of, reads)]
            yield from ((OF_CHECKS, used) for used in named)

    def _used_by_lookup(self, lookup: Lookup) -> Iterator[Subject]:
        mentions = lookup_mentions(lookup, self.dataset)
        yield from self._lookups(mentions, lookup.dataset, lookup.paired_with)
        for written in lookup.derivations.values():
            yield from _functions(derived_field(written)[0]["value"])

    def _lookups(self, mentions: Iterable[Mention], *sources: str | None) -> list[Subject]:
        named = (*(mention.ref.dataset for mention in mentions), *sources)
        return [
            Subject(Kind.LOOKUP, name) for name in named if name and name in self.dataset.lookups
        ]


@functools.lru_cache(maxsize=64)
def reads_of(dataset: Dataset) -> Reads:
    return Reads(dataset)


def _subject_of(read: Read) -> Subject:
    if read.input:
        return Subject(Kind.INPUT, read.input)
    return OF_RECORDS if read.name == RECORDS else Subject(Kind.VARIABLE, read.name)


def _functions(written: Any) -> list[Subject]:
    calls = (found for found in operations_in(written) if found.name == "function")
    return [Subject(Kind.FUNCTION, call.fields["name"]) for call in calls]
