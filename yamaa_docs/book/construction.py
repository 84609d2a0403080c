"""The Row construction, Lookups and Checks sheets."""

from collections import Counter

from yamaa_docs.book.sheet import Sheet
from yamaa_docs.prose.checks import SEVERITIES
from yamaa_docs.prose.lookups import LOOKUP_PARTS
from yamaa_docs.prose.phrase import Name, Phrase, joined, say
from yamaa_docs.prose.voice import Prose
from yamaa_docs.spec.analysis.names import ORDER
from yamaa_docs.spec.analysis.reads import OF_CHECKS, OF_ORDER, OF_RECORDS
from yamaa_docs.spec.subjects import Kind, Subject

ROW_CONSTRUCTION, LOOKUPS, CHECKS = "Row construction", "Lookups", "Checks"
# More variables than this, side by side, cannot be read on a page or in print.
MOST_VARIABLE_COLUMNS = 8
ALL_VARIABLES = "Variables set"


def row_construction_sheet(prose: Prose) -> Sheet:
    """What each kind of record is, and the short values that tell the kinds apart."""
    templates = prose.dataset.templates
    values = {
        name: {template: prose.brief(name, template) for template in templates}
        for name in prose.dataset.output["columns"]
        if prose.varies(name)
    }
    values = {name: own for name, own in values.items() if any(own.values())}
    is_wide = len(values) > MOST_VARIABLE_COLUMNS
    variable_headers = [ALL_VARIABLES] if is_wide else list(values)
    headers = ["Template", "Built from", "Include when", *variable_headers]
    sheet = Sheet(ROW_CONSTRUCTION, headers, (*variable_headers, *headers[1:3]))
    for template in templates:
        briefs = {Name(n, Subject(Kind.VARIABLE, n)): own[template] for n, own in values.items()}
        if is_wide:
            cells = [joined((say(n, ": ", brief) for n, brief in briefs.items() if brief), "; ")]
        else:
            cells = [brief or say("See ", name) for name, brief in briefs.items()]
        subject = Subject(Kind.TEMPLATE, template.id)
        sheet.add(subject, template.id, *prose.template(template), *cells)
    return sheet


def used_by(subject: Subject, prose: Prose) -> Phrase:
    wholes = {OF_RECORDS: "which records there are", OF_ORDER: "the sort order", OF_CHECKS: CHECKS}
    users = prose.reads.users[subject]
    return joined((wholes.get(user) or Name(user.name, user) for user in users), ", ")


def lookups_sheet(prose: Prose) -> Sheet:
    sheet = Sheet(LOOKUPS, ["Lookup", *LOOKUP_PARTS, "Used by"], LOOKUP_PARTS)
    for lookup in prose.dataset.lookups.values():
        subject, words = Subject(Kind.LOOKUP, lookup.id), prose.lookup(lookup.id)
        sheet.add(subject, lookup.id, *words, used_by(subject, prose))
    return sheet.without_empty("Added fields")


def checks_sheet(prose: Prose) -> Sheet:
    sheet = Sheet(CHECKS, ["Applies to", "Check", "Severity", "ID"], ("Check",))
    counts: Counter[str] = Counter()
    for subject, _, applies_to, said in prose.merged_checks():
        owner = "dataset" if subject.kind == Kind.FIELD else subject.name
        counts[owner] += 1
        key = f"check/{owner}/{said.id or counts[owner]}"
        sheet.add(subject, applies_to, said.words, said.severity, said.id, key=key)
    for stop, names in prose.stops.items():
        applies_to = joined((_named(name, prose) for name in names), ", ")
        key = f"stop/{stop.cause}/{stop.detail}" + "/early" * stop.is_early
        words = f"Not allowed: {stop.words[0].lower()}{stop.words[1:]}"
        sheet.add(OF_CHECKS, applies_to, words, SEVERITIES["error"], None, key=key)
    return sheet.without_empty("ID")


def _named(name: str, prose: Prose) -> Name | str:
    if name in prose.dataset.columns:
        return Name(name, Subject(Kind.VARIABLE, name))
    return "the sort order" if name == ORDER else "which records there are"
