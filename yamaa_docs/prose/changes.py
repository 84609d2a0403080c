"""Changes in plain language: what a thing said before, and what it says now."""

from collections.abc import Callable
from typing import NamedTuple

from yamaa_docs.diff import ADDED, CHANGED, REMOVED, Change, compare
from yamaa_docs.prose import records
from yamaa_docs.prose.checks import checks_of
from yamaa_docs.prose.derivations import TYPE_NAMES
from yamaa_docs.prose.fields import as_written
from yamaa_docs.prose.lookups import lookup_paragraph
from yamaa_docs.prose.metadata import (
    annotations,
    dataset_metadata,
    metadata_lines,
    where_clause,
)
from yamaa_docs.prose.phrase import (
    NEW_LINE,
    Exact,
    Name,
    Phrase,
    Words,
    bullets,
    is_one_line,
    joined,
    paragraph,
    plain,
    say,
    stacked,
    value,
)
from yamaa_docs.prose.variables import Prose, template_names
from yamaa_docs.spec.model import Column, Data

_TITLES = {
    "domain": "name",
    "records": "records",
    "columns": "variable order",
    "order_by": "sort order",
    "decimals": "output rounding",
    "output": "output file",
    "verifications": "checks",
    "metadata": "annotations",
    "written": "role",
    "yamaa": "language version",
}


class Described(NamedTuple):
    change: Change
    what: str
    aspect: str
    before: Phrase
    after: Phrase


def describe(before: Prose, after: Prose) -> list[Described]:
    described = []
    for change in compare(before.dataset, after.dataset):
        kind, _, name = change.subject.partition("/")
        old = () if change.kind == ADDED else _state(change, before)
        new = () if change.kind == REMOVED else _state(change, after)
        if change.kind == CHANGED:
            old, new = _differing_lines(change, before, after) or (old, new)
        what = name if kind == "variable" else f"{kind.title()} {name}".strip()
        aspect = _TITLES.get(change.aspect, change.aspect.removeprefix("submission."))
        described.append(Described(change, what, aspect.replace("_", " "), old, new))
    return described


def summary(described: list[Described]) -> Phrase:
    """All the changes as one list."""
    return (bullets(map(_item, described)),) if described else ()


def _item(one: Described) -> Phrase:
    heading = Name(one.what)
    if one.change.kind != CHANGED:
        return say(heading, f" {one.change.kind}: ", one.after or one.before)
    aspect = f", {one.aspect}" if one.aspect else None
    if one.before == one.after:
        return say(heading, aspect, ": written differently, and reads the same.")
    old, new = one.before or ("not set",), one.after or ("not set",)
    if is_one_line(old + new) and len(plain(old + new)) < 80 and one.aspect != "rule":
        return say(heading, aspect, ": ", old, " → ", new)
    return say(heading, aspect, ":", bullets([say("Before: ", old), say("After: ", new)]))


def _state(change: Change, prose: Prose) -> Phrase:
    kind, _, name = change.subject.partition("/")
    dataset = prose.dataset
    match kind:
        case "variable":
            return _variable(dataset.columns[name], change.aspect, prose)
        case "input":
            return records.input_words(dataset.inputs[name], prose)
        case "template":
            template = next(t for t in dataset.templates if t.id == name)
            built, when = records.template_words(template, prose)
            return paragraph(built, say("Include when: ", when))
        case "lookup":
            checks = _checks(change.subject, dataset.lookups[name].fields, prose)
            return stacked([lookup_paragraph(dataset.lookups[name], prose), checks])
        case "codelist":
            return stacked(_codelist_lines(dataset.codelists[name]))
        case "function":
            return stacked(_flat_lines(dataset.functions[name]))
        case "document":
            return value(dataset.documents[name])
    return _dataset(change.aspect, prose)


def _variable(column: Column, aspect: str, prose: Prose) -> Phrase:
    subject = f"variable/{column.name}"
    w = prose.at(subject)
    field = aspect.removeprefix("submission.")
    role = "working variable" if column.name in prose.dataset.working_columns else "output variable"
    states: dict[str, Callable[[], Words]] = {
        "": lambda: paragraph(
            joined([column.label, TYPE_NAMES[column.type], role], ", "), prose.own_rule(column.name)
        ),
        "rule": lambda: prose.own_rule(column.name),
        "label": lambda: column.label and value(column.label),
        "type": lambda: TYPE_NAMES[column.type],
        "written": lambda: role,
        "verifications": lambda: _checks(subject, column.fields, prose),
        "metadata": lambda: stacked(annotations(column.fields)),
        "submission.value_level": lambda: stacked(
            say(f"{entry['id']}, where ", where_clause(entry["where"], w), ": ")
            + joined([entry.get("label"), *metadata_lines(entry, w)], "; ")
            for entry in column.submission.get("value_level", [])
        ),
    }
    if aspect in states:
        return say(states[aspect]())
    if field not in column.submission:
        return say(as_written(column.fields[aspect])) if aspect in column.fields else ()
    given = column.submission[field]
    if isinstance(given, str | int) and field not in ("method", "comment"):
        return say({True: "Yes", False: "No"}[given] if isinstance(given, bool) else str(given))
    return stacked(metadata_lines({field: given}, w))


def _dataset(aspect: str, prose: Prose) -> Phrase:
    dataset = prose.dataset
    states: dict[str, Callable[[], Words]] = {
        "model": lambda: dataset.model,
        "keys": lambda: ", ".join(dataset.keys),
        "records": lambda: (
            say("Templates, in order: ", template_names(dataset.templates))
            if dataset.templates
            else records.one_record(prose)
        ),
        "columns": lambda: ", ".join(dataset.output["columns"]),
        "declarations": lambda: None,
        "order_by": lambda: records.record_order(prose),
        "decimals": lambda: records.output_rounding(prose),
        "output": lambda: records.output_file(prose),
        "verifications": lambda: _checks("field/verifications", dataset.fields, prose),
        "metadata": lambda: stacked(annotations(dataset.fields)),
    }
    if aspect in states:
        return say(states[aspect]())
    if aspect.startswith("submission."):
        title = aspect.removeprefix("submission.").replace("_", " ").capitalize()
        return dict(dataset_metadata(prose.at("field/submission"))).get(title, ())
    given = dataset.fields.get(aspect, "")
    return say(given if isinstance(given, str) else as_written(given))


def _checks(subject: str, holder: Data, prose: Prose) -> Phrase:
    checks = checks_of(subject, holder.get("verifications", []), prose)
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


def _differing_lines(change: Change, before: Prose, after: Prose) -> tuple[Phrase, Phrase] | None:
    """For a long table, only the entries that differ."""
    kind, _, name = change.subject.partition("/")
    if kind == "codelist":
        old, new = (_codelist_lines(p.dataset.codelists[name]) for p in (before, after))
        intro: list[Phrase] = [(), ()]
    elif kind in ("variable", "lookup") and change.aspect in ("rule", ""):
        intro = [_state(change, prose) for prose in (before, after)]
        old, new = (
            _recode_lines(words, p) for words, p in zip(intro, (before, after), strict=True)
        )
    else:
        return None
    gone, come = _only_in(old, new), _only_in(new, old)
    if not gone and not come:
        return None
    return _with(intro[0], gone), _with(intro[1], come)


def _recode_lines(words: Phrase, prose: Prose) -> list[Phrase]:
    text = plain(words)
    tables = (table for name, table in prose.ledger.recodes.items() if f"{name} (" in text)
    return [say(value(old), " → ", value(new)) for table in tables for old, new in table.items()]


def _only_in(lines: list[Phrase], others: list[Phrase]) -> list[Phrase]:
    known = set(others)
    return [line for line in lines if line not in known]


def _with(intro: Phrase, lines: list[Phrase]) -> Phrase:
    if not intro:
        return stacked(lines)
    return say(intro, NEW_LINE, "Entries that differ:", bullets(lines)) if lines else intro
