"""Aggregates: which records are reduced, and to what."""

from yamaa_docs.prose.clauses import STOPS, matching, sort_order
from yamaa_docs.prose.conventions import Convention
from yamaa_docs.prose.derivations import typed_field
from yamaa_docs.prose.expressions import REDUCERS, Vocabulary, term
from yamaa_docs.prose.phrase import Name, Phrase, all_of, bullets, number, paragraph, say
from yamaa_docs.prose.wording import Wording
from yamaa_docs.spec.analysis.names import Names, key_pairs
from yamaa_docs.spec.fields import Fields
from yamaa_docs.spec.parser import Apply, Ref, parse, walk

_QUANTILES = (
    "With the n non-missing values sorted as x, and 1 + (n - 1) × p split into a whole part j and "
    "a fraction f, a quantile is x[j] + f × (x[j + 1] - x[j]): R type 7, not the SAS default"
)
_NOTES = {
    "ONLY": f"Finding more than one record {STOPS}, even if their values are equal or missing",
    "GEOMEAN": f"A value of zero or less {STOPS}",
    **dict.fromkeys(("Q1", "Q3", "QUANTILE"), _QUANTILES),
    **dict.fromkeys(("STDDEV", "VARIANCE"), "A single value gives missing"),
}


def aggregate(op: Fields, w: Wording) -> Phrase:
    node = parse(op["expr"])
    reduced = Names(w.dataset, w.scope).reduced_by(dict(op.given))
    own = op.get("derivations", {})
    each = w.but(looking_at=reduced, own={name: given["type"] for name, given in own.items()})
    calls = [n for n in walk(node) if isinstance(n, Apply) and n.operator in REDUCERS]
    used = [call.operator for call in calls]
    if set(used) - {"ONLY"}:
        w.rely_on(Convention.SUMMARIES)
    summary = term(node, each, _vocabulary(op, calls, each))
    can_be_empty = "filter" in op or not (reduced is None or w.scope.in_template)
    is_bare = calls[:1] == [node]
    records, gets_result = _records(reduced, op, w, each)
    is_count = node == Apply("COUNT", (Ref(reduced, "*"),))
    values = (say(Name(name), ": ", typed_field(given, each)) for name, given in own.items())
    return paragraph(
        say("Count " if is_count else say(summary, " among " if is_bare else ", over "), records),
        say("Calculate for each of those records:", bullets(values)) if own else None,
        _joining(op, each) if "STR_JOIN" in used else None,
        *dict.fromkeys(_NOTES[name] for name in used if name in _NOTES),
        _when_empty(used) if can_be_empty else None,
        gets_result,
        "Records for which another branch applies count too"
        if w.in_branch and not reduced
        else None,
    )


def _vocabulary(op: Fields, calls: list[Apply], w: Wording) -> Vocabulary:
    words: Vocabulary = {}
    if "quantile" in op:
        words["QUANTILE"] = (f"the p = {number(op['quantile'])} quantile of ", "")
    if op.get("distinct"):
        words["COUNT"] = ("the number of different non-missing values of ", "")
    extremes = [call.operands[0] for call in calls if call.operator in ("MIN", "MAX")]
    types = set().union(*map(w.types.of_node, extremes))
    if types and types <= {"date", "datetime"}:
        words |= {"MIN": ("the earliest ", ""), "MAX": ("the latest ", "")}
    elif types == {"str"}:
        w.rely_on(Convention.TEXT)
        words |= {name: (REDUCERS[name][0], ", in text order,") for name in ("MIN", "MAX")}
    return words


def _records(
    reduced: str | None, op: Fields, w: Wording, each: Wording
) -> tuple[Phrase, str | None]:
    """The records that are reduced, and a note on which records receive the result."""
    if reduced is None:
        w.rely_on(Convention.GROUPS)
        grouping = all_of(map(w.variable, op.get("group_by", [])))
        note = "Every record of the group gets the result, whether or not it meets the condition"
        where = matching("", {}, op, w, each)
        return say(
            "this dataset's records in the same group of ", grouping, where
        ), note if where else None
    op.covered("group_by")
    records_of = say("the ", w.source(reduced), " records")
    if w.scope.in_template:
        return say(records_of, " of this record's group", matching(reduced, {}, op, w, each)), None
    w.rely_on(Convention.WHOLE_INPUT)
    given = w.dataset.inputs.get(reduced)
    key = key_pairs(op.get("key") or (given.key if given else []))
    note = "Records that this dataset leaves out count too" * _is_filtered(reduced, w)
    return say(records_of, matching(reduced, key, op, w, each)), note


def _is_filtered(source: str, w: Wording) -> bool:
    """Whether the dataset is built from only some of an input's records."""
    dataset = w.dataset
    if dataset.templates:
        return any(t.driver == source and t.filter for t in dataset.templates)
    return source == dataset.base and "filter" in dataset.fields


def _joining(op: Fields, w: Wording) -> Phrase:
    w.rely_on(Convention.AS_TEXT)
    return say(
        "Write the non-missing values as text, sorted by ",
        sort_order(op.parts("order_by"), w),
        ", with ",
        w.value(op["separator"]),
        " between them",
        ", leaving out a value that has already been written" if op.get("distinct") else None,
    )


def _when_empty(used: list[str]) -> str:
    surprise = ", not 0," if {"COUNT", "SUM"} & set(used) else ""
    return f"Missing{surprise} if there are no such records"
