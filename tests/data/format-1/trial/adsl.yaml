yamaa: "1.0"
type: spec
model: ADaM
domain: ADSL
keys: [USUBJID]
input:
  DM: {path: ../data/dm.csv, types: {AGE: int}}
output: {path: adsl.csv, columns: [USUBJID, AGE, SEX, TWICE]}
columns:
  - {name: USUBJID, type: str, label: Subject, derivation: DM.USUBJID}
  - {name: AGE, type: int, label: Age, derivation: DM.AGE}
  - {name: SEX, type: str, label: Sex, derivation: DM.SEX}
  - name: TWICE
    type: int
    label: Twice the Age
    derivation:
      function: {name: double, args: {x: AGE}}
