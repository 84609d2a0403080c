yamaa: "1.0"
type: spec
domain: LB
keys: [STUDYID, USUBJID, LBSEQ]
base: LAB

input:
  LAB:
    path: input/lab.csv
    types: {AGE: int}
  FACTORS:
    path: input/factors.csv
    types: {FACTOR: float}
  RANGES:
    path: input/ranges.csv
    types: {AGELO: int, AGEHI: int, LO: float, HI: float}

output:
  path: lb.csv
  columns:
    [STUDYID, DOMAIN, USUBJID, LBSEQ, LBTESTCD, LBORRES, LBORRESU, LBSTRESC, LBSTRESN,
     LBSTRESU, LBNRIND]

intermediates:
  - id: CONVERSION
    dataset: FACTORS
    key:
      TEST: LBTESTCD
      UNIT: LBORRESU
    absent: 1

  - id: NORMAL
    dataset: RANGES
    key:
      TEST: LBTESTCD
    between:
      value: AGE
      lower: AGELO
      upper: AGEHI
    columns: [LO, HI]

columns:
  - name: STUDYID
    type: str
    label: Study Identifier
    derivation: LAB.STUDYID

  - name: DOMAIN
    type: str
    label: Domain Abbreviation
    derivation: "'LB'"

  - name: USUBJID
    type: str
    label: Unique Subject Identifier
    derivation: LAB.USUBJID

  - name: LBSEQ
    type: int
    label: Sequence Number
    derivation: LAB.SAMPLE

  - name: AGE
    type: int
    label: Age
    derivation: LAB.AGE

  - name: LBTESTCD
    type: str
    label: Lab Test or Examination Short Name
    derivation: LAB.TEST

  - name: LBORRES
    type: str
    label: Result or Finding in Original Units
    derivation: LAB.RESULT

  - name: LBORRESU
    type: str
    label: Original Units
    derivation: LAB.UNIT

  - name: SIGN
    type: str
    label: Comparison Sign
    derivation:
      str_extract:
        source: LBORRES
        pattern: "^[<>]"
        no_match: null

  - name: NUMBER
    type: float
    label: Number in the Result
    derivation:
      str_extract:
        source: LBORRES
        pattern: "^[<>]?([0-9.]+)$"
        group: 1
        no_match: null

  - name: EXACT
    type: float
    label: Converted Result
    derivation: NUMBER * CONVERSION.FACTOR

  - name: DIGITS
    type: str
    label: Converted Result as Text
    derivation:
      str_decimal:
        source: EXACT
        decimals: 1

  - name: LBSTRESC
    type: str
    label: Character Result/Finding in Std Format
    derivation:
      case:
        - when: NUMBER IS NULL
          then: LBORRES
        - when: SIGN IS NULL
          then: DIGITS
        - otherwise:
            str_template: "{SIGN}{DIGITS}"

  - name: LBSTRESN
    type: float
    label: Numeric Result/Finding in Standard Units
    derivation:
      case:
        - when: SIGN IS NULL
          then:
            round_half_away_from_zero:
              source: EXACT
              digits: 1

  - name: LBSTRESU
    type: str
    label: Standard Units
    derivation:
      mapping:
        source: LBTESTCD
        dict:
          GLUC: mmol/L
          CREAT: umol/L

  - name: LBNRIND
    type: str
    label: Reference Range Indicator
    derivation:
      case:
        - when: LBSTRESN < NORMAL.LO
          then: "'LOW'"
        - when: LBSTRESN > NORMAL.HI
          then: "'HIGH'"
        - when: LBSTRESN BETWEEN NORMAL.LO AND NORMAL.HI
          then: "'NORMAL'"
