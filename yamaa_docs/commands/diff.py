"""`yamaa-docs diff`: what changed in meaning between two revisions."""

import functools
from dataclasses import replace
from pathlib import Path

import click

from yamaa_docs.book.change_report import Pair, Report, Side, report_of
from yamaa_docs.commands.output import DEFAULT_FOLDER, write_files
from yamaa_docs.formats.markdown import report_markdown
from yamaa_docs.history.git import Repository
from yamaa_docs.history.snapshot import write_snapshot
from yamaa_docs.options import Options
from yamaa_docs.review.signoff import home_of
from yamaa_docs.sources.discover import discover, real_source, repository_of
from yamaa_docs.spec.classify import layers_under
from yamaa_docs.spec.load import content_key, load_contained
from yamaa_docs.spec.paths import Whereabouts
from yamaa_docs.spec.sameness import aligned
from yamaa_docs.support.cache import Cache
from yamaa_docs.support.files import normal
from yamaa_docs.support.machine import scratch_folder
from yamaa_docs.support.problems import InputError, Problem, relative
from yamaa_docs.support.workers import run_all


def diff(
    options: Options, before: str, after: str | None, form: str, out: Path | None
) -> list[Problem]:
    sources = [real_source(normal(options.root / source)) for source in options.sources]
    roots = {repository_of(source) for source in sources}
    root = roots.pop()
    if root is None or roots:
        raise InputError(sources[0], "diff needs every PATH to be in one git repository.")
    named = [relative(source, root) for source in sources]
    with scratch_folder() as scratch:
        earlier, later, renames = _trees(root, before, after, scratch)
        new = _sides(later, named, options)
        moved = [renames[path] for path in new if path in renames]
        formerly = [_former_name(name, renames) for name in named if not (earlier / name).exists()]
        old = _sides(earlier, [*named, *formerly, *moved], options)
        for source, name in zip(sources, named, strict=True):
            is_there = (earlier / name).exists() or (later / name).exists()
            if not (is_there and (old or new)):
                message = "no yamaa spec was found here at either revision. Check the path."
                raise InputError(source, message)
        pairs = _changed(old, new, renames)
        neighbours = _neighbours(pairs, new, later, options)
        _load([*(pair.before for pair in pairs if pair.before), *neighbours], options)
        for pair in pairs:
            _allow_for_a_move(pair, earlier, later)
    _write(report_of(pairs, neighbours, before, after or "the working copy"), form, out)
    problems: list[Problem] = [*filter(None, (s.fault for s in (*old.values(), *neighbours)))]
    for _, side in pairs:
        problems += side.loaded.problems if side and side.loaded and not side.is_negative else []

    def at_home(text: str) -> str:
        return text.replace(str(later), str(root)).replace(str(earlier), str(root))

    return [p._replace(file=at_home(p.file), message=at_home(p.message)) for p in problems]


def _allow_for_a_move(pair: Pair, earlier: Path, later: Path) -> None:
    """A path that was respelled to go on naming the same file is no change."""
    old, new = (side and side.loaded for side in pair)
    if pair.before and old and old.dataset and new and new.dataset:
        then = Whereabouts.of(old.entry.path, old.entry.project, earlier)
        now = Whereabouts.of(new.entry.path, new.entry.project, later)
        definition = aligned(old.dataset.definition, then, new.dataset.definition, now)
        pair.before.loaded = replace(old, definition=definition)


def _write(report: Report, form: str, out: Path | None) -> None:
    if form == "xlsx":
        from yamaa_docs.formats.xlsx.redline import redline_workbook

        write_files(out or DEFAULT_FOLDER, {"changes.xlsx": redline_workbook(report)})
    elif out:
        write_files(out, {"changes.md": report_markdown(report).encode(errors="replace")})
    else:
        click.echo(report_markdown(report), nl=False)


def _trees(
    root: Path, before: str, after: str | None, scratch: Path
) -> tuple[Path, Path, dict[str, str]]:
    """A folder for each of the two revisions, and the earlier path of each renamed file."""
    with Repository(root) as repository:
        first = repository.known_commit(before)
        second = None if after is None else repository.known_commit(after)
        try:
            earlier = write_snapshot(repository, first, scratch / "earlier" / root.name)
            later = second and write_snapshot(repository, second, scratch / "later" / root.name)
            return earlier, later or root, repository.renames(first, second)
        except InputError as error:
            if not repository.is_incomplete():
                raise
            message = "this partial clone lacks files of the revisions to compare."
            raise InputError(root, f"{message} {repository.how_to_complete()}") from error


def _former_name(source: str, renames: dict[str, str]) -> str:
    """What a file or a whole folder was called before it moved."""
    tails = {new: new.removeprefix(source) for new in renames if new.startswith(f"{source}/")}
    folders = {renames[new].removesuffix(tail) for new, tail in tails.items()}
    return folders.pop() if len(folders) == 1 else renames.get(source, source)


def _sides(tree: Path, named: list[str], options: Options) -> dict[str, Side]:
    """Each dataset under the paths that exist in this tree, not yet loaded."""
    present = tuple(name for name in named if (tree / name).exists())
    sides: dict[str, Side] = {}
    found = discover(replace(options, root=tree, sources=present))
    if found.withheld:
        # It would otherwise be reported as removed.
        raise InputError(found.withheld[0].file, found.withheld[0].message)
    for unit in found.units:
        is_negative = bool(unit.benchmark and unit.benchmark.expected_error)
        for entry in unit.entries:
            path = relative(entry.path, tree)
            group = relative(entry.project or entry.confined_to or entry.path.parent, tree)
            if home_of(entry) != entry.path.parent:
                path = f"{path} in {group}"
            # With a layer absent, as one in a submodule is, equal files do not show equal meaning.
            is_known = is_negative or all(map(Path.exists, layers_under([entry.path])))
            content = content_key(entry, tree) if is_known else str(tree)
            sides.setdefault(path, Side(path, group, entry, content, is_negative))
    return sides


def _changed(old: dict[str, Side], new: dict[str, Side], renames: dict[str, str]) -> list[Pair]:
    """The datasets whose files differ. The others need not be loaded."""
    pairs = [
        Pair(old.get(path) or old.get(renames.get(path, "")), side) for path, side in new.items()
    ]
    matched = {pair.before.path for pair in pairs if pair.before}
    pairs += (Pair(side, None) for path, side in old.items() if path not in matched)
    return [p for p in pairs if not (p.before and p.after and p.before.content == p.after.content)]


def _neighbours(
    pairs: list[Pair], new: dict[str, Side], tree: Path, options: Options
) -> list[Side]:
    """The changed datasets and those that may use them, even where PATH names only one spec."""
    changed = [pair.after for pair in pairs if pair.after]
    groups = {side.group for side in changed}
    whole = {side.group for side in changed if side.entry.project or side.entry.confined_to}
    sides = _sides(tree, sorted(whole), options) | new
    return [side for side in sides.values() if side.group in groups]


def _load(sides: list[Side], options: Options) -> None:
    jobs = [functools.partial(load_contained, side.entry, Cache()) for side in sides]
    for side, loaded in zip(sides, run_all(jobs, options.jobs, "Comparing"), strict=True):
        side.loaded = loaded
