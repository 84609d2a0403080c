lifecycle: draft
standard: ADaM
domain: ADRS
review:
  concerns:
    - >-
      The CRs of subject 101 are exactly 28 days apart and confirm. The PRs of subject
      102 are 27 days apart and give SD.
    - >-
      Subject 103 has a PR confirmed by a CR, which is a PR. The responses of subject
      104 come after progression and are ignored.
    - >-
      Subject 105 has SD one day too early, and subject 106 has no scan. Both are NE.
