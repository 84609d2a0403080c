"""Print the figures of docs/performance.md: uv run python -m tests.timing.measure [PART...]

Every time is of a whole command in a new process. Compare figures only within one run.

FURTHER_BENCHMARKS and FURTHER_STUDIES may name folders to time besides our examples. BASELINE may
name a script to compare with, which is called as `SCRIPT REPOSITORY OUT [--empty]`.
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
from tests.timing.clock import ENVIRONMENT, MKDOCS, OURS, cold, median_pair, timed
from tests.timing.delivering import delivering, selecting
from tests.timing.growing import growing
from tests.timing.repositories import edit_rule, relabel


def megabytes(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6


def builds(scratch):
    originals = Path(os.environ.get("FURTHER_BENCHMARKS", BENCHMARKS))
    root = repositories.benchmarks(scratch / "full", 400, originals)
    spec, empty = next(root.glob("benchmarks/*/spec.yaml")), MKDOCS
    blank = repositories.empty_pages(scratch / "empty", 400)
    if baseline := os.environ.get("BASELINE"):
        script = Path(baseline).resolve()
        empty = script, root, scratch / "none", "--empty"
        print(f"The baseline: {timed(blank, script, root, scratch / 'baseline')[0]:.1f} s")
    for name, words in (
        ("mkdocs build", MKDOCS),
        ("yamaa-docs build", (*OURS, "build", "benchmarks", "--out", "out")),
    ):
        seconds, _ = cold(root, *words)

        def rebuild(number, name=name, words=words):
            relabel(spec, f"{name} {number}")
            return timed(root, *words)

        floor, warm = median_pair(lambda _: timed(blank, *empty), rebuild)
        print(
            f"{name}, 400 benchmarks: cold {seconds:.1f} s; after one edit {warm:.2f} s, {warm / floor:.2f} times the empty build's {floor:.2f} s"
        )


def studies(scratch):
    roots = [repositories.study(scratch / f"demo-{count}", count) for count in (8, 40)]
    cases = [(root.name, root, root / "specs/study/project.yaml") for root in roots]
    further = Path(os.environ.get("FURTHER_STUDIES", scratch / "none"))
    for project in (path.relative_to(further) for path in sorted(further.rglob("project.yaml"))):
        root = scratch / project.parts[0]
        repositories.writable(further, root / "specs")
        cases.append(
            (
                root.name,
                repositories.as_site(root, f"specs/{project.as_posix()}"),
                root / "specs" / project,
            )
        )
    blank = repositories.empty_pages(scratch / "empty", 8)
    print(f"MkDocs alone: {statistics.median(timed(blank, *MKDOCS)[0] for _ in range(3)):.2f} s")
    for case in cases:
        _study(*case)


def _study(name, root, project):
    def check(_):
        return timed(root, "-c", f"import yamaa; yamaa.project({str(project)!r}).check()")

    def rebuild(number):
        edit_rule(next(project.parent.rglob("adsl.yaml")), number)
        return timed(root, *MKDOCS)

    floor, first = median_pair(check, lambda _: cold(root, *MKDOCS), 3)
    again, later = median_pair(check, rebuild, 3)
    print(
        f"{name}: checked in {floor:.2f} s; cold {first:.2f} s, {first / floor:.1f} times; after an edit to ADSL {later:.2f} s, {later / again:.1f} times"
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
    root = repositories.study(scratch / "study", 40)
    for spec in (root / f"specs/study/adam/{name}.yaml" for name in ("adx3", "adsl")):
        spec.write_text(f"{spec.read_text()}# Mark\n")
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
        times = []
        for name in ("adx3", "adsl"):
            spec, waits = root / f"specs/study/adam/{name}.yaml", []
            for number in range(5):
                time.sleep(1.1)
                edit_rule(shutil.copyfile(spec, scratch / "draft"), number)
                text = (scratch / "draft").read_text().replace("# Mark", f"# Mark {number}")
                spec.write_text(text)
                waits.append(wait_for(name, f"# Mark {number}"))
            times.append(statistics.median(waits))
        print(
            f"mkdocs serve, 40 datasets: a leaf's rule {times[0]:.2f} s, ADSL's {times[1]:.2f} s, {times[1] / times[0]:.2f} times"
        )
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
        relabel(next(root.glob("*/*/spec.yaml"), root / "specs/study/adam/adsl.yaml"), "changed")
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
        times = [cold(root, *OURS, first, ".", *rest)[0] for root in (small, large)]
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
    parts = {
        part.__name__: part
        for part in (
            builds,
            studies,
            scale,
            serve,
            growth,
            commands,
            explaining,
            delivering,
            selecting,
            growing,
        )
    }
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder).resolve())
