"""Small projects, and short ways to ask the commands about them."""

import json
import re

from tests.helpers import ROOT, SPEC, commit, copy, items, run, sheets, write

PROJECT = {
    "project.yaml": """\
        yamaa: "1.0"
        type: project
        codelists: [codelists.yaml]
        functions: [double.yaml, spare.yaml]
        adam:
          specs: [adsl.yaml]
        """,
    "codelists.yaml": """\
        yamaa: "1.0"
        type: codelists
        codelists:
          - id: SEX
            name: Sex
            items: [{value: F, decode: Female}, {value: M, decode: Male}]
          - id: UNUSED
            name: Not used
            items: [{value: A}]
        """,
    **{
        f"{name}.yaml": f"""\
        yamaa: "1.0"
        type: function
        name: {name}
        description: Twice the number.
        params: [{{name: x, type: int}}]
        returns: int
        implementations: {{python: sums.{name}}}
        tests:
          - {{id: two, covers: [normal], args: {{x: 2}}, result: 4}}
          - {{id: zero, covers: [boundary], args: {{x: 0}}, result: 0}}
          - {{id: none, covers: ["short-circuit-missing:x"], args: {{x: null}}, result: null}}
        """
        for name in ("double", "spare")
    },
    "parent.yaml": """\
        yamaa: "1.0"
        type: spec
        input:
          DM: {path: input/dm.csv, types: {AGE: int}}
        columns:
          - {name: USUBJID, type: str, label: Subject, derivation: DM.USUBJID}
        """,
    "fragment.yaml": """\
        yamaa: "1.0"
        type: spec
        columns:
          - {name: AGE, type: int, label: Age, derivation: DM.AGE}
        """,
    "sexes.yaml": "Female: F\nMale: M\n",
    "adsl.yaml": """\
        yamaa: "1.0"
        type: spec
        parent: parent.yaml
        include: [fragment.yaml]
        model: ADaM
        domain: ADSL
        keys: [USUBJID]
        output: {path: adsl.csv, columns: [USUBJID, AGE, SEX, TWICE]}
        columns:
          - name: SEX
            type: str
            label: Sex
            derivation:
              mapping: {source: DM.SEX, dict: sexes.yaml}
            submission: {codelist: SEX, origins: [{type: Assigned}]}
          - name: TWICE
            type: int
            label: Twice the Age
            derivation:
              function: {name: double, args: {x: AGE}}
        """,
}


def start(folder, name="spec.yaml"):
    """A repository with one committed spec."""
    spec = write(folder / name, SPEC)
    commit(folder, "Add ADSL")
    return spec


def start_project(folder, below="study"):
    """A repository with one dataset that depends on every kind of file."""
    for name, text in PROJECT.items():
        write(folder / below / name, text)
    commit(folder, "Add ADSL")
    return folder / below


def history(folder, path=".", domain=None, *flags):
    return sheets(folder, path, domain, *flags)["Revision history"]


def subjects(folder, path=".", domain=None):
    """Each row's version and the first line of its description, newest first."""
    return [(r["Version"], r["Description"].split("\n")[0]) for r in history(folder, path, domain)]


def status(folder, path=".", *flags):
    return items(sheets(folder, path, None, *flags))["Review status"]


def sign(folder, path=".", who="Reviewer One", decision="approve", *flags):
    done = run(folder, "sign", path, "--reviewer", who, "--decision", decision, *flags)
    assert done.exit_code == 0, done.stderr
    return done


def record_files(folder):
    return sorted(folder.rglob("signoffs/*"))


def records(folder):
    return [json.loads(path.read_text("utf-8")) for path in record_files(folder)]


def frozen(folder, number):
    """A study and a negative benchmark, with the records and reviews that a format was frozen with."""
    return copy(ROOT / f"tests/data/format-{number}", folder / "work")


def statuses(folder, path="."):
    """What `check` says of each spec that the engine accepts, by its path, and of each benchmark."""
    found, spec = {}, ""
    for line in run(folder, "check", path).stdout.splitlines():
        if named := re.fullmatch(r"\w+ \((.*)\): (.*)", line):
            spec = named[1]
            found |= {} if named[2] == "Refused" else {spec: named[2]}
        elif line.startswith("  benchmark review: "):
            found[spec.rpartition("/")[0]] = line.partition(": ")[2]
    return found
