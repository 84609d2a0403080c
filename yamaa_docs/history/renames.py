"""Following a spec through a rename."""

from collections.abc import Callable, Iterable


def predecessor[T](
    domain: object, paired: T | None, gone: Iterable[T], domain_of: Callable[[T], object]
) -> T | None:
    """Git pairs files by likeness, and misses a move with edits, so the dataset's name decides."""
    if paired and domain_of(paired) == domain:
        return paired
    same = [old for old in gone if domain and domain_of(old) == domain]
    return same[0] if len(same) == 1 else None
