"""The Codelists sheet: codelists, dictionaries, allowed values and long recodes."""

from collections import defaultdict

from yamaa_docs.book.sheet import Sheet
from yamaa_docs.prose.phrase import Name, Words, joined, number, value
from yamaa_docs.prose.voice import Prose
from yamaa_docs.spec.model import Data, Dataset
from yamaa_docs.spec.parser import Scalar
from yamaa_docs.spec.subjects import Kind, Subject

CODELISTS = "Codelists"
_OPTIONAL = ("Decode", "NCI Codelist Code", "NCI Term Code", "Extensible", "Notes", "Used by")


def empty_sheet() -> Sheet:
    return Sheet(CODELISTS, ["ID", "Name", "Term", *_OPTIONAL])


def codelists_sheet(prose: Prose) -> Sheet:
    dataset, sheet = prose.dataset, empty_sheet()
    users = codelist_users(dataset)
    for codelist in dataset.codelists.values():
        names = (Name(name, Subject(Kind.VARIABLE, name)) for name in users[codelist["id"]])
        add_codelist(sheet, codelist, joined(names, ", "))
    for column in dataset.columns.values():
        terms = [{"value": term} for term in column.allowed_values]
        if terms:
            listed = {"id": f"VALUES.{column.name}", "name": f"Allowed values of {column.name}"}
            add_codelist(
                sheet,
                listed | {"items": terms},
                Name(column.name, Subject(Kind.VARIABLE, column.name)),
            )
    for table, name in prose.habits.tables.items():
        for old, new in table:
            cells = (name, "Recode: Term becomes Decode", value(old), value(new.value), *[None] * 5)
            sheet.add(Subject(Kind.CODELIST, name), *cells, key=f"codelist/{name}/{old}")
    return sheet.without_empty(*_OPTIONAL)


def codelist_users(dataset: Dataset) -> dict[str, list[str]]:
    users: dict[str, list[str]] = defaultdict(list)
    for column in dataset.columns.values():
        holders = (column.submission, *column.submission.get("value_level", []))
        for name in dict.fromkeys(h["codelist"] for h in holders if "codelist" in h):
            users[name].append(column.name)
    return users


def add_codelist(sheet: Sheet, codelist: Data, used_by: Words) -> None:
    """One row for each term. What concerns the whole list is noted on its first row."""
    extensible = {True: "Yes", False: "No", None: None}[codelist.get("extensible")]
    about = _about(codelist)
    items: list[Data] = codelist.get("items") or [{}]
    for index, item in enumerate(items):
        notes = [
            *(about if index == 0 else []),
            "Added by the sponsor" if item.get("extended") else None,
            f"Rank {item['rank']}" if "rank" in item else None,
        ]
        term = term_text(item["value"]) if item else ""
        sheet.add(
            Subject(Kind.CODELIST, codelist["id"]),
            codelist["id"],
            codelist["name"],
            term if term == term.strip() and (term or not item) else value(item["value"]),
            *(item.get("decode"), codelist.get("alias"), item.get("alias"), extensible),
            joined(notes, "; "),
            used_by if index == 0 else None,
            key=f"codelist/{codelist['id']}/{term}",
        )


def term_text(term: Scalar) -> str:
    if isinstance(term, bool) or term is None:
        return str(term).lower() if term is not None else ""
    return term if isinstance(term, str) else number(term)


def terminology(codelist: Data) -> str:
    standard = codelist.get("standard")
    return f"{standard['publishing_set']} {standard['version']}" if standard else ""


def _about(codelist: Data) -> list[str | None]:
    external, kind = codelist.get("external"), codelist.get("data_type", "text")
    return [
        external and f"Dictionary {external['dictionary']}, version {external['version']}",
        external and external.get("href"),
        f"{codelist['standard']['name']} {terminology(codelist)}"
        if "standard" in codelist
        else None,
        f"Terms are of type {kind}" if kind != "text" else None,
        f"Format {codelist['format_name']}" if "format_name" in codelist else None,
    ]
