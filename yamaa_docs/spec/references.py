"""Which files a spec's meaning depends on, found without the engine.

The same walk serves the working copy, old revisions, the cache and `mkdocs serve`. It may name a
file too many, never one too few.
"""

import functools
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from yamaa_docs.spec.definition import values_of
from yamaa_docs.spec.yamlfile import mapping_in, parse_yaml, texts_in
from yamaa_docs.support.files import normal, read_bytes
from yamaa_docs.support.problems import InputError

type Reader = Callable[[Path], bytes | None]

# Most specs refer to nothing, and need not be parsed to show it. An inline dictionary opens with
# a brace or with a `key:` on the next line.
_MAY_REFER = re.compile(
    rb"""(?:parent|include|schema)["']?\s*:|dict["']?\s*:(?!\s*\{|[ \t]*\r?\n[^\n#]+:\s)"""
)


class References(NamedTuple):
    layers: tuple[str, ...] = ()
    producers: tuple[str, ...] = ()
    dictionaries: tuple[str, ...] = ()


def from_disk(path: Path) -> bytes | None:
    try:
        return read_bytes(path)
    except InputError:
        return None


def top_level(content: bytes) -> dict[str, Any]:
    """A file's root fields, or none if it is not a YAML mapping."""
    try:
        return mapping_in(parse_yaml(content, Path()))
    except InputError:
        return {}


@functools.lru_cache(maxsize=4096)
def references_in(content: bytes) -> References:
    if not _MAY_REFER.search(content):
        return References()
    fields = top_level(content)
    return References(
        (*texts_in(fields.get("parent")), *texts_in(fields.get("include"))),
        tuple(texts_in(list(values_of(fields.get("input"), "schema")))),
        tuple(texts_in(list(values_of(fields, "dict")))),
    )


def dependencies(entry: Path, project: Path | None, read: Reader) -> dict[Path, bytes | None]:
    """The content of each file that resolving `entry` reads; None for one that is absent."""
    found: dict[Path, bytes | None] = {}
    pending, seen = [(entry, entry)], set()
    while pending:
        step = path, owner = pending.pop()
        if step in seen:
            continue
        seen.add(step)
        content = found[path] = found.get(path) or read(path)
        refs = references_in(content or b"")
        pending += ((normal(path.parent / written), owner) for written in refs.layers)
        # `relative_to` lets a path start from the entry instead of the declaring file.
        for folder in dict.fromkeys((path.parent, owner.parent)):
            pending += ((normal(folder / written),) * 2 for written in refs.producers)
            for written in refs.dictionaries:
                found[normal(folder / written)] = read(normal(folder / written))
    if project:
        content = found[project] = read(project)
        for written in project_files(content or b""):
            found[normal(project.parent / written)] = read(normal(project.parent / written))
    return found


@functools.lru_cache(maxsize=256)
def project_files(content: bytes) -> list[str]:
    fields = top_level(content)
    locks = list(values_of(fields.get("environments"), "lock"))
    return texts_in(fields.get("codelists")) + texts_in(fields.get("functions")) + texts_in(locks)
