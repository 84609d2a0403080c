lifecycle: draft
standard: ADaM
domain: ADEX
review:
  concerns:
    - >-
      The second infusion of subject 101 crosses midnight. The next dose is counted
      from the day it started.
    - >-
      When the end time and the duration disagree, as for the first infusion of
      subject 102, the end time wins.
    - >-
      A short infusion has a negative overrun, and a duration that is not ISO 8601
      leaves the end missing.
