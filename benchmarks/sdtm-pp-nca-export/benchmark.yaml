lifecycle: draft
standard: SDTM
domain: PP
review:
  concerns:
    - >-
      A parameter that could not be calculated keeps a NOT DONE record, while one that
      was never requested (the day 8 half-life of subject 101) has no record.
    - >-
      The half-life of subject 102 on day 7 has an adjusted R-squared of exactly 0.8
      and is reported; that of subject 103, at 0.79, is not.
    - >-
      Day 14 of subject 102 comes before day 7 both in the export and as text, yet
      PPSEQ must follow the profile day as a number.
