lifecycle: draft
standard: ADaM
domain: ADLB
entries:
  python:
    - specification: spec.yaml
      environment: project.yaml
review:
  concerns:
    - >-
      Subjects 101 and 102 differ only in sex, and the factor for women moves the same
      creatinine into a lower category.
    - >-
      Clearances of exactly 90 and 60 belong to the higher category.
    - >-
      With no creatinine, or no weight as for subject 103, the function is not called
      and the result is missing.
