yamaa: "1.0"
type: spec
domain: ADSL
keys: [STUDYID, USUBJID]

input:
  DOSING:
    path: input/dosing.csv
    types: {FIRSTDT: date, LASTDT: date}

output:
  path: adsl.csv
  columns: [STUDYID, USUBJID, TRTSDT, TRTEDT, TRTDURD]

columns:
  - name: STUDYID
    type: str
    label: Study Identifier
    derivation: DOSING.STUDYID

  - name: USUBJID
    type: str
    label: Unique Subject Identifier
    derivation: DOSING.USUBJID

  - name: TRTSDT
    type: date
    label: Date of First Exposure to Treatment
    derivation: DOSING.FIRSTDT

  - name: TRTEDT
    type: date
    label: Date of Last Exposure to Treatment
    derivation: DOSING.LASTDT

  - name: TRTDURD
    type: int
    label: Total Treatment Duration (Days)
    derivation: TRTEDT - TRTSDT + 1
