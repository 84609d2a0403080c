"""An origin for a variable that declares none."""

from yamaa_docs.prose.voice import Prose
from yamaa_docs.spec.analysis.names import Names
from yamaa_docs.spec.analysis.reads import copied_name
from yamaa_docs.spec.analysis.scopes import Placed
from yamaa_docs.spec.model import Dataset, Operation, derived_field, expression
from yamaa_docs.spec.parser import Constant, Ref, reference

ASSIGNED, COLLECTED, DERIVED, PREDECESSOR = "Assigned", "Collected", "Derived", "Predecessor"
# An SDTM value from a join may be dictionary coding or collected data; the spec does not say.
UNCERTAIN = ""


def inferred_origins(name: str, prose: Prose) -> list[str]:
    """One origin for each different way that the variable gets a value."""
    placed = prose.reads.placed(name)
    valued = [one for one in placed if one.derivation["value"] is not None] or placed
    found = list(dict.fromkeys(origin for one in valued for origin in _origins(one, prose)))
    return [] if UNCERTAIN in found else found


def one_origin(inferred: list[str]) -> str | None:
    """What can stand for the whole variable: a mix is derived only if part of it is."""
    return inferred[0] if len(inferred) == 1 else DERIVED if DERIVED in inferred else None


def _origins(placed: Placed, prose: Prose) -> list[str]:
    dataset, written = prose.dataset, placed.derivation["value"]
    node, is_adam = expression(written), dataset.model == "ADaM"
    if not isinstance(node, Operation) and not any(Names(dataset).in_(written)):
        return [ASSIGNED]
    source = copied_name(placed)
    is_recode = isinstance(node, Operation) and node.name == "mapping" and not is_adam
    if isinstance(node, Operation) and is_recode:
        source = reference(node.fields["source"]["variable"])
    elif isinstance(node, Operation) and node.name == "odm":
        return [PREDECESSOR if is_adam else COLLECTED]
    if source is None:
        return [DERIVED]
    if source.dataset is None:
        if source.name not in dataset.working_columns:
            return [DERIVED]
        behind = inferred_origins(source.name, prose) or [UNCERTAIN]
        return [DERIVED] if is_recode and behind not in ([COLLECTED], [UNCERTAIN]) else behind
    stored = _stored_field(source, dataset)
    if stored is None:
        return [DERIVED]
    if isinstance(stored, Constant):
        return [DERIVED if source.dataset != placed.scope.driver else ASSIGNED]
    if is_adam:
        return [PREDECESSOR]
    return [COLLECTED if source.dataset == placed.scope.driver else UNCERTAIN]


def _stored_field(ref: Ref, dataset: Dataset) -> Ref | Constant | None:
    """The input's field, or the constant, that a name stands for. None if it is calculated."""
    lookup = dataset.lookups.get(ref.dataset or "")
    if lookup is None:
        given = dataset.inputs.get(ref.dataset or "")
        return ref if given and ref.name != given.ordinal else None
    if ref.name not in lookup.derivations:
        return _stored_field(Ref(lookup.dataset, ref.name), dataset)
    node = expression(derived_field(lookup.derivations[ref.name])[0]["value"])
    if not isinstance(node, Ref):
        return node if isinstance(node, Constant) else None
    is_own = node.dataset in (None, lookup.dataset) and node.name != ref.name
    return _stored_field(
        Ref(lookup.id if is_own else node.dataset or lookup.dataset, node.name), dataset
    )
