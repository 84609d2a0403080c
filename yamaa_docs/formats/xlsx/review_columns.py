"""The columns to the right of a table, where reviewers write and earlier threads are shown."""

from collections.abc import Iterable

from yamaa_docs.formats.xlsx.measure import wrapped_lines
from yamaa_docs.roundtrip.marks import CHECK_HEADER, REVIEW_HEADERS, Mark

_WIDTHS, _WITH_THREADS = (36, 28, 11, 8, 30), (55, 50, 22, 8, 30)


class ReviewColumns:
    """The Comment log has a Response and a Status of its own, and gets no second pair."""

    def __init__(self, marks: Iterable[Mark | None]) -> None:
        discussed = [mark for mark in marks if mark and mark.threads]
        is_log = any(mark.is_thread for mark in discussed)
        self._first = REVIEW_HEADERS.index(CHECK_HEADER) if is_log else 0
        self.headers = REVIEW_HEADERS[self._first :]
        self.widths = (_WITH_THREADS if discussed else _WIDTHS)[self._first :]

    def texts(self, mark: Mark) -> tuple[str, ...]:
        return mark.shown[self._first :]

    def height(self, mark: Mark | None) -> int:
        """The lines that a row's threads need."""
        return max(map(wrapped_lines, mark.shown, _WITH_THREADS)) if mark and mark.threads else 0
