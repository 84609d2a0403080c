"""Build ADPC with BLQ imputation. Usage: python result.py INPUT_DIR OUTPUT_DIR"""

import csv
import sys
from itertools import groupby
from pathlib import Path

Row = dict[str, str]


def read(path: Path) -> list[Row]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def profile_of(sample: Row) -> tuple[str, str, str]:
    return sample["USUBJID"], sample["PCTESTCD"], sample["VISIT"]


def derive(folder: Path) -> list[Row]:
    samples = sorted(read(folder / "pc.csv"), key=lambda r: (profile_of(r), float(r["PCTPTNUM"])))
    rows = []
    for _, profile in groupby(samples, profile_of):
        any_measured = previous_measured = False
        for sample in profile:
            value, dtype = sample["PCSTRESN"], ""
            if sample["PCSTRESC"] == "BLQ":
                if not any_measured:
                    value, dtype = "0", "ZERO"
                elif previous_measured:
                    value, dtype = f"{float(sample['PCLLOQ']) / 2:.15g}", "HALFLLOQ"
            if sample["PCSTRESC"]:  # A lost sample leaves the state as it was.
                previous_measured = bool(sample["PCSTRESN"])
                any_measured |= previous_measured
            rows.append(
                {
                    "STUDYID": sample["STUDYID"],
                    "USUBJID": sample["USUBJID"],
                    "PARAMCD": sample["PCTESTCD"],
                    "AVISIT": sample["VISIT"],
                    "ATPTN": sample["PCTPTNUM"],
                    "PCSTRESC": sample["PCSTRESC"],
                    "ALLOQ": sample["PCLLOQ"],
                    "AVAL": value,
                    "DTYPE": dtype,
                    "ANL01FL": "Y" if value else "",
                }
            )
    return rows


if __name__ == "__main__":
    records = derive(Path(sys.argv[1]))
    with Path(sys.argv[2], "adpc.csv").open("w", newline="", encoding="utf-8") as out:
        writer = csv.DictWriter(out, list(records[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(records)
