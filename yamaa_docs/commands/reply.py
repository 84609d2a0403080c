"""`yamaa-docs reply`: answering or closing one thread."""

import difflib

import click

from yamaa_docs.book.gathering import gather
from yamaa_docs.commands.log_entry import log_of, save
from yamaa_docs.options import Options
from yamaa_docs.review.belonging import Logs
from yamaa_docs.review.log import ANSWERED, CLOSED, OPEN
from yamaa_docs.review.records import person_of
from yamaa_docs.spec.definition import digest_of
from yamaa_docs.support.problems import InputError, Problem


def reply(options: Options, identity: str, author: str, text: str, closes: bool) -> list[Problem]:
    (books, problems), logs = gather(options), Logs()
    if not books:
        return problems
    known = {
        (thread.id, log_of(document, logs, thread.id))
        for document in (document for book in books for document in book.documents)
        for thread in (*document.threads, *document.shared_threads)
    }
    if logs.problems:
        return logs.problems
    wanted, path = identity.strip().upper(), options.root / options.sources[0]
    found = [(name, log) for name, log in known if wanted in (name, name.rpartition("-")[2])]
    if len(found) > 1:
        message = (
            f"several comments answer to {identity}. Give the whole ID, and its study as PATH."
        )
        raise InputError(path, message)
    if not found:
        close = difflib.get_close_matches(wanted, sorted(name for name, _ in known), 1, 0.8)
        hint = f"Did you mean {close[0]}?" if close else "The Comment log sheet lists the IDs."
        raise InputError(path, f"no comment here has the ID {identity}. {hint}")
    name, log = found[0]
    thread, last = log.threads[name], log.threads[name].messages[-1]
    status = CLOSED if closes else OPEN if thread.is_raised_by(author) else ANSWERED
    is_repeated = (last.person, last.text) == (person_of(author), text.strip())
    if last.status == status and (is_repeated or not text.strip()):
        click.echo(f"Already recorded: {name} is {status}.", err=True)
        return problems
    log.follow(name, digest_of([last.act, person_of(author), status])[:16], author, text, status)
    save(logs, options.root)
    return problems
