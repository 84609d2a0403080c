"""The Examples sheet."""

from typing import TYPE_CHECKING

from yamaa_docs.book.sheet import Column, Role, Sheet
from yamaa_docs.book.variables import NAME
from yamaa_docs.prose.phrase import Exact, Name, Phrase, joined, say
from yamaa_docs.spec.subjects import Kind, Subject
from yamaa_docs.trace.coverage import Case

if TYPE_CHECKING:
    from yamaa_docs.book.document import Document

EXAMPLES, NOT_EXERCISED = "Examples", "Not exercised"
EXAMPLE_KEY = "example/"


def examples_sheet(document: "Document") -> list[Sheet]:
    columns = [NAME, Column("case", "Case", Role.RULE), Column("record", "Record", Role.TEXT)]
    columns += [Column("values", "Values used", Role.TEXT), Column("result", "Result", Role.TEXT)]
    sheet = Sheet(
        EXAMPLES, "For each case of a rule, a record of the benchmark that takes it.", columns
    )
    for case in document.cases:
        result = _pairs(case.results) or ("It is built.",)
        if len(case.results) == 1:
            result = (Exact(case.results[0][1]),)
        sheet.add(
            case.subject,
            EXAMPLE_KEY + case.key,
            case.key,
            name=variables_of(case),
            case=case_words(case),
            record=say(f"{case.number}: ", _pairs(case.keys)) if case.number else None,
            values=_pairs(case.values),
            result=result if case.number else NOT_EXERCISED,
        )
    return [sheet]


def variables_of(case: Case) -> Phrase:
    named = (Name(name, Subject(Kind.VARIABLE, name)) for name in case.variables)
    return joined(named, ", ") or ("(whole record)",)


def case_words(case: Case) -> Phrase:
    is_step = case.subject.kind == Kind.VARIABLE and case.subject.name not in case.variables
    return say(say("In step ", Name(case.subject.name, case.subject), ": ") * is_step, case.words)


def _pairs(pairs: tuple[tuple[str, str], ...]) -> Phrase:
    return joined((say(Name(name), " = ", Exact(shown)) for name, shown in pairs), "; ")
