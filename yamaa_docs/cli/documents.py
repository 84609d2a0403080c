"""The commands that make documents from specs, or report on them."""

from pathlib import Path
from typing import Any

import click

from yamaa_docs.cli.frame import (
    FOLDER,
    finish,
    main,
    option_flags,
    options_of,
    several_paths,
)
from yamaa_docs.formats.table import FORMATS
from yamaa_docs.options import MODELS


@main.command()
@several_paths
@click.option("--out", type=FOLDER, default="site", show_default=True, help="The site's folder.")
@click.option("--offline", is_flag=True, help="Make a site that works when opened from disk.")
@option_flags
def build(paths: tuple[str, ...], out: Path, offline: bool, **flags: Any) -> None:
    """Build a whole site, with no mkdocs.yml."""
    from yamaa_docs.commands.build import build

    finish(lambda: build(options_of(paths, flags | {"directory_urls": not offline}), out))


@main.command()
@several_paths
@click.option("--format", "form", type=click.Choice(list(FORMATS), False), required=True)
@click.option(
    "--out", type=FOLDER, help="The folder to write to. [default: export; json is printed]"
)
@click.option(
    "--model", type=click.Choice(list(MODELS), False), help="Deliver only this model's datasets."
)
@click.option("--since", metavar="REV", help="Mark what has changed since this revision (xlsx).")
@option_flags
def export(
    paths: tuple[str, ...],
    form: str,
    out: Path | None,
    model: str | None,
    since: str | None,
    **flags: Any,
) -> None:
    """Write review workbooks, Pinnacle 21 specs, Markdown or JSON."""
    from yamaa_docs.commands.export import export

    if since is not None and not FORMATS[form].can_mark:
        raise click.UsageError("--since needs --format xlsx. For a report in Markdown, use diff.")
    only = MODELS[model] if model else ""
    finish(lambda: export(options_of(paths, flags), FORMATS[form], out, only, since))


@main.command()
@several_paths
@click.option("--approved", is_flag=True, help="Fail unless every mapping spec is approved.")
@option_flags
def check(paths: tuple[str, ...], approved: bool, **flags: Any) -> None:
    """List problems and missing metadata. Writes nothing."""
    from yamaa_docs.commands.check import check

    finish(lambda: check(options_of(paths, flags | {"cache": False}), approved))


@main.command()
@several_paths
@click.option("--from", "before", required=True, metavar="REV", help="The earlier revision.")
@click.option(
    "--to", "after", metavar="REV", help="The later revision. [default: the working copy]"
)
@click.option(
    "--format", "form", type=click.Choice(["md", "xlsx"], False), default="md", show_default=True
)
@click.option("--out", type=FOLDER, help="The folder to write to. [default: export; md is printed]")
@option_flags
def diff(
    paths: tuple[str, ...],
    before: str,
    after: str | None,
    form: str,
    out: Path | None,
    **flags: Any,
) -> None:
    """Report what changed in meaning between two revisions."""
    from yamaa_docs.commands.diff import diff

    finish(lambda: diff(options_of(paths, flags), before, after, form, out))
