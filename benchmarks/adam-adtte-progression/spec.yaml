yamaa: "1.0"
type: spec
domain: ADTTE
keys: [STUDYID, USUBJID, PARAMCD]
base: ADSL
filter: ADSL.RANDDT IS NOT NULL

input:
  ADSL:
    path: input/adsl.csv
    types: {RANDDT: date, DTHDT: date, NACTDT: date}
  RS:
    path: input/rs.csv
    types: {RSDTC: date}

output:
  path: adtte.csv
  columns: [STUDYID, USUBJID, PARAMCD, STARTDT, ADT, AVAL, CNSR, EVNTDESC]

intermediates:
  - id: FIRSTPD
    dataset: RS
    key: [USUBJID]
    filter: RS.RSSTRESC = 'PD' AND RS.RSDTC IS NOT NULL
    order_by: [RS.RSDTC]
    keep: first

  - id: ADEQUATE
    dataset: RS
    key: [USUBJID]
    between:
      value: LIMITDT
      lower: RSDTC
    filter: RS.RSSTRESC IN ('CR', 'PR', 'SD')
    order_by: [RS.RSDTC]
    keep: last

columns:
  - name: STUDYID
    type: str
    label: Study Identifier
    derivation: ADSL.STUDYID

  - name: USUBJID
    type: str
    label: Unique Subject Identifier
    derivation: ADSL.USUBJID

  - name: PARAMCD
    type: str
    label: Parameter Code
    derivation: "'PFS'"

  - name: STARTDT
    type: date
    label: Time-to-Event Origin Date for Subject
    derivation: ADSL.RANDDT

  - name: PDDT
    type: date
    label: Date of First Progression
    derivation: FIRSTPD.RSDTC

  - name: EVENTDT
    type: date
    label: Date of Progression or Death
    derivation:
      least:
        sources: [PDDT, ADSL.DTHDT]

  - name: CUTOFFDT
    type: date
    label: Data Cut-off Date
    derivation: DATE '2026-12-31'

  - name: LIMITDT
    type: date
    label: Last Date an Assessment Counts
    derivation:
      least:
        sources: [EVENTDT, ADSL.NACTDT, CUTOFFDT]

  - name: LASTDT
    type: date
    label: Last Date Known Progression-Free
    derivation:
      first_available:
        sources: [ADEQUATE.RSDTC, STARTDT]

  - name: GAP
    type: int
    label: Days Unobserved Before the Event
    derivation:
      diff:
        type: date
        start: LASTDT
        end: EVENTDT
        unit: day

  - name: EVNTDESC
    type: str
    label: Event or Censoring Description
    derivation:
      case:
        - when: ADSL.NACTDT IS NOT NULL AND (EVENTDT IS NULL OR ADSL.NACTDT < EVENTDT)
          then: "'NEW THERAPY'"
        - when: GAP > 98
          then: "'MISSED ASSESSMENTS'"
        - when: PDDT IS NOT NULL AND EVENTDT = PDDT
          then: "'PROGRESSION'"
        - when: EVENTDT IS NOT NULL
          then: "'DEATH'"
        - when: ADEQUATE.RSDTC IS NULL
          then: "'NO ADEQUATE ASSESSMENT'"
        - otherwise: "'NO EVENT'"

  - name: CNSR
    type: int
    label: Censor
    derivation:
      case:
        - when: "EVNTDESC IN ('PROGRESSION', 'DEATH')"
          then: 0
        - otherwise: 1

  - name: ADT
    type: date
    label: Analysis Date
    derivation:
      case:
        - when: CNSR = 0
          then: EVENTDT
        - otherwise: LASTDT

  - name: AVAL
    type: int
    label: Analysis Value
    derivation:
      diff:
        type: date
        start: STARTDT
        end: ADT
        unit: day
        closed: both
    verifications:
      - not_missing
      - range:
          min: 1
