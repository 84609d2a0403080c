# Windows and summaries

Numbering records:
  data: S,V:int; a,1; a,.; a,2; a,2; .,5
  rule: "row_number: {window: {group_by: [S], order_by: [{variable: V, direction: desc}]}}"
  type: int
  show: ["Convention: Sorting", "Convention: Groups"]
  says: |-
    The position, from 1, among the records by V (highest first), within each S.
    Convention: Sorting: Sorts put the lowest or earliest first, unless marked otherwise. Missing counts as the lowest value. Ties keep their existing order (as in the input, or as built), in either direction; so do records with no stated order.
    Convention: Groups: When records are grouped, missing is a value like any other. A field of a record that is built from a group has the value that the group's records share.
  gives: [3, 4, 1, 2, 1]

Ranks with gaps:
  data: V:int; 1; 1; 2; .
  rule: "rank: {window: {order_by: [{variable: V, nulls: last}]}}"
  type: int
  says: |-
    The rank, from 1, among the records by V. Tied records share a rank, and the following ranks are skipped (1, 1, 3).
  gives: [1, 1, 3, 4]

Ranks without gaps:
  data: V:int; 2; 2; 1; .
  rule: "rank: {method: dense, window: {order_by: [{variable: V, direction: desc, nulls: first}]}}"
  type: int
  says: |-
    The rank, from 1, among the records by V (highest first, missing first). Tied records share a rank, and no rank is skipped (1, 1, 2).
  gives: [2, 2, 3, 1]

The previous record's value:
  data: V,OK; a,Y; b,N; .,Y; d,Y
  rule: "row_value: {source: V, offset: -1, window: {order_by: [ID], filter: OK = 'Y'}}"
  says: |-
    V of the previous record by ID, among those where OK = "Y".
  gives: [null, null, a, null]

Carrying forward:
  data: V; .; a; .; b
  rule: "locf: {source: V, window: {order_by: [ID]}}"
  says: |-
    The last non-missing V among the records up to and including this one by ID.
  gives: [null, a, a, b]

The last earlier value:
  data: V; a; .; b
  rule: "locf: {source: V, include_current: false, window: {order_by: [ID]}}"
  says: |-
    The last non-missing V among the records before this one by ID.
  gives: [null, a, a]

The baseline record:
  data: V:int,D:date,R:date; 1,2025-01-01,2025-01-03; .,2025-01-02,2025-01-03; 3,2025-01-03,2025-01-03
  rule: "baseline_flag: {source: V, date: D, reference: R, inclusive: false, window: {group_by: [R]}}"
  says: |-
    "Y" on the last record by D within each R. Only a record where V is not missing and D < R counts. Otherwise missing.
    Stops the run: A tie for the last record, in a group where the rule applies to some record.
  gives: [Y, null, null]
  stops: {"4,2025-01-01,2025-01-03": ambiguous_baseline}

A summary over this dataset's records:
  data: S,V:int; a,1; a,5; a,9; b,1
  rule: "aggregate: {expr: MEAN(V), group_by: [S], filter: V > 1}"
  type: float
  says: |-
    The mean of V over the OUT records with the same S (missing matches missing) where V > 1.
  gives: [7, 7, 7, null]

A summary over an input:
  data: S; a; b; c
  inputs: {EX: "S*,V:int; a,1; a,4; a,.; b,."}
  rule: "aggregate: MAX(EX.V) - MIN(EX.V) + SUM(EX.V)"
  type: int
  show: ["Convention: Summaries"]
  says: |-
    A - B + C.
    Where:
    • A: The largest EX.V among the EX records with the same S.
    • B: The smallest EX.V among the EX records with the same S.
    • C: The sum of EX.V over the EX records with the same S.
    Convention: Summaries: A summary skips missing values, and is missing when no value is left. The exception is a count of values, which is 0 when there are records but all their values are missing.
  gives: [8, null, null]

Counting different values in a range:
  data: S,DAY:int; a,5; a,0
  inputs: {EX: "SUBJ,V,FROM:int; a,x,1; a,x,5; a,y,6"}
  rule: "aggregate: {expr: COUNT(EX.V), distinct: true, key: {SUBJ: S}, between: {value: DAY, lower: FROM}}"
  type: int
  says: |-
    The number of different non-missing values of EX.V among the EX records where EX.SUBJ = S and EX.FROM ≤ DAY. Missing, not 0, if there are no such records.
  gives: [1, null]

Quartiles:
  data: S; a
  inputs: {LB: "S*,V:int; a,2; a,4; a,5; a,7; a,9; a,10"}
  rule: "aggregate: (Q3(LB.V) - Q1(LB.V)) * MEDIAN(LB.V)"
  type: float
  says: |-
    (A - B) × C.
    Where:
    • A: The third quartile of LB.V among the LB records with the same S.
    • B: The first quartile of LB.V among the LB records with the same S.
    • C: The median of LB.V among the LB records with the same S.
  gives: [25.5]

A quantile:
  data: S; a
  inputs: {LB: "S*,V:int; a,0; a,10"}
  rule: "aggregate: {expr: QUANTILE(LB.V), quantile: 0.9}"
  type: float
  says: |-
    The p = 0.9 quantile of LB.V among the LB records with the same S.
  gives: [9]

Spread:
  data: S; a; b
  inputs: {LB: "S*,V:int; a,1; a,3; a,5; b,1"}
  rule: "aggregate: VARIANCE(LB.V) + STDDEV(LB.V)"
  type: float
  says: |-
    A + B.
    Where:
    • A: The sample variance (divisor n - 1) of LB.V among the LB records with the same S. A single value gives missing.
    • B: The sample standard deviation (divisor n - 1) of LB.V among the LB records with the same S. A single value gives missing.
  gives: [6, null]

The geometric mean:
  data: S; a
  inputs: {LB: "S*,V:int; a,1; a,1; b,0"}
  rule: "aggregate: GEOMEAN(LB.V)"
  type: float
  says: |-
    The geometric mean of LB.V among the LB records with the same S.
    Stops the run: The logarithm or geometric mean of zero or less.
  gives: [1]
  stops: {b: ln_of_nonpositive}

The only record:
  data: S; a
  inputs: {LB: "S*,V; a,x; b,x; b,."}
  rule: "aggregate: ONLY(LB.V)"
  says: |-
    The sole LB.V among the LB records with the same S.
    Stops the run: More than one record where a rule takes the sole value, or copies from a group.
  gives: [x]
  stops: {b: aggregate_multiple_records}

Joining values:
  data: S; a
  inputs: {CM: "S*,V,N:int; a,x,3; a,y,1; a,.,2; a,y,4"}
  rule: "aggregate: {expr: STR_JOIN(CM.V), separator: ', ', order_by: [CM.N], distinct: true}"
  says: |-
    The non-missing values of CM.V among the CM records with the same S. Join them as text, sorted by CM.N, with ", " between them, leaving out a value that has already been written.
  gives: ["y, x"]

A summary of calculated values:
  data: S,UNIT; a,g
  inputs: {EX: "S*,UNIT,V; a,g,1; a,mg,2; a,g,none", UNITS: "UNIT,F:int; g,1000; mg,1"}
  spec: "intermediates: [{id: U, dataset: UNITS, key: [UNIT], order_by: [UNITS.F], keep: first}]"
  rule: |
    aggregate:
      expr: SUM(N * F)
      filter: EX.V <> 'none'
      derivations:
        N: {type: int, derivation: EX.V}
        F: {type: int, derivation: U.F}
  type: int
  says: |-
    The sum of (EX.V as an integer) × A over the EX records with the same S where V ≠ "none".
    Where:
    • A: UNITS.F of the first UNITS record by F, among those with the same UNIT.
  gives: [3000]

A summary whose input only its filter names:
  data: S; a
  inputs: {EX: "S*,V:int; a,1; a,2; a,0; b,1"}
  rule: "aggregate: {expr: SUM(ONE), filter: EX.V > 0, derivations: {ONE: {type: int, derivation: 1}}}"
  type: int
  says: |-
    The sum of 1 over the EX records with the same S where V > 0.
  gives: [2]
