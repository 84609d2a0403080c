"""The comment log's files: one for each recording, in `comment-log` beside the project or spec.

A file is only ever added, and is named after its content, so branches merge without conflict.
Fields that a reader does not know are passed over, so an optional one needs no new format.
"""

import functools
import json
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

import msgspec

from yamaa_docs.review.records import in_file_name, moment, person_of
from yamaa_docs.review.stored import damaged, read_stored
from yamaa_docs.spec.definition import digest_of
from yamaa_docs.spec.load import Entry
from yamaa_docs.support.files import write_whole
from yamaa_docs.support.problems import InputError, Problem

FOLDER, FORMAT = "comment-log", 1
_WHAT = "file of the comment log"

type Status = Literal["Open", "Answered", "Closed"]
type Act = tuple[str, str, str]
OPEN: Status = "Open"
ANSWERED: Status = "Answered"
CLOSED: Status = "Closed"


@dataclass(frozen=True)
class Topic:
    """What a thread is about. With no `dataset`, that is the study or benchmark as a whole.

    `spec` and `project` lead from the folder that holds the log. `row` is a row's key. `version`
    starts the digest of the dataset that the reviewer saw, and `facts` are digests of the row then.
    """

    title: str
    dataset: str = ""
    model: str = ""
    spec: str = ""
    project: str = ""
    study: str = ""
    row: str = ""
    version: str = ""
    facts: tuple[str, ...] = ()


@dataclass(frozen=True)
class Message:
    """The first of a thread has its `topic`. One with no text only sets the thread's `status`.

    `origin` is a digest of where it was written: the same in every copy of one workbook.
    """

    thread: str
    author: str
    date: str
    recorded: str
    text: str
    status: Status
    origin: str
    topic: Topic | None = None

    @property
    def act(self) -> Act:
        """The same however often, wherever and under whichever name it is recorded."""
        return self.thread, self.origin, " ".join(self.text.split()) or self.status

    @property
    def person(self) -> str:
        return person_of(self.author)

    @property
    def instant(self) -> datetime:
        return datetime.fromisoformat(self.recorded)


@dataclass(frozen=True)
class _File:
    """`folder` leads from the repository's root to the one that holds the log."""

    format: int
    folder: str
    messages: list[Message]


def home_of_log(entry: Entry) -> Path:
    """A study has one log, so that its threads outlive a dataset that is moved or removed."""
    return (entry.project or entry.path).parent


def read_messages(home: Path, top: Path) -> tuple[list[Message], list[Problem]]:
    """In the order of recording. A file that was copied with its folder stays the original's."""
    try:
        names = sorted(os.listdir(home / FOLDER))
    except OSError:
        return [], []
    messages, problems = [], []
    for name in (name for name in names if name.lower().endswith(".json") and name[0] != "."):
        try:
            stored = _read(home / FOLDER / name)
        except InputError as error:
            problems.append(error.problem)
            continue
        original = top / stored.folder / FOLDER / name
        if not os.path.exists(original) or original.samefile(home / FOLDER / name):
            messages += stored.messages
    return sorted(messages, key=lambda message: message.instant), problems


def _read(path: Path) -> _File:
    stored = read_stored(path, _File, FORMAT, _WHAT)
    if not all(moment(message.recorded) for message in stored.messages):
        raise damaged(path, _WHAT, "it does not say when a comment was recorded")
    return stored


def prints_without(models: set[str], contents: Iterable[bytes]) -> Iterator[str]:
    """A digest of each message in a log's files, but for the threads about these models."""
    messages = [message for content in contents for message in _printed(content)]
    others = {thread for thread, model, _ in messages if model in models}
    return (digest for thread, _, digest in messages if thread not in others)


@functools.lru_cache(maxsize=4096)
def _printed(content: bytes) -> list[tuple[str, str, str]]:
    """Each message's thread, model and digest. Every release has most of the files again."""
    try:
        messages = msgspec.convert(json.loads(content), _File).messages
    except (ValueError, RecursionError, msgspec.ValidationError):
        # What a damaged file was about is not known, so it counts for every model.
        return [("", "", digest_of(content.decode(errors="replace").split()))]
    return [
        (one.thread, one.topic.model if one.topic else "", digest_of(msgspec.to_builtins(one)))
        for one in messages
    ]


def write_messages(messages: list[Message], home: Path, folder: str) -> Path:
    stored = msgspec.to_builtins(_File(FORMAT, folder, messages))
    stamp, who = re.sub(r"\D", "", messages[0].recorded)[:14], in_file_name(messages[0].author)
    path = home / FOLDER / f"{stamp}-{who}-{digest_of(stored)[:8]}.json"
    write_whole(path, f"{json.dumps(stored, indent=1, ensure_ascii=False)}\n".encode())
    return path
