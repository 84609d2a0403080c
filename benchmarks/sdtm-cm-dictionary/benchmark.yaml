lifecycle: draft
standard: SDTM
domain: CM
review:
  concerns:
    - >-
      The spellings p.o. and Oral both give ORAL, while a route that is not in the
      dictionary is told apart from one that was left empty.
    - >-
      A dose range such as 1-2 is not a number and moves to CMDOSTXT. A dose of 0.5
      stays numeric.
    - >-
      04/03/2026 is read as 4 March, and 31FEB2026 gives no date instead of stopping
      the run.
