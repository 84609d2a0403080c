lifecycle: draft
standard: ADaM
domain: ADTTE
review:
  concerns:
    - >-
      Subject 101 progresses and dies on the same day, which counts as progression.
      Subject 107 has a progression with no date, which is ignored.
    - >-
      Subject 102 dies exactly 98 days after the last adequate assessment and has an
      event; subject 103 progresses after 99 days and is censored.
    - >-
      Subject 104 has a response after starting new therapy, which must not extend the
      censoring date.
