lifecycle: draft
standard: SDTM
domain: AE
review:
  concerns:
    - >-
      Each value must come from its own repeat: the second event of subject 101 has no
      severity and must not borrow that of the first.
    - >-
      A start with a year and a day but no month is cut back to the year.
    - >-
      Subject 102 has repeat 3 only, which keeps its number. Subject 103 has no event
      and no record.
