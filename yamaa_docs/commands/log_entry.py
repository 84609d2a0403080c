"""What the commands that add to the comment log share."""

from pathlib import Path

import click

from yamaa_docs.book.document import Document
from yamaa_docs.prose.phrase import printable
from yamaa_docs.review.belonging import Logs
from yamaa_docs.review.log import Topic, home_of_log
from yamaa_docs.review.threads import Log
from yamaa_docs.spec.load import study_of
from yamaa_docs.spec.project import read_project
from yamaa_docs.support.counting import counted
from yamaa_docs.support.problems import relative


def log_of(document: Document, logs: Logs, identity: str = "") -> Log:
    """The log that holds a thread, or else the one for the document's new threads."""
    near = logs.near(document.entry, document.past, document.top)
    return next((log for log in near if identity in log.threads), near[0])


def topic_in(document: Document, title: str, is_shared: bool = False) -> Topic:
    """One that `is_shared` is about the document's study, where it has one."""
    entry, home, title = (
        document.entry,
        home_of_log(document.entry),
        printable(" ".join(title.split())),
    )
    project, study = entry.project.name if entry.project else "", study_of(entry)
    if is_shared and project:
        return Topic(title, project=project, study=study)
    spec = relative(entry.path, home)
    return Topic(title, document.domain, model_of(document), spec, project, study)


def model_of(document: Document) -> str:
    """A refused spec has the model under which its project lists it."""
    if document.is_accepted:
        return document.dataset.model
    project = document.entry.project
    return read_project(project).members.get(document.entry.path, "") if project else ""


def save(logs: Logs, root: Path) -> bool:
    """Write what was added, and say so. False if there was nothing."""
    changed = [log for log in logs if log.added]
    for log in changed:
        path, names = relative(log.save(), root), {message.thread for message in log.added}
        raised = sum(message.topic is not None for message in log.added)
        counts = {"comment": raised, "response": len(log.added) - raised}
        what = " and ".join(counted(count, word) for word, count in counts.items() if count)
        click.echo(f"Recorded {what} in {path}.", err=True)
        for thread in (t for t in log.threads.values() if t.first.thread in names):
            click.echo(printable(f"  {thread.id}  {thread.topic.title}  {thread.status}"), err=True)
    return bool(changed)
