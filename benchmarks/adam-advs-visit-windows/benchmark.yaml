lifecycle: draft
standard: ADaM
domain: ADVS
review:
  concerns:
    - >-
      The day 1 result of subject 101 is missing, so baseline is the later of two
      results on day -3.
    - >-
      Days 12 and 18 are equally far from the week 2 target and day 18 is chosen. Day
      22 is the first day of week 4.
    - >-
      Subject 102 has no baseline, and day 37 lies one day beyond the last window.
