# Where the obvious English is wrong

Records that share the keys become one:
  data: S,V; a,.; a,1; b,2
  spec: "{keys: [S], columns: [{name: S, type: str, derivation: IN.S}]}"
  rule: IN.V
  show: [One record is]
  says: |-
    Copy IN.V.
    One record is: Derive S on each IN record, and make one record for each different value. If several IN records are behind one record, a field that a rule names takes its one non-missing value among them, and finding two different values stops the run, unless the rule says which record to take.
  gives: ["1", "2"]
  stops: {"a,3": multiple_values_per_key}

The last value is the last that is not missing:
  data: S,V; a,1; a,2; a,.
  spec: "{keys: [S], columns: [{name: S, type: str, derivation: IN.S}]}"
  rule: "source: {variable: IN.V, order_by: [IN.ID], keep: last}"
  says: |-
    Copy IN.V from the IN records behind this record. Among those in which it is not missing, take the last when sorted by IN.ID. Missing if there is no value.
  gives: ["2"]

A join's key depends on where it runs:
  data: S; b
  inputs: {DM: "S*,ARM; a,by variable; b,by field"}
  spec: |
    keys: [N]
    columns: [{name: N, type: int}, {name: S, type: str, derivation: "'a'"}]
    rows:
      - {id: early, dataset: IN, filter: X IS NOT NULL, derivations: {N: 1}}
      - {id: late, dataset: IN, derivations: {N: 2}}
  rule: DM.ARM
  says: |-
    By template:
    • early: Copy DM.ARM from the DM record where DM.S = IN.S.
    • late: Copy DM.ARM from the DM record with the same S.
    Template early: One record for each record of IN, in its order. Include when: X is not missing. Derived before this is tested: X.
    Template late: One record for each record of IN, in its order. Include when: Always.
  gives: [by field, by variable]

A count of no records is missing:
  data: S; a; b
  inputs: {AE: "S*,TERM; a,."}
  rule: "aggregate: COUNT(AE.*)"
  type: int
  says: |-
    Count the AE records with the same S. Missing, not 0, if there are no such records.
  gives: [1, null]

A summary rereads the whole input:
  data: S,V:int; a,1; a,10
  spec: "filter: IN.V < 5"
  rule: "aggregate: {expr: SUM(IN.V), key: [S]}"
  type: int
  show: ["Convention: Which records are read"]
  says: |-
    The sum of IN.V among the IN records with the same S. Missing, not 0, if there are no such records. Records that this dataset leaves out count too.
    Convention: Which records are read: A lookup, or a summary over an input's matching records, reads the whole input, including records that this dataset leaves out.
  gives: [11]

Not equal leaves out missing:
  data: A; a; .
  rule: "flag: A <> 'x' OR A NOT IN ('x', 'y') OR A NOT LIKE 'x%'"
  show: ["Convention: Missing values in conditions"]
  says: |-
    "Y" if A ≠ "x" or A is not one of "x", "y" or A does not start with "x". Otherwise missing.
    Convention: Missing values in conditions: A comparison or text test with a missing value is unknown: neither it nor its opposite is met. So "less than", "≠" and "is not one of" all leave out missing values.
  gives: [Y, null]

Less than leaves out missing:
  data: V:int; 1; .
  spec: "filter: IN.V < 5"
  rule: V
  type: int
  show: [One record is, "Convention: Missing values in conditions"]
  says: |-
    Copy V.
    One record is: Keep only the IN records where IN.V < 5. Derive ID on each IN record, and make one record for each different value. If several IN records are behind one record, a field that a rule names takes its one non-missing value among them, and finding two different values stops the run, unless the rule says which record to take.
    Convention: Missing values in conditions: A comparison or text test with a missing value is unknown: neither it nor its opposite is met. So "less than", "≠" and "is not one of" all leave out missing values.
  gives: [1]

A missing date sorts first:
  data: S; a
  inputs: {EX: "S*,D:date,V; a,2025-01-01,dated; a,.,undated"}
  rule: "source: {variable: EX.V, order_by: [EX.D], keep: first}"
  show: ["Convention: Sorting"]
  says: |-
    Copy EX.V from the EX record with the same S. Of several, take the first when sorted by EX.D.
    Convention: Sorting: Sorts ascend unless marked descending. Missing is the lowest value, so it comes first when ascending and last when descending. Ties keep their existing order (as in the input, or as built), also when descending.
  gives: [undated]

A flag keeps unknown apart from false:
  data: V:int; 1; 0; .
  rule: "flag: {condition: V > 0, false_value: N, missing: null}"
  says: |-
    "Y" if V > 0. "N" if that is false. Missing if it cannot be decided for lack of a value.
  gives: [Y, N, null]

A branch treats unknown as false:
  data: V:int; 1; 0; .
  rule: "case: [{when: V > 0, then: \"'Y'\"}, {otherwise: \"'N'\"}]"
  says: |-
    "Y", if V > 0. Otherwise "N".
  gives: [Y, N, N]

No record is not a missing value:
  data: S; a; b
  inputs: {DM: "S*,SEX; a,."}
  rule: "source: {variable: DM.SEX, absent: U}"
  says: |-
    Copy DM.SEX from the DM record with the same S. If there is no such record, use "U".
  gives: [null, U]

An unlisted value stops the run:
  data: A; M; .
  rule: "mapping: {source: A, dict: {M: Male}}"
  says: |-
    Recode A: "M" → "Male". Any other value stops the run. Missing stays missing.
  gives: [Male, null]
  stops: {m: unmapped_value}

Text with no match stops the run:
  data: A; V1
  rule: "str_extract: {source: A, pattern: '\\d'}"
  says: |-
    The first match in A of the regular expression "\d". Text with no match stops the run.
  gives: ["1"]
  stops: {V: unmatched_pattern}

A missing placeholder stops the run:
  data: A; a
  rule: "str_template: 'S-{A}'"
  says: |-
    Concatenate "S-" and A. A missing A stops the run.
  gives: [S-a]
  stops: {".": missing_input}

Counting both days is not always plus one:
  data: A:date,B:date; 2025-01-01,2025-01-09; 2025-01-01,2025-01-01; 2025-01-09,2025-01-01
  rule: "diff: {start: A, end: B, type: date, unit: day, closed: both}"
  type: int
  says: |-
    Days from A to B, counting both days: B - A, plus 1 if that is zero or more, minus 1 if it is negative.
  gives: [9, 1, -9]

Years are anniversaries:
  data: A:date,B:date; 2024-02-29,2025-02-28; 2025-01-01,2026-01-01; 2023-03-01,2024-02-29
  rule: "diff: {start: A, end: B, type: date, unit: year}"
  type: int
  says: |-
    The number of completed years from A to B. A year is complete on reaching the same day of the same month, or the month's last day if it has no such day (29 February 2024 to 28 February 2025 is 1). If the end is before the start, count from the end to the start and negate.
  gives: [1, 1, 0]

A limit moves only an imputed date in the same period:
  data: A,L:date; 2025-03,2025-03-20; 2025-02,2025-03-20; 2025-03-01,2025-03-20; 2025,2025-03-20
  rule: "impute: {source: A, type: date, day: 15, not_before: L}"
  type: date
  says: |-
    The date part of A, completed as follows:
    • If only the day is absent, use day 15.
    • If the year or month is absent, the result is missing.
    • Then, if the completed value is earlier than L and L is in the collected month, use L.
    • A value collected to the day is never moved, and a missing L moves nothing.
    Invalid text stops the run.
  gives: [2025-03-20, 2025-02-15, 2025-03-01, null]

Flag M means month and day:
  data: A,F:date; 2025-03,.; 2025,.; 2025---15,.; .,2020-01-01; 2025-03-01,.
  spec: "columns: [{name: DT, type: date, derivation: {impute: {source: A, type: date, month: 1, day: 1, fallback: F}}}]"
  rule: "imputation_flag: {source: DT, part: date}"
  says: |-
    What was imputed in the date of DT:
    • "D" if only its day was imputed, whatever day it was given
    • "M" if its month and day were imputed
    • "Y" if nothing was collected, and another variable's value was used instead
    Otherwise missing, also if DT is missing.
  gives: [D, M, M, Y, null]

An integer is never rounded:
  data: A:float; 2.0
  rule: A
  type: int
  says: |-
    A as an integer. It is never rounded: a value that is not a whole number stops the run.
  gives: [2]
  stops: {"2.5": conversion_failed}

Containing is a case-sensitive regular expression:
  data: A; xaby; xABy; b; bx
  rule: "flag: str_contains(A, 'a.') OR A LIKE 'b'"
  show: ["Convention: Regular expressions"]
  says: |-
    "Y" if A has a match for the regular expression "a." or A = "b". Otherwise missing.
    Convention: Regular expressions: A regular expression stands exactly between its quotation marks. It is case-sensitive and may match anywhere in the text unless it is anchored. \w and \d are ASCII only.
  gives: [Y, null, Y, null]

A window in a branch still counts every record:
  data: OK; N; Y
  rule: "case: [{when: OK = 'Y', then: {row_number: {window: {order_by: [ID]}}}}]"
  type: int
  says: |-
    The first that applies:
    1. If OK = "Y":
        • Number the records 1, 2, 3, … in a single group, sorted by ID. Records for which another branch applies are counted too.
    2. Otherwise missing.
  gives: [null, 2]

A group's condition is tested after its summary:
  data: S,V:int; a,1; a,5; b,4
  spec: |
    keys: [S]
    columns: [{name: S, type: str}]
    rows: [{id: total, group_by: [IN.S], filter: X > 4, derivations: {S: IN.S, X: {aggregate: SUM(IN.V)}}}]
  type: int
  says: |-
    The sum of IN.V among the IN records of this record's group.
    Template total: One record for each group of IN records with the same IN.S, in order of first appearance. Include when: X > 4. Tested on the record that the whole group gives. Derived before this is tested: X.
  gives: [6]

An unquoted date is a subtraction:
  data: A; a
  rule: 2025-01-01
  type: int
  says: |-
    2025 - 1 - 1.
  gives: [2023]
