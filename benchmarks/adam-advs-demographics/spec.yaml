yamaa: "1.0"
type: spec
domain: ADVS
keys: [STUDYID, USUBJID, VSSEQ]
base: VS
filter: VS.VSSTAT IS NULL OR VS.VSSTAT <> 'NOT DONE'

input:
  VS:
    path: input/vs.csv
    types: {VSSEQ: int, VSSTRESN: float}
  DM:
    path: input/dm.csv
    key: [STUDYID, USUBJID]
    types: {AGE: int, RFSTDTC: date}

output:
  path: advs.csv
  columns: [STUDYID, USUBJID, VSSEQ, AGE, SEX, TRTP, PARAMCD, AVAL, ADT, ADY]

columns:
  - name: STUDYID
    type: str
    label: Study Identifier
    derivation: VS.STUDYID

  - name: USUBJID
    type: str
    label: Unique Subject Identifier
    derivation: VS.USUBJID

  - name: VSSEQ
    type: int
    label: Sequence Number
    derivation: VS.VSSEQ

  - name: AGE
    type: int
    label: Age
    derivation: DM.AGE

  - name: SEX
    type: str
    label: Sex
    derivation: DM.SEX
    verifications:
      - allowed_values:
          values: [F, M]

  - name: TRTP
    type: str
    label: Planned Treatment
    derivation:
      source:
        variable: DM.ARM
        absent: NOT IN DM

  - name: PARAMCD
    type: str
    label: Parameter Code
    derivation: VS.VSTESTCD

  - name: AVAL
    type: float
    label: Analysis Value
    derivation: VS.VSSTRESN
    verifications: [not_missing]

  - name: ADT
    type: date
    label: Analysis Date
    derivation:
      to_date:
        source: VS.VSDTC

  - name: ADY
    type: int
    label: Analysis Relative Day
    derivation:
      study_day:
        source: ADT
        reference: DM.RFSTDTC
