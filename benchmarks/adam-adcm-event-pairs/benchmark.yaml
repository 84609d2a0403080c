lifecycle: draft
standard: ADaM
domain: ADCMAE
review:
  concerns:
    - >-
      Prednisone starts on the last day of the rash and during an ongoing fever, so it
      appears in two pairs.
    - >-
      Two medications start on the first day of the rash and share rank 1.
    - >-
      A medication with no start date, one started the day after the event ended, and
      a subject with no events all produce no record.
