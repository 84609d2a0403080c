yamaa: "1.0"
type: spec
model: ADaM
domain: ADVS
keys: [USUBJID]
base: VS
metadata: {note: SEX is left out on purpose}
input:
  VS: {path: ../data/vs.csv, types: {PULSE: int}}
  ADSL: {path: adsl.csv, schema: adsl.yaml, key: [USUBJID]}
output: {path: advs.csv, columns: [USUBJID, PULSE, AGE, OLDFL]}
columns:
  - {name: USUBJID, type: str, label: Subject, derivation: VS.USUBJID}
  - {name: PULSE, type: int, label: Pulse, derivation: VS.PULSE}
  - copy: {dataset: ADSL, columns: [AGE]}
  - {name: OLDFL, type: str, label: Elderly Flag, derivation: {flag: AGE >= 65}}
