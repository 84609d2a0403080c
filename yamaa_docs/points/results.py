"""A result that the variable's own metadata forbids."""

from collections.abc import Iterator

from yamaa_docs.points.ladders import Ladder, Record, as_ladder
from yamaa_docs.points.point import INTENDED, Finding, Point, Suspicion, worded
from yamaa_docs.points.presence import is_required
from yamaa_docs.points.trials import Results
from yamaa_docs.prose.phrase import Name, Phrase, Words, one_of, say, sentence, value
from yamaa_docs.prose.voice import Prose
from yamaa_docs.simplify import terms as t
from yamaa_docs.simplify.knowledge import constants_of, results_of
from yamaa_docs.simplify.terms import MISSING, Const, Term
from yamaa_docs.spec.model import Column
from yamaa_docs.spec.parser import Scalar
from yamaa_docs.spec.subjects import Kind, Subject

MOST_NAMED = 6


def required_but_missing(prose: Prose) -> Iterator[Finding]:
    for column in prose.dataset.output_columns:
        if is_required(column) and prose.term(column.name) is MISSING:
            words = say(f"Required, but the rule always gives missing. {INTENDED}")
            yield Point("required", (column.name,), None, words)


def outside_the_codelist(prose: Prose) -> Iterator[Finding]:
    for column in prose.dataset.output_columns:
        listed = prose.dataset.codelists.get(name := column.submission.get("codelist", ""), {})
        if terms := [item["value"] for item in listed.get("items", [])]:
            title = say("codelist ", Name(name, Subject(Kind.CODELIST, name)))
            yield from _outside(prose, column, terms, title)
        elif terms := column.allowed_values:
            yield from _outside(prose, column, terms, "the allowed values")


def _outside(prose: Prose, column: Column, terms: list[Scalar], title: Words) -> Iterator[Finding]:
    rule, allowed = prose.term(column.name), {*terms, *map(str, terms)}
    strays = [
        one
        for one in _spelled_out(rule, prose)
        if one is not MISSING and allowed.isdisjoint([one.value, str(one.value)])
    ]
    if not strays:
        return
    named: list[Words] = [value(one.value) for one in strays[:MOST_NAMED]]
    named += [f"{len(strays) - MOST_NAMED} more"] * (len(strays) > MOST_NAMED)
    words = say("The rule can give ", one_of(named), ", outside ", title, f". {INTENDED}")
    point = Point("codelist", (column.name,), (title, *strays), words)
    case = as_ladder(rule)
    if not (isinstance(case, t.Case) and (ladder := Ladder(case)).can_be_tried):
        yield point
        return
    records = [*ladder.records(), dict.fromkeys(ladder.operands)]

    def judge(results: Results) -> Point:
        for record, result in zip(records, ladder.taken(results), strict=True):
            if isinstance(result, Const) and result in strays:
                return point._replace(example=example(record, result))
        return point

    def example(record: Record, result: Const) -> Phrase:
        gives = say(" gives ", value(result.value), ".")
        return worded(prose, lambda w: sentence(ladder.record_words(record, w), gives), *record)

    yield Suspicion(ladder.trial(records), judge)


def _spelled_out(rule: Term, prose: Prose) -> list[Const]:
    """The constants among its results, but for those of a recode that its source never has."""
    found, seen = [rule], {rule}
    for term in found:
        results = results_of(term) or ()
        match term:
            case t.Recode(t.Var(name), table, ignores_case=False) if name in prose.dataset.columns:
                if known := constants_of(prose.term(name)):
                    olds = (one.value for one in known - {MISSING})
                    news = (
                        dict(table).get(old, term.unmapped or MISSING)
                        for old in sorted(map(str, olds))
                    )
                    results = (*news, *[term.missing] * (MISSING in known))
        found += (one for one in dict.fromkeys(results) if one not in seen)
        seen.update(results)
    return [one for one in found if isinstance(one, Const)]
