"""Plans for windows, and for summaries of the dataset's own records."""

import functools
from collections.abc import Callable

from yamaa_docs.prose.phrase import say
from yamaa_docs.spec.analysis.names import RECORDS
from yamaa_docs.spec.analysis.resolver import Read
from yamaa_docs.spec.analysis.scopes import Placed, Stage, scope_in
from yamaa_docs.spec.model import Data, Operation
from yamaa_docs.spec.parser import Ref
from yamaa_docs.trace.members import listed, skipping
from yamaa_docs.trace.planner import Place, operands_of, spelled
from yamaa_docs.trace.probes import AT, KIND, ROW
from yamaa_docs.trace.slotting import value_words
from yamaa_docs.trace.steps import Arm, Block, Part, Reach


def window(node: Operation, place: Place) -> Part:
    written, planner = {node.name: node.fields}, place.planner
    if not place.inside:
        return own_records(written, node.fields.get("window", {}), place, is_summary=False)
    # A lookup's window runs over all its records, which no copy can show one by one.
    reads = listed(planner.reads.resolver.in_(written, place.scope), place)
    slots = planner.slots((mention.ref for mention in place.mentions(written)), place)
    words = value_words(place.term(written), {}, planner.habits)
    return Part(words, operands_of(slots), lambda _: Reach(seen=planner.built.columns(reads)))


def own_records(written: Data, frame: Data, place: Place, is_summary: bool) -> Part:
    """A window, or a summary of the dataset's own records."""
    planner, built, everywhere = place.planner, place.planner.built, place.under("")
    mentions = [m for m in place.mentions(written) if m.ref.name.isidentifier()]
    reads = [Read(None, _field_of(mention.ref, place), mention.role) for mention in mentions]
    values = tuple(dict.fromkeys(read.name for read in reads if read.role.is_direct))
    deciding = tuple(dict.fromkeys(read.name for read in reads))
    group = [everywhere.ask(name).column for name in frame.get("group_by", [])]
    group += [KIND] * place.scope.in_template
    passes = everywhere.ask_if(frame["filter"], 1).column if "filter" in frame else AT
    donor = _donor(written, place)
    # Records that the template then leaves out count too, and they are in no output.
    is_early = place.scope.stage == Stage.BEFORE_FILTER
    further = listed(_stored_behind(written, place), place) if is_early else []

    @functools.cache
    def of_group(first: int) -> Reach:
        members = built.rows.like(first, group)
        passing = tuple(i + 1 for i in members if built.rows.column(passes)[i] is not None)
        seen = Block(built, tuple(index + 1 for index in members), deciding)
        used = Block(built, passing, values if is_summary else ())
        return Reach((used,), (seen, *built.columns(further)))

    def reach(number: int) -> Reach:
        whole = of_group(built.rows.like(number - 1, group)[0])
        if not is_summary and built.probe(number, passes) is None:
            return Reach()
        if donor is None:
            return whole
        numbers = tuple(index + 1 for index in built.rows.having([ROW], [donor(number)]))
        return whole._replace(used=(Block(built, numbers, values),))

    own = (m.ref for m in mentions if not (m.role.is_direct and (is_summary or donor)))
    words = say(value_words(place.term(written), {}, planner.habits), skipping(written))
    part = Part(words, operands_of(planner.slots(own, place), values), reach)
    if "filter" in frame and not is_summary:
        part.arms = [
            Arm(Part(("This record is not among those",)), Part(("missing",)), is_quiet=True)
        ]
        part.choice, part.is_ladder = lambda n: 0 if built.probe(n, passes) is None else -1, False
    return part


def _donor(written: Data, place: Place) -> Callable[[int], int | None] | None:
    """The record whose value a window takes."""
    ((name, fields),) = written.items()
    if name not in ("locf", "row_value"):
        return None
    offered = ROW
    if name == "locf":
        offered = place.under("").ask_if(f"{fields['source']} IS NOT NULL", ROW).name
    twin = {field: given for field, given in fields.items() if field != "missing"}
    return place.answer(place.ask({name: twin | {"source": offered}}, "int"))


def _field_of(ref: Ref, place: Place) -> str:
    """The field of the traced dataset that has a name's value on every record."""
    planner, name = place.planner, spelled(ref)
    if ref.dataset is None:
        planner.want(name)
        return name
    placed = [Placed({"value": name}, place.scope, tuple(filter(None, place.templates)))]
    if planner.dataset.templates and not place.scope.in_template:
        templates = planner.dataset.templates
        placed = [Placed({"value": name}, scope_in(one, Stage.LAST), (one,)) for one in templates]
    planner.variable(name, placed)
    return name


def _stored_behind(written: Data, place: Place) -> list[Read]:
    reads = place.planner.reads
    found = reads.resolver.in_(written, place.scope)
    for read in found:
        if read.input is None and read.name != RECORDS:
            found += (one for one in reads.of(read.name) if one not in found)
    return [read for read in found if read.input]
