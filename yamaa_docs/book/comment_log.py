"""The Comment log sheet, and the threads that stand beside each row."""

import functools
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from yamaa_docs.book.point_rows import defining_key
from yamaa_docs.book.row_facts import facts_in
from yamaa_docs.book.sheet import WHOLE, Column, Placement, Role, Row, Sheet, values
from yamaa_docs.prose.phrase import Name, Phrase, printable, stacked
from yamaa_docs.review.log import ANSWERED, CLOSED, OPEN, Message
from yamaa_docs.review.threads import Thread, tally
from yamaa_docs.spec.model import Dataset
from yamaa_docs.spec.project import read_project

if TYPE_CHECKING:
    from yamaa_docs.book.document import Document

COMMENT_LOG, THREAD_KEY = "Comment log", "comment/"
LONGEST_BESIDE, MOST_BESIDE = 600, 40
_REMOVED = "The dataset is no longer in the study."
_VERBS = {OPEN: "Reopened", ANSWERED: "Marked as answered", CLOSED: "Closed"}


class Discussion:
    """One dataset's threads, and what has become of the rows that they are about."""

    def __init__(
        self, threads: tuple[Thread, ...], dataset: Dataset, sheets: Callable[[], list[Sheet]]
    ) -> None:
        self.threads, self.dataset, self._sheets = threads, dataset, sheets
        self._by_key = defaultdict[str, list[Thread]](list)
        for thread in (thread for thread in threads if not self._is_foreign(thread)):
            self._by_key[thread.topic.row].append(thread)

    @functools.cached_property
    def _rows(self) -> dict[str, Row]:
        rows = (row for sheet in self._sheets() for row in sheet.rows)
        return {key: row for row in rows for key in (row.key, *row.other_keys)}

    def on(self, row: Row) -> list[Thread]:
        return [
            t
            for key in dict.fromkeys((row.key, *row.other_keys))
            for t in self._by_key.get(key, ())
        ]

    def since(self, thread: Thread) -> str:
        """Facts decide this, so new wording never causes it."""
        topic = thread.topic
        if self._is_foreign(thread):
            return f"The dataset is no longer called {topic.dataset}, or has been removed."
        if not topic.row or self.dataset.digest.startswith(topic.version):
            return ""
        if (row := self._rows.get(key := defining_key(topic.row))) is None:
            if key.startswith("variable/"):
                return "The variable is no longer in the spec." * bool(topic.facts)
            # Which conventions a dataset states is a matter of wording.
            is_fact = topic.facts and not topic.row.startswith("dataset/convention/")
            return "The spec has changed since." if not is_fact else "It has changed or gone since."
        now = facts_in(self.dataset).of(row)
        if not topic.facts:
            return "The spec has changed since."
        if topic.facts[1:] != now[1:]:
            return "The rule has changed since." if row.facts is None else "It has changed since."
        return "Its metadata has changed since." if topic.facts[0] != now[0] else ""

    def sheet(self) -> Sheet:
        sheet = _empty_sheet()
        for thread in self.threads:
            row = self._rows.get(defining_key(thread.topic.row))
            _add(sheet, thread, self.since(thread), None if self._is_foreign(thread) else row)
        return sheet

    def _is_foreign(self, thread: Thread) -> bool:
        return thread.topic.dataset not in ("", self.dataset.domain)


def study_log(documents: "list[Document]") -> list[Sheet]:
    """Every dataset's threads in turn, and then those that the study keeps."""
    sheet = shared_log(documents)
    own = (s for document in documents for s in document.sheets if s.name == COMMENT_LOG)
    sheet.rows[:0] = [row for one in own for row in one.rows]
    return [sheet]


def shared_log(documents: "list[Document]") -> Sheet:
    sheet = _empty_sheet()
    for thread in shared_threads(documents):
        _add(sheet, thread, _REMOVED if thread.topic.dataset else "").owner = documents[0]
    return sheet


def shared_threads(documents: "list[Document]") -> list[Thread]:
    """A delivery of one model leaves out those of another's former datasets."""
    if not (documents and documents[0].shared_threads):
        return []
    project = documents[0].entry.project
    here = {document.dataset.model for document in documents if document.is_accepted}
    others = set(read_project(project).members.values() if project else ()) - here
    return [thread for thread in documents[0].shared_threads if thread.topic.model not in others]


def comment_count(documents: "list[Document]") -> str:
    return tally([*(t for d in documents for t in d.threads), *shared_threads(documents)])


def replies(thread: Thread) -> list[str]:
    """What followed the comment, each with its author and date."""
    return [_reply(message, thread.by(message)) for message in thread.messages[1:]]


def review_cells(threads: list[Thread], discussion: Discussion) -> tuple[str, str, str]:
    """A row's threads for a workbook's three review columns, with one line for each message."""
    comments, responses, statuses = [], list[str](), []
    for thread in threads[-MOST_BESIDE:]:
        start, since = f"{thread.id} " * (len(threads) > 1), discussion.since(thread)
        said = _cut(f"{thread.id} {thread.by(thread.first)}: {thread.first.text}")
        comments.append(f"{said} [{since}]" if since else said)
        responses += (_cut(start + reply) for reply in replies(thread))
        statuses.append(start + thread.status)
    return _lines(comments), _lines(responses), _lines(statuses)


def _lines(lines: Iterable[str]) -> str:
    return printable("\n".join(list(lines)[-MOST_BESIDE:]))


def _cut(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= LONGEST_BESIDE else f"{text[:LONGEST_BESIDE]}… (see {COMMENT_LOG})"


def _reply(message: Message, author: str) -> str:
    if not message.text:
        return f"{_VERBS[message.status]} by {author}, {message.date}."
    closing = ", closing it" * (message.status == CLOSED)
    return f"{author}, {message.date}{closing}: {message.text}"


def _empty_sheet() -> Sheet:
    columns = [Column("id", "ID", Role.KEY), *values(about="Applies to", raised="Raised", by="By")]
    columns += [Column("comment", "Comment", Role.RULE), Column("response", "Response", Role.TEXT)]
    purpose = (
        "Every comment, with its responses. Answered ones wait for the reviewer to close them."
    )
    columns.append(Column("status", "Status"))
    return Sheet(COMMENT_LOG, purpose, columns, Placement.REPLACED, is_form=True)


def _add(sheet: Sheet, thread: Thread, since: str, row: Row | None = None) -> Row:
    added = sheet.add(
        row.subject if row else WHOLE,
        THREAD_KEY + thread.id,
        (),
        id=thread.id,
        about=Name(thread.topic.title, row.subject if row else None),
        raised=thread.first.date,
        by=thread.by(thread.first),
        comment=_paragraphs([thread.first.text, since and f"[{since}]"]),
        response=_paragraphs(replies(thread)),
        status=thread.status,
    )
    added.asked = ("response", "status")
    return added


def _paragraphs(texts: list[str]) -> Phrase:
    return stacked(line for text in texts for line in text.splitlines())
