"""`yamaa-docs sign`: recording a decision that is given on the command line."""

from dataclasses import replace
from datetime import date
from pathlib import Path

import click

from yamaa_docs.book.document import Document
from yamaa_docs.book.gathering import gather
from yamaa_docs.commands.decisions import (
    Pending,
    decision,
    known_role,
    log_objection,
    of_mapping_spec,
    without_role,
    write,
)
from yamaa_docs.history.git import FETCH_ALL, Repository
from yamaa_docs.history.versions import Form
from yamaa_docs.options import Options
from yamaa_docs.review.belonging import Logs
from yamaa_docs.review.upstream import as_producer
from yamaa_docs.support.problems import InputError, Problem
from yamaa_docs.support.repository import repository_of


def sign(
    options: Options,
    reviewer: str,
    verdict: str,
    comment: str,
    role: str = "",
    day: date | None = None,
    at: str | None = None,
) -> list[Problem]:
    """Decide on every dataset of one spec, benchmark or study, as it is or as it was `at`."""
    books, problems = gather(options, to_sign=True)
    if len(books) > 1:
        raise click.UsageError("PATH holds several benchmarks, studies or specs. Name just one.")
    if not books:
        return problems
    path, documents = books[0].unit.path, books[0].read(with_history=True).documents
    faults = books[0].attempt(lambda book: [p for one in book.documents for p in one.problems])
    if faults or not documents:
        why = "nothing was signed, because the mapping spec is not complete."
        return [*problems, *faults, Problem(str(path), None, why)]
    try:
        role = known_role(role, documents[0])
    except ValueError as error:
        raise InputError(path, str(error)) from error
    tree, pending, signed = None if at is None else _tree(path, at), [], []
    for document in documents:
        form, producers = document.form, document.producers_now()
        if tree is not None:
            if not (then := _form_in(tree, document, str(at))):
                text = f"{document.domain} is not signed, since {at} does not have it."
                problems.append(Problem(str(document.entry.path), None, text, is_notice=True))
                continue
            fed = ((p.domain, _held(tree, p)) for p in document.producers if p.is_accepted)
            form, producers = then, producers | {n: as_producer(f) for n, f in fed if f}
        record = decision(document, reviewer, role, verdict, comment, day)
        one = of_mapping_spec(record, document, form, producers)
        pending.append(_unless_repeated(one, document) if day else one)
        signed.append(document)
    if not pending:
        raise InputError(path, f"nothing was signed, because {at} has none of these datasets.")
    log_objection(pending[-1].record, signed, logs := Logs())
    problems += write(pending, logs, options)
    return [*problems, *without_role([pending[-1].record], signed[-1])]


def _unless_repeated(pending: Pending, document: Document) -> Pending:
    """A decision with a date and no time is the same as that day's last, if it says the same."""
    new = pending.record
    own = [r for r in document.standing.records if (r.person, r.date) == (new.person, new.date)]
    for old in own[-1:]:
        if old.digest == new.digest and old.act == replace(new, decided=old.decided).act:
            return pending._replace(record=replace(new, decided=old.decided))
    return pending


def _tree(path: Path, revision: str) -> dict[str, str]:
    if (root := repository_of(path)) is None:
        raise InputError(path, "--at needs PATH to be in a git repository.")
    repository = Repository(root)
    if commit := repository.commit_of(revision):
        return repository.tree(commit)
    remedy = FETCH_ALL if repository.is_shallow() else "Name a commit, branch or tag."
    raise InputError(root, f'git does not know the revision "{revision}". {remedy}')


def _held(tree: dict[str, str], document: Document) -> Form | None:
    """The form whose files are those of the tree."""
    forms = {f.commit.id: f for version in document.versions for f in version.forms if f.commit}
    folded = {path.lower(): blob for path, blob in tree.items()}
    for revision in reversed(document.past.revisions):
        if all(tree.get(p, folded.get(p.lower())) == blob for p, blob in revision.blobs):
            return forms.get(revision.commit.id)
    return None


def _form_in(tree: dict[str, str], document: Document, revision: str) -> Form | None:
    """None for a dataset that came later."""
    form, names = _held(tree, document), {document.where.spec}
    if form is None and tree.keys() & (names | {r.entry for r in document.past.revisions}):
        raise InputError(
            document.entry.path,
            f"nothing was signed, because {document.domain} at {revision} is not a readable "
            "version in this branch's history. Name a commit of this branch, in a full clone.",
        )
    return form
