"""The commands that take in what reviewers have said."""

import zipfile
from datetime import date
from pathlib import Path
from typing import Any

import click

from yamaa_docs.cli.frame import (
    FILE,
    expanded,
    finish,
    main,
    option_flags,
    options_of,
)

_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".xlsb", ".ods")


def _date(context: click.Context, parameter: click.Parameter, text: str | None) -> date | None:
    from yamaa_docs.review.dates import read_date

    try:
        return None if text is None else read_date(text)
    except ValueError as error:
        raise click.BadParameter(str(error)) from error


@main.command()
@click.argument("path")
@click.option("--reviewer", metavar="NAME", help="Who decided.")
@click.option("--decision", type=click.Choice(["approve", "reject"], False))
@click.option("--comment", default="", metavar="TEXT")
@click.option("--role", default="", metavar="TEXT", help="As what they decided.")
@click.option("--date", "day", metavar="DATE", callback=_date, help="When. [default: today]")
@click.option("--at", metavar="REV", help="The commit or tag that they saw. [default: as it is]")
@click.option(
    "--from",
    "file",
    type=FILE,
    help="A workbook with its Sign-off sheet filled in, a review saved from the site, or its "
    "Discussion's text.",
)
@option_flags
def sign(
    path: str,
    reviewer: str | None,
    decision: str | None,
    comment: str,
    role: str,
    day: date | None,
    at: str | None,
    file: Path | None,
    **flags: Any,
) -> None:
    """Record a decision on a mapping spec, beside the spec."""
    from yamaa_docs.commands.sign import sign
    from yamaa_docs.commands.sign_review import record_review
    from yamaa_docs.commands.sign_workbook import sign_workbook

    options = options_of((path,), flags)
    if len(options.sources) > 1:
        raise click.UsageError(f"{path} matches several paths. Sign one at a time.")
    if reviewer and reviewer.strip() and decision and not file:
        finish(lambda: sign(options, reviewer, decision, comment, role, day, at))
    elif not file or reviewer or decision or comment or at:
        raise click.UsageError("Give either --reviewer and --decision, or --from alone.")
    elif file.suffix.lower() in _WORKBOOKS or zipfile.is_zipfile(file):
        finish(lambda: sign_workbook(options, file, role, day))
    elif day:
        raise click.UsageError("A review from the site has its own date. Leave out --date.")
    else:
        finish(lambda: record_review(options, file, role))


@main.command()
@click.argument("workbooks", nargs=-1, required=True, type=FILE, metavar="WORKBOOK...")
@click.option(
    "--source",
    "sources",
    multiple=True,
    metavar="PATH",
    help="Where the specs are, if they have moved.",
)
@click.option("--record", is_flag=True, help="Add them to the comment log.")
@click.option("--reviewer", default="", metavar="NAME", help="Who wrote what is new in them.")
@option_flags
def comments(
    workbooks: tuple[Path, ...], sources: tuple[str, ...], record: bool, reviewer: str, **flags: Any
) -> None:
    """List the comments in returned workbooks, with the file and line to edit, or record them."""
    from yamaa_docs.commands.comments import comments
    from yamaa_docs.commands.record_comments import record_comments

    if record != bool(reviewer.strip()):
        raise click.UsageError("Give --record and --reviewer NAME together.")
    options, files = options_of(sources, flags), tuple(map(Path, expanded(workbooks)))
    finish(
        lambda: record_comments(options, files, reviewer) if record else comments(options, files)
    )


@main.command()
@click.argument("path")
@click.argument("identity", metavar="ID")
@click.option("--author", required=True, metavar="NAME", help="Who replies.")
@click.option("--text", default="", metavar="TEXT", help="The reply.")
@click.option("--close", is_flag=True, help="Close the thread.")
@option_flags
def reply(path: str, identity: str, author: str, text: str, close: bool, **flags: Any) -> None:
    """Answer or close a comment in the log."""
    from yamaa_docs.commands.reply import reply

    if not (author.strip() and (text.strip() or close)):
        raise click.UsageError("Give --author, and --text or --close.")
    finish(lambda: reply(options_of((path,), flags), identity, author, text, close))
