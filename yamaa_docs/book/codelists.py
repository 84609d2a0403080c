"""The Codelists sheet: codelists, dictionaries, allowed values and long recodes."""

from collections import defaultdict

from yamaa_docs.book.sheet import Column, Placement, Role, Row, Sheet, values
from yamaa_docs.prose.phrase import Name, Words, joined, number, value
from yamaa_docs.prose.voice import Prose
from yamaa_docs.spec.model import Data, Dataset
from yamaa_docs.spec.parser import Scalar
from yamaa_docs.spec.subjects import Kind, Subject


def empty_sheet(remarks: Role = Role.VALUE) -> Sheet:
    columns = [Column("id", "ID", Role.KEY), *values(name="Name", term="Term")]
    columns += values(True, decode="Decode", code="NCI Codelist Code", term_code="NCI Term Code")
    columns += values(True, extensible="Extensible")
    columns += [Column("notes", "Notes", remarks, True), Column("users", "Used by", remarks, True)]
    purpose = "Controlled terms, dictionaries, allowed values and long recodes."
    return Sheet("Codelists", purpose, columns, Placement.REPLACED, defines=True)


def codelists_sheet(prose: Prose) -> Sheet:
    dataset = prose.dataset
    sheet, users = empty_sheet(), codelist_users(dataset)
    for codelist in dataset.codelists.values():
        names = (Name(name, Subject(Kind.VARIABLE, name)) for name in users[codelist["id"]])
        add_codelist(sheet, codelist, joined(names, ", "))
    for name, column in dataset.columns.items():
        if terms := [{"value": term} for term in column.allowed_values]:
            listed = {"id": f"VALUES.{name}", "name": f"Allowed values of {name}", "items": terms}
            add_codelist(sheet, listed, Name(name, Subject(Kind.VARIABLE, name)))
    for table, name in prose.habits.tables.items():
        subject, title = Subject(Kind.CODELIST, name), "Recode: Term becomes Decode"
        for old, new in ((old, new.value) for old, new in table):
            key = f"{subject}/{old}"
            sheet.add(subject, key, [new], id=name, name=title, term=value(old), decode=value(new))
    return sheet


def codelist_users(dataset: Dataset) -> dict[str, list[str]]:
    users: dict[str, list[str]] = defaultdict(list)
    for column in dataset.columns.values():
        holders = (column.submission, *column.submission.get("value_level", []))
        for name in dict.fromkeys(h["codelist"] for h in holders if "codelist" in h):
            users[name].append(column.name)
    return users


def add_codelist(sheet: Sheet, codelist: Data, used_by: Words) -> list[Row]:
    """One row for each term. What concerns the whole list is noted on its first row."""
    extensible = {True: "Yes", False: "No", None: None}[codelist.get("extensible")]
    subject, about = Subject(Kind.CODELIST, codelist["id"]), _about(codelist)
    items: list[Data] = codelist.get("items") or [{}]
    for index, item in enumerate(items):
        notes = [
            *(about if index == 0 else []),
            "Added by the sponsor" if item.get("extended") else None,
            f"Rank {item['rank']}" if "rank" in item else None,
        ]
        term = term_text(item["value"]) if item else ""
        sheet.add(
            subject,
            f"{subject}/{term}",
            [item, {name: fact for name, fact in codelist.items() if name != "items"}],
            id=codelist["id"],
            name=codelist["name"],
            term=term if term == term.strip() and (term or not item) else value(item["value"]),
            decode=item.get("decode"),
            code=codelist.get("alias"),
            term_code=item.get("alias"),
            extensible=extensible,
            notes=joined(notes, "; "),
            users=used_by if index == 0 else None,
        )
    return sheet.rows[-len(items) :]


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
