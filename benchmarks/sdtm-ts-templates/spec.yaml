yamaa: "1.0"
type: spec
domain: TS
keys: [STUDYID, TSPARMCD, TSSEQ]

input:
  PROTOCOL: input/protocol.csv
  OBJ:
    path: input/objectives.csv
    types: {POSITION: int}
  DM:
    path: input/dm.csv
    types: {RFICDTC: date}

output:
  path: ts.csv
  columns: [STUDYID, DOMAIN, TSSEQ, TSPARMCD, TSPARM, TSVAL, TSVALNF]
  order_by: [STUDYID, TSPARMCD, TSSEQ]

rows:
  - id: title
    dataset: PROTOCOL
    derivations:
      STUDYID: PROTOCOL.STUDYID
      TSPARMCD: "'TITLE'"
      TSVAL: PROTOCOL.TITLE

  - id: minimum_age
    dataset: PROTOCOL
    derivations:
      STUDYID: PROTOCOL.STUDYID
      TSPARMCD: "'AGEMIN'"
      TSVAL:
        str_template: "P{PROTOCOL.MINAGE}Y"

  - id: maximum_age
    dataset: PROTOCOL
    derivations:
      STUDYID: PROTOCOL.STUDYID
      TSPARMCD: "'AGEMAX'"
      TSVAL:
        str_template:
          template: "P{PROTOCOL.MAXAGE}Y"
          missing: null
      TSVALNF:
        flag:
          condition: PROTOCOL.MAXAGE IS NULL
          true_value: PINF

  - id: primary_objectives
    dataset: OBJ
    filter: OBJ.LEVEL = 'PRIMARY'
    derivations:
      STUDYID: OBJ.STUDYID
      TSPARMCD: "'OBJPRIM'"
      TSVAL: OBJ.TEXT
      TSSEQ:
        row_number:
          window:
            order_by: [OBJ.POSITION]

  - id: actual_subjects
    dataset: DM
    group_by: [DM.STUDYID]
    derivations:
      STUDYID: DM.STUDYID
      TSPARMCD: "'ACTSUB'"
      TSVAL:
        aggregate: COUNT(DM.ARMCD)

  - id: study_start
    dataset: DM
    group_by: [DM.STUDYID]
    derivations:
      STUDYID: DM.STUDYID
      TSPARMCD: "'SSTDTC'"
      TSVAL:
        aggregate: MIN(DM.RFICDTC)

columns:
  - name: STUDYID
    type: str
    label: Study Identifier

  - name: DOMAIN
    type: str
    label: Domain Abbreviation
    derivation: "'TS'"

  - name: TSSEQ
    type: int
    label: Sequence Number
    derivation: 1

  - name: TSPARMCD
    type: str
    label: Trial Summary Parameter Short Name

  - name: TSPARM
    type: str
    label: Trial Summary Parameter
    derivation:
      mapping:
        source: TSPARMCD
        dict:
          TITLE: Trial Title
          AGEMIN: Planned Minimum Age of Subjects
          AGEMAX: Planned Maximum Age of Subjects
          OBJPRIM: Trial Primary Objective
          ACTSUB: Actual Number of Subjects
          SSTDTC: Study Start Date

  - name: TSVAL
    type: str
    label: Parameter Value
    verifications:
      - max_length:
          max: 200

  - name: TSVALNF
    type: str
    label: Parameter Value Null Flavor
    derivation: null

verifications:
  - assert:
      id: value_or_null_flavor
      when: TSVAL IS NULL
      require: TSVALNF IS NOT NULL
