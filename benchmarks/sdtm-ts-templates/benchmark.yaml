lifecycle: draft
standard: SDTM
domain: TS
review:
  concerns:
    - >-
      The protocol has no upper age limit, so AGEMAX has a null flavor and no value.
    - >-
      Screen failure 102 is left out of ACTSUB but gave the earliest consent, and so
      sets the study start date.
    - >-
      The two primary objectives are stored out of order around a secondary one and
      must be numbered 1 and 2.
