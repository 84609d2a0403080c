# Imputation

No completion, but a fallback:
  data: A,F:date; 2025-01-02T10:00,2020-01-01; 2025-01,2020-01-01; .,2020-01-01; x,2020-01-01
  rule: "impute: {source: A, type: date, fallback: F, invalid: null}"
  type: date
  says: |-
    If A is missing, use F as it is. Otherwise the date part of A. A partial date gives missing. Invalid text gives missing.
  gives: [2025-01-02, null, 2020-01-01, null]

The last day, within a limit:
  data: A,L:date; 2024-02,.; 2024,2024-06-10; 2024-02,2024-01-10; 2024-02-20,2024-02-10
  rule: "impute: {source: A, type: date, month: 12, day: last, not_after: L}"
  type: date
  says: |-
    The date part of A, completed as follows:
    • If only the day is absent, use the last day of the month.
    • If the month is absent, use December and the last day of the month.
    • If the year is absent, the result is missing.
    • Then, if the completed value is later than L and L is in the collected month (or year, if only that was collected), use L.
    • A value collected to the day is never moved, and a missing L moves nothing.
    Invalid text stops the run.
  gives: [2024-02-29, 2024-06-10, 2024-02-29, 2024-02-20]

A day that some months lack:
  data: A; 2025-03
  rule: "impute: {source: A, type: date, day: 31, invalid: null}"
  type: date
  says: |-
    The date part of A, completed as follows:
    • If only the day is absent, use day 31.
    • A month that has no day 31 stops the run.
    • If the year or month is absent, the result is missing.
    Invalid text gives missing.
  gives: [2025-03-31]
  stops: {2025-04: invalid_calendar_date}

The last moment:
  data: A; 2025-01-02T08; 2025-01-02; 2025-01
  rule: "impute: {source: A, type: datetime, time: last}"
  type: datetime
  says: |-
    A as a datetime, completed as follows:
    • If the year, month or day is absent, the result is missing.
    • Use 23 for an absent hour, and 59 for absent minutes and seconds.
    Invalid text stops the run.
  gives: ["2025-01-02T08:59:59", "2025-01-02T23:59:59", null]

The first moment, within a limit:
  data: A,L:datetime; 2025-01-02,2025-01-02T09:30; 2025-01-02T08,2025-01-02T09:30; 2025-01,2025-01-02T09:30
  rule: "impute: {source: A, type: datetime, day: first, time: first, not_before: L}"
  type: datetime
  says: |-
    A as a datetime, completed as follows:
    • If only the day is absent, use day 1.
    • If the year or month is absent, the result is missing.
    • Use 00 for each absent hour, minute and second.
    • Then, if the completed value is earlier than L and L agrees with every part that was collected, use L.
    • A value collected to the second is never moved, and a missing L moves nothing.
    Invalid text stops the run.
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
    The date part of A. A partial date gives missing. Invalid text gives "soon". Store the result as a date. Text that is not a complete date stops the run.
  gives: [2025-01-02]
  stops: {x: conversion_failed}
