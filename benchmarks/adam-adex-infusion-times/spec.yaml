yamaa: "1.0"
type: spec
domain: ADEX
keys: [STUDYID, USUBJID, EXSEQ]

input:
  EX:
    path: input/ex.csv
    types: {EXSEQ: int, EXSTDTC: datetime, EXENDTC: datetime}

output:
  path: adex.csv
  columns: [STUDYID, USUBJID, EXSEQ, ASTDTM, ASTTM, AENDTM, ADURN, OVERRUN, NEXTDT]

columns:
  - name: STUDYID
    type: str
    label: Study Identifier
    derivation: EX.STUDYID

  - name: USUBJID
    type: str
    label: Unique Subject Identifier
    derivation: EX.USUBJID

  - name: EXSEQ
    type: int
    label: Sequence Number
    derivation: EX.EXSEQ

  - name: ASTDTM
    type: datetime
    label: Analysis Start Datetime
    derivation: EX.EXSTDTC

  - name: ASTDT
    type: date
    label: Analysis Start Date
    derivation:
      to_date:
        source: ASTDTM

  - name: ASTTM
    type: int
    label: Analysis Start Time
    derivation:
      time_of_day:
        source: ASTDTM

  - name: STATED
    type: float
    label: Collected Duration (Minutes)
    derivation:
      duration_value:
        source: EX.EXDUR
        unit: minute
        invalid: null

  - name: IMPLIED
    type: datetime
    label: End Implied by the Duration
    derivation:
      shift:
        type: datetime
        source: ASTDTM
        amount: STATED
        unit: minute

  - name: AENDTM
    type: datetime
    label: Analysis End Datetime
    derivation:
      first_available:
        sources: [EX.EXENDTC, IMPLIED]

  - name: ADURN
    type: float
    label: Analysis Duration (Minutes)
    derivation:
      diff:
        type: datetime
        start: ASTDTM
        end: AENDTM
        unit: minute

  - name: EXCESS
    type: float
    label: Minutes Over Plan
    derivation: ADURN - 60

  - name: OVERRUN
    type: str
    label: Time Over Plan
    derivation:
      duration_text:
        source: EXCESS
        unit: minute

  - name: NEXTDT
    type: date
    label: Planned Date of Next Dose
    derivation:
      shift:
        type: date
        source: ASTDT
        days: 21
