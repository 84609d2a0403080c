"""A sheet with its changes marked in place, and a last column that names each row's change.

Both sides are worded by the same code, so their words differ only where their facts do.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable
from dataclasses import replace
from difflib import SequenceMatcher
from typing import NamedTuple

from yamaa_docs.book.sheet import Column, Placement, Role, Row, Sheet
from yamaa_docs.prose.phrase import Name, Phrase, plain, say
from yamaa_docs.prose.redline import redlined
from yamaa_docs.spec.subjects import Subject

CHANGE = Column("change", "Change")
ADDED, CHANGED, MOVED, REMOVED = "Added", "Changed", "Moved", "Removed"
# It shifts in every row below one that comes or goes.
_POSITION = "order"


class OldRow(NamedTuple):
    domain: str
    subject: Subject
    keys: tuple[str, ...]
    texts: dict[str, str]


class OldSheet(NamedTuple):
    """A sheet as plain data, which the cache can hold."""

    name: str
    purpose: str
    columns: list[tuple[str, str, str]]
    rows: list[OldRow]


def as_old(sheet: Sheet) -> OldSheet:
    rows = [
        OldRow(_domain(row), row.subject, (row.key, *row.other_keys), _texts(sheet, row))
        for row in sheet.rows
    ]
    return OldSheet(
        sheet.name, sheet.purpose, [(c.id, c.title, c.role.name) for c in sheet.columns], rows
    )


def emptied(old: OldSheet, placement: Placement = Placement.AFTER) -> Sheet:
    """What is left of a sheet that has lost all its rows."""
    return Sheet(old.name, old.purpose, _columns(old), placement)


def marked(
    sheet: Sheet,
    old: OldSheet | None,
    is_compared: Callable[[Row], bool] = lambda _: True,
    reruled: Collection[Subject] = (),
    removed_row: Callable[[OldRow], Row] = lambda old: Row(old.subject, old.keys[0], [], ()),
) -> Sheet:
    """`reruled` have a new rule, even if it reads as the old one did."""
    known = {column.id for column in sheet.columns}
    columns = [*sheet.columns, *(c for c in (_columns(old) if old else ()) if c.id not in known)]
    olds = old.rows if old else []
    pairs = _paired({n: row for n, row in enumerate(sheet.rows) if is_compared(row)}, olds)
    moved = _moved(pairs) if sheet.placement is Placement.MAIN else set()
    gone = _removed_after(pairs, olds, sheet)

    def removed(after: int) -> Iterable[Row]:
        for one in gone[after]:
            cells = [redlined(one.texts.get(column.id, ""), ()) for column in columns]
            yield replace(removed_row(one), cells=[*cells, say(Name(REMOVED))])

    rows = list(removed(-1))
    for number, row in enumerate(sheet.rows):
        own = sheet.cells(row)
        cells, change = [own.get(column.id, ()) for column in columns], ""
        if is_compared(row):
            before = olds[pairs[number]].texts if number in pairs else None
            cells, change = _compared(columns, cells, before, number in moved)
            change = change or (CHANGED if row.subject in reruled else "")
        rows += [replace(row, cells=[*cells, say(change and Name(change))]), *removed(number)]
    return replace(sheet, columns=[*columns, CHANGE], rows=rows)


def tally(sheet: Sheet) -> Counter[str]:
    """How many rows have each kind of change."""
    if CHANGE not in sheet.columns:
        return Counter()
    return Counter(filter(None, (plain(sheet.cells(row)[CHANGE.id]) for row in sheet.rows)))


def in_words(counts: Counter[str]) -> str:
    kinds = (ADDED, CHANGED, MOVED, REMOVED)
    return ", ".join(f"{counts[kind]} {kind.lower()}" for kind in kinds if counts[kind])


def _compared(
    columns: list[Column], cells: list[Phrase], before: dict[str, str] | None, has_moved: bool
) -> tuple[list[Phrase], str]:
    if before is None:
        return [redlined("", cell) for cell in cells], ADDED
    shown, differing = [], set()
    for column, cell in zip(columns, cells, strict=True):
        old = before.get(column.id, "")
        if old != plain(cell) and (has_moved or column.id != _POSITION):
            differing.add(column.id)
            cell = redlined(old, cell)
        shown.append(cell)
    return shown, CHANGED if differing - {_POSITION} else MOVED * has_moved


def _paired(rows: dict[int, Row], olds: list[OldRow]) -> dict[int, int]:
    """Each row's old self: by its key, by any key that it stands for, or as the one of its kind.

    A check with no ID is keyed by what it says, after a tilde, so an edit gives it a new key.
    """
    ways: list[Callable[[str, tuple[str, ...]], Iterable[Hashable]]] = [
        lambda domain, keys: [(domain, keys[0])],
        lambda domain, keys: [(domain, key) for key in keys],
        lambda domain, keys: [(domain, keys[0].rpartition("~")[0])] * ("~" in keys[0]),
        # These belong to the study, and are owned by whichever dataset uses them first.
        lambda _, keys: [k for k in keys if k.startswith(("codelist/", "source/", "dataset/conv"))],
    ]
    pairs: dict[int, int] = {}
    for way in ways:
        taken, free = set(pairs.values()), defaultdict[Hashable, list[int]](list)
        for number, old in enumerate(olds):
            for name in () if number in taken else way(old.domain, old.keys):
                free[name].append(number)
        for number, row in rows.items():
            names = () if number in pairs else way(_domain(row), (row.key, *row.other_keys))
            found = next((n for name in names for n in free[name] if n not in taken), None)
            if found is not None:
                pairs[number] = found
                taken.add(found)
    return dict(sorted(pairs.items()))


def _moved(pairs: dict[int, int]) -> set[int]:
    """The fewest rows whose moving explains the new order."""
    rows, places = list(pairs), list(pairs.values())
    blocks = SequenceMatcher(None, places, sorted(places), autojunk=False).get_matching_blocks()
    return set(rows).difference(*(rows[start : start + size] for start, _, size in blocks))


def _removed_after(
    pairs: dict[int, int], olds: list[OldRow], sheet: Sheet
) -> dict[int, list[OldRow]]:
    """By the row that each follows. In a joined sheet it stays among its own dataset's."""
    now, found, last = {old: row for row, old in pairs.items()}, defaultdict(list), -1
    starts = {_domain(row): n for n, row in reversed(list(enumerate(sheet.rows)))}
    for number, old in enumerate(olds):
        if sheet.is_joined and (number == 0 or olds[number - 1].domain != old.domain):
            last = starts.get(old.domain, len(sheet.rows)) - 1
        if number in now:
            last = now[number]
        else:
            found[last].append(old)
    return found


def _columns(old: OldSheet) -> list[Column]:
    return [Column(name, title, Role[role]) for name, title, role in old.columns]


def _texts(sheet: Sheet, row: Row) -> dict[str, str]:
    return {name: plain(cell) for name, cell in sheet.cells(row).items() if cell}


def _domain(row: Row) -> str:
    return row.owner.domain if row.owner else ""
