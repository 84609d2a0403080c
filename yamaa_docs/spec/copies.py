"""Whether a variable is a plain copy of something."""

from yamaa_docs.spec.analysis.reads import Reads, copied_name
from yamaa_docs.spec.parser import Ref


def copied(name: str, reads: Reads, bare: bool = False) -> set[Ref]:
    """What its rules copy, unless any does more. A `bare` copy is written as just a name."""
    placed = reads.placed(name)
    if bare and not all(isinstance(one.derivation["value"], str) for one in placed):
        return set()
    sources = [copied_name(one) for one in placed]
    return set(filter(None, sources)) if all(sources) else set()


def is_carried_over(name: str, reads: Reads) -> bool:
    """Whether it is always a stored field of the same name, with no choice among records."""
    sources, lookups = copied(name, reads, bare=True), reads.dataset.lookups.values()
    choosing = {"absent", "between", "filter", "keep", "nearest"}
    own = {
        one.id
        for one in lookups
        if name in one.derivations or ("key" in one.fields and choosing & {*one.fields})
    }
    return bool(sources) and all(r.name == name and r.dataset not in (None, *own) for r in sources)
