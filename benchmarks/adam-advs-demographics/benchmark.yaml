lifecycle: draft
standard: ADaM
domain: ADVS
review:
  concerns:
    - >-
      Subject 104 is not in DM and gets NOT IN DM. Subject 103 is in DM without an
      arm, and TRTP stays missing.
    - >-
      The day before the reference date is day -1 and the reference date is day 1.
    - >-
      A date known only to the month gives neither ADT nor ADY, but the record is
      kept.
