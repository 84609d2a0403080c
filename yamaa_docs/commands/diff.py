"""`yamaa-docs diff`: what changed in meaning between two revisions."""

import functools
import tempfile
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import click

from yamaa_docs.commands.output import DEFAULT_FOLDER, write_files
from yamaa_docs.history.git import Repository
from yamaa_docs.history.snapshot import write_snapshot
from yamaa_docs.options import Options
from yamaa_docs.sheets.change_report import Pair, Side, report_of
from yamaa_docs.spec.discover import discover, repository_of
from yamaa_docs.spec.load import content_key, load
from yamaa_docs.support.cache import Cache
from yamaa_docs.support.files import normal
from yamaa_docs.support.problems import InputError, Problem, relative
from yamaa_docs.support.workers import run_all


def diff(
    options: Options, before: str, after: str | None, form: str, out: Path | None
) -> list[Problem]:
    sources = [normal(options.root / source) for source in options.sources]
    sources = [s.resolve() if s.is_dir() else s.parent.resolve() / s.name for s in sources]
    roots = {repository_of(source) for source in sources}
    root = roots.pop()
    if root is None or roots:
        raise InputError(sources[0], "diff needs every PATH to be in one git repository.")
    with Repository(root) as repository, ExitStack() as scratch:
        commits = [
            _commit(repository, revision) if revision else None for revision in (before, after)
        ]
        assert commits[0]
        renames = repository.renames(commits[0], commits[1])
        named = [relative(source, root) for source in sources]
        trees = [
            write_snapshot(
                repository,
                commit,
                Path(scratch.enter_context(tempfile.TemporaryDirectory())).resolve() / root.name,
            )
            if commit
            else root
            for commit in commits
        ]
        earlier = [
            *named,
            *(old for new, old in renames.items() if any(_within(new, n) for n in named)),
        ]
        old, new = _sides(trees[0], earlier, options), _sides(trees[1], named, options)
        if not old and not new:
            raise InputError(
                sources[0], "no yamaa spec was found here at either revision. Check the path."
            )
        pairs = _loaded(_paired(old, new, renames), new, options)
    report = report_of(pairs, before, after or "the working copy")
    if form == "xlsx":
        from yamaa_docs.render.redline import redline_workbook

        write_files(out or DEFAULT_FOLDER, {"changes.xlsx": redline_workbook(report)})
    else:
        from yamaa_docs.render.markdown import report_markdown

        if out:
            write_files(out, {"changes.md": report_markdown(report).encode(errors="replace")})
        else:
            click.echo(report_markdown(report), nl=False)
    refused = (
        pair.after.loaded
        for pair in pairs
        if pair.after and pair.after.loaded and not pair.after.is_negative
    )
    return [
        p._replace(file=p.file.replace(str(trees[1]), str(root)))
        for one in refused
        for p in one.problems
    ]


def _commit(repository: Repository, revision: str) -> str:
    if commit := repository.commit_of(revision):
        return commit
    remedy = (
        "Fetch the whole history (fetch-depth: 0)."
        if repository.is_incomplete()
        else "Name a commit, branch or tag."
    )
    raise InputError(repository.root, f"git does not know the revision {revision}. {remedy}")


def _within(path: str, source: str) -> bool:
    return source in (".", path) or path.startswith(f"{source}/")


def _sides(tree: Path, named: list[str], options: Options) -> dict[str, Side]:
    """Each dataset under the paths that exist in this tree, not yet loaded."""
    present = tuple(name for name in named if (tree / name).exists())
    sides: dict[str, Side] = {}
    for unit in discover(replace(options, root=tree, sources=present)).units:
        is_negative = bool(unit.benchmark and unit.benchmark.expected_error)
        for entry in unit.entries:
            path = relative(entry.path, tree)
            group = relative(entry.project or entry.confined_to or entry.path.parent, tree)
            sides.setdefault(path, Side(path, group, entry, content_key(entry, tree), is_negative))
    return sides


def _paired(old: dict[str, Side], new: dict[str, Side], renames: dict[str, str]) -> list[Pair]:
    pairs = [
        Pair(old.get(path) or old.get(renames.get(path, "")), side) for path, side in new.items()
    ]
    matched = {pair.before.path for pair in pairs if pair.before}
    return [*pairs, *(Pair(side, None) for path, side in old.items() if path not in matched)]


def _loaded(pairs: list[Pair], new: dict[str, Side], options: Options) -> list[Pair]:
    """Only datasets whose files differ are loaded, with the neighbours that may use them."""
    changed = [
        p for p in pairs if not (p.before and p.after and p.before.content == p.after.content)
    ]
    groups = {pair.after.group for pair in changed if pair.after}
    old = [pair.before for pair in changed if pair.before]
    sides = [*old, *(side for side in new.values() if side.group in groups)]
    jobs = [functools.partial(load, side.entry, Cache()) for side in sides]
    for side, loaded in zip(sides, run_all(jobs, options.jobs, "Comparing"), strict=True):
        side.loaded = loaded
    return [pair for pair in pairs if pair in changed or (pair.after and pair.after.loaded)]
