"""The command line. Each command imports only what it needs, when it runs."""

import atexit
import dataclasses
import functools
import gc
import glob
import os
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import click

from yamaa_docs import __version__
from yamaa_docs.formats.table import FORMATS
from yamaa_docs.options import LEAST, Options
from yamaa_docs.support.files import is_clutter
from yamaa_docs.support.machine import MachineError, in_words
from yamaa_docs.support.problems import InputError, Problem
from yamaa_docs.support.workers import collecting_rarely

type Command = Callable[..., Any]


class _Shared(click.Option):
    """A flag that every command takes."""


class _Command(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, is_shared in (("Options", False), ("Options of every command", True)):
            listed = (p for p in self.get_params(ctx) if isinstance(p, _Shared) == is_shared)
            with formatter.section(title):
                formatter.write_dl([row for p in listed if (row := p.get_help_record(ctx))])


class _Commands(click.Group):
    command_class = _Command

    def main(self, *args: Any, **extra: Any) -> Any:
        # On Windows click expands every word, even a quoted glob for --exclude or a comment.
        extra["windows_expand_args"] = False
        return super().main(*args, **extra)


class _Place(click.Path):
    """Windows' shells leave ~ to the program."""

    def convert(self, value: Any, param: Any, ctx: Any) -> Any:
        return super().convert(os.path.expanduser(value), param, ctx)


_FOLDER = _Place(file_okay=False, path_type=Path)
_FILE = _Place(dir_okay=False, path_type=Path)
_paths = click.argument("paths", nargs=-1, required=True, metavar="PATH...")


def _expanded(paths: Iterable[str | Path]) -> list[str]:
    """Windows' shells leave wildcards to the program too. A name that exists is taken as it is."""
    found = []
    for path in map(os.path.expanduser, paths):
        matches = [] if os.path.lexists(path) else sorted(glob.glob(path, recursive=True))
        found += [match for match in matches if not is_clutter(Path(match).name)] or [path]
    return found


def option_flags(command: Command) -> Command:
    """The plugin's options as flags of the same names."""
    option = functools.partial(click.option, cls=_Shared)
    for field in reversed(dataclasses.fields(Options)):
        if not field.metadata:
            continue
        flag, default = f"--{field.name.replace('_', '-')}", field.default
        names = [flag, f"--{field.name}"] if "_" in field.name else [flag]
        extra: dict[str, Any] = {"multiple": isinstance(default, tuple)}
        if isinstance(default, bool):
            names[0] = f"{flag}/--no-{flag[2:]}"
        elif field.name in LEAST:
            extra["type"] = click.IntRange(LEAST[field.name])
        command = option(*names, field.name, default=default, **field.metadata, **extra)(command)
    command = option(
        "--edit-uri",
        default="",
        help="Where files are edited, from the repository's URL. [default: on git's branch]",
    )(command)
    return option(
        "--repo-url", "--repo_url", default="", help="The repository, for Edit links and reviews."
    )(command)


def options_of(paths: tuple[str, ...], flags: dict[str, Any]) -> Options:
    return Options(Path.cwd().resolve(), tuple(_expanded(paths)), **flags)


def finish(work: Callable[[], list[Problem]]) -> None:
    """Do a command's work, print its problems, and exit with 1 if there are any."""
    try:
        problems = work()
    except InputError as error:
        problems = [error.problem]
    except MachineError as error:
        raise click.ClickException(str(error)) from error
    except BrokenPipeError:
        raise
    except OSError as error:
        raise click.ClickException(in_words(error)) from error
    except MemoryError as error:
        raise click.ClickException(
            "there is not enough memory. Run again with --jobs 1."
        ) from error
    for problem in dict.fromkeys(problems):
        level = "warning" if problem.is_notice else "error"
        click.echo(f"{level}: {problem.shown(Path.cwd())}", err=True)
    sys.exit(any(not problem.is_notice for problem in problems))


@click.group(cls=_Commands)
@click.version_option(__version__)
def main() -> None:
    """Plain-language review pages and Excel mapping specs for yamaa specifications.

    A PATH is a folder, a project file or a spec file.
    """
    click.get_current_context().with_resource(collecting_rarely())
    # Spares the exit a last collection of everything that was imported.
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


@main.command()
@_paths
@click.option("--out", type=_FOLDER, default="site", show_default=True, help="The site's folder.")
@click.option("--offline", is_flag=True, help="Make a site that works when opened from disk.")
@option_flags
def build(paths: tuple[str, ...], out: Path, offline: bool, **flags: Any) -> None:
    """Build a whole site, with no mkdocs.yml."""
    from yamaa_docs.commands.build import build

    finish(lambda: build(options_of(paths, flags | {"directory_urls": not offline}), out))


@main.command()
@_paths
@click.option("--format", "form", type=click.Choice(list(FORMATS), False), required=True)
@click.option(
    "--out", type=_FOLDER, help="The folder to write to. [default: export; json is printed]"
)
@option_flags
def export(paths: tuple[str, ...], form: str, out: Path | None, **flags: Any) -> None:
    """Write review workbooks, Pinnacle 21 specs, Markdown or JSON."""
    from yamaa_docs.commands.export import export

    finish(lambda: export(options_of(paths, flags), FORMATS[form], out))


@main.command()
@_paths
@click.option("--approved", is_flag=True, help="Fail unless every mapping spec is approved.")
@option_flags
def check(paths: tuple[str, ...], approved: bool, **flags: Any) -> None:
    """List problems and missing metadata. Writes nothing."""
    from yamaa_docs.commands.check import check

    finish(lambda: check(options_of(paths, flags | {"cache": False}), approved))


@main.command()
@_paths
@click.option("--from", "before", required=True, metavar="REV", help="The earlier revision.")
@click.option(
    "--to", "after", metavar="REV", help="The later revision. [default: the working copy]"
)
@click.option(
    "--format", "form", type=click.Choice(["md", "xlsx"], False), default="md", show_default=True
)
@click.option(
    "--out", type=_FOLDER, help="The folder to write to. [default: export; md is printed]"
)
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


@main.command()
@click.argument("path")
@click.option("--reviewer", metavar="NAME", help="Who decided.")
@click.option("--decision", type=click.Choice(["approve", "reject"], False))
@click.option("--comment", default="", metavar="TEXT")
@click.option(
    "--from", "review", type=_FILE, help="A review saved from the site, or its Discussion's text."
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
@click.argument("workbooks", nargs=-1, required=True, type=_FILE, metavar="WORKBOOK...")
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

    finish(lambda: comments(options_of(sources, flags), tuple(map(Path, _expanded(workbooks)))))
