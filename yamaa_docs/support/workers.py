"""Running independent jobs on several cores. The engine holds the GIL, so they are processes."""

import contextlib
import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence

from yamaa_docs.support.machine import MachineError

# Below this many jobs, starting processes costs more than it saves, unless they can be forked.
FEWEST_PARALLEL_JOBS = 6
MOST_DEFAULT_WORKERS = 8
# Windows can wait for no more.
MOST_WORKERS = 61
_RARELY = 100_000

# A job that has jobs of its own runs them in turn, since the cores are already busy.
_is_worker = False


class WorkerError(MachineError):
    """A worker process ended without an answer."""


def run_all[T](jobs: Sequence[Callable[[], T]], workers: int, label: str) -> list[T]:
    """Each job's result, in order. Both must be picklable. 0 workers means one for each core."""
    count = min(workers or min(_cores(), MOST_DEFAULT_WORKERS), len(jobs), MOST_WORKERS)
    # Forking saves each worker its imports, but is only safe with no other thread.
    can_fork = sys.platform == "linux" and len(os.listdir("/proc/self/task")) == 1
    if count < 2 or _is_worker or not (workers or can_fork or len(jobs) >= FEWEST_PARALLEL_JOBS):
        return list(_with_progress(map(_call, jobs), len(jobs), label))

    import multiprocessing
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    context = multiprocessing.get_context("fork" if can_fork else "spawn")
    pool = ProcessPoolExecutor(count, context, initializer=_prepare_worker)
    try:
        results = pool.map(_call, jobs, chunksize=max(1, min(8, len(jobs) // (count * 16))))
        return list(_with_progress(results, len(jobs), label))
    except BrokenProcessPool as error:
        raise WorkerError(
            "a worker process died, perhaps for lack of memory. Run again with jobs set to 1."
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


@contextlib.contextmanager
def collecting_rarely() -> Iterator[None]:
    """A build makes many small objects and few cycles, so frequent collection only costs time.

    What it leaves is kept out of later collections, and of the exit's, until the next build.
    """
    usual = gc.get_threshold()
    gc.unfreeze()
    gc.set_threshold(_RARELY)
    try:
        yield
    finally:
        gc.freeze()
        gc.set_threshold(*usual)


def _call[T](job: Callable[[], T]) -> T:
    return job()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _prepare_worker() -> None:
    global _is_worker
    _is_worker = True
    gc.freeze()
    gc.set_threshold(_RARELY)
    # The parent handles Ctrl-C, and lets each worker finish the file that it is writing.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A parent that is killed cannot tell its workers to stop."""
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _with_progress[T](results: Iterable[T], total: int, label: str) -> Iterator[T]:
    if total < FEWEST_PARALLEL_JOBS or _is_worker or not sys.stderr.isatty():
        yield from results
        return
    import click

    with click.progressbar(results, total, label=label, show_pos=True, file=sys.stderr) as bar:
        yield from bar
