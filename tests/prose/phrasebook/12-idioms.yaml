# Idioms

Rounding by FLOOR:
  data: V:float; 0.25; -0.25; 1.04; .
  rule: FLOOR(V * 10 + 0.5) / 10
  type: float
  show: ["Convention: Halves up"]
  says: |-
    V rounded to 1 decimal, halves up.
    Convention: Halves up: -0.25 rounds to -0.2. For d decimals this is x × 10 ^ d + 0.5, rounded down, and then divided by 10 ^ d, all in double precision.
  gives: [0.3, -0.2, 1.0, null]

NULLIF before a division:
  data: DOSE:int,DAYS:int; 6,4; 6,0; -6,.; .,2
  rule: DOSE / NULLIF(DAYS, 0)
  type: float
  says: |-
    DOSE / DAYS. Missing if DAYS = 0.
  gives: [1.5, null, null, null]

Zero for missing:
  data: V:int; 3; -1; .
  rule: "case: [{when: V IS NULL, then: 0}, {otherwise: V}]"
  type: int
  says: |-
    V, or 0 if missing.
  gives: [3, -1, 0]

A value for missing that only one branch needs:
  data: V:int,OK; 3,Y; .,Y; 3,N; 3,.
  spec: |
    columns: [{name: W, type: int, derivation: {case: [{when: OK = 'Y', then: V}, {otherwise: 9}]}}]
    output: {columns: [ID, V, OK, X]}
  rule: "first_available: {sources: [W], missing: 0}"
  type: int
  says: |-
    If OK = "Y": V, or 0 if missing. Otherwise 9.
  gives: [3, 0, 9, 9]

The first record, by a row number:
  data: S,D:int,TE; a,2,Y; a,1,N; a,2,Y; b,.,Y; b,1,Y
  spec: |
    columns:
      - name: RN
        type: int
        derivation: {row_number: {window: {group_by: [S], order_by: [D], filter: TE = 'Y'}}}
    output: {columns: [ID, S, D, TE, X]}
  rule: "flag: RN = 1"
  says: |-
    "Y" on the first record by D, within each S, among those where TE = "Y". Otherwise missing.
  gives: [Y, null, null, Y, null]

Has a record, by a count:
  data: S; a; b; c; .
  inputs: {AE: "S*,SER; a,Y; a,Y; b,N; .,Y"}
  spec: |
    columns: [{name: N, type: int, derivation: {aggregate: {expr: COUNT(AE.*), filter: AE.SER = 'Y'}}}]
    output: {columns: [ID, S, X]}
  rule: "flag: {condition: N > 0, false_value: N, missing: N}"
  says: |-
    "Y" if there is any AE record with the same S where SER = "Y". Otherwise "N".
  gives: [Y, N, N, N]

Has a record, by a lookup's constant:
  data: S; a; b; .
  inputs: {EX: "S,V:int; a,1; a,1; .,2"}
  spec: |
    intermediates:
      - {id: L, dataset: EX, key: [S], order_by: [EX.V], keep: first, derivations: {HIT: "'Y'"}}
  rule: L.HIT
  says: |-
    "Y" if there is any EX record with the same S. Otherwise missing.
  gives: [Y, null, null]

A ladder that is a recode:
  data: C; M; F; U; m; .
  rule: |
    case:
      - {when: C = 'M', then: 1}
      - {when: C = 'F', then: 2.0}
      - {when: C = 'U' OR C = 'M', then: 3}
      - {otherwise: 9}
  type: float
  says: |-
    C, recoded: "M" → 1; "F" → 2; "U" → 3; anything else, or missing, → 9.
  gives: [1, 2, 3, 9, 9]

A ladder that is bands:
  data: AGE:int; -1; 64; 65; 80; 81; .
  rule: |
    case:
      - {when: AGE < 65, then: 1}
      - {when: AGE <= 80, then: 2}
      - {otherwise: 3}
  type: int
  says: |-
    • If AGE < 65: 1.
    • If 65 ≤ AGE ≤ 80: 2.
    • If AGE > 80, or missing: 3.
  gives: [1, 1, 2, 2, 3, 3]

A study day, spelled out:
  data: D:date,R:date; 2025-01-10,2025-01-10; 2025-01-09,2025-01-10; .,2025-01-10
  rule: |
    case:
      - when: D >= R
        then: {diff: {start: R, end: D, type: date, unit: day, closed: both}}
      - otherwise: {diff: {start: R, end: D, type: date, unit: day}}
  type: int
  says: |-
    The study day of D, with R as day 1.
  gives: [1, -1, null]

The sole value of a group:
  data: S,V:int; a,1; b,.
  spec: |
    keys: [S]
    columns: [{name: S, type: str, derivation: IN.S}]
    rows: [{id: each, group_by: [IN.S], derivations: {X: {aggregate: ONLY(IN.V)}}}]
  type: int
  says: |-
    Copy IN.V.
    Template each: One for each group of IN records with the same S. Include when: Always.
    Stops the run: More than one record where a rule takes the sole value, or copies from a group.
  gives: [1, null]
  stops: {"a,1": aggregate_multiple_records}

A baseline spread over all records:
  data: S,V:int,BL; a,5,Y; a,7,.; b,.,Y; b,-2,.; .,4,Y; .,1,.
  spec: |
    columns: [{name: KEPT, type: int, derivation: {case: [{when: BL = 'Y', then: V}]}}]
    output: {columns: [ID, S, V, BL, X]}
  rule: "aggregate: {expr: MAX(KEPT), group_by: [S]}"
  type: int
  says: |-
    The largest V among the OUT records with the same S (missing matches missing) where BL = "Y".
  gives: [5, 5, null, null, 4, 4]

A baseline carried forward:
  data: S,V:int,BL; a,9,.; a,5,Y; a,7,.; b,.,Y; b,-2,.
  spec: |
    columns:
      - {name: KEPT, type: int, derivation: {case: [{when: BL = 'Y', then: V}]}}
      - name: EARLIER
        type: int
        derivation:
          locf: {source: KEPT, include_current: false, window: {group_by: [S], order_by: [ID]}}
    output: {columns: [ID, S, V, BL, X]}
  rule: "first_available: {sources: [KEPT, EARLIER]}"
  type: int
  says: |-
    The last non-missing V from a record where BL = "Y", looking among the records up to and including this one by ID, within each S.
  gives: [null, 5, 5, null, null]

Partial dates, told apart by LIKE:
  data: D; 2025; 2025-03; 2025-03-04; 2025---04; .
  rule: "flag: D LIKE '%-%' AND D NOT LIKE '%-%-%'"
  says: |-
    "Y" if D contains "-" exactly once. Otherwise missing.
  gives: [null, Y, null, null, null]

A date by way of a datetime:
  data: D; 2025-03-04; 2025-03-04T10:30; 2025-03; .
  spec: |
    columns:
      - {name: DTM, type: datetime, derivation: {impute: {source: D, type: datetime, time: first}}}
    output: {columns: [ID, D, X]}
  rule: "to_date: {source: DTM}"
  type: date
  says: |-
    D as a date, if complete.
  gives: ["2025-03-04", "2025-03-04", null, null]

Missing or empty, and between two limits:
  data: T,V:int; a,1; .,2; .,4; .,.
  rule: "flag: (T IS NULL OR T = '') AND V >= 2 AND V <= 3"
  says: |-
    "Y" if T is missing or empty and 2 ≤ V ≤ 3. Otherwise missing.
  gives: [null, Y, null, null]

Between a limit and itself:
  data: A:int,B:int; 1,1; 1,2; .,.
  rule: "flag: {condition: A <= B AND A >= B, false_value: N, missing: U}"
  says: |-
    "Y" if A = B. "N" if that is false. "U" if it is unknown for lack of a value.
  gives: [Y, N, U]

Neither missing nor empty:
  data: T; a; .
  rule: "flag: T IS NOT NULL AND T <> ''"
  says: |-
    "Y" if T is neither missing nor empty. Otherwise missing.
  gives: [Y, null]

A list that another already narrows:
  data: V; W2; W4; UNS; .
  rule: "flag: V IN ('W2', 'W4') AND V NOT IN ('UNS', 'RET')"
  says: |-
    "Y" if V is one of "W2", "W4". Otherwise missing.
  gives: [Y, Y, null, null]

A working flag that is only tested:
  data: V:int; 5; -5; .
  spec: |
    columns: [{name: HIGH, type: str, derivation: {flag: V > 0}}]
    output: {columns: [ID, V, X]}
  rule: "case: [{when: HIGH = 'Y', then: V}, {otherwise: 0}]"
  type: int
  says: |-
    V if V > 0. Otherwise 0.
  gives: [5, 0, 0]

A match in which missing equals missing:
  data: S,R; a,1; a,.; b,.
  inputs: {SV: "S,R,V:int; a,1,10; a,.,20; b,1,30"}
  spec: |
    intermediates:
      - {id: L, dataset: SV, key: [S], filter: SV.R = IN.R OR (SV.R IS NULL AND IN.R IS NULL)}
  rule: L.V
  type: int
  says: |-
    SV.V of the SV record with the same S, and the same R (missing matches missing).
  gives: [10, 20, null]

A sort on a field that the filter fixes:
  data: S; a; b
  inputs: {SV: "S*,N:int,D:int; a,8,2; a,8,1; a,9,0; b,8,."}
  rule: "source: {variable: SV.D, filter: SV.N = 8, order_by: [SV.N, SV.D], keep: first}"
  type: int
  says: |-
    SV.D of the first SV record by D, among those with the same S where N = 8.
  gives: [1, null]

A guard against missing that changes nothing:
  data: A:int,B:int; 3,5; .,1; 1,.
  rule: "case: [{when: A IS NOT NULL AND B IS NOT NULL, then: A - B}]"
  type: int
  says: |-
    A - B.
  gives: [-2, null, null]

A case within a case:
  data: A:int,B:int; 1,1; 1,-1; -1,1; .,1; 1,.
  rule: "case: [{when: A > 0, then: {case: [{when: B > 0, then: A + B}]}}]"
  type: int
  says: |-
    A + B if A > 0 and B > 0. Otherwise missing.
  gives: [2, null, null, null, null]

What a template's constants decide:
  data: V:int; 4; .
  spec: |
    keys: [ID, PARAMCD]
    columns:
      - {name: ID, type: int, derivation: IN.ID}
      - {name: PARAMCD, type: str}
      - {name: STUDY, type: str, derivation: "'S1'"}
      - {name: T, type: str}
      - {name: EXTRA, type: int}
      - {name: NAME, type: str, derivation: {mapping: {source: T, dict: {one: raw, two: raw, three: scaled}}}}
      - name: PLACE
        type: int
        derivation: {row_number: {window: {group_by: [STUDY], order_by: [ID]}}}
    rows:
      - {id: one, derivations: {PARAMCD: "'A'", T: "'one'", EXTRA: 0}}
      - {id: two, derivations: {PARAMCD: "'B'", T: "'two'", EXTRA: 0}}
      - {id: three, derivations: {PARAMCD: "'C'", T: "'three'", EXTRA: "NULL"}}
    output: {columns: [ID, PARAMCD, X]}
  rule: "case: [{when: NAME = 'raw', then: IN.V}, {when: EXTRA > 0, then: EXTRA + 1}, {otherwise: PLACE}]"
  type: int
  says: |-
    • PARAMCD = "A" or "B": IN.V.
    • PARAMCD = "C": the position, from 1, among the records by ID.
    Template one: One for each IN record. Include when: Always.
    Template two: One for each IN record. Include when: Always.
    Template three: One for each IN record. Include when: Always.
  gives: [4, null, 4, null, 3, 6]

A working variable that an output variable equals:
  data: V:int; 4; .
  spec: |
    columns:
      - {name: TWICE, type: int, derivation: V * 2}
      - {name: AVAL, type: int, derivation: TWICE}
    output: {columns: [ID, V, AVAL, X]}
  rule: TWICE - 1
  type: int
  says: |-
    AVAL - 1.
  gives: [7, null]

A value from another record that is always missing:
  data: V:int; 4; .
  spec: |
    columns:
      - {name: NONE, type: int, derivation: "NULL"}
      - {name: LAST, type: int, derivation: {locf: {source: NONE, window: {order_by: [ID]}}}}
    output: {columns: [ID, V, X]}
  rule: "first_available: {sources: [LAST, V]}"
  type: int
  says: |-
    Copy V.
  gives: [4, null]

A lookup that supplies records to another:
  data: S,KIND,V; a,x,1; a,y,2; b,x,3; .,x,4; .,y,5
  spec: |
    keys: [X]
    intermediates:
      - {id: XS, dataset: IN, filter: IN.KIND = 'x', derivations: {N: {type: int, derivation: V}}}
      - {id: YS, dataset: IN, filter: IN.KIND = 'y', derivations: {N: {type: int, derivation: V}}}
      - {id: PAIRS, dataset: XS, inner_join: YS, key: [S], derivations: {SUM: XS.N + YS.N}}
    rows: [{id: pair, dataset: PAIRS, derivations: {X: PAIRS.SUM}}]
  type: int
  says: |-
    XS.N + YS.N.
    Where:
    • XS: The IN records where KIND = "x", each with:
        • N: IN.V as an integer.
    • YS: The IN records where KIND = "y", each with:
        • N: IN.V as an integer.
    Template pair: One for each XS and YS record pair where YS.S = XS.S.
    Where:
    • XS: The IN records where KIND = "x".
    • YS: The IN records where KIND = "y". Include when: Always.
  gives: [3]

The first of several values that a recode knows:
  data: A,B; 1,F; x,F; .,M; x,.
  spec: |
    columns:
      - {name: RA, type: str, derivation: {mapping: {source: A, dict: {"1": M, M: M, F: F}, unmapped: null}}}
      - {name: RB, type: str, derivation: {mapping: {source: B, dict: {"1": M, M: M, F: F}, unmapped: null}}}
    output: {columns: [ID, A, B, X]}
  rule: "first_available: {sources: [RA, RB], missing: U}"
  says: |-
    Try A and B in turn, and recode the first that has one of these values: "1", "M" → "M"; "F" → "F"; none of them → "U".
  gives: [M, F, M, U]

The first record, by a rank:
  data: D:int; 1; 1; 2
  spec: |
    columns: [{name: R, type: int, derivation: {rank: {window: {order_by: [D]}}}}]
    output: {columns: [ID, D, X]}
  rule: "flag: R = 1 AND D > 0"
  says: |-
    "Y" on the first record by D. Records that tie on every sort key all count as first. A first record gets it only if D > 0. Otherwise missing.
  gives: [Y, Y, null]
