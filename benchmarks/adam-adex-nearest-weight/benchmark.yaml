lifecycle: draft
standard: ADaM
domain: ADEX
review:
  concerns:
    - >-
      The second dose of subject 101 lies 15 days from each of two weights. The
      earlier is chosen, but is too old to give a dose per kilogram.
    - >-
      A pulse and an empty weight on the day of a dose are both passed over.
    - >-
      The only weight of subject 102 is 14 days from one dose and 15 from the next.
      Subject 103 was never weighed.
