"""The datasets that feed an approved one, and which of its variables their changes reach."""

from typing import NamedTuple

from yamaa_docs.history.differences import compare
from yamaa_docs.history.reach import Reach
from yamaa_docs.history.versions import Form
from yamaa_docs.review.records import Producer
from yamaa_docs.spec.analysis.names import RECORDS
from yamaa_docs.spec.lineage import Lineage, Node
from yamaa_docs.spec.load import Entry, Loaded
from yamaa_docs.spec.model import Dataset
from yamaa_docs.spec.paths import Whereabouts
from yamaa_docs.spec.sameness import aligned, rules_of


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
            if names := _altered(Dataset(before), Dataset(rules)):
                changed[loaded.domain] = [Node(loaded.domain, name) for name in sorted(names)]
    if not (changed and consumer.dataset):
        return None
    lineage = Lineage([*(loaded for loaded, _ in now), consumer])
    reached = set(lineage.dependants(node for nodes in changed.values() for node in nodes))
    written = consumer.dataset.output["columns"]
    # Records that come or go bring every variable with them.
    is_whole = Node(consumer.domain, RECORDS) in reached
    return Drift(
        list(changed), [n for n in written if is_whole or Node(consumer.domain, n) in reached]
    )


def _altered(before: Dataset, after: Dataset) -> set[str]:
    reach = Reach(before, after)
    return {name for change in compare(before, after) for name in reach.of(change)}
