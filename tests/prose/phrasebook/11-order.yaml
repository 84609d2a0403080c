# Order of evaluation

A grouped template's window follows its condition:
  data: G:int; 1; 1; 2; 3; 3
  spec: |
    keys: [G]
    columns: [{name: G, type: int, derivation: IN.G}, {name: N, type: int}]
    rows:
      - id: repeated
        group_by: [IN.G]
        filter: N > 1
        derivations: {N: {aggregate: COUNT(IN.*)}, X: {row_number: {window: {order_by: [G]}}}}
  type: int
  says: |-
    The position, from 1, among the records by G.
    Template repeated: One for each group of IN records with the same G. Include when: N > 1.
  gives: [1, 2]

What depends on a window follows the condition too:
  data: V:int; 2; 0; 4
  spec: |
    columns: [{name: N, type: int}]
    rows:
      - id: nonzero
        filter: IN.V <> 0
        derivations: {N: {row_number: {window: {order_by: [ID]}}}, X: N / IN.V}
  type: float
  says: |-
    N / IN.V.
    Template nonzero: One for each IN record. Include when: IN.V ≠ 0.
  gives: [0.5, 0.5]

What a lookup of earlier records reads is derived before the condition:
  data: V:int; 2; -4
  spec: |
    intermediates: [{id: OWN, dataset: SELF, key: [ID]}]
    columns: [{name: V, type: int, derivation: IN.V}, {name: R, type: float, derivation: 1 / V}]
    rows: [{id: positive, filter: IN.V > 0, derivations: {}}]
  rule: OWN.R
  type: float
  says: |-
    R of the OUT record (this one included) with the same ID.
    Template positive: One for each IN record. Include when: IN.V > 0.
    Stops the run: Division by zero, even where another part of a condition already decides it, even on a record that its template's condition then leaves out.
    Stops the run: Several matching OUT records, even identical ones.
  gives: [0.5]
  stops: {"0": division_by_zero}

A check on such a lookup moves a join into the template:
  data: S; a
  inputs: {DM: "S*,AGE:int; a,40; b,70"}
  spec: |
    intermediates: [{id: OWN, dataset: SELF, key: [ID], verifications: [{unique: [X, ID]}]}]
    columns: [{name: S, type: str}, {name: SAME, type: int, derivation: OWN.ID}]
    rows: [{id: all, dataset: IN, derivations: {S: "'b'"}}]
  rule: DM.AGE
  type: int
  says: |-
    DM.AGE of the DM record where DM.S = IN.S.
    Template all: One for each IN record. Include when: Always.
    No two OUT records may have the same X and ID. Missing values count as equal. (Error: stops the run)
  gives: [40]

A rule that names a group's field joins inside the template:
  data: S; a
  inputs: {DM: "S*,AGE:int; a,40; b,70"}
  spec: |
    columns: [{name: S, type: str}]
    rows: [{id: all, dataset: IN, group_by: [IN.ID, IN.S], derivations: {S: "'b'"}}]
  rule: "case: [{when: IN.ID > 0, then: DM.AGE}]"
  type: int
  says: |-
    If IN.ID > 0: DM.AGE of the DM record where DM.S = IN.S. Otherwise missing.
    Template all: One for each group of IN records with the same ID and S. Include when: Always.
  gives: [40]

What a replaced rule needs is still derived inside the template:
  data: S; a
  inputs: {DM: "S*,AGE:int; a,40; b,70"}
  spec: |
    columns:
      - {name: S, type: str}
      - {name: X, type: int, derivation: DM.AGE}
      - {name: NEXT, type: int, derivation: X + 1}
    rows: [{id: all, dataset: IN, derivations: {S: "'b'", NEXT: 0}}]
  says: |-
    DM.AGE of the DM record where DM.S = IN.S.
    Template all: One for each IN record. Include when: Always.
  gives: [40]

A group of a lookup's records:
  data: G:int,V:int; 1,5; 1,7; 1,900
  spec: |
    keys: [G]
    intermediates: [{id: OK, dataset: IN, filter: IN.V < 100}]
    columns: [{name: G, type: int}]
    rows: [{id: mean, dataset: OK, group_by: [OK.G], derivations: {G: OK.G, X: {aggregate: MEAN(OK.V)}}}]
  type: float
  says: |-
    The mean of IN.V over the IN records of this record's group.
    Template mean: One for each group of IN records with the same G, among those where V < 100. Include when: Always.
  gives: [6]

A value for no record is recoded like any other:
  data: S; a; b
  inputs: {DS: "S*,TERM; a,DONE"}
  rule: "mapping: {source: {variable: DS.TERM, absent: OPEN}, dict: {DONE: D}, unmapped: OTHER}"
  says: |-
    A, recoded: "DONE" → "D"; any other value → "OTHER"; missing → missing.
    Where:
    • A: DS.TERM of the DS record with the same S, or "OPEN" if there is no such record.
  gives: [D, OTHER]

A choice inside a branch:
  data: AGE:int; 70; 30; 10
  rule: "case: [{when: AGE >= 18, then: {flag: AGE >= 65}}, {otherwise: \"'N'\"}]"
  says: |-
    • If AGE ≥ 18:
        • "Y" if AGE ≥ 65. Otherwise missing.
    • Otherwise: "N".
  gives: [Y, null, N]

A tie in a group that takes another branch:
  data: G,D:date; a,2025-01-01; a,2025-01-01; b,2025-01-01
  rule: |
    case:
      - when: G = 'b'
        then: {baseline_flag: {source: ID, date: D, reference: D, window: {group_by: [G]}}}
  says: |-
    • If G = "b":
        • "Y" on the last record by D within each G. Only a record where ID is not missing and D ≤ D counts. Otherwise missing.
    • Otherwise: missing.
    Stops the run: A tie for the last record, in a group where the rule applies to some record.
  gives: [null, null, Y]
  stops: {"b,2025-01-01": ambiguous_baseline}

A piece after spaces at the start:
  data: "T;   ab c"
  rule: "str_substr: {source: T, piece: 1, length: 3}"
  says: |-
    Piece 1 of T when it is split into pieces of at most 3 characters. Each piece is as long as it can be while ending at the end of a word (a run with no white space), and the white space after it is dropped. A word longer than a piece starts a piece and is cut, and white space at the very start is part of the first word. Missing if there are fewer pieces.
  gives: ["  a"]

Zero with its sign changed:
  data: V:float; 0; 2
  rule: -V
  show: ["Convention: Values as text"]
  says: |-
    -V, as text.
    Convention: Values as text: A number is written with the fewest digits that read back as the same double-precision value, and no exponent (3.0 is "3", and zero with its sign changed is "-0"); a date as YYYY-MM-DD; a datetime as YYYY-MM-DDThh:mm:ss.
  gives: ["-0", "-2"]
