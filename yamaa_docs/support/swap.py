"""Putting a new site in the place of the old one, whatever becomes of the build.

The site's folder itself stays, since it may be a share with its own rights, a mount or a clone. So
the swap takes several renames, and a keeper makes them: this file, run as a process that no signal
to the build reaches. It ends with the build, and clears up after one that was killed.
"""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

STAGE, LOCK = ".building-site", ".building.lock"
_WAITS, _PAUSE = 200, 0.05


@contextlib.contextmanager
def staging(out: Path) -> Iterator[tuple[Path, Callable[[], None]]]:
    """A scratch folder, and the call that moves the entries of its `site` folder into `out`."""
    with subprocess.Popen(
        [sys.executable, "-I", "-S", __file__, out],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        bufsize=0,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    ) as keeper:

        def wait() -> None:
            assert keeper.stdout
            answer = keeper.stdout.readline() or b'[null, "the build was stopped"]'
            if failure := json.loads(answer):
                raise OSError(*failure)

        def swap() -> None:
            assert keeper.stdin
            with contextlib.suppress(BrokenPipeError):
                keeper.stdin.write(b"swap\n")
            wait()

        try:
            wait()
            yield out / STAGE, swap
        finally:
            keeper.communicate()


def _keep(out: Path) -> None:
    stage = out / STAGE
    with _locked(out / LOCK):
        # Only the loss of a keeper, as in a power cut, leaves a swap to be finished.
        if (stage / "old").is_dir() and (stage / "site").is_dir():
            _swap(out)
        for left in out.glob(".building-*"):
            shutil.rmtree(left)
        # Not a temporary folder: on Windows those are private, and their files stay so when moved.
        stage.mkdir()
        try:
            _answer(None)
            if sys.stdin.readline():
                _swap(out)
                _answer(None)
        finally:
            shutil.rmtree(stage, ignore_errors=True)


def _swap(out: Path) -> None:
    """All of the entries or, if one cannot be moved, none."""
    new, old = out / STAGE / "site", out / STAGE / "old"
    names = sorted(os.listdir(new))
    # In a swap that is taken up again, the other entries are new ones.
    gone = [] if old.is_dir() else [n for n in os.listdir(out) if n[0] != "." and n not in names]
    old.mkdir(exist_ok=True)
    done: list[tuple[Path, Path]] = []
    try:
        for name in (*gone, *names):
            for source, target in ((out / name, old / name), (new / name, out / name)):
                if os.path.lexists(source):
                    source.rename(target)
                    done.append((target, source))
    except OSError:
        for target, source in reversed(done):
            target.rename(source)
        with contextlib.suppress(OSError):
            old.rmdir()
        raise


@contextlib.contextmanager
def _locked(path: Path) -> Iterator[None]:
    """The system frees the lock when its process ends, so it is never stale."""
    for _ in range(_WAITS):
        with path.open("wb") as file:
            if _take(file.fileno(), path):
                try:
                    yield
                finally:
                    # Windows removes no open file; elsewhere it must go while it is still held.
                    if sys.platform == "win32":
                        file.close()
                    with contextlib.suppress(OSError):
                        path.unlink()
                return
        time.sleep(_PAUSE)
    raise OSError(None, "another build is writing here. Let it end, or choose another --out")


def _take(descriptor: int, path: Path) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        return os.path.samestat(os.fstat(descriptor), path.stat())
    except (BlockingIOError, PermissionError, FileNotFoundError):
        return False
    except OSError:
        # Some network disks have no locks.
        return True


def _answer(failure: tuple[int | None, str | None] | None) -> None:
    # The build may be gone.
    with contextlib.suppress(OSError):
        os.write(sys.stdout.fileno(), json.dumps(failure).encode() + b"\n")


if __name__ == "__main__":
    try:
        _keep(Path(sys.argv[1]))
    except OSError as error:
        _answer((error.errno, error.strerror))
