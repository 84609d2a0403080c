"""A row's ID, and the mark by which it is known when the workbook comes back."""

from pathlib import Path

from yamaa_docs.book.comment_log import THREAD_KEY, review_cells
from yamaa_docs.book.revisions import SHORT_DIGEST
from yamaa_docs.book.row_facts import facts_in
from yamaa_docs.book.sheet import Row
from yamaa_docs.prose.phrase import printable
from yamaa_docs.roundtrip.marks import Mark, fingerprint
from yamaa_docs.support.problems import relative

LONGEST_ID = 200


def mark_of(row: Row) -> Mark | None:
    if (owner := row.owner) is None:
        return None
    file, line = owner.loaded.place(row.subject)
    version, digests = owner.dataset.digest[:SHORT_DIGEST], facts_in(owner.dataset).of(row)
    shown = relative(Path(file), owner.root)
    mark = Mark(row_id(owner.domain, row.key), owner.path, version, " ".join(digests), shown, line)
    if mark.is_thread:
        threads = [
            t for t in (*owner.threads, *owner.shared_threads) if THREAD_KEY + t.id == row.key
        ]
    elif threads := owner.discussion.on(row):
        mark = mark._replace(shown=review_cells(threads, owner.discussion))
    seen = tuple((thread.id, len(thread.messages)) for thread in threads)
    return mark._replace(study=owner.loaded.study, threads=seen)


def row_id(domain: str, key: str) -> str:
    whole = printable(f"{domain}/{key}")
    return whole if len(whole) <= LONGEST_ID else f"{whole[:LONGEST_ID]}…{fingerprint(whole)}"
