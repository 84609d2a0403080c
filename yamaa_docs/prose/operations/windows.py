"""Operations that look along a sorted group of records."""

from yamaa_docs.prose.clauses import STOPS, sort_order
from yamaa_docs.prose.conditions import condition
from yamaa_docs.prose.conventions import Convention
from yamaa_docs.prose.phrase import Phrase, Words, all_of, paragraph, say
from yamaa_docs.prose.wording import Wording
from yamaa_docs.spec.analysis.scopes import Stage
from yamaa_docs.spec.fields import Fields
from yamaa_docs.support.counting import counted

_TIES = {
    "competition": "Tied records share a rank, and the following ranks are skipped (1, 1, 3)",
    "dense": "Tied records share a rank, and no rank is skipped (1, 1, 2)",
}


def row_number(op: Fields, w: Wording) -> Phrase:
    first, frame, last = _window(op.part("window"), w)
    return paragraph(first, say("Number the records 1, 2, 3, … ", frame), last)


def rank(op: Fields, w: Wording) -> Phrase:
    first, frame, last = _window(op.part("window"), w)
    return paragraph(
        first, say("Rank the records from 1 ", frame), op.choice("method", _TIES), last
    )


def row_value(op: Fields, w: Wording) -> Phrase:
    first, frame, last = _window(op.part("window"), w)
    steps, is_back = abs(op["offset"]), op["offset"] < 0
    if steps == 1:
        which = "the previous record" if is_back else "the next record"
    else:
        which = f"the record {counted(steps, 'place')} {'earlier' if is_back else 'later'}"
    return paragraph(
        first,
        say(w.variable(op["source"]), f" of {which} ", frame),
        "Missing if there is no such record or its value is missing",
        last,
    )


def locf(op: Fields, w: Wording) -> Phrase:
    first, frame, last = _window(op.part("window"), w)
    source = w.variable(op["source"])
    earlier = say("the last non-missing ", source, " on an earlier record ", frame)
    carried = {True: say(source, ", or if it is missing, ", earlier), False: earlier}
    return paragraph(first, op.choice("include_current", carried), "Missing if there is none", last)


def baseline_flag(op: Fields, w: Wording) -> Phrase:
    window = op.part("window")
    date, reference = w.variable(op["date"]), w.variable(op["reference"])
    first, frame, last = _window(window, w)
    w.rely_on(Convention.UNKNOWN)
    return paragraph(
        first,
        say(
            w.value("Y"),
            " on the last record ",
            frame,
            None if "order_by" in window else say(", sorted by ", date),
            ", among those where ",
            w.variable(op["source"]),
            " is not missing and ",
            say(date, op.choice("inclusive", {True: " ≤ ", False: " < "}), reference),
        ),
        "Missing on every other record",
        f"A tie for last {STOPS}"
        + " if this branch applies to a record of its group" * w.in_branch,
        last,
    )


def _window(window: Fields, w: Wording) -> tuple[Words, Phrase, Words]:
    """What is said before the rule, its grouping and order as a clause, and what is said after."""
    grouping = all_of(map(w.variable, window.get("group_by", [])))
    if grouping:
        w.rely_on(Convention.GROUPS)
    frame = say("within each ", grouping) if grouping else say("in a single group")
    if "order_by" in window:
        frame = say(frame, ", sorted by ", sort_order(window.parts("order_by"), w))
    chosen = None
    if "filter" in window:
        where = say("Use only the records where ", condition(window["filter"], w))
        chosen = paragraph(where, "The others get missing")
    return chosen, frame, _whose_records(w)


def _whose_records(w: Wording) -> Phrase | str | None:
    if w.lookup and w.lookup.paired_with:
        return "This covers all the pairs that pass the filter"
    if w.lookup:
        return say("This covers all ", w.source(w.lookup.dataset), " records, before the filter")
    notes = []
    if w.scope.stage == Stage.BEFORE_FILTER:
        notes.append("Each template is taken by itself, before its condition is tested.")
    elif w.scope.in_template:
        notes.append("Each template is taken by itself, with only the records that it includes.")
    elif len(w.dataset.templates) > 1:
        notes.append("The records of all templates are taken together.")
    if w.in_branch:
        notes.append("Records for which another branch applies are counted too.")
    return " ".join(notes)
