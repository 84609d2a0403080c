lifecycle: draft
standard: ADaM
domain: ADAE
entries:
  python:
    - specification: spec_adsl.yaml
      environment: null
    - specification: spec_adae.yaml
      environment: null
review:
  concerns:
    - >-
      The events of subject 101 fall on the day before first dose, and 30 and 31 days
      after the last.
    - >-
      The undated event of subject 102 is counted as emergent, the cautious choice.
    - >-
      Subject 103 was never dosed and is not in ADSL, so the copied columns are
      missing and the flag is N.
