"""A small study in a repository, and its workbook in a reviewer's hands."""

import re
from itertools import takewhile

import openpyxl

from tests.helpers import SPEC, commit, run, write

ONE, TWO, LEAD = "Reviewer One", "Reviewer Two", "Lead Programmer"
COMMENT, RULE, LOG = "Reviewer comment", "Computational Method", "Comment log"
PROJECT = """\
yamaa: "1.0"
type: project
study: {id: T-1, name: T-1, description: An invented trial, protocol_name: T-1}
adam:
  specs: [adsl.yaml, adxx.yaml]
"""


def make_study(folder, settings=""):
    write(folder / "trial/project.yaml", PROJECT)
    write(folder / "trial/adsl.yaml", SPEC)
    write(folder / "trial/adxx.yaml", SPEC.replace("ADSL", "ADXX").replace("adsl.csv", "adxx.csv"))
    write(folder / ".gitignore", "*.xlsx\nexport\nsite\n.cache\nprofile\n")
    if settings:
        write(folder / "trial/yamaa-docs.yaml", settings)
    commit(folder, "Add the specs")
    return folder


def export(folder, *flags):
    done = run(folder, "export", "trial", "--format", "xlsx", *flags)
    assert done.exit_code == 0, done.stderr
    return folder / "export/t-1.xlsx"


class Copy:
    """Rows are found by the start of any cell, or the end of their Row ID."""

    def __init__(self, file, rich_text=False):
        self.book = openpyxl.load_workbook(file, rich_text=rich_text)

    def rows(self, tab):
        cells = list(self.book[tab].rows)
        start = next(n for n, row in enumerate(cells) if "Row ID" in [c.value for c in row])
        headers = [cell.value for cell in cells[start]]
        body = takewhile(lambda row: any(cell.value for cell in row), cells[start + 1 :])
        return [dict(zip(headers, row, strict=True)) for row in body]

    def row(self, tab, text):
        return next(
            row
            for row in self.rows(tab)
            if str(row["Row ID"].value).endswith(f"/{text}")
            or any(str(cell.value).startswith(text) for cell in row.values())
        )

    def type(self, tab, text, **cells):
        """Text that starts with + goes on after what the cell holds."""
        row = self.row(tab, text)
        for name, typed in cells.items():
            cell = row[{"comment": COMMENT, "rule": RULE}.get(name, name)]
            is_added = isinstance(typed, str) and typed.startswith("+")
            cell.value = (cell.value or "") + typed[1:] if is_added else typed
        return self

    def save(self, file):
        self.book.save(file)
        return file


def record(folder, file, reviewer=ONE, exit_code=0):
    done = run(folder, "comments", file, "--record", "--reviewer", reviewer)
    assert done.exit_code == exit_code, done.stderr
    return done.stderr


def log(folder):
    """The study's Comment log, by the first line of each comment."""
    copy = Copy(export(folder))
    rows = copy.rows(LOG) if LOG in copy.book.sheetnames else []
    texts = [{title: cell.value or "" for title, cell in row.items()} for row in rows]
    assert len({row["Comment"].split("\n")[0] for row in texts}) == len(texts)
    return {row["Comment"].split("\n")[0]: row for row in texts}


def statuses(folder):
    return {comment: row["Status"] for comment, row in log(folder).items()}


def undated(text):
    return re.sub(r", \d{4}-\d\d-\d\d", "", text)


def reply(folder, identity, *words, author=LEAD):
    done = run(folder, "reply", "trial", identity, "--author", author, *words)
    assert done.exit_code == 0, done.stderr
    return done.stderr
