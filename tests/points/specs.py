"""A spec with a few variables of a test's own, and the points that it raises."""

import textwrap

import yaml

from tests.helpers import sheets, write

START = """\
yamaa: "1.0"
type: spec
domain: ADSL
model: ADaM
keys: [USUBJID]
base: DM
input:
  DM: {path: dm.csv, types: {AGE: int, BMI: float, LOW: float, HIGH: float}}
  EX: {path: ex.csv, key: [USUBJID], types: {EXSEQ: int, EXDOSE: int}}
output: {path: adsl.csv, columns: [USUBJID, AGE, NAMES]}
columns:
  - {name: USUBJID, type: str, label: Subject, derivation: DM.USUBJID}
  - {name: AGE, type: int, label: Age, derivation: DM.AGE}
"""
GROUPS = """{case: [{when: AGE < 65, then: "'<65'"}, {otherwise: "'>=65'"}]}"""


def column(derivation, name="X", type="str", more=""):
    more = more and f", {more}"
    return f"- {{name: {name}, type: {type}, label: {name}, derivation: {derivation}{more}}}\n"


def case(*branches, otherwise=None):
    """Each branch is a test and the text that it gives."""
    items = [f"""{{when: "{test}", then: "'{text}'"}}""" for test, text in branches]
    items += [f"""{{otherwise: "'{otherwise}'"}}"""] * (otherwise is not None)
    return f"{{case: [{', '.join(items)}]}}"


def method(text):
    return f"submission: {{origins: [{{type: Derived}}], method: {text!r}}}"


def write_spec(folder, *columns, root=""):
    """A variable whose name starts with W is a working one."""
    names = [one["name"] for one in yaml.safe_load("".join(columns))]
    text = START.replace("NAMES", ", ".join(name for name in names if name[0] != "W"))
    return write(folder / "adsl.yaml", text + textwrap.indent("".join(columns), "  ") + root)


def points_in(folder):
    return [tuple(row.values()) for row in sheets(folder, "adsl.yaml").get("Points to confirm", [])]


def points(folder, *columns, root=""):
    write_spec(folder, *columns, root=root)
    return points_in(folder)
