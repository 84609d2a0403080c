# Records and templates

A filter, a sort and output rounding:
  data: V:float; 1.005; -1; .; 3
  spec: |
    filter: IN.V > 0
    output: {order_by: [{variable: V, direction: desc}], decimals: 2}
  rule: V
  type: float
  show: [One record is, Keys, Sort order, Output rounding, Output file]
  says: |-
    Copy V.
    One record is: Keep only the IN records where IN.V > 0. Derive ID on each IN record, and make one record for each different value. If several IN records are behind one record, a field that a rule names takes its one non-missing value among them, and finding two different values stops the run, unless the rule says which record to take.
    Keys: ID. A missing key, or two records with the same keys, stops the run.
    Sort order: V (descending). This sort is the last step; until then records are as they first appear in IN.
    Output rounding: Write V and X with exactly 2 decimal places, whole values too. This happens only in the file; the rules use unrounded values.
    Output file: out.csv. Values are written as text (see the conventions), and missing as an empty field.
  gives: [3, 1.005]

One value among the records behind a record:
  data: S,T,V; a,x,1; a,x,.; a,y,2; b,y,3
  spec: "{keys: [S], columns: [{name: S, type: str, derivation: IN.S}]}"
  rule: "source: {variable: IN.V, filter: IN.T = 'x'}"
  says: |-
    Copy IN.V from the IN records behind this record where IN.T = "x". Missing values are skipped, and finding two different values stops the run. Missing if there is no value.
  gives: ["1", null]
  stops: {"a,x,4": multiple_values_per_key}

A key that is a window:
  data: S,V; a,1; b,2
  spec: "{keys: [K], columns: [{name: K, type: str, derivation: {locf: {source: IN.S, window: {order_by: [IN.ID]}}}}]}"
  rule: IN.V
  show: [One record is]
  says: |-
    Copy IN.V.
    One record is: One record for each IN record.
  gives: ["1", "2"]
  stops: {".,2": duplicate_key}

How an input is read:
  files: {marked.csv: "\uFEFFV\nNA\n"}
  spec: |
    keys: [X]
    input: {RAW: {path: marked.csv, byte_order_mark: true, ordinal: N}}
  rule: RAW.N
  type: int
  show: [Input RAW, "Convention: Input values"]
  says: |-
    Copy RAW.N.
    Input RAW: marked.csv. The added field N numbers its records 1, 2, 3, … as stored. The file begins with a byte-order mark.
    Convention: Input values: A CSV or ODM field is text unless its type is listed with the input. An empty field is missing; "NA" and spaces are ordinary text.
  gives: [1]

Templates:
  data: H:int,W:int; 170,60; .,70
  spec: |
    keys: [ID, T]
    columns: [{name: ID, type: int, derivation: IN.ID}, {name: T, type: str}]
    rows:
      - {id: height, filter: X IS NOT NULL, derivations: {T: "'H'", X: IN.H}}
      - {id: weight, derivations: {T: "'W'", X: IN.W}}
  type: int
  show: [One record is, Sort order]
  says: |-
    By template. height: Copy IN.H. weight: Copy IN.W.
    Template height: One record for each record of IN, in its order. Include when: X is not missing.
    Template weight: One record for each record of IN, in its order. Include when: Always.
    One record is: One record for each combination of ID and T. The 2 templates under Row construction build them, one after another in the order listed.
    Sort order: Not sorted: records stay as the templates build them.
  gives: [170, 60, 70]

A rule runs before the condition that needs it:
  data: V; 1; -1
  spec: "rows: [{id: positive, filter: X > 0 AND IN.V <> 'ND'}]"
  rule: IN.V
  type: int
  show: ["Convention: Records that are left out"]
  says: |-
    IN.V as an integer. Text that is not a whole number stops the run.
    Template positive: One record for each record of IN, in its order. Include when: X > 0 and IN.V ≠ "ND". Derived before this is tested: X.
    Convention: Records that are left out: A variable that is derived before a template's condition is tested can stop the run even on a record that the condition leaves out. Any other is derived on included records only.
  gives: [1]
  stops: {ND: conversion_failed}

A window inside a template:
  data: V:int; 1; 2; 3
  spec: "rows: [{id: high, filter: IN.V > 1, derivations: {X: {row_number: {window: {order_by: [ID]}}}}}]"
  type: int
  says: |-
    Number the records 1, 2, 3, … in a single group, sorted by ID. Each template is taken by itself, with only the records that it includes.
    Template high: One record for each record of IN, in its order. Include when: IN.V > 1.
  gives: [1, 2]

A window inside a grouped template:
  data: V:int; 1; 2; 2
  spec: |
    keys: [V]
    columns: [{name: V, type: int}]
    rows: [{id: later, group_by: [IN.V], filter: X > 1, derivations: {V: IN.V, X: {row_number: {window: {order_by: [V]}}}}}]
  type: int
  says: |-
    Number the records 1, 2, 3, … in a single group, sorted by V. Each template is taken by itself, before its condition is tested.
    Template later: One record for each group of IN records with the same IN.V, in order of first appearance. Include when: X > 1. Tested on the record that the whole group gives. Derived before this is tested: X.
  gives: [2]

A field that a condition blanks:
  data: V:int; 1; 2
  spec: "rows: [{id: all}]"
  rule: "source: {variable: IN.V, filter: IN.V > 1, order_by: [IN.V], keep: first, absent: 9}"
  type: int
  says: |-
    Copy IN.V, taken as missing unless IN.V > 1.
    Template all: One record for each record of IN, in its order. Include when: Always.
  gives: [null, 2]

Templates with different inputs:
  inputs: {DM: "S*,AGE:int; a,40", AE: "S; a; b"}
  spec: |
    keys: [S, T]
    columns: [{name: S, type: str}, {name: T, type: int}]
    rows:
      - {id: subject, dataset: DM, derivations: {S: DM.S, T: 1}}
      - {id: event, dataset: AE, derivations: {S: AE.S, T: 2}}
  rule: DM.AGE
  type: int
  says: |-
    By template:
    • subject: Copy DM.AGE.
    • event: Copy DM.AGE from the DM record with the same S.
    Template subject: One record for each record of DM, in its order. Include when: Always.
    Template event: One record for each record of AE, in its order. Include when: Always.
  gives: [40, 40, null]

A template built from a lookup:
  inputs: {AE: "TERM,SER; rash,N; fall,Y"}
  spec: |
    keys: [X]
    intermediates: [{id: SERIOUS, dataset: AE, filter: AE.SER = 'Y'}]
    rows: [{id: serious, dataset: SERIOUS, derivations: {X: SERIOUS.TERM}}]
  says: |-
    Copy SERIOUS.TERM.
    Template serious: One record for each record of lookup SERIOUS, in its order. Include when: Always.
    Lookup SERIOUS
    Dataset: AE
    Match: No key: it is a source of records, not a search.
    Filter: AE.SER = "Y".
    Record kept: Every record that passes the filter, in stored order.
  gives: [fall]

An ODM item behind a record:
  inputs: {IN: "StudyOID,MetaDataVersionOID,SubjectKey,StudyEventOID,StudyEventRepeatKey,FormOID,FormRepeatKey,ItemGroupOID,ItemGroupRepeatKey,ItemOID,Value; S,1,a,E1,.,F,.,G,1,TERM,rash; S,1,a,E1,.,F,.,G,1,SEV,mild; S,1,a,E2,.,F,.,G,1,TERM,fall; S,1,a,E2,.,F,.,G,1,SEV,severe"}
  spec: "{keys: [S], columns: [{name: S, type: str, derivation: IN.SubjectKey}]}"
  rule: "odm: {item: IN.SEV, event: [E2, E3], form: [F], item_group: [G], filter: IN.Value <> 'unknown'}"
  show: ["Convention: ODM items"]
  says: |-
    The value of item "SEV" among the IN records behind this record, where all of these hold:
    • IN.StudyEventOID is one of "E2", "E3"
    • IN.FormOID = "F"
    • IN.ItemGroupOID = "G"
    • IN.Value ≠ "unknown"
    Convention: ODM items: An item's value is the text in the Value field of the record with that ItemOID. No such record gives missing, and two stop the run, even if their values are equal.
  gives: [severe]

An ODM item that the filter has removed:
  inputs: {IN: "StudyOID,MetaDataVersionOID,SubjectKey,StudyEventOID,StudyEventRepeatKey,FormOID,FormRepeatKey,ItemGroupOID,ItemGroupRepeatKey,ItemOID,Value; S,1,a,E1,.,F,.,G,1,TERM,rash; S,1,a,E1,.,F,.,G,1,SEV,mild; S,1,a,E2,.,F,.,G,1,TERM,fall; S,1,a,E2,.,F,.,G,1,SEV,severe"}
  spec: "{keys: [K], filter: IN.ItemOID = 'TERM', columns: [{name: K, type: str, derivation: IN.Value}]}"
  rule: "odm: IN.SEV"
  says: |-
    The value of item "SEV" among the IN records behind this record.
  gives: [null, null]

An ODM item in a template:
  inputs: {IN: "StudyOID,MetaDataVersionOID,SubjectKey,StudyEventOID,StudyEventRepeatKey,FormOID,FormRepeatKey,ItemGroupOID,ItemGroupRepeatKey,ItemOID,Value; S,1,a,E1,.,F,.,G,1,TERM,rash; S,1,a,E1,.,F,.,G,1,SEV,mild; S,1,a,E2,.,F,.,G,1,TERM,fall; S,1,a,E2,.,F,.,G,1,SEV,severe"}
  spec: "{keys: [X], rows: [{id: event, filter: IN.ItemOID = 'TERM', derivations: {X: {odm: IN.SEV}}}]}"
  show: ["Convention: Item-group occurrences"]
  says: |-
    The value of item "SEV" among all IN records of the same item-group occurrence.
    Template event: One record for each record of IN, in its order. Include when: IN.ItemOID = "TERM". Derived before this is tested: X.
    Convention: Item-group occurrences: An item-group occurrence is all the input's records that agree on StudyOID, SubjectKey, StudyEventOID, FormOID, ItemGroupOID and the repeat key of each of the last three (missing agrees with missing), whether or not this dataset includes them.
  gives: [mild, severe]

An ODM item in a grouped template:
  inputs: {IN: "StudyOID,MetaDataVersionOID,SubjectKey,StudyEventOID,StudyEventRepeatKey,FormOID,FormRepeatKey,ItemGroupOID,ItemGroupRepeatKey,ItemOID,Value; S,1,a,E1,.,F,.,G,1,TERM,rash; S,1,a,E1,.,F,.,G,1,SEV,mild; S,1,a,E2,.,F,.,G,1,TERM,fall; S,1,a,E2,.,F,.,G,1,SEV,severe"}
  spec: |
    keys: [X]
    columns: [{name: ITEM, type: str}]
    rows: [{id: event, group_by: [IN.StudyEventOID, IN.ItemOID], filter: ITEM = 'TERM', derivations: {ITEM: IN.ItemOID, X: {odm: IN.SEV}}}]
  says: |-
    The value of item "SEV" among all IN records that share this group's IN.StudyEventOID.
    Template event: One record for each group of IN records with the same IN.StudyEventOID and IN.ItemOID, in order of first appearance. Include when: ITEM = "TERM". Tested on the record that the whole group gives. Derived before this is tested: X.
  gives: [mild, severe]

An ODM item in a template grouped by occurrence:
  inputs: {IN: "StudyOID,MetaDataVersionOID,SubjectKey,StudyEventOID,StudyEventRepeatKey,FormOID,FormRepeatKey,ItemGroupOID,ItemGroupRepeatKey,ItemOID,Value; S,1,a,E,.,F,.,G,1,SEV,mild; S,1,a,E,.,F,.,G,2,SEV,severe"}
  spec: |
    keys: [X]
    rows:
      - id: event
        group_by: [IN.StudyOID, IN.SubjectKey, IN.StudyEventOID, IN.StudyEventRepeatKey,
                   IN.FormOID, IN.FormRepeatKey, IN.ItemGroupOID, IN.ItemGroupRepeatKey]
        derivations: {X: {odm: IN.SEV}}
  says: |-
    The value of item "SEV" among all IN records of the same item-group occurrence.
    Template event: One record for each group of IN records with the same IN.StudyOID, IN.SubjectKey, IN.StudyEventOID, IN.StudyEventRepeatKey, IN.FormOID, IN.FormRepeatKey, IN.ItemGroupOID and IN.ItemGroupRepeatKey, in order of first appearance. Include when: Always.
  gives: [mild, severe]

A copy of a working variable that templates set:
  data: V:int; 1
  spec: |
    keys: [X]
    columns: [{name: W, type: int}]
    output: {columns: [X]}
    rows: [{id: once, derivations: {W: IN.V}}, {id: twice, derivations: {W: IN.V * 2}}]
  rule: W
  says: |-
    As working variable W: By template. once: Copy IN.V. twice: IN.V × 2.
    Then store it as text.
    Template once: One record for each record of IN, in its order. Include when: Always.
    Template twice: One record for each record of IN, in its order. Include when: Always.
  gives: ["1", "2"]
