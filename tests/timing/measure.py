"""Print the figures of docs/performance.md: uv run python -m tests.timing.measure [PART...]

Every time is of a whole command in a new process. Compare figures only within one run.
"""

import compileall
import os
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

from tests.helpers import BENCHMARKS, ROOT, commit
from tests.timing import repositories
from tests.timing.repositories import relabel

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


def megabytes(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6


def builds(scratch):
    root, empty = (
        repositories.benchmarks(scratch / "full", 400),
        repositories.empty_pages(scratch / "empty", 400),
    )
    spec = next(root.glob("specs/*/spec.yaml"))
    for name, words in (
        ("mkdocs build", MKDOCS),
        ("yamaa-docs build", (*OURS, "build", "specs", "--out", "out")),
    ):
        seconds, _ = cold(root, *words)

        def rebuild(number, name=name, words=words):
            relabel(spec, f"{name} {number}")
            return timed(root, *words)

        floor, warm = median_pair(lambda _: timed(empty, *MKDOCS), rebuild)
        print(
            f"{name}, 400 benchmarks: cold {seconds:.1f} s; after one edit {warm:.2f} s, {warm / floor:.2f} times the empty build's {floor:.2f} s"
        )


def scale(scratch):
    figures = []
    for count in (400, 4000):
        root = repositories.benchmarks(scratch / str(count), count)
        figures.append((*cold(root, *MKDOCS), megabytes(root / "site")))
        print(
            f"{count} benchmarks: {figures[-1][0]:.1f} s, {figures[-1][1]:.0f} MiB of memory, a site of {figures[-1][2]:.0f} MB"
        )
    print(
        f"Ten times the benchmarks: {figures[1][0] / figures[0][0]:.1f} times the time, {figures[1][2] / figures[0][2]:.1f} times the size"
    )


def serve(scratch):
    root = repositories.study(scratch, 40)
    print(f"A study of 40 datasets, cold: {cold(root, *MKDOCS)[0]:.1f} s")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def wait_for(page, text):
        start = time.perf_counter()
        while time.perf_counter() - start < 120:
            try:
                if text.encode() in opener.open(f"http://{address}/specs/demo-01/{page}/").read():
                    return time.perf_counter() - start
            except OSError:
                pass
            time.sleep(0.03)
        raise TimeoutError(page)

    server = subprocess.Popen(
        [sys.executable, "-m", "mkdocs", "serve", "--livereload", "-q", "-a", address],
        cwd=root,
        env=ENVIRONMENT,
    )
    try:
        wait_for("adsl", "ADSL")
        for name, role in (("adx3", "that nothing uses"), ("adsl", "that 34 others use")):
            waits = []
            for number in range(5):
                time.sleep(1.1)
                relabel(root / f"specs/study/adam/{name}.yaml", f"edit {number}")
                waits.append(wait_for(name, f"Label edit {number}"))
            print(f"mkdocs serve, editing a dataset {role}: {statistics.median(waits):.2f} s")
    finally:
        server.terminate()


def growth(scratch):
    cases = (
        (repositories.many_variables, 1000),
        (repositories.long_codelist, 10_000),
        (repositories.many_commits, 1000),
        (repositories.large_input, 100),
    )
    for make, size in cases:
        small, large = (
            cold(make(scratch / f"{make.__name__}-{n}", n), *MKDOCS)[0] for n in (size // 10, size)
        )
        print(
            f"{make.__name__}: {small:.1f} s at {size // 10:,}, {large:.1f} s at {size:,}: {large / small:.1f} times"
        )


def commands(scratch):
    one = scratch / "one"
    one.mkdir()
    shutil.copy(BENCHMARKS / "adam-adpc-blq/spec.yaml", one)
    floor, export = median_pair(
        lambda _: timed(one, "-c", "import yamaa, openpyxl"),
        lambda _: cold(one, *OURS, "export", "spec.yaml", "--format", "xlsx"),
        9,
    )
    print(
        f"export of one spec: {export:.2f} s, {export / floor:.2f} times the imports' {floor:.2f} s"
    )
    small, large = (
        repositories.benchmarks(scratch / "small", 1),
        repositories.study(scratch / "large", 40),
    )
    for root in (small, large):
        relabel(
            next(root.glob("specs/*/spec.yaml"), root / "specs/study/adam/adsl.yaml"), "changed"
        )
        commit(root, "Relabel")
    for name in (
        "export --format json",
        "export --format md --out out",
        "export --format p21",
        "export --format xlsx",
        "check",
        "diff --from HEAD~1",
        "sign --reviewer Example --decision approve",
    ):
        first, *rest = name.split()
        times = [cold(root, *OURS, first, "specs", *rest)[0] for root in (small, large)]
        print(f"{name}: {times[0]:.2f} s for one benchmark, {times[1]:.2f} s for 40 datasets")
    books = [
        next(path for path in root.glob("export/*.xlsx") if "p21" not in path.name)
        for root in (small, large)
    ]
    times = [cold(book.parents[1], *OURS, "comments", book)[0] for book in books]
    print(f"comments: {times[0]:.2f} s for one benchmark, {times[1]:.2f} s for 40 datasets")


def explaining(scratch):
    cases = (
        (
            repositories.with_data(scratch / "study", 8400),
            'project("project.yaml")',
            "ADVS.CHG",
            "DEMO-01-7101",
        ),
        (repositories.long_input(scratch / "one", 100_000), 'spec("spec.yaml")', "OLDFL", "S-7"),
    )
    for root, handle, variable, subject in cases:
        words = *OURS, "explain", ".", variable, "--where", f"USUBJID={subject}"
        program = f"import yamaa; assert yamaa.{handle}.run().status == 'succeeded'"
        floor, ours = median_pair(
            lambda _, r=root, p=program: timed(r, "-c", p),
            lambda _, r=root, w=words: cold(r, *w),
            3,
        )
        print(
            f"explain {variable}, 100,000 records: {ours:.2f} s, {ours / floor:.2f} times the engine's {floor:.2f} s"
        )


if __name__ == "__main__":
    # As installing does, and as has been done for the libraries that we are compared with.
    compileall.compile_dir(ROOT / "yamaa_docs", quiet=1)
    parts = {part.__name__: part for part in (builds, scale, serve, growth, commands, explaining)}
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder).resolve())
