"""Values that are read rather than calculated: fields, joins, ODM items and project functions."""

from yamaa_docs.prose.clauses import STOPS, join_key, kept, matching, no_match
from yamaa_docs.prose.conditions import Condition, condition, grouped, logic, worded
from yamaa_docs.prose.conventions import Convention
from yamaa_docs.prose.expressions import term
from yamaa_docs.prose.phrase import Exact, Phrase, all_of, joined, one_of, paragraph, say, sentence
from yamaa_docs.prose.wording import Wording
from yamaa_docs.spec.analysis.names import Names
from yamaa_docs.spec.analysis.scopes import Stage
from yamaa_docs.spec.fields import Fields, NoWordsError
from yamaa_docs.spec.model import Operation, expression
from yamaa_docs.spec.parser import reference

_ODM_LEVELS = {"event": "StudyEventOID", "form": "FormOID", "item_group": "ItemGroupOID"}
_ODM_OCCURRENCE = (
    *("StudyOID", "SubjectKey", "StudyEventOID", "StudyEventRepeatKey"),
    *("FormOID", "FormRepeatKey", "ItemGroupOID", "ItemGroupRepeatKey"),
)


def source(op: Fields, w: Wording) -> Phrase:
    name, origin = narrowed(op, w)
    return sentence("Copy ", name, origin)


def narrowed(op: Fields, w: Wording) -> tuple[Phrase, Phrase]:
    """A source's name, and the words after it that say which record it is taken from."""
    ref = reference(op["variable"])
    dataset = w.dataset
    is_current = ref.dataset in (None, w.scope.driver, w.looking_at) or bool(w.lookup)
    if ref.dataset and ref.dataset in dataset.inputs and not is_current:
        return w.field(ref.dataset, ref.name), _joined(ref.dataset, op, w)
    op.covered("absent")
    name = w.name(ref)
    if ref.dataset == dataset.base and _is_collapsed(w):
        return name, _among_collapsed(op, w)
    op.covered("order_by", "keep")
    if "filter" not in op:
        return name, ()
    return name, say(", taken as missing unless ", condition(op["filter"], w))


def _is_collapsed(w: Wording) -> bool:
    return w.scope.stage == Stage.MERGED and not (w.lookup or w.looking_at)


def _joined(name: str, op: Fields, w: Wording) -> Phrase:
    which = matching(name, join_key(name, w), op, w)
    choice = "keep" in op and say("Of several, take ", kept(op, w.but(looking_at=name)))
    record = sentence(say(" from the ", w.source(name), " record", which))
    return joined([record, sentence(choice or None), no_match(name, op, w)], " ")


def _among_collapsed(op: Fields, w: Wording) -> Phrase:
    if "filter" not in op and "keep" not in op:
        return ()
    where = say(" where ", condition(op["filter"], w)) if "filter" in op else None
    if "keep" in op:
        choice = say("Among those in which it is not missing, take ", kept(op, w))
    else:
        choice = say(f"Missing values are skipped, and finding two different values {STOPS}")
    records = say(" from the ", w.source(w.dataset.base), " records behind this record", where)
    return joined([sentence(records), paragraph(choice, "Missing if there is no value")], " ")


def operand_source(op: Fields, name: str, w: Wording) -> tuple[Phrase, Phrase | None]:
    """An operand that may be narrowed: its name, and a sentence on where it is taken from."""
    part = op.part(name)
    if set(part.given) == {"variable"}:
        return w.variable(part["variable"]), None
    variable, origin = narrowed(part, w)
    if not origin:
        return variable, None
    then = "Go on with that value" if "absent" in part else None
    return variable, paragraph(say("First read ", variable, origin), then)


def odm(op: Fields, w: Wording) -> Phrase:
    w.rely_on(Convention.ODM)
    item = reference(op["item"])
    source = item.dataset or w.scope.driver
    tests: list[Condition] = []
    for field, level in _ODM_LEVELS.items():
        if field in op:
            verb = " = " if len(op[field]) == 1 else " is one of "
            tests.append(say(w.field(source, level), verb, joined(map(w.value, op[field]), ", ")))
    if "filter" in op:
        tests.append(logic(op["filter"], w.but(looking_at=source)))
    where = say(", where ", worded(grouped(True, tests))) if tests else None
    return sentence("The value of item ", w.value(item.name), _odm_scope(source, w), where)


def _odm_scope(source: str, w: Wording) -> Phrase:
    records = say(" among the ", w.source(source), " records")
    if _is_collapsed(w):
        return say(records, " behind this record")
    whole = say(" among all ", w.source(source), " records")
    grouping = [reference(name).name for name in w.scope.group_by]
    shared = [name for name in grouping if name in _ODM_OCCURRENCE]
    if not grouping or set(shared) == set(_ODM_OCCURRENCE):
        w.rely_on(Convention.ODM_OCCURRENCE)
        return say(whole, " of the same item-group occurrence")
    if shared == grouping:
        return say(records, " of this record's group")
    fields = all_of(w.field(source, name) for name in shared)
    return say(whole, " that share this group's ", fields) if shared else whole


def function(op: Fields, w: Wording) -> Phrase:
    if op["name"] not in w.dataset.functions:
        raise NoWordsError(op["name"])
    defined, given = w.dataset.functions[op["name"]], op.get("args", {})
    arguments, strict = [], []
    for parameter in defined["params"]:
        name = parameter["name"]
        node = expression(given.get(name))
        if isinstance(node, Operation):
            raise NoWordsError(name)
        shown = (
            term(node, w)
            if name in given
            else say(w.value(parameter.get("default")), " (its default)")
        )
        arguments.append(say(name, " = ", shown))
        is_variable = any(Names(w.dataset).in_(given.get(name)))
        if not parameter.get("accepts_missing") and (is_variable or shown == w.value(None)):
            strict.append(name)
    code = (
        say(Exact(call), f" in {host.title()}") for host, call in defined["implementations"].items()
    )
    return paragraph(
        say(
            "The result of the project's routine ",
            Exact(op["name"]),
            say(", with ", all_of(arguments)) * bool(arguments),
        ),
        say("Its author describes it as: ", " ".join(defined["description"].split())),
        say("Missing, without calling it, if ", one_of(strict), " is missing") if strict else None,
        say("Its code is ", all_of(code)),
    )
