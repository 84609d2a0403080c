yamaa: "1.0"
type: spec
parent: ../common/sdtm.yaml
domain: EX
keys: [STUDYID, USUBJID, EXSTDTC]

submission:
  label: Exposure
  class: INTERVENTIONS
  structure: One record per dose per subject
  repeating: true
filter: RAW.GIVEN = 'Yes'

input:
  RAW: ../data/raw/dosing.csv

output:
  path: ../data/sdtm/ex.csv
  columns: [STUDYID, DOMAIN, USUBJID, EXSEQ, EXTRT, EXDOSE, EXDOSU, EXSTDTC]
  order_by: [USUBJID, EXSEQ]

columns:
  - name: DOMAIN
    type: str
    label: Domain Abbreviation
    derivation: "'EX'"
    submission:
      core: Req
      role: Identifier
      length: 2
      origins:
        - type: Assigned
          source: Sponsor

  - name: EXSTDTC
    type: date
    label: Start Date/Time of Treatment
    derivation: RAW.DATE
    submission:
      core: Exp
      role: Timing
      origins:
        - type: Collected
          source: Investigator
          documents:
            - document: acrf
              pages:
                type: PhysicalRef
                refs: "5"

  - name: EXSEQ
    type: int
    label: Sequence Number
    derivation:
      row_number:
        window:
          group_by: [USUBJID]
          order_by: [EXSTDTC]
    submission:
      core: Req
      role: Identifier
      length: 8
      origins:
        - type: Derived
          source: Sponsor
      method: Doses numbered by date within subject.

  - name: EXTRT
    type: str
    label: Name of Treatment
    derivation:
      mapping:
        source: RAW.KIT
        dict:
          A: DEMOMAB
          B: PLACEBO
    submission:
      core: Req
      role: Topic
      length: 7
      origins:
        - type: Assigned
          source: Sponsor
      comment: Decoded from the kit type after unblinding.

  - name: EXDOSE
    type: int
    label: Dose
    derivation:
      case:
        - when: EXTRT = 'PLACEBO'
          then: 0
        - otherwise: 150
    submission:
      core: Exp
      role: Record Qualifier
      length: 8
      origins:
        - type: Derived
          source: Sponsor
      method: "150 for a demomab kit and 0 for a placebo kit."

  - name: EXDOSU
    type: str
    label: Dose Units
    derivation: "'mg'"
    submission:
      core: Exp
      role: Variable Qualifier
      length: 2
      origins:
        - type: Protocol
          source: Sponsor
