yamaa: "1.0"
type: spec
domain: ADQS
keys: [STUDYID, USUBJID, PARAMCD, AVISITN]

input:
  QS:
    path: input/qs.csv
    types: {WEEK: int, QSSTRESN: int}
  ADSL: input/adsl.csv
  TV:
    path: input/tv.csv
    types: {WEEK: int}

output:
  path: adqs.csv
  columns: [STUDYID, USUBJID, PARAMCD, AVISITN, AVAL, DTYPE, BASE, CHG]
  order_by: [USUBJID, AVISITN]

intermediates:
  - id: PLANNED
    dataset: ADSL
    inner_join: TV
    key: [STUDYID]
    filter: ADSL.FASFL = 'Y' AND TV.WEEK > 0
    derivations:
      STUDYID: ADSL.STUDYID
      USUBJID: ADSL.USUBJID
      WEEK: TV.WEEK

  # Read inside the second template, SELF holds the observed records only.
  - id: SEEN
    dataset: SELF
    key: [USUBJID, AVISITN]

rows:
  - id: observed
    dataset: QS
    filter: QS.QSSTRESN IS NOT NULL
    derivations:
      STUDYID: QS.STUDYID
      USUBJID: QS.USUBJID
      AVISITN: QS.WEEK
      SCORE: QS.QSSTRESN

  - id: missed
    dataset: PLANNED
    filter: SEEN.SCORE IS NULL
    derivations:
      STUDYID: PLANNED.STUDYID
      USUBJID: PLANNED.USUBJID
      AVISITN: PLANNED.WEEK
      SCORE: null

columns:
  - name: STUDYID
    type: str
    label: Study Identifier

  - name: USUBJID
    type: str
    label: Unique Subject Identifier

  - name: PARAMCD
    type: str
    label: Parameter Code
    derivation: "'PAIN'"

  - name: AVISITN
    type: int
    label: Analysis Visit (N)

  - name: SCORE
    type: int
    label: Observed Score

  - name: CARRIED
    type: int
    label: Latest Post-Baseline Score
    derivation:
      locf:
        source: SCORE
        window:
          group_by: [USUBJID]
          order_by: [AVISITN]
          filter: AVISITN > 0

  - name: AVAL
    type: int
    label: Analysis Value
    derivation:
      first_available:
        sources: [SCORE, CARRIED]
    verifications:
      - range:
          min: 0
          max: 10

  - name: DTYPE
    type: str
    label: Derivation Type
    derivation:
      case:
        - when: AVAL IS NULL
          then: "'PHANTOM'"
        - when: SCORE IS NULL
          then: "'LOCF'"

  - name: BASE
    type: int
    label: Baseline Value
    derivation:
      aggregate:
        expr: ONLY(SCORE)
        group_by: [USUBJID]
        filter: AVISITN = 0

  - name: CHG
    type: int
    label: Change from Baseline
    derivation:
      case:
        - when: AVISITN > 0
          then: AVAL - BASE

verifications:
  - row_count:
      id: at_most_four_visits
      group_by: [USUBJID]
      max: 4
