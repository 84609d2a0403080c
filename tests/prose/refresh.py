"""Rewrite the manual's phrasebook and the examples' snapshots."""

import json
import textwrap

from tests.helpers import ROOT
from tests.prose.cases import chapters
from tests.prose.examples import as_text, examples
from yamaa_docs.spec.fields import EXEMPT, WITHOUT_EFFECT

PAGE = ROOT / "docs" / "phrasebook.md"
SNAPSHOTS = ROOT / "tests" / "snapshots"
COMMAND = "uv run python -m tests.prose.refresh"
STALE = f"This file is stale. Run `{COMMAND}` and read the difference."

INTRODUCTION = f"""\
# Phrasebook

How each part of a spec reads in the sheets. Every entry is a test: the engine runs the YAML on the
input shown, and must give the result shown.

The variable being defined is X. The base input is IN, and ID numbers its records. Unless an entry
sets `keys` or `rows`, each field of IN is also a variable of the same name. In the inputs, a
semicolon ends a record, a full stop is a missing value, and `*` marks a join key.

This page is generated from `tests/prose/phrasebook/` by `{COMMAND}`.
"""


def page():
    parts = [INTRODUCTION]
    for heading, cases in chapters().items():
        parts += [f"## {heading}\n", *map(_entry, cases)]
    parts += [
        "## Fields that are not stated\n",
        "Any other field that has no words is shown as written, with a warning that fails a strict "
        "build.\n",
        _table("Why it is exempt", EXEMPT),
        "The engine accepts these fields but ignores them in some places. There they are left out.\n",
        _table("Where it has no effect", WITHOUT_EFFECT),
    ]
    return "\n".join(parts)


def _entry(case):
    rule = case.rule.strip()
    rule = f"\n{textwrap.indent(rule, '  ')}" if ": " in rule and rule[0] != "{" else f" {rule}"
    written = [case.spec.strip(), case.rule and f"# X\ntype: {case.type}\nderivation:{rule}"]
    tables = ({"IN": case.data} if case.data else {}) | case.inputs
    facts = [f"{name}: `{text}`" for name, text in tables.items()]
    shown = ("missing" if v is None else json.dumps(v, ensure_ascii=False) for v in case.gives)
    facts.append(f"X: `{', '.join(shown)}`")
    facts += (f"Adding `{records}` to IN stops the run." for records in case.stops)
    return "\n".join(
        [
            f"### {case.title}\n",
            *("```yaml", *filter(None, written), "```\n"),
            *("```text", *map(_wrapped, case.says.split("\n")), "```\n"),
            *(f"- {fact}" for fact in facts),
            "",
        ]
    )


def _wrapped(line):
    indent = " " * (len(line) - len(line.lstrip()) + 2)
    return textwrap.fill(line, 80, subsequent_indent=indent, break_on_hyphens=False)


def _table(heading, reasons):
    names = (", ".join(f"`{name}`" for name in listed.split(", ")) for listed in reasons)
    rows = (f"| {name} | {why} |" for name, why in zip(names, reasons.values(), strict=True))
    return "\n".join([f"| Field | {heading} |", "|---|---|", *rows, ""])


def snapshot(name):
    return "\n".join(map(as_text, examples()[name]))


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8", newline="\n")
    for stale in SNAPSHOTS.glob("*.txt"):
        stale.unlink()
    for example in examples():
        (SNAPSHOTS / f"{example}.txt").write_text(snapshot(example), "utf-8", newline="\n")
