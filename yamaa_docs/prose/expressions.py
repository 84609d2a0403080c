"""Names and arithmetic in words, with the brackets that they need."""

from yamaa_docs.prose.conventions import Convention
from yamaa_docs.prose.phrase import Exact, Name, Phrase, quoted, say
from yamaa_docs.prose.wording import Hold, Said, Wording
from yamaa_docs.simplify import terms as t
from yamaa_docs.simplify.folding import idle_conversion
from yamaa_docs.simplify.knowledge import UNKNOWN, types_of
from yamaa_docs.spec.fields import NoWordsError, chosen
from yamaa_docs.spec.model import SELF
from yamaa_docs.support.counting import counted

TYPE_NAMES = {"str": "text", "int": "integer", "float": "number", "date": "date"}
TYPE_NAMES |= {"datetime": "datetime"}
AS_TYPE = {kind: f"a {name}" for kind, name in TYPE_NAMES.items()}
AS_TYPE |= {"str": "text", "int": "an integer"}

_SIGNS = {
    "+": ("+", Hold.SUM),
    "-": ("-", Hold.SUM),
    "*": ("×", Hold.PRODUCT),
    "/": ("/", Hold.PRODUCT),
}
# The words before, between and after a function's arguments.
FUNCTIONS = {
    "ABS": ("the absolute value of ", ""),
    "CEIL": ("", "rounded up to a whole number"),
    "FLOOR": ("", "rounded down to a whole number"),
    "TRUNC": ("", "cut towards zero to a whole number"),
    "SQRT": ("the square root of ", ""),
    "EXP": ("the exponential of ", ""),
    "LN": ("the natural logarithm of ", ""),
    "LOG10": ("the base-10 logarithm of ", ""),
    "NORM_CDF": ("the standard normal cumulative probability at ", ""),
    "NORM_INV": ("the standard normal quantile of ", ""),
    "MOD": ("the remainder of ", " divided by ", ", with the sign of the first"),
    "NULLIF": ("", ", taken as missing if it equals ", ""),
}
_FROM_TEXT = dict.fromkeys(("int", "float"), Convention.NUMBER_TEXT)
_FROM_TEXT |= dict.fromkeys(("date", "datetime"), Convention.DATE_TEXT)


def constant(term: t.Const, w: Wording) -> Said:
    return Said(w.value(term.value), Hold.ATOM)


def moment(term: t.Moment, w: Wording) -> Said:
    return Said((f"the {term.type} ", Exact(term.text)), Hold.ATOM)


def variable(term: t.Var, w: Wording) -> Said:
    is_ours = any(record.source == SELF for record in w.searching)
    return Said(say("this record's " * is_ours, w.variable(term.name)), Hold.ATOM)


def field(term: t.Field, w: Wording) -> Said:
    record, source = term.record, w.source(term.record.source, term.name)
    if UNKNOWN in term.types:
        w.rely_on(Convention.STORED_TYPES)
    if w.is_bare and record in w.searching:
        return Said((Name(term.name, source.subject, term.name),), Hold.ATOM)
    rivals = [one for one in w.searching if one.source in (record.source, SELF)]
    whose = None
    if rivals and rivals[-1] is not record:
        whose = "this record's " if record.search is None else "the outer record's "
    return Said(
        say(whose, Name(f"{record.source}.{term.name}", source.subject, term.name)), Hold.ATOM
    )


def on_another(term: t.On, w: Wording) -> Said:
    is_bare = w.is_bare
    with w.about(afresh=True):
        return Said(say("its " * (not is_bare), w.name(term.term)), Hold.ATOM)


def arithmetic(term: t.Apply, w: Wording) -> Said:
    operator, operands = term.operator, term.operands
    w.rely_on(Convention.MISSING_IN)
    if operator in _SIGNS and len(operands) == 1:
        is_number = isinstance(operands[0], t.Const)
        return Said(
            say(operator, w.noun(operands[0], Hold.ATOM)), Hold.ATOM if is_number else Hold.SIGN
        )
    if operator in _SIGNS:
        if operator == "/":
            w.rely_on(Convention.DIVISION)
        sign, hold = _SIGNS[operator]
        return Said(
            say(w.noun(operands[0], hold), f" {sign} ", w.noun(operands[1], Hold(hold + 1))), hold
        )
    if operator == "POWER" and len(operands) == 2:
        base, exponent = (w.noun(part, Hold.ATOM) for part in operands)
        is_signed = isinstance(operands[0], t.Apply) and base[0] in ("-", "+")
        # Bracketed inside a product, so that nobody has to know which binds first.
        return Said(say(say("(", base, ")") if is_signed else base, " ^ ", exponent), Hold.SUM)
    around = chosen(operator, FUNCTIONS)
    if len(around) != len(operands) + 1:
        raise NoWordsError(operator)
    if len(operands) == 1 and not around[0]:
        return w.then(operands[0], around[1])
    if operator == "NULLIF" and not isinstance(operands[1], t.Const):
        around = (*around[:-1], " and kept if that is missing")
    parts = zip((w.noun(part, Hold.ATOM) for part in operands), around[1:], strict=True)
    return Said(say(around[0], *(say(*pair) for pair in parts)))


def rounded(term: t.Rounded, w: Wording) -> Said:
    w.rely_on(Convention.HALVES_UP, Convention.MISSING_IN)
    unit = counted(term.digits, "decimal") if term.digits else "a whole number"
    return w.then(term.term, f"rounded to {unit}, halves up")


def converted(term: t.Convert, w: Wording) -> Said:
    to, found = w.type_name(term.type, AS_TYPE), types_of(term.term)
    if idle_conversion(term):
        return w.said(term.term)
    w.rely_on(Convention.MISSING_IN)
    if term.type == "str":
        w.rely_on(Convention.AS_TEXT)
    elif found & {"str", UNKNOWN} and term.type in _FROM_TEXT:
        w.rely_on(_FROM_TEXT[term.type])
    if term.type == "int":
        w.rely_on(Convention.INTEGERS)
    instead = say(w.value(term.instead.value), " if it cannot be converted") if term.instead else ()
    if isinstance(term.term, t.Case | t.Recode | t.Bands | t.Flag):
        store = say(f"Store the result as {to}", instead and say(", or as ", instead))
        return w.said(term.term).noting(store)
    return w.then(term.term, f"as {to}", instead and say(", or ", instead))


def pattern(text: str, w: Wording) -> Phrase:
    w.rely_on(Convention.PATTERNS)
    return say("the regular expression ", quoted(text))
