lifecycle: draft
standard: ADaM
domain: ADSL
review:
  concerns:
    - >-
      The latest visit of subject 101 did not take place and is ignored.
    - >-
      An event of subject 102 known only to the month does not count, although that
      month is later than every other date.
    - >-
      Subject 103 has a visit recorded after death, and death wins. Subject 104 has
      only a consent date.
