"""Operations as terms. A field that is not read here or in the wording is shown as written."""

from collections.abc import Callable
from typing import Any

from yamaa_docs.simplify import searching
from yamaa_docs.simplify import terms as t
from yamaa_docs.simplify.knowledge import HANDLERS
from yamaa_docs.simplify.position import At, Reader
from yamaa_docs.simplify.terms import MISSING, Const, Term
from yamaa_docs.spec.analysis.names import OPERANDS, PLACEHOLDER
from yamaa_docs.spec.fields import Fields, NoWordsError
from yamaa_docs.spec.model import WINDOWS, Operation
from yamaa_docs.spec.parser import reference


def operation_term(node: Operation, at: At, reader: Reader) -> Term:
    if node.name not in OPERANDS:
        raise NoWordsError(node.name)
    fields = Fields(node.fields)
    if node.name in READERS:
        term = READERS[node.name](fields, at, reader)
    elif node.name in WINDOWS:
        frame, seeing = searching.frame(fields.part("window"), at, reader)
        term = t.Window(_plain(node.name, fields, seeing, reader), frame)
    else:
        term = _plain(node.name, fields, at, reader)
    return searching.whole(term, fields)


def _plain(name: str, fields: Fields, at: At, reader: Reader) -> t.Op:
    def operand(given: Any) -> Any:
        if isinstance(given, list):
            return tuple(map(operand, given))
        return reader.name(reference(given), at) if isinstance(given, str) else Const(given)

    options: dict[str, Any] = {}
    for field, given in fields.given.items():
        if field in OPERANDS[name]:
            options[field] = operand(fields[field])
        elif field in HANDLERS:
            options[field] = Const(fields[field])
        elif not isinstance(given, dict | list):
            options[field] = fields[field]
        elif field == "forms":
            options[field] = tuple(fields[field])
    return t.op(name, **options)


def _case(fields: Fields, at: At, reader: Reader) -> Term:
    items = fields.parts("items")
    branches = tuple(
        (reader.term(item["when"], at), reader.term(item["then"], at))
        for item in items
        if "when" in item
    )
    otherwise = next((item["otherwise"] for item in items if "otherwise" in item), None)
    return t.Case(branches, reader.term(otherwise, at))


def _flag(fields: Fields, at: At, reader: Reader) -> Term:
    results = (Const(fields.get(name)) for name in ("true_value", "false_value", "missing"))
    return t.Flag(reader.term(fields["condition"], at), *results)


def _mapping(fields: Fields, at: At, reader: Reader) -> Term:
    return t.Recode(
        searching.source(fields.part("source"), at, reader),
        tuple((old, Const(new)) for old, new in fields["dict"].items()),
        Const(fields["unmapped"]) if "unmapped" in fields else None,
        Const(fields.get("missing")),
        fields.choice("case_sensitive", {True: False, False: True}),
    )


def _cut(fields: Fields, at: At, reader: Reader) -> Term:
    belongs_below = fields.choice("closed", {"left": False, "right": True})
    return t.Bands(
        searching.source(fields.part("source"), at, reader),
        tuple((Const(edge), belongs_below) for edge in fields["breaks"]),
        tuple(map(Const, fields["labels"])),
        Const(fields.get("missing")),
    )


def _first_available(fields: Fields, at: At, reader: Reader) -> Term:
    sources = [searching.source(part, at, reader) for part in fields.parts("sources")]
    last = Const(fields.get("missing"))
    return t.FirstOf((*sources, last) if last is not MISSING else tuple(sources))


def _str_template(fields: Fields, at: At, reader: Reader) -> Term:
    template = fields["template"]
    pieces, literal, position = list[Term](), "", 0
    for match in PLACEHOLDER.finditer(template):
        literal += template[position : match.start()] + ("" if match[1] else match[0][0])
        position = match.end()
        if match[1]:
            pieces += [Const(literal)] * bool(literal) + [reader.name(reference(match[1]), at)]
            literal = ""
    literal += template[position:]
    if not pieces:
        fields.covered("missing")
        return Const(literal)
    instead = {"missing": Const(fields["missing"])} if "missing" in fields else {}
    return t.op("str_template", pieces=(*pieces, *[Const(literal)] * bool(literal)), **instead)


def _function(fields: Fields, at: At, reader: Reader) -> Term:
    defined = reader.dataset.functions.get(fields["name"])
    if defined is None:
        raise NoWordsError(fields["name"])
    given = tuple((name, reader.term(value, at)) for name, value in fields.get("args", {}).items())
    return t.op("function", called=fields["name"], args=given, returns=defined["returns"])


READERS: dict[str, Callable[[Fields, At, Reader], Term]] = {
    "aggregate": searching.aggregate,
    "case": _case,
    "cut": _cut,
    "first_available": _first_available,
    "flag": _flag,
    "function": _function,
    "mapping": _mapping,
    "odm": searching.odm,
    "source": searching.source,
    "str_template": _str_template,
}
