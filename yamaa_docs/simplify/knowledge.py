"""What can be known of a term with no data. Each answer errs towards knowing less."""

import functools
import re
from collections.abc import Callable, Iterable

from yamaa_docs.simplify import terms as t
from yamaa_docs.simplify.terms import MISSING, Term
from yamaa_docs.spec.model import WINDOWS
from yamaa_docs.spec.parser import COMPARISONS

UNKNOWN = "unknown"
HANDLERS = ("missing", "invalid", "no_match")
REDUCERS = {"COUNT", "GEOMEAN", "MAX", "MEAN", "MEDIAN", "MIN", "ONLY", "Q1", "Q3", "QUANTILE"}
REDUCERS |= {"STDDEV", "STR_JOIN", "SUM", "VARIANCE"}
# A missing operand makes each of these missing.
ARITHMETIC = {"+", "-", "*", "/", "ABS", "CEIL", "EXP", "FLOOR", "LN", "LOG10", "MOD", "POWER"}
ARITHMETIC |= {"NORM_CDF", "NORM_INV", "SQRT", "TRUNC"}
OPERATORS = {*ARITHMETIC, *REDUCERS, *COMPARISONS, "AND", "OR", "NOT", "IS NULL", "IN", "BETWEEN"}
OPERATORS |= {"LIKE", "STR_CONTAINS", "NULLIF"}

_CONSTANT_TYPES = {str: "str", int: "int", float: "float", bool: "bool"}
_FIXED = {
    "str": "baseline_flag date_text dtc duration_text imputation_flag precision str_case "
    "str_decimal str_extract str_pad str_replace str_substr str_template",
    "int": "rank row_number str_length study_day time_of_day to_epoch_day",
    "float": "duration_value",
    "date": "to_date",
}
RESULT_TYPES = {name: kind for kind, names in _FIXED.items() for name in names.split()}
# A substitute of this shape is as good as a value of the type.
_ISO = {"date": r"\d{4}-\d\d-\d\d", "datetime": r"\d{4}-\d\d-\d\dT\d\d:\d\d(:\d\d)?"}
_KEEP_THEIR_TYPE = {"+", "-", "*", "ABS", "MOD", "NULLIF", "SUM", "MIN", "MAX", "ONLY"}
# Rounding functions count as integers: their result never fails a conversion to one.
_FUNCTION_TYPES = {"COUNT": "int", "CEIL": "int", "FLOOR": "int", "TRUNC": "int", "STR_JOIN": "str"}
_OPERANDS_NEEDED = {"diff": ("start", "end"), "study_day": ("source", "reference")}


def remembered[T](function: Callable[..., T]) -> Callable[..., T]:
    """Terms share their parts, so without this a walk could take exponential time."""
    return functools.lru_cache(maxsize=2**16)(function)


def results_of(term: Term) -> tuple[Term, ...] | None:
    """The alternatives of a term that only chooses among some."""
    match term:
        case t.Case(branches, otherwise):
            return (*(result for _, result in branches), otherwise)
        case t.Flag():
            return term.if_true, term.if_false, term.if_unknown
        case t.Recode(_, table, unmapped, missing):
            return (*(new for _, new in table), missing, unmapped or missing)
        case t.Bands():
            return (*term.results, term.missing)
        case t.FirstOf(terms):
            return terms
        case t.ByTemplate(groups):
            return tuple(one for _, one in groups)
        case t.Picked(_, value, absent):
            return value, absent
    return None


@remembered
def types_of(term: Term) -> frozenset[str]:
    """Empty for a value that is always missing."""
    match term:
        case t.Const(value):
            return frozenset([] if value is None else [_CONSTANT_TYPES[type(value)]])
        case t.Moment() | t.Var() | t.Convert():
            return frozenset([term.type or UNKNOWN])
        case t.Field():
            return term.types
        case t.On(_, inner) | t.Summary(_, inner) | t.Window(inner):
            return types_of(inner)
        case t.Rounded(_, digits):
            return frozenset(["float" if digits else "int"])
        case t.Apply(operator, operands) if operator in _KEEP_THEIR_TYPE:
            found = _union(operands)
            is_arithmetic = operator not in ("MIN", "MAX", "ONLY")
            return frozenset(["float"]) if is_arithmetic and found - {"int"} else found
        case t.Apply(operator):
            return frozenset([_FUNCTION_TYPES.get(operator, "float")])
        case t.Op():
            return _of_operation(term)
    results = results_of(term)
    return _union(results) if results else frozenset([UNKNOWN])


def _union(terms: Iterable[Term]) -> frozenset[str]:
    return frozenset[str]().union(*map(types_of, terms))


def _of_operation(term: t.Op) -> frozenset[str]:
    fields = term.fields
    handlers = _union(fields[name] for name in HANDLERS if name in fields)
    match term.name:
        case name if name in RESULT_TYPES:
            return handlers | {RESULT_TYPES[name]}
        case "locf" | "row_value":
            return types_of(fields["source"])
        case "greatest" | "least":
            return _union(fields["sources"])
        case "impute" | "shift":
            invalid = fields.get("invalid", MISSING).value
            is_iso = re.fullmatch(_ISO.get(fields["type"], ""), str(invalid))
            return frozenset([fields["type"]]) | (frozenset() if is_iso else handlers)
        case "diff":
            is_whole = fields["type"] == "date" or fields["unit"] == "second"
            return frozenset(["int" if is_whole else "float"])
        case "round_half_away_from_zero":
            return frozenset(["float" if fields["digits"] > 0 else "int"])
    return frozenset([fields.get("returns", UNKNOWN)])


@remembered
def constants_of(term: Term) -> frozenset[t.Const] | None:
    """Every value that a term can take, if they are all spelled out."""
    if isinstance(term, t.Const):
        return frozenset([term])
    found = [constants_of(result) for result in results_of(term) or ()]
    known = [values for values in found if values is not None]
    return frozenset[t.Const]().union(*known) if found and len(known) == len(found) else None


@remembered
def is_never_missing(term: Term) -> bool:
    match term:
        case t.Const() | t.Moment():
            return term is not MISSING
        case t.Var():
            return term.is_key
        case t.Field():
            return term.is_ordinal
        case t.On(_, inner):
            return is_never_missing(inner)
        case t.FirstOf(terms):
            return any(map(is_never_missing, terms))
    results = results_of(term)
    return results is not None and all(map(is_never_missing, results))


@remembered
def needs(term: Term) -> frozenset[Term]:
    """The terms without which this one is missing, itself included."""
    inner: Iterable[Term] = ()
    match term:
        case t.Apply(operator, operands) if operator in ARITHMETIC:
            inner = operands
        case t.Rounded(operand) | t.Convert(operand):
            inner = [operand]
        case t.Recode(source, missing=missing) if missing is MISSING:
            inner = [source]
        case t.Op(name) if _passes_missing_on(term):
            inner = [term.fields[field] for field in _OPERANDS_NEEDED.get(name, ["source"])]
    return frozenset([term]).union(*map(needs, inner))


def _passes_missing_on(term: t.Op) -> bool:
    fields = term.fields
    has_substitute = "fallback" in fields or fields.get("missing", MISSING) is not MISSING
    is_of_one_record = term.name == "diff" or ("source" in fields and term.name not in WINDOWS)
    return is_of_one_record and not has_substitute


@remembered
def present_when(test: Term | None) -> frozenset[Term]:
    """The terms that cannot be missing where a test is true."""
    compared: Iterable[Term] = ()
    match test:
        case t.Apply("AND", parts):
            return frozenset[Term]().union(*map(present_when, parts))
        case t.Apply("OR", parts):
            return frozenset.intersection(*map(present_when, parts))
        case t.Apply(
            "NOT", (t.Apply("IS NULL" | "IN" | "LIKE" | "STR_CONTAINS" | t.BLANK, parts),)
        ):
            compared = parts[:1]
        case t.Apply("IN" | "LIKE" | "STR_CONTAINS" | t.OCCURS, parts):
            compared = parts[:1]
        case t.Apply(operator, parts) if operator in (*COMPARISONS, "BETWEEN"):
            compared = parts
    return frozenset[Term]().union(*map(needs, compared))


@remembered
def can_be_unknown(test: Term) -> bool:
    match test:
        case t.Apply("AND" | "OR" | "NOT", parts):
            return any(map(can_be_unknown, parts))
        case t.Apply("IS NULL" | t.EXISTS | t.BLANK):
            return False
        case t.Apply(operator, parts) if operator in (*COMPARISONS, "BETWEEN", "IN", "LIKE"):
            return not all(map(is_never_missing, parts))
    return test not in (t.TRUE, t.FALSE)


@remembered
def searched_in(term: Term) -> frozenset[t.Record]:
    """The records of enclosing searches on which a term's value depends."""
    if isinstance(term, t.Record):
        return frozenset([] if term.search is None else [term])
    found = frozenset[t.Record]().union(*map(searched_in, term.children))
    match term:
        case t.Picked(t.Search(records)) | t.Summary(t.Search(records)) | t.Search(records):
            return found - set(records)
    return found
