# Fields that change no value, so the engine has no result to show for them.
Submission metadata:
  inputs: {IN: "K,T,V; a,b,c"}
  files:
    project.yaml: |
      yamaa: "1.0"
      type: project
      study: {id: S, name: S, description: An invented study, protocol_name: S}
      codelists:
        - codelists:
            - {id: LETTER, name: Letter, data_type: text, items: [{value: b}, {value: c}]}
      sdtm:
        standards: [{name: SDTMIG, version: "3.4", status: Final}]
        specs: [spec.yaml]
        define: define.xml
        documents: [{id: acrf, kind: annotated_crf, link: acrf.pdf, title: Annotated CRF}]
  spec: |
    model: SDTM
    keys: [K]
    metadata: {owner: programming}
    submission:
      {label: Letters, class: EVENTS, subclass: ADVERSE EVENT, structure: One record per key,
       repeating: true, domain: XX, standard: SDTMIG, comment: {text: Invented., documents: [acrf]}}
    columns:
      - name: K
        type: str
        derivation: IN.K
        metadata: {status: draft}
        submission: {core: Req, length: 1, origins: [{type: Assigned, source: Sponsor}]}
      - name: T
        type: str
        derivation: IN.T
        submission: {core: Exp, length: 1, origins: [{type: Assigned, source: Sponsor}]}
      - name: X
        type: str
        derivation: {str_case: {source: IN.V, to: lower}}
        submission:
          {core: Exp, length: 8, role: Topic, mandatory: true, codelist: LETTER, data_type: text,
           display_format: $8., inventory_vocabulary: false, comment: Lowered.,
           origins: [{type: Derived, source: Sponsor, description: From V, documents: [
             {document: acrf, pages: {type: PhysicalRef, refs: "3", title: Letters}}]}],
           method: {description: Lower it., name: Lower, type: Imputation, documents: [acrf],
                    expression: {context: R, code: tolower(V)}},
           value_level: [
             {id: other, where: {T: {comparator: NE, values: [z]}}, label: Other, core: Perm,
              length: 4, role: Rule, mandatory: true, codelist: LETTER, data_type: text,
              display_format: $4., inventory_vocabulary: false, comment: Most.,
              origins: [{type: Derived, source: Vendor}], method: Lower it too.}]}
Digits:
  data: T,V; a,1.5
  spec: |
    model: ADaM
    columns:
      - name: X
        type: float
        derivation: V
        submission:
          {origins: [{type: Assigned}], significant_digits: 2,
           value_level: [{id: a, where: {T: [a]}, significant_digits: 1}]}
A stored file:
  spec: |
    keys: [X]
    input: {DM: {path: dm.xpt, encoding: ascii, empty_string: present}}
  rule: DM.USUBJID
An input that another spec makes:
  files:
    dm.yaml: |
      {yamaa: "1.0", type: spec, domain: DM, keys: [S], input: {RAW: raw.csv},
       output: {path: dm.csv, columns: [S]}, columns: [{name: S, type: str, label: S, derivation: RAW.S}]}
  spec: |
    keys: [X]
    input: {DM: {path: dm.csv, schema: dm.yaml}}
  rule: DM.S
Two functions:
  data: V
  files:
    project.yaml: |
      {yamaa: "1.0", type: project, functions: [one.yaml, two.yaml], sdtm: {specs: [spec.yaml]}}
    one.yaml: |
      {yamaa: "1.0", type: function, name: one, description: One., params: [], returns: int,
       implementations: {python: counts.one}, tests: [{id: a, covers: [normal, boundary], args: {}, result: 1}]}
    two.yaml: |
      {yamaa: "1.0", type: function, name: two, description: Two., params: [], returns: int,
       implementations: {python: counts.two}, tests: [{id: a, covers: [normal, boundary], args: {}, result: 2}]}
  spec: "{model: SDTM, columns: [{name: W, type: int, derivation: {function: {name: one}}}]}"
  rule: "function: {name: two}"
