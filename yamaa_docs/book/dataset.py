"""The Dataset sheet, and all of a definition's sheets in order."""

from yamaa_docs.book.codelists import codelists_sheet
from yamaa_docs.book.construction import checks_sheet, lookups_sheet, row_construction_sheet
from yamaa_docs.book.sheet import Sheet
from yamaa_docs.book.variables import (
    mapping_sheet,
    value_level_sheet,
    working_sheet,
)
from yamaa_docs.prose.phrase import Words
from yamaa_docs.prose.voice import ITEMS, Prose
from yamaa_docs.spec.subjects import Kind, Subject

DATASET = "Dataset"
WHOLE = Subject(Kind.FIELD, "domain")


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
    dataset = prose.dataset
    sheet = Sheet(DATASET, ["Item", "Description"], ("Description",))
    metadata = prose.dataset_metadata()
    add_item(sheet, "Name", dataset.domain)
    for title, words in [
        *metadata[: bool(dataset.label)],
        ("Model", (dataset.model,)),
        *metadata[bool(dataset.label) :],
    ]:
        add_item(sheet, title, words, Subject(Kind.FIELD, "submission"))
    for title, subject, make in ITEMS.values():
        add_item(sheet, title, prose.item(make), subject)
    for name in dataset.inputs:
        add_item(sheet, f"Input {name}", prose.input(name), Subject(Kind.INPUT, name))
    for subject, words in prose.also_set():
        owner = subject.name if subject.kind == Kind.VARIABLE else dataset.domain
        add_item(sheet, f"Also set on {owner}", words, subject)
    for convention, text in prose.conventions.items():
        add_item(sheet, f"Convention: {convention.value[0]}", text)
    return sheet
