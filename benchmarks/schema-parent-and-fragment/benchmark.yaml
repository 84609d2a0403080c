lifecycle: draft
standard: ADaM
domain: ADMH
entries:
  python:
    - specification: spec_admh.yaml
      environment: null
review:
  concerns:
    - >-
      The entry file changes only the day. The month still comes from the fragment, so
      a bare year becomes 15 January.
    - >-
      A diagnosis one day short of its fifth anniversary at first dose counts as four
      years.
    - >-
      The gout of subject 102 has no date, and gets neither a date nor a flag.
