"""The Mapping, Working variables and Value level sheets."""

from functools import partial

from yamaa_docs.book.construction import used_by
from yamaa_docs.book.sheet import Sheet
from yamaa_docs.prose.expressions import TYPE_NAMES
from yamaa_docs.prose.metadata import annotations, where_clause
from yamaa_docs.prose.origins import inferred_origins
from yamaa_docs.prose.phrase import Name, Phrase, Words, joined, say, stacked, value
from yamaa_docs.prose.rules import Rule
from yamaa_docs.prose.voice import Prose
from yamaa_docs.spec.model import Column, Data, Dataset, Template, expression
from yamaa_docs.spec.parser import Constant, Ref
from yamaa_docs.spec.subjects import Kind, Subject

MAPPING, WORKING, VALUE_LEVEL = "Mapping", "Working variables", "Value level"
OTHER = "Other metadata"
RULE_HEADERS = {
    "SDTM": "Conversion Definition",
    "SEND": "Conversion Definition",
    "ADaM": "Computational Method",
}

_SDTM_HEADERS = [
    *("Variable Name", "Variable Label", "Type", "Length", "Controlled Terms or Format", "Origin"),
    *("Core", "Conversion Definition", "Variable Type", "Variable Order", "Comments for Define"),
]
_ADAM_HEADERS = [
    *("Dataset Name", "Variable Name", "Variable Label", "Type", "Codelist/Controlled Terms"),
    *("Core", "Computational Method", "Origin"),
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
_TOPICS = ("PARAMCD", "QNAM", "TSPARMCD")


def mapping_sheet(prose: Prose) -> Sheet:
    dataset = prose.dataset
    is_adam = dataset.model == "ADaM"
    headers = [*(_ADAM_HEADERS if is_adam else _SDTM_HEADERS), OTHER]
    rule_header = RULE_HEADERS["ADaM" if is_adam else "SDTM"]
    running = (rule_header, "Comments for Define", OTHER)
    sheet = Sheet(MAPPING, headers, running, frozen=2 if is_adam else 1)
    for order, column in enumerate(dataset.output_columns, 1):
        subject = Subject(Kind.VARIABLE, column.name)
        meta = prose.metadata(column.name)
        inferred = (f"{origin} (inferred)" for origin in inferred_origins(column.name, prose))
        length = str(column.length or "")
        other: list[Words] = [*meta.other, *annotations(column.fields)]
        if is_adam:
            other = [
                length and f"Length: {length}",
                *other,
                meta.comment and say("Comment: ", meta.comment),
            ]
        elif column.type in ("date", "datetime"):
            # Char would hide that the rules calculate with it.
            other.insert(0, f"Always a complete {column.type}")
        cells: dict[str, Words] = {
            "Dataset Name": dataset.domain,
            "Variable Name": column.name,
            "Variable Label": column.label,
            "Type": type_words(column, dataset),
            "Length": length,
            "Origin": ", ".join(meta.origins or inferred),
            "Core": meta.core,
            rule_header: stacked([prose.rule(column.name).words, meta.method]),
            "Variable Type": "SUPP"
            if dataset.domain.upper().startswith(("SUPP", "SQAP"))
            else dataset.model,
            "Variable Order": str(order),
            "Comments for Define": meta.comment,
            OTHER: stacked(other),
        }
        terms = _terms_or_format(column, column.submission, meta.codelist, prose)
        sheet.add(subject, *(cells.get(header, terms) for header in headers))
    return sheet.without_empty(OTHER)


def type_words(column: Column, dataset: Dataset) -> str:
    return _type_names(dataset).get(column.type, column.type)


def _type_names(dataset: Dataset) -> dict[str, str]:
    return _ADAM_TYPES if dataset.model == "ADaM" else _SDTM_TYPES


def _terms_or_format(column: Column, submission: Data, codelist: Phrase, prose: Prose) -> Phrase:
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
    headers = ["Variable Name", "Variable Label", "Type", "Definition", "Used by", OTHER]
    sheet = Sheet(WORKING, headers, ("Definition", OTHER))
    dataset = prose.dataset
    for name, column in dataset.working_columns.items():
        subject = Subject(Kind.VARIABLE, name)
        kind = TYPE_NAMES.get(column.type, column.type)
        sheet.add(
            subject,
            *(name, column.label, kind, prose.rule(name).words),
            used_by(subject, prose),
            stacked(annotations(column.fields)),
        )
    return sheet.without_empty(OTHER)


def value_level_sheet(prose: Prose) -> Sheet:
    optional = ["Label", "Length", "Codelist", "Origin", "Core", "Comment", OTHER]
    headers = ["Variable Name", "Where", "ID", "Definition", *optional]
    sheet = Sheet(VALUE_LEVEL, headers, ("Definition", "Comment", OTHER))
    topic, parameters = _parameters(prose.dataset)
    for column in prose.dataset.output_columns:
        subject = Subject(Kind.VARIABLE, column.name)
        name = Name(column.name, subject)
        for index, entry in enumerate(column.submission.get("value_level", [])):
            meta = prose.metadata(column.name, index)
            rule = stacked([rule_where(column.name, entry["where"], prose).words, meta.method])
            sheet.add(
                subject,
                *(name, meta.where, entry["id"], rule, entry.get("label")),
                *(meta.length, meta.codelist, ", ".join(meta.origins), meta.core, meta.comment),
                stacked(meta.other),
                key=f"value/{column.name}/{entry['id']}",
            )
        if column.submission.get("value_level") or not _varies(column.name, prose):
            continue
        for code in parameters:
            where = {topic: {"values": [code]}}
            rule = rule_where(column.name, where, prose).words
            cells = (
                name,
                prose.say(partial(where_clause, where)),
                None,
                rule,
                *(None for _ in optional),
            )
            sheet.add(subject, *cells, key=f"value/{column.name}/{code}")
    return sheet.without_empty("ID", *optional)


def _constant(name: str, template: Template, dataset: Dataset) -> Constant | None:
    derivation = template.derivations.get(name) or dataset.columns[name].derivation
    node = expression(derivation["value"]) if derivation else None
    return node if isinstance(node, Constant) else None


def _parameters(dataset: Dataset) -> tuple[str, list[str]]:
    """The variable that names the parameter, and its values, if every template sets a constant."""
    for name in dataset.output["columns"]:
        if name in _TOPICS or name.endswith("TESTCD"):
            codes = [_constant(name, template, dataset) for template in dataset.templates]
            values = [code.value for code in codes if code and isinstance(code.value, str)]
            if len(values) == len(codes) and len(set(values)) > 1:
                return name, list(dict.fromkeys(values))
    return "", []


def _varies(name: str, prose: Prose) -> bool:
    """Whether templates give a variable different rules, beyond constants and plain carry-over."""
    nodes = [expression(placed.derivation["value"]) for placed in prose.reads.placed(name)]
    is_constant = all(isinstance(node, Constant) for node in nodes)
    is_carried = all(isinstance(node, Ref) and node.name == name for node in nodes)
    return prose.varies(name) and not (is_constant or is_carried)


def rule_where(name: str, where: Data, prose: Prose, whole: bool = False) -> Rule:
    """The rule on the templates that can build the records which a where clause selects."""
    among = tuple(t for t in prose.dataset.templates if _may_select(where, t, prose.dataset))
    return prose.rule(name, among if prose.varies(name) and among else None, whole)


def _may_select(where: Data, template: Template, dataset: Dataset) -> bool:
    for name, test in where.items():
        values, is_wanted = test["values"], "comparator" not in test
        code = _constant(name, template, dataset)
        if code and isinstance(code.value, str | None) and (code.value in values) != is_wanted:
            return False
    return True
