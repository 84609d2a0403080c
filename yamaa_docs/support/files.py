"""Reading and writing files the same way everywhere."""

import hashlib
import os
import re
import unicodedata
from pathlib import Path

from yamaa_docs.support.problems import InputError

MAX_TEXT_BYTES = 8 * 2**20
MAX_MARKDOWN_BYTES = 2**20
NOT_UTF8 = "the file is not UTF-8 text (it may be Latin-1 or UTF-16). Save it as UTF-8."


def read_bytes(path: Path, limit: int = MAX_TEXT_BYTES) -> bytes:
    try:
        if not path.is_file():
            raise InputError(path, "there is no such file.")
        if path.stat().st_size > limit:
            raise InputError(path, f"the file is larger than the limit of {limit // 2**20} MiB.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(path, f"the file cannot be read: {error.strerror}.") from error


def read_text(path: Path, limit: int = MAX_TEXT_BYTES) -> str:
    try:
        return read_bytes(path, limit).decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError as error:
        raise InputError(path, NOT_UTF8) from error


def write_whole(path: Path, content: bytes) -> None:
    """Write all of the file or none of it."""
    if not os.path.isdir(path.parent):
        path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.urandom(6).hex()}.part")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise


def child(folder: Path, name: str) -> Path | None:
    """The entry of a folder that has this name, in any letter case."""
    try:
        names = os.listdir(folder)
    except OSError:
        return None
    if name in names:
        return folder / name
    return next((folder / n for n in sorted(names) if n.lower() == name.lower()), None)


def files_under(folder: Path) -> list[Path]:
    """Every file below a folder except hidden ones and Python's caches."""
    found: list[Path] = []
    for parent, folders, names in folder.walk():
        folders[:] = [f for f in folders if f[0] != "." and f != "__pycache__"]
        found += (parent / name for name in names if name[0] != ".")
    return sorted(found, key=str)


def is_inside(path: Path, folder: Path) -> bool:
    """Whether a path, with every link followed, lies in an already resolved folder."""
    return os.path.realpath(path).startswith(f"{folder}{os.sep}")


def content_hash(path: Path) -> str:
    try:
        if not os.path.isfile(path):
            return ""
        with path.open("rb", buffering=0) as file:
            digest = hashlib.sha256()
            while block := file.read(2**20):
                digest.update(block)
        return digest.hexdigest()
    except OSError:
        return ""


def normal(path: Path) -> Path:
    """An absolute path without `..`, its links left as they are."""
    return Path(os.path.abspath(path))


def slug(text: str) -> str:
    """A name that is safe as one part of a URL or path."""
    kept = re.sub(r"[^\w.\- ]+", "-", unicodedata.normalize("NFC", text))
    return kept.strip("-. ") or "spec"
