"""Reading a repository without changing it."""

import bisect
import contextlib
import functools
import itertools
import re
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Self

from yamaa_docs.support.files import LFS_POINTER, MAX_TEXT_BYTES
from yamaa_docs.support.problems import InputError
from yamaa_docs.support.repository import ask_git, git_environment

FETCH_ALL = (
    "Fetch the whole history: set fetch-depth: 0 (and no filter) on the checkout step, or run "
    "git fetch --unshallow."
)
FETCH_FILES = (
    "Fetch the files: set fetch-depth: 0 and no filter on the checkout step, clone again without "
    "--filter, or with git 2.36 or later run git fetch --refetch --no-filter."
)
OLDEST_GIT = (2, 31)

_YAML = (":(glob,icase)**/*.yaml", ":(glob,icase)**/*.yml")
_CODE = (":(glob)**/*.py", ":(glob)**/*.R")
_LOCKS = (":(glob)**/*.lock", ":(glob)**/*lock*.toml")
_RAW = ("--raw", "-z", "-M", "-l0", "--no-abbrev", "--no-relative", "--no-ext-diff")
_FORMAT = "--format=%H%x00%as%x00%aN%x00%s%x00%D"
_ADDRESS = re.compile(r"<?([^\s<@]*)@[^\s>]*>?")
# Narrower, since a subject may also hold yamaa@0.6.2 or checkout@v4.
_ADDRESS_IN_TEXT = re.compile(r"(?<![\w.%+'-])[\w.%+'-]+@(?:[\w-]+\.)+[^\W\d_][\w-]+")


class NotFetchedError(InputError):
    """One file's content is missing from the clone. Specs that do not use it are unharmed."""


class Commit(NamedTuple):
    id: str
    date: str
    author: str
    subject: str
    tags: tuple[str, ...]
    position: int


class Tag(NamedTuple):
    """A lightweight one has its commit's date, and no author or message."""

    name: str
    commit: str
    date: str
    author: str = ""
    message: str = ""


class Edit(NamedTuple):
    """A path's content from commit number `at` on; None once it is gone."""

    at: int
    blob: str | None
    renamed_from: str | None = None
    renamed_to: str | None = None


@dataclass
class Log:
    """The first-parent line, oldest first, and what it did to each file."""

    commits: list[Commit] = field(default_factory=list)
    edits: dict[str, list[Edit]] = field(default_factory=lambda: defaultdict(list))
    deleted: dict[int, list[str]] = field(default_factory=lambda: defaultdict(list))

    def last_edit(self, path: str, index: int) -> Edit | None:
        """The latest edit of a path at or before a commit."""
        edits = self.edits.get(path, [])
        position = bisect.bisect_right(edits, index, key=lambda edit: edit.at)
        return edits[position - 1] if position else None

    def spellings(self, path: str) -> list[str]:
        """This path, and then those that a disk which ignores letter case takes for it."""
        return [path, *(other for other in self._folded.get(path.lower(), ()) if other != path)]

    @functools.cached_property
    def _folded(self) -> dict[str, list[str]]:
        folded = defaultdict(list)
        for path in self.edits:
            folded[path.lower()].append(path)
        return folded


class Repository:
    """Use it in a `with` block, which ends the process that serves file contents."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._reader: subprocess.Popen[bytes] | None = None
        self._blobs: dict[str, bytes | None] = {}

    def __enter__(self) -> Self:
        found = re.search(r"(\d+)\.(\d+)", self._ask("--version"))
        if found and (int(found[1]), int(found[2])) < OLDEST_GIT:
            oldest = ".".join(map(str, OLDEST_GIT))
            message = (
                f"git {found[0]} is too old to give the history. Install git {oldest} or later."
            )
            raise InputError(self.root, message)
        return self

    def __exit__(self, *_: object) -> None:
        if self._reader:
            self._reader.communicate()

    def is_shallow(self) -> bool:
        return self._ask("rev-parse", "--is-shallow-repository").strip() == "true"

    def is_incomplete(self) -> bool:
        """Whether it is shallow, or was cloned with a filter and so may lack old files."""
        promisors = r"^(remote\..*\.promisor|extensions\.partialclone)$"
        found = self._ask("config", "--get-regexp", promisors, may_fail=True).splitlines()
        return self.is_shallow() or any(not line.endswith(" false") for line in found)

    def how_to_complete(self) -> str:
        return FETCH_ALL if self.is_shallow() else FETCH_FILES

    def commit_of(self, revision: str) -> str | None:
        found = self._ask(
            "rev-parse",
            "--verify",
            "-q",
            "--end-of-options",
            f"{revision}^{{commit}}",
            may_fail=True,
        )
        return found.strip() if re.fullmatch(r"[0-9a-f]+\s*", found) else None

    def known_commit(self, revision: str) -> str:
        if commit := self.commit_of(revision):
            return commit
        remedy = FETCH_ALL if self.is_shallow() else "Name a commit, branch or tag."
        raise InputError(self.root, f'git does not know the revision "{revision}". {remedy}')

    def tags(self) -> list[Tag]:
        """Oldest first. A lightweight tag's contents are its commit's, and so are left out."""
        fields = ["refname:strip=2", "objectname", "*objectname", "*objecttype"]
        fields += ["creatordate:short", "taggername", "contents", "contents:signature"]
        form = "--format=" + "".join(f"%({name})%00" for name in fields)
        text = self._ask(
            "for-each-ref", "--sort=v:refname", "--sort=creatordate", form, "refs/tags"
        )
        found = []
        for row in itertools.batched(text.split("\0")[:-1], len(fields)):
            name, own, target, kind, date, tagger, contents, signature = row
            target = (self.commit_of(own) or "") if kind == "tag" else target
            message = contents.removesuffix(signature).strip() if kind else ""
            name, message = _without_addresses(name.strip()), _without_addresses(message)
            found.append(Tag(name, target or own, date, _name_only(tagger), message))
        return found

    def as_tag(self, name: str, commit: str) -> Tag:
        date = self._ask("log", "-1", "--no-show-signature", "--format=%cs", commit, "--")
        return Tag(_without_addresses(name), commit, date.strip())

    def ancestry(self) -> list[str]:
        """Every commit that leads to the checked-out one, each after its parents."""
        return self._ask("rev-list", "--date-order", "--reverse", "HEAD", "--").split()

    def last_change(self, paths: list[str]) -> str:
        literal = (f":(literal,icase){path}" if path != "." else path for path in paths)
        return self._ask("rev-list", "-1", "--first-parent", "HEAD", "--", *literal).strip()

    def yaml_with(self, pattern: str) -> list[str]:
        """The checked-out commit's YAML files that have a match."""
        words = ("grep", "-lzE", "--no-color", "-e", pattern, "HEAD", "--", *_YAML)
        found = self._ask(*words, may_fail=True).split("\0")[:-1]
        return [name.removeprefix("HEAD:") for name in found]

    def log(self, also: list[str]) -> Log:
        """Every commit, read in one pass, with its edits to YAML files and to `also`."""
        log = Log()
        if self.commit_of("HEAD") is None:
            return log
        text = self._ask(
            *("-c", "log.follow=false", "log", "--first-parent", "--diff-merges=first-parent"),
            *("--sparse", "--full-history", "--root", "--reverse", *_RAW, _FORMAT),
            *("--no-show-signature", "--no-color", "--encoding=UTF-8"),
            *("--decorate=short", "--decorate-refs=refs/tags/", "HEAD", "--"),
            *(*_YAML, *_LOCKS, *_CODE, *(f":(literal,icase){path}" for path in also)),
        )
        words = iter(text.split("\0")[:-1])
        for word in words:
            if word.lstrip("\n").startswith(":"):
                for path, edit in _edits(word, words, len(log.commits) - 1):
                    log.edits[path].append(edit)
                    if not (edit.blob or edit.renamed_to):
                        log.deleted[edit.at].append(path)
            else:
                date, author, subject, refs = (next(words) for _ in range(4))
                subject = _without_addresses(subject)
                tags = tuple(map(_without_addresses, re.findall(r"tag: (\S+?)(?:, |$)", refs)))
                who, position = _name_only(author), len(log.commits)
                log.commits.append(Commit(word.strip(), date, who, subject, tags, position))
        return log

    def renames(self, before: str, after: str | None) -> dict[str, str]:
        """The old path for each new one. With no `after`, the renames that are staged."""
        command = ("diff-tree", "-r") if after else ("diff-index", "--cached")
        revisions = (before, after) if after else (before,)
        text = self._ask(*command, *_RAW, "--diff-filter=R", *revisions, "--", *_YAML)
        words = text.split("\0")
        return dict(zip(words[2::3], words[1::3], strict=False))

    def tree(self, commit: str) -> dict[str, str]:
        """The blob of each regular file in a commit."""
        entries = (e.split("\t", 1) for e in self._ask("ls-tree", "-rz", commit).split("\0")[:-1])
        return {path: about.split()[2] for about, path in entries if about.startswith("100")}

    def read(self, blob: str) -> bytes | None:
        """None for a file that is too large to be a spec."""
        if blob not in self._blobs:
            self._blobs[blob] = self._read(blob)
        return self._blobs[blob]

    def _read(self, blob: str) -> bytes | None:
        self._reader = self._reader or subprocess.Popen(
            ["git", "cat-file", "--batch"],
            cwd=self.root,
            env=git_environment(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        requests, answers = self._reader.stdin, self._reader.stdout
        assert requests and answers
        with contextlib.suppress(BrokenPipeError):
            requests.write(f"{blob}\n".encode())
            requests.flush()
        header = answers.readline().split()
        if len(header) != 3:
            raise InputError(self.root, "git cannot read the repository (a file is missing).")
        size = int(header[2])
        if size > MAX_TEXT_BYTES:
            for start in range(0, size + 1, MAX_TEXT_BYTES):
                answers.read(min(MAX_TEXT_BYTES, size + 1 - start))
            return None
        content = answers.read(size + 1)[:-1]
        if len(content) != size:
            raise InputError(self.root, "git cannot read the repository (it was stopped).")
        return self._from_lfs(content) if content.startswith(LFS_POINTER) else content

    def _from_lfs(self, pointer: bytes) -> bytes | None:
        """From the clone's own store, since asking Git LFS would download it."""
        found = re.search(r"sha256:((\w\w)(\w\w)\w{60})", pointer.decode(errors="replace"))
        if not found:
            return pointer
        store = self._ask("config", "lfs.storage", may_fail=True).strip() or "lfs"
        common = self._ask("rev-parse", "--git-common-dir").strip()
        path = self.root / common / store / "objects" / found[2] / found[3] / found[1]
        if not path.is_file():
            raise NotFetchedError(
                self.root,
                "an earlier revision of a file is kept in Git LFS, and this clone does not have "
                "it. Run git lfs fetch --all.",
            )
        return path.read_bytes() if path.stat().st_size <= MAX_TEXT_BYTES else None

    def _ask(self, *words: str, may_fail: bool = False) -> str:
        return ask_git(self.root, *words, may_find_nothing=may_fail)


def _edits(word: str, words: Iterator[str], index: int) -> Iterator[tuple[str, Edit]]:
    _, mode, _, blob, status = word.split()
    path = next(words)
    content = blob if mode.startswith("100") else None
    if status[0] == "R":
        moved_to = next(words)
        yield path, Edit(index, None, renamed_to=moved_to)
        yield moved_to, Edit(index, content, renamed_from=path)
    else:
        yield path, Edit(index, content)


def _without_addresses(text: str) -> str:
    return _ADDRESS_IN_TEXT.sub("[e-mail address]", text)


def _name_only(author: str) -> str:
    """Some people set their address as their name, and an address is never published."""
    return _ADDRESS.sub("", author).strip() or _ADDRESS.sub(r"\1", author)
