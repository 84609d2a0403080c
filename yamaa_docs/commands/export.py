"""`yamaa-docs export`: the sheets as files, with no site around them."""

import functools
import json
import os
from pathlib import Path
from typing import NamedTuple

import click

from yamaa_docs.book.document import Document, Dossier, gather, open_unit
from yamaa_docs.commands.output import DEFAULT_FOLDER, made_here, write_files
from yamaa_docs.options import Options
from yamaa_docs.spec.project import MODELS, read_project
from yamaa_docs.support.problems import Problem, relative
from yamaa_docs.support.workers import run_all


class Exported(NamedTuple):
    files: dict[str, bytes]
    problems: list[Problem]


def export(options: Options, form: str, out: Path | None) -> list[Problem]:
    dossiers, problems = gather(options)
    jobs = [functools.partial(_export_unit, dossier, form, options) for dossier in dossiers]
    files: dict[str, bytes] = {}
    for exported in run_all(jobs, options.jobs, "Exporting"):
        files |= exported.files
        problems += exported.problems
    if form == "json" and out is None:
        click.echo(b"".join(files.values()).decode(), nl=False)
        return problems
    if form == "md" and files:
        from yamaa_docs.site.markdown_pages import index_page

        files["index.md"] = index_page([dossier.unit.name for dossier in dossiers]).encode()
    # The workbook of a spec that is now refused must not stay behind as if it were current.
    names = [name for dossier in dossiers for name in _workbook_names(dossier.unit.name, form)]
    folder = out or DEFAULT_FOLDER
    names += _earlier_pages(folder) if form == "md" and files else []
    write_files(folder, files, [name for name in names if name not in files])
    return problems


def _earlier_pages(folder: Path) -> list[str]:
    """Exported Markdown is a site, in which a deleted or excluded spec must not stay published."""
    made = made_here(folder)
    return [name for name in made if f"{name.partition('/')[0]}/index.md" in made]


def _export_unit(dossier: Dossier, form: str, options: Options) -> Exported:
    unit = dossier.unit
    opened = open_unit(dossier, options, with_history=form != "p21", as_whole=True)
    documents, is_whole = opened.documents, opened.is_accepted and unit.whole
    problems = [*dossier.problems(opened.members), *opened.refusals]
    if unit.is_study and not unit.whole and form in ("xlsx", "p21"):
        problems.append(
            Problem(
                str(unit.path),
                None,
                "part of this study is left out, so no workbook is written.",
            )
        )
    if form == "json":
        return Exported(
            {f"{unit.name}.json": b"".join(_json_line(d, options) for d in documents)}
            if documents
            else {},
            problems,
        )
    files = _workbooks(dossier, documents, form) if is_whole and documents else {}
    if form == "md":
        from yamaa_docs.site.markdown_pages import unit_pages

        pages = unit_pages(unit, opened.members, list(files))
        files = {f"{unit.name}/{name}": content for name, content in (files | pages).items()}
    return Exported(files, problems)


def _workbook_names(name: str, form: str) -> list[str]:
    if form == "p21":
        from yamaa_docs.formats.xlsx.study_workbook import p21_file

        return [p21_file(name, model) for model in MODELS]
    return {"xlsx": [f"{name}.xlsx"], "md": [f"{name}/{name}.xlsx"]}.get(form, [])


def _workbooks(dossier: Dossier, documents: list[Document], form: str) -> dict[str, bytes]:
    from yamaa_docs.formats.xlsx.workbook import page_workbook

    unit, through = dossier.unit, documents[-1].loaded.entry.project
    if form != "p21" and not unit.is_study:
        return {f"{unit.name}.xlsx": page_workbook(documents)}
    from yamaa_docs.formats.xlsx.study_workbook import p21_workbooks, review_workbook

    if form == "p21":
        return p21_workbooks(unit.name, documents, read_project(through) if through else None)
    return {f"{unit.name}.xlsx": review_workbook(documents, read_project(unit.path))}


def _json_line(document: Document, options: Options) -> bytes:
    """The path leads from the working folder to the spec, in the form that it was asked for."""
    path = document.loaded.entry.path
    is_absolute = all(map(os.path.isabs, options.sources)) and not path.is_relative_to(options.root)
    line = {
        "path": path.as_posix() if is_absolute else relative(path, options.root),
        "domain": document.domain,
        "sheets": [sheet.as_text() for sheet in document.sheets],
    }
    return json.dumps(line).encode() + b"\n"
