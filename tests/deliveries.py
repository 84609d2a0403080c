"""A small study of two models in a real repository, and its delivered workbook read back."""

import openpyxl
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.utils import range_boundaries

from tests.helpers import SPEC, commit, git, run, write

DM = SPEC.replace("DM", "RAW").replace("ADSL", "DM").replace("adsl.csv", "dm-out.csv")


def make_study(folder, name="S-1"):
    write(folder / "adsl.yaml", SPEC)
    write(folder / "dm.yaml", DM)
    write(
        folder / "project.yaml",
        f"""\
        yamaa: "1.0"
        type: project
        study: {{id: {name}, name: {name}, description: Invented, protocol_name: P-{name}}}
        sdtm: {{specs: [dm.yaml]}}
        adam: {{specs: [adsl.yaml]}}
        """,
    )
    write(folder / ".gitignore", "export\n")


def release(folder, tag, message=None):
    commit(folder, "wip")
    git(folder, "tag", *(("-a", "-m", message) if message else ()), tag)
    return git(folder, "rev-parse", "HEAD")[:12]


def deliver(folder, *flags, path=".", file="s-1.xlsx"):
    done = run(folder, "export", path, "--format", "xlsx", "--jobs", 1, *flags)
    assert done.exit_code == 0, done.stderr
    return openpyxl.load_workbook(folder / "export" / file, rich_text=True)


def cover(book):
    return {row[0]: str(row[1]) for row in book["Cover"].values}


def shown(cell):
    """Its text, with [-struck-] and [+underlined+] words."""
    runs = cell.value if isinstance(cell.value, CellRichText) else [cell.value or ""]
    fonts = (run.font if isinstance(run, TextBlock) else cell.font for run in runs)
    return "".join(
        f"[-{run}-]" if font.strike else f"[+{run}+]" if font.u else str(run)
        for run, font in zip(runs, fonts, strict=True)
    )


def table(sheet, *headers):
    _, top, _, bottom = range_boundaries(sheet.auto_filter.ref)
    titles, *rows = ([shown(cell) for cell in row] for row in sheet.iter_rows(top, bottom))
    return [tuple(row[titles.index(header)] for header in headers) for row in rows]
