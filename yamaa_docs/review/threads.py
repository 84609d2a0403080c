"""The log's messages as threads with short IDs, and adding to them."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import islice
from pathlib import Path

from yamaa_docs.prose.phrase import printable
from yamaa_docs.review.echoes import echoes_in
from yamaa_docs.review.log import (
    ANSWERED,
    CLOSED,
    OPEN,
    Act,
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
    """`id` is as much of the messages' own name for it as tells it from earlier threads.

    `echoes` are other people's messages with the same words as one of its own.
    """

    id: str
    topic: Topic
    messages: tuple[Message, ...]
    echoes: tuple[Message, ...] = ()

    @property
    def first(self) -> Message:
        return self.messages[0]

    @property
    def status(self) -> Status:
        return self.messages[-1].status

    def is_raised_by(self, author: str) -> bool:
        return person_of(author) in self._senders(self.first)

    def by(self, message: Message) -> str:
        _, *others = self._senders(message).values()
        return message.author + f" (also sent by {', '.join(others)})" * bool(others)

    def _senders(self, message: Message) -> dict[str, str]:
        same = (echo for echo in self.echoes if echo.act == message.act)
        return {one.person: one.author for one in (message, *same)}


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
        self._acts: dict[Act, Message] = {}
        self._sent: list[Message] = []
        self._recordings = defaultdict[tuple[str, str], list[Message]](list)
        messages, self.problems = read_messages(home, top)
        for message in sorted(messages, key=lambda message: message.topic is None):
            self._take(message)
        for message in messages:
            self._recordings[message.person, message.recorded].append(message)
        recordings = list(self._recordings.values())
        for number, recording in enumerate(recordings):
            self._take_echoes(recording, islice(recordings, number))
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

    def repeat(self, message: Message, author: str) -> None:
        """Note that what `author` sent holds a message that is here already."""
        name, origin, text = message.thread, message.origin, message.text
        self._add(name, origin, author, text, message.status, topic=message.topic)

    def add_echoes(self) -> None:
        """Call it once all that one person sent has been added."""
        self.added += self._take_echoes(self._sent, self._recordings.values())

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
        self._sent.append(message)
        if self._take(message):
            self.added.append(message)

    def _take_echoes(self, sent: list[Message], earlier: Iterable[list[Message]]) -> list[Message]:
        taken = []
        for echo in echoes_in(sent, earlier, self._acts):
            thread = self.threads[self._ids[echo.thread]]
            if all((one.act, one.person) != (echo.act, echo.person) for one in thread.echoes):
                self.threads[thread.id] = replace(thread, echoes=(*thread.echoes, echo))
                taken.append(echo)
        return taken

    def _take(self, message: Message) -> bool:
        """Two branches may each have recorded it. Replies go with a comment that was deleted."""
        name = message.thread
        if message.act in self._acts or bool(message.topic) == (name in self._ids):
            return False
        self._acts[message.act] = message
        if message.topic:
            starts = (name[:end] for end in range(len(name) - _LONG + _SHORT, len(name)))
            self._ids[name] = next((s for s in starts if s not in self.threads), name)
            self.threads[self._ids[name]] = Thread(self._ids[name], message.topic, ())
        thread = self.threads[self._ids[name]]
        self.threads[thread.id] = replace(thread, messages=(*thread.messages, message))
        return True
