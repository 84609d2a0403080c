"""What many tests share: tiny specs, real repositories, and the real commands."""

import json
import os
import shutil
import subprocess
import sys
import textwrap
from contextlib import chdir, suppress
from pathlib import Path

import pytest
from click.testing import CliRunner

from yamaa_docs.cli import main

ROOT = Path(__file__).parents[1]
BENCHMARKS = ROOT / "benchmarks"
STUDY = ROOT / "studies" / "demo-01"

needs_posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals or limits")

SPEC = """\
yamaa: "1.0"
type: spec
domain: ADSL
keys: [USUBJID]
input:
  DM: {path: input/dm.csv, types: {AGE: int}}
output:
  path: adsl.csv
  columns: [USUBJID, AGE, OLDFL]
columns:
  - name: USUBJID
    type: str
    label: Unique Subject Identifier
    derivation: DM.USUBJID
  - name: AGE
    type: int
    label: Age
    derivation: DM.AGE
  - name: OLDFL
    type: str
    label: Elderly Flag
    derivation: {flag: AGE >= 65}
"""


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).encode())
    return path


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), "utf-8", newline="\n")


def link(path, target):
    """A symbolic link, which Windows allows only to some users."""
    with suppress(OSError):
        path.symlink_to(target, target_is_directory=target.is_dir())
    if not path.is_symlink():
        pytest.skip("symbolic links cannot be made here")


def make_benchmark(folder):
    """A benchmark of SPEC that the engine reproduces."""
    write(folder / "benchmark.yaml", "lifecycle: draft\nstandard: ADaM\ndomain: ADSL\n")
    write(folder / "README.md", "# Elderly subjects\n\n**Goal:** flag them.\n")
    write(folder / "spec.yaml", SPEC)
    write(folder / "input/dm.csv", "USUBJID,AGE\nS-1,70\nS-2,40\n")
    write(folder / "expected/adsl.csv", "USUBJID,AGE,OLDFL\nS-1,70,Y\nS-2,40,\n")
    return folder


def copy(source, target):
    """A copy of the example study has no settings, and so gets our own workbook."""
    left_out = ["__pycache__", *["yamaa-docs.yaml"] * (source == STUDY)]
    return Path(shutil.copytree(source, target, ignore=shutil.ignore_patterns(*left_out)))


def run(folder, *words):
    """A yamaa-docs command, run in a folder. A traceback fails the test."""
    with chdir(folder):
        return CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


def run_process(folder, *words, module="yamaa_docs", env=None, **extra):
    """The same, or MkDocs, in a process of its own."""
    environment = os.environ | {"NO_MKDOCS_2_WARNING": "1"} | (env or {})
    command = [sys.executable, "-m", module, *map(str, words)]
    return subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, encoding="utf-8", **extra
    )


def sheets(folder, path=".", domain=None, *flags):
    """One dataset's sheets by name, each a list of rows keyed by header."""
    records = [
        json.loads(line)
        for line in run(folder, "export", path, "--format", "json", *flags).stdout.splitlines()
    ]
    (record,) = [r for r in records if domain in (None, r["domain"])]
    return {
        s["name"]: [dict(zip(s["headers"], row, strict=True)) for row in s["rows"]]
        for s in record["sheets"]
    }


def items(found):
    """The Dataset sheet as a mapping."""
    return {row["Item"]: row["Description"] for row in found["Dataset"]}


def git(folder, *words, date="2026-03-01T12:00:00+00:00"):
    """Every test that needs git comes through here, and is skipped if there is none."""
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    environment = os.environ | {
        "GIT_CONFIG_GLOBAL": os.devnull,
        **{f"GIT_{role}_NAME": "Example Author" for role in ("AUTHOR", "COMMITTER")},
        **{f"GIT_{role}_EMAIL": "author@example.org" for role in ("AUTHOR", "COMMITTER")},
        **{f"GIT_{role}_DATE": date for role in ("AUTHOR", "COMMITTER")},
    }
    done = subprocess.run(
        ["git", *map(str, words)],
        cwd=folder,
        env=environment,
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    return done.stdout.strip()


def commit(folder, message, **when):
    """Commit everything, starting the repository if there is none."""
    if not (folder / ".git").exists():
        git(folder, "init", "-q", "-b", "main")
    git(folder, "add", "-A")
    git(folder, "commit", "-q", "--allow-empty", "-m", message, **when)


def tree(folder):
    """Every file below a folder, with its bytes."""
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in sorted(folder.rglob("*"))
        if path.is_file()
    }
