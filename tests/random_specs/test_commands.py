"""Whatever the engine accepts goes through every command and format, and reads whole."""

import json
import re

from tests.helpers import commit, run, write
from tests.random_specs.conftest import IS_LONG_RUN
from tests.random_specs.studies import random_study

PROJECT = '{yamaa: "1.0", type: project, adam: {specs: [ada.yaml, adb.yaml]}}\n'
HOLE = re.compile(
    r" [.,;](\s|$)|\S  +\S|\(\)|[,;] *[.,;]|\b(of|by|the|and|or|with|where|if|than|to|is)[.,;]"
    r"|\bNone\b|As written|not defined|:$(?!\n)"
)


def test_every_command_takes_every_study(trials, tmp_path):
    """Each study replaces another, so that there is a history and much to compare."""
    seeds = list(trials)[: len(trials) if IS_LONG_RUN else 4]
    for step in (1, 0):
        for seed in seeds:
            folder = tmp_path / "studies" / f"s{seed}"
            random_study(seed + step * 1_000_000, folder)
            write(folder / "project.yaml", PROJECT)
        commit(tmp_path, f"Step {step}")

    def output(*words):
        done = run(tmp_path, *words, "--jobs", 1)
        assert done.exit_code == 0, done.stderr
        return done.stdout

    output("sign", folder, "--reviewer", "Reviewer One", "--decision", "approve")
    output("build", "studies")
    output("check", "studies")
    for form in ("xlsx", "p21", "md"):
        output("export", "studies", "--format", form)
    for form in ("xlsx", "md"):
        output("diff", "studies", "--from", "HEAD~", "--format", form)
    assert "0 comments" in output("comments", f"export/s{seed}.xlsx")
    for line in output("export", "studies", "--format", "json").splitlines():
        sheets = [s for s in json.loads(line)["sheets"] if s["name"] != "Revision history"]
        for cell in (cell for sheet in sheets for row in sheet["rows"] for cell in row):
            assert not HOLE.search(re.sub(r'"[^"\n]*"', "text", cell)), cell
