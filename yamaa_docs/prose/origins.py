"""An origin for a variable that declares none."""

from yamaa_docs.prose.variables import Prose
from yamaa_docs.spec.model import SELF, Operation, expression
from yamaa_docs.spec.names import VALUE
from yamaa_docs.spec.parser import Ref, reference
from yamaa_docs.spec.reads import Placed, copied_name

ASSIGNED, COLLECTED, DERIVED, PREDECESSOR = "Assigned", "Collected", "Derived", "Predecessor"
# An SDTM value from a join may be dictionary coding or collected data; the spec does not say.
UNCERTAIN = ""


def inferred_origins(name: str, prose: Prose) -> list[str]:
    """One origin for each different way that the variable gets a value."""
    placed = prose.reads.placed(name)
    valued = [one for one in placed if one.derivation["value"] is not None] or placed
    found = list(dict.fromkeys(origin for one in valued for origin in _origins(one, prose)))
    return [] if UNCERTAIN in found else found


def _origins(placed: Placed, prose: Prose) -> list[str]:
    dataset, written = prose.dataset, placed.derivation["value"]
    node, is_adam = expression(written), dataset.model == "ADaM"
    if not isinstance(node, Operation) and not any(prose.reads.names.in_(written, VALUE)):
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
    lookup = dataset.lookups.get(source.dataset)
    if lookup and (lookup.dataset == SELF or _is_calculated(lookup.derivations.get(source.name))):
        return [DERIVED]
    if is_adam:
        return [PREDECESSOR]
    return [COLLECTED if source.dataset == placed.scope.driver else UNCERTAIN]


def _is_calculated(written: object) -> bool:
    if isinstance(written, dict) and "derivation" in written:
        written = written["derivation"]
    return written is not None and not isinstance(expression(written), Ref)
