"""A trace as indented text, from one cell down to the input files."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from yamaa_docs.prose.phrase import lines, printable, text_of
from yamaa_docs.support.counting import counted
from yamaa_docs.support.problems import relative
from yamaa_docs.trace.observed import Built, Stored
from yamaa_docs.trace.steps import RESULT, Block, Cell, Slot, State, Step, filled

MOST_OPENED, MOST_NUMBERS, DEEPEST_INDENT = 3, 8, 24
_MARKS = {State.PLAIN: "", State.TAKEN: "✓ ", State.FAILED: "✗ "}


def outline(first: Cell, root: Path) -> Iterator[str]:
    """Each cell is opened once. Files are named from `root`."""
    opened, pending = set[Cell](), [(first, 0, first)]
    while pending:
        cell, depth, reader = pending.pop()
        indent, step = "  " * min(depth, DEEPEST_INDENT), cell.step
        place = _place(cell, root) * (_own(cell)[:2] != _own(reader)[:2])
        is_repeated = step is not None and _own(cell) in opened
        yield printable(f"{indent}{cell.label} = {cell.value}{place}{', as above' * is_repeated}")
        if step is None or is_repeated:
            continue
        opened.add(_own(cell))
        yield from (printable(f"{indent}  {text}") for text in _said(step, cell, root))
        used = (
            Cell(b.table, n, f)
            for b in step.used
            for n in b.numbers[:MOST_OPENED]
            for f in b.fields
        )
        chosen = (step.operands[one] for one in step.operands if not one.chooses)
        following = dict.fromkeys([*step.named, *chosen, *used])
        pending += ((one, depth + 1, cell) for one in reversed(following))


def _own(cell: Cell) -> Cell:
    """An input that a traced dataset makes is that dataset."""
    maker = cell.table.maker if isinstance(cell.table, Stored) else None
    return cell._replace(table=maker) if maker else cell


def _place(cell: Cell, root: Path) -> str:
    return f"  [{_name(_own(cell).table, root)}, record {cell.number}]"


def _name(table: object, root: Path) -> str:
    if isinstance(table, Stored):
        return table.maker.name if table.maker else relative(table.path, root)
    assert isinstance(table, Built)
    return table.name


def _said(step: Step, cell: Cell, root: Path) -> Iterator[str]:
    shown = [line for line in step.lines if line.state is not State.SKIPPED]
    is_copy = len(shown) == 1 and len(shown[0].words) == 1 and bool(step.named)
    for depth, state, words in () if is_copy else shown:
        for index, line in enumerate(lines(filled(words, partial(_with_value, step, cell)))):
            mark = " " * len(_MARKS[state]) if index else _MARKS[state]
            yield f"| {'  ' * depth}{mark}{line.indent}{text_of(line.parts)}"
    if unnamed := step.unnamed:
        yield f"| Also read: {', '.join(f'{one.label} ({one.value})' for one in unnamed)}."
    used = [(block.table, block.numbers) for block in step.used]
    seen = [block for block in step.seen if (block.table, block.numbers) not in used]
    for verb, blocks in () if is_copy else (("Looked at", seen), ("Took", step.used)):
        for one in blocks:
            is_cut = blocks is step.used and one.fields and len(one.numbers) > MOST_OPENED
            rest = f" The first {MOST_OPENED} follow." if is_cut else ""
            yield f"| {verb} {_records(one)} of {_name(one.table, root)}.{rest}"


def _with_value(step: Step, cell: Cell, slot: Slot) -> str:
    if slot.operand in step.operands:
        return f"{slot.text} ({step.operands[slot.operand].value})"
    return cell.value if slot is RESULT else slot.text


def _records(block: Block) -> str:
    numbers = block.numbers
    if len(numbers) > MOST_NUMBERS:
        return f"{counted(len(numbers), 'record')}, from {numbers[0]} to {numbers[-1]},"
    return f"record{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers))}"
