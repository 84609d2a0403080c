"""Failures of the machine. They stop the work, so that none is cached or blamed on a spec."""

import contextlib
import errno
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_PASSING = (errno.EIO, errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.ESTALE, errno.ETIMEDOUT)
_OTHER_TEMPORARY = "Free some space, or name another temporary folder in TMPDIR."


class MachineError(Exception):
    """The message gives the place, the cause and the remedy."""


def is_machine_fault(error: OSError) -> bool:
    return error.errno in (*_NO_ROOM, *_PASSING)


def in_words(error: OSError) -> str:
    place = f"{error.filename}: " if error.filename else ""
    remedy = ""
    if error.errno in _NO_ROOM:
        remedy = " Free some space, and run again."
    elif isinstance(error, PermissionError):
        remedy = " If it is open in Excel or another program, close it; otherwise check its rights."
    return f"{place}{error.strerror or error}.{remedy}"


@contextlib.contextmanager
def writing_to(place: Path) -> Iterator[None]:
    """A failure names this place. The system names a draft, the source of a copy, or nothing."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), os.fspath(place)) from error


@contextlib.contextmanager
def scratch_folder() -> Iterator[Path]:
    try:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
            yield Path(name).resolve()
    except OSError as error:
        if error.errno not in _NO_ROOM:
            raise
        raise scratch_failure(f"{error.strerror} for temporary files") from error


def scratch_failure(cause: str) -> MachineError:
    return MachineError(f"{tempfile.gettempdir()}: {cause}. {_OTHER_TEMPORARY}")
