"""Versions: the revisions at which a spec's meaning changed."""

import functools
import os
import posixpath
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from yamaa_docs.history.git import Commit
from yamaa_docs.history.past import Past, Place, Revision
from yamaa_docs.history.snapshot import write_revision
from yamaa_docs.spec import engine
from yamaa_docs.spec.definition import Definition, digest_of
from yamaa_docs.spec.footing import footing
from yamaa_docs.spec.load import Defined, Entry, Loaded, define, refusals_of
from yamaa_docs.spec.model import Dataset
from yamaa_docs.spec.paths import Whereabouts
from yamaa_docs.spec.references import Reader, as_written, dependencies, from_disk
from yamaa_docs.spec.sameness import is_same
from yamaa_docs.support.cache import Cache, key_of
from yamaa_docs.support.machine import scratch_folder
from yamaa_docs.support.problems import InputError, relative


class Form(NamedTuple):
    """A version as one commit, or the working copy, holds it. A move respells its paths."""

    commit: Commit | None
    dataset: Dataset
    where: Whereabouts
    first_digest: str
    study: str


@dataclass
class Version:
    """One with no commit is the working copy. One with no forms says why in `unreadable`."""

    number: int | None
    commit: Commit | None
    tags: tuple[str, ...]
    forms: list[Form] = field(default_factory=list)
    unreadable: str = ""

    @property
    def dataset(self) -> Dataset | None:
        return self.forms[-1].dataset if self.forms else None

    def means(self, form: Form) -> bool:
        if not self.forms:
            return False
        last = self.forms[-1]
        return last.dataset.digest == form.dataset.digest or is_same(
            last.dataset.definition, last.where, form.dataset.definition, form.where
        )


def working_form(loaded: Loaded, dataset: Dataset, where: Whereabouts) -> Form:
    return Form(None, dataset, where, loaded.first_digest, loaded.study)


def versions_of(loaded: Loaded, past: Past, cache: Cache) -> list[Version]:
    """Oldest first, and ending with the working copy if its meaning is not committed."""
    versions: list[Version] = []
    reader, written = _Reader(loaded, past, cache), ""
    for revision in past.revisions:
        read, before = reader.read(revision), written
        # All that can be known of an unreadable revision is its own files.
        written = "" if isinstance(read, Form) else reader.as_written(revision)
        if versions and (versions[-1].means(read) if isinstance(read, Form) else written == before):
            versions[-1].tags += revision.tags
        else:
            versions.append(Version(len(versions) + 1, revision.commit, revision.tags))
        if isinstance(read, Form):
            versions[-1].forms.append(read)
        else:
            versions[-1].unreadable = versions[-1].unreadable or read
    if now := reader.working_copy:
        if not (versions and versions[-1].means(now)):
            versions.append(Version(None, None, ()))
        versions[-1].forms.append(now)
    return versions


def form_at(place: Place, now: Loaded, root: Path, cache: Cache) -> Form | str:
    """A spec as any commit holds it, even one outside its history, or why it cannot be read."""
    revision = Revision(Commit("", "", "", "", (), 0), (), *place)
    return _Reader(now, Past(root, [revision]), cache).read_whole(revision)


class _Reader:
    """Reads one spec's revisions, oldest first."""

    def __init__(self, now: Loaded, past: Past, cache: Cache) -> None:
        self.now, self.past, self.cache = now, past, cache
        entry = now.entry
        where = Whereabouts.of(entry.path, entry.project, past.root or entry.path.parent)
        self.working_copy = now.dataset and working_form(now, now.dataset, where)
        self.last_readable: Revision | None = None
        self.accepted = {_but_for_labels(now.dataset.definition)} if now.dataset else set()

    def read(self, revision: Revision) -> Form | str:
        """The definition at a revision, or the reason that it has none."""
        read = self.read_whole(revision)
        if isinstance(read, Form):
            self.last_readable = revision
        elif self.last_readable and self.producers(revision):
            # A broken producer is no change to this spec, so its last sound files stand in.
            blobs = dict(revision.blobs) | self.producers(self.last_readable) | self.own(revision)
            mended = self.read_whole(revision._replace(blobs=tuple(sorted(blobs.items()))))
            return mended if isinstance(mended, Form) else read
        return read

    def as_written(self, revision: Revision) -> str:
        return as_written(map(self.past.content, self.own(revision).values()))

    def own(self, revision: Revision) -> dict[str, str]:
        """The blobs of a revision, without those that only its producers use."""
        root, blobs, read = self.past.root or Path(), dict(revision.blobs), self.reader(revision)
        project = root / revision.project if revision.project else None
        found = dependencies(root / revision.entry, project, read, producers=False)
        return {name: blobs[name] for path in found if (name := relative(path, root)) in blobs}

    def producers(self, revision: Revision) -> dict[str, str]:
        own = self.own(revision)
        return {path: blob for path, blob in revision.blobs if path not in own}

    def read_whole(self, revision: Revision) -> Form | str:
        """Most commits to a producer leave a spec as it was, and need not be put to the engine."""
        if (
            len(revision.blobs) == 1
            and revision is not self.past.revisions[-1]
            and not self.outside
        ):
            return self.resolved(revision)
        stands_on = self.footing(revision.entry, revision.project, self.reader(revision))
        read = self.known.get(stands_on) or self.resolved(revision)
        if not isinstance(read, Form):
            return (
                f"it uses {self.outside}, which is outside the repository" if self.outside else read
            )
        self.known[stands_on] = read
        return read._replace(commit=revision.commit)

    @functools.cached_property
    def known(self) -> dict[object, Form]:
        root, entry = self.past.root, self.now.entry
        if not (self.working_copy and root) or self.outside:
            return {}
        project = relative(entry.project, root) if entry.project else None
        return {self.footing(relative(entry.path, root), project, from_disk): self.working_copy}

    @functools.cached_property
    def outside(self) -> str:
        """The name of a file that the spec uses now, and that no commit can hold."""
        entry, root = self.now.entry, self.past.root or Path()
        used = dependencies(entry.path, entry.project, from_disk, code=False).items()
        return next((p.name for p, text in used if text and not p.is_relative_to(root)), "")

    def footing(self, entry: str, project: str | None, read: Reader) -> object:
        root = self.past.root or Path()

        def inside(path: Path) -> bytes | None:
            content = read(path) if path.is_relative_to(root) else None
            # A clone on Windows has other line ends.
            return content and content.replace(b"\r\n", b"\n")

        files = footing(root / entry, root / project if project else None, inside)
        return entry, frozenset(files.items())

    def reader(self, revision: Revision) -> Reader:
        root, blobs = self.past.root or Path(), dict(revision.blobs)

        def read(path: Path) -> bytes | None:
            blob = blobs.get(relative(path, root))
            return self.past.content(blob) if blob else None

        return read

    def resolved(self, revision: Revision) -> Form | str:
        model = self.now.entry.default_model
        key = (revision.entry, revision.project, revision.blobs, model)
        with ExitStack() as stack:
            written: list[Entry] = []

            def ask(question: Callable[[Entry], Any]) -> Any:
                def answer() -> Any:
                    if not written:
                        tree = stack.enter_context(scratch_folder())
                        written.append(write_revision(revision, self.past, tree, model))
                    return question(written[0])

                return self.cache.remember(key_of(question.__name__, key), Defined | str, answer)

            defined = ask(_resolve)
            if isinstance(defined, str):
                return defined
            # Resolving does not check, so an old revision may be one that never ran.
            if (rules := _but_for_labels(defined.definition)) not in self.accepted:
                if reason := ask(_check):
                    return str(reason)
                self.accepted.add(rules)
        base = posixpath.dirname(revision.project or revision.entry) or "."
        where = Whereabouts(revision.entry, base)
        return Form(revision.commit, Dataset(defined.definition), where, *defined[1:])


def _but_for_labels(definition: Definition) -> str:
    """A revision that only rewords the labels of an accepted one is spared the check."""
    spec = definition["spec"]
    columns = [column | {"label": bool(column.get("label"))} for column in spec["columns"]]
    return digest_of({**definition, "spec": spec | {"columns": columns}})


def _resolve(entry: Entry) -> Defined | str:
    try:
        resolved = engine.resolve(entry.path, entry.project)
        producers = (r for r in resolved.resources if r["role"] == "producer_schema")
        used = (*resolved.layers, *(r["location"]["path"] for r in producers))
        if not all(file.startswith(f"{entry.confined_to}{os.sep}") for file in used):
            return "it uses a spec outside the repository"
        return define(entry, resolved)
    except engine.RefusalError as refusal:
        return _reason(refusal.issues, entry)
    except InputError:
        return "a file that it needs cannot be read"


def _check(entry: Entry) -> str:
    issues = refusals_of(entry)
    return _reason(issues, entry) if issues else ""


def _reason(issues: list[engine.Issue], entry: Entry) -> str:
    if not issues:
        return "it was refused"
    own = dependencies(entry.path, entry.project, from_disk, producers=False)
    file = Path(issues[0].file)
    if file not in own and file in dependencies(entry.path, entry.project, from_disk):
        return f"the engine refuses {file.name}, from which one of its inputs is made"
    if issues[0].condition == "invalid_producer_contract":
        name = issues[0].context.get("dataset", "")
        return f"the engine refuses the spec that makes its input {name}".strip()
    if any(issue.condition == "unsupported_language_version" for issue in issues):
        return "it is written in another version of the language, such as 0.5"
    # The scratch folder's name would differ from build to build.
    return issues[0].message.replace(f"{entry.confined_to}{os.sep}", "").rstrip(".")
