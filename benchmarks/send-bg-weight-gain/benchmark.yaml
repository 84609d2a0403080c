lifecycle: draft
standard: SEND
domain: BG
review:
  concerns:
    - >-
      The day 8 weight of animal R02 is excluded, so its interval runs from day 1 to
      day 15.
    - >-
      Animal R01 loses weight in its second week, and its records are not stored in
      day order.
    - >-
      Animal R03 has one usable weighing and therefore no record.
