"""An output date that is imputed, with no variable to say so."""

import re
from collections.abc import Iterator

from yamaa_docs.points.point import INTENDED, Finding, Point, Suspicion
from yamaa_docs.points.trials import Results, Trial
from yamaa_docs.prose.phrase import Exact, say, value
from yamaa_docs.prose.voice import Prose
from yamaa_docs.simplify import terms as t
from yamaa_docs.simplify.knowledge import UNKNOWN, results_of, types_of
from yamaa_docs.simplify.terms import Term

_SUPPLIED = ("month", "day", "time")
_FLAGS = ("imputation_flag", "precision")
_WORDS = say(f"A partial date is completed, and no variable flags the imputation. {INTENDED}")


def unflagged_imputations(prose: Prose) -> Iterator[Finding]:
    for column in prose.dataset.output_columns:
        if column.type not in ("date", "datetime"):
            continue
        rule = prose.term(column.name)
        made = [one for one in _imputations(rule) if not _is_screened(one, rule)]
        if made and not _is_flagged(column.name, made, prose):
            yield _suspicion(column.name, made[0])


def _imputations(rule: Term) -> Iterator[t.Op]:
    """Those that can become the rule's value, and do not just help to choose it."""
    found = [rule]
    for term in found:
        inner = results_of(term) or ()
        match term:
            case t.Op("impute") if not term.fields.keys().isdisjoint(_SUPPLIED):
                if types_of(term.fields["source"]) <= {"str", UNKNOWN}:
                    yield term
            case t.Op("greatest" | "least"):
                inner = term.fields["sources"]
            case t.Summary(_, t.Apply("MIN" | "MAX" | "ONLY", operands)):
                inner = operands
        found += [one for one in dict.fromkeys(inner) if one not in found]


def _is_screened(imputation: t.Op, rule: Term) -> bool:
    """Whether the rule tests the text's shape, and so may let only complete dates through."""
    source = imputation.fields["source"]
    return isinstance(source, t.Const) or any(
        source in part.children and _tests_shape(part) for part in t.parts_of(rule)
    )


def _tests_shape(term: Term) -> bool:
    match term:
        case t.Apply("LIKE" | "STR_CONTAINS" | t.OCCURS) | t.Op("str_length" | "precision"):
            return True
    return False


def _is_flagged(name: str, made: list[t.Op], prose: Prose) -> bool:
    """By a flag that has ADaM's name for it, or that is worked out from the date or its text."""
    columns, stem = prose.dataset.output_columns, re.sub(r"DTM?$", "", name)
    about = {*made, *(one.fields["source"] for one in made)}
    about.add(prose.habits.simplified.simple.variable(name, None))
    for column in (column for column in columns if column.name != name):
        if column.name in (f"{stem}DTF", f"{stem}TMF"):
            return True
        if column.type in ("date", "datetime"):
            continue
        parts = t.parts_of(prose.term(column.name))
        flags = (one for one in parts if isinstance(one, t.Op) and one.name in _FLAGS)
        read = parts if "imput" in column.label.lower() else t.parts_of(*flags)
        if not about.isdisjoint(read):
            return True
    return False


def _suspicion(name: str, imputation: t.Op) -> Suspicion:
    """The invented record has no bounds, and missing bounds are ignored."""
    given = {part: imputation.fields[part] for part in _SUPPLIED if part in imputation.fields}
    kind, partial = imputation.fields["type"], "2025-01" if "day" in given else "2025-01-14"

    def judge(results: Results) -> Point | None:
        if results[0] is None:
            return None
        example = say(value(partial), " becomes ", Exact(results[0].replace(" ", "T")), ".")
        return Point("imputed", (name,), None, _WORDS, example)

    def rule(fields: list[str]) -> object:
        return {"impute": {"type": kind, "source": fields[0], **given}}

    return Suspicion(Trial(("str",), ((partial,),), kind, rule), judge)
