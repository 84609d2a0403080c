"""The Row construction, Lookups and Checks sheets."""

from collections import Counter

from yamaa_docs.book.sheet import Sheet
from yamaa_docs.prose.checks import all_checks
from yamaa_docs.prose.lookups import LOOKUP_PARTS, lookup_words
from yamaa_docs.prose.phrase import Name, Phrase, bullets, joined, say
from yamaa_docs.prose.records import template_words
from yamaa_docs.prose.voice import Prose
from yamaa_docs.spec.analysis.reads import OF_CHECKS, OF_ORDER, OF_RECORDS
from yamaa_docs.spec.model import Template
from yamaa_docs.spec.subjects import Kind, Subject

ROW_CONSTRUCTION, LOOKUPS, CHECKS = "Row construction", "Lookups", "Checks"
# More variables than this, side by side, cannot be read on a page or in print.
MOST_VARIABLE_COLUMNS = 8
ALL_VARIABLES = "Variables set"


def row_construction_sheet(prose: Prose) -> Sheet:
    dataset = prose.dataset
    is_set = {name for template in dataset.templates for name in template.derivations}
    names = [n for n in (*dataset.output["columns"], *dataset.working_columns) if n in is_set]
    is_wide = len(names) > MOST_VARIABLE_COLUMNS
    variable_headers = [ALL_VARIABLES] if is_wide else names
    headers = ["Template", "Built from", "Include when", *variable_headers]
    sheet = Sheet(ROW_CONSTRUCTION, headers, (*variable_headers, *headers[1:3]))
    rules: dict[tuple[str, Template], Phrase] = {
        (name, template): rule.words
        for name in names
        for rule in prose.rules(name)
        for template in rule.templates
    }
    for template in dataset.templates:
        cells = [rules[name, template] for name in names]
        if is_wide:
            pairs = zip(names, cells, strict=True)
            cells = [
                say(bullets(say(Name(n, Subject(Kind.VARIABLE, n)), ": ", c) for n, c in pairs))
            ]
        sheet.add(
            Subject(Kind.TEMPLATE, template.id),
            template.id,
            *template_words(template, prose),
            *cells,
        )
    return sheet


def used_by(subject: Subject, prose: Prose) -> Phrase:
    wholes = {OF_RECORDS: "which records there are", OF_ORDER: "the sort order", OF_CHECKS: CHECKS}
    users = prose.reads.users[subject]
    return joined((wholes.get(user) or Name(user.name, user) for user in users), ", ")


def lookups_sheet(prose: Prose) -> Sheet:
    sheet = Sheet(LOOKUPS, ["Lookup", *LOOKUP_PARTS, "Used by"], LOOKUP_PARTS)
    for lookup in prose.dataset.lookups.values():
        subject, words = Subject(Kind.LOOKUP, lookup.id), lookup_words(lookup, prose)
        sheet.add(subject, lookup.id, *words, used_by(subject, prose))
    return sheet.without_empty("Added fields")


def checks_sheet(prose: Prose) -> Sheet:
    sheet = Sheet(CHECKS, ["Applies to", "Check", "Severity", "ID"], ("Check",))
    counts: Counter[str] = Counter()
    for check in all_checks(prose):
        owner = "dataset" if check.subject.kind == Kind.FIELD else check.subject.name
        counts[owner] += 1
        key = f"check/{owner}/{check.id or counts[owner]}"
        sheet.add(check.subject, check.applies_to, check.words, check.severity, check.id, key=key)
    return sheet.without_empty("ID")
