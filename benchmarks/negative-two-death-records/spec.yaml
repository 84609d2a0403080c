yamaa: "1.0"
type: spec
domain: ADSL
keys: [STUDYID, USUBJID]
base: DM

input:
  DM: input/dm.csv
  DS:
    path: input/ds.csv
    types: {DSSTDTC: date}

output:
  path: adsl.csv
  columns: [STUDYID, USUBJID, DTHDT]

intermediates:
  - id: DEATH
    dataset: DS
    key: [USUBJID]
    filter: DS.DSDECOD = 'DEATH'

columns:
  - name: STUDYID
    type: str
    label: Study Identifier
    derivation: DM.STUDYID

  - name: USUBJID
    type: str
    label: Unique Subject Identifier
    derivation: DM.USUBJID

  - name: DTHDT
    type: date
    label: Date of Death
    derivation: DEATH.DSSTDTC
