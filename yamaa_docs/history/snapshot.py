"""The spec files of a commit, written to a scratch folder for the engine to read."""

import posixpath
from pathlib import Path

from yamaa_docs.benchmarks.folder import DATA_FOLDERS
from yamaa_docs.history.git import Repository
from yamaa_docs.history.past import Past, Revision
from yamaa_docs.spec.classify import YAML_SUFFIXES
from yamaa_docs.spec.load import Entry
from yamaa_docs.spec.references import project_files, references_in


def write_snapshot(repository: Repository, commit: str, tree: Path) -> Path:
    """Every YAML and code file, and any other that one of them names. No data is written."""
    blobs = repository.tree(commit)
    pending = [path for path in blobs if path.lower().endswith((*YAML_SUFFIXES, ".py", ".r"))]
    written = set(pending)
    folded = {path.lower(): blob for path, blob in blobs.items()}
    tree.mkdir(parents=True)
    # Whether a folder is a benchmark depends on its having these.
    for folder in {posixpath.dirname(path) for path in blobs}:
        if posixpath.basename(folder).lower() in DATA_FOLDERS and ".." not in folder.split("/"):
            (tree / folder).mkdir(parents=True, exist_ok=True)
    for path in pending:
        content = repository.read(blobs.get(path) or folded[path.lower()])
        if content is None or ".." in path.split("/"):
            continue
        _restore(tree / path, content)
        if path.lower().endswith((".py", ".r")):
            continue
        named = [name for names in references_in(content) for name in names]
        named += project_files(content) if b"environments" in content else []
        others = {
            posixpath.normpath(posixpath.join(posixpath.dirname(path), name)) for name in named
        }
        pending += sorted(other for other in others - written if other.lower() in folded)
        written |= others
    return tree


def write_revision(revision: Revision, past: Past, tree: Path, model: str | None) -> Entry:
    """Only the files that one spec then used."""
    # A spec that stands alone needs none of its folders, which are slow to make and remove.
    folder = posixpath.dirname(revision.entry) if len(revision.blobs) == 1 else ""
    placed = {path: tree / posixpath.relpath(path, folder or ".") for path, _ in revision.blobs}
    for path, blob in revision.blobs:
        _restore(placed[path], past.content(blob))
    return Entry(placed[revision.entry], placed.get(revision.project or ""), model, tree)


def _restore(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
