"""Loading many specs at once, with as little of the engine's time as will do."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from yamaa_docs.options import Options
from yamaa_docs.spec import engine
from yamaa_docs.spec.footing import footing
from yamaa_docs.spec.load import Entry, Loaded, load_contained, load_unchecked, problems_among
from yamaa_docs.spec.references import from_disk
from yamaa_docs.support.cache import key_of
from yamaa_docs.support.faults import Fault, contained
from yamaa_docs.support.problems import Problem
from yamaa_docs.support.workers import run_all


class Loads(NamedTuple):
    """`keys` outlast an edit to a producer's rules. `of_project` is None if it was not checked."""

    loaded: dict[Entry, Loaded]
    keys: dict[Entry, str]
    of_project: list[Problem] | None = None


def load_all(
    keys: dict[Entry, str], options: Options, label: str, project: Path | None = None
) -> Loads:
    """`keys` are the entries' content keys. Give their `project` if its check is needed anyway."""
    store, read = options.store, functools.cache(from_disk)
    lean = {entry: _lean_key(entry, read) for entry in keys}
    found = {entry: store.get(lean[entry], Loaded) for entry in keys}
    reused = {entry for entry, loaded in found.items() if loaded}
    found |= {entry: store.get(keys[entry], Loaded) for entry in keys if entry not in reused}
    missed, of_project = [entry for entry in keys if not found[entry]], None
    if project and 2 * len(missed) > len(keys):
        of_project, vouched = _with_project(project, missed, options, label)
        for entry, loaded in vouched.items():
            found[entry] = loaded
            store.put(keys[entry], loaded)

    def load(entries: list[Entry]) -> None:
        jobs = [functools.partial(load_contained, entry, store, keys[entry]) for entry in entries]
        found.update(zip(entries, run_all(jobs, options.jobs, label), strict=True))

    load([entry for entry in missed if not found[entry]])
    sound = _sound(found)
    load([entry for entry in keys if entry in reused and entry not in sound])
    for entry in sound - reused:
        store.put(lean[entry], found[entry])
    return Loads(found, keys | {entry: lean[entry] for entry in sound}, of_project)


def _lean_key(entry: Entry, read: Callable[[Path], bytes | None]) -> str:
    files = footing(entry.path, entry.project, read).items()
    return key_of("lean", entry, [(str(path), own, path.is_symlink()) for path, own in files])


def _sound(found: dict[Entry, Loaded]) -> set[Entry]:
    """Those that are accepted, as are all the specs that feed them, and those in turn."""
    sound = {entry for entry, loaded in found.items() if loaded.definition}
    while True:
        known = {(entry.path, entry.project) for entry in sound}
        fed = {
            entry
            for entry in sound
            if all(
                (p, entry.project) in known for p in found[entry].files("producer_schema").values()
            )
        }
        if fed == sound:
            return sound
        sound = fed


def _with_project(
    project: Path, entries: list[Entry], options: Options, label: str
) -> tuple[list[Problem], dict[Entry, Loaded]]:
    """A project's check covers its members', so where it finds nothing they need only resolving."""
    works: list[Callable[[], Any]] = [functools.partial(engine.check_project, project)]
    works += (functools.partial(load_unchecked, entry) for entry in entries)
    jobs = [functools.partial(contained, project, work) for work in works]
    issues, *resolved = run_all(jobs, options.jobs, label)
    if issues:
        return [issues] if isinstance(issues, Fault) else problems_among(issues), {}
    pairs = zip(entries, resolved, strict=True)
    return [], {entry: loaded for entry, loaded in pairs if isinstance(loaded, Loaded)}
