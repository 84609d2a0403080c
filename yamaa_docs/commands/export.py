"""`yamaa-docs export`: the sheets as files, with no site around them."""

import functools
from dataclasses import replace
from pathlib import Path

import click

from yamaa_docs.book.books import Book
from yamaa_docs.book.editions import with_editions
from yamaa_docs.book.gathering import gather
from yamaa_docs.book.one_model import has_model, narrowed
from yamaa_docs.book.trying import try_out
from yamaa_docs.commands.output import DEFAULT_FOLDER, made_here, write_files
from yamaa_docs.formats.table import Format
from yamaa_docs.options import Options
from yamaa_docs.support.problems import InputError, Problem
from yamaa_docs.support.workers import run_all


def export(
    options: Options, form: Format, out: Path | None, model: str = "", since: str | None = None
) -> list[Problem]:
    books, problems = gather(options)
    books = with_editions(books, since) if form.needs_history and not form.is_printed else books
    if model and books:
        books = _of_model(books, model)
    jobs = [functools.partial(_export, book, form) for book in books]
    files: dict[str, bytes] = {}
    for drawn, found in run_all(jobs, options.jobs, "Exporting"):
        files |= drawn
        problems += found
    if form.is_printed and out is None:
        click.echo(b"".join(files.values()).decode(), nl=False)
        return problems
    # The workbook of a spec that is now refused must not stay behind as if it were current.
    names = [name for book in books for name in form.withheld(book)]
    folder = out or DEFAULT_FOLDER
    if form.lister and files:
        files |= form.draw_index(books)
        # In a site, a deleted or excluded spec must not stay published.
        made = made_here(folder)
        names += (name for name in made if f"{name.partition('/')[0]}/index.md" in made)
    write_files(folder, files, [name for name in names if name not in files])
    return problems


def _of_model(books: list[Book], model: str) -> list[Book]:
    own = [replace(b, model=model * b.unit.is_study) for b in books if has_model(b, model)]
    if not own:
        message = f"there is no {model} dataset here. Check the path and --model."
        raise InputError(books[0].unit.path, message)
    return own


def _export(book: Book, form: Format) -> tuple[dict[str, bytes], list[Problem]]:
    book = book.fresh().read(form.needs_history, as_whole=True)
    book = narrowed(book) if book.model else book
    unit = book.unit

    def draw(sound: Book) -> tuple[list[Problem], dict[str, bytes]]:
        if unit.benchmark and form.needs_history and sound.is_accepted:
            try_out(sound)
        return sound.problems, form.draw(sound)

    try:
        problems, files = book.attempt(draw)
    except InputError as error:  # A template that is refused stops its own study alone.
        problems, files = [*book.problems, error.problem], {}
    if unit.is_study and not unit.whole and form.needs_whole:
        message = "part of this study is left out, so no workbook is written."
        problems.append(Problem(str(unit.path), None, message))
    return files, problems
