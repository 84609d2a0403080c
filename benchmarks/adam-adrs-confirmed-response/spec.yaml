yamaa: "1.0"
type: spec
domain: ADRS
keys: [STUDYID, USUBJID, PARAMCD]
base: ADSL

input:
  ADSL: input/adsl.csv
  RS:
    path: input/rs.csv
    key: [USUBJID]
    types: {RSDY: int}

output:
  path: adrs.csv
  columns: [STUDYID, USUBJID, PARAMCD, AVALC, AVAL]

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
    derivation: "'CBOR'"

  - name: PDDY
    type: int
    label: Day of First Progression
    derivation:
      aggregate:
        expr: MIN(RS.RSDY)
        filter: RS.RSSTRESC = 'PD'

  - name: LASTDY
    type: int
    label: Last Day That Counts
    derivation:
      first_available:
        sources: [PDDY]
        missing: 9999

  - name: CRSPAN
    type: int
    label: Days Between First and Last CR
    derivation:
      aggregate:
        expr: MAX(RS.RSDY) - MIN(RS.RSDY)
        between:
          value: LASTDY
          lower: RSDY
        filter: RS.RSSTRESC = 'CR'

  - name: PRSPAN
    type: int
    label: Days Between First and Last Response
    derivation:
      aggregate:
        expr: MAX(RS.RSDY) - MIN(RS.RSDY)
        between:
          value: LASTDY
          lower: RSDY
        filter: "RS.RSSTRESC IN ('CR', 'PR')"

  - name: STABLEDY
    type: int
    label: Last Day of Stable Disease or Better
    derivation:
      aggregate:
        expr: MAX(RS.RSDY)
        between:
          value: LASTDY
          lower: RSDY
        filter: "RS.RSSTRESC NOT IN ('PD', 'NE')"

  - name: AVALC
    type: str
    label: Analysis Value (C)
    derivation:
      case:
        - when: CRSPAN >= 28
          then: "'CR'"
        - when: PRSPAN >= 28
          then: "'PR'"
        - when: STABLEDY >= 42
          then: "'SD'"
        - when: PDDY IS NOT NULL
          then: "'PD'"
        - otherwise: "'NE'"

  - name: AVAL
    type: int
    label: Analysis Value
    derivation:
      mapping:
        source: AVALC
        dict:
          CR: 1
          PR: 2
          SD: 3
          PD: 4
          NE: 5
