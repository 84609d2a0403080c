"""The files that a benchmark's specs name, as written, and files that nearly have those names."""

import difflib
import functools
import posixpath
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from yamaa_docs.spec.load import Entry
from yamaa_docs.spec.references import dependencies, from_disk, top_level
from yamaa_docs.spec.yamlfile import mapping_in, texts_in
from yamaa_docs.support.files import normal

_CLOSE = 0.75


class Named(NamedTuple):
    """`outputs` are file names in lower case."""

    read: set[Path]
    outputs: set[str]


def named_by(entries: Iterable[Entry]) -> Named:
    """Found without the engine, which tells nothing of a spec that it refuses."""
    named = Named(set(), set())
    for entry in entries:
        for path, content in dependencies(entry.path, None, from_disk).items():
            inputs, outputs = _written_in(content or b"")
            folders = (path.parent, entry.path.parent)
            named.read.update([path], (normal(f / written) for f in folders for written in inputs))
            named.outputs.update(posixpath.basename(written).lower() for written in outputs)
    return named


def near_miss(name: str, candidates: Iterable[Path]) -> Path | None:
    """The file whose name is most like this one, if any is like it."""
    by_name = {path.name.lower(): path for path in candidates}
    close = difflib.get_close_matches(name.lower(), by_name, 1, _CLOSE)
    return by_name[close[0]] if close else None


@functools.lru_cache(maxsize=64)
def _written_in(content: bytes) -> tuple[list[str], list[str]]:
    fields = top_level(content)
    inputs = [path for given in mapping_in(fields.get("input")).values() for path in _paths(given)]
    return inputs, _paths(fields.get("output"))


def _paths(given: Any) -> list[str]:
    return texts_in([given.get("path"), given.get("report")] if isinstance(given, dict) else given)
