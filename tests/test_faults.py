"""A full disk, a signal or an open file loses nothing, and leaves nothing behind."""

import errno
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.helpers import edit, make_benchmark, needs_posix, run, run_process, tree, write
from yamaa_docs.support.swap import STAGE, staging

# Holds a build at a known point: two workers have said who they are, and wait.
STALLED = """\
import os, time
from pathlib import Path
from yamaa_docs import cli
from yamaa_docs.site import jobs as build

def stall(*_):
    Path(f"worker-{os.getpid()}").touch()
    while not Path("go").exists():
        time.sleep(0.02)
    return make(*_)

make, build.benchmark_bundle = build.benchmark_bundle, stall
if __name__ == "__main__":
    cli.main()
"""


@pytest.fixture
def built(tmp_path):
    """A site, and specs that have changed since."""
    folders = [make_benchmark(tmp_path / "all" / name) for name in "xy"]
    assert run(tmp_path, "build", "all").exit_code == 0
    for folder in folders:
        edit(folder / "spec.yaml", "Elderly Flag", "Old Flag")
    return tmp_path


def eventually(is_so):
    deadline = time.monotonic() + 90
    while not is_so():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@needs_posix
@pytest.mark.parametrize("name", ["SIGKILL", "SIGTERM", "SIGINT"])
def test_a_stopped_build_leaves_the_old_site_and_no_process(built, name):
    before = tree(built / "site")
    command = [sys.executable, write(built / "stalled.py", STALLED), "build", "all", "--jobs", "2"]
    with subprocess.Popen(
        command, cwd=built, stderr=subprocess.PIPE, start_new_session=True
    ) as build:
        try:
            eventually(lambda: len(list(built.glob("worker-*"))) == 2)
            (os.killpg if name == "SIGINT" else os.kill)(build.pid, getattr(signal, name))
            if name == "SIGINT":
                write(built / "go", "")
            # The pipe ends only when every process that inherited it has ended.
            _, said = build.communicate(timeout=90)
        finally:
            write(built / "go", "")
    assert b"Traceback" not in said
    assert tree(built / "site") == before


def test_what_a_power_cut_left_is_cleared(built):
    write(built / "site/.building-abc123/site/specs/gone/index.html", "withdrawn")
    write(built / "site" / STAGE / "site/specs/gone/index.html", "withdrawn")
    assert run(built, "build", "all").exit_code == 0
    assert not [name for name in tree(built / "site") if "building" in name or "gone" in name]


def test_a_swap_that_was_cut_short_is_finished(tmp_path):
    for name in ("a", f"{STAGE}/site/b", f"{STAGE}/site/c"):
        write(tmp_path / name, "new")
    for name in (f"{STAGE}/old/a", f"{STAGE}/old/b", "c"):
        write(tmp_path / name, "old")
    with staging(tmp_path):
        pass
    assert tree(tmp_path) == dict.fromkeys("abc", b"new")


def test_a_swap_that_fails_is_undone(tmp_path):
    for name in ("a", "b/page"):
        write(tmp_path / name, "old")
    before = tree(tmp_path)
    with staging(tmp_path) as (stage, swap):
        for name in ("site/a", "site/b/page", "old/b/in the way"):
            write(stage / name, "new")
        with pytest.raises(OSError):
            swap()
    assert tree(tmp_path) == before


@needs_posix
def test_the_site_is_not_made_in_a_private_folder(tmp_path):
    (tmp_path / "usual").mkdir()
    with staging(tmp_path) as (stage, _):
        assert stage.stat().st_mode == (tmp_path / "usual").stat().st_mode


def fail_to_write(monkeypatch, is_chosen):
    write_bytes = Path.write_bytes

    def full(path, content):
        if is_chosen(path, content):
            raise OSError(errno.ENOSPC, "No space left on device")
        return write_bytes(path, content)

    monkeypatch.setattr(Path, "write_bytes", full)


@pytest.mark.parametrize(
    ("command", "out"), [(("build",), "site"), (("export", "--format", "md"), "export")]
)
def test_no_room_for_the_list_of_files_changes_nothing(built, monkeypatch, command, out):
    run(built, *command, "all")
    edit(built / "all/x/spec.yaml", "Old Flag", "Older Flag")
    before = tree(built / out)
    fail_to_write(monkeypatch, lambda _, content: content.startswith(b'{\n"'))
    result = run(built, *command, "all")
    assert (result.exit_code, tree(built / out)) == (1, before)
    assert out in result.stderr
    assert "No space left on device. Free some space" in result.stderr


def test_an_export_that_was_cut_short_can_be_repeated(built, monkeypatch):
    command, replace = ("export", "all", "--format", "xlsx"), Path.replace
    run(built, *command)
    edit(built / "all/x/spec.yaml", "Old Flag", "Older Flag")

    def interrupted(path, target):
        if target.name == "y.xlsx":
            raise KeyboardInterrupt
        return replace(path, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", interrupted)
        assert run(built, *command).exit_code == 1
    write(built / "export/.0123456789ab.part", "left by a kill")
    edit(built / "all/x/spec.yaml", "Older Flag", "Oldest Flag")
    assert run(built, *command).exit_code == 0
    assert set(tree(built / "export")) == {".yamaa-docs.json", "x.xlsx", "y.xlsx"}


@needs_posix
def test_an_output_that_cannot_be_written_is_not_a_mismatch_and_is_not_cached(tmp_path):
    import resource

    folder, padding = make_benchmark(tmp_path / "x"), "Y" * 150
    edit(
        folder / "spec.yaml",
        "{flag: AGE >= 65}",
        f"{{flag: {{condition: AGE >= 65, true_value: {padding}}}}}",
    )
    subjects = [f"S-{n:04},70" for n in range(2000)]
    write(folder / "input/dm.csv", "\n".join(["USUBJID,AGE", *subjects]))
    rows = (f"{subject},{padding}" for subject in subjects)
    write(folder / "expected/adsl.csv", "\n".join(["USUBJID,AGE,OLDFL", *rows]))
    result = run_process(
        tmp_path,
        *("build", "x"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (250_000, 250_000)),
    )
    assert result.returncode == 1
    assert "the disk may be full. Free some space, or name another temporary" in result.stderr
    assert "spec.yaml" not in result.stderr
    assert run(tmp_path, "build", "x").exit_code == 0


@pytest.mark.parametrize(
    ("command", "workbook"),
    [(("export", "--format", "xlsx"), "export/y.xlsx"), (("build",), "site/specs/y/y.xlsx")],
)
def test_a_workbook_that_is_open_is_named(built, monkeypatch, command, workbook):
    run(built, *command, "all")
    edit(built / "all/x/spec.yaml", "Old Flag", "Older Flag")
    out = built / workbook.partition("/")[0]
    before = tree(out)
    with held_as_by_excel(built / workbook, monkeypatch):
        result = run(built, *command, "all")
    assert (result.exit_code, tree(out)) == (1, before)
    assert (
        "y.xlsx: Permission denied. If it is open in Excel or another program, close it"
        in result.stderr
    )


@contextmanager
def held_as_by_excel(path, monkeypatch):
    """Others may read the file, and no more. Only Windows has such locks."""
    if sys.platform == "win32":
        import _winapi

        handle = _winapi.CreateFile(
            str(path), _winapi.GENERIC_READ, 1, 0, _winapi.OPEN_EXISTING, 0, 0
        )
        yield
        _winapi.CloseHandle(handle)
        return
    real = Path.open

    def refuse(opened, mode="r", *words, **more):
        if mode != "rb" and opened.absolute() == path:
            raise PermissionError(errno.EACCES, "Permission denied", str(opened))
        return real(opened, mode, *words, **more)

    monkeypatch.setattr(Path, "open", refuse)
    yield
