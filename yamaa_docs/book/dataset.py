"""The Dataset sheet, and all of a definition's sheets in order."""

from yamaa_docs.book.codelists import codelists_sheet
from yamaa_docs.book.construction import checks_sheet, lookups_sheet, row_construction_sheet
from yamaa_docs.book.sheet import Sheet
from yamaa_docs.book.variables import (
    RULE_HEADERS,
    mapping_sheet,
    value_level_sheet,
    working_sheet,
)
from yamaa_docs.prose import records
from yamaa_docs.prose.conventions import Convention
from yamaa_docs.prose.metadata import dataset_metadata
from yamaa_docs.prose.phrase import Words
from yamaa_docs.prose.voice import Prose
from yamaa_docs.spec.fields import EXEMPT, Fields
from yamaa_docs.spec.subjects import Kind, Subject

DATASET = "Dataset"
WHOLE = Subject(Kind.FIELD, "domain")

_ROOT_FIELDS = ("domain", "keys", "input", "base", "filter", "output", "columns", "rows")
_ROOT_FIELDS_ELSEWHERE = ("intermediates", "verifications", "submission", "metadata")
_COLUMN_FIELDS = ("name", "type", "label", "derivation", "verifications", "submission", "metadata")


def definition_sheets(prose: Prose) -> list[Sheet]:
    """Every sheet that the definition alone decides. Empty ones are left out."""
    makers = (
        mapping_sheet,
        row_construction_sheet,
        working_sheet,
        lookups_sheet,
        value_level_sheet,
    )
    sheets = [make(prose) for make in makers]
    checks = checks_sheet(prose)
    sheets += [codelists_sheet(prose), checks]
    return [sheet for sheet in (_dataset_sheet(prose), *sheets) if sheet.rows]


def add_item(sheet: Sheet, title: str, words: Words, subject: Subject = WHOLE) -> None:
    sheet.add(subject, title, words, key=f"dataset/{title}")


def _dataset_sheet(prose: Prose) -> Sheet:
    """Made last, when the other sheets have shown which conventions they rely on."""
    dataset = prose.dataset
    sheet = Sheet(DATASET, ["Item", "Description"], ("Description",))
    metadata = dataset_metadata(prose.at(Subject(Kind.FIELD, "submission")))
    add_item(sheet, "Name", dataset.domain)
    for title, words in [
        *metadata[: bool(dataset.label)],
        ("Model", (dataset.model,)),
        *metadata[bool(dataset.label) :],
    ]:
        add_item(sheet, title, words, Subject(Kind.FIELD, "submission"))
    add_item(sheet, "One record is", records.one_record(prose), Subject(Kind.FIELD, "filter"))
    add_item(sheet, "Keys", records.keys(prose), Subject(Kind.FIELD, "keys"))
    add_item(sheet, "Sort order", records.record_order(prose), Subject(Kind.FIELD, "output"))
    add_item(
        sheet, "Output rounding", records.output_rounding(prose), Subject(Kind.FIELD, "output")
    )
    add_item(sheet, "Output file", records.output_file(prose), Subject(Kind.FIELD, "output"))
    for name, given in dataset.inputs.items():
        add_item(
            sheet, f"Input {name}", records.input_words(given, prose), Subject(Kind.INPUT, name)
        )
    _add_unworded(sheet, prose)
    for convention in Convention:
        if convention is Convention.NAMES or convention in prose.ledger.conventions:
            title, text = convention.value
            add_item(sheet, f"Convention: {title}", text)
    return sheet


def _add_unworded(sheet: Sheet, prose: Prose) -> None:
    root = Fields(prose.dataset.fields)
    root.covered(*EXEMPT, *_ROOT_FIELDS, *_ROOT_FIELDS_ELSEWHERE)
    root.remark("model", RULE_HEADERS)
    holders = {Subject(Kind.FIELD, "domain"): root}
    for name, column in prose.dataset.columns.items():
        holders[Subject(Kind.VARIABLE, name)] = Fields(column.fields)
        holders[Subject(Kind.VARIABLE, name)].covered(*_COLUMN_FIELDS)
    for subject, fields in holders.items():
        owner = subject.name if fields is not root else prose.dataset.domain
        for written in fields.unread():
            add_item(sheet, f"Also set on {owner}", prose.at(subject).unworded(written), subject)
