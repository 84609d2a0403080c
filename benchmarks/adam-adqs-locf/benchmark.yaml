lifecycle: draft
standard: ADaM
domain: ADQS
review:
  concerns:
    - >-
      Subject 101 has a week 8 record without a score. It is replaced by an added
      record that carries week 4.
    - >-
      Baseline is never carried forward, so week 4 of subject 102 is an empty PHANTOM
      record.
    - >-
      Subject 103 has no baseline and therefore no change. Subject 104 is outside the
      full analysis set and gets no added records.
