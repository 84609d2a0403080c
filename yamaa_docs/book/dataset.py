"""The Dataset sheet, and all of a definition's sheets in order."""

from collections.abc import Container
from typing import Any

from yamaa_docs.book import construction, variables
from yamaa_docs.book.codelists import codelists_sheet
from yamaa_docs.book.sheet import WHOLE, Column, Role, Row, Sheet
from yamaa_docs.prose import records
from yamaa_docs.prose.conventions import Convention
from yamaa_docs.prose.metadata import dataset_metadata
from yamaa_docs.prose.phrase import Words
from yamaa_docs.prose.variables import Prose
from yamaa_docs.spec.analysis.reads import OF_ORDER, OF_RECORDS
from yamaa_docs.spec.fields import EXEMPT, Fields
from yamaa_docs.spec.subjects import Kind, Subject

_ROOT_FIELDS = ("domain", "keys", "input", "base", "filter", "output", "columns", "rows")
_ROOT_FIELDS_ELSEWHERE = ("intermediates", "verifications", "submission", "metadata")
_COLUMN_FIELDS = ("name", "type", "label", "derivation", "verifications", "submission", "metadata")


def worded(prose: Prose) -> tuple[list[Sheet], list[tuple[Subject, str]]]:
    """The sheets that the definition alone decides, and the faults met in wording them.

    Wording fills the ledger, so the order counts here. Nothing else in the book reads it.
    """
    sheets = [
        variables.mapping_sheet(prose),
        construction.row_construction_sheet(prose),
        variables.working_sheet(prose),
        construction.lookups_sheet(prose),
        variables.value_level_sheet(prose),
    ]
    checks = construction.checks_sheet(prose)
    sheets += [codelists_sheet(prose.dataset, prose.ledger.recodes), checks]
    about = _dataset_sheet(prose)
    _add_conventions(about, prose.ledger.conventions)
    return [sheet.trimmed() for sheet in (about, *sheets) if sheet.rows], list(prose.ledger.faults)


def definition_sheets(prose: Prose) -> list[Sheet]:
    return worded(prose)[0]


def add_item(
    sheet: Sheet, key: str, title: str, words: Words, subject: Subject = WHOLE, facts: Any = ()
) -> Row:
    return sheet.add(subject, f"dataset/{key}", facts, item=title, text=words)


def _dataset_sheet(prose: Prose) -> Sheet:
    purpose = "What one record is, the inputs, the conventions and the review status."
    columns = [Column("item", "Item", Role.KEY), Column("text", "Description", Role.RULE)]
    fold = ("", "item", "", "text")
    sheet = Sheet("Dataset", purpose, columns, defines=True, heading="Description", fold=fold)
    dataset, output = prose.dataset, prose.dataset.output
    submission, keys = Subject(Kind.FIELD, "submission"), Subject(Kind.FIELD, "keys")
    add_item(sheet, "name", "Name", dataset.domain, facts=dataset.domain)
    metadata = dataset_metadata(prose.at(submission))
    metadata.insert(bool(dataset.label), ("Model", (dataset.model,)))
    given = dataset.submission | {"model": dataset.model}
    for title, words in metadata:
        name = title.lower().replace(" ", "_")
        facts = given.get(name, [given, dataset.fields.get("metadata")])
        add_item(sheet, name, title, words, submission, facts)
    add_item(sheet, "records", "One record is", records.one_record(prose), OF_RECORDS, None)
    add_item(sheet, "keys", "Keys", records.keys(prose), keys, dataset.keys)
    file = {k: v for k, v in output.items() if k not in ("columns", "order_by", "decimals")}
    for key, title, words, facts in [
        ("sort_order", "Sort order", records.record_order(prose), output.get("order_by")),
        ("rounding", "Output rounding", records.output_rounding(prose), output.get("decimals")),
        ("output_file", "Output file", records.output_file(prose), file),
    ]:
        add_item(sheet, key, title, words, OF_ORDER, [facts])
    for name, source in dataset.inputs.items():
        subject, words = Subject(Kind.INPUT, name), records.input_words(source, prose)
        add_item(sheet, str(subject), f"Input {name}", words, subject, source.fields)
    _add_unworded(sheet, prose)
    return sheet


def _add_conventions(sheet: Sheet, relied_on: Container[Convention]) -> None:
    for convention in Convention:
        if convention is Convention.NAMES or convention in relied_on:
            key, (title, text) = f"convention/{convention.name.lower()}", convention.value
            add_item(sheet, key, f"Convention: {title}", text).aside = title


def _add_unworded(sheet: Sheet, prose: Prose) -> None:
    root = Fields(prose.dataset.fields)
    root.covered(*EXEMPT, *_ROOT_FIELDS, *_ROOT_FIELDS_ELSEWHERE)
    root.remark("model", variables.RULE_HEADERS)
    holders = {WHOLE: root}
    for name, column in prose.dataset.columns.items():
        holders[Subject(Kind.VARIABLE, name)] = fields = Fields(column.fields)
        fields.covered(*_COLUMN_FIELDS)
    for subject, fields in holders.items():
        owner = subject.name if fields is not root else prose.dataset.domain
        for written in fields.unread():
            words = prose.at(subject).unworded(written)
            add_item(sheet, f"unworded/{owner}", f"Also set on {owner}", words, subject, written)
