"""Which ODM items a rule reads, whether it names them or picks them by a test of ItemOID."""

import functools
from collections import defaultdict
from collections.abc import Iterator

from yamaa_docs.simplify import terms as t
from yamaa_docs.simplify.reading import Searching
from yamaa_docs.simplify.rewrites import simplest_test
from yamaa_docs.spec.analysis.names import ORDER, RECORDS, operations_in
from yamaa_docs.spec.analysis.reads import reads_of
from yamaa_docs.spec.lineage import Items
from yamaa_docs.spec.model import Dataset


@functools.lru_cache(maxsize=8)
def _reading_of(dataset: Dataset) -> Searching | None:
    """None for a dataset that reads no ODM data, as most do not."""
    reads = reads_of(dataset)
    written = (one.derivation["value"] for name in dataset.columns for one in reads.placed(name))
    is_named = any(found.name == "odm" for one in written for found in operations_in(one))
    is_picked = any("ItemOID" in fields for fields in reads.fields_read.values())
    return Searching(dataset) if is_named or is_picked else None


def items_of(dataset: Dataset, name: str) -> dict[str, Items]:
    """By input. The name is a variable's, or `RECORDS`."""
    if name == ORDER or not (reading := _reading_of(dataset)):
        return {}
    found, unknown = defaultdict[str, dict[str, None]](dict), set[str]()
    for template in reading.templates:
        written = template.filter if template else dataset.fields.get("filter")
        choice = [reading.supply(template), reading.term(written, reading.at(template))]
        rule = choice if name == RECORDS else [reading.rule(name, template)]
        for source, items in _uses(rule, dict(_fixed(*choice))):
            found[source] |= dict.fromkeys(items)
            unknown |= set() if items else {source}
    return {given: Items(list(one), given not in unknown) for given, one in found.items() if one}


def _uses(
    terms: list[t.Term], around: dict[t.Record, list[str]]
) -> Iterator[tuple[str, list[str]]]:
    """Each read of Value or ItemOID, with the items that its record can then be."""
    pending, seen = [(term, around) for term in reversed(terms)], set[object]()
    while pending:
        term, known = pending.pop()
        if (key := (term, tuple(map(tuple, known.values())))) in seen:
            continue
        seen.add(key)
        match term:
            case t.Field(record, "Value" | "ItemOID"):
                yield record.source, known.get(record, [])
            case t.Apply("OR", parts):
                yield from ((record.source, items) for record, items in _fixed(*parts))
            case t.Picked(search) | t.Summary(t.Search() as search) | (t.Search() as search):
                known = known | {one: [] for one in search.records} | dict(_fixed(search))
            case t.Case(branches, otherwise):
                for test, result in branches:
                    within = known | dict(_fixed(test))
                    pending += ((test, within), (result, within))
                pending.append((otherwise, known))
                continue
        pending += ((child, known) for child in reversed(term.children))


def _fixed(*tests: t.Term) -> Iterator[tuple[t.Record, list[str]]]:
    for test in tests:
        parts = [test]
        if isinstance(test, t.Search):
            parts = [*(t.apply("=", m.theirs, m.ours) for m in test.match), test.filter or t.TRUE]
        for part in (one for whole in parts for one in t.conjuncts(simplest_test(whole))):
            match part:
                case t.Apply("=" | "IN", (t.Field(record, "ItemOID"), *listed)):
                    items = [str(one.value) for one in listed if isinstance(one, t.Const)]
                    yield from [(record, items)] if len(items) == len(listed) else []
