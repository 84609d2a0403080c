"""The current documents behind a returned workbook's rows."""

import functools
import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from yamaa_docs.book.document import Document
from yamaa_docs.book.gathering import gather
from yamaa_docs.options import Options
from yamaa_docs.review.signoff import is_other_study
from yamaa_docs.roundtrip.marks import Mark
from yamaa_docs.roundtrip.tracing import Tracer
from yamaa_docs.sources.discover import real_source
from yamaa_docs.spec.load import study_of
from yamaa_docs.support.problems import InputError
from yamaa_docs.support.repository import repository_of


class Specs:
    def __init__(self, options: Options) -> None:
        self.options = options
        self._documents = functools.cache(self._gather)
        self.tracer = functools.cache(Tracer)

    def behind(self, marks: Iterable[Mark], workbook: Path) -> dict[tuple[str, str], Document]:
        """By dataset and spec, refused ones included. Git is asked once for them all."""
        named = {(m.domain, m.spec): m for m in marks if m.row_id}
        paths = {key: self._path(mark, workbook) for key, mark in named.items()}
        sources = self.options.sources or tuple(
            dict.fromkeys(map(str, filter(None, paths.values())))
        )
        documents, found = self._documents(sources) if sources else [], {}
        for key, mark in named.items():
            fitting = [d for d in documents if d.domain == mark.domain]
            fitting = [d for d in fitting if not is_other_study(mark.study, study_of(d.entry))]
            same = [d for d in fitting if d.path == mark.spec or d.entry.path == paths[key]]
            if same or (self.options.sources and len(fitting) == 1):
                found[key] = (same or fitting)[0]
        return found

    def _path(self, mark: Mark, workbook: Path) -> Path | None:
        """By the path that the workbook recorded, from here or from around the workbook."""
        root = self.options.root
        for base in (repository_of(root) or root, root, *workbook.resolve().parents):
            path = base / mark.spec
            if ".." not in path.parts and path.is_relative_to(base) and os.path.isfile(path):
                return real_source(path)
        return None

    def _gather(self, sources: tuple[str, ...]) -> list[Document]:
        try:
            books, _ = gather(replace(self.options, sources=sources))
        except InputError:  # Each comment then says that its spec was not found.
            return []
        return [document for book in books for document in book.documents]
