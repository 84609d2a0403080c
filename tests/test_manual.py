"""The manual's commands run, and its tables match the product."""

import dataclasses
import re
import shlex
import shutil
import tomllib

import openpyxl
import pytest
import yaml

from tests.deliveries import cover, shown, table
from tests.helpers import (
    BENCHMARKS,
    ROOT,
    STUDY,
    commit,
    copy,
    edit,
    git,
    run,
    run_process,
    sheets,
    write,
)
from yamaa_docs import __version__
from yamaa_docs.cli import main
from yamaa_docs.options import Options

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
DELIVERY = ROOT / "docs/delivery.md"


def blocks(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def commands_in(text):
    lines = (line for block in blocks(text, "sh") for line in block.splitlines())
    return [shlex.split(line.removeprefix("uv run "), comments=True) for line in lines]


def ours(page):
    return [words for name, *words in commands_in(page.read_text("utf-8")) if name == "yamaa-docs"]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if ours(page) and page != DELIVERY], ids=lambda page: page.name
)
def test_the_commands_on_a_page_run_in_order(tmp_path, page):
    for name in ("benchmarks", "studies", "prompts", "solutions"):
        shutil.copytree(ROOT / name, tmp_path / name)
    commit(tmp_path, "Add the examples")
    for words in ours(page):
        result = run(tmp_path, *words)
        assert result.exit_code == 0, (words, result.stderr)


def cell_at(sheet, name, header):
    """The cell under a header, in the first row that holds a name."""
    rows = [{str(cell.value): cell for cell in row} for row in sheet.iter_rows()]
    column = next(row for row in rows if "Row ID" in row)[header].column
    return sheet.cell(next(row for row in rows if name in row)[name].row, column)


def do_by_hand(folder, step):
    """What a step of the delivery asks people to type, into files and into the last workbook."""
    for language, name in (("yaml", "yamaa-docs.yaml"), ("gitignore", ".gitignore")):
        with (folder / name).open("a", encoding="utf-8") as file:
            file.writelines(blocks(step, language))
    for old, new in re.findall(r"(?m)^-(.*)\n\+(.*)", "".join(blocks(step, "diff"))):
        edit(folder / re.search(r"In `(.*?)`", step)[1], old, new)
    if typed := re.findall(r"(?m)^\| (.*) \| (.*) \| (.*) \| (.*) \|$", step)[1:]:
        book = openpyxl.load_workbook(max(folder.glob("export/*/*.xlsx")), rich_text=True)
        for tab, name, header, text in typed:
            cell_at(book[tab], name, header).value = text
        (folder / "returned").mkdir(exist_ok=True)
        book.save(folder / re.search(r"`(returned/.*?)`", step)[1])


def test_the_delivery_ends_signed_with_its_change_marked_and_its_thread_closed(tmp_path):
    folder = shutil.copytree(STUDY, tmp_path / "demo-01")
    for step in DELIVERY.read_text("utf-8").split("\n## "):
        do_by_hand(folder, step)
        for name, *words in commands_in(step):
            if name == "git":
                git(folder, *words)
            else:
                result = run(folder, *words)
                assert result.exit_code == 0, (words, result.output)
    second, signed = (
        openpyxl.load_workbook(folder / "export" / tag / "demo-01.xlsx", rich_text=True)
        for tag in ("v2.0", "v2.1")
    )
    assert "[-TRTSDT -][+TRT01A+]" in shown(cell_at(second["ADSL"], "SAFFL", "Source / Derivation"))
    assert "It now follows TRT01A." in shown(cell_at(second["ADSL"], "SAFFL", "Response"))
    assert (cover(signed)["Version"], cover(signed)["Status"]) == ("v2.1", "Approved")
    assert table(signed["Comment log"], "Status") == [("Closed",)]
    assert not git(folder, "status", "--porcelain")


def test_the_readme_shows_a_real_rule_beside_its_sentence():
    text = (ROOT / "README.md").read_text("utf-8")
    written, said = blocks(text, "yaml")[0], blocks(text, "text")[0]
    (shown_column,) = yaml.safe_load(written)
    folder = BENCHMARKS / "adam-adtte-progression"
    columns = yaml.safe_load((folder / "spec.yaml").read_text("utf-8"))["columns"]
    assert any(shown_column.items() <= column.items() for column in columns)
    rules = {
        row["Variable Name"]: row["Computational Method"]
        for row in sheets(folder, ".", None, "--no-cache")["Mapping"]
    }
    assert rules[shown_column["name"]].split() == said.split()


def test_explain_prints_what_the_manual_shows(tmp_path):
    command, printed = blocks((ROOT / "docs/traces.md").read_text("utf-8"), "text")
    study = copy(STUDY, tmp_path / "studies/demo-01")
    copy(ROOT / "tests/data/demo-01", study / "data/raw")
    result = run(tmp_path, *shlex.split(command)[1:])
    assert result.stdout.startswith(printed.removesuffix("...\n"))


def test_the_version_is_the_same_everywhere():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    newest = re.search(r"(?m)^## (\d.*)", (ROOT / "CHANGELOG.md").read_text("utf-8"))[1]
    assert project["version"] == __version__ == newest


def test_the_four_line_configuration_builds(tmp_path):
    configuration = blocks((ROOT / "docs/index.md").read_text("utf-8"), "yaml")[0]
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
