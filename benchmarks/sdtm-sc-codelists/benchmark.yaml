lifecycle: draft
standard: SDTM
domain: SC
entries:
  python:
    - specification: spec.yaml
      environment: project.yaml
review:
  concerns:
    - >-
      SCORRES has two value-level definitions, and the codelist applies to the
      handedness records only.
    - >-
      The site typed left in lower case, which must be raised before the codelist is
      checked.
    - >-
      Zero years of education is an answer, whereas an empty one is NOT DONE.
