"""Breadth-first walks through a graph, part of which is walked through but never listed."""

from collections.abc import Callable, Iterable


class Walk[T]:
    """A hidden item's answer is put together from the next ones', so a long run is walked once."""

    def __init__(self, step: Callable[[T], Iterable[T]], is_hidden: Callable[[T], bool]) -> None:
        self.step, self.is_hidden = step, is_hidden
        self._known: dict[T, dict[T, int]] = {}

    def beyond(self, start: T) -> list[T]:
        """All that it leads to and is not hidden, nearest first."""
        found = self._distances(start) if self.is_hidden(start) else self._walked(start)
        return [one for one in found if one != start]

    def onward(self, starts: Iterable[T]) -> dict[T, int]:
        """These and all that they lead to, nearest first, with the steps from one before them."""
        pairs = (pair for start in starts for pair in self._distances(start).items())
        found: dict[T, int] = {}
        for one, distance in sorted(pairs, key=lambda pair: pair[1]):
            found.setdefault(one, distance + 1)
        return found

    def _distances(self, start: T) -> dict[T, int]:
        # A run may be longer than Python can recurse.
        pending, opened = [start], set[T]()
        while pending:
            one = pending.pop()
            if one in self._known:
                continue
            if not self.is_hidden(one):
                self._known[one] = self._walked(one)
            elif not (lacking := [other for other in self.step(one) if other not in self._known]):
                self._known[one] = self.onward(self.step(one))
            elif one in opened:  # It leads back to itself.
                self._known[one] = self._walked(one)
            else:
                opened.add(one)
                pending += (one, *lacking)
        return self._known[start]

    def _walked(self, start: T) -> dict[T, int]:
        reached, distances = [start], {start: 0}
        for one in reached:
            for other in self.step(one):
                if other not in distances:
                    distances[other] = distances[one] + 1
                    reached.append(other)
        return {one: steps for one, steps in distances.items() if not self.is_hidden(one)}
