"""Reading and writing files the same way everywhere."""

import contextlib
import hashlib
import os
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from yamaa_docs.support.machine import is_machine_fault, writing_to
from yamaa_docs.support.problems import InputError

MAX_TEXT_BYTES = 8 * 2**20
MAX_MARKDOWN_BYTES = 2**20
NOT_UTF8 = "the file is not UTF-8 text (it may be Latin-1 or UTF-16). Save it as UTF-8."
LFS_POINTER = b"version https://git-lfs.github.com/spec/"
DRAFTS = f".{'[0-9a-f]' * 12}.part"
_CLUTTER = ("desktop.ini", "thumbs.db", "ehthumbs.db", ".ds_store", ".directory", "icon\r")


def read_bytes(path: Path, limit: int = MAX_TEXT_BYTES) -> bytes:
    try:
        if not path.is_file():
            raise InputError(path, "there is no such file.")
        if path.stat().st_size > limit:
            raise InputError(path, f"the file is larger than the limit of {limit // 2**20} MiB.")
        return path.read_bytes()
    except OSError as error:
        raise unreadable(path, error) from error


def unreadable(path: Path, error: OSError) -> Exception:
    """What to raise. A failure of the machine is no fault of the file."""
    if is_machine_fault(error):
        return OSError(error.errno, error.strerror, str(path))
    return InputError(path, f"the file cannot be read: {error.strerror}.")


def is_lfs_pointer(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(len(LFS_POINTER)) == LFS_POINTER
    except OSError:
        return False


def read_text(path: Path, limit: int = MAX_TEXT_BYTES) -> str:
    try:
        text = read_bytes(path, limit).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(path, NOT_UTF8) from error
    return text.replace("\r\n", "\n").replace("\r", "\n")


def write_whole(path: Path, content: bytes) -> None:
    """Write all of the file or none of it."""
    with drafted(path, content) as draft, writing_to(path):
        draft.replace(path)


@contextlib.contextmanager
def drafted(path: Path, content: bytes) -> Iterator[Path]:
    """A hidden file beside `path`, which is removed unless it has been moved there."""
    draft = path.with_name(f".{os.urandom(6).hex()}.part")
    try:
        with writing_to(path):
            if not os.path.isdir(path.parent):
                path.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(content)
        yield draft
    except BaseException:
        with contextlib.suppress(OSError):
            draft.unlink()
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


def is_clutter(name: str) -> bool:
    """What Explorer, Finder and office programs leave in a folder unasked."""
    return name.lower() in _CLUTTER or name.startswith(("~$", "._", ".~lock."))


def files_under(folder: Path, with_clutter: bool = False) -> list[Path]:
    """Every file below a folder except hidden ones, clutter and Python's caches."""
    found: list[Path] = []
    for parent, folders, names in folder.walk():
        folders[:] = [f for f in folders if f[0] != "." and f != "__pycache__"]
        shown = (name for name in names if name[0] != ".")
        found += (parent / name for name in shown if with_clutter or not is_clutter(name))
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
