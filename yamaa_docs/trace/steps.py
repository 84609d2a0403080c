"""A trace, as cells that each have one step; and the plan from which a step is read off."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple, Protocol

from yamaa_docs.prose.phrase import Inline, Items, Name, Phrase, headed, is_one_line, say


class Table(Protocol):
    """An input or a dataset. Records are numbered from 1."""

    name: str

    def label(self, field: str) -> str: ...
    def value(self, number: int, field: str) -> str: ...
    def step(self, number: int, field: str) -> "Step | None": ...


class Cell(NamedTuple):
    table: Table
    number: int
    field: str

    @property
    def label(self) -> str:
        return self.table.label(self.field)

    @property
    def value(self) -> str:
        """As the rules write it: text in quotation marks, or the word missing."""
        return self.table.value(self.number, self.field)

    @property
    def step(self) -> "Step | None":
        """A cell of an input file has none."""
        return self.table.step(self.number, self.field)


class Block(NamedTuple):
    """Some fields of some records."""

    table: Table
    numbers: tuple[int, ...] | range
    fields: tuple[str, ...]


class Reach(NamedTuple):
    """The records whose values were `used`, and those that were `seen` to choose among them."""

    used: tuple[Block, ...] = ()
    seen: tuple[Block, ...] = ()


@dataclass(eq=False)
class Operand:
    """One mention of a name. Both functions take the number of the record being derived."""

    locate: Callable[[int], Cell]
    around: Callable[[int], Reach] | None = None
    # The plan of a step within the rule, and its name if the spec gives it one.
    inner: "Part | None" = None
    name: str = ""
    # Whether it only helps to choose records.
    chooses: bool = False


@dataclass(frozen=True, slots=True)
class Slot(Name):
    """A name that is followed by its value. With no operand, it stands for the step's result."""

    operand: Operand | None = None


RESULT = Slot("")


class State(StrEnum):
    PLAIN = "plain"
    TAKEN = "taken"
    FAILED = "failed"
    # The run did not look at it.
    SKIPPED = "skipped"


class Line(NamedTuple):
    depth: int
    state: State
    words: Phrase


@dataclass
class Step:
    """A slot whose operand is not among `operands` was not evaluated on this record."""

    lines: list[Line] = field(default_factory=list)
    operands: dict[Operand, Cell] = field(default_factory=dict)
    used: list[Block] = field(default_factory=list)
    seen: list[Block] = field(default_factory=list)

    @property
    def named(self) -> list[Cell]:
        """The operands that the lines show, in their order."""
        slots = (slot.operand for line in self.lines for slot in slots_in(line.words))
        return list(dict.fromkeys(self.operands[one] for one in slots if one in self.operands))

    @property
    def unnamed(self) -> list[Cell]:
        """The rest, such as the key of "the subject's record"."""
        named = self.named
        return [cell for cell in dict.fromkeys(self.operands.values()) if cell not in named]


def slots_in(words: Phrase) -> Iterator[Slot]:
    for part in words:
        if isinstance(part, Slot):
            yield part
        elif isinstance(part, Items):
            yield from (slot for item in part.items for slot in slots_in(item))


def filled(words: Phrase, fill: Callable[[Slot], Inline]) -> Phrase:
    return tuple(
        Items(tuple(filled(item, fill) for item in part.items), part.is_ladder)
        if isinstance(part, Items)
        else fill(part)
        if isinstance(part, Slot)
        else part
        for part in words
    )


@dataclass(eq=False)
class Part:
    """A piece of a rule. `choice` gives the index of the arm that a record took.

    If it `is_ladder`, the arms before that one were tried and failed.
    """

    words: Phrase = ()
    operands: list[Operand] = field(default_factory=list)
    reach: Callable[[int], Reach] | None = None
    arms: "list[Arm]" = field(default_factory=list)
    choice: Callable[[int], int] | None = None
    is_ladder: bool = True


@dataclass(eq=False)
class Arm:
    """`case` has words if an example should take this arm, and `facts` tell it from all others.

    One that `is_quiet` is shown only when it is taken. One that `is_shared` is the same case in
    any rule.
    """

    test: Part
    result: Part
    case: Phrase = ()
    facts: object = None
    is_quiet: bool = False
    is_shared: bool = False


def step_of(parts: list[Part], number: int) -> Step:
    step = Step()

    def read(part: Part) -> None:
        step.operands |= {operand: operand.locate(number) for operand in part.operands}
        for reach in filter(None, [part.reach, *(operand.around for operand in part.operands)]):
            used, seen = reach(number)
            step.used += (block for block in used if block.numbers and block not in step.used)
            step.seen += (block for block in seen if block.numbers and block not in step.seen)

    def below(part: Part, depth: int, is_reached: bool) -> None:
        taken = part.choice(number) if part.choice and is_reached else -1
        for index, arm in enumerate(part.arms):
            test, result = arm.test, arm.result
            state = State.FAILED if part.is_ladder and index < taken else State.SKIPPED
            state = State.TAKEN if index == taken else state
            if state is not State.SKIPPED:
                read(test)
            if state is State.TAKEN:
                read(result)
            if state is State.TAKEN or not arm.is_quiet:
                step.lines.append(Line(depth, state, _arm_words(test, result)))
                below(result, depth + 1, state is State.TAKEN)

    for part in parts:
        read(part)
        step.lines += [Line(0, State.PLAIN, part.words)] if part.words else []
        below(part, 0, True)
    return step


def _arm_words(test: Part, result: Part) -> Phrase:
    if test.words and (result.words or result.arms):
        return headed(say(test.words, "then" * (not is_one_line(test.words))), result.words)
    return test.words or result.words
