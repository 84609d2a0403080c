"""The Dataset sheet, and all of a definition's sheets in order."""

from typing import Any

from yamaa_docs.book import construction, variables
from yamaa_docs.book.check_rows import checks_sheet
from yamaa_docs.book.codelists import codelists_sheet
from yamaa_docs.book.sheet import WHOLE, Column, Placement, Role, Row, Sheet
from yamaa_docs.book.value_level import value_level_sheet
from yamaa_docs.prose.conventions import Convention
from yamaa_docs.prose.phrase import Words
from yamaa_docs.prose.voice import ITEMS, Prose
from yamaa_docs.spec.subjects import Kind, Subject


def definition_sheets(prose: Prose) -> list[Sheet]:
    """The sheets that the definition alone decides. Empty ones are left out."""
    makers = (
        _dataset_sheet,
        variables.mapping_sheet,
        construction.row_construction_sheet,
        variables.working_sheet,
        construction.lookups_sheet,
        value_level_sheet,
        codelists_sheet,
        checks_sheet,
    )
    return [sheet.trimmed() for make in makers if (sheet := make(prose)).rows]


def add_item(
    sheet: Sheet, key: str, title: str, words: Words, subject: Subject = WHOLE, facts: Any = ()
) -> Row:
    row = sheet.add(subject, f"dataset/{key}", facts, item=title, text=words)
    row.is_on_cover = key in ("name", "label", "model", "review_status")
    return row


def _dataset_sheet(prose: Prose) -> Sheet:
    purpose = "What one record is, the keys, the inputs and the review status."
    columns = [Column("item", "Item", Role.KEY), Column("text", "Description", Role.RULE)]
    sheet = Sheet("Dataset", purpose, columns, Placement.BEFORE, defines=True)
    dataset, output = prose.dataset, prose.dataset.output
    add_item(sheet, "name", "Name", dataset.domain, facts=dataset.domain)
    metadata = list(prose.dataset_metadata())
    metadata.insert(bool(dataset.label), ("model", "Model", (dataset.model,)))
    given = dataset.submission | {"model": dataset.model}
    for name, title, words in metadata:
        facts = given.get(name, [given, dataset.fields.get("metadata")])
        add_item(sheet, name, title, words, Subject(Kind.FIELD, "submission"), facts)
    file = {k: v for k, v in output.items() if k not in ("columns", "order_by", "decimals")}
    shown = {
        "keys": dataset.keys,
        "sort_order": [output.get("order_by")],
        "rounding": [output.get("decimals")],
        "output_file": [file],
    }
    for key, (title, subject, make) in ITEMS.items():
        add_item(sheet, key, title, prose.item(make), subject, shown.get(key))
    for name, source in dataset.inputs.items():
        subject = Subject(Kind.INPUT, name)
        add_item(sheet, str(subject), f"Input {name}", prose.input(name), subject, source.fields)
    for subject, words in prose.also_set():
        column = dataset.columns.get(subject.name) if subject.kind == Kind.VARIABLE else None
        owner, fields = (column.name, column.fields) if column else (dataset.domain, dataset.fields)
        add_item(sheet, f"unworded/{owner}", f"Also set on {owner}", words, subject, fields)
    for convention, text in prose.conventions.items():
        title = convention.value[0]
        row = sheet.add(
            WHOLE, convention_key(convention), (), item=f"Convention: {title}", text=text
        )
        row.aside = title
    return sheet


def convention_key(convention: Convention) -> str:
    return f"dataset/convention/{convention.name.lower()}"
