yamaa: "1.0"
type: spec
parent: ../common/sdtm.yaml
domain: SUPPDM
keys: [STUDYID, RDOMAIN, USUBJID, QNAM]

submission:
  label: Supplemental Qualifiers for DM
  class: RELATIONSHIP
  domain: DM
  structure: One record per qualifier per subject
  repeating: true

input:
  RAW: ../data/raw/subjects.csv

output:
  path: ../data/sdtm/suppdm.csv
  columns: [STUDYID, RDOMAIN, USUBJID, QNAM, QLABEL, QVAL, QORIG]
  order_by: [USUBJID, QNAM]

rows:
  - id: smoker
    filter: RAW.SMOKER IS NOT NULL
    derivations:
      QNAM: "'SMOKER'"
      QLABEL: "'Current Smoker'"
      QVAL:
        mapping:
          source: RAW.SMOKER
          dict:
            "Yes": Y
            "No": N

  - id: earlier_screening
    filter: RAW.OLDNUM IS NOT NULL
    derivations:
      QNAM: "'PREVSUBJ'"
      QLABEL: "'Previous Subject Number'"
      QVAL: RAW.OLDNUM

columns:
  - name: RDOMAIN
    type: str
    label: Related Domain Abbreviation
    derivation: "'DM'"
    submission:
      core: Req
      role: Identifier
      length: 2
      origins:
        - type: Assigned
          source: Sponsor

  - name: QNAM
    type: str
    label: Qualifier Variable Name
    submission:
      core: Req
      role: Topic
      length: 8
      origins:
        - type: Assigned
          source: Sponsor

  - name: QLABEL
    type: str
    label: Qualifier Variable Label
    submission:
      core: Req
      role: Synonym Qualifier
      length: 40
      origins:
        - type: Assigned
          source: Sponsor

  - name: QVAL
    type: str
    label: Data Value
    submission:
      core: Req
      role: Result Qualifier
      length: 3
      origins:
        - type: Collected
          source: Investigator
          documents:
            - document: acrf
              pages:
                type: PhysicalRef
                refs: "2"

  - name: QORIG
    type: str
    label: Origin
    derivation: "'CRF'"
    submission:
      core: Req
      role: Record Qualifier
      length: 3
      origins:
        - type: Assigned
          source: Sponsor
