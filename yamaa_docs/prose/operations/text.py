"""Operations on text, and numbers written or rounded to a number of places."""

from yamaa_docs.prose.clauses import STOPS, if_missing, instead_or_stop
from yamaa_docs.prose.conventions import Convention
from yamaa_docs.prose.expressions import pattern
from yamaa_docs.prose.phrase import Phrase, all_of, one_of, paragraph, say
from yamaa_docs.prose.wording import Wording
from yamaa_docs.spec.analysis.names import PLACEHOLDER
from yamaa_docs.spec.fields import Fields
from yamaa_docs.support.counting import counted

_PROPER_DELIMITERS = " /-(.\t"
_CASES = {
    "upper": " in upper case",
    "lower": " in lower case",
    "sentence": " with its first character in upper case and the rest in lower case",
    "title": " with the first letter of every run of letters in upper case (also after a digit or "
    "an apostrophe) and the rest in lower case",
    "proper": " in lower case, but with upper case for the first character and for each character "
    "that follows ",
}


def str_case(op: Fields, w: Wording) -> Phrase:
    source = w.variable(op["source"])
    delimiters = op.get("delimiters", _PROPER_DELIMITERS if op["to"] == "proper" else "")
    named = ({" ": "a space", "\t": "a tab"}.get(c) or w.value(c) for c in delimiters)
    return paragraph(
        say(source, op.choice("to", _CASES), one_of(named)),
        "Only the letters A to Z change",
        if_missing(op, source, w),
    )


def str_decimal(op: Fields, w: Wording) -> Phrase:
    w.rely_on(Convention.ROUNDING)
    source = w.variable(op["source"])
    places = counted(op["decimals"], "decimal place")
    return paragraph(
        say(source, f" rounded and written as text with exactly {places}, never as minus zero"),
        f"Pad it {_padding(op['width'])}" if "width" in op else None,
        if_missing(op, source, w),
    )


def str_pad(op: Fields, w: Wording) -> Phrase:
    w.rely_on(Convention.MISSING_IN)
    if w.types.of(op["source"]) != {"str"}:
        w.rely_on(Convention.AS_TEXT)
    return paragraph(say(w.variable(op["source"]), f" as text, padded {_padding(op['width'])}"))


def _padding(width: int) -> str:
    return f"on the left with spaces to {counted(width, 'character')}; longer text is not cut"


def str_extract(op: Fields, w: Wording) -> Phrase:
    source, group = w.variable(op["source"]), op["group"]
    part = f"Capture group {group} of the first match" if group else "The first match"
    return paragraph(
        say(part, " in ", source, " of ", pattern(op["pattern"], w)),
        instead_or_stop(op, "no_match", "Text with no match", w),
        "A match in which that group takes no part gives missing" if group else None,
        if_missing(op, source, w),
    )


def str_length(op: Fields, w: Wording) -> Phrase:
    source = w.variable(op["source"])
    return paragraph(
        say("The number of characters in ", source, ", spaces included"), if_missing(op, source, w)
    )


def str_replace(op: Fields, w: Wording) -> Phrase:
    source, new = w.variable(op["source"]), op["replacement"]
    literally = ", taken literally" if "$" in new or "\\" in new else None
    change = say(" replaced by ", w.value(new), literally) if new else " removed"
    return paragraph(
        say(source, " with every match of ", pattern(op["pattern"], w), change),
        if_missing(op, source, w),
    )


def str_substr(op: Fields, w: Wording) -> Phrase:
    source = w.variable(op["source"])
    if "piece" in op:
        length = counted(op["length"], "character")
        taken = paragraph(
            say(
                f"Piece {op['piece']} of ",
                source,
                f" when it is split into pieces of at most {length}",
            ),
            "Each piece is as long as it can be while ending at the end of a word (a run with "
            "no white space), and the white space after it is dropped; a word longer than a piece "
            "starts a piece and is cut; white space at the very start is part of the first word",
            "Missing if there are fewer pieces",
        )
    else:
        start = op["start"]
        end = f"{start + op['length'] - 1} (or the end, if sooner)" if "length" in op else "the end"
        taken = paragraph(
            say("The characters of ", source, f" from position {start} to {end}, counting from 1"),
            f"Missing if it has fewer than {start} characters"
            if start > 1
            else "Empty text gives missing" * w.types.can_be_empty_text(op["source"]),
        )
    return paragraph(taken, if_missing(op, source, w))


def str_template(op: Fields, w: Wording) -> Phrase:
    template = op["template"]
    pieces, variables, literal, position = [], [], "", 0
    for match in PLACEHOLDER.finditer(template):
        literal += template[position : match.start()] + ("" if match[1] else match[0][0])
        position = match.end()
        if match[1]:
            variables.append(w.variable(match[1]))
            pieces += [w.value(literal) if literal else None, variables[-1]]
            literal = ""
    literal += template[position:]
    if not variables:
        op.covered("missing")
        return paragraph(w.value(literal))
    pieces.append(w.value(literal) if literal else None)
    lacking = say("A missing ", one_of(dict.fromkeys(variables)))
    return paragraph(
        say("Concatenate ", all_of(pieces)),
        say(lacking, " makes the whole result ", w.value(op["missing"]))
        if "missing" in op
        else say(lacking, f" {STOPS}"),
    )


def round_half_away_from_zero(op: Fields, w: Wording) -> Phrase:
    w.rely_on(Convention.ROUNDING, Convention.MISSING_IN)
    digits = op["digits"]
    if digits > 0:
        unit = counted(digits, "decimal place")
    else:
        unit = f"the nearest 1{'0' * min(-digits, 400)}" if digits else "a whole number"
    return paragraph(say(w.variable(op["source"]), f" rounded to {unit}, halves away from zero"))
