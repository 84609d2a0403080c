yamaa: "1.0"
type: spec
parent: ../common/sdtm.yaml
domain: AE
keys: [STUDYID, USUBJID, AESEQ]

submission:
  label: Adverse Events
  class: EVENTS
  structure: One record per adverse event per subject
  repeating: true
base: RAW

input:
  RAW: ../data/raw/events.csv
  CODING: ../data/raw/coding.csv
  DM:
    path: ../data/sdtm/dm.csv
    schema: dm.yaml
    key: [STUDYID, USUBJID]
    require_match: true

output:
  path: ../data/sdtm/ae.csv
  columns:
    [STUDYID, DOMAIN, USUBJID, AESEQ, AETERM, AEDECOD, AEBODSYS, AESEV, AESER,
     AESTDTC, AEENDTC, AESTDY]
  order_by: [USUBJID, AESEQ]

intermediates:
  - id: CODED
    dataset: CODING
    key:
      VERBATIM: AETERM
    require_match: true

columns:
  - name: DOMAIN
    type: str
    label: Domain Abbreviation
    derivation: "'AE'"
    submission:
      core: Req
      role: Identifier
      length: 2
      origins:
        - type: Assigned
          source: Sponsor

  - name: AESEQ
    type: int
    label: Sequence Number
    derivation: RAW.LINE
    submission:
      core: Req
      role: Identifier
      length: 8
      origins:
        - type: Assigned
          source: Sponsor
      comment: The line number on the adverse event log.

  - name: AETERM
    type: str
    label: Reported Term for the Adverse Event
    derivation:
      str_case:
        source: RAW.TERM
        to: upper
    submission:
      core: Req
      role: Topic
      length: 200
      origins:
        - type: Collected
          source: Investigator
          documents:
            - document: acrf
              pages:
                type: PhysicalRef
                refs: "6"

  - name: AEDECOD
    type: str
    label: Dictionary-Derived Term
    derivation: CODED.PT
    submission:
      core: Req
      role: Synonym Qualifier
      length: 100
      origins:
        - type: Assigned
          source: Sponsor
      codelist: MEDDRA

  - name: AEBODSYS
    type: str
    label: Body System or Organ Class
    derivation: CODED.SOC
    submission:
      core: Exp
      role: Record Qualifier
      length: 100
      origins:
        - type: Assigned
          source: Sponsor
      codelist: MEDDRA
      comment: The primary system organ class.

  - name: AESEV
    type: str
    label: Severity/Intensity
    derivation:
      mapping:
        source: RAW.GRADE
        dict:
          "1": MILD
          "2": MODERATE
          "3": SEVERE
    submission:
      core: Perm
      role: Record Qualifier
      length: 8
      origins:
        - type: Collected
          source: Investigator
          documents:
            - document: acrf
              pages:
                type: PhysicalRef
                refs: "6"
      codelist: AESEV

  - name: AESER
    type: str
    label: Serious Event
    derivation:
      mapping:
        source: RAW.SERIOUS
        dict:
          "Yes": Y
          "No": N
    submission:
      core: Exp
      role: Record Qualifier
      length: 1
      origins:
        - type: Collected
          source: Investigator
          documents:
            - document: acrf
              pages:
                type: PhysicalRef
                refs: "6"
      codelist: NY

  - name: AESTDTC
    type: str
    label: Start Date/Time of Adverse Event
    derivation:
      date_text:
        source: RAW.START
        forms: [ddmonyyyy, monyyyy]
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
                refs: "6"
      data_type: partialDate

  - name: AEENDTC
    type: str
    label: End Date/Time of Adverse Event
    derivation:
      date_text:
        source: RAW.END
        forms: [ddmonyyyy, monyyyy]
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
                refs: "6"
      data_type: partialDate

  - name: ONSET
    type: date
    label: Complete Start Date
    derivation:
      to_date:
        source: AESTDTC

  - name: AESTDY
    type: int
    label: Study Day of Start of Adverse Event
    derivation:
      study_day:
        source: ONSET
        reference: DM.RFSTDTC
    submission:
      core: Perm
      role: Timing
      length: 8
      origins:
        - type: Derived
          source: Sponsor
      method: "Days from RFSTDTC to a complete start date, plus 1 on or after RFSTDTC."
