lifecycle: draft
standard: ADaM
domain: ADAE
review:
  concerns:
    - >-
      Event 1 of subject 101 starts in the month of first dose and moves up to it.
      Event 2 does too, but ended before first dose, so it is not treatment emergent.
    - >-
      A complete start ten minutes before first dose is never moved, while a start
      known only to that day is.
    - >-
      Subject 102 died in the month an event ended, which caps the end. Subject 103
      was never dosed, so no bound applies.
