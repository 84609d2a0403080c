# Values, arithmetic and conversions

A copy:
  data: SEX; F; .
  rule: IN.SEX
  says: |-
    Copy IN.SEX.
  gives: [F, null]

Text with quotation marks and spaces:
  data: A; a
  rule: "'''say \"hi\" '''"
  says: |-
    "say ""hi"" "
  gives: ['say "hi" ']

Empty text:
  data: A; a
  rule: "\"''\""
  says: |-
    Empty text.
  gives: [""]

Always missing:
  data: A; a
  rule: "null"
  says: |-
    Missing.
  gives: [null]

A number:
  data: A; a
  rule: "-1.5"
  type: float
  says: |-
    -1.5
  gives: [-1.5]

Arithmetic keeps its brackets:
  data: A:int,B:int; 7,2; .,0
  rule: (A - (B - 1)) / (B * 2) * -A
  type: float
  show: ["Convention: Division", "Convention: Missing values in calculations"]
  says: |-
    (A - (B - 1)) / (B × 2) × -A.
    Stops the run: Division by zero, even where another part of a condition already decides it.
    Convention: Division: Division keeps fractions: 7 / 2 is 3.5.
    Convention: Missing values in calculations: Unless a rule says otherwise, a calculation or conversion with a missing value gives missing.
  gives: [-10.5, null]
  stops: {"1,0": division_by_zero}

Whole-number functions:
  data: A:float; -2.5; 2.5
  rule: CEIL(A) * 100 + FLOOR(A) * 10 + TRUNC(A)
  type: int
  says: |-
    (A rounded up to a whole number) × 100 + (A rounded down to a whole number) × 10 + (A cut towards zero to a whole number).
  gives: [-232, 322]

Powers, roots and logarithms:
  data: A:float; 100; .
  rule: POWER(ABS(A), 2) + SQRT(A) + LOG10(A) + LN(A / A)
  type: float
  says: |-
    (the absolute value of A) ^ 2 + (the square root of A) + (the base-10 logarithm of A) + (the natural logarithm of (A / A)).
    Stops the run: The logarithm or geometric mean of zero or less.
    Stops the run: Division by zero, even where another part of a condition already decides it.
    Stops the run: The square root of a negative number.
  gives: [10012, null]
  stops: {"-1": sqrt_of_negative}

The exponential:
  data: A:int; 0
  rule: EXP(A)
  type: float
  says: |-
    The exponential of A.
  gives: [1]

The normal distribution:
  data: P:float; 0.5
  rule: NORM_CDF(NORM_INV(P))
  type: float
  says: |-
    The standard normal cumulative probability at (the standard normal quantile of P).
    Stops the run: A normal quantile outside the open interval from 0 to 1.
  gives: [0.5]
  stops: {"1": invalid_probability}

A remainder:
  data: A:int,B:int; -7,3; 7,-3
  rule: MOD(A, B)
  type: int
  says: |-
    The remainder of A divided by B, with the sign of the first.
  gives: [-1, 1]

A value taken as missing:
  data: A:int,B:int; 1,1; 1,2; 1,.
  rule: NULLIF(A, B)
  type: int
  says: |-
    A, taken as missing if it equals B and kept if that is missing.
  gives: [null, 1, 1]

Text as a number:
  data: A; 007; 1e2; -1.5; .
  rule: A
  type: float
  show: ["Convention: Text as a number"]
  says: |-
    A as a number.
    Stops the run: A value that cannot be converted exactly to a number.
    Convention: Text as a number: Text is a number if it is digits with an optional sign, decimals and exponent, as in "007", "-1.5" or "1e2". It is not trimmed: " 1", ".5" and "NA" are not numbers.
  gives: [7, 100, -1.5, null]
  stops: {" 1": conversion_failed, ".5": conversion_failed, NA: conversion_failed}

Text as an integer, with a substitute:
  data: A; 1.0; 2.5; NA; .
  rule: "{value: A, unconvertible: -1}"
  type: int
  says: |-
    A as an integer, or -1 if it cannot be converted.
  gives: [1, -1, -1, null]

Text as a date:
  data: A; 2025-03-01
  rule: A
  type: date
  show: ["Convention: Text as a date"]
  says: |-
    A as a date.
    Stops the run: A value that cannot be converted exactly to a date.
    Convention: Text as a date: Text is a date only as YYYY-MM-DD, and a datetime only as YYYY-MM-DDThh:mm or YYYY-MM-DDThh:mm:ss.
  gives: [2025-03-01]
  stops: {2025-03: conversion_failed, "2025-03-01T08:00": conversion_failed}

Text as a datetime:
  data: A; 2025-03-01T08:00
  rule: A
  type: datetime
  says: |-
    A as a datetime.
    Stops the run: A value that cannot be converted exactly to a datetime.
  gives: ["2025-03-01T08:00:00"]
  stops: {2025-03-01: conversion_failed}

A number as text:
  data: A:float; 3.0; 1e-7
  rule: A
  show: ["Convention: Values as text"]
  says: |-
    A as text.
    Convention: Values as text: A number is written with the fewest digits that read back as the same double-precision value, and no exponent (3.0 is "3", and zero with its sign changed is "-0"); a date as YYYY-MM-DD; a datetime as YYYY-MM-DDThh:mm:ss.
  gives: ["3", "0.0000001"]

A date is never a datetime:
  data: A:date; 2025-03-01
  rule: "{value: A, unconvertible: null}"
  type: datetime
  says: |-
    A as a datetime, or missing if it cannot be converted.
  gives: [null]

A copy of a working variable of another type:
  data: A:int; 4
  spec: |
    columns: [{name: HALF, type: float, derivation: A / 2}]
    output: {columns: [ID, X]}
  rule: HALF
  type: int
  says: |-
    IN.A / 2.
    Stops the run: A value that cannot be converted exactly to an integer.
  gives: [2]
  stops: {"5": conversion_failed}

Spaces that cannot be counted by eye:
  data: A; a
  rule: "\"'   Week 2  '\""
  says: |-
    "   Week 2  " (3 leading and 2 trailing spaces)
  gives: ["   Week 2  "]
