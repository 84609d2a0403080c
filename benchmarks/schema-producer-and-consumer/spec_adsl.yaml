yamaa: "1.0"
type: spec
domain: ADSL
keys: [STUDYID, USUBJID]

input:
  EX:
    path: input/ex.csv
    key: [USUBJID]
    types: {EXSTDTC: date}

output:
  path: adsl.csv
  columns: [STUDYID, USUBJID, TRT01A, TRTSDT, TRTEDT]

columns:
  - name: STUDYID
    type: str
    label: Study Identifier
    derivation: EX.STUDYID

  - name: USUBJID
    type: str
    label: Unique Subject Identifier
    derivation: EX.USUBJID

  - name: TRT01A
    type: str
    label: Actual Treatment for Period 01
    derivation:
      str_case:
        source: EX.EXTRT
        to: sentence

  - name: TRTSDT
    type: date
    label: Date of First Exposure to Treatment
    derivation:
      aggregate: MIN(EX.EXSTDTC)

  - name: TRTEDT
    type: date
    label: Date of Last Exposure to Treatment
    derivation:
      aggregate: MAX(EX.EXSTDTC)
