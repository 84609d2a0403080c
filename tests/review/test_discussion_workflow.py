"""The manual's workflow, run on a sample event. GitHub is a bare repository and a script."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
import yaml

from tests.helpers import ROOT, commit, copy, git, needs_posix, write

STORED = ROOT / "tests/data/stored"


@needs_posix
@pytest.mark.skipif(not shutil.which("jq"), reason="jq is not installed")
def test_a_discussion_becomes_a_pull_request_and_its_text_stays_text(tmp_path):
    blocks = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/publishing.md").read_text(), re.DOTALL)
    job = yaml.safe_load(blocks[-1])["jobs"]["record"]
    scripts = [step["run"] for step in job["steps"] if "run" in step]
    assert "${{" not in "".join(scripts)
    work = copy(STORED / "study", tmp_path / "work")
    for folder in list(work.rglob("signoffs")):
        shutil.rmtree(folder)
    commit(work, "Add the specs")
    git(tmp_path, "clone", "--bare", work, "remote")
    git(work, "remote", "add", "origin", tmp_path / "remote")
    text = "Is it $HOME, or `date`?"
    notes = json.dumps([{"variable": "ADSL.AGE", "text": text}])
    body = (STORED / "discussion.txt").read_text("utf-8").replace("[]", notes)
    event = {"body": body, "user": {"login": "reviewer-two"}, "html_url": "https://example.org/7"}
    write(tmp_path / "event.json", json.dumps({"discussion": event}))
    write(tmp_path / "bin/uv", f'#!/bin/sh\nshift 3\n"{sys.executable}" -m yamaa_docs "$@"\n')
    write(tmp_path / "bin/gh", '#!/bin/sh\necho "$@" > "$RUNNER_TEMP/asked.txt"\n')
    for program in (tmp_path / "bin").iterdir():
        program.chmod(0o755)
    environment = os.environ | job["env"] | {"BRANCH": "review-7", "RUNNER_TEMP": str(tmp_path)}
    environment["GITHUB_EVENT_PATH"] = str(tmp_path / "event.json")
    environment["PATH"] = f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}"
    for script in scripts:
        subprocess.run(["bash", "-e", "-c", script], cwd=work, env=environment, check=True)
    added = git(tmp_path / "remote", "diff", "--name-only", "main", "review-7").splitlines()
    assert [name.split("/")[-2] for name in added] == ["signoffs", "comment-log", "signoffs"]
    assert text in git(tmp_path / "remote", "show", f"review-7:{added[1]}")
    assert (tmp_path / "asked.txt").read_text().startswith("pr create --head review-7")
    assert "@reviewer-two" in (tmp_path / "body.txt").read_text()
