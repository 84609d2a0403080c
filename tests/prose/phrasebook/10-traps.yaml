# Where the obvious English is wrong

Records that share the keys become one:
  data: S,V; a,.; a,1; b,2
  spec: "{keys: [S], columns: [{name: S, type: str, derivation: IN.S}]}"
  rule: IN.V
  show: [One record is]
  says: |-
    Copy IN.V.
    One record is: One for each distinct S derived from the IN records.
  gives: ["1", "2"]
  stops: {"a,3": multiple_values_per_key}

The last value is the last that is not missing:
  data: S,V; a,1; a,2; a,.
  spec: "{keys: [S], columns: [{name: S, type: str, derivation: IN.S}]}"
  rule: "source: {variable: IN.V, order_by: [IN.ID], keep: last}"
  says: |-
    IN.V of the last IN record behind this record by ID, among those where V is not missing.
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
    • early records: DM.ARM of the DM record where DM.S = IN.S.
    • late records: DM.ARM of the DM record with the same S.
    Template early: One for each IN record. Include when: X is not missing.
    Template late: One for each IN record. Include when: Always.
  gives: [by field, by variable]

A count of no records is missing:
  data: S; a; b
  inputs: {AE: "S*,TERM; a,."}
  rule: "aggregate: COUNT(AE.*)"
  type: int
  says: |-
    The number of AE records with the same S. Missing, not 0, if there are none.
  gives: [1, null]

A summary rereads the whole input:
  data: S,V:int; a,1; a,10
  spec: "filter: IN.V < 5"
  rule: "aggregate: {expr: SUM(IN.V), key: [S]}"
  type: int
  show: ["Convention: Other records"]
  says: |-
    The sum of IN.V over the IN records with the same S.
    Convention: Other records: A rule that names an input's records sees the whole input, including records that this dataset leaves out. It applies “where” before it takes the first or last, and takes that record's value even if missing. With no such record the value is missing.
  gives: [11]

Not equal leaves out missing:
  data: A; a; .
  rule: "flag: A <> 'x' OR A NOT IN ('x', 'y') OR A NOT LIKE 'x%'"
  show: ["Convention: Missing values in conditions"]
  says: |-
    "Y" if A ≠ "x" or A is not one of "x", "y" or A does not start with "x". Otherwise missing.
    Convention: Missing values in conditions: A comparison or text test with a missing value is unknown: neither it nor its opposite is met, and the rule goes on to its next case or “otherwise”. So “<”, “≠” and “is not one of” all leave out missing values.
  gives: [Y, null]

Less than leaves out missing:
  data: V:int; 1; .
  spec: "filter: IN.V < 5"
  rule: V
  type: int
  show: [One record is, "Convention: Missing values in conditions"]
  says: |-
    Copy V.
    One record is: One for each distinct ID derived from the IN records where IN.V < 5.
    Convention: Missing values in conditions: A comparison or text test with a missing value is unknown: neither it nor its opposite is met, and the rule goes on to its next case or “otherwise”. So “<”, “≠” and “is not one of” all leave out missing values.
  gives: [1]

A missing date sorts first:
  data: S; a
  inputs: {EX: "S*,D:date,V; a,2025-01-01,dated; a,.,undated"}
  rule: "source: {variable: EX.V, order_by: [EX.D], keep: first}"
  show: ["Convention: Sorting"]
  says: |-
    EX.V of the first EX record by D, among those with the same S.
    Convention: Sorting: Sorts put the lowest or earliest first, unless marked otherwise. Missing counts as the lowest value. Ties keep their existing order (as in the input, or as built), in either direction; so do records with no stated order.
  gives: [undated]

A flag keeps unknown apart from false:
  data: V:int; 1; 0; .
  rule: "flag: {condition: V > 0, false_value: N, missing: null}"
  says: |-
    "Y" if V > 0. "N" if that is false. Missing if it is unknown for lack of a value.
  gives: [Y, N, null]

A branch treats unknown as false:
  data: V:int; 1; 0; .
  rule: "case: [{when: V > 0, then: \"'Y'\"}, {otherwise: \"'N'\"}]"
  says: |-
    "Y" if V > 0. Otherwise "N".
  gives: [Y, N, N]

No record is not a missing value:
  data: S; a; b
  inputs: {DM: "S*,SEX; a,."}
  rule: "source: {variable: DM.SEX, absent: U}"
  says: |-
    DM.SEX of the DM record with the same S, or "U" if there is no such record.
  gives: [null, U]

An unlisted value stops the run:
  data: A; M; .
  rule: "mapping: {source: A, dict: {M: Male}}"
  says: |-
    A, recoded: "M" → "Male".
    Stops the run: A value, other than missing, that the recode does not list.
  gives: [Male, null]
  stops: {m: unmapped_value}

Text with no match stops the run:
  data: A; V1
  rule: "str_extract: {source: A, pattern: '\\d'}"
  says: |-
    The first match in A of the regular expression "\d".
    Stops the run: Text with no match for the regular expression.
  gives: ["1"]
  stops: {V: unmatched_pattern}

A missing placeholder stops the run:
  data: A; a
  rule: "str_template: 'S-{A}'"
  says: |-
    "S-" followed by A.
    Stops the run: A missing part of a concatenation.
  gives: [S-a]
  stops: {".": missing_input}

Counting both days is not always plus one:
  data: A:date,B:date; 2025-01-01,2025-01-09; 2025-01-01,2025-01-01; 2025-01-09,2025-01-01
  rule: "diff: {start: A, end: B, type: date, unit: day, closed: both}"
  type: int
  says: |-
    The days from A to B, counting both.
  gives: [9, 1, -9]

Years are anniversaries:
  data: A:date,B:date; 2024-02-29,2025-02-28; 2025-01-01,2026-01-01; 2023-03-01,2024-02-29
  rule: "diff: {start: A, end: B, type: date, unit: year}"
  type: int
  says: |-
    The completed years from A to B.
  gives: [1, 1, 0]

A limit moves only an imputed date in the same period:
  data: A,L:date; 2025-03,2025-03-20; 2025-02,2025-03-20; 2025-03-01,2025-03-20; 2025,2025-03-20
  rule: "impute: {source: A, type: date, day: 15, not_before: L}"
  type: date
  says: |-
    A as a date, completed with day 15 if only the day is absent. Then use L instead if it is later than that and is in the collected month. A complete date is never moved.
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
    Copy A.
    Stops the run: A value that cannot be converted exactly to an integer.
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
    If OK = "Y": the position, from 1, among the records by ID. Otherwise missing.
  gives: [null, 2]

A group's condition is tested after its summary:
  data: S,V:int; a,1; a,5; b,4
  spec: |
    keys: [S]
    columns: [{name: S, type: str}]
    rows: [{id: total, group_by: [IN.S], filter: X > 4, derivations: {S: IN.S, X: {aggregate: SUM(IN.V)}}}]
  type: int
  says: |-
    The sum of IN.V over the IN records of this record's group.
    Template total: One for each group of IN records with the same S. Include when: X > 4.
  gives: [6]

An unquoted date is a subtraction:
  data: A; a
  rule: 2025-01-01
  type: int
  says: |-
    2025 - 1 - 1.
  gives: [2023]

Inside a summary, each record has its own place:
  data: S,V:int; a,5; a,9; b,7
  spec: |
    columns:
      - {name: RN, type: int, derivation: {row_number: {window: {group_by: [S], order_by: [ID]}}}}
    output: {columns: [ID, S, V, X]}
  rule: "aggregate: {expr: MAX(V - ID), group_by: [S], filter: RN = 1}"
  type: int
  says: |-
    The largest (V - ID) among the OUT records with the same S (missing matches missing) where A holds.
    Where:
    • A, for each record: This is the first record by ID, within each S.
  gives: [4, 4, 4]

Inside a summary, each record has its own matches:
  data: S,ARM; a,x; b,x; c,x
  inputs: {EX: "S*,V:int; a,1; a,2; c,3"}
  spec: |
    columns: [{name: N, type: int, derivation: {aggregate: COUNT(EX.*)}}]
    output: {columns: [ID, S, ARM, X]}
  rule: "aggregate: {expr: SUM(N), group_by: [ARM], filter: N > 0}"
  type: int
  says: |-
    The sum of A over the OUT records with the same ARM (missing matches missing) where B holds.
    Where:
    • A, for each record: The number of EX records with the same S. Missing, not 0, if there are none.
    • B, for each record: There is any EX record with the same S.
  gives: [3, 3, 3]
