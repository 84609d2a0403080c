yamaa: "1.0"
type: spec
model: ADaM
domain: ADVS
keys: [USUBJID, PARAMCD]
base: VS
metadata: {owner: "Kept  as   written, caf\u00E9"}
input:
  VS: {path: ../input/vs.csv, types: {VSSTRESN: float, VSDT: date}}
  WEIGHTS: {path: ./../input/weights.csv, key: [USUBJID], types: {WT: float, WTDT: date}}
  ADSL: {path: ../adsl.csv, schema: ../adsl.yaml, key: [USUBJID]}
output:
  path: ../advs.csv
  columns: [USUBJID, PARAMCD, AVAL, AGE, WEIGHT, CATEGORY]
  decimals: 1
intermediates:
  - id: NEAREST
    dataset: WEIGHTS
    key: [USUBJID]
    filter: WEIGHTS.WT is not null
    nearest: {source: WTDT, to: ADT, unit: day}
rows:
  - id: pulse
    dataset: VS
    filter: VS.VSTESTCD='PULSE'   and VS.VSSTRESN>0
    derivations:
      USUBJID: VS.USUBJID
      PARAMCD: "'HEART  RATE'"
      AVAL: VS.VSSTRESN
      ADT: VS.VSDT
columns:
  - {name: USUBJID, type: str, label: Subject}
  - {name: PARAMCD, type: str, label: Parameter Code}
  - {name: ADT, type: date, label: Analysis Date}
  - name: AVAL
    type: float
    label: Analysis Value
    verifications: [not_missing]
    submission:
      origins: [{type: Derived}]
      method: {description: "As  measured.", documents: [sap]}
  - {name: AGE, type: int, label: Age, derivation: ADSL.AGE}
  - {name: WEIGHT, type: float, label: Weight, derivation: NEAREST.WT}
  - {name: HALF, type: float, label: Half, derivation: "ABS(AVAL)/2.0"}
  - name: CATEGORY
    type: str
    label: Category
    derivation:
      case:
        - {when: HALF between 30 and 50, then: "'Normal'"}
        - {otherwise: "'Other'"}
verifications:
  - assert: {require: AVAL<300}
