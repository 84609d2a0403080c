# Imputation

No completion, but a fallback:
  data: A,F:date; 2025-01-02T10:00,2020-01-01; 2025-01,2020-01-01; .,2020-01-01; x,2020-01-01
  rule: "impute: {source: A, type: date, fallback: F, invalid: null}"
  type: date
  says: |-
    A as a date, if complete. If A is missing, use F as it is.
  gives: [2025-01-02, null, 2020-01-01, null]

The last day, within a limit:
  data: A,L:date; 2024-02,.; 2024,2024-06-10; 2024-02,2024-01-10; 2024-02-20,2024-02-10
  rule: "impute: {source: A, type: date, month: 12, day: last, not_after: L}"
  type: date
  says: |-
    A completed to the latest date. Then use L instead if it is earlier than that and is in the collected month (or year, if only that was collected). A complete date is never moved.
  gives: [2024-02-29, 2024-06-10, 2024-02-29, 2024-02-20]

A day that some months lack:
  data: A; 2025-03
  rule: "impute: {source: A, type: date, day: 31, invalid: null}"
  type: date
  says: |-
    A as a date, completed with day 31 if only the day is absent.
    Stops the run: A month that has no day 31.
  gives: [2025-03-31]
  stops: {2025-04: invalid_calendar_date}

The last moment:
  data: A; 2025-01-02T08; 2025-01-02; 2025-01
  rule: "impute: {source: A, type: datetime, time: last}"
  type: datetime
  says: |-
    A completed to the latest time.
  gives: ["2025-01-02T08:59:59", "2025-01-02T23:59:59", null]

The first moment, within a limit:
  data: A,L:datetime; 2025-01-02,2025-01-02T09:30; 2025-01-02T08,2025-01-02T09:30; 2025-01,2025-01-02T09:30
  rule: "impute: {source: A, type: datetime, day: first, time: first, not_before: L}"
  type: datetime
  says: |-
    A as a datetime, completed with day 1 if only the day is absent, and with 00 for any absent part of the time. Then use L instead if it is later than that and agrees with every part that was collected.
  gives: ["2025-01-02T09:30:00", "2025-01-02T08:00:00", "2025-01-02T09:30:00"]

The time imputation flag:
  data: A; 2025-01-02; 2025-01-02T08; 2025-01-02T08:30; 2025-01-02T08:30:00
  spec: "columns: [{name: DTM, type: datetime, derivation: {impute: {source: A, type: datetime, time: first}}}]"
  rule: "imputation_flag: {source: DTM, part: time}"
  says: |-
    What was imputed in the time of DTM:
    • "H" if its whole time was imputed, or another variable's value was used instead
    • "M" if its minutes and seconds were imputed
    • "S" if only its seconds were imputed
    Otherwise missing, also if DTM is missing.
  gives: [H, M, S, null]

The time flag when seconds are not collected:
  data: A; 2025-01-02T08; 2025-01-02T08:30
  spec: "columns: [{name: DTM, type: datetime, derivation: {impute: {source: A, type: datetime, time: first}}}]"
  rule: "imputation_flag: {source: DTM, part: time, seconds_collected: false}"
  says: |-
    What was imputed in the time of DTM:
    • "H" if its whole time was imputed, or another variable's value was used instead
    • "M" if its minutes and seconds were imputed
    Otherwise missing, also if DTM is missing or only its seconds were imputed.
  gives: [M, null]

The precision of collected text:
  data: A; 2025; 2025-01-02T08; --01-02; x; .
  rule: "precision: {source: A, type: date, invalid: bad}"
  says: |-
    The finest part of A that was collected, not imputed: "year", "month", "day" (also if it has a time). "none" if it has text with no year. Missing if it is missing. Invalid text gives "bad".
  gives: [year, day, none, bad, null]

The precision of a stored datetime:
  data: A:datetime; 2025-01-02T08:30
  rule: "precision: {source: A, type: datetime}"
  says: |-
    The finest part of A that was collected, not imputed: "year", "month", "day", "hour", "minute", "second". "none" if nothing was collected, and another variable's value was used instead. Missing if it is missing. Only imputation within this dataset counts: a value read from an input or converted from text counts as fully collected.
  gives: [second]

A substitute that is not a date:
  data: A; 2025-01-02
  rule: "impute: {source: A, type: date, invalid: soon}"
  type: date
  says: |-
    B, as a date.
    Where:
    • B: A as a date, if complete. Invalid text gives "soon".
    Stops the run: A value that cannot be converted exactly to a date.
  gives: [2025-01-02]
  stops: {x: conversion_failed}
