# Joins and lookups

A join:
  data: S; a; c; .
  inputs: {DM: "S*,SEX; a,F; b,M; b,M; .,U"}
  rule: DM.SEX
  show: ["Convention: Other records", "Convention: Matching"]
  says: |-
    DM.SEX of the DM record with the same S.
    Stops the run: Several matching DM records, even identical ones.
    Convention: Other records: A rule that names an input's records sees the whole input, including records that this dataset leaves out. It applies “where” before it takes the first or last, and takes that record's value even if missing. With no such record the value is missing.
    Convention: Matching: “With the same X” means equal to this record's variable X, or to its input field X if there is no such variable. A missing value matches nothing, not even another missing value.
  gives: [F, null, null]
  stops: {b: multiple_matches}

A join inside a condition, which must match:
  data: S; a
  inputs: {DM: "S*,SEX; a,F"}
  spec: "input: {DM: {require_match: true}}"
  rule: "flag: DM.SEX = 'F'"
  show: [Input DM]
  says: |-
    "Y" if A = "F". Otherwise missing.
    Where:
    • A: DM.SEX of the DM record with the same S.
    Stops the run: No matching DM record.
    Stops the run: Several matching DM records, even identical ones.
    Input DM: DM.csv. Join key: S.
  gives: [Y]
  stops: {b: unmatched_key}

A join that filters and chooses:
  data: S; a; b
  inputs: {EX: "S*,N:int,V; a,1,x; a,2,y; a,2,.; a,9,z; b,1,x; b,1,y"}
  rule: "source: {variable: EX.V, filter: EX.N < 9, order_by: [EX.N], keep: last, require_match: true}"
  says: |-
    EX.V of the last EX record by N, among those with the same S where N < 9.
    Stops the run: No matching EX record.
  gives: [null, y]
  stops: {c: unmatched_key}

A join on a range:
  data: S,DAY:int; a,7; a,9; a,.
  inputs: {SE: "S*,FROM:int,TO:int,EPOCH; a,1,7,first; a,8,.,second"}
  rule: "source: {variable: SE.EPOCH, between: {value: DAY, lower: FROM, upper: TO}}"
  says: |-
    SE.EPOCH of the SE record with the same S where SE.FROM ≤ DAY and SE.TO ≥ DAY.
  gives: [first, null, null]

A substitute that is itself recoded:
  data: S; a; b
  inputs: {DM: "S*,SEX; a,F"}
  rule: "mapping: {source: {variable: DM.SEX, absent: U}, dict: {F: 1, U: 9}}"
  type: int
  says: |-
    A, recoded: "F" → 1; "U" → 9.
    Where:
    • A: DM.SEX of the DM record with the same S, or "U" if there is no such record.
  gives: [1, 9]

A substitute that has no effect:
  data: S; a; b
  inputs: {DM: "S,SEX; a,F"}
  spec: "intermediates: [{id: L, dataset: DM, key: [S]}]"
  rule: "source: {variable: L.SEX, absent: U}"
  says: |-
    DM.SEX of the DM record with the same S.
  gives: [F, null]

A lookup with its own substitute:
  data: S; a; b; c
  inputs: {DM: "S,AGE:int; a,40; b,."}
  spec: "intermediates: [{id: L, dataset: DM, key: [S], columns: [AGE], absent: 0}]"
  rule: L.AGE + 1
  type: int
  says: |-
    A + 1.
    Where:
    • A: DM.AGE of the DM record with the same S, or 0 if there is no such record.
  gives: [41, null, 1]

A lookup that is made only when needed:
  data: S,DAY:int; a,3; z,0
  inputs: {SV: "SUBJ,FROM:int,TO:int,V; A,1,5,x; A,6,9,y"}
  spec: |
    intermediates:
      - id: L
        dataset: SV
        key: {SUBJ: {str_case: {source: S, to: upper}}}
        between: {value: DAY, lower: FROM, upper: TO}
        require_match: true
  rule: "case: [{when: DAY > 0, then: L.V}]"
  show: [Lookup L]
  says: |-
    If DAY > 0: SV.V of the SV record where SV.SUBJ = A and SV.FROM ≤ DAY and SV.TO ≥ DAY. Otherwise missing.
    Where:
    • A: S in upper case.
    Stops the run: No matching SV record.
    Stops the run: Several matching SV records, even identical ones.
    Lookup L: Dataset: SV
    Match: The SV records where SV.SUBJ = A.
    Where:
    • A: S in upper case.
    Filter: SV.FROM ≤ DAY and SV.TO ≥ DAY.
    Record kept: The only one. Finding several stops the run.
    If there is none: That stops the run.
  gives: [x, null]
  stops: {"z,1": unmatched_key}

A lookup with added fields:
  data: S,LIMIT:int; a,3
  inputs: {LB: "S,C; a,1; a,2; a,x; a,7"}
  spec: |
    intermediates:
      - id: L
        dataset: LB
        key: [S]
        derivations:
          N: {type: int, derivation: C, unconvertible: 0}
          PLACE: {row_number: {window: {order_by: [{variable: N, direction: desc}]}}}
        filter: LB.N < IN.LIMIT
        order_by: [LB.N]
        keep: last
  rule: L.PLACE
  type: int
  says: |-
    Find the last LB record by A, among those with the same S where A < IN.LIMIT. From that record, take the position, from 1, among the LB records by A (highest first).
    Where:
    • A, for each LB record: LB.C as an integer, or 0 if it cannot be converted.
  gives: [2]

A lookup that another lookup reads:
  data: S,CODE; a,h
  inputs: {AE: "S,CODE; a,g", TERMS: "CODE,TERM; g,the event's; h,this record's"}
  spec: |
    intermediates:
      - {id: CODED, dataset: TERMS, key: [CODE]}
      - {id: L, dataset: AE, key: [S], derivations: {TERM: CODED.TERM}}
  rule: L.TERM
  says: |-
    A of the AE record with the same S.
    Where:
    • A, for each AE record: TERMS.TERM of the TERMS record with the same CODE as that AE record.
  gives: [the event's]

The nearest record in days:
  data: S,T:date; a,2025-01-10; a,.
  inputs: {VS: "S,D:date,V; a,.,undated; a,2025-01-11,later; a,2025-01-09,earlier; a,2025-01-02,far"}
  spec: "intermediates: [{id: L, dataset: VS, key: [S], nearest: {source: D, to: T, unit: day}}]"
  rule: L.V
  says: |-
    VS.V of the nearest VS record with the same S. The nearest has the fewest days between VS.D and T. Ties go to the earlier VS.D, then to the record stored first. If either is missing, the record is not taken.
  gives: [earlier, null]

The nearest record in weeks:
  data: S,T:date; a,2025-01-10; a,.
  inputs: {VS: "S,D:date,V; a,.,undated; a,2025-01-10,later; a,2025-01-06,earlier; a,2025-01-03,far"}
  spec: "intermediates: [{id: L, dataset: VS, key: [S], nearest: {source: D, to: T, unit: week}}]"
  rule: L.V
  says: |-
    VS.V of the nearest VS record with the same S. The nearest has the fewest whole weeks (cut towards zero) between VS.D and T. Ties go to the earlier VS.D, then to the record stored first. If either is missing, the record is not taken.
  gives: [earlier, null]

The nearest record in months:
  data: S,T:date; a,2025-01-10; a,.
  inputs: {VS: "S,D:date,V; a,.,undated; a,2025-01-10,later; a,2024-12-11,earlier; a,2024-12-10,far"}
  spec: "intermediates: [{id: L, dataset: VS, key: [S], nearest: {source: D, to: T, unit: month}}]"
  rule: L.V
  says: |-
    VS.V of the nearest VS record with the same S. The nearest has the fewest completed months between VS.D and T. Ties go to the earlier VS.D, then to the record stored first. If either is missing, the record is not taken.
  gives: [earlier, null]

The nearest record in years:
  data: S,T:date; a,2025-01-10; a,.
  inputs: {VS: "S,D:date,V; a,.,undated; a,2025-01-10,later; a,2024-01-11,earlier; a,2024-01-10,far"}
  spec: "intermediates: [{id: L, dataset: VS, key: [S], nearest: {source: D, to: T, unit: year}}]"
  rule: L.V
  says: |-
    VS.V of the nearest VS record with the same S. The nearest has the fewest completed years between VS.D and T. Ties go to the earlier VS.D, then to the record stored first. If either is missing, the record is not taken.
  gives: [earlier, null]

The nearest record in elapsed seconds:
  data: S; a
  inputs: {VS: "S,D:datetime,V; a,2025-01-10T07:59:58,earlier; a,2025-01-10T08:00:01,later"}
  spec: "intermediates: [{id: L, dataset: VS, key: [S], nearest: {source: D, to: DATETIME '2025-01-10T08:00', unit: second}}]"
  rule: L.V
  says: |-
    VS.V of the nearest VS record with the same S. The nearest has the fewest seconds between VS.D and the datetime 2025-01-10T08:00. Ties go to the earlier VS.D, then to the record stored first. If either is missing, the record is not taken.
  gives: [later]

The nearest record in elapsed minutes:
  data: S; a
  inputs: {VS: "S,D:datetime,V; a,2025-01-10T07:59:58,earlier; a,2025-01-10T08:00:01,later"}
  spec: "intermediates: [{id: L, dataset: VS, key: [S], nearest: {source: D, to: DATETIME '2025-01-10T08:00', unit: minute}}]"
  rule: L.V
  says: |-
    VS.V of the nearest VS record with the same S. The nearest has the fewest minutes (not rounded) between VS.D and the datetime 2025-01-10T08:00. Ties go to the earlier VS.D, then to the record stored first. If either is missing, the record is not taken.
  gives: [later]

The nearest record in elapsed hours:
  data: S; a
  inputs: {VS: "S,D:datetime,V; a,2025-01-10T07:59:58,earlier; a,2025-01-10T08:00:01,later"}
  spec: "intermediates: [{id: L, dataset: VS, key: [S], nearest: {source: D, to: DATETIME '2025-01-10T08:00', unit: hour}}]"
  rule: L.V
  says: |-
    VS.V of the nearest VS record with the same S. The nearest has the fewest hours (not rounded) between VS.D and the datetime 2025-01-10T08:00. Ties go to the earlier VS.D, then to the record stored first. If either is missing, the record is not taken.
  gives: [later]

The nearest record in elapsed days:
  data: S; a
  inputs: {VS: "S,D:datetime,V; a,2025-01-10T07:59:58,earlier; a,2025-01-10T08:00:01,later"}
  spec: "intermediates: [{id: L, dataset: VS, key: [S], nearest: {source: D, to: DATETIME '2025-01-10T08:00', unit: day}}]"
  rule: L.V
  says: |-
    VS.V of the nearest VS record with the same S. The nearest has the fewest days of 24 hours (not rounded) between VS.D and the datetime 2025-01-10T08:00. Ties go to the earlier VS.D, then to the record stored first. If either is missing, the record is not taken.
  gives: [later]

Pairs of records:
  inputs: {CM: "S,N:int; a,0; a,2; a,4; b,1", AE: "S,M:int; a,8"}
  spec: |
    keys: [X]
    intermediates:
      - id: P
        dataset: CM
        inner_join: AE
        key: [S]
        filter: CM.N > 0
        derivations:
          RATIO: AE.M / CM.N
          PLACE: {row_number: {window: {order_by: [CM.N]}}}
    rows: [{id: pair, dataset: P, derivations: {X: P.PLACE * 10 + P.RATIO}}]
  type: float
  says: |-
    A × 10 + AE.M / CM.N.
    Where:
    • A: The position, from 1, among the CM and AE record pairs by CM.N.
    Template pair: One for each CM and AE record pair where AE.S = CM.S and CM.N > 0. Include when: Always.
  gives: [14, 22]

A lookup in this dataset's own records:
  data: S; a
  spec: |
    keys: [N]
    columns: [{name: N, type: int}, {name: S, type: str, derivation: IN.S}]
    intermediates: [{id: L, dataset: SELF, key: [S], order_by: [SELF.N], keep: last}]
    rows:
      - {id: one, derivations: {N: 1, X: 0}}
      - {id: two, derivations: {N: 2, X: L.N}}
  type: int
  says: |-
    • one records: 0.
    • two records: N of the last OUT record built by earlier templates by N, among those with the same S.
    Template one: One for each IN record. Include when: Always.
    Template two: One for each IN record. Include when: Always.
  gives: [0, 1]

A variable that such a lookup reads is derived in its template:
  data: S; b
  inputs: {DM: "S*,ARM; a,by variable; b,by field"}
  spec: |
    columns:
      - {name: S, type: str, derivation: "'a'"}
      - {name: X, type: str, derivation: DM.ARM}
      - {name: Y, type: str, derivation: L.X}
    intermediates: [{id: L, dataset: SELF, key: [ID]}]
    rows: [{id: all, dataset: IN}]
  says: |-
    DM.ARM of the DM record where DM.S = IN.S.
    Template all: One for each IN record. Include when: Always.
  gives: [by field]

A variable that such a lookup only matches against is derived afterwards:
  data: S; b
  inputs: {DM: "S*,ARM; a,by variable; b,by field"}
  spec: |
    columns:
      - {name: S, type: str, derivation: "'a'"}
      - {name: X, type: str, derivation: DM.ARM}
      - {name: Y, type: int, derivation: L.ID}
    intermediates: [{id: L, dataset: SELF, key: [ID], between: {value: X, lower: S}}]
    rows: [{id: all, dataset: IN}]
  says: |-
    DM.ARM of the DM record with the same S.
    Template all: One for each IN record. Include when: Always.
  gives: [by variable]

A join that is not reached:
  data: S,V; a,own
  inputs: {DM: "S*,V; a,x; a,y"}
  rule: "first_available: {sources: [V, DM.V]}"
  says: |-
    The first non-missing of V and A.
    Where:
    • A: DM.V of the DM record with the same S.
    Stops the run: Several matching DM records, even identical ones.
  gives: [own]
  stops: {"a,.": multiple_matches}
