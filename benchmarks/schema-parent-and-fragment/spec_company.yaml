yamaa: "1.0"
type: spec
input:
  ADSL:
    path: input/adsl.csv
    key: [USUBJID]
    types: {TRTSDT: date}
base: SOURCE

columns:
  - name: STUDYID
    type: str
    label: Study Identifier
    derivation: SOURCE.STUDYID

  - name: USUBJID
    type: str
    label: Unique Subject Identifier
    derivation: SOURCE.USUBJID

  - name: TRTSDT
    type: date
    label: Date of First Exposure to Treatment
    derivation: ADSL.TRTSDT
