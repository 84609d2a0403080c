"""Input past a limit is refused quickly, and a fault leaves nothing half written."""

import errno
import functools
import os
import sys
from pathlib import Path

import pytest

from tests.helpers import SPEC, edit, make_benchmark, run, run_process, tree, write
from yamaa_docs.support.workers import WorkerError, run_all

ALIASES = "a0: &a0 [x, x, x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 30)
)


def capped():
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (2 * 2**30, 2 * 2**30))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("benchmark.yaml", ALIASES, "aliases repeat more than 100,000 values"),
        ("benchmark.yaml", "review: " + "[" * 70 + "]" * 70, "nested deeper than the limit of 64"),
        ("benchmark.yaml", "#" * 9 * 2**20, "larger than the limit of 8 MiB"),
        ("README.md", "x" * 9 * 2**20, "larger than the limit of 1 MiB"),
        ("spec.yaml", SPEC + "#" * 9 * 2**20, "spec.yaml"),
        ("spec.yaml", SPEC + ALIASES, "anchors are not allowed"),
        ("spec.yaml", SPEC + "parent: " + "[" * 200_000, "spec.yaml"),
        ("spec.yaml", SPEC.replace("AGE >= 65", "(" * 100_000), "too large or too deeply nested"),
    ],
    ids=range(8),
)
def test_input_past_a_limit_is_refused_under_a_cap(tmp_path, name, content, message):
    write(make_benchmark(tmp_path / "x") / name, content.encode())
    result = run_process(
        tmp_path, "build", "x", preexec_fn=capped if sys.platform == "linux" else None
    )
    assert result.returncode == 1
    assert message in result.stderr
    assert "Traceback" not in result.stderr
    assert len(result.stderr) < 2000


def test_a_dead_worker_gives_a_message():
    with pytest.raises(WorkerError, match="a worker process died"):
        run_all([functools.partial(os._exit, 1)] * 4, 2, "")


@pytest.mark.parametrize(
    "fault", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()]
)
@pytest.mark.parametrize(
    "command",
    [
        ("export", "x", "--format", "xlsx"),
        ("build", "x"),
        ("sign", "x", "--reviewer", "Reviewer One", "--decision", "approve"),
    ],
)
def test_a_full_disk_or_an_interrupt_leaves_the_old_files(tmp_path, monkeypatch, fault, command):
    folder = make_benchmark(tmp_path / "x")
    assert run(tmp_path, *command, "--no-cache").exit_code == 0
    edit(folder / "spec.yaml", "Elderly Flag", "Old Flag")
    before, write_bytes = tree(tmp_path), Path.write_bytes

    def write_half(path, content):
        if content.startswith((b"PK", b'{\n "format"')):
            write_bytes(path, content[:50])
            raise fault
        return write_bytes(path, content)

    monkeypatch.setattr(Path, "write_bytes", write_half)
    result = run(tmp_path, *command, "--no-cache")
    assert result.exit_code == 1
    assert "No space left" in result.stderr or "Aborted" in result.stderr
    assert tree(tmp_path) == before
