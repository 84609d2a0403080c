"""Which files a spec's meaning depends on, found without the engine.

The same walk serves the working copy, old revisions, the cache and `mkdocs serve`. It may name a
file too many, never one too few.
"""

import functools
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from yamaa_docs.spec.code import Files, code_files, code_homes, text_hash
from yamaa_docs.spec.code import Reader as Reader
from yamaa_docs.spec.definition import digest_of, values_of
from yamaa_docs.spec.yamlfile import mapping_in, parse_yaml, texts_in
from yamaa_docs.support.files import normal, read_bytes
from yamaa_docs.support.problems import InputError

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


@functools.lru_cache(maxsize=512)
def top_level(content: bytes) -> dict[str, Any]:
    """A file's root fields, which are shared; or none if it is not a YAML mapping."""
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


def dependencies(
    entry: Path, project: Path | None, read: Reader, *, producers: bool = True, code: bool = True
) -> Files:
    """The content of each file behind the meaning of `entry`; None for one that is absent."""
    found: Files = {}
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
            pending += ((normal(folder / written),) * 2 for written in refs.producers if producers)
            for written in refs.dictionaries:
                found[normal(folder / written)] = read(normal(folder / written))
    if project:
        content = found[project] = read(project)
        for written in project_files(content or b""):
            found[normal(project.parent / written)] = read(normal(project.parent / written))
        for files in function_code(project, read).values() if code else ():
            found |= files
    return found


def producers_of(entry: Path) -> list[Path]:
    """The specs that `entry` names as making its inputs, those that they name, and so on."""
    found = [entry]
    for spec in found:
        for path, content in dependencies(spec, None, from_disk, producers=False).items():
            named = references_in(content or b"").producers
            paths = {normal(folder / n) for folder in (path.parent, spec.parent) for n in named}
            found += sorted(other for other in paths if other not in found and other.is_file())
    return found[1:]


def function_code(project: Path, read: Reader) -> dict[str, Files]:
    """For each of a project's functions, the files where its code was looked for."""
    _, functions, locks = _listed_in(read(project) or b"")
    locked = {(path := normal(project.parent / name)): read(path) for name in locks if functions}
    found = {}
    for path in (normal(project.parent / written) for written in functions):
        name, implementations = _implemented_by(read(path) or b"")
        found[name] = code_files(implementations, code_homes(project, path, locked), read)
    return found


def as_written(contents: Iterable[bytes | None]) -> str:
    """A digest of files that the engine may refuse: their fields, without comments or layout."""
    parsed = ((top_level(content), content) for content in contents if content is not None)
    return digest_of(sorted(digest_of(fields or text_hash(text)) for fields, text in parsed))


def project_files(content: bytes) -> list[str]:
    return [name for names in _listed_in(content) for name in names]


@functools.lru_cache(maxsize=256)
def _listed_in(project: bytes) -> tuple[list[str], list[str], list[str]]:
    """A project's codelist, function and lock files."""
    fields = top_level(project)
    locks = list(values_of(fields.get("environments"), "lock"))
    return texts_in(fields.get("codelists")), texts_in(fields.get("functions")), texts_in(locks)


@functools.lru_cache(maxsize=1024)
def _implemented_by(function: bytes) -> tuple[str, dict[str, object]]:
    fields = top_level(function)
    return str(fields.get("name")), mapping_in(fields.get("implementations"))
