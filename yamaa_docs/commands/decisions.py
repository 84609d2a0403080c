"""Making sign-off records, whatever the decisions were read from, and writing them."""

from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import NamedTuple

import click

from yamaa_docs import __version__
from yamaa_docs.book.document import Document
from yamaa_docs.book.revisions import SHORT_DIGEST, version_name
from yamaa_docs.commands.log_entry import log_of, save, topic_in
from yamaa_docs.history.versions import Form
from yamaa_docs.options import Options
from yamaa_docs.prose.phrase import printable
from yamaa_docs.review.belonging import Logs
from yamaa_docs.review.dates import time_on
from yamaa_docs.review.records import (
    FORMAT,
    MAPPING_SPEC,
    REJECT,
    Producer,
    Record,
    person_of,
    write_record,
)
from yamaa_docs.review.signoff import Evidence, home_of
from yamaa_docs.spec.definition import definition_digest, digest_of
from yamaa_docs.spec.sameness import aligned
from yamaa_docs.support.problems import Problem, relative


class Pending(NamedTuple):
    """A record to write. `known` are those that its subject already has."""

    record: Record
    beside: Path
    version: str
    known: Evidence


def decision(
    document: Document, reviewer: str, role: str, verdict: str, comment: str, day: date | None
) -> Record:
    """A decision made outside the site, with its version still to be filled in."""
    own = (r.instant for r in document.standing.records if r.person == person_of(reviewer))
    return Record(
        of=MAPPING_SPEC,
        name=document.domain,
        spec="",
        reviewer=" ".join(reviewer.split()),
        role=role,
        decision=verdict,
        decided=time_on(day, own),
        comment=comment.strip(),
        worded_by=f"yamaa-docs {__version__}",
        digest="",
        signed=None,
    )


def known_role(role: str, document: Document) -> str:
    """As the study spells it. Raises ValueError, since a misspelt role would never count."""
    roles = {person_of(one): one for one in document.roles}
    if roles and role.strip() and person_of(role) not in roles:
        listed = ", ".join(document.roles)
        raise ValueError(
            f'"{role}" is not one of the study\'s roles. Use one of {listed}, or none.'
        )
    return roles.get(person_of(role), " ".join(role.split()))


def of_mapping_spec(
    record: Record, document: Document, form: Form | None, producers: dict[str, Producer]
) -> Pending:
    """With no `form`, the record keeps the digest and the format that it came with."""
    home, now = home_of(document.entry), document.form
    record = replace(
        record,
        spec=relative(document.entry.path, home),
        study=now.study,
        folder=relative(home, document.top),
        base=now.where.base,
        producers=producers,
    )
    version = f"a version that this clone does not have (digest {record.digest[:SHORT_DIGEST]})"
    if form:
        # The record says where the spec is now, so its paths are spelled from there.
        then = form.where if form.commit else now.where
        signed = aligned(form.dataset.definition, then, now.dataset.definition, now.where)
        record = replace(record, format=FORMAT, digest=definition_digest(signed), signed=signed)
        own = next((v for v in reversed(document.versions) if v.means(form)), document.versions[-1])
        name = f"version {version_name(own)}" if own.number else "the working copy"
        stale = ", which is no longer current" * (record.digest != now.dataset.digest)
        version = f"{name}, digest {record.digest[:SHORT_DIGEST]}{stale}"
    return Pending(record, home, version, document.evidence)


def log_objection(record: Record, documents: list[Document], logs: Logs, text: str = "") -> None:
    """The reason for a rejection is a thread, so that no later decision can bury it."""
    text, main = text or record.comment, documents[-1]
    if record.decision == REJECT and text:
        title = ", ".join(document.domain for document in documents)
        topic = topic_in(main, title, is_shared=len(documents) > 1)
        origin = record.origin or digest_of([record.person, record.decided, title])[:16]
        log_of(main, logs).start(topic, origin, record.reviewer, text, record.date)


def is_recorded(pending: Pending) -> bool:
    """A record that lacks what was signed gives way to one that has it."""
    new = pending.record
    return any(
        old.act == new.act or (new.origin and (old.origin, old.name) == (new.origin, new.name))
        for old in (claim.record for claim in pending.known.claims)
        if old.signed or not new.signed
    )


def write(pending: list[Pending], logs: Logs, options: Options) -> list[Problem]:
    if logs.problems:
        return logs.problems
    for one in pending:
        record = one.record
        what = f"{record.decision} for the {record.of} {record.name}"
        said = f"Already recorded: {what}"
        if not is_recorded(one):
            said = f"Recorded {what} in {relative(write_record(record, one.beside), options.root)}"
        click.echo(printable(f"{said}. {record.signatory} signed {one.version}."), err=True)
    save(logs, options.root)
    return []


def without_role(records: list[Record], document: Document) -> list[Problem]:
    names = dict.fromkeys(r.reviewer for r in records if r.decision != REJECT and not r.role)
    text = "the approval by {} has no role, so it stands for none of {}."
    return [
        Problem(str(document.entry.project), None, text.format(n, ", ".join(document.roles)), True)
        for n in (names if document.roles else ())
    ]
