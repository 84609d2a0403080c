"""A study's Sign-off sheet: the decisions so far, and a row to fill in for each that is awaited."""

from yamaa_docs.book.document import Document
from yamaa_docs.book.revisions import SHORT_DIGEST, version_judged
from yamaa_docs.book.sheet import WHOLE, Column, Role, Row, Sheet, values
from yamaa_docs.prose.phrase import Words, say, stacked
from yamaa_docs.review.records import APPROVE, person_of
from yamaa_docs.review.signoff import APPROVED

SIGN_OFF, SIGN_OFF_KEY = "Sign-off", "sign-off"
DATASET, REVIEWER, ROLE = "Dataset", "Reviewer", "Role"
DECISION, DATE, COMMENT = "Decision", "Date", "Comment"
_NOT_REGULATED = "This is a review record, not a regulated electronic signature."
_HOW_TO_SIGN = (
    "To sign, fill in the yellow cells: your name as Reviewer, Approve or Reject as Decision, and "
    "a Date such as 2026-03-05. Give the reason for a rejection as Comment.",
    "To sign every dataset at once, fill in one row and write All as its Dataset.",
)


def sign_off(documents: list[Document]) -> list[Sheet]:
    purpose = f"The decisions so far, and rows to sign in. {_NOT_REGULATED}"
    columns = [Column("owner", DATASET, Role.KEY), *values(version="Version")]
    columns += [*values(status="Dataset status"), *values(True, role=ROLE)]
    columns += values(reviewer=REVIEWER, decision=DECISION, date=DATE, judged="Version judged")
    columns += [Column("comment", COMMENT, Role.TEXT), Column("digest", "Digest")]
    sheet = Sheet(SIGN_OFF, purpose, columns, is_form=True)

    def add(d: Document, names: list[str], **cells: Words) -> None:
        cells |= {"owner": d.domain, "version": d.version, "status": d.status}
        key = "/".join(filter(None, [SIGN_OFF_KEY, *map(person_of, names)]))
        sheet.rows.append(Row(WHOLE, key, [say(cells.get(c.id)) for c in columns], owner=d))
        if "reviewer" not in cells:
            sheet.rows[-1].asked = ("reviewer", "decision", "date", "comment")

    for d in documents:
        for record in d.standing.latest:
            judged = version_judged(record, d.standing, d.versions).capitalize()
            add(
                d,
                [record.reviewer, record.role],
                role=record.role,
                reviewer=record.reviewer,
                decision="Approve" if record.decision == APPROVE else "Reject",
                date=record.date,
                judged=f"{judged}, {record.worded_by}",
                comment=stacked(record.comment.splitlines()),
                digest=record.digest[:SHORT_DIGEST],
            )
        for role in d.standing.awaited or [""] * (d.status != APPROVED):
            add(d, [role], role=role)
    sheet.instructions = (*_HOW_TO_SIGN * any(row.asked for row in sheet.rows), _NOT_REGULATED)
    return [sheet.trimmed()]
