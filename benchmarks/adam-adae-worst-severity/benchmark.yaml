lifecycle: draft
standard: ADaM
domain: ADAE
review:
  concerns:
    - >-
      Two moderate headaches of subject 101 start on the same day, and the lower
      sequence number is flagged.
    - >-
      The nausea of subject 102 with no severity outranks the moderate one.
    - >-
      Of two severe rashes, the one with no start date sorts last and is not flagged.
