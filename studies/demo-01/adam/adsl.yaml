yamaa: "1.0"
type: spec
model: ADaM
domain: ADSL
keys: [STUDYID, USUBJID]

submission:
  label: Subject-Level Analysis Dataset
  class: SUBJECT LEVEL ANALYSIS DATASET
  structure: One record per subject
  repeating: false
  comment:
    text: Randomized subjects only.
    documents: [adrg]
base: DM
filter: DM.ARMCD IS NOT NULL

input:
  DM:
    path: ../data/sdtm/dm.csv
    schema: ../sdtm/dm.yaml
  EX:
    path: ../data/sdtm/ex.csv
    schema: ../sdtm/ex.yaml
    key: [STUDYID, USUBJID]
  SUPPDM:
    path: ../data/sdtm/suppdm.csv
    schema: ../sdtm/suppdm.yaml
    key: [STUDYID, USUBJID]

output:
  path: ../data/adam/adsl.csv
  columns:
    [STUDYID, USUBJID, SUBJID, SITEID, AGE, AGEU, SEX, AGEGR1, SMOKEFL, TRT01P,
     TRT01A, TRTSDT, TRTEDT, TRTDURD, SAFFL]

columns:
  - copy:
      dataset: DM
      columns: [STUDYID, USUBJID, SUBJID, SITEID, AGE, AGEU, SEX]
      submission:
        core: Req
        mandatory: true

  - name: AGEGR1
    type: str
    label: Pooled Age Group 1
    derivation:
      cut:
        source: AGE
        breaks: [65]
        labels: ["<65", ">=65"]
    submission:
      core: Perm
      mandatory: false
      length: 4
      origins:
        - type: Derived
      codelist: AGEGR1
      method: Age split at 65 years.

  - name: SMOKEFL
    type: str
    label: Current Smoker Flag
    derivation:
      source:
        variable: SUPPDM.QVAL
        filter: SUPPDM.QNAM = 'SMOKER'
    submission:
      core: Perm
      mandatory: false
      length: 1
      origins:
        - type: Derived
      codelist: NY
      method: QVAL of the subject's SMOKER record in SUPPDM.

  - name: TRT01P
    type: str
    label: Planned Treatment for Period 01
    derivation: DM.ARM
    submission:
      core: Req
      mandatory: true
      length: 7
      origins:
        - type: Predecessor
          description: DM.ARM

  - name: DOSED
    type: int
    label: Highest Dose Received
    derivation:
      aggregate: MAX(EX.EXDOSE)

  - name: TRT01A
    type: str
    label: Actual Treatment for Period 01
    derivation:
      case:
        - when: DOSED > 0
          then: "'Demomab'"
        - when: DOSED = 0
          then: "'Placebo'"
    submission:
      core: Cond
      mandatory: false
      length: 7
      origins:
        - type: Derived
      method:
        description: "Demomab if the subject received any, otherwise Placebo if dosed."
        documents:
          - document: sap
            pages:
              type: PhysicalRef
              refs: "11"

  - name: TRTSDT
    type: date
    label: Date of First Exposure to Treatment
    derivation: DM.RFSTDTC
    submission:
      core: Cond
      mandatory: false
      origins:
        - type: Derived
      method: DM.RFSTDTC as a numeric date.

  - name: TRTEDT
    type: date
    label: Date of Last Exposure to Treatment
    derivation: DM.RFENDTC
    submission:
      core: Cond
      mandatory: false
      origins:
        - type: Derived
      method: DM.RFENDTC as a numeric date.

  - name: TRTDURD
    type: int
    label: Total Treatment Duration (Days)
    derivation:
      diff:
        type: date
        start: TRTSDT
        end: TRTEDT
        unit: day
        closed: both
    submission:
      core: Perm
      mandatory: false
      length: 8
      origins:
        - type: Derived
      method:
        description: "Days from first to last dose, counting both."
        expression:
          context: SAS 9.4
          code: TRTDURD = TRTEDT - TRTSDT + 1;

  - name: SAFFL
    type: str
    label: Safety Population Flag
    derivation:
      flag:
        condition: TRTSDT IS NOT NULL
        false_value: N
        missing: N
    submission:
      core: Cond
      mandatory: true
      length: 1
      origins:
        - type: Derived
      codelist: NY
      method: "Y for a subject who received a dose, otherwise N."

verifications:
  - all_or_none:
      columns: [TRT01A, TRTSDT, TRTEDT]
