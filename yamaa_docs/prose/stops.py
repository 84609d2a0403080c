"""What stops a run, read from the rules as written. It changes no value, so Checks says it once."""

from collections.abc import Iterator
from typing import NamedTuple

from yamaa_docs.prose.expressions import AS_TYPE
from yamaa_docs.simplify import terms as t
from yamaa_docs.simplify.folding import idle_conversion
from yamaa_docs.simplify.knowledge import is_never_missing, types_of
from yamaa_docs.simplify.terms import Among, Apply, Const, Term
from yamaa_docs.spec.model import SELF

CAUSES = {
    "keys": "A missing key, or two records with the same keys",
    "unlisted": "A value, other than missing, that the recode does not list",
    "several": "Several matching {} records, even identical ones",
    "none": "No matching {} record",
    "several items": "Two {} records of one item, even with equal values",
    "several values": "Different values among the {} records behind one record",
    "not sole": "More than one record where a rule takes the sole value, or copies from a group",
    "conversion": "A value that cannot be converted exactly to {}",
    "division": "Division by zero, even where another part of a condition already decides it",
    "SQRT": "The square root of a negative number",
    "logarithm": "The logarithm or geometric mean of zero or less",
    "POWER": "Zero to a negative power, or a negative number to a fractional one",
    "NORM_INV": "A normal quantile outside the open interval from 0 to 1",
    "invalid": "Text that is no valid date, time or duration",
    "no day": "A month that has no day {}",
    "no match": "Text with no match for the regular expression",
    "no part": "A missing part of a concatenation",
    "tie": "A tie for the last record, in a group where the rule applies to some record",
}
_BY_FUNCTION = {"SQRT": "SQRT", "POWER": "POWER", "NORM_INV": "NORM_INV", "ONLY": "not sole"}
_BY_FUNCTION |= dict.fromkeys(("LN", "LOG10", "GEOMEAN"), "logarithm")
_READ_TEXT = {"date_text", "dtc", "duration_value", "impute", "precision", "to_date"}


class Stop(NamedTuple):
    """A key of `CAUSES`, and what fills it. One that `is_early` precedes a template's filter."""

    cause: str
    detail: str = ""
    is_early: bool = False

    @property
    def words(self) -> str:
        early = ", even on a record that its template's condition then leaves out" * self.is_early
        return f"{CAUSES[self.cause].format(self.detail)}{early}."


def stops_in(term: Term, domain: str) -> list[Stop]:
    return list(dict.fromkeys(stop for part in t.parts_of(term) for stop in _own(part, domain)))


def _own(term: Term, domain: str) -> Iterator[Stop]:
    match term:
        case t.Recode(unmapped=None):
            yield Stop("unlisted")
        case t.Convert(inner, kind, None) if kind != "str" or "bool" in types_of(inner):
            may_be_cut = kind == "int" and "float" in types_of(inner)
            if may_be_cut or not idle_conversion(term):
                yield Stop("conversion", AS_TYPE.get(kind, kind))
        case Apply("/" | "MOD", (_, divisor)) if _may_be_zero(divisor):
            yield Stop("division")
        case Apply("POWER", (_, Const(int(exponent)))) if exponent > 0:
            return
        case Apply(function) if function in _BY_FUNCTION:
            yield Stop(_BY_FUNCTION[function])
        case t.Picked(search):
            yield from _of_search(search, domain)
        case t.Op():
            yield from _of_operation(term)


def _may_be_zero(divisor: Term) -> bool:
    match divisor:
        case Const(value):
            return value == 0
        case Apply("NULLIF", (_, Const(0))):
            return False
        case Apply("POWER" | "/", (base, _)):
            return _may_be_zero(base)
        case Apply("*", factors):
            return any(map(_may_be_zero, factors))
    return True


def _of_search(search: t.Search, domain: str) -> Iterator[Stop]:
    source = search.records[0].source
    source = domain if source == SELF else source
    if search.is_required:
        yield Stop("none", source)
    if search.keep == "any":
        yield Stop("several values", source)
    elif search.keep is None:
        is_item = search.among in (Among.OCCURRENCE, Among.MERGED)
        yield Stop("several items" if is_item else "several", source)


def _of_operation(term: t.Op) -> Iterator[Stop]:
    name, fields = term.name, term.fields
    is_text = "source" not in fields or not types_of(fields["source"]) <= {"date", "datetime"}
    if name in _READ_TEXT and is_text and "invalid" not in fields:
        yield Stop("invalid")
    if name == "impute" and isinstance(fields.get("day"), int) and fields["day"] > 28:
        yield Stop("no day", str(fields["day"]))
    if name == "str_extract" and "no_match" not in fields:
        yield Stop("no match")
    if name == "str_template" and "missing" not in fields:
        yield from [] if all(map(is_never_missing, fields["pieces"])) else [Stop("no part")]
    if name == "baseline_flag":
        yield Stop("tie")
