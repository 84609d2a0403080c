"""The Mapping, Working variables and Value level sheets."""

from functools import partial

from yamaa_docs.book.construction import used_by
from yamaa_docs.book.sheet import Column, Placement, Role, Sheet, values
from yamaa_docs.prose.expressions import TYPE_NAMES
from yamaa_docs.prose.metadata import annotations, where_clause
from yamaa_docs.prose.origins import inferred_origins
from yamaa_docs.prose.phrase import Name, Phrase, Words, joined, say, stacked, value
from yamaa_docs.prose.voice import Prose
from yamaa_docs.spec.copies import copied
from yamaa_docs.spec.model import Column as Variable
from yamaa_docs.spec.model import Data, Dataset, Template, expression
from yamaa_docs.spec.parser import Constant
from yamaa_docs.spec.subjects import Kind, Subject

RULE_HEADERS = {
    "SDTM": "Conversion Definition",
    "SEND": "Conversion Definition",
    "ADaM": "Computational Method",
}

_NAME = Column("name", "Variable Name", Role.KEY)
_OTHER = Column("other", "Other metadata", Role.TEXT, is_optional=True)
_SDTM_COLUMNS = [
    _NAME,
    *values(label="Variable Label", type="Type", length="Length"),
    *values(terms="Controlled Terms or Format", origin="Origin", core="Core"),
    Column("rule", RULE_HEADERS["SDTM"], Role.RULE),
    *values(kind="Variable Type", order="Variable Order"),
    Column("comment", "Comments for Define", Role.TEXT),
]
_ADAM_COLUMNS = [
    Column("dataset", "Dataset Name", Role.KEY),
    _NAME,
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
_TOPICS = ("PARAMCD", "QNAM", "TSPARMCD")


def mapping_sheet(prose: Prose) -> Sheet:
    dataset = prose.dataset
    is_adam = dataset.model == "ADaM"
    columns = [*(_ADAM_COLUMNS if is_adam else _SDTM_COLUMNS), _OTHER]
    purpose = "Every output variable and its rule, in output order."
    sheet = Sheet("Mapping", purpose, columns, Placement.MAIN, defines=True)
    for order, column in enumerate(dataset.output_columns, 1):
        subject = Subject(Kind.VARIABLE, column.name)
        meta = prose.metadata(column.name)
        inferred = (f"{origin} (inferred)" for origin in inferred_origins(column.name, prose))
        length = str(column.length or "")
        other: list[Words] = [*meta.other, *annotations(column.fields)]
        if is_adam:
            other.insert(0, length and f"Length: {length}")
        elif column.type in ("date", "datetime"):
            # Char would hide that the rules calculate with it.
            other.insert(0, f"Always a complete {column.type}")
        comment = say("Comment: ", meta.comment) if is_adam and meta.comment else None
        sheet.add(
            subject,
            dataset=dataset.domain,
            name=column.name,
            label=column.label,
            type=type_words(column, dataset),
            length=length,
            origin=", ".join(meta.origins or inferred),
            core=meta.core,
            rule=stacked([prose.rule(column.name).words, meta.method]),
            kind="SUPP" if dataset.domain.upper().startswith(("SUPP", "SQAP")) else dataset.model,
            order=str(order),
            comment=meta.comment,
            other=stacked([joined(other, "; "), comment]),
            terms=_terms_or_format(column, column.submission, meta.codelist, prose),
        )
    return sheet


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
    columns = [_NAME, *values(label="Variable Label", type="Type")]
    columns += [Column("rule", "Definition", Role.RULE), Column("users", "Used by"), _OTHER]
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


def value_level_sheet(prose: Prose) -> Sheet:
    columns = [_NAME, Column("where", "Where"), *values(True, id="ID")]
    columns += [Column("rule", "Definition", Role.RULE), *values(True, label="Label")]
    columns += values(True, length="Length", terms="Codelist", origin="Origin", core="Core")
    columns += [Column("comment", "Comment", Role.TEXT, is_optional=True), _OTHER]
    purpose = "Metadata and rules for particular parameters."
    sheet = Sheet("Value level", purpose, columns)
    topic, parameters = _parameters(prose.dataset)
    for column in prose.dataset.output_columns:
        subject = Subject(Kind.VARIABLE, column.name)
        name = Name(column.name, subject)
        for index, entry in enumerate(column.submission.get("value_level", [])):
            meta = prose.metadata(column.name, index)
            sheet.add(
                subject,
                f"value/{column.name}/{entry['id']}",
                name=name,
                rule=stacked([rule_where(column.name, entry["where"], prose), meta.method]),
                where=meta.where,
                id=entry["id"],
                label=entry.get("label"),
                length=meta.length,
                terms=meta.codelist,
                origin=", ".join(meta.origins),
                core=meta.core,
                comment=meta.comment,
                other=joined(meta.other, "; "),
            )
        if column.submission.get("value_level") or not _varies(column.name, prose):
            continue
        for code in parameters:
            where, key = {topic: {"values": [code]}}, f"value/{column.name}/{code}"
            rule = rule_where(column.name, where, prose)
            sheet.add(
                subject, key, name=name, where=prose.say(partial(where_clause, where)), rule=rule
            )
    return sheet


def _constant(name: str, template: Template, dataset: Dataset) -> Constant | None:
    derivation = template.derivations.get(name) or dataset.columns[name].derivation
    node = expression(derivation["value"]) if derivation else None
    return node if isinstance(node, Constant) else None


def _parameters(dataset: Dataset) -> tuple[str, list[str]]:
    """The variable that names the parameter, and its values, if every template sets a constant."""
    for name in dataset.output["columns"]:
        if name in _TOPICS or name.endswith("TESTCD"):
            codes = [_constant(name, template, dataset) for template in dataset.templates]
            texts = [code.value for code in codes if code and isinstance(code.value, str)]
            if len(texts) == len(codes) and len(set(texts)) > 1:
                return name, list(dict.fromkeys(texts))
    return "", []


def _varies(name: str, prose: Prose) -> bool:
    """Whether templates give a variable different rules, beyond constants and plain carry-over."""
    nodes = [expression(placed.derivation["value"]) for placed in prose.reads.placed(name)]
    is_constant = all(isinstance(node, Constant) for node in nodes)
    is_carried = {ref.name for ref in copied(name, prose.reads, bare=True)} == {name}
    return prose.varies(name) and not (is_constant or is_carried)


def rule_where(name: str, where: Data, prose: Prose, whole: bool = False) -> Phrase:
    """The rule on the templates that can build the records which a where clause selects."""
    among = tuple(t for t in prose.dataset.templates if _may_select(where, t, prose.dataset))
    return prose.rule(name, among if prose.varies(name) and among else None, whole).words


def _may_select(where: Data, template: Template, dataset: Dataset) -> bool:
    for name, test in where.items():
        listed, is_wanted = test["values"], "comparator" not in test
        code = _constant(name, template, dataset)
        if code and isinstance(code.value, str | None) and (code.value in listed) != is_wanted:
            return False
    return True
