lifecycle: draft
standard: SDTM
domain: DM
review:
  concerns:
    - >-
      Subject 101 consented twice. The first consent, one day before a birthday, sets
      the age.
    - >-
      The race of subject 102 was corrected on a later form; a still later form leaves
      it empty and does not erase it.
    - >-
      A deleted form gives subject 103 a sex, which must not be used.
