"""A MkDocs hook of this repository's site: a page for each file of the phrasebook's tested cases.

It imports nothing from the tests, since the site is published without their dependencies.
"""

import json
import textwrap
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

from yamaa_docs.spec.fields import EXEMPT, WITHOUT_EFFECT
from yamaa_docs.spec.yamlfile import read_yaml

CASES = Path(__file__).parents[1] / "tests" / "prose" / "phrasebook"
INDEX = "phrasebook.md"


def on_config(config: MkDocsConfig) -> None:
    (section,) = (item["Phrasebook"] for item in config.nav or [] if "Phrasebook" in item)
    section += _topics()
    config.watch.append(str(CASES))


def on_files(files: Files, config: MkDocsConfig) -> None:
    for uri, path in _topics().items():
        files.append(File.generated(config, uri, content=_page(path)))


def on_page_markdown(markdown: str, page: Page, **_: object) -> str:
    if page.file.src_uri != INDEX:
        return markdown
    links = (f"- [{_heading(path)}]({uri})" for uri, path in _topics().items())
    return markdown.format(
        topics="\n".join(links),
        exempt=_table("Why it is exempt", EXEMPT),
        without_effect=_table("Where it has no effect", WITHOUT_EFFECT),
    )


def _topics() -> dict[str, Path]:
    paths = sorted(CASES.glob("*.yaml"))
    return {f"phrasebook/{path.stem.partition('-')[2]}.md": path for path in paths}


def _heading(path: Path) -> str:
    return path.read_text("utf-8").partition("\n")[0].removeprefix("# ")


def _page(path: Path) -> str:
    entries = (_entry(title, case) for title, case in read_yaml(path).items())
    return "\n".join([f"# {_heading(path)}\n", f"[How to read an entry](../{INDEX})\n", *entries])


def _entry(title: str, case: dict[str, Any]) -> str:
    written = [case.get("spec", "").strip()]
    if rule := case.get("rule", "").strip():
        is_block = ": " in rule and rule[0] != "{"
        rule = f"\n{textwrap.indent(rule, '  ')}" if is_block else f" {rule}"
        written.append(f"# X\ntype: {case.get('type', 'str')}\nderivation:{rule}")
    tables = {"IN": case.get("data")} | case.get("inputs", {})
    facts = [f"{name}: `{text}`" for name, text in tables.items() if text]
    shown = ("missing" if v is None else json.dumps(v, ensure_ascii=False) for v in case["gives"])
    facts.append(f"X: `{', '.join(shown)}`")
    facts += (f"Adding `{records}` to IN stops the run." for records in case.get("stops", {}))
    return "\n".join(
        [
            f"## {title}\n",
            *("```yaml", *filter(None, written), "```\n"),
            *("```text", *map(_wrapped, case.get("says", "").split("\n")), "```\n"),
            *(f"- {fact}" for fact in facts),
            "",
        ]
    )


def _wrapped(line: str) -> str:
    indent = " " * (len(line) - len(line.lstrip()) + 2)
    return textwrap.fill(line, 80, subsequent_indent=indent, break_on_hyphens=False)


def _table(heading: str, reasons: dict[str, str]) -> str:
    names = (", ".join(f"`{name}`" for name in listed.split(", ")) for listed in reasons)
    rows = (f"| {name} | {why} |" for name, why in zip(names, reasons.values(), strict=True))
    return "\n".join([f"| Field | {heading} |", "|---|---|", *rows])
