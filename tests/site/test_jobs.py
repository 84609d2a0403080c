"""The same sources give the same bytes, however they are built."""

import os
import random
import subprocess
import sys
import threading
from dataclasses import replace

import pytest

from tests.helpers import (
    BENCHMARKS,
    ROOT,
    SPEC,
    STUDY,
    commit,
    copy,
    git,
    make_benchmark,
    run,
    run_process,
    tree,
    write,
)
from yamaa_docs.options import Options
from yamaa_docs.site.jobs import build_site
from yamaa_docs.support.cache import Cache, key_of

EXAMPLES = (
    "schema-parent-and-fragment",
    "schema-producer-and-consumer",
    "sdtm-cm-dictionary",
    "sdtm-sc-codelists",
    "adam-adpc-blq",
)
CONSUMER = (
    SPEC.replace("ADSL", "ADAE")
    .replace("adsl.csv", "adae.csv")
    .replace("{path: input/dm.csv, types: {AGE: int}}", "{path: adsl.csv, schema: adsl.yaml}")
)


@pytest.fixture
def repository(tmp_path):
    for name in EXAMPLES:
        copy(BENCHMARKS / name, tmp_path / "specs" / name)
    copy(ROOT / "prompts/adam-adpc-blq", tmp_path / "prompts/adam-adpc-blq")
    write(
        tmp_path / "templates/base.yaml",
        SPEC.replace("path: adsl.csv", "path: adsl.csv\n  relative_to: entry"),
    )
    write(
        tmp_path / "specs/study/adsl.yaml",
        'yamaa: "1.0"\ntype: spec\nparent: ../../templates/base.yaml\n',
    )
    write(tmp_path / "specs/study/adae.yaml", CONSUMER)
    write(
        tmp_path / "specs/study/project.yaml",
        'yamaa: "1.0"\ntype: project\nadam: {specs: [adsl.yaml, adae.yaml]}\n',
    )
    commit(tmp_path, "Add the specs")
    return tmp_path


def built(options):
    site = build_site(options)
    return (
        [(page.folder, page.markdown, page.search, page.body) for page in site.pages],
        site.pagers,
        site.files,
        site.problems,
    )


def edit_at_random(root, rng):
    files = [
        path
        for path in sorted(root.rglob("*.*"))
        if path.is_file() and not path.relative_to(root).parts[0].startswith(".")
    ]
    path = rng.choice([path for path in files if path.suffix != ".json"])
    lines = path.read_text("utf-8").splitlines(keepends=True)
    wordy = [
        n
        for n, line in enumerate(lines)
        if path.suffix != ".yaml" or any(word in line for word in ("label:", "decode:", "- "))
    ]
    number = rng.choice(wordy or range(len(lines)))
    lines[number] = lines[number].rstrip("\n") + "x\n"
    path.write_text("".join(lines), "utf-8")


def test_cached_uncached_serial_and_parallel_builds_agree(repository):
    rng, options = random.Random(7), Options(repository, ("specs",), jobs=1)
    parent = repository / "templates/base.yaml"
    steps = [
        lambda: parent.write_text(parent.read_text().replace("label: Age", "label: Age in Years")),
        lambda: commit(repository, "Edit some"),
        lambda: git(repository, "tag", "v1"),
        lambda: run(
            repository,
            "sign",
            "specs/study/adae.yaml",
            "--reviewer",
            "Reviewer One",
            "--decision",
            "approve",
        ),
        lambda: git(repository, "mv", "specs/adam-adpc-blq", "specs/renamed"),
        *[lambda: edit_at_random(repository, rng)] * 9,
    ]
    rng.shuffle(steps)
    results = [built(options)]
    for step in steps:
        step()
        results.append(built(options))
        assert results[-1] == built(replace(options, cache=False))
    assert len(set(map(repr, results))) > len(steps) // 2
    assert (
        built(replace(options, approvals=2))
        == built(replace(options, approvals=2, cache=False))
        != results[-1]
    )
    assert built(replace(options, cache=False, jobs=2)) == results[-1]
    # With a second thread, as under `mkdocs serve`, workers are spawned and not forked.
    done = threading.Event()
    threading.Thread(target=done.wait).start()
    try:
        assert built(replace(options, cache=False, jobs=2)) == results[-1]
    finally:
        done.set()


def test_a_warm_build_runs_no_engine(repository, monkeypatch):
    options = Options(repository, ("specs",), jobs=1)
    cold = built(options)
    monkeypatch.setattr("yamaa_docs.spec.engine.yamaa", None)
    assert built(options) == cold


def test_a_damaged_or_unwritable_cache_changes_nothing(repository):
    options, rng = Options(repository, ("specs",), jobs=1), random.Random(1)
    cold = built(options)
    for entry in (repository / ".cache/yamaa-docs").iterdir():
        content = entry.read_bytes()
        entry.write_bytes(rng.choice([b"", content[:-9], content.replace(b"e", b"a", 1)]))
    assert built(options) == cold
    (repository / ".cache").rename(repository / ".old")
    write(repository / ".cache", "a file, so that not even root can write below it")
    assert built(options) == cold


def test_the_cache_drops_what_was_used_longest_ago(tmp_path):
    cache, keys = Cache(tmp_path), [key_of(n) for n in range(5)]
    for age, key in enumerate(keys):
        cache.put(key, "x" * 1000)
        os.utime(tmp_path / key, (age, age))
    cache.get(keys[0])
    cache.prune(2500)
    assert [key for key in keys if cache.get(key)] == [keys[0], keys[4]]


def test_two_builds_at_once_share_a_cache(repository):
    command = [sys.executable, "-m", "yamaa_docs", "build", "specs", "--out"]
    builds = [subprocess.Popen([*command, out], cwd=repository) for out in ("one", "two")]
    assert [build.wait() for build in builds] == [0, 0]
    assert tree(repository / "one") == tree(repository / "two")


def test_one_commit_gives_the_same_site_anywhere(repository, tmp_path_factory):
    copy(STUDY, repository / "specs/demo")
    make_benchmark(repository / "specs/élderly")
    commit(repository, "Add more", date="2026-03-01T23:30:00-08:00")
    sites = []
    for name, zone, locale, seed in (
        ("a", "Pacific/Auckland", "C", "1"),
        ("b b/deeper", "America/Lima", "C.UTF-8", "2"),
    ):
        clone = tmp_path_factory.mktemp("clone") / name
        git(repository, "clone", "-q", ".", clone)
        result = run_process(
            clone, "build", "specs", env={"TZ": zone, "LC_ALL": locale, "PYTHONHASHSEED": seed}
        )
        assert result.returncode == 0, result.stderr
        sites.append(tree(clone / "site"))
    assert [name for name in sites[0] | sites[1] if sites[0].get(name) != sites[1].get(name)] == []
