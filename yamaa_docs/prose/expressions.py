"""Arithmetic and summaries in words, with the brackets that they need."""

from yamaa_docs.prose.conventions import Convention
from yamaa_docs.prose.phrase import Exact, Phrase, quoted, say
from yamaa_docs.prose.wording import Wording
from yamaa_docs.spec.fields import NoWordsError, chosen
from yamaa_docs.spec.parser import Apply, Constant, Moment, Node, Ref

# How tightly each form holds together. Words are loosest, since nothing shows where they end.
_WORDS, _SUM, _PRODUCT, _SIGN, _ATOM = range(5)
_SIGNS = {"+": ("+", _SUM), "-": ("-", _SUM), "*": ("×", _PRODUCT), "/": ("/", _PRODUCT)}

# The words before, between and after a function's arguments.
FUNCTIONS = {
    "ABS": ("the absolute value of ", ""),
    "CEIL": ("", " rounded up to a whole number"),
    "FLOOR": ("", " rounded down to a whole number"),
    "TRUNC": ("", " cut towards zero to a whole number"),
    "SQRT": ("the square root of ", ""),
    "EXP": ("the exponential of ", ""),
    "LN": ("the natural logarithm of ", ""),
    "LOG10": ("the base-10 logarithm of ", ""),
    "NORM_CDF": ("the standard normal cumulative probability at ", ""),
    "NORM_INV": ("the standard normal quantile of ", ""),
    "MOD": ("the remainder of ", " divided by ", ", with the sign of the first"),
    "NULLIF": ("", ", taken as missing when it equals ", ""),
}
REDUCERS = {
    "SUM": ("the sum of ", ""),
    "MEAN": ("the mean of ", ""),
    "MIN": ("the smallest ", ""),
    "MAX": ("the largest ", ""),
    "COUNT": ("the number of non-missing values of ", ""),
    "ONLY": ("the sole record's ", ""),
    "MEDIAN": ("the median of ", ""),
    "Q1": ("the first quartile of ", ""),
    "Q3": ("the third quartile of ", ""),
    "QUANTILE": ("the quantile of ", ""),
    "STDDEV": ("the sample standard deviation (divisor n - 1) of ", ""),
    "VARIANCE": ("the sample variance (divisor n - 1) of ", ""),
    "GEOMEAN": ("the geometric mean of ", ""),
    "STR_JOIN": ("the joined values of ", ""),
}
CAN_FAIL = {"SQRT", "LN", "LOG10", "NORM_INV", "MOD", "POWER"}

type Vocabulary = dict[str, tuple[str, ...]]


def term(node: Node, w: Wording, reducers: Vocabulary | None = None) -> Phrase:
    """`reducers` replaces the words of some, where an aggregate's other fields change them."""
    return _worded(node, w, FUNCTIONS | REDUCERS | (reducers or {}))[0]


def operand(node: Node, w: Wording) -> Phrase:
    """A term beside a comparison, bracketed if it is in words."""
    return _held(node, w, FUNCTIONS | REDUCERS, _SUM)


def pattern(text: str, w: Wording) -> Phrase:
    w.rely_on(Convention.PATTERNS)
    return say("the regular expression ", quoted(text))


def _held(node: Node, w: Wording, words: Vocabulary, needed: int) -> Phrase:
    phrase, strength = _worded(node, w, words)
    return phrase if strength >= needed else say("(", phrase, ")")


def _worded(node: Node, w: Wording, words: Vocabulary) -> tuple[Phrase, int]:
    match node:
        case Constant(constant):
            return w.value(constant), _ATOM
        case Moment(kind, text):
            return (f"the {kind} ", Exact(text)), _ATOM
        case Ref():
            return w.name(node), _ATOM
        case Apply("COUNT", (Ref(_, "*"),)):
            return ("the number of records",), _WORDS
    w.rely_on(Convention.MISSING_IN)
    operator, operands = node.operator, node.operands
    if operator in CAN_FAIL:
        w.rely_on(Convention.FUNCTIONS)
    if operator in _SIGNS and len(operands) == 1:
        return say(operator, _held(operands[0], w, words, _ATOM)), _SIGN
    if operator in _SIGNS:
        if operator == "/":
            w.rely_on(Convention.DIVISION)
        sign, strength = _SIGNS[operator]
        left = _held(operands[0], w, words, strength)
        return say(left, f" {sign} ", _held(operands[1], w, words, strength + 1)), strength
    if operator == "POWER" and len(operands) == 2:
        base, exponent = (_held(part, w, words, _ATOM) for part in operands)
        # Bracketed inside a product, so that nobody has to know which binds first.
        return say(base, " ^ ", exponent), _SUM
    around = chosen(operator, words)
    if len(around) != len(operands) + 1:
        raise NoWordsError(operator)
    if operator == "NULLIF" and not isinstance(operands[1], Constant):
        around = (*around[:-1], " and kept when that is missing")
    parts = zip((_held(part, w, words, _ATOM) for part in operands), around[1:], strict=True)
    return say(around[0], *(say(*pair) for pair in parts)), _WORDS
