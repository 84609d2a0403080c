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
    One record is: One for each distinct ID derived from the IN records where IN.V > 0.
    Keys: ID
    Sort order: V (highest first). Before this last step, records are in the order of IN, by first appearance.
    Output rounding: Write V and X with exactly 2 decimals, whole values too, halves away from zero. This happens only in the file; the rules use unrounded values.
    Output file: out.csv. Values are written as text, and missing as an empty field.
  gives: [3, 1.005]

One value among the records behind a record:
  data: S,T,V; a,x,1; a,x,.; a,y,2; b,y,3
  spec: "{keys: [S], columns: [{name: S, type: str, derivation: IN.S}]}"
  rule: "source: {variable: IN.V, filter: IN.T = 'x'}"
  says: |-
    IN.V of any IN record behind this record where T = "x" and V is not missing.
    Stops the run: Different values among the IN records behind one record.
  gives: ["1", null]
  stops: {"a,x,4": multiple_values_per_key}

A key that is a window:
  data: S,V; a,1; b,2
  spec: "{keys: [K], columns: [{name: K, type: str, derivation: {locf: {source: IN.S, window: {order_by: [IN.ID]}}}}]}"
  rule: IN.V
  show: [One record is]
  says: |-
    Copy IN.V.
    One record is: One for each IN record.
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
    • T = "H": IN.H.
    • T = "W": IN.W.
    Template height: One for each IN record. Include when: X is not missing.
    Template weight: One for each IN record. Include when: Always.
    One record is: One of 2 kinds, built in the order listed under Row construction.
    Sort order: Not sorted: records are built by template, each in the order of its input.
  gives: [170, 60, 70]

A rule runs before the condition that needs it:
  data: V; 1; -1
  spec: "rows: [{id: positive, filter: X > 0 AND IN.V <> 'ND'}]"
  rule: IN.V
  type: int
  says: |-
    IN.V as an integer.
    Template positive: One for each IN record. Include when: X > 0 and IN.V ≠ "ND".
    Stops the run: A value that cannot be converted exactly to an integer, even on a record that its template's condition then leaves out.
  gives: [1]
  stops: {ND: conversion_failed}

A window inside a template:
  data: V:int; 1; 2; 3
  spec: "rows: [{id: high, filter: IN.V > 1, derivations: {X: {row_number: {window: {order_by: [ID]}}}}}]"
  type: int
  says: |-
    The position, from 1, among the records by ID.
    Template high: One for each IN record. Include when: IN.V > 1.
  gives: [1, 2]

A window inside a grouped template:
  data: V:int; 1; 2; 2
  spec: |
    keys: [V]
    columns: [{name: V, type: int}]
    rows: [{id: later, group_by: [IN.V], filter: X > 1, derivations: {V: IN.V, X: {row_number: {window: {order_by: [V]}}}}}]
  type: int
  says: |-
    The position, from 1, among the candidate records by V.
    Template later: One for each group of IN records with the same V. Include when: X > 1.
  gives: [2]

A field that a condition blanks:
  data: V:int; 1; 2
  spec: "rows: [{id: all}]"
  rule: "source: {variable: IN.V, filter: IN.V > 1, order_by: [IN.V], keep: first, absent: 9}"
  type: int
  says: |-
    IN.V if IN.V > 1. Otherwise missing.
    Template all: One for each IN record. Include when: Always.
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
    • subject records: DM.AGE.
    • event records: DM.AGE of the DM record with the same S.
    Template subject: One for each DM record. Include when: Always.
    Template event: One for each AE record. Include when: Always.
  gives: [40, 40, null]

A template built from a lookup:
  inputs: {AE: "TERM,SER; rash,N; fall,Y"}
  spec: |
    keys: [X]
    intermediates: [{id: SERIOUS, dataset: AE, filter: AE.SER = 'Y'}]
    rows: [{id: serious, dataset: SERIOUS, derivations: {X: SERIOUS.TERM}}]
  says: |-
    Copy AE.TERM.
    Template serious: One for each AE record. Include when: AE.SER = "Y".
  gives: [fall]

An ODM item behind a record:
  inputs: {IN: "StudyOID,MetaDataVersionOID,SubjectKey,StudyEventOID,StudyEventRepeatKey,FormOID,FormRepeatKey,ItemGroupOID,ItemGroupRepeatKey,ItemOID,Value; S,1,a,E1,.,F,.,G,1,TERM,rash; S,1,a,E1,.,F,.,G,1,SEV,mild; S,1,a,E2,.,F,.,G,1,TERM,fall; S,1,a,E2,.,F,.,G,1,SEV,severe"}
  spec: "{keys: [S], columns: [{name: S, type: str, derivation: IN.SubjectKey}]}"
  rule: "odm: {item: IN.SEV, event: [E2, E3], form: [F], item_group: [G], filter: IN.Value <> 'unknown'}"
  show: ["Convention: ODM items"]
  says: |-
    The item "SEV" behind this record where StudyEventOID is one of "E2", "E3" and FormOID = "F" and ItemGroupOID = "G" and Value ≠ "unknown".
    Convention: ODM items: An item is the text in the Value field of the record with that ItemOID, and is missing if there is none.
  gives: [severe]

An ODM item that the filter has removed:
  inputs: {IN: "StudyOID,MetaDataVersionOID,SubjectKey,StudyEventOID,StudyEventRepeatKey,FormOID,FormRepeatKey,ItemGroupOID,ItemGroupRepeatKey,ItemOID,Value; S,1,a,E1,.,F,.,G,1,TERM,rash; S,1,a,E1,.,F,.,G,1,SEV,mild; S,1,a,E2,.,F,.,G,1,TERM,fall; S,1,a,E2,.,F,.,G,1,SEV,severe"}
  spec: "{keys: [K], filter: IN.ItemOID = 'TERM', columns: [{name: K, type: str, derivation: IN.Value}]}"
  rule: "odm: IN.SEV"
  says: |-
    The item "SEV" behind this record.
  gives: [null, null]

An ODM item in a template:
  inputs: {IN: "StudyOID,MetaDataVersionOID,SubjectKey,StudyEventOID,StudyEventRepeatKey,FormOID,FormRepeatKey,ItemGroupOID,ItemGroupRepeatKey,ItemOID,Value; S,1,a,E1,.,F,.,G,1,TERM,rash; S,1,a,E1,.,F,.,G,1,SEV,mild; S,1,a,E2,.,F,.,G,1,TERM,fall; S,1,a,E2,.,F,.,G,1,SEV,severe"}
  spec: "{keys: [X], rows: [{id: event, filter: IN.ItemOID = 'TERM', derivations: {X: {odm: IN.SEV}}}]}"
  show: ["Convention: Item-group occurrences"]
  says: |-
    Copy item "SEV".
    Template event: One for each IN record. Include when: IN.ItemOID = "TERM".
    Convention: Item-group occurrences: Unless a rule says where, an item is read from this record's item-group occurrence: all the input's records that agree with it on StudyOID, SubjectKey, StudyEventOID, FormOID, ItemGroupOID and the repeat key of each of the last three (missing agrees with missing).
  gives: [mild, severe]

An ODM item in a grouped template:
  inputs: {IN: "StudyOID,MetaDataVersionOID,SubjectKey,StudyEventOID,StudyEventRepeatKey,FormOID,FormRepeatKey,ItemGroupOID,ItemGroupRepeatKey,ItemOID,Value; S,1,a,E1,.,F,.,G,1,TERM,rash; S,1,a,E1,.,F,.,G,1,SEV,mild; S,1,a,E2,.,F,.,G,1,TERM,fall; S,1,a,E2,.,F,.,G,1,SEV,severe"}
  spec: |
    keys: [X]
    columns: [{name: ITEM, type: str}]
    rows: [{id: event, group_by: [IN.StudyEventOID, IN.ItemOID], filter: ITEM = 'TERM', derivations: {ITEM: IN.ItemOID, X: {odm: IN.SEV}}}]
  says: |-
    The item "SEV" with the same StudyEventOID (missing matches missing).
    Template event: One for each group of IN records with the same StudyEventOID and ItemOID. Include when: ITEM = "TERM".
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
    Copy item "SEV".
    Template event: One for each group of IN records with the same StudyOID, SubjectKey, StudyEventOID, StudyEventRepeatKey, FormOID, FormRepeatKey, ItemGroupOID and ItemGroupRepeatKey. Include when: Always.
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
    A, as text.
    Where:
    • A:
        • once records: IN.V.
        • twice records: IN.V × 2.
    Template once: One for each IN record. Include when: Always.
    Template twice: One for each IN record. Include when: Always.
  gives: ["1", "2"]
