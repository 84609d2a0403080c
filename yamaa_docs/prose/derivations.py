"""A whole derivation: its operation, the records that it joins to, and its conversion."""

from typing import Any

from yamaa_docs.prose.clauses import STOPS, join_key, matching, no_match
from yamaa_docs.prose.conventions import Convention
from yamaa_docs.prose.phrase import Phrase, all_of, paragraph, say, sentence
from yamaa_docs.prose.wording import Wording
from yamaa_docs.spec.analysis.types import UNKNOWN
from yamaa_docs.spec.fields import Fields
from yamaa_docs.spec.model import Data, derived_field, expression
from yamaa_docs.spec.parser import Apply, Constant, Ref

TYPE_NAMES = {
    "str": "text",
    "int": "integer",
    "float": "number",
    "date": "date",
    "datetime": "datetime",
}
_AS = {kind: f"a {name}" for kind, name in TYPE_NAMES.items()} | {
    "str": "text",
    "int": "an integer",
}
_FROM_TEXT = {
    "int": ("Text that is not a whole number", Convention.NUMBER_TEXT),
    "float": ("Text that is not a number", Convention.NUMBER_TEXT),
    "date": ("Text that is not a complete date", Convention.DATE_TEXT),
    "datetime": ("Text that is not a complete datetime", Convention.DATE_TEXT),
}
_NEVER_NAMES = _AS | {"bool": "true or false"}
_NEVER = {
    "str": {"bool"},
    "int": {"bool", "date", "datetime"},
    "float": {"bool", "date", "datetime"},
    "date": {"bool", "int", "float", "datetime"},
    "datetime": {"bool", "int", "float", "date"},
}


def derivation(given: Data, target: str | None, w: Wording) -> Phrase:
    """The rule for one value, converted to `target` if it has a type."""
    fields, w = Fields(given), w.but(joins={})
    written = fields["value"]
    node = expression(written)
    to, failure = conversion(w.types.of(written), target, fields, w)
    if isinstance(node, Ref):
        name = w.name(node)
        origin = _origin(node.dataset, w) if node.dataset in w.joins else ((), None)
        copy = (
            say(name, origin[0], ", " if origin[0] else " ", f"as {to}")
            if to
            else say("Copy ", name, origin[0])
        )
        return w.whole(paragraph(copy, origin[1], failure), fields)
    if _is_constant(node) and not to:
        # A bare number reads best with no full stop, which could pass for a decimal point.
        words = w.derive(written, w)
        return w.whole(words if node == Constant(None) else words[:-1], fields)
    words = paragraph(
        w.derive(written, w), *join_notes(w), to and f"Store the result as {to}", failure
    )
    return w.whole(words, fields)


def typed_field(written: Any, w: Wording) -> Phrase:
    """A value that a lookup or an aggregate derives for each of its records."""
    return sentence(derivation(*derived_field(written), w))


def conversion(
    types: set[str], target: str | None, fields: Fields, w: Wording
) -> tuple[str | None, Phrase | None]:
    """The type that a value must be turned into, if any, and what happens when it cannot be."""
    fields.covered("unconvertible")
    foreign = types - {target, UNKNOWN} - ({"int"} if target == "float" else set())
    if UNKNOWN in types:
        w.rely_on(Convention.STORED_TYPES)
    if target is None or not (foreign or (UNKNOWN in types and "unconvertible" in fields)):
        return None, None
    w.rely_on(Convention.MISSING_IN)
    to = w.type_name(target, _AS)
    case = f"A value that cannot be converted to {to}"
    if target == "str" and "bool" not in foreign:
        w.rely_on(Convention.AS_TEXT)
        return "text", None
    if "str" in foreign and target in _FROM_TEXT:
        w.rely_on(_FROM_TEXT[target][1])
    if target == "int" and foreign in ({"float"}, {"float", "str"}):
        case = "It is never rounded: a value that is not a whole number"
    elif foreign == {"str"} and target in _FROM_TEXT:
        case = _FROM_TEXT[target][0]
    elif never := sorted(foreign & _NEVER.get(target, set())):
        case += f", as {' or '.join(_NEVER_NAMES[kind] for kind in never)} never can,"
    if "unconvertible" in fields:
        return to, sentence(case, " gives ", w.value(fields["unconvertible"]))
    return to, sentence(case, f" {STOPS}")


def join_notes(w: Wording) -> list[Phrase]:
    """For each other input that the words have named, which of its records is meant."""
    notes = []
    for source, names in list(w.joins.items()):
        if source in w.dataset.lookups and not (w.lookup or w.own):
            continue
        origin, otherwise = _origin(source, w)
        fields = all_of(w.field(source, name) for name in names)
        notes.append(paragraph(say(fields, " come" + "s" * (len(names) == 1), origin), otherwise))
    return notes


def _origin(source: str, w: Wording) -> tuple[Phrase, Phrase | None]:
    if source not in w.dataset.lookups:
        none = Fields({})
        record = matching(source, join_key(source, w), none, w)
        return say(" from the ", w.source(source), " record", record), no_match(source, none, w)
    searched = w.source(w.dataset.lookups[source].dataset)
    found = say(" from the ", searched, " record that lookup ", w.source(source), " finds")
    if w.lookup is None:
        return say(found, " for this dataset's record (not for each of those)" * bool(w.own)), None
    return say(found, " for this ", w.source(w.lookup.dataset), " record"), None


def _is_constant(node: object) -> bool:
    if isinstance(node, Apply) and node.operator == "-" and len(node.operands) == 1:
        node = node.operands[0]
    return isinstance(node, Constant)
