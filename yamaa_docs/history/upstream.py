"""The datasets that feed an approved one, and which of its variables their changes reach."""

from collections.abc import Iterator
from typing import NamedTuple

from yamaa_docs.diff import compare
from yamaa_docs.history.records import Producer
from yamaa_docs.history.versions import Form
from yamaa_docs.lineage import Lineage, Node
from yamaa_docs.spec.definition import values_of
from yamaa_docs.spec.load import Entry, Loaded
from yamaa_docs.spec.model import Dataset
from yamaa_docs.spec.named_fields import names_in
from yamaa_docs.spec.paths import Whereabouts
from yamaa_docs.spec.sameness import aligned, rules_of

# What a dataset can change of itself without changing a value that it passes on.
_OF_NO_VALUE = {"columns", "declaration_order", "declarations", "domain", "written", "yamaa"}


class Drift(NamedTuple):
    """The producers whose rules have changed, and the consumer's variables that this reaches."""

    datasets: list[str]
    variables: list[str]


def feeders(members: list[Loaded]) -> dict[Entry, list[Entry]]:
    """For each member, the others whose output it reads, directly or not."""
    makers = {m.entry.path: m.entry for m in members}
    makers |= {path: m.entry for m in members for path in m.files("output_data").values()}
    direct = {
        m.entry: [
            makers[path]
            for role in ("producer_schema", "input_data")
            for path in m.files(role).values()
            if path in makers
        ]
        for m in members
    }
    found = {}
    for entry in direct:
        reached = [entry]
        for one in reached:
            reached += (maker for maker in dict.fromkeys(direct[one]) if maker not in reached)
        found[entry] = reached[1:]
    return found


def as_producer(form: Form) -> Producer:
    return Producer(*form.where, rules_of(form.dataset.definition))


def drift(
    consumer: Loaded, then: dict[str, Producer], now: list[tuple[Loaded, Whereabouts]]
) -> Drift | None:
    changed: dict[str, list[Node]] = {}
    for loaded, where in now:
        if loaded.dataset and (old := then.get(loaded.domain)):
            rules = rules_of(loaded.dataset.definition)
            before = aligned(old.rules, Whereabouts(old.spec, old.base), rules, where)
            if names := set(_changed_variables(Dataset(before), Dataset(rules))):
                changed[loaded.domain] = [Node(loaded.domain, name) for name in sorted(names)]
    if not (changed and consumer.dataset):
        return None
    lineage = Lineage([*(loaded for loaded, _ in now), consumer])
    reached = set(lineage.dependants(node for nodes in changed.values() for node in nodes))
    written = consumer.dataset.output["columns"]
    return Drift(list(changed), [n for n in written if Node(consumer.domain, n) in reached])


def _changed_variables(before: Dataset, after: Dataset) -> Iterator[str]:
    for change in compare(before, after):
        kind, _, name = change.subject.partition("/")
        if change.aspect in _OF_NO_VALUE:
            continue
        if kind == "variable":
            yield name
        elif kind in ("input", "lookup", "function"):
            yield from _users(name, after)
        else:
            yield from after.columns


def _users(name: str, dataset: Dataset) -> list[str]:
    """The variables that read an input, lookup or function. All of them, if the records do."""
    used = {name}

    def reads(part: object) -> bool:
        named = {qualifier for qualifier, _ in names_in(part)}
        called = {call.get("name") for call in values_of(part, "function") if "name" in call}
        # COUNT(X.*) names no field.
        counted = (text for text in values_of(part, "expr") if isinstance(text, str))
        return bool(used & {*named, *called}) or any(f"{u}.*" in t for t in counted for u in used)

    for _ in dataset.lookups:
        for lookup in dataset.lookups.values():
            if used & {lookup.dataset, lookup.paired_with} or reads(lookup.fields):
                used.add(lookup.id)
    templates = dataset.templates
    drivers = {template.driver for template in templates} or {dataset.base}
    if used & drivers or reads([{"filter": template.filter} for template in templates]):
        return list(dataset.columns)
    return [
        name
        for name, column in dataset.columns.items()
        if reads([column.derivation, *(t.derivations.get(name) for t in templates)])
    ]
