yamaa: "1.0"
type: spec
domain: ADEX
keys: [STUDYID, USUBJID, ASTDT]
base: EX

input:
  EX:
    path: input/ex.csv
    types: {EXSTDTC: date, EXDOSE: int}
  VS:
    path: input/vs.csv
    types: {VSDTC: date, VSSTRESN: float}

output:
  path: adex.csv
  columns: [STUDYID, USUBJID, ASTDT, EXDOSE, WEIGHT, WEIGHTDT, DOSEKG]
  decimals: 2

intermediates:
  - id: CLOSEST
    dataset: VS
    key: [USUBJID]
    filter: VS.VSTESTCD = 'WEIGHT' AND VS.VSSTRESN IS NOT NULL
    nearest:
      source: VSDTC
      to: ASTDT
      unit: day

columns:
  - name: STUDYID
    type: str
    label: Study Identifier
    derivation: EX.STUDYID

  - name: USUBJID
    type: str
    label: Unique Subject Identifier
    derivation: EX.USUBJID

  - name: ASTDT
    type: date
    label: Analysis Start Date
    derivation: EX.EXSTDTC

  - name: EXDOSE
    type: int
    label: Dose
    derivation: EX.EXDOSE

  - name: WEIGHT
    type: float
    label: Nearest Weight (kg)
    derivation: CLOSEST.VSSTRESN
    verifications:
      - not_missing:
          max_fraction: 0.25

  - name: WEIGHTDT
    type: date
    label: Date of Nearest Weight
    derivation: CLOSEST.VSDTC

  - name: OFFSET
    type: int
    label: Days from Dose to Weight
    derivation:
      diff:
        type: date
        start: ASTDT
        end: WEIGHTDT
        unit: day

  - name: DOSEKG
    type: float
    label: Dose per Body Weight (mg/kg)
    derivation:
      case:
        - when: ABS(OFFSET) <= 14
          then: EXDOSE / WEIGHT
