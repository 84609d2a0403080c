"""A random study on disk: what the engine makes of it, and what we load."""

import copy
import csv
import json
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import yamaa

from yamaa_docs.spec.load import Entry, load
from yamaa_docs.support.cache import Cache


class Outcome(NamedTuple):
    """A dataset's records, or the conditions that stopped its run."""

    records: list[dict] | None
    stops: frozenset[str] = frozenset()


@dataclass
class Trial:
    """`specs` are by dataset, in run order, and `tables` by file name."""

    specs: dict[str, dict]
    tables: dict[str, list[dict]]

    def copy(self):
        return copy.deepcopy(self)

    def write(self, folder: Path):
        folder.mkdir(parents=True, exist_ok=True)
        for name, records in self.tables.items():
            with (folder / name).open("w", newline="") as file:
                writer = csv.DictWriter(file, list(records[0]), lineterminator="\n")
                writer.writeheader()
                writer.writerows(records)
        for domain, spec in self.specs.items():
            (folder / f"{domain.lower()}.yaml").write_text(json.dumps(spec, indent=1))
        return folder

    def run(self, folder):
        """Each dataset's outcome, up to the first that stops."""
        self.write(folder)
        outcomes = {}
        for domain in self.specs:
            outcomes[domain] = run_spec(folder / f"{domain.lower()}.yaml")
            if outcomes[domain].records is None:
                break
        return outcomes

    def load(self, folder):
        self.write(folder)
        return [load(Entry(folder / f"{d.lower()}.yaml"), Cache(None)) for d in self.specs]


def run_spec(path):
    run = yamaa.spec(path).run()
    if run.status != "succeeded":
        return Outcome(None, frozenset(issue["condition"] for issue in run.issues.to_pylist()))
    run.save()
    return Outcome(run.output.to_pylist())


def refusals(path):
    return yamaa.spec(path).check().issues.to_pylist()
