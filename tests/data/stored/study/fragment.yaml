yamaa: "1.0"
type: spec
columns:
  - {name: AGE, type: int, label: Age, derivation: DM.AGE}
