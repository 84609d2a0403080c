yamaa: "1.0"
type: spec
parent: parent.yaml
include: [fragment.yaml]
model: ADaM
domain: ADSL
keys: [USUBJID]
output: {path: adsl.csv, columns: [USUBJID, AGE, SEX, TWICE]}
columns:
  - name: SEX
    type: str
    label: Sex
    derivation:
      mapping: {source: DM.SEX, dict: sexes.yaml}
    submission: {codelist: SEX, origins: [{type: Assigned}]}
  - name: TWICE
    type: int
    label: Twice the Age
    derivation:
      function: {name: double, args: {x: AGE}}
