"""Timing a whole command, in a new process."""

import os
import shutil
import statistics
import subprocess
import sys
import time

MKDOCS, OURS = ("-m", "mkdocs", "build", "-q"), ("-m", "yamaa_docs")
ENVIRONMENT = os.environ | {"NO_MKDOCS_2_WARNING": "1"}


def timed(folder, *words):
    """Seconds, and the most memory in MiB that any one process held."""
    start = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, *map(str, words)],
        cwd=folder,
        env=ENVIRONMENT,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, f"{words} failed in {folder}"
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def cold(folder, *words):
    shutil.rmtree(folder / ".cache", ignore_errors=True)
    return timed(folder, *words)


def median_pair(first, second, rounds=5):
    """Taken in turns, so that a change in the machine's speed affects both."""
    pairs = [(first(n)[0], second(n)[0]) for n in range(rounds)]
    return [statistics.median(times) for times in zip(*pairs, strict=True)]
