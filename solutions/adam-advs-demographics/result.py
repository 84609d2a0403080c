"""Build ADVS with demographics. Usage: python result.py INPUT_DIR OUTPUT_DIR"""

import csv
import sys
from datetime import date
from pathlib import Path

Row = dict[str, str]


def read(path: Path) -> list[Row]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


NOT_IN_DM = {"AGE": "", "SEX": "", "ARM": "NOT IN DM", "RFSTDTC": ""}


def study_day(day: str, reference: str) -> str:
    if not day or not reference:
        return ""
    days = (date.fromisoformat(day) - date.fromisoformat(reference)).days
    return str(days + 1 if days >= 0 else days)


def derive(folder: Path) -> list[Row]:
    subjects = {(r["STUDYID"], r["USUBJID"]): r for r in read(folder / "dm.csv")}
    rows = []
    for record in read(folder / "vs.csv"):
        if record["VSSTAT"] == "NOT DONE":
            continue
        subject = subjects.get((record["STUDYID"], record["USUBJID"]), NOT_IN_DM)
        day = record["VSDTC"][:10] if len(record["VSDTC"]) >= 10 else ""
        rows.append(
            {
                "STUDYID": record["STUDYID"],
                "USUBJID": record["USUBJID"],
                "VSSEQ": record["VSSEQ"],
                "AGE": subject["AGE"],
                "SEX": subject["SEX"],
                "TRTP": subject["ARM"],
                "PARAMCD": record["VSTESTCD"],
                "AVAL": record["VSSTRESN"],
                "ADT": day,
                "ADY": study_day(day, subject["RFSTDTC"]),
            }
        )
    return rows


if __name__ == "__main__":
    records = derive(Path(sys.argv[1]))
    with Path(sys.argv[2], "advs.csv").open("w", newline="", encoding="utf-8") as out:
        writer = csv.DictWriter(out, list(records[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(records)
