"""The Revision history sheet, and the review status in words."""

import functools

from yamaa_docs.book.sheet import WHOLE, Column, Placement, Role, Sheet, values
from yamaa_docs.history.versions import Form, Version
from yamaa_docs.prose.changes import Described, describe, summary
from yamaa_docs.prose.phrase import Name, Phrase, Words, all_of, say, stacked
from yamaa_docs.prose.voice import Prose
from yamaa_docs.review.records import APPROVE, FIRST_FORMAT, Record
from yamaa_docs.review.signoff import APPROVED, IN_REVIEW, Standing
from yamaa_docs.review.upstream import Drift
from yamaa_docs.spec.model import Dataset
from yamaa_docs.spec.sameness import aligned
from yamaa_docs.support.counting import counted

REVISION_HISTORY = "Revision history"
WORKING_COPY = "Working copy"
SHORT_DIGEST = 12


def changes_by_version(versions: list[Version], current: Prose) -> list[list[Described]]:
    """For each version, how it differs from the last readable one before it."""
    prose_of = functools.cache(lambda d: current if d is current.dataset else Prose(d))
    found = list[list[Described]]()
    last: Form | None = None
    for version in versions:
        found.append([])
        if last and version.forms:
            old, first = last.dataset, version.forms[0]
            moved = aligned(old.definition, last.where, first.dataset.definition, first.where)
            before = old if moved is old.definition else Dataset(moved)
            found[-1] = describe(prose_of(before), prose_of(first.dataset))
        last = version.forms[-1] if version.forms else last
    return found


def history_sheet(
    versions: list[Version], changes: list[list[Described]], gap: str, standing: Standing
) -> Sheet:
    columns = [Column("version", "Version", Role.KEY), *values(date="Date", author="Author")]
    columns += [Column("account", "Description", Role.RULE), Column("reviewer", "Reviewer")]
    columns.append(Column("approvals", "Sign-off", Role.TEXT))
    purpose = "What changed in each version, and who approved it."
    sheet = Sheet(REVISION_HISTORY, purpose, columns, Placement.REPLACED)
    is_first = True
    for version, described in zip(versions, changes, strict=True):
        commit = version.commit
        approvals = standing.approvals_of(version.dataset.digest) if version.dataset else []
        account = _account(version, described, is_first, gap)
        if commit is None and is_first and len(versions) > 1:
            account = "Not committed, or it uses a file that the repository does not hold."
        sheet.add(
            WHOLE,
            f"version/{version.number or 'working'}",
            version=version_name(version),
            date=commit and commit.date,
            author=commit and commit.author,
            account=stacked([commit and commit.subject, account]),
            reviewer=stacked(record.reviewer for record in approvals),
            approvals=stacked(f"Approved {r.date}, as worded by {r.worded_by}" for r in approvals),
        )
        is_first = is_first and version.dataset is None
    sheet.rows.reverse()
    return sheet


def version_name(version: Version) -> str:
    tags = f" ({', '.join(version.tags)})" if version.tags else ""
    return f"{version.number}{tags}" if version.number else WORKING_COPY


def version_judged(record: Record, standing: Standing, versions: list[Version]) -> str:
    """The version that a decision is about: by its number, or else by its digest."""
    numbers = [v.number for v in versions if v.dataset and v.dataset.digest == record.digest]
    number = numbers[-1] if numbers else None
    if record.digest == standing.digest:
        return f"this version ({number})" if number else "this version"
    if number:
        return f"an earlier version ({number})"
    return f"another version (digest {record.digest[:SHORT_DIGEST]})"


def decision_words(record: Record, version: str) -> str:
    verb = "approved" if record.decision == APPROVE else "rejected"
    return f"{record.signatory} {verb} {version} of the {record.of} on {record.date}"


def status_lines(
    standing: Standing, versions: list[Version], has_code: bool = False
) -> list[Phrase]:
    """Each reviewer's latest decision, and what still stands in the way."""
    lines = [_decision(r, version_judged(r, standing, versions)) for r in standing.latest]
    lines += (
        say(f"The approval by {record.reviewer} does not cover the code of project functions.")
        for record in standing.approvals_of(standing.digest)
        if has_code and record.format == FIRST_FORMAT
    )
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
        heading = f"{_since(record)}:"
        if record.signed is None:
            parts.append(f"{heading} not known, as the repository did not have that version.")
        else:
            parts.append(say(heading, summary(describe(Prose(Dataset(record.signed)), current))))
    return stacked(parts)


def input_changes(found: list[tuple[Record, Drift]]) -> list[Phrase]:
    return [
        say(
            f"{_since(record)}, the rules of ",
            all_of(map(Name, drift.datasets)),
            " have changed. That can change ",
            all_of(map(Name, drift.variables))
            if drift.variables
            else "no variable of this dataset",
            ".",
        )
        for record, drift in found
    ]


def copied_label_changes(standing: Standing, current: Dataset) -> list[Phrase]:
    """A label that is copied from another dataset is signed there, and may change after this."""
    lines = []
    for record in standing.approvals_of(standing.digest):
        signed = Dataset(record.signed).columns if record.signed else {}
        if names := [Name(n) for n, c in signed.items() if c.label != current.columns[n].label]:
            lines.append(say(_since(record), ", an input has relabelled ", all_of(names), "."))
    return lines


def _since(record: Record) -> str:
    return f"Since {record.reviewer} approved it on {record.date}"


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


def _decision(record: Record, version: str) -> Phrase:
    comment = say(": ", stacked(record.comment.splitlines())) if record.comment else "."
    return say(f"{decision_words(record, version)} ({record.worded_by})", comment)
