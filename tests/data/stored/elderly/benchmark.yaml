lifecycle: draft
standard: ADaM
domain: ADSL
review:
  concerns: [A subject of exactly 65 is elderly.]
