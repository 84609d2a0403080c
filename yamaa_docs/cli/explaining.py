"""The command that reads a study's data."""

from typing import Any

import click

from yamaa_docs.cli.frame import finish, main, option_flags, options_of


@main.command()
@click.argument("path")
@click.argument("variable")
@click.option(
    "--where",
    multiple=True,
    metavar="NAME=VALUE",
    help="Only records with this value; none after = means missing. May be repeated.",
)
@option_flags
def explain(path: str, variable: str, where: tuple[str, ...], **flags: Any) -> None:
    """Say why a variable, such as ADSL.TRTDURD, has its value. Prints patient data."""
    from yamaa_docs.commands.explain import explain

    parts = [condition.partition("=") for condition in where]
    if not all(name.strip() and sign for name, sign, _ in parts):
        raise click.UsageError("Write each --where as NAME=VALUE, such as --where AGE=65.")
    conditions = [(name.strip(), value) for name, _, value in parts]
    finish(lambda: explain(options_of((path,), flags), variable, conditions))
