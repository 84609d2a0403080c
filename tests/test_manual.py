"""The manual's commands run, and its tables match the product."""

import dataclasses
import re
import shlex

import pytest

from tests.helpers import ROOT, commit, copy, run, run_process, write
from yamaa_docs.cli import main
from yamaa_docs.options import Options

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def commands_of(page):
    blocks = re.findall(r"```sh\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    lines = (line.removeprefix("uv run ") for block in blocks for line in block.splitlines())
    return [
        shlex.split(line, comments=True)[1:] for line in lines if line.startswith("yamaa-docs ")
    ]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if commands_of(page)], ids=lambda page: page.name
)
def test_the_commands_on_a_page_run_in_order(tmp_path, page):
    for name in ("benchmarks", "studies", "prompts", "solutions"):
        copy(ROOT / name, tmp_path / name)
    commit(tmp_path, "Add the examples")
    for words in commands_of(page):
        result = run(tmp_path, *words)
        assert result.exit_code == 0, (words, result.stderr)


def test_the_four_line_configuration_builds(tmp_path):
    configuration = re.search(
        r"```yaml\n(.*?)```", (ROOT / "docs/index.md").read_text("utf-8"), re.DOTALL
    )[1]
    assert len(configuration.splitlines()) == 4
    write(tmp_path / "mkdocs.yml", configuration)
    (tmp_path / "docs").mkdir()
    copy(ROOT / "benchmarks/adam-adpc-blq", tmp_path / "benchmarks/adam-adpc-blq")
    assert run_process(tmp_path, "build", "--strict", module="mkdocs").returncode == 0
    assert (tmp_path / "site/specs/adam-adpc-blq/adam-adpc-blq.xlsx").exists()


def test_every_option_and_command_is_listed():
    text = (ROOT / "docs/options.md").read_text("utf-8")
    options = [field.name for field in dataclasses.fields(Options) if field.metadata]
    assert re.findall(r"(?m)^\| `(\w+)` \| [^|]+ \| ", text) == ["sources", *options]
    assert set(re.findall(r"(?m)^\| `(\w+) [A-Z]", text)) == set(main.commands)
