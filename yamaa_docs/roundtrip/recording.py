"""What was typed in a returned row, as new threads, replies and changes of status."""

import re
from collections.abc import Iterator

from yamaa_docs.prose.phrase import printable
from yamaa_docs.review.log import ANSWERED, CLOSED, OPEN, Message, Status, Topic
from yamaa_docs.review.threads import SIGNS, Log
from yamaa_docs.roundtrip.returned import COLOURED, COMMENT, RESPONSE, STATUS, WARNING, Remark
from yamaa_docs.spec.definition import digest_of

_STATUSES: dict[str, Status] = {
    **dict.fromkeys(["open", "reopen", "reopened", "re-open", "re-opened"], OPEN),
    "answered": ANSWERED,
    **dict.fromkeys(["closed", "close", "resolved", "done"], CLOSED),
}
_ID = re.compile(r"\s*(\w+-[0-9A-Za-z]{4,16})\b[\s:,.-]*")


class UnsoundError(Exception):
    """A row that cannot be recorded. The message gives the cause and the remedy."""


class RowRecorder:
    """Adds one row to the log. `notices` say what was left as it is, and why.

    `said` is shared by a workbook's rows, and collects the replies that they hold.
    """

    def __init__(
        self, log: Log, remark: Remark, topic: Topic, author: str, said: set[tuple[str, ...]]
    ) -> None:
        self.log, self.remark, self.topic, self.author = log, remark, topic, author
        self.notices: list[str] = []
        # The threads that the row showed, each with the number of its messages then.
        self.shown = dict(remark.mark.threads)
        # The threads that this row's own comments started or went to.
        self.touched: list[str] = []
        self.answered: list[str] = []
        self.said = said
        mark = remark.mark
        self.origin = digest_of([mark.row_id or topic.title, mark.version, mark.threads])[:16]

    def add_texts(self, entries: list[tuple[str, str]]) -> None:
        self._check_threads(entries)
        self.notices += (text for title, text in entries if title == WARNING)
        entries = [(title, text) for title, text in entries if title != WARNING and text]
        for title, text in entries:
            if title == COMMENT:
                self._comment(text)
            # A colour only draws the eye to whatever else was written.
            elif title not in (RESPONSE, STATUS) and (title != COLOURED or len(entries) == 1):
                self._start(f"{title}: {text}")
        for text in (text for title, text in entries if title == RESPONSE):
            self._respond(text)

    def set_statuses(self) -> None:
        """Call it last: a thread may be answered on one sheet and closed on another."""
        for text in (text for title, text in self.remark.entries if title == STATUS):
            self._set_status(text)

    def _check_threads(self, entries: list[tuple[str, str]]) -> None:
        remark, known = self.remark, self.log.threads
        if not remark.format and remark.mark.row_id:
            named = (one for _, text in entries for one, _ in self._addressed(text))
            if remark.mark.is_thread or any(named):
                raise UnsoundError(
                    "the hidden Row check is gone, so earlier comments cannot be told from new "
                    "ones. Copy the new ones into a fresh export."
                )
        if (
            remark.is_on_log
            and "ID" in remark.typed
            and (typed := remark.cells.get("ID", "").upper())
        ):
            if typed in known:
                self.shown = {typed: len(known[typed].messages)}
            elif self.shown or all(title != COMMENT for title, _ in entries):
                raise UnsoundError(f"no comment has the ID {typed}. Correct or clear it.")
        for identity in (identity for identity in self.shown if identity not in known):
            raise UnsoundError(
                f"the comment {identity} is not in the log here. Merge the branch that this "
                "workbook was made from."
            )

    def _comment(self, text: str) -> None:
        live = self._live()
        is_reply = len(live) == 1 and self.remark.follows and self._status(live[0]) != CLOSED
        is_reply = is_reply or (bool(self.shown) and self.remark.is_on_log)
        for named, part in self._addressed(text):
            # A thread that was closed after the workbook went out is still the one replied to.
            if identity := named or (live[0] if is_reply else ""):
                self._follow(identity, part, OPEN)
                self.touched.append(identity)
            else:
                self._start(part)

    def _start(self, text: str) -> None:
        """In a copy that was passed on, the next person writes under what is recorded already."""
        for thread in list(self.log.threads.values()):
            if thread.first.origin == self.origin and (rest := _after(thread.first, text)) != text:
                self.log.repeat(thread.first, self.author)
                self.touched.append(thread.id)
                text = rest
        if text:
            self.touched.append(self.log.start(self.topic, self.origin, self.author, text).id)

    def _respond(self, text: str) -> None:
        for named, part in self._addressed(text):
            targets = [named] if named else self._targets()
            for identity in targets:
                # Whoever raised it and writes under an answer is not content with that.
                is_retort = identity in self.shown and self._status(identity) != OPEN
                is_retort = is_retort and self.log.threads[identity].is_raised_by(self.author)
                self._follow(identity, part, OPEN if is_retort else ANSWERED)
                self.answered += [] if is_retort else [identity]
            if not targets:
                self._start(part)

    def _set_status(self, text: str) -> None:
        for named, part in self._addressed(text, by_line=True):
            words = part.strip(" .!").casefold()
            status, targets = _STATUSES.get(words), [named] if named else self._targets()
            if status and targets:
                for identity in targets:
                    self._change(identity, status)
            elif status:
                self.notices.append(f"The status {status} has no comment to apply to.")
            elif targets:
                raise UnsoundError(f'"{part}" is not a status. Use Open, Answered or Closed.')
            else:
                self._start(f"{STATUS}: {part}")

    def _change(self, identity: str, status: Status) -> None:
        """A status that the row's own text has just given says nothing more."""
        if identity in {OPEN: self.touched, ANSWERED: self.answered}.get(status, ()):
            return
        thread = self.log.threads[identity]
        unseen = thread.messages[self.shown.get(identity, 1) :]
        objection = next((m for m in unseen if m.status == OPEN and m.act not in self.said), None)
        if status != CLOSED or not objection:
            self.log.follow(identity, self.origin, self.author, "", status)
        elif thread.status != CLOSED:
            self.notices.append(
                f"{identity} is not closed, since {objection.author} has written what this "
                "workbook does not show. Close it with reply --close."
            )

    def _follow(self, identity: str, text: str, status: Status) -> None:
        for message in self.log.threads[identity].messages[1:]:
            if message.origin == self.origin and (rest := _after(message, text)) != text:
                self.log.repeat(message, self.author)
                self.said.add(message.act)
                text = rest
        if text:
            self.log.follow(identity, self.origin, self.author, text, status)
            self.said.add(self.log.threads[identity].messages[-1].act)

    def _targets(self) -> list[str]:
        return list(dict.fromkeys(self.touched)) or self._live()

    def _live(self) -> list[str]:
        """The threads that the row showed as not closed, or else all that it showed."""
        return [one for one in self.shown if self._status(one) != CLOSED] or list(self.shown)

    def _status(self, identity: str) -> Status:
        """As the workbook showed it, so that a row means the same whenever it is recorded."""
        messages = self.log.threads[identity].messages
        return messages[max(min(self.shown[identity], len(messages)), 1) - 1].status

    def _addressed(self, text: str, by_line: bool = False) -> Iterator[tuple[str, str]]:
        """The text in parts, each with the ID that it starts with, if any."""
        parts: list[tuple[str, list[str]]] = []
        for line in text.splitlines():
            found = _ID.match(line)
            if found and found[1].upper() in self.log.threads:
                parts.append((found[1].upper(), [line[found.end() :]]))
            elif found and (by_line or _is_like_ours(found[1], self.topic.dataset)):
                raise UnsoundError(f"no comment has the ID {found[1]}. Correct it.")
            elif parts and not by_line:
                parts[-1][1].append(line)
            else:
                parts.append(("", [line]))
        return ((named, part) for named, lines in parts if (part := "\n".join(lines).strip()))


def _is_like_ours(word: str, dataset: str) -> bool:
    prefix, _, code = word.partition("-")
    return prefix == dataset.upper() and set(code) <= set(SIGNS) and not code.isdecimal()


def _after(message: Message, text: str) -> str:
    """The text without its first lines, if those are the message."""
    lines, count = text.split("\n"), len(message.text.split("\n"))
    is_start = message.text and printable(" ".join(lines[:count])).split() == message.text.split()
    return "\n".join(lines[count:]).strip() if is_start else text
