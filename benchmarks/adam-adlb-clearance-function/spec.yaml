yamaa: "1.0"
type: spec
model: ADaM
domain: ADLB
keys: [STUDYID, USUBJID, PARAMCD, AVISIT]
base: LB

input:
  LB:
    path: input/lb.csv
    types: {LBSTRESN: float}
  ADSL:
    path: input/adsl.csv
    key: [USUBJID]
    types: {AGE: int, WEIGHTBL: float}

output:
  path: adlb.csv
  columns: [STUDYID, USUBJID, PARAMCD, AVISIT, AVAL, AVALCAT1]
  decimals: 1

columns:
  - name: STUDYID
    type: str
    label: Study Identifier
    derivation: LB.STUDYID

  - name: USUBJID
    type: str
    label: Unique Subject Identifier
    derivation: LB.USUBJID

  - name: PARAMCD
    type: str
    label: Parameter Code
    derivation: "'CRCL'"

  - name: AVISIT
    type: str
    label: Analysis Visit
    derivation: LB.VISIT

  - name: AVAL
    type: float
    label: Analysis Value
    derivation:
      function:
        name: clearance
        args:
          creatinine: LB.LBSTRESN
          age: ADSL.AGE
          weight: ADSL.WEIGHTBL
          sex: ADSL.SEX

  - name: AVALCAT1
    type: str
    label: Analysis Value Category 1
    derivation:
      cut:
        source: AVAL
        breaks: [30, 60, 90]
        labels: [Severe, Moderate, Mild, Normal]
