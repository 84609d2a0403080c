"""A second delivery's commands, and a page's answer to a selected cell."""

import shutil
import statistics

import openpyxl
from playwright.sync_api import sync_playwright

from tests.helpers import BENCHMARKS, STUDY, commit, copy, git, write
from tests.timing import repositories
from tests.timing.clock import OURS, cold, timed

SELECT = """async (cell) => {
    const start = performance.now();
    cell.click();
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    return performance.now() - start;
}"""


def delivering(scratch):
    for count in (8, 40):
        root = repositories.study(scratch / str(count), count)
        export, study = (*OURS, "export", "specs", "--format", "xlsx"), root / "specs/study"
        git(root, "tag", "-a", "v1", "-m", "First delivery")
        repositories.edit_rule(study / "adam/adsl.yaml", 0)
        commit(root, "Move a cut")
        times = {"export": cold(root, *export)[0]}
        comments = _commented(next(root.glob("export/*.xlsx")), root / "returned.xlsx")
        times["--since"] = cold(root, *export, "--since", "v1")[0]
        record = "comments", "returned.xlsx", "--record", "--reviewer", "Example"
        times[f"comments --record, {comments} comments"] = cold(root, *OURS, *record)[0]
        shutil.copy(STUDY / "yamaa-docs.yaml", study)
        times["with a template"] = cold(root, *export)[0]
        print(f"{count} datasets: " + "; ".join(f"{n} {t:.1f} s" for n, t in times.items()))


def _commented(sent, returned):
    """Five comments on each dataset."""
    book, count = openpyxl.load_workbook(sent, rich_text=True), 0
    for sheet in (sheet for sheet in book if sheet.title.isupper()):
        column = next(
            cell.column
            for cell in sheet[3]
            if "comment" in str(cell.value).lower() and cell.fill != sheet["A3"].fill
        )
        for row in range(4, 9):
            count += 1
            sheet.cell(row, column, f"Please confirm, number {count}.")
    book.save(returned)
    return count


def selecting(scratch):
    for times in (1, 1000):
        folder = copy(BENCHMARKS / "adam-adae-worst-severity", scratch / str(times) / "b")
        for path in (folder / "input/ae.csv", folder / "expected/adae.csv"):
            header, *rows = path.read_text().splitlines()
            copies = (row.replace("01-1", f"{n}-1") for n in range(times) for row in rows)
            write(path, "\n".join([header, *copies, ""]))
        seconds, _ = timed(folder.parent, *OURS, "build", "b", "--offline")
        file = folder.parent / "site/specs/b/index.html"
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            page.goto(file.as_uri())
            cells = page.locator(".yd-data:has([data-from]) td:nth-child(8)").all()[:7]
            waits = [cell.evaluate(SELECT) for cell in cells]
            assert page.locator(".yd-trace .yd-taken").count()
        print(
            f"{times * len(rows):,} records: built in {seconds:.1f} s, a page of {file.stat().st_size // 1000} KB, a cell's card in {statistics.median(waits):.0f} ms"
        )
