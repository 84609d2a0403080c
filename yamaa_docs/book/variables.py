"""The Mapping and Working variables sheets."""

from yamaa_docs.book.construction import used_by
from yamaa_docs.book.sheet import Column, Placement, Role, Sheet, values
from yamaa_docs.prose.expressions import TYPE_NAMES
from yamaa_docs.prose.metadata import annotations
from yamaa_docs.prose.origins import inferred_origins
from yamaa_docs.prose.phrase import Name, Phrase, Words, joined, say, stacked, value
from yamaa_docs.prose.voice import Prose
from yamaa_docs.spec.model import Column as Variable
from yamaa_docs.spec.model import Data, Dataset
from yamaa_docs.spec.subjects import Kind, Subject

RULE_HEADERS = {
    "SDTM": "Conversion Definition",
    "SEND": "Conversion Definition",
    "ADaM": "Computational Method",
}

NAME = Column("name", "Variable Name", Role.KEY)
OTHER = Column("other", "Other metadata", Role.TEXT, is_optional=True)
_SDTM_COLUMNS = [
    NAME,
    *values(label="Variable Label", type="Type", length="Length"),
    *values(terms="Controlled Terms or Format", origin="Origin", core="Core"),
    Column("rule", RULE_HEADERS["SDTM"], Role.RULE),
    *values(kind="Variable Type", order="Variable Order"),
    Column("comment", "Comments for Define", Role.TEXT),
]
_ADAM_COLUMNS = [
    Column("dataset", "Dataset Name", Role.KEY),
    NAME,
    *values(label="Variable Label", type="Type", terms="Codelist/Controlled Terms", core="Core"),
    Column("rule", RULE_HEADERS["ADaM"], Role.RULE),
    Column("origin", "Origin"),
]
_SDTM_TYPES = {
    "str": "Char",
    "int": "Num (integer)",
    "float": "Num",
    "date": "Char",
    "datetime": "Char",
}
_ADAM_TYPES = {
    "str": "character",
    "int": "numeric (integer)",
    "float": "numeric",
    "date": "numeric (date)",
    "datetime": "numeric (datetime)",
}
_ISO_KINDS = ("date", "time", "partial", "incomplete", "duration", "interval")


# Each column that either model has, by ID.
MAPPING_COLUMNS = {column.id: column for column in (*_ADAM_COLUMNS, *_SDTM_COLUMNS, OTHER)}


def mapping_sheet(prose: Prose) -> Sheet:
    columns = [*(_ADAM_COLUMNS if prose.dataset.model == "ADaM" else _SDTM_COLUMNS), OTHER]
    purpose = "Every output variable and its rule, in output order."
    sheet = Sheet("Mapping", purpose, columns, Placement.MAIN, defines=True)
    for subject, cells in mapping_cells(prose, {column.id for column in columns}).items():
        sheet.add(subject, **cells)
    return sheet


def mapping_cells(prose: Prose, shown: set[str]) -> dict[Subject, dict[str, Words]]:
    """A length or a comment that has no column among those `shown` is other metadata."""
    dataset, rows = prose.dataset, dict[Subject, dict[str, Words]]()
    is_supplemental = dataset.domain.upper().startswith(("SUPP", "SQAP"))
    for order, column in enumerate(dataset.output_columns, 1):
        meta = prose.metadata(column.name)
        inferred = (f"{origin} (inferred)" for origin in inferred_origins(column.name, prose))
        length = str(column.length or "")
        other: list[Words] = [*meta.other, *annotations(column.fields)]
        if "length" not in shown:
            other.insert(0, length and f"Length: {length}")
        if dataset.model != "ADaM" and column.type in ("date", "datetime"):
            # Char would hide that the rules calculate with it.
            other.insert(0, f"Always a complete {column.type}")
        is_homeless = meta.comment and "comment" not in shown
        comment = say("Comment: ", meta.comment) if is_homeless else None
        rows[Subject(Kind.VARIABLE, column.name)] = {
            "dataset": dataset.domain,
            "name": column.name,
            "label": column.label,
            "type": type_words(column, dataset),
            "length": length,
            "origin": ", ".join(meta.origins or inferred),
            "core": meta.core,
            "rule": stacked([prose.rule(column.name).words, meta.method]),
            "kind": "SUPP" if is_supplemental else dataset.model,
            "order": str(order),
            "comment": meta.comment,
            "other": stacked([joined(other, "; "), comment]),
            "terms": _terms_or_format(column, column.submission, meta.codelist, prose),
        }
    return rows


def type_words(column: Variable, dataset: Dataset) -> str:
    return _type_names(dataset).get(column.type, column.type)


def _type_names(dataset: Dataset) -> dict[str, str]:
    return _ADAM_TYPES if dataset.model == "ADaM" else _SDTM_TYPES


def _terms_or_format(column: Variable, submission: Data, codelist: Phrase, prose: Prose) -> Phrase:
    dataset = prose.dataset
    if codelist:
        external = dataset.codelists.get(submission["codelist"], {}).get("external")
        return say(codelist, external and f" ({external['dictionary']} {external['version']})")
    if allowed := column.allowed_values:
        if len(allowed) > 6:
            return say(
                Name(
                    f"{len(allowed)} allowed values",
                    Subject(Kind.CODELIST, f"VALUES.{column.name}"),
                )
            )
        return joined(map(value, allowed), ", ")
    if column.type in ("date", "datetime"):
        return () if dataset.model == "ADaM" else ("ISO 8601",)
    is_iso = submission.get("data_type", "").startswith(_ISO_KINDS) or column.name.endswith("DTC")
    return ("ISO 8601",) if is_iso and column.type == "str" else ()


def working_sheet(prose: Prose) -> Sheet:
    columns = [NAME, *values(label="Variable Label", type="Type")]
    columns += [Column("rule", "Definition", Role.RULE), Column("users", "Used by"), OTHER]
    purpose = (
        "For programmers, and not printed: steps that the output leaves out, as the spec has them."
    )
    sheet = Sheet("Working variables", purpose, columns, Placement.APPENDIX, defines=True)
    for name, column in prose.dataset.working_columns.items():
        sheet.add(
            subject := Subject(Kind.VARIABLE, name),
            name=name,
            label=column.label,
            type=TYPE_NAMES.get(column.type, column.type),
            rule=prose.rule(name).words,
            users=used_by(subject, prose),
            other=stacked(annotations(column.fields)),
        )
    return sheet
