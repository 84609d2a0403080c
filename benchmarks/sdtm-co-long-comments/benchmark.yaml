lifecycle: draft
standard: SDTM
domain: CO
review:
  concerns:
    - >-
      A comment of exactly 30 characters stays in one piece, and one of 31 moves its
      whole last word to COVAL1.
    - >-
      The blank at a break is dropped, so no piece starts or ends with one.
    - >-
      A comment that needed a fourth piece would lose text. A check stops the run
      instead.
