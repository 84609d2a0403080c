lifecycle: draft
standard: ADaM
domain: ADPC
review:
  concerns:
    - >-
      The 8 hour sample of subject 101 follows a lost sample. It still counts as the
      first BLQ after a measurable one, and the 12 hour sample stays missing.
    - >-
      Subject 102 has a BLQ between two measurable samples, one of them exactly at the
      limit, and the records are not stored in time order.
    - >-
      The day 8 profile of subject 101 never becomes measurable, so it is all zeros:
      nothing is carried over from day 1.
