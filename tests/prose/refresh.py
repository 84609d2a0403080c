"""Rewrite the examples' snapshots."""

from tests.helpers import ROOT
from tests.prose.examples import as_text, examples

SNAPSHOTS = ROOT / "tests" / "snapshots"
STALE = "This file is stale. Run `uv run python -m tests.prose.refresh` and read the difference."


def snapshot(name):
    return "\n".join(map(as_text, examples()[name]))


if __name__ == "__main__":
    for stale in SNAPSHOTS.glob("*.txt"):
        stale.unlink()
    for example in examples():
        (SNAPSHOTS / f"{example}.txt").write_text(snapshot(example), "utf-8", newline="\n")
