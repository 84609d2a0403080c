"""Writing into a folder without harming anything that we did not put there."""

import contextlib
import hashlib
import json
import os
from collections.abc import Iterable
from pathlib import Path

import click
import msgspec

from yamaa_docs.support.files import DRAFTS, content_hash, drafted, normal, read_text, write_whole
from yamaa_docs.support.machine import writing_to
from yamaa_docs.support.problems import InputError

MANIFEST = ".yamaa-docs.json"
DEFAULT_FOLDER = Path("export")


def made_here(folder: Path) -> dict[str, str]:
    """The hash of each file that an earlier command wrote into this folder."""
    try:
        made = msgspec.convert(json.loads(read_text(folder / MANIFEST, 2**28)), dict[str, str])
    except (InputError, ValueError, RecursionError, msgspec.ValidationError):
        return {}
    # What it lists may be deleted, so a list from someone's clone must not lead elsewhere.
    return {n: h for n, h in made.items() if normal(folder / n).is_relative_to(normal(folder))}


def record_made(folder: Path, made: dict[str, str]) -> None:
    write_whole(folder / MANIFEST, json.dumps(made, indent=0, sort_keys=True).encode())


def is_as_made(path: Path, hashes: str | None) -> bool:
    """`hashes` are those of an interrupted export's old and new content, or else just one."""
    known = str(hashes).split()
    if content_hash(path) in known:
        return True
    # A clone on Windows has other line ends.
    is_text = hashes and path.is_file() and path.suffix not in (".xlsx", ".gz")
    return bool(is_text) and _hash(path.read_bytes().replace(b"\r\n", b"\n")) in known


def is_exported(name: str) -> bool:
    """Whether a name in the list is from `export` or `diff`. A site has no such files."""
    return name.endswith(".md") or ("/" not in name and name.endswith((".xlsx", ".json")))


def refuse_if_open(path: Path) -> None:
    """Windows replaces no file that Excel has open. Find that out before anything is changed."""
    if path.is_file():
        with writing_to(path):
            path.open("r+b").close()


def write_files(folder: Path, files: dict[str, bytes], outdated: Iterable[str] = ()) -> None:
    """A file that someone has since edited, such as a commented workbook, is no longer ours."""
    made = made_here(folder)
    hashes = {name: _hash(content) for name, content in files.items()}
    either = {name: f"{made.get(name, '')} {hashes[name]}".strip() for name in files}
    for name in files:
        path = folder / name
        refuse_if_open(path)
        if os.path.lexists(path) and not is_as_made(path, either[name]):
            raise InputError(
                path,
                "yamaa-docs did not write this file as it now is, so nothing was "
                "written. Move it away, or choose another folder with --out.",
            )
    if files:
        _replace_all(folder, files, made | either)
    gone = {name for name in outdated if is_as_made(folder / name, made.get(name))}
    for path in (folder / name for name in gone):
        path.unlink()
        if path.parent != folder and not os.listdir(path.parent):
            path.parent.rmdir()
    if not files:
        click.echo("Nothing was written.", err=True)
        return
    record_made(folder, {name: made[name] for name in made.keys() - gone} | hashes)
    what = folder / next(iter(files)) if len(files) == 1 else f"{len(files):,} files into {folder}"
    click.echo(f"Wrote {what}", err=True)


def _replace_all(folder: Path, files: dict[str, bytes], meanwhile: dict[str, str]) -> None:
    """All are drafted before any is replaced, so that a full disk changes nothing."""
    for parent in {(folder / name).parent for name in meanwhile}:
        for left in parent.glob(DRAFTS):
            left.unlink()
    with contextlib.ExitStack() as stack:
        drafts = {n: stack.enter_context(drafted(folder / n, files[n])) for n in files}
        record_made(folder, meanwhile)
        for name, draft in drafts.items():
            with writing_to(folder / name):
                draft.replace(folder / name)


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
