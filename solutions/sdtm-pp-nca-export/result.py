"""Build PP from an NCA export. Usage: python result.py INPUT_DIR OUTPUT_DIR"""

import csv
import sys
from pathlib import Path

Row = dict[str, str]


def read(path: Path) -> list[Row]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


PARAMETERS = [
    ("CMAX", "CMAX", "Max Conc", "ng/mL"),
    ("TMAX", "TMAX", "Time of CMAX", "h"),
    ("AUCLAST", "AUCLST", "AUC to Last Nonzero Conc", "h*ng/mL"),
    ("THALF", "LAMZHL", "Half-Life Lambda z", "h"),
]


def reason_not_done(profile: Row, column: str) -> str:
    if profile[column] == "NC":
        return "NOT CALCULABLE"
    if column == "THALF" and profile["R2ADJ"] and float(profile["R2ADJ"]) < 0.8:
        return "POOR TERMINAL FIT"
    return ""


def derive(folder: Path) -> list[Row]:
    doses = {(r["USUBJID"], r["DAY"]): r["DOSEDTC"] for r in read(folder / "doses.csv")}
    counts: dict[str, int] = {}
    rows = []
    for profile in sorted(read(folder / "nca.csv"), key=lambda r: (r["USUBJID"], int(r["DAY"]))):
        subject = profile["USUBJID"]
        for column, code, name, unit in PARAMETERS:
            if not profile[column]:
                continue
            counts[subject] = counts.get(subject, 0) + 1
            reason = reason_not_done(profile, column)
            rows.append(
                {
                    "STUDYID": profile["STUDYID"],
                    "DOMAIN": "PP",
                    "USUBJID": subject,
                    "PPSEQ": str(counts[subject]),
                    "PPTESTCD": code,
                    "PPTEST": name,
                    "PPORRES": "" if reason else profile[column],
                    "PPSTRESN": "" if reason else f"{float(profile[column]):.15g}",
                    "PPSTRESU": "" if reason else unit,
                    "PPSTAT": "NOT DONE" if reason else "",
                    "PPREASND": reason,
                    "PPRFTDTC": doses[subject, profile["DAY"]],
                }
            )
    return rows


if __name__ == "__main__":
    records = derive(Path(sys.argv[1]))
    with Path(sys.argv[2], "pp.csv").open("w", newline="", encoding="utf-8") as out:
        writer = csv.DictWriter(out, list(records[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(records)
