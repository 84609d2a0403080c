"""The log's messages as threads with short IDs, and adding to them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from yamaa_docs.prose.phrase import printable
from yamaa_docs.review.log import (
    ANSWERED,
    CLOSED,
    OPEN,
    Message,
    Status,
    Topic,
    read_messages,
    write_messages,
)
from yamaa_docs.review.records import person_of
from yamaa_docs.spec.definition import digest_of
from yamaa_docs.support.problems import relative

# No vowels, so no words; and nothing that is mistaken for another sign.
SIGNS = "23456789BCDFGHJKMNPQRSTVWXZ"
_SHORT, _LONG = 4, 16


@dataclass(frozen=True)
class Thread:
    """`id` is as much of the messages' own name for it as tells it from earlier threads."""

    id: str
    topic: Topic
    messages: tuple[Message, ...]

    @property
    def first(self) -> Message:
        return self.messages[0]

    @property
    def status(self) -> Status:
        return self.messages[-1].status

    def is_raised_by(self, author: str) -> bool:
        return person_of(author) == person_of(self.first.author)


def tally(threads: Iterable[Thread]) -> str:
    """Empty if there is no thread."""
    counts = Counter(thread.status for thread in threads)
    rest = (f", {counts[s]} {s.lower()}" for s in (ANSWERED, CLOSED) if counts[s])
    return f"{counts[OPEN]} open{''.join(rest)}" if counts else ""


class Log:
    """One folder's threads, oldest first. What is `added` stays in memory until it is saved."""

    def __init__(self, home: Path, top: Path) -> None:
        self.home, self.top = home, top
        self.threads: dict[str, Thread] = {}
        self.added: list[Message] = []
        self._ids: dict[str, str] = {}
        self._acts: set[tuple[str, ...]] = set()
        messages, self.problems = read_messages(home, top)
        for message in sorted(messages, key=lambda message: message.topic is None):
            self._take(message)
        now = datetime.now().astimezone()
        self._today = now.date().isoformat()
        # A reply comes after all that its author has seen, even if another clock ran ahead.
        after = (message.instant + timedelta(milliseconds=1) for message in messages[-1:])
        self._now = max([now, *after]).isoformat(timespec="microseconds")

    def start(self, topic: Topic, origin: str, author: str, text: str, date: str = "") -> Thread:
        """The thread of a comment, which is new unless the same was recorded before."""
        number = int(digest_of([origin, printable(text).split()]), 16)
        code = "".join(SIGNS[number // len(SIGNS) ** n % len(SIGNS)] for n in range(_LONG))
        name = f"{topic.dataset.upper() or 'ALL'}-{code}"
        self._add(name, origin, author, text, OPEN, date, topic)
        return self.threads[self._ids[name]]

    def follow(self, identity: str, origin: str, author: str, text: str, status: Status) -> None:
        self._add(self.threads[identity].first.thread, origin, author, text, status)

    def save(self) -> Path:
        return write_messages(self.added, self.home, relative(self.home, self.top))

    def _add(
        self,
        name: str,
        origin: str,
        author: str,
        text: str,
        status: Status,
        date: str = "",
        topic: Topic | None = None,
    ) -> None:
        who, text = printable(" ".join(author.split())), printable(text.strip())
        message = Message(name, who, date or self._today, self._now, text, status, origin, topic)
        if self._take(message):
            self.added.append(message)

    def _take(self, message: Message) -> bool:
        """Two branches may each have recorded it. Replies go with a comment that was deleted."""
        name = message.thread
        if message.act in self._acts or bool(message.topic) == (name in self._ids):
            return False
        self._acts.add(message.act)
        if message.topic:
            starts = (name[:end] for end in range(len(name) - _LONG + _SHORT, len(name)))
            self._ids[name] = next((s for s in starts if s not in self.threads), name)
            self.threads[self._ids[name]] = Thread(self._ids[name], message.topic, ())
        thread = self.threads[self._ids[name]]
        self.threads[thread.id] = Thread(thread.id, thread.topic, (*thread.messages, message))
        return True
