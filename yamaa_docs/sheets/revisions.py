"""The Revision history sheet, and the review status in words."""

from yamaa_docs.history.records import APPROVE, Record
from yamaa_docs.history.signoff import APPROVED, IN_REVIEW, Standing
from yamaa_docs.history.versions import Version
from yamaa_docs.prose.changes import Described, describe, summary
from yamaa_docs.prose.phrase import Phrase, Words, say, stacked
from yamaa_docs.prose.variables import Prose
from yamaa_docs.sheets.table import Sheet
from yamaa_docs.spec.model import Dataset
from yamaa_docs.support.counting import counted

REVISION_HISTORY = "Revision history"
WORKING_COPY = "Working copy"


def changes_by_version(versions: list[Version], current: Prose) -> list[list[Described]]:
    """For each version, how it differs from the last readable one before it."""
    found, before = list[list[Described]](), None
    for version in versions:
        after = version.dataset and _prose_of(version.dataset, current)
        found.append(describe(before, after) if before and after else [])
        before = after or before
    return found


def history_sheet(
    versions: list[Version], changes: list[list[Described]], gap: str, standing: Standing
) -> Sheet:
    headers = ["Version", "Date", "Author", "Description", "Reviewer", "Sign-off"]
    sheet = Sheet(REVISION_HISTORY, headers, ("Description", "Sign-off"))
    is_first = True
    for version, described in zip(versions, changes, strict=True):
        commit = version.commit
        approvals = standing.approvals_of(version.dataset.digest) if version.dataset else []
        account = _account(version, described, is_first, gap)
        if commit is None and is_first and len(versions) > 1:
            account = "Not committed, or it uses a file that the repository does not hold."
        sheet.add(
            "field/domain",
            version_name(version),
            commit and commit.date,
            commit and commit.author,
            stacked([commit and commit.subject, account]),
            stacked(record.reviewer for record in approvals),
            stacked(f"Approved {r.date}, as worded by {r.worded_by}" for r in approvals),
            key=f"version/{version.number or 'working'}",
        )
        is_first = is_first and version.dataset is None
    sheet.rows.reverse()
    return sheet


def version_name(version: Version) -> str:
    tags = f" ({', '.join(version.tags)})" if version.tags else ""
    return f"{version.number}{tags}" if version.number else WORKING_COPY


def status_lines(standing: Standing) -> list[Phrase]:
    """Each reviewer's latest decision, and what still stands in the way."""
    lines = [_decision(record, standing) for record in standing.latest]
    if standing.status == IN_REVIEW and standing.needed > 1:
        lines.append(say(f"{counted(standing.needed, 'approval')} are needed."))
    if standing.has_damaged:
        lines.append(say("A sign-off record is damaged and may hold a rejection."))
    return lines


def changes_since(standing: Standing, current: Prose) -> Phrase:
    """What has changed since each approval that has lapsed."""
    if standing.status == APPROVED:
        return ()
    parts: list[Words] = []
    for record in {record.digest: record for record in standing.lapsed}.values():
        heading = f"Since {record.reviewer} approved it on {record.date}:"
        if record.signed is None:
            parts.append(f"{heading} not known, as the repository did not have that version.")
        else:
            parts.append(say(heading, summary(describe(Prose(Dataset(record.signed)), current))))
    return stacked(parts)


def _prose_of(dataset: Dataset, current: Prose) -> Prose:
    return current if dataset is current.dataset else Prose(dataset)


def _account(version: Version, described: list[Described], is_first: bool, gap: str) -> Words:
    if version.dataset is None:
        return f"The engine cannot read this revision: {version.unreadable}."
    if gap:
        return f"The history is not shown, because {gap}."
    if version.commit is None and is_first:
        return "Not committed."
    if version.commit is None:
        return say(
            "Uncommitted changes:", summary(described) or " back to the last readable version."
        )
    if is_first:
        kind = "First version" if version.number == 1 else "First readable version"
        return f"{kind}, with {counted(len(version.dataset.output_columns), 'variable')}."
    return summary(described) or "The same as the last readable version."


def _decision(record: Record, standing: Standing) -> Phrase:
    verb = "approved" if record.decision == APPROVE else "rejected"
    what = "this version" if record.digest == standing.digest else "another version"
    comment = say(": ", stacked(record.comment.splitlines())) if record.comment else "."
    return say(f"{record.reviewer} {verb} {what} on {record.date} ({record.worded_by})", comment)
