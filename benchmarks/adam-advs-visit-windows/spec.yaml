yamaa: "1.0"
type: spec
domain: ADVS
keys: [STUDYID, USUBJID, VSSEQ]
base: VS

input:
  VS:
    path: input/vs.csv
    types: {VSSEQ: int, VSSTRESN: float, VSDTC: date}
  ADSL:
    path: input/adsl.csv
    key: [USUBJID]
    require_match: true
    types: {TRTSDT: date}
  WINDOWS:
    path: input/windows.csv
    types: {AWTARGET: int, AWLO: int, AWHI: int}

output:
  path: advs.csv
  columns:
    [STUDYID, USUBJID, VSSEQ, PARAMCD, ADY, AVISIT, AWTDIFF, AVAL, ABLFL, BASE, CHG,
     PCHG, ANL01FL]
  decimals: 1

intermediates:
  - id: WIN
    dataset: WINDOWS
    key: [STUDYID]
    between:
      value: ADY
      lower: AWLO
      upper: AWHI
    verifications:
      - unique: [AVISIT]

windows:
  by_date:
    group_by: [USUBJID, PARAMCD]
    order_by: [ADT, VSSEQ]
  closest_to_target:
    group_by: [USUBJID, PARAMCD, AVISIT]
    order_by:
      - AWTDIFF
      - variable: ADY
        direction: desc
    filter: AWTDIFF IS NOT NULL AND AVAL IS NOT NULL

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

  - name: PARAMCD
    type: str
    label: Parameter Code
    derivation: VS.VSTESTCD

  - name: TRTSDT
    type: date
    label: Date of First Exposure to Treatment
    derivation: ADSL.TRTSDT

  - name: ADT
    type: date
    label: Analysis Date
    derivation: VS.VSDTC

  - name: ADY
    type: int
    label: Analysis Relative Day
    derivation:
      study_day:
        source: ADT
        reference: TRTSDT

  - name: AVAL
    type: float
    label: Analysis Value
    derivation: VS.VSSTRESN

  - name: ABLFL
    type: str
    label: Baseline Record Flag
    derivation:
      baseline_flag:
        source: AVAL
        date: ADT
        reference: TRTSDT
        window: by_date

  - name: AVISIT
    type: str
    label: Analysis Visit
    derivation:
      case:
        - when: ABLFL = 'Y'
          then: "'Baseline'"
        - otherwise: WIN.AVISIT

  - name: AWTARGET
    type: int
    label: Analysis Window Target
    derivation: WIN.AWTARGET

  - name: AWTDIFF
    type: int
    label: Analysis Window Diff from Target
    derivation: ABS(ADY - AWTARGET)

  - name: BASE
    type: float
    label: Baseline Value
    derivation:
      aggregate:
        expr: ONLY(AVAL)
        group_by: [USUBJID, PARAMCD]
        filter: ABLFL = 'Y'

  - name: CHG
    type: float
    label: Change from Baseline
    derivation:
      case:
        - when: ADY > 1
          then: AVAL - BASE

  - name: PCHG
    type: float
    label: Percent Change from Baseline
    derivation: 100 * CHG / NULLIF(BASE, 0)

  - name: PICK
    type: int
    label: Order Within the Window
    derivation:
      row_number:
        window: closest_to_target

  - name: ANL01FL
    type: str
    label: Analysis Flag 01
    derivation:
      flag: ABLFL = 'Y' OR PICK = 1

verifications:
  - row_count:
      id: one_record_per_visit
      group_by: [USUBJID, PARAMCD, AVISIT]
      filter: ANL01FL = 'Y'
      max: 1
