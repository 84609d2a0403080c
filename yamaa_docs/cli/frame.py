"""What every command shares: its options, its paths, and how it ends."""

import dataclasses
import functools
import glob
import os
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import click

from yamaa_docs import __version__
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


FOLDER = _Place(file_okay=False, path_type=Path)
FILE = _Place(dir_okay=False, path_type=Path)
several_paths = click.argument("paths", nargs=-1, required=True, metavar="PATH...")


def expanded(paths: Iterable[str | Path]) -> list[str]:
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
    return Options(Path.cwd().resolve(), tuple(expanded(paths)), **flags)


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
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
