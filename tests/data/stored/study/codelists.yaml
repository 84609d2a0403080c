yamaa: "1.0"
type: codelists
codelists:
  - id: SEX
    name: Sex
    items: [{value: F, decode: Female}, {value: M, decode: Male}]
  - id: UNUSED
    name: Not used
    items: [{value: A}]
