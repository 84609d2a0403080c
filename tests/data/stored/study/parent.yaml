yamaa: "1.0"
type: spec
input:
  DM: {path: input/dm.csv, types: {AGE: int}}
columns:
  - {name: USUBJID, type: str, label: Subject, derivation: DM.USUBJID}
