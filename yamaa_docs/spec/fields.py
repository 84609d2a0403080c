"""Nothing unsaid: every field of a spec is worded, exempt, or shown as written with a warning."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

# The fields that no sheet states, and why. `tests/prose/test_coverage.py` holds this list to the
# engine's schema.
EXEMPT = {
    "yamaa": "The language version changes no data.",
    "type": "At the root it only marks the file as a spec.",
    "parent": "Consumed by the engine; the sheets state the composed result.",
    "include": "Consumed by the engine; the sheets state the composed result.",
    "clear": "Consumed by the engine; the sheets state the composed result.",
    "copy": "The engine expands it into ordinary variables, each of which is stated.",
    "windows": "The engine inlines a named window; each rule states it in full.",
    "relative_to": "The engine has already applied it to the path.",
}
# Fields that the engine accepts but ignores in some places. Stating them there would be false.
WITHOUT_EFFECT = {
    "absent": "On a value of the current record, a variable or a lookup: only a join can miss.",
    "order_by, keep": "On a value of a single current record or a lookup: nothing to choose from.",
    "missing": "On a flag that cannot be unknown, or a text template with no variable.",
    "group_by": "On a summary over an input: its key alone forms the groups.",
}


class NoWordsError(Exception):
    """A value that this release does not know, perhaps from a newer engine."""


class Fields:
    """A mapping that remembers which of its fields have been put into words."""

    def __init__(self, given: Mapping[str, Any]) -> None:
        self.given = given
        self._read: set[str] = set()
        self._parts: list[Fields] = []

    def __contains__(self, name: str) -> bool:
        return name in self.given

    def __getitem__(self, name: str) -> Any:
        if name not in self.given:
            raise NoWordsError(name)
        return self.get(name)

    def get(self, name: str, default: Any = None) -> Any:
        self._read.add(name)
        return self.given.get(name, default)

    def covered(self, *names: str) -> None:
        """Mark fields that are stated elsewhere, or that have no effect here."""
        self._read.update(names)

    def choice[T](self, name: str, words: Mapping[Any, T], default: Any = None) -> T:
        return chosen(self.get(name, default), words)

    def remark[T](self, name: str, words: Mapping[Any, T], default: Any = None) -> T | None:
        """A choice that nothing else depends on. An unknown one stays unread."""
        if self.given.get(name, default) not in words:
            return None
        return self.choice(name, words, default)

    def part(self, name: str) -> "Fields":
        return self.within(self.get(name, {}))

    def parts(self, name: str) -> list["Fields"]:
        return [self.within(item) for item in self.get(name, [])]

    def within(self, given: Mapping[str, Any]) -> "Fields":
        self._parts.append(Fields(given))
        return self._parts[-1]

    def unread(self) -> Iterator[str]:
        """Each field that nothing has worded, as written."""
        for name, value in self.given.items():
            if name not in self._read:
                yield as_written({name: value})
        for part in self._parts:
            yield from part.unread()


def chosen[T](written: Any, words: Mapping[Any, T]) -> T:
    if written not in words:
        raise NoWordsError(written)
    return words[written]


def as_written(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
