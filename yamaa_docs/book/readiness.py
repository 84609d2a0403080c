"""What a submission needs from each variable, and whether the spec declares it."""

from typing import NamedTuple

from yamaa_docs.prose.origins import inferred_origins
from yamaa_docs.prose.voice import Prose
from yamaa_docs.spec.model import Column

ASPECTS = ("label", "length", "core", "origin", "codelist")
LONGEST_NAME, LONGEST_LABEL, LONGEST_TEXT = 8, 40, 200


class Coverage(NamedTuple):
    """The variables that have one kind of metadata declared, inferred or missing."""

    aspect: str
    declared: list[str]
    inferred: list[str]
    missing: list[str]

    @property
    def counts(self) -> str:
        states = {"declared": self.declared, "inferred": self.inferred, "missing": self.missing}
        return ", ".join(f"{len(names)} {state}" for state, names in states.items() if names)


class Readiness(NamedTuple):
    coverage: list[Coverage]
    transport: list[str]


def readiness(prose: Prose) -> Readiness:
    aspects = {name: Coverage(name, [], [], []) for name in ASPECTS}
    dataset = prose.dataset
    for column in dataset.output_columns:
        for aspect, (declared, inferred) in _states(column, prose).items():
            part = aspects[aspect]
            (part.declared if declared else part.inferred if inferred else part.missing).append(
                column.name
            )
    named = [("The dataset", dataset.domain, dataset.label)]
    named += ((column.name, column.name, column.label) for column in dataset.output_columns)
    transport = []
    for owner, name, label in named:
        if len(name) > LONGEST_NAME:
            transport.append(f"{owner}: the name is longer than {LONGEST_NAME} characters.")
        if len(label.encode(errors="replace")) > LONGEST_LABEL:
            transport.append(f"{owner}: the label is longer than {LONGEST_LABEL} bytes.")
    for column in dataset.output_columns:
        if column.type == "str" and (column.length or 0) > LONGEST_TEXT:
            transport.append(f"{column.name}: the length is more than {LONGEST_TEXT}.")
    return Readiness(list(aspects.values()), transport)


def _states(column: Column, prose: Prose) -> dict[str, tuple[bool, bool]]:
    """Whether each aspect that applies to a variable is declared, and whether it is inferred."""
    given = column.submission
    states = {
        "label": (bool(column.label), False),
        "core": ("core" in given, False),
        "origin": (bool(given.get("origins")), bool(inferred_origins(column.name, prose))),
    }
    is_plain = given.get("data_type", "text") in ("text", "integer", "float")
    if column.type in ("str", "int", "float") and is_plain:
        states["length"] = (column.length is not None, False)
    # Only a variable with a fixed set of values is known to need a codelist.
    values = (placed.derivation["value"] for placed in prose.reads.placed(column.name))
    is_coded = any(
        isinstance(v, dict) and {"mapping", "cut", "flag", "baseline_flag"} & set(v) for v in values
    )
    if "codelist" in given or is_coded or column.verified("allowed_values"):
        states["codelist"] = ("codelist" in given, bool(column.verified("allowed_values")))
    return states
