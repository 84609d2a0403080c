"""The Row construction and Lookups sheets."""

from yamaa_docs.book.sheet import Column, Placement, Role, Sheet
from yamaa_docs.prose.lookups import LOOKUP_PARTS, LookupWords
from yamaa_docs.prose.phrase import Name, Phrase, joined, say
from yamaa_docs.prose.voice import Prose
from yamaa_docs.spec.analysis.names import ORDER, RECORDS
from yamaa_docs.spec.analysis.reads import OF_CHECKS, OF_ORDER, OF_RECORDS
from yamaa_docs.spec.subjects import Kind, Subject

# More variables than this, side by side, cannot be read on a page or in print.
MOST_VARIABLE_COLUMNS = 8
WHOLES = {RECORDS: "the choice of records", ORDER: "the sort order"}
VARIABLES_SET = Column("all", "Variables set", Role.TEXT)


def row_construction_sheet(prose: Prose) -> Sheet:
    """What each kind of record is, and the short values that tell the kinds apart."""
    templates = prose.dataset.templates
    briefs = {
        Subject(Kind.VARIABLE, name): {one: prose.brief(name, one) for one in templates}
        for name in prose.dataset.output["columns"]
        if prose.varies(name)
    }
    briefs = {variable: own for variable, own in briefs.items() if any(own.values())}
    columns = [
        Column("name", "Template", Role.KEY),
        Column("built", "Built from", Role.TEXT),
        Column("when", "Include when", Role.RULE),
    ]
    if len(briefs) > MOST_VARIABLE_COLUMNS:
        columns.append(VARIABLES_SET)
    else:
        columns += (Column(str(one), one.name, Role.TEXT, is_own=True) for one in briefs)
    purpose = "The kinds of record, and the short values that tell them apart."
    sheet = Sheet("Row construction", purpose, columns, Placement.BEFORE, defines=True)
    for template in templates:
        own = {Name(one.name, one): given[template] for one, given in briefs.items()}
        cells = {str(name.subject): brief or say("See ", name) for name, brief in own.items()}
        cells[VARIABLES_SET.id] = joined((say(n, ": ", v) for n, v in own.items() if v), "; ")
        built, when = prose.template(template)
        subject = Subject(Kind.TEMPLATE, template.id)
        sheet.add(subject, name=template.id, built=built, when=when, **cells)
    return sheet


def used_by(subject: Subject, prose: Prose) -> Phrase:
    whole = {OF_RECORDS: WHOLES[RECORDS], OF_ORDER: WHOLES[ORDER], OF_CHECKS: "Checks"}
    users = prose.reads.users[subject]
    return joined((whole.get(user) or Name(user.name, user) for user in users), ", ")


def lookups_sheet(prose: Prose) -> Sheet:
    parts = zip(LookupWords._fields, LOOKUP_PARTS, strict=True)
    columns = [
        Column("name", "Lookup", Role.KEY),
        *(Column(part, title, Role.TEXT, part == "added_fields") for part, title in parts),
        Column("users", "Used by"),
    ]
    purpose = "For programmers, and not printed: the named lookups, as the spec has them."
    sheet = Sheet("Lookups", purpose, columns, Placement.APPENDIX, defines=True)
    for lookup in prose.dataset.lookups.values():
        subject, words = Subject(Kind.LOOKUP, lookup.id), prose.lookup(lookup.id)
        sheet.add(subject, name=lookup.id, users=used_by(subject, prose), **words._asdict())
    return sheet
