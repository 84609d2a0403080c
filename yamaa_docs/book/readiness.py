"""What a submission still needs from a study, in the order that a lead should see to it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import Enum
from typing import NamedTuple

from yamaa_docs.prose.origins import COLLECTED, inferred_origins, one_origin
from yamaa_docs.prose.voice import Prose
from yamaa_docs.simplify import terms as t
from yamaa_docs.simplify.knowledge import ARITHMETIC, results_of
from yamaa_docs.spec.lineage import Lineage, Node
from yamaa_docs.spec.model import DATA_TYPES, Column
from yamaa_docs.spec.project import Project

LONGEST_NAME, LONGEST_LABEL, LONGEST_TEXT = 8, 40, 200
_CODED_OPERATIONS = ("baseline_flag", "imputation_flag", "precision")


class Need(Enum):
    """Most pressing first. Each is a short name, a heading and a remedy."""

    TRANSPORT = "transport", "Unfit for SAS transport", "Rename or shorten them."
    STUDY = "study", "Missing study metadata", "Add it to the project file."
    DATASET = "dataset", "Missing dataset metadata", "Add it under the spec's submission."
    LABEL = "label", "Variables with no label", "Add a label."
    DRIFT = "drift", "Copies that differ from their source", "Keep the label and type, or rename."
    ORIGIN = "origin", "Variables with no origin", "Declare submission.origins."
    INFERRED = (
        "inferred origin",
        "Variables whose origin is only inferred",
        "Declare it, or accept these with origins: inferred in yamaa-docs.yaml.",
    )
    CODELIST = "codelist", "Variables with fixed values and no codelist", "Name one in submission."
    LENGTH = "length", "Variables with no length", "Declare submission.length."
    CORE = "core", "Variables with no core", "Declare submission.core."

    def __init__(self, short: str, heading: str, remedy: str) -> None:
        self.short, self.heading, self.remedy = short, heading, remedy


class Gap(NamedTuple):
    """`need` is the name of a `Need`. A gap of a whole dataset or study has no `variable`."""

    need: str
    dataset: str
    variable: str
    detail: str = ""

    def __str__(self) -> str:
        return (
            f"{self.variable} ({self.detail})"
            if self.variable and self.detail
            else self.variable or self.detail
        )


class Readiness(NamedTuple):
    """A dataset's own gaps. The `fixed` variables have a set of values, the `coded` a codelist."""

    gaps: tuple[Gap, ...]
    fixed: tuple[str, ...]
    coded: tuple[str, ...]


def readiness(prose: Prose, accepts_inferred: bool = False) -> Readiness:
    dataset = prose.dataset
    columns, domain = dataset.output_columns, dataset.domain
    fixed = dict.fromkeys(_fixed(prose))
    coded = [column.name for column in columns if _is_coded(column)]
    found = [(Need.TRANSPORT, "", fault) for fault in _unfit(domain, dataset.label)]
    lacking = (
        f for f in ("label", "class", "structure", "repeating") if f not in dataset.submission
    )
    found += ((Need.DATASET, "", field) for field in lacking)
    spellings = defaultdict(list)
    for column in columns:
        spellings[column.name.upper()].append(column.name)
    for column in columns:
        name, given = column.name, column.submission
        faults = list(_unfit(name, column.label))
        faults += (f"the same name as {n}" for n in spellings[name.upper()] if n != name)
        if column.type == "str" and (column.length or 0) > LONGEST_TEXT:
            faults.append(f"length over {LONGEST_TEXT}")
        found += [(Need.TRANSPORT, name, "; ".join(faults))] if faults else []
        has_origin = _is_declared(column, "origins")
        inferred = None if has_origin else one_origin(inferred_origins(name, prose))
        found += [(Need.ORIGIN, name, "collected by whom")] * (
            accepts_inferred and inferred == COLLECTED
        )
        is_plain = given.get("data_type", "text") in DATA_TYPES.values()
        needs = {
            Need.LABEL: not column.label,
            Need.ORIGIN: not (has_origin or inferred),
            Need.INFERRED: inferred and not accepts_inferred,
            Need.CODELIST: name in fixed and name not in coded,
            Need.LENGTH: column.type in ("str", "int", "float") and is_plain and not column.length,
            Need.CORE: "core" not in given,
        }
        found += ((need, name, "") for need, is_lacking in needs.items() if is_lacking)
    gaps = (Gap(need.name, domain, name, detail) for need, name, detail in found)
    return Readiness(tuple(gaps), tuple(fixed), tuple(coded))


def study_gaps(project: Project, lineage: Lineage, own: dict[str, Readiness]) -> list[Gap]:
    """Those of the datasets, and those that show only in the project or between datasets."""
    fields = ("id", "name", "description", "protocol_name")
    lacking = [f"study {field}" for field in fields if not project.study.get(field)]
    models = dict.fromkeys(project.members.values())
    lacking += (f"{model} standards" for model in models if not project.standards(model))
    gaps = [Gap(Need.STUDY.name, "", "", detail) for detail in lacking]
    gaps += (gap for one in own.values() for gap in one.gaps)
    gaps += (
        Gap(Need.DRIFT.name, copy.dataset, copy.name, f"{aspect} differs from {source}")
        for copy, source, aspect, _, _ in lineage.mismatches
    )
    fixed = {Node(domain, name) for domain, one in own.items() for name in one.fixed}
    for copy in lineage.copies:
        chain = [copy]
        while chain[-1] in lineage.copies and lineage.copies[chain[-1]] not in chain:
            chain.append(lineage.copies[chain[-1]])
        is_open = (
            copy not in fixed and copy.dataset in own and copy.name not in own[copy.dataset].coded
        )
        if is_open and not fixed.isdisjoint(chain):
            gaps.append(Gap(Need.CODELIST.name, copy.dataset, copy.name))
    return gaps


def by_need(gaps: Iterable[Gap]) -> dict[Need, dict[str, list[Gap]]]:
    """And then by dataset."""
    grouped: dict[Need, dict[str, list[Gap]]] = {need: {} for need in Need}
    for gap in gaps:
        grouped[Need[gap.need]].setdefault(gap.dataset, []).append(gap)
    return {need: own for need, own in grouped.items() if own}


def _unfit(name: str, label: str) -> Iterator[str]:
    if len(name) > LONGEST_NAME:
        yield f"name over {LONGEST_NAME} characters"
    if not (name.isascii() and name[:1].isalpha()):
        yield "name must be ASCII and start with a letter"
    if len(label.encode(errors="replace")) > LONGEST_LABEL:
        yield f"label over {LONGEST_LABEL} bytes"
    if not label.isascii():
        yield "label not ASCII"


def _is_declared(column: Column, field: str) -> bool:
    entries = column.submission.get("value_level", [])
    return field in column.submission or (bool(entries) and all(field in one for one in entries))


def _is_coded(column: Column) -> bool:
    return _is_declared(column, "codelist")


def _fixed(prose: Prose) -> Iterator[str]:
    """One constant is no set of values, but a flag's value and missing are."""
    sizes: dict[t.Term, int] = {}

    def size(term: t.Term) -> int:
        """1 or 2 for one or several values that are spelled out, and 0 if they are not."""
        if term not in sizes:
            sizes[term] = 0
            parts = [size(part) for part in _made_of(term, prose)]
            is_coded = isinstance(term, t.Op) and term.name in _CODED_OPERATIONS
            is_choice = results_of(term) is not None and len(set(results_of(term) or ())) > 1
            own = 2 if is_coded or (parts and is_choice) else int(isinstance(term, t.Const))
            sizes[term] = max([own, *parts]) * all(parts)
        return sizes[term]

    # In declared order, each variable finds those that it names already sized.
    for name, column in prose.dataset.columns.items():
        is_output = name not in prose.dataset.working_columns
        if is_output and (size(prose.term(name)) > 1 or column.allowed_values or _is_coded(column)):
            yield name


def _made_of(term: t.Term, prose: Prose) -> tuple[t.Term, ...]:
    """The terms whose values alone decide which values this one can have."""
    match term:
        case t.Var(name) if name in prose.dataset.output["columns"]:
            return (prose.term(name),)
        case t.Convert(inner) | t.On(_, inner) | t.Rounded(inner) | t.Window(inner):
            return (inner,)
        case t.Summary(_, t.Apply("MIN" | "MAX" | "ONLY", operands)):
            return operands
        case t.Apply(operator, operands) if operator in ARITHMETIC:
            return operands
        case t.Op("locf" | "row_value" | "str_case" | "str_template" | "greatest" | "least"):
            return term.children
    return results_of(term) or ()
