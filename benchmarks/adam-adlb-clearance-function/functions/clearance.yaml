yamaa: "1.0"
type: function
name: clearance
description: Creatinine clearance in mL/min by the Cockcroft-Gault equation.
params:
  - name: creatinine
    type: float
  - name: age
    type: int
  - name: weight
    type: float
  - name: sex
    type: str
returns: float
implementations:
  python: demo_renal.clearance
tests:
  - id: man
    covers: [normal, numeric-comparison]
    args:
      creatinine: 1.0
      age: 40
      weight: 72.0
      sex: M
    result: 100.0

  - id: woman
    covers: [normal]
    args:
      creatinine: 1.0
      age: 40
      weight: 72.0
      sex: F
    result: 85.0

  - id: age-limit
    covers: [boundary]
    args:
      creatinine: 1.0
      age: 140
      weight: 72.0
      sex: M
    result: 0.0

  - id: no-creatinine
    covers: ["short-circuit-missing:creatinine"]
    args:
      creatinine: null
      age: 40
      weight: 72.0
      sex: M
    result: null

  - id: no-age
    covers: ["short-circuit-missing:age"]
    args:
      creatinine: 1.0
      age: null
      weight: 72.0
      sex: M
    result: null

  - id: no-weight
    covers: ["short-circuit-missing:weight"]
    args:
      creatinine: 1.0
      age: 40
      weight: null
      sex: M
    result: null

  - id: no-sex
    covers: ["short-circuit-missing:sex"]
    args:
      creatinine: 1.0
      age: 40
      weight: 72.0
      sex: null
    result: null
