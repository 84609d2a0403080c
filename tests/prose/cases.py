"""Tiny specs from the phrasebook's files, for the engine to run and for us to word.

A case is a title and some of these fields:

    data      the base input IN, as in `AGE:int,SEX; 70,F; .,M`, where a full stop is missing. It
              gains a field ID that numbers its records. Without templates or `keys`, each field
              is also a variable.
    inputs    other inputs, in the same form. A header that ends in `*` is part of the join key.
    files     other files, by name
    rule      the derivation of the variable X, whose `type` is text unless given. With
              neither a rule nor templates, X is ID.
    spec      any other YAML. Its columns come before X.
    show      the items of the Dataset sheet, and the lookups, that belong to the wording
    says      the exact wording
    gives     the values of X, in order
    stops     records that stop the run when added to IN, each with the engine's name for the cause
"""

import datetime
import functools
import json
import re
from dataclasses import dataclass, field
from pathlib import Path

import yamaa

from tests.helpers import write
from yamaa_docs.prose.phrase import plain
from yamaa_docs.prose.voice import ITEMS, Prose
from yamaa_docs.spec.load import Entry, load
from yamaa_docs.spec.yamlfile import parse_yaml, read_yaml
from yamaa_docs.support.cache import Cache

PHRASEBOOK = Path(__file__).with_name("phrasebook")


@dataclass
class Case:
    title: str
    data: str = ""
    inputs: dict = field(default_factory=dict)
    files: dict = field(default_factory=dict)
    rule: str = ""
    type: str = "str"
    spec: str = ""
    show: list = field(default_factory=list)
    says: str = ""
    gives: list | None = None
    stops: dict = field(default_factory=dict)

    def write(self, folder, added=""):
        """The case's files, with records added to IN."""
        for name, text in self.files.items():
            write(folder / name, text)
        own = parse_yaml((self.spec or "{}").encode(), folder)
        tables = (
            {"IN": _numbered(f"{self.data}; {added}" if added else self.data)} if self.data else {}
        )
        tables |= self.inputs
        inputs = {name: _input(folder, name, text) for name, text in tables.items()}
        for name, given in own.get("input", {}).items():
            inputs[name] = inputs.get(name, {}) | given
        types = _types(tables.get("IN", ""))
        is_plain = not {"rows", "keys"} & set(own)
        columns = [
            {"name": name, "type": kind, "derivation": f"IN.{name}"}
            for name, kind in types.items()
            if is_plain or (name == "ID" and "keys" not in own)
        ]
        columns += own.get("columns", [])
        if all(column["name"] != "X" for column in columns):
            columns.append({"name": "X", "type": self.type})
            if self.rule:
                columns[-1]["derivation"] = parse_yaml(self.rule.encode(), folder)
            elif is_plain:
                columns[-1] |= {"type": "int", "derivation": "ID"}
        output = {"path": "out.csv", "columns": [column["name"] for column in columns]}
        spec = {"yamaa": "1.0", "type": "spec", "domain": "OUT", "keys": ["ID"]} | own
        spec |= {"output": output | own.get("output", {})}
        # The engine refuses a long form that says no more than the path.
        spec["input"] = {
            n: given if len(given) > 1 else given["path"] for n, given in inputs.items()
        }
        spec["columns"] = [{"label": column["name"]} | column for column in columns]
        if "rows" not in spec and len(inputs) > 1:
            spec.setdefault("base", "IN")
        write(folder / "spec.yaml", json.dumps(spec))
        project = folder / "project.yaml"
        return Entry(folder / "spec.yaml", project if project.exists() else None)

    def run(self, folder, added=""):
        entry = self.write(folder, added)
        spec = yamaa.project(entry.project).spec("OUT") if entry.project else yamaa.spec(entry.path)
        return spec.run()

    def dataset(self, folder):
        loaded = load(self.write(folder), Cache(None))
        assert loaded.dataset, loaded.issues
        return loaded.dataset

    def wording(self, folder):
        """What is said of X, of the templates, checks and stops, and of the chosen items."""
        prose = Prose(dataset := self.dataset(folder))
        said = [plain(prose.rule("X").words)] if self.rule or dataset.templates else []
        for template in dataset.templates:
            built, when = map(plain, prose.template(template))
            said.append(f"Template {template.id}: {built} Include when: {when}")
        said += (f"{plain(check.said.words)} ({check.said.severity})" for check in prose.checks())
        said += (
            f"{name} where {plain(prose.metadata(name, index).where)}"
            for name, column in dataset.columns.items()
            for index, _ in enumerate(column.submission.get("value_level", []))
        )
        stops = list(prose.stops)[1:] if self.stops else []  # The first is always about the keys.
        said += (f"Stops the run: {stop.words}" for stop in stops)
        about = {title: prose.item(make) for title, _, make in ITEMS.values()}
        about |= {f"Input {name}": prose.input(name) for name in dataset.inputs}
        about |= {f"Lookup {name}": prose.lookup(name).whole for name in dataset.lookups}
        about |= {f"Convention: {c.value[0]}": (text,) for c, text in prose.conventions.items()}
        said += (f"{item}: {plain(about[item])}" for item in self.show)
        said += (f"Warning: {message}" for _, message in prose.faults)
        return "\n".join(said)


def _numbered(text):
    header, *records = text.split("; ")
    return "; ".join([f"ID:int,{header}", *(f"{i},{r}" for i, r in enumerate(records, 1))])


def _types(text):
    titles = re.findall(r"(\w+):?(\w*)", text.partition("; ")[0])
    return {name: kind or "str" for name, kind in titles}


def _input(folder, name, text):
    header, *records = text.split("; ")
    lines = [",".join(_types(header)), *(re.sub(r"(?<![^,])\.(?![^,])", "", r) for r in records)]
    write(folder / f"{name}.csv", "\n".join([*lines, ""]).encode())
    typed = {field: kind for field, kind in _types(header).items() if kind != "str"}
    given = {"path": f"{name}.csv", "types": typed, "key": re.findall(r"(\w+):?\w*\*", header)}
    return {field: value for field, value in given.items() if value}


def values(run, name="X"):
    assert run.status == "succeeded", run.issues.to_pylist()
    found = (record[name] for record in run.output.to_pylist())
    return [v.isoformat() if isinstance(v, datetime.date) else v for v in found]


def failures(run):
    return {issue["condition"] for issue in run.issues.to_pylist()}


@functools.cache
def chapters():
    """The cases of each file, by the file's heading."""
    return {
        path.read_text("utf-8").partition("\n")[0].removeprefix("# "): read_cases(path)
        for path in sorted(PHRASEBOOK.glob("*.yaml"))
    }


def read_cases(path):
    return [Case(title, **fields) for title, fields in read_yaml(path).items()]


def all_cases():
    return [case for cases in chapters().values() for case in cases]
