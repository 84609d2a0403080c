yamaa: "1.0"
type: spec
parent: ../common/sdtm.yaml
domain: VS
keys: [STUDYID, USUBJID, VSTESTCD, VISITNUM]

submission:
  label: Vital Signs
  class: FINDINGS
  structure: One record per test per visit per subject
  repeating: true

input:
  RAW:
    path: ../data/raw/vitals.csv
    types: {SYS: float, DIA: float, WEIGHT: float}

output:
  path: ../data/sdtm/vs.csv
  columns:
    [STUDYID, DOMAIN, USUBJID, VSSEQ, VSTESTCD, VSTEST, VSORRES, VSORRESU, VSSTRESC,
     VSSTRESN, VSSTRESU, VISITNUM, VISIT, VSDTC]
  order_by: [USUBJID, VSSEQ]

rows:
  - id: systolic
    filter: RAW.SYS IS NOT NULL
    derivations:
      VSTESTCD: "'SYSBP'"
      VSORRES: RAW.SYS
      VSORRESU: "'mmHg'"
      EXACT: RAW.SYS

  - id: diastolic
    filter: RAW.DIA IS NOT NULL
    derivations:
      VSTESTCD: "'DIABP'"
      VSORRES: RAW.DIA
      VSORRESU: "'mmHg'"
      EXACT: RAW.DIA

  - id: weight
    filter: RAW.WEIGHT IS NOT NULL
    derivations:
      VSTESTCD: "'WEIGHT'"
      VSORRES: RAW.WEIGHT
      VSORRESU: RAW.WEIGHTU
      EXACT:
        case:
          - when: RAW.WEIGHTU = 'LB'
            then: RAW.WEIGHT * 0.45359237
          - otherwise: RAW.WEIGHT

  - id: cuff
    filter: RAW.CUFF IS NOT NULL
    derivations:
      VSTESTCD: "'CUFFSIZE'"
      VSORRES: RAW.CUFF
      VSORRESU: null
      EXACT: null

columns:
  - name: DOMAIN
    type: str
    label: Domain Abbreviation
    derivation: "'VS'"
    submission:
      core: Req
      role: Identifier
      length: 2
      origins:
        - type: Assigned
          source: Sponsor

  - name: VSTESTCD
    type: str
    label: Vital Signs Test Short Name
    submission:
      core: Req
      role: Topic
      length: 8
      origins:
        - type: Assigned
          source: Sponsor
      codelist: VSTESTCD

  - name: VSTEST
    type: str
    label: Vital Signs Test Name
    derivation:
      mapping:
        source: VSTESTCD
        dict:
          SYSBP: Systolic Blood Pressure
          DIABP: Diastolic Blood Pressure
          WEIGHT: Weight
          CUFFSIZE: Cuff Size
    submission:
      core: Req
      role: Synonym Qualifier
      length: 40
      origins:
        - type: Assigned
          source: Sponsor

  - name: VISIT
    type: str
    label: Visit Name
    derivation: RAW.VISIT
    submission:
      core: Perm
      role: Timing
      length: 9
      origins:
        - type: Assigned
          source: Sponsor

  - name: VISITNUM
    type: int
    label: Visit Number
    derivation:
      mapping:
        source: VISIT
        dict:
          SCREENING: 1
          DAY 1: 2
          WEEK 4: 3
          WEEK 12: 4
    submission:
      core: Exp
      role: Timing
      length: 8
      origins:
        - type: Assigned
          source: Sponsor

  - name: VSSEQ
    type: int
    label: Sequence Number
    derivation:
      row_number:
        window:
          group_by: [USUBJID]
          order_by: [VISITNUM, VSTESTCD]
    submission:
      core: Req
      role: Identifier
      length: 8
      origins:
        - type: Derived
          source: Sponsor
      method: Numbered within subject by visit and then test code.

  - name: VSORRES
    type: str
    label: Result or Finding in Original Units
    submission:
      core: Exp
      role: Result Qualifier
      length: 8
      origins:
        - type: Collected
          source: Investigator
          documents:
            - document: acrf
              pages:
                type: PhysicalRef
                refs: "3"
      value_level:
        - id: PRESSURE
          where: {VSTESTCD: [SYSBP, DIABP]}
          label: Blood Pressure
          length: 3
          comment: Measured seated after five minutes of rest.
        - id: WEIGHT
          where: {VSTESTCD: [WEIGHT]}
          label: Weight
          length: 5
        - id: CUFFSIZE
          where: {VSTESTCD: [CUFFSIZE]}
          label: Cuff Size
          codelist: CUFF

  - name: VSORRESU
    type: str
    label: Original Units
    submission:
      core: Exp
      role: Variable Qualifier
      length: 4
      origins:
        - type: Assigned
          source: Sponsor
      codelist: VSRESU

  - name: EXACT
    type: float
    label: Unrounded Result in Standard Units

  - name: VSSTRESN
    type: float
    label: Numeric Result/Finding in Standard Units
    derivation:
      round_half_away_from_zero:
        source: EXACT
        digits: 1
    submission:
      core: Exp
      role: Result Qualifier
      length: 8
      origins:
        - type: Derived
          source: Sponsor
      significant_digits: 1
      method: >-
        The numeric result, with pounds converted to kilograms, rounded to one
        decimal.

  - name: VSSTRESC
    type: str
    label: Character Result/Finding in Std Format
    derivation:
      case:
        - when: VSSTRESN IS NULL
          then: VSORRES
        - otherwise: VSSTRESN
    submission:
      core: Exp
      role: Result Qualifier
      length: 8
      origins:
        - type: Derived
          source: Sponsor
      method: "VSSTRESN as text, or VSORRES when the result is not a number."

  - name: VSSTRESU
    type: str
    label: Standard Units
    derivation:
      mapping:
        source: VSORRESU
        dict:
          mmHg: mmHg
          kg: kg
          LB: kg
    submission:
      core: Exp
      role: Variable Qualifier
      length: 4
      origins:
        - type: Assigned
          source: Sponsor
      codelist: VSRESU

  - name: VSDTC
    type: date
    label: Date/Time of Measurements
    derivation: RAW.DATE
    submission:
      core: Exp
      role: Timing
      origins:
        - type: Collected
          source: Investigator
          documents:
            - document: acrf
              pages:
                type: PhysicalRef
                refs: "3"
