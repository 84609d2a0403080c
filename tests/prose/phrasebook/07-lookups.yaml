# Joins and lookups

A join:
  data: S; a; c; .
  inputs: {DM: "S*,SEX; a,F; b,M; b,M; .,U"}
  rule: DM.SEX
  show: ["Convention: Other records", "Convention: Matching"]
  says: |-
    Copy DM.SEX from the DM record with the same S.
    Convention: Joins: Unless a rule says otherwise, a join with no matching record gives missing, and one with several stops the run, even if they are identical. A join in a branch or an alternative that is not reached is not made.
    Convention: Matching: Records match when the stated values are equal. A missing value matches nothing, not even another missing value.
  gives: [F, null, null]
  stops: {b: multiple_matches}

A join inside a condition, which must match:
  data: S; a
  inputs: {DM: "S*,SEX; a,F"}
  spec: "input: {DM: {require_match: true}}"
  rule: "flag: DM.SEX = 'F'"
  show: [Input DM]
  says: |-
    "Y" if DM.SEX = "F". Otherwise missing. DM.SEX comes from the DM record with the same S. Finding no such record stops the run.
    Input DM: DM.csv. Join key: S. A join that finds no record stops the run, unless the rule says what to use.
  gives: [Y]
  stops: {b: unmatched_key}

A join that filters and chooses:
  data: S; a; b
  inputs: {EX: "S*,N:int,V; a,1,x; a,2,y; a,2,.; a,9,z; b,1,x; b,1,y"}
  rule: "source: {variable: EX.V, filter: EX.N < 9, order_by: [EX.N], keep: last, require_match: true}"
  says: |-
    Copy EX.V from the EX record with the same S where EX.N < 9. Of several, take the last when sorted by EX.N. Finding no such record stops the run.
  gives: [null, y]
  stops: {c: unmatched_key}

A join on a range:
  data: S,DAY:int; a,7; a,9; a,.
  inputs: {SE: "S*,FROM:int,TO:int,EPOCH; a,1,7,first; a,8,.,second"}
  rule: "source: {variable: SE.EPOCH, between: {value: DAY, lower: FROM, upper: TO}}"
  says: |-
    Copy SE.EPOCH from the SE record with the same S where SE.FROM ≤ DAY and SE.TO ≥ DAY.
  gives: [first, null, null]

A substitute that is itself recoded:
  data: S; a; b
  inputs: {DM: "S*,SEX; a,F"}
  rule: "mapping: {source: {variable: DM.SEX, absent: U}, dict: {F: 1, U: 9}}"
  type: int
  says: |-
    First read DM.SEX from the DM record with the same S. If there is no such record, use "U". Go on with that value. Recode DM.SEX: "F" → 1; "U" → 9. Any other value stops the run. Missing stays missing.
  gives: [1, 9]

A substitute that has no effect:
  data: S; a; b
  inputs: {DM: "S,SEX; a,F"}
  spec: "intermediates: [{id: L, dataset: DM, key: [S]}]"
  rule: "source: {variable: L.SEX, absent: U}"
  says: |-
    Copy L.SEX.
    Lookup L
    Dataset: DM
    Match: The same S as this record.
    Filter: No filter.
    Record kept: The only one. Finding several stops the run, even if they are identical.
    If there is none: Every field read through the lookup is missing.
  gives: [F, null]

A lookup with its own substitute:
  data: S; a; b; c
  inputs: {DM: "S,AGE:int; a,40; b,."}
  spec: "intermediates: [{id: L, dataset: DM, key: [S], columns: [AGE], absent: 0}]"
  rule: L.AGE + 1
  type: int
  says: |-
    L.AGE + 1.
    Lookup L
    Dataset: DM. Only AGE may be read.
    Match: The same S as this record.
    Filter: No filter.
    Record kept: The only one. Finding several stops the run, even if they are identical.
    If there is none: Every field read through the lookup is 0.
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
    L.V, if DAY > 0. Otherwise missing.
    Lookup L
    Dataset: SV
    Match: All of these hold:
    • SV.SUBJ equals this value:
        • S in upper case. Only the letters A to Z change.
    • SV.FROM ≤ DAY
    • SV.TO ≥ DAY
    Filter: No filter.
    Record kept: The only one. Finding several stops the run, even if they are identical.
    If there is none: That stops the run.
    Convention: Lookups: A lookup finds at most one record for each record of this dataset, and every field read through it comes from that one record, even where the field is missing. It is made only when a rule needs it.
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
    Copy L.PLACE from the LB record that lookup L finds.
    Lookup L
    Dataset: LB
    Match: The same S as this record.
    Added fields: For each record, before the filter:
    • LB.N: LB.C as an integer. Text that is not a whole number gives 0.
    • LB.PLACE: Number the records 1, 2, 3, … in a single group, sorted by LB.N (descending). This covers all LB records, before the filter.
    Outside this lookup they carry its name, as in L.N.
    Filter: LB.N < this record's IN.LIMIT.
    Record kept: The last when sorted by LB.N.
    If there is none: Every field read through the lookup is missing.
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
    Copy L.TERM from the AE record that lookup L finds.
    Lookup CODED
    Dataset: TERMS
    Match: The same CODE as the AE record of lookup L.
    Filter: No filter.
    Record kept: The only one. Finding several stops the run, even if they are identical.
    If there is none: Every field read through the lookup is missing.
    Lookup L
    Dataset: AE
    Match: The same S as this record.
    Added fields: For each record, before the filter:
    • AE.TERM: Copy CODED.TERM from the TERMS record that lookup CODED finds for this AE record.
    Outside this lookup they carry its name, as in L.TERM.
    Filter: No filter.
    Record kept: The only one. Finding several stops the run, even if they are identical.
    If there is none: Every field read through the lookup is missing.
  gives: [the event's]

The nearest record in days:
  data: S,T:date; a,2025-01-10; a,.
  inputs: {VS: "S,D:date,V; a,.,undated; a,2025-01-11,later; a,2025-01-09,earlier; a,2025-01-02,far"}
  spec: "intermediates: [{id: L, dataset: VS, key: [S], nearest: {source: D, to: T, unit: day}}]"
  rule: L.V
  says: |-
    Copy L.V from the VS record that lookup L finds.
    Lookup L
    Dataset: VS
    Match: The same S as this record.
    Filter: No filter.
    Record kept: The one whose VS.D is nearest, in days before or after, to T. Ties go to the earlier VS.D, then to the record stored first. A record with VS.D missing is never kept. Nothing is nearest to a missing value.
    If there is none: Every field read through the lookup is missing.
  gives: [earlier, null]

The nearest record in weeks:
  data: S,T:date; a,2025-01-10; a,.
  inputs: {VS: "S,D:date,V; a,.,undated; a,2025-01-10,later; a,2025-01-06,earlier; a,2025-01-03,far"}
  spec: "intermediates: [{id: L, dataset: VS, key: [S], nearest: {source: D, to: T, unit: week}}]"
  rule: L.V
  says: |-
    Copy L.V from the VS record that lookup L finds.
    Lookup L
    Dataset: VS
    Match: The same S as this record.
    Filter: No filter.
    Record kept: The one whose VS.D is nearest, in whole weeks before or after, to T. Days are divided by 7 and cut towards zero. Ties go to the earlier VS.D, then to the record stored first. A record with VS.D missing is never kept. Nothing is nearest to a missing value.
    If there is none: Every field read through the lookup is missing.
  gives: [earlier, null]

The nearest record in months:
  data: S,T:date; a,2025-01-10; a,.
  inputs: {VS: "S,D:date,V; a,.,undated; a,2025-01-10,later; a,2024-12-11,earlier; a,2024-12-10,far"}
  spec: "intermediates: [{id: L, dataset: VS, key: [S], nearest: {source: D, to: T, unit: month}}]"
  rule: L.V
  says: |-
    Copy L.V from the VS record that lookup L finds.
    Lookup L
    Dataset: VS
    Match: The same S as this record.
    Filter: No filter.
    Record kept: The one whose VS.D is nearest, in completed months before or after, to T. A month is complete on reaching the same day of the month, or the month's last day if it has no such day (31 January to 28 February 2025 is 1). If the end is before the start, count from the end to the start and negate. Ties go to the earlier VS.D, then to the record stored first. A record with VS.D missing is never kept. Nothing is nearest to a missing value.
    If there is none: Every field read through the lookup is missing.
  gives: [earlier, null]

The nearest record in years:
  data: S,T:date; a,2025-01-10; a,.
  inputs: {VS: "S,D:date,V; a,.,undated; a,2025-01-10,later; a,2024-01-11,earlier; a,2024-01-10,far"}
  spec: "intermediates: [{id: L, dataset: VS, key: [S], nearest: {source: D, to: T, unit: year}}]"
  rule: L.V
  says: |-
    Copy L.V from the VS record that lookup L finds.
    Lookup L
    Dataset: VS
    Match: The same S as this record.
    Filter: No filter.
    Record kept: The one whose VS.D is nearest, in completed years before or after, to T. A year is complete on reaching the same day of the same month, or the month's last day if it has no such day (29 February 2024 to 28 February 2025 is 1). If the end is before the start, count from the end to the start and negate. Ties go to the earlier VS.D, then to the record stored first. A record with VS.D missing is never kept. Nothing is nearest to a missing value.
    If there is none: Every field read through the lookup is missing.
  gives: [earlier, null]

The nearest record in elapsed seconds:
  data: S; a
  inputs: {VS: "S,D:datetime,V; a,2025-01-10T07:59:58,earlier; a,2025-01-10T08:00:01,later"}
  spec: "intermediates: [{id: L, dataset: VS, key: [S], nearest: {source: D, to: DATETIME '2025-01-10T08:00', unit: second}}]"
  rule: L.V
  says: |-
    Copy L.V from the VS record that lookup L finds.
    Lookup L
    Dataset: VS
    Match: The same S as this record.
    Filter: No filter.
    Record kept: The one whose VS.D is nearest, in seconds (not rounded) before or after, to the datetime 2025-01-10T08:00. Ties go to the earlier VS.D, then to the record stored first. A record with VS.D missing is never kept. Nothing is nearest to a missing value.
    If there is none: Every field read through the lookup is missing.
  gives: [later]

The nearest record in elapsed minutes:
  data: S; a
  inputs: {VS: "S,D:datetime,V; a,2025-01-10T07:59:58,earlier; a,2025-01-10T08:00:01,later"}
  spec: "intermediates: [{id: L, dataset: VS, key: [S], nearest: {source: D, to: DATETIME '2025-01-10T08:00', unit: minute}}]"
  rule: L.V
  says: |-
    Copy L.V from the VS record that lookup L finds.
    Lookup L
    Dataset: VS
    Match: The same S as this record.
    Filter: No filter.
    Record kept: The one whose VS.D is nearest, in minutes (not rounded) before or after, to the datetime 2025-01-10T08:00. Ties go to the earlier VS.D, then to the record stored first. A record with VS.D missing is never kept. Nothing is nearest to a missing value.
    If there is none: Every field read through the lookup is missing.
  gives: [later]

The nearest record in elapsed hours:
  data: S; a
  inputs: {VS: "S,D:datetime,V; a,2025-01-10T07:59:58,earlier; a,2025-01-10T08:00:01,later"}
  spec: "intermediates: [{id: L, dataset: VS, key: [S], nearest: {source: D, to: DATETIME '2025-01-10T08:00', unit: hour}}]"
  rule: L.V
  says: |-
    Copy L.V from the VS record that lookup L finds.
    Lookup L
    Dataset: VS
    Match: The same S as this record.
    Filter: No filter.
    Record kept: The one whose VS.D is nearest, in hours (not rounded) before or after, to the datetime 2025-01-10T08:00. Ties go to the earlier VS.D, then to the record stored first. A record with VS.D missing is never kept. Nothing is nearest to a missing value.
    If there is none: Every field read through the lookup is missing.
  gives: [later]

The nearest record in elapsed days:
  data: S; a
  inputs: {VS: "S,D:datetime,V; a,2025-01-10T07:59:58,earlier; a,2025-01-10T08:00:01,later"}
  spec: "intermediates: [{id: L, dataset: VS, key: [S], nearest: {source: D, to: DATETIME '2025-01-10T08:00', unit: day}}]"
  rule: L.V
  says: |-
    Copy L.V from the VS record that lookup L finds.
    Lookup L
    Dataset: VS
    Match: The same S as this record.
    Filter: No filter.
    Record kept: The one whose VS.D is nearest, in days of 24 hours (not rounded) before or after, to the datetime 2025-01-10T08:00. Ties go to the earlier VS.D, then to the record stored first. A record with VS.D missing is never kept. Nothing is nearest to a missing value.
    If there is none: Every field read through the lookup is missing.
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
    P.PLACE × 10 + P.RATIO.
    Template pair: One record for each record of lookup P, in its order. Include when: Always.
    Lookup P
    Dataset: Pairs of CM and AE
    Match: AE.S = CM.S.
    Added fields: After any filter, each pair keeps only these fields:
    • P.RATIO: AE.M / CM.N.
    • P.PLACE: Number the records 1, 2, 3, … in a single group, sorted by CM.N. This covers all the pairs that pass the filter.
    Filter: CM.N > 0.
    Record kept: Every pair that passes the filter, in the order of CM, then of AE.
    If there is none: A record of either side with no partner is left out.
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
    By template:
    • one: 0.
    • two: Copy L.N from the OUT record that lookup L finds.
    Template one: One record for each record of IN, in its order. Include when: Always.
    Template two: One record for each record of IN, in its order. Include when: Always.
    Lookup L
    Dataset: This dataset's own records. For X in two: only those of earlier templates.
    Match: The same S as this record.
    Filter: No filter.
    Record kept: The last when sorted by that record's N.
    If there is none: Every field read through the lookup is missing.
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
    Copy DM.ARM from the DM record where DM.S = IN.S.
    Template all: One record for each record of IN, in its order. Include when: Always.
    Lookup L
    Dataset: This dataset's own records. For Y: all, the current one included.
    Match: The same ID as this record.
    Filter: No filter.
    Record kept: The only one. Finding several stops the run, even if they are identical.
    If there is none: Every field read through the lookup is missing.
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
    Copy DM.ARM from the DM record with the same S.
    Template all: One record for each record of IN, in its order. Include when: Always.
    Lookup L
    Dataset: This dataset's own records. For Y: all, the current one included.
    Match: The same ID as this record and that record's S ≤ X.
    Filter: No filter.
    Record kept: The only one. Finding several stops the run, even if they are identical.
    If there is none: Every field read through the lookup is missing.
  gives: [by variable]

A join that is not reached:
  data: S,V; a,own
  inputs: {DM: "S*,V; a,x; a,y"}
  rule: "first_available: {sources: [V, DM.V]}"
  says: |-
    The first of these that is not missing: V, DM.V. Missing if all are. DM.V comes from the DM record with the same S.
    Convention: Joins: Unless a rule says otherwise, a join with no matching record gives missing, and one with several stops the run, even if they are identical. A join in a branch or an alternative that is not reached is not made.
  gives: [own]
  stops: {"a,.": multiple_matches}
