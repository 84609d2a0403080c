yamaa: "1.0"
type: spec
model: SDTM
domain: SC
keys: [STUDYID, USUBJID, SCTESTCD]

submission:
  label: Subject Characteristics
  class: FINDINGS
  structure: One record per characteristic per subject
  repeating: true

input:
  ANSWERS: input/answers.csv

output:
  path: sc.csv
  columns: [STUDYID, DOMAIN, USUBJID, SCSEQ, SCTESTCD, SCTEST, SCORRES, SCSTAT]

columns:
  - name: STUDYID
    type: str
    label: Study Identifier
    derivation: ANSWERS.STUDYID
    submission:
      core: Req
      role: Identifier
      length: 7
      origins:
        - type: Protocol
          source: Sponsor

  - name: DOMAIN
    type: str
    label: Domain Abbreviation
    derivation: "'SC'"
    submission:
      core: Req
      role: Identifier
      length: 2
      origins:
        - type: Assigned
          source: Sponsor

  - name: USUBJID
    type: str
    label: Unique Subject Identifier
    derivation: ANSWERS.USUBJID
    submission:
      core: Req
      role: Identifier
      length: 11
      origins:
        - type: Assigned
          source: Sponsor

  - name: SCTESTCD
    type: str
    label: Subject Characteristic Short Name
    derivation: ANSWERS.QUESTION
    submission:
      core: Req
      role: Topic
      length: 8
      codelist: SCTESTCD
      origins:
        - type: Assigned
          source: Sponsor

  - name: SCSEQ
    type: int
    label: Sequence Number
    derivation:
      row_number:
        window:
          group_by: [USUBJID]
          order_by: [SCTESTCD]
    submission:
      core: Req
      role: Identifier
      length: 8
      origins:
        - type: Derived
          source: Sponsor
      method: Numbered within subject in order of test code.

  - name: SCTEST
    type: str
    label: Subject Characteristic
    derivation:
      mapping:
        source: SCTESTCD
        dict:
          EDUYRNUM: Number of Years of Education
          HANDDOM: Dominant Hand
    submission:
      core: Req
      role: Synonym Qualifier
      length: 40
      origins:
        - type: Assigned
          source: Sponsor

  - name: SCORRES
    type: str
    label: Result or Finding in Original Units
    derivation:
      str_case:
        source: ANSWERS.ANSWER
        to: upper
    submission:
      core: Exp
      role: Result Qualifier
      length: 5
      origins:
        - type: Collected
          source: Investigator
          documents:
            - document: acrf
              pages:
                type: PhysicalRef
                refs: "4"
      value_level:
        - id: EDUYRNUM
          where: {SCTESTCD: [EDUYRNUM]}
          label: Years of Education
          length: 2
        - id: HANDDOM
          where: {SCTESTCD: [HANDDOM]}
          label: Dominant Hand
          codelist: HAND
          comment: The hand the subject writes with.

  - name: SCSTAT
    type: str
    label: Completion Status
    derivation:
      flag:
        condition: SCORRES IS NULL
        true_value: NOT DONE
    submission:
      core: Perm
      role: Record Qualifier
      length: 8
      origins:
        - type: Derived
          source: Sponsor
      method: NOT DONE when there is no answer.
