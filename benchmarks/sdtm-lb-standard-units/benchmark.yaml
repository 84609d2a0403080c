lifecycle: draft
standard: SDTM
domain: LB
review:
  concerns:
    - >-
      A glucose of 110 mg/dL is 6.105 mmol/L. It is rounded to 6.1 before the
      comparison, and so is normal.
    - >-
      A result below the assay's limit is converted in LBSTRESC but has no LBSTRESN or
      range indicator.
    - >-
      Subject 102 is exactly 65 and takes the older creatinine range. Subject 103 has
      no age and so no range.
