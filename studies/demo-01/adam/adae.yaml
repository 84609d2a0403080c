yamaa: "1.0"
type: spec
parent: ../common/adam.yaml
domain: ADAE
keys: [STUDYID, USUBJID, AESEQ]

submission:
  label: Adverse Events Analysis Dataset
  class: OCCURRENCE DATA STRUCTURE
  subclass: ADVERSE EVENT
  structure: One record per adverse event per subject
  repeating: true
base: AE

input:
  AE:
    path: ../data/sdtm/ae.csv
    schema: ../sdtm/ae.yaml

output:
  path: ../data/adam/adae.csv
  columns:
    [STUDYID, USUBJID, AGEGR1, SEX, SAFFL, TRT01A, TRTSDT, TRTEDT, AESEQ, AETERM,
     AEDECOD, AEBODSYS, AESEV, AESER, AESTDTC, ASTDT, ASTDTF, ASTDY, TRTEMFL, AOCCFL]

columns:
  - copy:
      dataset: AE
      columns: [STUDYID, USUBJID, AESEQ, AETERM, AEDECOD, AEBODSYS]
      submission:
        core: Req
        mandatory: true

  - copy:
      dataset: AE
      columns: [AESEV, AESER, AESTDTC]
      submission:
        core: Perm
        mandatory: false

  - name: ASTDT
    type: date
    label: Analysis Start Date
    derivation:
      impute:
        type: date
        source: AESTDTC
        day: first
        not_before: TRTSDT
    submission:
      core: Cond
      mandatory: false
      origins:
        - type: Derived
      method:
        type: Imputation
        description: >-
          A missing day is the first of the month, or the day of first dose in that
          month.
        documents:
          - document: sap
            pages:
              type: PhysicalRef
              refs: "14 15"

  - name: ASTDTF
    type: str
    label: Analysis Start Date Imputation Flag
    derivation:
      imputation_flag:
        source: ASTDT
        part: date
    submission:
      core: Cond
      mandatory: false
      length: 1
      origins:
        - type: Derived
      method: D when the day was imputed.

  - name: ASTDY
    type: int
    label: Analysis Start Relative Day
    derivation:
      study_day:
        source: ASTDT
        reference: TRTSDT
    submission:
      core: Perm
      mandatory: false
      length: 8
      origins:
        - type: Derived
      method: "Days from TRTSDT to ASTDT, plus 1 on or after TRTSDT."

  - name: FOLLOWDT
    type: date
    label: End of Safety Follow-up
    derivation:
      shift:
        type: date
        source: TRTEDT
        days: 30

  - name: TRTEMFL
    type: str
    label: Treatment Emergent Analysis Flag
    derivation:
      flag: ASTDT BETWEEN TRTSDT AND FOLLOWDT
    submission:
      core: Cond
      mandatory: false
      length: 1
      origins:
        - type: Derived
      codelist: NY
      method: Y from the first dose to 30 days after the last.

  - name: POSITION
    type: int
    label: Order of Treatment-Emergent Event
    derivation:
      row_number:
        window:
          group_by: [USUBJID]
          order_by: [ASTDT, AESEQ]
          filter: TRTEMFL = 'Y'

  - name: AOCCFL
    type: str
    label: 1st Occurrence within Subject Flag
    derivation:
      flag: POSITION = 1
    submission:
      core: Perm
      mandatory: false
      length: 1
      origins:
        - type: Derived
      codelist: NY
      method: Y on the subject's earliest treatment-emergent event.
