yamaa: "1.0"
type: spec
domain: ADSL
keys: [USUBJID]
input:
  DM: {path: input/dm.csv, types: {AGE: int}}
output:
  path: adsl.csv
  columns: [USUBJID, AGE, OLDFL]
columns:
  - name: USUBJID
    type: str
    label: Unique Subject Identifier
    derivation: DM.USUBJID
  - name: AGE
    type: int
    label: Age
    derivation: DM.AGE
  - name: OLDFL
    type: str
    label: Elderly Flag
    derivation: {flag: AGE >= 65}
