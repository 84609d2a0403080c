yamaa: "1.0"
type: spec
parent: ../common/adam.yaml
domain: ADVS
keys: [STUDYID, USUBJID, PARAMCD, AVISITN]

submission:
  label: Vital Signs Analysis Dataset
  class: BASIC DATA STRUCTURE
  structure: One record per parameter per visit per subject
  repeating: true

input:
  VS:
    path: ../data/sdtm/vs.csv
    schema: ../sdtm/vs.yaml

output:
  path: ../data/adam/advs.csv
  columns:
    [STUDYID, USUBJID, AGEGR1, SEX, SAFFL, TRT01A, TRTSDT, TRTEDT, PARAMCD, PARAM,
     AVISITN, AVISIT, ADT, ADY, AVAL, ABLFL, BASE, CHG]
  order_by: [USUBJID, PARAMCD, AVISITN]

intermediates:
  - id: DIASTOLIC
    dataset: VS
    key:
      USUBJID: USUBJID
      VISITNUM: AVISITN
    filter: VS.VSTESTCD = 'DIABP'

windows:
  by_date:
    group_by: [USUBJID, PARAMCD]
    order_by: [ADT, AVISITN]

rows:
  - id: systolic
    dataset: VS
    filter: VS.VSTESTCD = 'SYSBP'
    derivations:
      PARAMCD: "'SYSBP'"
      PARAM: "'Systolic Blood Pressure (mmHg)'"
      AVAL: VS.VSSTRESN

  - id: diastolic
    dataset: VS
    filter: VS.VSTESTCD = 'DIABP'
    derivations:
      PARAMCD: "'DIABP'"
      PARAM: "'Diastolic Blood Pressure (mmHg)'"
      AVAL: VS.VSSTRESN

  - id: weight
    dataset: VS
    filter: VS.VSTESTCD = 'WEIGHT'
    derivations:
      PARAMCD: "'WEIGHT'"
      PARAM: "'Weight (kg)'"
      AVAL: VS.VSSTRESN

  - id: mean_arterial_pressure
    dataset: VS
    filter: VS.VSTESTCD = 'SYSBP' AND AVAL IS NOT NULL
    derivations:
      PARAMCD: "'MAP'"
      PARAM: "'Mean Arterial Pressure (mmHg)'"
      AVAL: (VS.VSSTRESN + 2 * DIASTOLIC.VSSTRESN) / 3

columns:
  - copy:
      dataset: VS
      columns: [STUDYID, USUBJID]
      submission:
        core: Req
        mandatory: true

  - name: PARAMCD
    type: str
    label: Parameter Code
    submission:
      core: Req
      mandatory: true
      length: 8
      origins:
        - type: Assigned
      codelist: PARAMCD

  - name: PARAM
    type: str
    label: Parameter
    submission:
      core: Req
      mandatory: true
      length: 40
      origins:
        - type: Assigned

  - name: AVISITN
    type: int
    label: Analysis Visit (N)
    derivation: VS.VISITNUM
    submission:
      core: Perm
      mandatory: true
      length: 8
      origins:
        - type: Predecessor
          description: VS.VISITNUM

  - name: AVISIT
    type: str
    label: Analysis Visit
    derivation:
      str_case:
        source: VS.VISIT
        to: sentence
    submission:
      core: Cond
      mandatory: true
      length: 9
      origins:
        - type: Derived
      method: The visit name in sentence case.

  - name: ADT
    type: date
    label: Analysis Date
    derivation: VS.VSDTC
    submission:
      core: Cond
      mandatory: false
      origins:
        - type: Derived
      method: VS.VSDTC as a numeric date.

  - name: ADY
    type: int
    label: Analysis Relative Day
    derivation:
      study_day:
        source: ADT
        reference: TRTSDT
    submission:
      core: Perm
      mandatory: false
      length: 8
      origins:
        - type: Derived
      method: "Days from TRTSDT to ADT, plus 1 on or after TRTSDT."

  - name: AVAL
    type: float
    label: Analysis Value
    submission:
      core: Cond
      mandatory: true
      length: 8
      origins:
        - type: Derived
      significant_digits: 1
      method: The standardized result or a value computed from it.
      value_level:
        - id: PRESSURE
          where: {PARAMCD: [SYSBP, DIABP]}
          label: Blood Pressure (mmHg)
          significant_digits: 0
          origins:
            - type: Predecessor
              description: VS.VSSTRESN
        - id: WEIGHT
          where: {PARAMCD: [WEIGHT]}
          label: Weight (kg)
          origins:
            - type: Predecessor
              description: VS.VSSTRESN
        - id: MAP
          where: {PARAMCD: [MAP]}
          label: Mean Arterial Pressure (mmHg)
          origins:
            - type: Derived
          method: >-
            One third of systolic plus two thirds of diastolic pressure at the same
            visit.

  - name: ABLFL
    type: str
    label: Baseline Record Flag
    derivation:
      baseline_flag:
        source: AVAL
        date: ADT
        reference: TRTSDT
        window: by_date
    submission:
      core: Cond
      mandatory: false
      length: 1
      origins:
        - type: Derived
      codelist: NY
      method: Y on the last result on or before the day of first dose.
      comment: Day 1 vital signs are taken before dosing.

  - name: BASE
    type: float
    label: Baseline Value
    derivation:
      aggregate:
        expr: ONLY(AVAL)
        group_by: [USUBJID, PARAMCD]
        filter: ABLFL = 'Y'
    submission:
      core: Cond
      mandatory: false
      length: 8
      origins:
        - type: Derived
      significant_digits: 1
      method: AVAL of the baseline record.

  - name: CHG
    type: float
    label: Change from Baseline
    derivation:
      case:
        - when: ADY > 1
          then: AVAL - BASE
    submission:
      core: Perm
      mandatory: false
      length: 8
      origins:
        - type: Derived
      significant_digits: 1
      method: AVAL minus BASE after day 1.
