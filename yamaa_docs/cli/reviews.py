"""The commands that take in what reviewers have said."""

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


@main.command()
@click.argument("path")
@click.option("--reviewer", metavar="NAME", help="Who decided.")
@click.option("--decision", type=click.Choice(["approve", "reject"], False))
@click.option("--comment", default="", metavar="TEXT")
@click.option(
    "--from", "review", type=FILE, help="A review saved from the site, or its Discussion's text."
)
@option_flags
def sign(
    path: str,
    reviewer: str | None,
    decision: str | None,
    comment: str,
    review: Path | None,
    **flags: Any,
) -> None:
    """Record a decision on a mapping spec, beside the spec."""
    from yamaa_docs.commands.sign import record_review, sign

    options = options_of((path,), flags)
    if len(options.sources) > 1:
        raise click.UsageError(f"{path} matches several paths. Sign one at a time.")
    if review and not (reviewer or decision or comment):
        finish(lambda: record_review(options, review))
    elif reviewer and reviewer.strip() and decision and not review:
        finish(lambda: sign(options, reviewer, decision, comment))
    else:
        raise click.UsageError("Give either --reviewer and --decision, or --from alone.")


@main.command()
@click.argument("workbooks", nargs=-1, required=True, type=FILE, metavar="WORKBOOK...")
@click.option(
    "--source",
    "sources",
    multiple=True,
    metavar="PATH",
    help="Where the specs are, if they have moved.",
)
@option_flags
def comments(workbooks: tuple[Path, ...], sources: tuple[str, ...], **flags: Any) -> None:
    """List the comments in returned workbooks, with the file and line to edit."""
    from yamaa_docs.commands.comments import comments

    finish(lambda: comments(options_of(sources, flags), tuple(map(Path, expanded(workbooks)))))
