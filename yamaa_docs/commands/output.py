"""Writing into a folder without harming anything that we did not put there."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

import click

from yamaa_docs.support.files import content_hash, read_text, write_whole
from yamaa_docs.support.problems import InputError

MANIFEST = ".yamaa-docs.json"
DEFAULT_FOLDER = Path("export")


def made_here(folder: Path) -> dict[str, str]:
    """The hash of each file that an earlier command wrote into this folder."""
    try:
        manifest = json.loads(read_text(folder / MANIFEST, 2**28))
    except (InputError, ValueError, RecursionError):
        return {}
    return manifest if isinstance(manifest, dict) else {}


def record_made(folder: Path, made: dict[str, str]) -> None:
    write_whole(folder / MANIFEST, json.dumps(made, indent=0, sort_keys=True).encode())


def write_files(folder: Path, files: dict[str, bytes], outdated: Iterable[str] = ()) -> None:
    """A file that someone has since edited, such as a commented workbook, is no longer ours."""
    made = made_here(folder)
    hashes = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    for name in files:
        path = folder / name
        if (path.exists() or path.is_symlink()) and content_hash(path) not in (
            made.get(name),
            hashes[name],
        ):
            raise InputError(
                path,
                "yamaa-docs did not write this file as it now is, so nothing was "
                "written. Move it away, or choose another folder with --out.",
            )
    for name in outdated:
        if made.get(name) == content_hash(folder / name):
            (folder / name).unlink()
    if not files:
        click.echo("Nothing was written: no dataset here has a mapping spec.", err=True)
        return
    try:
        for name, content in files.items():
            write_whole(folder / name, content)
            made[name] = hashes[name]
    finally:
        record_made(folder, made)
    what = folder / next(iter(files)) if len(files) == 1 else f"{len(files):,} files into {folder}"
    click.echo(f"Wrote {what}", err=True)
