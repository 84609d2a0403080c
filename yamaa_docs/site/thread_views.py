"""Threads on the site: beside their rows, and counted on a study's overview."""

from typing import Any

from yamaa_docs.book.comment_log import comment_count, replies, shared_log
from yamaa_docs.book.document import Document
from yamaa_docs.book.sheet import Row
from yamaa_docs.formats.html import escape, sheet_html
from yamaa_docs.review.log import CLOSED
from yamaa_docs.review.threads import tally


def threads_beside(document: Document, row: Row) -> str:
    """A closed thread is folded away."""
    parts = []
    for thread in document.discussion.on(row):
        first, since = thread.first, document.discussion.since(thread)
        said = [f"{thread.by(first)}, {first.date}: {first.text}", *replies(thread)]
        parts.append(
            f'<details class="yd-thread" data-state="{thread.status}"'
            f"{' open' * (thread.status != CLOSED)}>"
            f"<summary>{escape(thread.id)}: {thread.status}</summary>"
            + "".join(f"<p>{escape(text)}</p>" for text in said)
            + f"<p><em>{escape(since)}</em></p>" * bool(since)
            + "</details>"
        )
    return "".join(parts)


def overview_threads(documents: list[Document]) -> dict[str, Any]:
    """Threads that belong to no dataset have no other page."""
    shared = shared_log(documents)
    return {
        "comments": comment_count(documents),
        "comments_of": [tally(document.threads) for document in documents],
        "shared_threads": sheet_html(shared, "", {}) if shared.rows else "",
    }
