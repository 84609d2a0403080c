"""A store of typed data, keyed on the content of everything a result depends on."""

import contextlib
import functools
import hashlib
import importlib.util
import os
import sys
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from yamaa_docs.support.files import content_hash, files_under, write_whole

MAX_BYTES = 512 * 2**20
LIBRARIES = ("yamaa", "xlsxwriter", "pygments", "markdown_it", "jinja2", "yaml", "msgspec")


@functools.cache
def software_version() -> str:
    """Changes with our own code and with each library whose output is stored."""
    files = files_under(Path(__file__).parents[1])
    parts = [sys.version, *map(content_hash, files)]
    # Folder names give the versions without the cost of importing the libraries.
    found = (importlib.util.find_spec(name) for name in LIBRARIES)
    for site in sorted({Path(m.origin).parents[1] for m in found if m and m.origin}):
        parts += sorted(name for name in os.listdir(site) if name.endswith("-info"))
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()


def key_of(*parts: object) -> str:
    """A key from values whose `repr` shows all of their content."""
    return hashlib.sha256(ascii((software_version(), parts)).encode()).hexdigest()[:40]


@dataclass(frozen=True)
class Cache:
    """With no folder, nothing is stored. Any fault in the folder is only a miss."""

    folder: Path | None = None

    def get(self, key: str, kind: Any = Any) -> Any:
        """The stored value as this type, or None."""
        if self.folder is None:
            return None
        path = self.folder / key
        try:
            stored = path.read_bytes()
            if stored[:4] != _checksum(key, stored[4:]):
                return None
            with contextlib.suppress(OSError):
                os.utime(path)
            return msgspec.msgpack.decode(stored[4:], type=kind, dec_hook=lambda to, text: to(text))
        except (OSError, msgspec.DecodeError):
            return None

    def put(self, key: str, value: Any) -> None:
        if self.folder is None:
            return
        # The format has no room for a lone surrogate or a number past 64 bits.
        with contextlib.suppress(OSError, UnicodeEncodeError, OverflowError):
            body = msgspec.msgpack.encode(value, enc_hook=os.fspath)
            if not (self.folder / ".gitignore").exists():
                write_whole(self.folder / ".gitignore", b"*\n")
            write_whole(self.folder / key, _checksum(key, body) + body)

    def remember[T](self, key: str, kind: Any, compute: Callable[[], T]) -> T:
        value: T | None = self.get(key, kind)
        if value is None:
            self.put(key, value := compute())
        return value

    def prune(self, limit: int = MAX_BYTES) -> None:
        """Drop the entries that were used longest ago until the rest fit the limit."""
        if self.folder is None:
            return
        with contextlib.suppress(OSError):
            entries = [e for e in os.scandir(self.folder) if e.name != ".gitignore"]
            size = 0
            for entry in sorted(entries, key=lambda e: -e.stat().st_mtime):
                size += entry.stat().st_size
                if size > limit:
                    os.unlink(entry.path)


def _checksum(key: str, body: bytes) -> bytes:
    return zlib.crc32(body, zlib.crc32(key.encode())).to_bytes(4)
