"""Build the trial summary. Usage: python result.py INPUT_DIR OUTPUT_DIR"""

import csv
import sys
from pathlib import Path

Row = dict[str, str]


def read(path: Path) -> list[Row]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def years(age: str) -> str:
    return f"P{age}Y" if age else ""


def derive(folder: Path) -> list[Row]:
    protocols = sorted(read(folder / "protocol.csv"), key=lambda r: r["STUDYID"])
    return [record for protocol in protocols for record in summarise(protocol, folder)]


def summarise(protocol: Row, folder: Path) -> list[Row]:
    subjects, objectives = (
        [r for r in read(folder / name) if r["STUDYID"] == protocol["STUDYID"]]
        for name in ("dm.csv", "objectives.csv")
    )
    objectives.sort(key=lambda r: int(r["POSITION"]))
    enrolled = [str(sum(1 for r in subjects if r["ARMCD"]))] if subjects else []
    consents = sorted(r["RFICDTC"] for r in subjects if r["RFICDTC"])
    parameters = [
        ("ACTSUB", "Actual Number of Subjects", enrolled),
        ("AGEMAX", "Planned Maximum Age of Subjects", [years(protocol["MAXAGE"])]),
        ("AGEMIN", "Planned Minimum Age of Subjects", [years(protocol["MINAGE"])]),
        (
            "OBJPRIM",
            "Trial Primary Objective",
            [r["TEXT"] for r in objectives if r["LEVEL"] == "PRIMARY"],
        ),
        ("SSTDTC", "Study Start Date", consents[:1]),
        ("TITLE", "Trial Title", [protocol["TITLE"]]),
    ]
    return [
        {
            "STUDYID": protocol["STUDYID"],
            "DOMAIN": "TS",
            "TSSEQ": str(number),
            "TSPARMCD": code,
            "TSPARM": name,
            "TSVAL": value,
            "TSVALNF": "PINF" if code == "AGEMAX" and not value else "",
        }
        for code, name, values in parameters
        for number, value in enumerate(values, 1)
    ]


if __name__ == "__main__":
    records = derive(Path(sys.argv[1]))
    with Path(sys.argv[2], "ts.csv").open("w", newline="", encoding="utf-8") as out:
        writer = csv.DictWriter(out, list(records[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(records)
