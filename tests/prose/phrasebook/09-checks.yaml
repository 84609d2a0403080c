# Checks

Never missing:
  data: V; a
  spec: "columns: [{name: X, type: str, derivation: V, verifications: [not_missing]}]"
  says: |-
    X must not be missing. (Error: stops the run)
  gives: [a]
  stops: {".": not_missing_failed}

Seldom missing:
  data: V,T; a,x; .,x; .,y
  spec: "columns: [{name: X, type: str, derivation: V, verifications: [{not_missing: {when: T = 'x', max_fraction: 0.5, id: mostly-known}}]}]"
  says: |-
    X may be missing on at most 50% of the records where T = "x". (Error: stops the run)
  gives: [a, null, null]
  stops: {".,x": not_missing_failed}

Allowed values, a pattern and a length:
  data: V; ab; .
  spec: |
    columns:
      - name: X
        type: str
        derivation: V
        verifications:
          - allowed_values: {values: [ab, abc, c], id: listed}
          - matches: {pattern: b, id: has-b}
          - max_length: {max: 2, id: short}
  says: |-
    X must be missing or one of "ab", "abc", "c". (Error: stops the run)
    X must be missing or have a match for the regular expression "b". (Error: stops the run)
    X must have at most 2 characters. (Error: stops the run)
  gives: [ab, null]
  stops: {b: allowed_values_failed, c: matches_failed, abc: length_failed}

A range:
  data: V:int; 0; 10; .
  spec: "columns: [{name: X, type: int, derivation: V, verifications: [{range: {min: 0, max: 10, id: scale}}]}]"
  says: |-
    X, unless missing, must be at least 0 and at most 10. (Error: stops the run)
  gives: [0, 10, null]
  stops: {"11": range_failed}

A warning:
  data: V:int; -1
  spec: |
    output: {report: report.csv}
    columns: [{name: X, type: int, derivation: V, verifications: [{range: {min: 0, severity: warning}}]}]
  says: |-
    X, unless missing, must be at least 0. (Warning: reported only)
  gives: [-1]

Unique values, and all or none:
  data: A,B; a,b; .,.
  spec: "verifications: [{unique: {columns: [A], id: once}}, {all_or_none: {columns: [A, B], id: together}}]"
  says: |-
    No two records may have the same A. Missing values count as equal. (Error: stops the run)
    On each record, A and B must be all missing or all present. (Error: stops the run)
  gives: [1, 2]
  stops: {".,.": unique_failed, "c,.": all_or_none_failed}

An assertion:
  data: A,N:int; x,1; y,0; .,0
  spec: "verifications: [{assert: {when: A = 'x', require: N > 0, id: positive}}]"
  says: |-
    On every record where A = "x", require that N > 0. A requirement that is unknown fails. (Error: stops the run)
  gives: [1, 2, 3]
  stops: {"x,.": assert_failed}

The number of records:
  data: A; a; b
  spec: "verifications: [{row_count: {min: 1, max: 2, id: few}}]"
  says: |-
    The number of records in the dataset must be at least 1 and at most 2. (Error: stops the run)
  gives: [1, 2]
  stops: {c: row_count_failed}

A share of each group's records:
  data: S,F,T; a,Y,x; a,N,y; b,N,y
  spec: "verifications: [{row_count: {group_by: [S], filter: F = 'Y', when: T = 'x', min_fraction: 0.5, max_fraction: 0.6}}]"
  says: |-
    Group the records by S. The number of records in each group must be at least 50% and at most 60% of all its records. Count only the records where F = "Y". Check only the groups that have a record where T = "x". (Error: stops the run)
  gives: [1, 2, 3]
  stops: {"a,N,y": row_count_failed, "b,N,x": row_count_failed}

A check on a lookup that only a check reads:
  data: S; a
  inputs: {DM: "S,OK; a,Y; a,N; b,N"}
  spec: |
    intermediates: [{id: L, dataset: DM, key: [S], filter: DM.OK = 'Y', verifications: [{unique: {columns: [S], id: one-each}}]}]
    verifications: [{assert: {require: L.OK IS NOT NULL}}]
  says: |-
    No two DM records that pass the lookup's filter may have the same S. Missing values count as equal. (Error: stops the run)
    On every record, require that A is not missing.
    Where:
    • A: DM.OK of the DM record with the same S where OK = "Y". (Error: stops the run)
  gives: [1]
  stops: {b: assert_failed}

Metadata that is enforced:
  data: V; "2025"
  spec: |
    model: SDTM
    columns:
      - name: X
        type: str
        derivation: V
        submission: {data_type: partialDate, mandatory: true, origins: [{type: Assigned, source: Sponsor}]}
  show: ["Convention: Enforced metadata"]
  says: |-
    Convention: Enforced metadata: The run stops on text longer than its variable's length, on a value outside its listed codelist or its ISO 8601 data type, and on a missing value in a mandatory variable.
  gives: ["2025"]
  stops: {soon: data_type_failed, ".": not_missing_failed}

A required variable, once the dataset has a class:
  data: K,V; a,b
  spec: |
    model: SEND
    keys: [K]
    submission: {label: Events, class: EVENTS, structure: One record per event, repeating: true}
    columns:
      - {name: K, type: str, derivation: IN.K, submission: {core: Req, length: 1, origins: [{type: Assigned}]}}
      - {name: X, type: str, derivation: IN.V, submission: {core: Req, length: 1, origins: [{type: Assigned}]}}
  show: ["Convention: Required variables"]
  says: |-
    Convention: Required variables: In an SDTM or SEND dataset that declares its class, a missing value in a required (Req) variable stops the run.
  gives: [b]
  stops: {"c,.": not_missing_failed}

A negative value-level clause also selects missing:
  data: T,V; z,long; a,ok
  spec: |
    model: SDTM
    columns:
      - name: X
        type: str
        derivation: V
        submission:
          origins: [{type: Assigned, source: Sponsor}]
          value_level: [{id: short, where: {T: {comparator: NE, values: [z]}}, length: 2}]
  says: |-
    X where T is missing or ≠ "z"
  gives: [long, ok]
  stops: {".,long": length_failed}
