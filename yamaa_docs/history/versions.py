"""Versions: the revisions at which a spec's meaning changed."""

import os
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from yamaa_docs.history.git import Commit
from yamaa_docs.history.revisions import Past, Revision
from yamaa_docs.spec import engine
from yamaa_docs.spec.definition import digest_of
from yamaa_docs.spec.load import Entry, Loaded, define
from yamaa_docs.spec.model import MALFORMED, Dataset
from yamaa_docs.spec.reads import Reads
from yamaa_docs.spec.references import from_disk, top_level
from yamaa_docs.support.cache import Cache, key_of
from yamaa_docs.support.problems import InputError, relative


@dataclass
class Version:
    """One with no commit is the working copy. One with no dataset says why in `unreadable`."""

    number: int | None
    commit: Commit | None
    tags: tuple[str, ...]
    dataset: Dataset | None
    unreadable: str = ""


def versions_of(loaded: Loaded, past: Past, cache: Cache) -> list[Version]:
    """Oldest first, and ending with the working copy if its meaning is not committed."""
    versions: list[Version] = []
    meaning: object = None
    for revision in past.revisions:
        dataset, unreadable = _read(revision, loaded, past, cache)
        before = meaning
        meaning = dataset.digest if dataset else _as_written(revision, past)
        if meaning == before:
            versions[-1].tags += revision.tags
        else:
            number = len(versions) + 1
            versions.append(Version(number, revision.commit, revision.tags, dataset, unreadable))
    if loaded.dataset and loaded.dataset.digest != meaning:
        versions.append(Version(None, None, (), loaded.dataset))
    return versions


def _as_written(revision: Revision, past: Past) -> list[str]:
    """All that can be known of an unreadable revision: its fields, without comments or layout."""
    parsed = ((top_level(past.content(blob)), blob) for _, blob in revision.blobs)
    return sorted(digest_of(fields) if fields else blob for fields, blob in parsed)


def _read(revision: Revision, now: Loaded, past: Past, cache: Cache) -> tuple[Dataset | None, str]:
    if now.dataset and revision is past.revisions[-1] and _is_checked_out(revision, now, past):
        return now.dataset, ""
    model = now.entry.default_model
    key = key_of(revision.entry, revision.project, revision.blobs, model)
    stored = cache.remember(key, lambda: _resolve(revision, past, model))
    return (None, stored) if isinstance(stored, str) else (Dataset(stored), "")


def _is_checked_out(revision: Revision, now: Loaded, past: Past) -> bool:
    root, blobs = past.root, dict(revision.blobs)
    if root is None or root / revision.entry != now.entry.path:
        return False
    inside = [path for path in now.spec_files if path.is_relative_to(root)]
    return all(relative(path, root) in blobs for path in inside) and all(
        from_disk(root / path) == past.content(blob) for path, blob in blobs.items()
    )


def _resolve(revision: Revision, past: Past, model: str | None) -> Any:
    """The definition at a revision, or the reason that it has none."""
    with tempfile.TemporaryDirectory() as name:
        tree = Path(name).resolve()
        # A spec that stands alone needs none of its folders, which are slow to make and remove.
        folder = os.path.dirname(revision.entry) if len(revision.blobs) == 1 else ""
        placed = {path: tree / os.path.relpath(path, folder or ".") for path, _ in revision.blobs}
        for path, blob in revision.blobs:
            os.makedirs(placed[path].parent, exist_ok=True)
            placed[path].write_bytes(past.content(blob))
        entry = Entry(placed[revision.entry], placed.get(revision.project or ""), model)
        try:
            resolved = engine.resolve(entry.path, entry.project)
            producers = (r for r in resolved.resources if r["role"] == "producer_schema")
            used = (*resolved.layers, *(r["location"]["path"] for r in producers))
            if not all(file.startswith(f"{tree}{os.sep}") for file in used):
                return "it uses a spec outside the repository"
            definition = define(Entry(entry.path, entry.project, model, tree), resolved)
            _read_every_rule(Dataset(definition))
        except engine.RefusalError as refusal:
            return _reason(refusal, tree)
        except InputError:
            return "a file that it needs cannot be read"
        except MALFORMED:
            # Resolving does not check, so an old revision may be one that never ran.
            return "it is not a valid spec"
    return definition


def _reason(refusal: engine.RefusalError, tree: Path) -> str:
    if any(issue.condition == "unsupported_language_version" for issue in refusal.issues):
        return "it is written in another version of the language, such as 0.5"
    message = refusal.issues[0].message if refusal.issues else "it was refused"
    # The scratch folder's name would differ from build to build.
    return message.replace(f"{tree}{os.sep}", "").rstrip(".")


def _read_every_rule(dataset: Dataset) -> None:
    reads = Reads(dataset)
    for name in dataset.columns:
        reads.of(name)
