"""From a returned row to the row that it is today, and what has become of it since."""

import functools
import os
from typing import NamedTuple

from yamaa_docs.book.dataset import definition_sheets
from yamaa_docs.book.document import Document
from yamaa_docs.book.examples import EXAMPLE_KEY
from yamaa_docs.book.point_rows import defining_key
from yamaa_docs.book.revisions import SHORT_DIGEST
from yamaa_docs.book.row_facts import facts_in
from yamaa_docs.book.sheet import WHOLE, Role, Row, Sheet
from yamaa_docs.book.variables import NAME
from yamaa_docs.prose.changes import describe
from yamaa_docs.prose.phrase import plain, printable
from yamaa_docs.prose.voice import Prose
from yamaa_docs.roundtrip.former_ids import current_key
from yamaa_docs.roundtrip.marking import row_id
from yamaa_docs.roundtrip.marks import FIRST_WITH_FACTS, Mark, fingerprint
from yamaa_docs.roundtrip.returned import Remark
from yamaa_docs.spec.model import Dataset
from yamaa_docs.spec.project import read_project
from yamaa_docs.spec.subjects import Kind, Subject
from yamaa_docs.spec.yamlfile import read_yaml

_SPEC_CHANGED = "the spec has changed."


class Located(NamedTuple):
    sheet: Sheet
    row: Row


class Tracer:
    """Traces returned rows to one document."""

    def __init__(self, document: Document) -> None:
        self.document, self.now = document, document.dataset
        self.rows = self._by_id(document.sheets)
        self._rows_in = functools.cache(lambda then: self._by_id(definition_sheets(Prose(then))))
        self._changes = functools.cache(lambda then: describe(Prose(then), Prose(self.now)))

    def find(self, remark: Remark) -> Located | None:
        identity = self._identity(remark)
        if identity is None:
            # A check that was known by its position can still be known by its words.
            start = remark.mark.row_id.rpartition("/")[0] + "/"
            own = (found for name, found in self.rows.items() if name.startswith(start))
            worded = {fingerprint("|".join(map(plain, one.row.cells))): one for one in own}
            return worded.get(remark.mark.facts)
        if identity in self.rows or "~" not in identity:
            return self.rows.get(identity)
        # An unnamed check was edited, if it alone of its kind has gone and just one has come.
        start = identity.rpartition("~")[0] + "~"
        before = self._rows_in(then) if (then := self._then(remark)) else remark.among
        old, new = ({n for n in names if n.startswith(start)} for names in (before, self.rows))
        return self.rows[min(new - old)] if len(old - new) == len(new - old) == 1 else None

    def illustrated(self, remark: Remark) -> Located | None:
        """The variable of an example, whose own row only a run of the benchmark would give."""
        if not remark.mark.key.startswith(EXAMPLE_KEY):
            return None
        name = remark.cells.get(NAME.title, "").partition(",")[0]
        return self.rows.get(row_id(self.now.domain, f"variable/{name}"))

    def place(self, found: Located | None) -> tuple[str, int]:
        """A codelist is written in the project's files, and a dataset's own on its variable."""
        kind, name = subject = found.row.subject if found else WHOLE
        path = self.document.entry.project
        if kind != Kind.CODELIST:
            return self.document.loaded.place(subject)
        if path and name in self.now.codelists:
            for source in read_project(path).fields["codelists"]:
                file = path.parent / source if isinstance(source, str) else path
                for one in (read_yaml(file) if isinstance(source, str) else source)["codelists"]:
                    if one["id"] == name:
                        return os.path.normpath(file), one.lines["id"]
        return self.document.loaded.place(Subject(Kind.VARIABLE, name.rpartition(".")[2]))

    def changes(self, remark: Remark, found: Located | None) -> list[str]:
        """Facts decide whether a row has changed. Words only show how."""
        mark, then, identity = remark.mark, self._then(remark), self._identity(remark)
        if then is self.now or mark.is_thread:
            return []
        if mark.key.startswith(("version/", "sign-off", "source/", EXAMPLE_KEY)):
            return ["the spec has a newer version."] if mark.version else []
        if found is None:
            # Which conventions a dataset states is a matter of wording.
            is_known = identity and not identity.partition("/")[2].startswith("dataset/convention/")
            gone = "this row is no longer in the spec." if is_known else _SPEC_CHANGED
            return [gone] if is_known or mark.version else []
        if then and (old := self._rows_in(then).get(identity or "")):
            before = facts_in(then).of(old.row)
            prints = tuple(fingerprint(printable(plain(cell))) for cell in old.row.cells)
        elif remark.format >= FIRST_WITH_FACTS and len(digests := mark.facts.split()) == 3:
            before, prints = (digests[0], digests[1], digests[2]), remark.prints
        else:
            return [_SPEC_CHANGED] if mark.version and not then else []
        now = facts_in(self.now).of(found.row)
        about, rule, behind = (a != b for a, b in zip(before, now, strict=True))
        is_ruled = rule or behind
        said = [
            f"{column.title} now reads: {text}"
            for column, text in zip(found.sheet.columns, map(plain, found.row.cells), strict=True)
            if text and fingerprint(printable(text)) not in prints
            if (is_ruled if column.role is Role.RULE else about or (is_ruled and column.is_running))
        ]
        said += self._behind(found.row.subject, then) if is_ruled and not said else []
        if behind and not said:
            return ["a working variable, lookup, template or input behind it has changed."]
        return said or (["its definition has changed."] if about or rule else [])

    def seen(self, remark: Remark) -> tuple[str, tuple[str, ...]]:
        """The version that the reviewer saw, and the row's facts in it if those can be known."""
        then = self._then(remark)
        key = defining_key(Mark(self._identity(remark) or "").key)
        old = then and self._rows_in(then).get(row_id(remark.mark.domain, key))
        if then:
            return then.digest[:SHORT_DIGEST], facts_in(then).of(old.row) if old else ()
        return remark.mark.version, facts_marked(remark)

    def _behind(self, subject: Subject, then: Dataset | None) -> list[str]:
        if then is None:
            return []
        behind = facts_in(then).behind(subject) | facts_in(self.now).behind(subject)
        return [
            f"{one.what} now reads: {plain(one.after) or 'removed'}"
            for one in self._changes(then)
            if one.change.subject in behind and one.alters
        ]

    def _then(self, remark: Remark) -> Dataset | None:
        """The version that the workbook showed, if it is today's or history has it."""
        form = self.document.form_of(remark.mark.version, remark.format == 1)
        return form.dataset if form else None

    def _identity(self, remark: Remark) -> str | None:
        mark = remark.mark
        if remark.format >= FIRST_WITH_FACTS or (not remark.format and mark.row_id in self.rows):
            return mark.row_id
        key = current_key(mark.key, self._then(remark) if remark.format else self.now)
        return mark.row_id if key == mark.key else key and row_id(mark.domain, key)

    def _by_id(self, sheets: list[Sheet]) -> dict[str, Located]:
        return {
            row_id(self.now.domain, key): Located(sheet, row)
            for sheet in sheets
            for row in sheet.rows
            for key in (row.key, *row.other_keys)
        }


def facts_marked(remark: Remark) -> tuple[str, ...]:
    return tuple(remark.mark.facts.split()) if remark.format >= FIRST_WITH_FACTS else ()


def differing(texts: list[tuple[str, str]], found: Located | None) -> list[tuple[str, str]]:
    """The texts that the spec's row does not hold, alone or after a header as in a study's tab."""
    cells = zip(found.sheet.headers, found.row.cells, strict=True) if found else ()
    known = " ".join(" ".join(f"{header}: {plain(cell)}" for header, cell in cells).split())
    return [
        (f"Not as in the spec, under {title}", text)
        for title, text in texts
        if any(" ".join(line.split()) not in known for line in text.splitlines())
    ]
