"""Where a dataset's records come from: its inputs, its base or templates, and their order."""

from typing import NamedTuple

from yamaa_docs.prose.clauses import searched, sort_order
from yamaa_docs.prose.conditions import condition
from yamaa_docs.prose.conventions import Convention
from yamaa_docs.prose.expressions import TYPE_NAMES
from yamaa_docs.prose.phrase import Exact, Name, Phrase, all_of, paragraph, say, sentence
from yamaa_docs.prose.wording import Hold, Wording
from yamaa_docs.simplify import terms as t
from yamaa_docs.spec.analysis.reads import reads_of
from yamaa_docs.spec.fields import Fields
from yamaa_docs.spec.model import Input, Template
from yamaa_docs.support.counting import counted


class TemplateWords(NamedTuple):
    built_from: Phrase
    include_when: Phrase


def keys(w: Wording) -> Phrase:
    return all_of(map(w.variable, w.dataset.keys))


def one_record(w: Wording) -> Phrase:
    dataset = w.dataset
    if len(dataset.templates) > 1:
        count = len(dataset.templates)
        return sentence(f"One of {count} kinds, built in the order listed under Row construction")
    template = next(iter(dataset.templates), None)
    records = w.habits.simplified.records(template)

    def words() -> Phrase:
        where = say(" where ", condition(records.test, w)) if records.test else None
        if template or not dataset.merges:
            return sentence(
                _supplied(records.supply, records.group, w),
                "," * bool(where and (records.group or records.supply.pairing)),
                where,
            )
        w.rely_on(Convention.MERGED)
        base = w.source(dataset.base)
        varying = [key for key in dataset.keys if not isinstance(w.habits.rule(key), t.Const)]
        names = all_of(map(w.variable, varying or dataset.keys))
        return sentence(
            "One for each distinct ", names, " derived from the ", base, " records", where
        )

    return w.cell(words, *filter(None, [records.test]))


def _supplied(supply: t.Search, group: tuple[t.Term, ...], w: Wording) -> Phrase:
    clause = searched(supply, w)
    if not group:
        return clause._replace(whose="One for each").one()
    w.rely_on(Convention.GROUPS)
    with w.about(*supply.records, bare=len(supply.records) == 1):
        grouping = all_of(w.noun(one, Hold.ATOM) for one in group)
    records = clause._replace(whose="One for each group of", among=say(" with the same ", grouping))
    among = say(", among those", clause.narrowing) if clause.narrowing else ()
    return records._replace(narrowing=among).all()


def template_words(template: Template, w: Wording) -> TemplateWords:
    fields = Fields(template.fields)
    fields.covered("id", "dataset", "derivations", "group_by", "filter")
    supply, group, test = w.habits.simplified.records(template)
    built = w.cell(lambda: sentence(_supplied(supply, group, w)), supply, *group)
    when = w.cell(lambda: sentence(condition(test, w)), test) if test else ("Always.",)
    return TemplateWords(w.whole(built, fields), when)


def record_order(w: Wording) -> Phrase:
    dataset, order = w.dataset, w.habits.simplified.order
    drivers = {template.driver for template in dataset.templates} or {dataset.base}
    lookup = dataset.lookups.get(min(drivers))
    sources = (lookup.dataset, lookup.paired_with) if lookup else drivers
    is_grouped = dataset.merges or any(template.group_by for template in dataset.templates)
    if len(dataset.templates) > 1:
        built = say("by template, each in the order of its input")
    else:
        built = say("in the order of ", all_of(map(w.source, filter(None, sources))))
    built = say(built, ", by first appearance" * is_grouped)
    rest = map(w.unworded, w.habits.simplified.unread_in_order)
    if not order:
        return paragraph(say("Not sorted: records are built ", built), *rest)
    before = say("Before this last step, records are ", built)
    return w.cell(lambda: paragraph(sort_order(order, w), before, *rest), *order)


def output_file(w: Wording) -> Phrase:
    output = Fields(w.dataset.output)
    output.covered("columns", "order_by", "decimals")
    is_csv = output["path"].lower().endswith(".csv")
    if is_csv:
        w.rely_on(Convention.AS_TEXT)
    words = paragraph(
        Exact(output["path"]),
        "Values are written as text, and missing as an empty field" if is_csv else None,
        say("The run report is ", Exact(output["report"])) if "report" in output else None,
    )
    return w.whole(words, output)


def output_rounding(w: Wording) -> Phrase:
    if "decimals" not in w.dataset.output:
        return ("Numbers are not rounded on output.",)
    w.rely_on(Convention.ROUNDING)
    rounded = [w.variable(c.name) for c in w.dataset.output_columns if c.type == "float"]
    places = counted(w.dataset.output["decimals"], "decimal")
    which = all_of(rounded) or "any non-integer variable"
    return paragraph(
        say("Write ", which, f" with exactly {places}, whole values too, halves away from zero"),
        "This happens only in the file; the rules use unrounded values",
    )


def input_words(given: Input, w: Wording) -> Phrase:
    fields, read = Fields(given.fields), reads_of(w.dataset).fields_read[given.name]
    w.rely_on(Convention.TEXT_FILES if given.format in ("csv", "xml") else Convention.STORED_TYPES)
    w.rely_on(*[Convention.ODM_XML] * (given.format == "xml"))
    by_type: dict[str, list[Name]] = {}
    for name, kind in sorted(fields.get("types", {}).items()):
        if "schema" not in fields or name in read:
            by_type.setdefault(w.type_name(kind, TYPE_NAMES), []).append(Name(name))
    if "schema" not in fields and {"date", "datetime"} & set(by_type) and given.format == "csv":
        w.rely_on(Convention.DATE_TEXT)
    made_by = say(", made by the spec of ", Name(fields["schema"])) if "schema" in fields else None
    empty = {"missing": None, "present": "Empty text is a value, not missing"}
    if given.format != "csv":
        empty["missing"] = "Empty text is missing"
    ordinal = fields.get("ordinal")
    words = paragraph(
        say(Exact(fields["path"]), made_by),
        "ODM XML" if given.format == "xml" else None,
        *(say(f"Read as {kind}: ", all_of(names)) for kind, names in by_type.items()),
        say("Join key: ", all_of(map(Name, fields["key"]))) if fields.get("key") else None,
        ordinal
        and say("The added field ", Name(ordinal), " numbers its records 1, 2, 3, … as stored"),
        fields.remark("empty_string", empty, "missing"),
        f"Its text is encoded as {fields['encoding']}" if "encoding" in fields else None,
        "The file begins with a byte-order mark" if fields.get("byte_order_mark") else None,
    )
    # Checks says where a join must find a record.
    fields.covered("key", "require_match")
    return w.whole(words, fields)
