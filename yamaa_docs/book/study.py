"""The sheets that a study's datasets share."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace

from yamaa_docs.book import codelists
from yamaa_docs.book.document import Document
from yamaa_docs.book.revisions import REVISION_HISTORY, SHORT_DIGEST, version_judged
from yamaa_docs.book.sheet import WHOLE, Column, Placement, Role, Row, Sheet, values
from yamaa_docs.prose.phrase import Name, Words, joined, say
from yamaa_docs.review.records import APPROVE

_DATASET = Column("owner", "Dataset", Role.KEY)


def _rows(document: Document, name: str) -> Iterator[tuple[Row, dict[str, Words]]]:
    for sheet in (sheet for sheet in document.sheets if sheet.name == name):
        yield from ((row, dict[str, Words](sheet.cells(row))) for row in sheet.rows)


def _add(sheet: Sheet, row: Row, cells: dict[str, Words], key: str = "") -> None:
    """A dataset's row, which stays that dataset's, with other cells."""
    filled = [say(cells.get(column.id)) for column in sheet.columns]
    sheet.rows.append(replace(row, key=key or row.key, cells=filled))


def _codelists(documents: list[Document]) -> list[Sheet]:
    """The project's codelists once each, and then each dataset's own lists."""
    sheet, users = codelists.empty_sheet(Role.TEXT), defaultdict[str, list[Name]](list)
    for document in documents:
        for name, variables in codelists.codelist_users(document.dataset).items():
            users[name] += (Name(f"{document.domain}.{variable}") for variable in variables)
    owners = {name: d for d in reversed(documents) for name in d.dataset.codelists}
    for name, codelist in {k: c for d in documents for k, c in d.dataset.codelists.items()}.items():
        for row in codelists.add_codelist(sheet, codelist, joined(users[name], ", ")):
            row.owner = owners[name]
    for document in documents:
        for row, cells in _rows(document, sheet.name):
            if row.subject.name not in document.dataset.codelists:
                _add(sheet, row, cells | {"users": Name(document.domain)})
    return [sheet]


def _merged(documents: list[Document]) -> list[Sheet]:
    found = defaultdict[str, list[Sheet]](list)
    for sheet in (s for d in documents for s in d.sheets if s.placement is Placement.MERGED):
        found[sheet.name].append(sheet)
    merged = []
    for name, sheets in found.items():
        widest_first = sorted(sheets, key=lambda sheet: -len(sheet.columns))
        columns = dict.fromkeys(column for sheet in widest_first for column in sheet.columns)
        merged.append(Sheet(name, sheets[0].purpose, [_DATASET, *columns]))
        for document in documents:
            for row, cells in _rows(document, name):
                _add(merged[-1], row, cells | {"owner": document.domain})
    return merged


def _change_log(documents: list[Document]) -> list[Sheet]:
    columns = [_DATASET, *values(version="Version", date="Date", author="Author")]
    columns.append(Column("what", "What changed"))
    columns += (Column(title.lower(), title, Role.TEXT) for title in ("Before", "After", "Reason"))
    sheet = Sheet("Change log", "Every change to every dataset, newest first.", columns)
    entries = [
        (document, *entry)
        for document in documents
        for entry in zip(
            document.versions,
            document.changes,
            reversed(list(_rows(document, REVISION_HISTORY))),
            strict=True,
        )
    ]
    entries.sort(key=lambda e: -e[1].commit.position if e[1].commit else -float("inf"))
    for document, version, changes, (row, cells) in entries:
        cells["owner"] = document.domain
        if not changes:
            _add(sheet, row, cells | {"what": "Dataset", "reason": cells["account"]})
        cells["reason"] = version.commit.subject if version.commit else "Not committed"
        for one in changes:
            what = joined([one.what, one.aspect or one.change.kind], ", ")
            key = f"{row.key}/{one.change.subject}".rstrip("/") + f"/{one.change.aspect}"
            said: dict[str, Words] = {"what": what, "before": one.before, "after": one.after}
            _add(sheet, row, cells | said, key.rstrip("/"))
    return [sheet]


def _sign_off(documents: list[Document]) -> list[Sheet]:
    purpose = (
        "The status of each dataset and each reviewer's latest decision. This is a review record, "
        "not a regulated electronic signature."
    )
    columns = [_DATASET, *values(version="Version", status="Dataset status", reviewer="Reviewer")]
    columns += values(decision="Decision", date="Date", judged="Version judged")
    columns += [Column("comment", "Comment", Role.TEXT), Column("digest", "Digest")]
    sheet = Sheet("Sign-off", purpose, columns, is_form=True)
    for d in documents:
        row = Row(WHOLE, "sign-off", [], owner=d)
        start: dict[str, Words] = {"owner": d.domain, "version": d.version, "status": d.status}
        for record in d.standing.latest:
            judged = version_judged(record, d.standing, d.versions).capitalize()
            said: dict[str, Words] = {
                "reviewer": record.reviewer,
                "decision": "Approve" if record.decision == APPROVE else "Reject",
                "date": record.date,
                "judged": f"{judged}, {record.worded_by}",
                "comment": record.comment,
                "digest": record.digest[:SHORT_DIGEST],
            }
            _add(sheet, row, start | said, f"sign-off/{record.person}")
        if not d.standing.latest:
            _add(sheet, row, start)
    return [sheet]


type _Maker = Callable[[list[Document]], list[Sheet]]
STUDY_SHEETS: list[_Maker] = [_codelists, _merged, _change_log, _sign_off]
