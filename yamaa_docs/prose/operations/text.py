"""Operations on text, and numbers written or rounded to a number of places."""

from yamaa_docs.prose.conventions import Convention
from yamaa_docs.prose.expressions import AS_TYPE, pattern
from yamaa_docs.prose.phrase import Phrase, all_of, one_of, say
from yamaa_docs.prose.wording import Hold, Said, Wording
from yamaa_docs.simplify import terms as t
from yamaa_docs.simplify.knowledge import types_of
from yamaa_docs.simplify.terms import MISSING
from yamaa_docs.spec.fields import Fields
from yamaa_docs.support.counting import counted

_PROPER_DELIMITERS = " /-(.\t"
_CASES = {
    "upper": "in upper case",
    "lower": "in lower case",
    "sentence": "with its first character in upper case and the rest in lower case",
    "title": "with the first letter of every run of letters in upper case (also after a digit or "
    "an apostrophe) and the rest in lower case",
    "proper": "in lower case, but with upper case for the first character and for each character "
    "that follows ",
}


def _if_missing(op: Fields, w: Wording) -> Phrase | None:
    """Ask it first: a source that is named twice may need a letter."""
    w.rely_on(Convention.MISSING_IN)
    given = op.get("missing", MISSING)
    if given is MISSING:
        return None
    return say("If ", w.name(op["source"]), " is missing, use ", w.value(given.value))


def as_type(op: Fields, w: Wording) -> Said:
    return w.then(op["value"], f"as {w.type_name(op['type'], AS_TYPE)}")


def str_case(op: Fields, w: Wording) -> Said:
    w.rely_on(Convention.LETTER_CASE)
    lacking = _if_missing(op, w)
    delimiters = op.get("delimiters", _PROPER_DELIMITERS if op["to"] == "proper" else "")
    named = ({" ": "a space", "\t": "a tab"}.get(c) or w.value(c) for c in delimiters)
    return w.then(op["source"], op.choice("to", _CASES), one_of(named)).noting(lacking)


def str_decimal(op: Fields, w: Wording) -> Said:
    w.rely_on(Convention.ROUNDING)
    lacking, places = _if_missing(op, w), counted(op["decimals"], "decimal")
    said = w.then(
        op["source"], f"as text with exactly {places}, halves away from zero and no minus zero"
    )
    return said.noting(f"Pad it {_padding(op['width'])}" if "width" in op else None, lacking)


def str_pad(op: Fields, w: Wording) -> Said:
    w.rely_on(Convention.MISSING_IN)
    if types_of(op["source"]) != {"str"}:
        w.rely_on(Convention.AS_TEXT)
    return w.then(op["source"], f"as text, padded {_padding(op['width'])}")


def _padding(width: int) -> str:
    return f"on the left with spaces to at least {counted(width, 'character')}"


def str_extract(op: Fields, w: Wording) -> Said:
    lacking, group = _if_missing(op, w), op["group"]
    part = f"capture group {group} of the first match" if group else "the first match"
    said = Said(say(part, " in ", w.operand(op["source"]), " of ", pattern(op["pattern"], w)))
    no_match = say("No match gives ", w.value(op["no_match"].value)) if "no_match" in op else None
    is_optional = group and any(sign in op["pattern"] for sign in "?*|{")
    unused = "A match in which that group takes no part gives missing" if is_optional else None
    return said.noting(no_match, unused, lacking)


def str_length(op: Fields, w: Wording) -> Said:
    lacking = _if_missing(op, w)
    return Said(say("the number of characters in ", w.operand(op["source"]))).noting(lacking)


def str_replace(op: Fields, w: Wording) -> Said:
    lacking, new = _if_missing(op, w), op["replacement"]
    literally = ", taken literally" if "$" in new or "\\" in new else None
    change = say(" replaced by ", w.value(new), literally) if new else " removed"
    said = w.then(op["source"], "with every match of ", pattern(op["pattern"], w), change)
    return said.noting(lacking)


def str_substr(op: Fields, w: Wording) -> Said:
    lacking, source = _if_missing(op, w), op["source"]
    if "piece" in op:
        split = f" when it is split into pieces of at most {counted(op['length'], 'character')}"
        return Said(say(f"piece {op['piece']} of ", w.operand(source), split)).noting(
            "Each piece is as long as it can be while ending at the end of a word (a run with "
            "no white space), and the white space after it is dropped",
            "A word longer than a piece starts a piece and is cut, and white space at the very "
            "start is part of the first word",
            "Missing if there are fewer pieces",
            lacking,
        )
    start = op["start"]
    end = f"{start + op['length'] - 1} (or the end, if sooner)" if "length" in op else "the end"
    stored = w.habits.rule(source.name) if isinstance(source, t.Var) and source.type else source
    can_be_empty = not isinstance(stored, t.Field) or stored.can_be_empty
    return Said(say(f"characters {start} to {end} of ", w.operand(source))).noting(
        f"Missing if it has fewer than {start} characters"
        if start > 1
        else "Empty text gives missing" * can_be_empty,
        lacking,
    )


def str_template(op: Fields, w: Wording) -> Said:
    w.rely_on(Convention.MISSING_IN)
    pieces = [w.noun(piece, Hold.ATOM) for piece in op["pieces"]]
    whole = op.get("missing", MISSING)
    if len(pieces) == 1:
        said = Said(pieces[0], Hold.ATOM)
    elif len(pieces) == 2:
        said = Said(say(pieces[0], " followed by ", pieces[1]))
    else:
        said = Said(say("the concatenation of ", all_of(pieces)))
    return said.noting(
        None
        if whole is MISSING
        else say("A missing part makes the whole result ", w.value(whole.value))
    )


def round_half_away_from_zero(op: Fields, w: Wording) -> Said:
    w.rely_on(Convention.ROUNDING, Convention.MISSING_IN)
    digits = op["digits"]
    if digits > 0:
        unit = counted(digits, "decimal")
    else:
        unit = f"the nearest 1{'0' * min(-digits, 400)}" if digits else "a whole number"
    return w.then(op["source"], f"rounded to {unit}, halves away from zero")
