"""Changes in plain language: what a thing said before, and what it says now."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from yamaa_docs.history.differences import ADDED, CHANGED, REMOVED, Change, compare, differences
from yamaa_docs.history.reach import Reach
from yamaa_docs.prose import structure
from yamaa_docs.prose.expressions import TYPE_NAMES
from yamaa_docs.prose.metadata import (
    annotations,
    metadata_lines,
    variable_metadata,
)
from yamaa_docs.prose.phrase import (
    NEW_LINE,
    Exact,
    Items,
    Name,
    Phrase,
    Words,
    all_of,
    bullets,
    is_one_line,
    joined,
    paragraph,
    plain,
    say,
    stacked,
    value,
)
from yamaa_docs.prose.voice import Prose
from yamaa_docs.simplify import terms as t
from yamaa_docs.spec.analysis.names import RECORDS
from yamaa_docs.spec.analysis.reads import OF_CHECKS
from yamaa_docs.spec.fields import as_written
from yamaa_docs.spec.model import Column, Data
from yamaa_docs.spec.subjects import Kind, Subject
from yamaa_docs.support.counting import counted

MOST_NAMED = 12
_TITLES = {
    "domain": "name",
    "records": "records",
    "columns": "variable order",
    "order_by": "sort order",
    "decimals": "output rounding",
    "output": "output file",
    "verifications": "checks",
    "metadata": "annotations",
    "written": "kind",
    "yamaa": "language version",
}


class Described(NamedTuple):
    """`alters` names the output variables, and the records and order, that it changes directly."""

    change: Change
    what: str
    aspect: str
    before: Phrase
    after: Phrase
    alters: list[str]


def describe(before: Prose, after: Prose) -> list[Described]:
    """A change to a working variable or a lookup is told as that of the rules which it is behind.

    Before and after always differ: where the words do not, the fields are shown as written.
    """
    described: dict[tuple[Subject, str], Described] = {}
    reach = Reach(before.dataset, after.dataset)
    for change in compare(before.dataset, after.dataset):
        alters, is_private = reach.of(change), _is_private(change.subject, before, after)
        rules = [one for name in alters if is_private for one in _told_as(name, before, after)]
        if not (rules and all(rules)) and (own := _described(change, before, after, alters)):
            described[own.change[:2]] = own
        for one in filter(None, rules):
            described.setdefault(one.change[:2], one)
    # A variable that is new shows its whole rule already.
    added = {one.change.subject for one in described.values() if one.change.kind == ADDED}
    return [
        one for (subject, aspect), one in described.items() if not (aspect and subject in added)
    ]


def _is_private(subject: Subject, *sides: Prose) -> bool:
    is_public = any(subject.name in side.dataset.output["columns"] for side in sides)
    return subject.kind == Kind.LOOKUP or (subject.kind == Kind.VARIABLE and not is_public)


def _told_as(name: str, before: Prose, after: Prose) -> list[Described | None]:
    if name != RECORDS:
        return [_of_rule(name, before, after)]
    ids = [{template.id for template in side.dataset.templates} for side in (before, after)]
    kept = (one.id for one in after.dataset.templates if one.id in ids[0])
    changes = [Change(Subject(Kind.TEMPLATE, one), "", CHANGED) for one in kept]
    changes += [] if any(ids) else [Change(Subject(Kind.DATASET), "records", CHANGED)]
    states = ((change, _state(change, before), _state(change, after)) for change in changes)
    found: list[Described | None] = [
        Described(
            c, f"{c.subject.kind.title()} {c.subject.name}".strip(), c.aspect, old, new, [name]
        )
        for c, old, new in states
        if old != new
    ]
    return found or [None]


def _of_rule(name: str, before: Prose, after: Prose) -> Described | None:
    """None if the rule reads as it did."""
    if name not in after.dataset.columns:
        return None
    change = Change(Subject(Kind.VARIABLE, name), "rule", CHANGED)
    is_new = name not in before.dataset.output["columns"]
    old, new = ((), ("new",)) if is_new else _before_and_after(change, before, after)
    return Described(change, name, "rule", old, new, [name]) if old != new else None


def _described(change: Change, before: Prose, after: Prose, alters: list[str]) -> Described | None:
    old, new = _before_and_after(change, before, after)
    if plain(old) == plain(new):
        if old and _only_templates_differ(change, before, after):
            return None
        old, new = _with_fields(old, change)
    kind, name = change.subject
    what = name if kind == Kind.VARIABLE else f"{kind.title()} {name}".strip()
    aspect = _TITLES.get(change.aspect, change.aspect.removeprefix("submission."))
    is_behind = kind == Kind.TEMPLATE or _is_private(change.subject, before, after)
    if behind := [name for name in alters if is_behind and name in after.dataset.columns]:
        what += f" (behind {_listed(behind)})"
    return Described(change, what, aspect.replace("_", " "), old, new, alters)


def _listed(names: list[str]) -> str:
    rest = counted(len(names) - MOST_NAMED, "other") if len(names) > MOST_NAMED + 1 else None
    return plain(all_of([*names[:MOST_NAMED], rest] if rest else names))


def summary(described: list[Described]) -> Phrase:
    """All the changes as one list."""
    return (bullets(map(_item, described)),) if described else ()


def _item(one: Described) -> Phrase:
    heading = Name(one.what)
    if one.change.kind != CHANGED:
        return say(heading, f" {one.change.kind}: ", one.after or one.before)
    if not one.change.aspect and not (one.before and one.after):
        return say(
            heading, " now has: " if one.after else " no longer has: ", one.after, one.before
        )
    aspect = f", {one.aspect}" if one.aspect else None
    old, new = one.before or ("not set",), one.after or ("not set",)
    is_short = is_one_line(old + new) and len(plain(old + new)) < 80
    if is_short and one.aspect != "rule" and "→" not in plain(old + new):
        return say(heading, aspect, ": ", old, " → ", new)
    return say(heading, aspect, ":", bullets([say("Before: ", old), say("After: ", new)]))


def _before_and_after(change: Change, before: Prose, after: Prose) -> tuple[Phrase, Phrase]:
    if change.aspect == "declaration_order":
        return say(", ".join(change.before)), say(", ".join(change.after))
    old = () if change.kind == ADDED else _state(change, before)
    new = () if change.kind == REMOVED else _state(change, after)
    if change.kind != CHANGED:
        return old, new
    if change.aspect == "rule" and plain(old) != plain(new):
        old, new = _differing_templates(change, before, after) or _differing_items(old, new)
    return _differing_lines(change, (old, new), before, after) or (old, new)


def _only_templates_differ(change: Change, before: Prose, after: Prose) -> bool:
    """A template that comes or goes is reported by itself, not under each rule that it repeats."""
    if change.aspect != "rule":
        return False
    (own_before, old), (own_after, new) = change.before, change.after
    ids = [{template.id for template in prose.dataset.templates} for prose in (before, after)]
    kept = ids[0] & ids[1]
    return not any(differences([own_before, *map(old.get, kept)], [own_after, *map(new.get, kept)]))


def _with_fields(words: Phrase, change: Change) -> tuple[Phrase, Phrase]:
    parts = list(differences(change.before, change.after))

    def side(index: int) -> Phrase:
        fields = [
            say(name and f"{name}: ", Exact(as_written(given)))
            for part in parts
            for name, given in part[index].items()
            if name or given is not None
        ]
        return stacked([words, say("As written: ", joined(fields, "; ") or "not set")])

    return () if change.kind == ADDED else side(0), () if change.kind == REMOVED else side(1)


def _state(change: Change, prose: Prose) -> Phrase:
    kind, name = change.subject
    dataset = prose.dataset
    match kind:
        case Kind.VARIABLE:
            return _variable(dataset.columns[name], change.aspect, prose)
        case Kind.INPUT:
            return prose.input(name)
        case Kind.TEMPLATE:
            template = next(t for t in dataset.templates if t.id == name)
            built, when = prose.template(template)
            return paragraph(built, say("Include when: ", when))
        case Kind.LOOKUP:
            checks = _checks(change.subject, prose)
            return stacked([prose.lookup(name).whole, checks])
        case Kind.CODELIST:
            return stacked(_codelist_lines(dataset.codelists[name]))
        case Kind.FUNCTION:
            return stacked(_flat_lines(dataset.functions[name]))
        case Kind.DOCUMENT:
            return value(dataset.documents[name])
    return _dataset(change.aspect, prose)


def _variable(column: Column, aspect: str, prose: Prose) -> Phrase:
    subject = Subject(Kind.VARIABLE, column.name)
    field = aspect.removeprefix("submission.")
    role = "working variable" if column.name in prose.dataset.working_columns else "output variable"
    states: dict[str, Callable[[], Words]] = {
        "": lambda: paragraph(
            joined([column.label, TYPE_NAMES[column.type], role], ", "),
            prose.rule(column.name).words,
        ),
        "rule": lambda: prose.rule(column.name).words,
        "label": lambda: column.label and value(column.label),
        "type": lambda: TYPE_NAMES[column.type],
        "written": lambda: role,
        "verifications": lambda: _checks(subject, prose),
        "metadata": lambda: stacked(annotations(column.fields)),
        "submission.value_level": lambda: stacked(
            say(f"{entry['id']}, where ", words.where, ": ")
            + joined([entry.get("label"), *metadata_lines(words)], "; ")
            for index, entry in enumerate(column.submission.get("value_level", []))
            for words in [prose.metadata(column.name, index)]
        ),
    }
    if aspect in states:
        return say(states[aspect]())
    if field not in column.submission:
        return say(as_written(column.fields[aspect])) if aspect in column.fields else ()
    given = column.submission[field]
    if isinstance(given, str | int) and field not in ("method", "comment"):
        return say({True: "Yes", False: "No"}[given] if isinstance(given, bool) else str(given))
    return stacked(metadata_lines(prose.say(lambda w: variable_metadata({field: given}, w))))


def _dataset(aspect: str, prose: Prose) -> Phrase:
    dataset = prose.dataset
    states: dict[str, Callable[[], Words]] = {
        "model": lambda: dataset.model,
        "keys": lambda: ", ".join(dataset.keys),
        "records": lambda: (
            say("Templates, in order: ", ", ".join(one.id for one in dataset.templates))
            if dataset.templates
            else prose.item(structure.one_record)
        ),
        "columns": lambda: ", ".join(dataset.output["columns"]),
        "declarations": lambda: None,
        "order_by": lambda: prose.item(structure.record_order),
        "decimals": lambda: prose.item(structure.output_rounding),
        "output": lambda: prose.item(structure.output_file),
        "verifications": lambda: _checks(OF_CHECKS, prose),
        "metadata": lambda: stacked(annotations(dataset.fields)),
    }
    if aspect in states:
        return say(states[aspect]())
    if aspect.startswith("submission."):
        found = {f"submission.{name}": words for name, _, words in prose.dataset_metadata()}
        return found.get(aspect, ())
    given = dataset.fields.get(aspect, "")
    return say(given if isinstance(given, str) else as_written(given))


def _checks(subject: Subject, prose: Prose) -> Phrase:
    checks = (check.said for check in prose.checks(subject))
    return stacked(say(c.id and f"{c.id}: ", c.words, f" ({c.severity})") for c in checks)


def _codelist_lines(codelist: Data) -> list[Phrase]:
    about = _flat_lines({k: v for k, v in codelist.items() if k not in ("items", "id")})
    terms = (
        joined([say("Term ", value(item["value"])), *_flat_lines(item, but="value")], "; ")
        for item in codelist.get("items", [])
    )
    return [*about, *terms]


def _flat_lines(given: Data, but: str = "") -> list[Phrase]:
    titles = {"alias": "NCI code", "params": "parameters"}
    return [
        say(titles.get(name, name.replace("_", " ")), ": ", _flat(item))
        for name, item in given.items()
        if name != but
    ]


def _flat(item: object) -> Phrase:
    if isinstance(item, dict):
        return say("(", joined(_flat_lines(item), ", "), ")")
    if isinstance(item, list):
        return joined(map(_flat, item), ", ")
    return (
        value(item) if item is None or isinstance(item, str | int | float) else (Exact(str(item)),)
    )


def _differing_templates(change: Change, *sides: Prose) -> tuple[Phrase, Phrase] | None:
    """Of a rule that goes by template, only the templates that changed."""
    name = change.subject.name
    old, new = (
        {one.id: prose.rule(name, (one,)).words for one in prose.dataset.templates}
        for prose in sides
    )
    changed = [template for template in old | new if old.get(template) != new.get(template)]
    if len(changed) in (0, len(old | new)):
        return None

    def side(rules: dict[str, Phrase]) -> Phrase:
        shared: dict[Phrase, list[Name]] = defaultdict(list)
        for template in changed:
            shared[rules.get(template, ("No such template.",))].append(Name(template))
        return stacked(
            say("In template", "s" * (len(names) > 1), " ", joined(names, ", "), ": ", words)
            for words, names in shared.items()
        )

    return side(old), side(new)


def _differing_items(old: Phrase, new: Phrase) -> tuple[Phrase, Phrase]:
    """Of a rule with one list, such as a recode, only the items that changed."""
    lists = [[part for part in words if isinstance(part, Items)] for words in (old, new)]
    # The items of a ladder mean nothing without those before them.
    if any(len(found) != 1 or found[0].is_ladder for found in lists):
        return old, new
    common = set(lists[0][0].items) & set(lists[1][0].items)
    if len(common) < 3:
        return old, new
    rest = f"({counted(len(common), 'other line')}, unchanged)"

    def shortened(words: Phrase) -> Phrase:
        return tuple(
            bullets([*(item for item in part.items if item not in common), rest])
            if isinstance(part, Items)
            else part
            for part in words
        )

    return shortened(old), shortened(new)


def _differing_lines(
    change: Change, intro: tuple[Phrase, Phrase], before: Prose, after: Prose
) -> tuple[Phrase, Phrase] | None:
    """For a long table, only the entries that differ."""
    kind = change.subject.kind
    if kind in (Kind.CODELIST, Kind.FUNCTION):
        lines_of = _codelist_lines if kind == Kind.CODELIST else _flat_lines
        old, new, intro = lines_of(change.before), lines_of(change.after), ((), ())
    elif kind == Kind.VARIABLE and change.aspect == "rule":
        old, new = (_recode_lines(change.subject.name, side) for side in (before, after))
    else:
        return None
    gone, come = _only_in(old, new), _only_in(new, old)
    if not gone and not come:
        return None
    return _with(intro[0], gone), _with(intro[1], come)


def _recode_lines(name: str, prose: Prose) -> list[Phrase]:
    """The entries of the long recodes that a variable's rule only names."""
    parts = t.parts_of(prose.habits.rule(name)) if name in prose.dataset.columns else []
    tables = (part.table for part in parts if isinstance(part, t.Recode))
    entries = (entry for table in tables if table in prose.habits.tables for entry in table)
    return [say(value(old), " → ", value(new.value)) for old, new in entries]


def _only_in(lines: list[Phrase], others: list[Phrase]) -> list[Phrase]:
    known = set(others)
    return [line for line in lines if line not in known]


def _with(intro: Phrase, lines: list[Phrase]) -> Phrase:
    if not intro:
        return stacked(lines)
    return say(intro, NEW_LINE, "Entries that differ:", bullets(lines)) if lines else intro
