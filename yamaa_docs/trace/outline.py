"""A trace as indented text, from one cell down to the input files."""

from collections.abc import Iterator
from pathlib import Path

from yamaa_docs.prose.phrase import Items, Part, Phrase, lines, printable, text_of
from yamaa_docs.support.counting import counted
from yamaa_docs.support.problems import relative
from yamaa_docs.trace.observed import Built, Stored
from yamaa_docs.trace.steps import RESULT, Block, Cell, Slot, State, Step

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
        for index, line in enumerate(lines(_filled(words, step, cell))):
            mark = " " * len(_MARKS[state]) if index else _MARKS[state]
            yield f"| {'  ' * depth}{mark}{line.indent}{text_of(line.parts)}"
    if unnamed := step.unnamed:
        yield f"| This record has {', '.join(f'{one.label} ({one.value})' for one in unnamed)}."
    for verb, blocks in (("Looked at", step.seen), ("Used", step.used)):
        for block in blocks if not is_copy else ():
            yield f"| {verb} {_records(block)} of {_name(block.table, root)}."


def _filled(words: Phrase, step: Step, cell: Cell) -> Phrase:
    def fill(part: Part) -> Part:
        if isinstance(part, Items):
            return Items(tuple(_filled(item, step, cell) for item in part.items))
        if part is RESULT:
            return cell.value
        if isinstance(part, Slot) and part.operand in step.operands:
            return f"{part.text} ({step.operands[part.operand].value})"
        return part

    return tuple(map(fill, words))


def _records(block: Block) -> str:
    numbers = block.numbers
    if len(numbers) > MOST_NUMBERS:
        return f"{counted(len(numbers), 'record')}, from {numbers[0]} to {numbers[-1]},"
    return f"record{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers))}"
