"""The Row construction, Lookups and Checks sheets."""

from collections.abc import Iterator
from typing import Any

from yamaa_docs.book.sheet import Column, Role, Sheet, values
from yamaa_docs.prose.checks import checks_of
from yamaa_docs.prose.lookups import LOOKUP_PARTS, LookupWords, lookup_words
from yamaa_docs.prose.phrase import Name, Phrase, bullets, joined, say
from yamaa_docs.prose.records import template_words
from yamaa_docs.prose.variables import Prose
from yamaa_docs.spec.analysis.reads import OF_CHECKS, OF_ORDER, OF_RECORDS
from yamaa_docs.spec.definition import digest_of
from yamaa_docs.spec.model import Dataset, Operation, Template, operation
from yamaa_docs.spec.subjects import Kind, Subject

# More variables than this, side by side, cannot be read on a page or in print.
MOST_VARIABLE_COLUMNS = 8


def row_construction_sheet(prose: Prose) -> Sheet:
    dataset = prose.dataset
    is_set = {name for template in dataset.templates for name in template.derivations}
    names = [n for n in (*dataset.output["columns"], *dataset.working_columns) if n in is_set]
    variables = [Subject(Kind.VARIABLE, name) for name in names]
    is_wide = len(names) > MOST_VARIABLE_COLUMNS
    titles = {"all": "Variables set"} if is_wide else {str(v): v.name for v in variables}
    columns = [
        Column("name", "Template", Role.KEY),
        Column("built", "Built from", Role.TEXT if titles else Role.RULE),
        Column("when", "Include when", Role.TEXT),
        *(Column(*pair, Role.TEXT if len(titles) > 1 else Role.RULE) for pair in titles.items()),
    ]
    purpose = "The templates that build the records, and what each one sets."
    sheet = Sheet("Row construction", purpose, columns, defines=True)
    rules: dict[tuple[str, Template], Phrase] = {
        (name, template): rule.words
        for name in names
        for rule in prose.rules(name)
        for template in rule.templates
    }
    for template in dataset.templates:
        cells = {str(v): rules[v.name, template] for v in variables}
        if is_wide:
            items = (say(Name(v.name, v), ": ", cells[str(v)]) for v in variables)
            cells = {"all": say(bullets(items))}
        built, when = template_words(template, prose)
        subject = Subject(Kind.TEMPLATE, template.id)
        sheet.add(subject, name=template.id, built=built, when=when, **cells)
    return sheet


def used_by(subject: Subject, prose: Prose) -> Phrase:
    whole = {OF_RECORDS: "which records there are", OF_ORDER: "the sort order", OF_CHECKS: "Checks"}
    users = prose.reads.users[subject]
    return joined((whole.get(user) or Name(user.name, user) for user in users), ", ")


def lookups_sheet(prose: Prose) -> Sheet:
    parts = zip(LookupWords._fields, LOOKUP_PARTS, strict=True)
    columns = [
        Column("name", "Lookup", Role.KEY),
        *(Column(part, title, Role.TEXT, part == "added_fields") for part, title in parts),
        Column("users", "Used by"),
    ]
    sheet = Sheet("Lookups", "How each named lookup finds its record.", columns, defines=True)
    for lookup in prose.dataset.lookups.values():
        subject, words = Subject(Kind.LOOKUP, lookup.id), lookup_words(lookup, prose)
        sheet.add(subject, name=lookup.id, users=used_by(subject, prose), **words._asdict())
    return sheet


def checks_sheet(prose: Prose) -> Sheet:
    columns = [Column("to", "Applies to"), Column("rule", "Check", Role.RULE)]
    columns += [Column("severity", "Severity"), *values(True, id="ID")]
    fold = ("to", "severity", "", "rule")
    sheet = Sheet("Checks", "What is verified on every run.", columns, fold=fold)
    for subject, key, written in checks_in(prose.dataset):
        (c,) = checks_of(subject, [written], prose)
        sheet.add(
            subject, key, written, to=c.applies_to, rule=c.words, severity=c.severity, id=c.id
        )
    return sheet


def checks_in(dataset: Dataset) -> Iterator[tuple[Subject, str, Any]]:
    """Each with its row's key. One that has no ID is known by what it says, wherever it stands."""
    holders = {Subject(Kind.VARIABLE, name): c.fields for name, c in dataset.columns.items()}
    holders |= {Subject(Kind.LOOKUP, name): one.fields for name, one in dataset.lookups.items()}
    for subject, fields in (holders | {OF_CHECKS: dataset.fields}).items():
        owner = "dataset" if subject == OF_CHECKS else subject.name
        for written in fields.get("verifications", []):
            check = Operation(written, {}) if isinstance(written, str) else operation(written)
            name = check.fields.get("id") or f"{check.name}~{digest_of(written)[:6]}"
            yield subject, f"check/{owner}/{name}", written
