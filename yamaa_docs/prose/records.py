"""Where a dataset's records come from: its inputs, its base or templates, and their order."""

from typing import NamedTuple

from yamaa_docs.prose.clauses import STOPS, sort_order
from yamaa_docs.prose.conditions import condition
from yamaa_docs.prose.conventions import Convention
from yamaa_docs.prose.derivations import TYPE_NAMES, join_notes
from yamaa_docs.prose.phrase import Exact, Name, Phrase, all_of, paragraph, say, sentence
from yamaa_docs.prose.variables import Prose
from yamaa_docs.spec.analysis.scopes import Stage, scope_in
from yamaa_docs.spec.fields import Fields
from yamaa_docs.spec.model import Expression, Input, Operation, Template, expression
from yamaa_docs.spec.parser import Apply, Ref
from yamaa_docs.spec.subjects import Kind, Subject
from yamaa_docs.support.counting import counted

_ODM_XML = (
    "ODM XML, read as one record for each ItemData element. Its fields are the attributes of that "
    "element and of those that enclose it, such as SubjectKey, FormOID, ItemOID and Value; "
    "SourceOrdinal numbers the records from 1"
)


class TemplateWords(NamedTuple):
    built_from: Phrase
    include_when: Phrase


def keys(prose: Prose) -> Phrase:
    names = all_of(map(prose.at(Subject(Kind.FIELD, "keys")).variable, prose.dataset.keys))
    return paragraph(names, f"A missing key, or two records with the same keys, {STOPS}")


def one_record(prose: Prose) -> Phrase:
    dataset, w = prose.dataset, prose.at(Subject(Kind.FIELD, "filter"))
    key_names = all_of(map(w.variable, dataset.keys))
    if dataset.templates:
        count = len(dataset.templates)
        return paragraph(
            say("One record for each combination of ", key_names),
            "The template under Row construction builds them"
            if count == 1
            else f"The {count} templates under Row construction build them, one after another in "
            "the order listed",
        )
    base = w.source(dataset.base)
    test = dataset.fields.get("filter")
    kept = say("Keep only the ", base, " records where ", condition(test, w)) if test else None
    if not dataset.collapses:
        return paragraph(kept, say("One record for each ", "such " * bool(test), base, " record"))
    return paragraph(
        kept,
        say("Derive ", key_names, " on each ", base, " record, and make one record for each ")
        + say("different ", "combination" if len(dataset.keys) > 1 else "value"),
        say("If several ", base, " records are behind one record, a field that a rule names takes ")
        + say(f"its one non-missing value among them, and finding two different values {STOPS}, ")
        + say("unless the rule says which record to take"),
    )


def record_order(prose: Prose) -> Phrase:
    dataset, w = prose.dataset, prose.at(Subject(Kind.FIELD, "output"))
    if dataset.templates:
        built = say("as the templates build them")
    else:
        first = "as they first appear in " if dataset.collapses else "as in "
        built = say(first, w.source(dataset.base))
    if not dataset.output.get("order_by"):
        return sentence("Not sorted: records stay ", built)
    fields = Fields(dataset.output)
    fields.covered(*(name for name in dataset.output if name != "order_by"))
    terms = fields.parts("order_by")
    order = w.or_as_written(lambda: sort_order(terms, w), fields["order_by"])
    return w.whole(
        paragraph(order, say("This sort is the last step; until then records are ", built)), fields
    )


def output_file(prose: Prose) -> Phrase:
    output, w = Fields(prose.dataset.output), prose.at(Subject(Kind.FIELD, "output"))
    output.covered("columns", "order_by", "decimals")
    is_csv = output["path"].lower().endswith(".csv")
    if is_csv:
        w.rely_on(Convention.AS_TEXT)
    words = paragraph(
        Exact(output["path"]),
        "Values are written as text (see the conventions), and missing as an empty field"
        if is_csv
        else None,
        say("The run report is ", Exact(output["report"])) if "report" in output else None,
    )
    return w.whole(words, output)


def output_rounding(prose: Prose) -> Phrase:
    if "decimals" not in prose.dataset.output:
        return ("Numbers are not rounded on output.",)
    w = prose.at(Subject(Kind.FIELD, "output"))
    w.rely_on(Convention.ROUNDING)
    rounded = [w.variable(c.name) for c in prose.dataset.output_columns if c.type == "float"]
    places = counted(prose.dataset.output["decimals"], "decimal place")
    return paragraph(
        say(
            "Write ",
            all_of(rounded) or "any non-integer variable",
            f" with exactly {places}, whole values too",
        ),
        "This happens only in the file; the rules use unrounded values",
    )


def input_words(given: Input, prose: Prose) -> Phrase:
    fields, w = Fields(given.fields), prose.at(Subject(Kind.INPUT, given.name))
    w.rely_on(Convention.TEXT_FILES if given.format in ("csv", "xml") else Convention.STORED_TYPES)
    by_type: dict[str, list[Name]] = {}
    for name, kind in sorted(fields.get("types", {}).items()):
        if "schema" not in fields or name in prose.reads.fields_read[given.name]:
            by_type.setdefault(w.type_name(kind, TYPE_NAMES), []).append(Name(name))
    if "schema" not in fields and {"date", "datetime"} & set(by_type) and given.format == "csv":
        w.rely_on(Convention.DATE_TEXT)
    made_by = say(", made by the spec of ", Name(fields["schema"])) if "schema" in fields else None
    empty = {"missing": None, "present": "Empty text is a value, not missing"}
    if given.format != "csv":
        empty["missing"] = "Empty text is missing"
    words = paragraph(
        say(Exact(fields["path"]), made_by),
        _ODM_XML if given.format == "xml" else None,
        *(say(f"Read as {kind}: ", all_of(names)) for kind, names in by_type.items()),
        say("Join key: ", all_of(map(Name, fields["key"]))) if fields.get("key") else None,
        f"A join that finds no record {STOPS}, unless the rule says what to use"
        if fields.get("require_match")
        else None,
        say(
            "The added field ", Name(fields["ordinal"]), " numbers its records 1, 2, 3, … as stored"
        )
        if "ordinal" in fields
        else None,
        fields.remark("empty_string", empty, "missing"),
        f"Its text is encoded as {fields['encoding']}" if "encoding" in fields else None,
        "The file begins with a byte-order mark" if fields.get("byte_order_mark") else None,
    )
    fields.covered("key")
    return w.whole(words, fields)


def template_words(template: Template, prose: Prose) -> TemplateWords:
    fields = Fields(template.fields)
    fields.covered("id", "dataset", "derivations", "group_by", "filter")
    w = prose.at(Subject(Kind.TEMPLATE, template.id), scope_in(template))
    driver = say("lookup " * (template.driver in prose.dataset.lookups), w.source(template.driver))
    if template.group_by:
        w.rely_on(Convention.GROUPS)
        grouping = all_of(map(w.variable, template.group_by))
        built = say("One record for each group of ", driver, " records with the same ", grouping)
        built = sentence(built, ", in order of first appearance")
    else:
        built = sentence("One record for each record of ", driver, ", in its order")
    if not template.filter:
        return TemplateWords(w.whole(built, fields), ("Always.",))
    test = paragraph(
        condition(template.filter, w),
        *join_notes(w),
        "Tested on the record that the whole group gives" if template.group_by else None,
        _derived_first(template, prose),
    )
    return TemplateWords(w.whole(built, fields), test)


def _derived_first(template: Template, prose: Prose) -> Phrase | None:
    """What precedes the filter, and does more than copy a field or set a constant."""
    w, stages = prose.at(Subject(Kind.TEMPLATE, template.id)), prose.reads.stages
    early = [
        w.variable(name)
        for name, column in prose.dataset.columns.items()
        if stages.scope(name, template).stage == Stage.BEFORE_FILTER
        for written in [stages.derivation(name, template)["value"]]
        if not _is_plain(expression(written), template) or w.types.of(written) - {column.type}
    ]
    if not early:
        return None
    w.rely_on(Convention.DROPPED_RECORDS)
    return say("Derived before this is tested: ", all_of(early))


def _is_plain(node: Expression, template: Template) -> bool:
    if isinstance(node, Ref):
        return node.dataset in (None, template.driver)
    return not isinstance(node, Operation | Apply)
