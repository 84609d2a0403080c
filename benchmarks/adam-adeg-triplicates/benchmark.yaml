lifecycle: draft
standard: ADaM
domain: ADEG
review:
  concerns:
    - >-
      One QT of subject 101 at week 4 is missing, so that mean is of two values while
      the RR mean is of three.
    - >-
      A QTcF of exactly 450 falls in the lowest category.
    - >-
      Subject 102 has a single RR, so there is a QT mean but no RR or QTcF record.
