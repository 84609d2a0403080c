yamaa: "1.0"
type: spec
parent: ../common/sdtm.yaml
domain: DM
keys: [STUDYID, USUBJID]

submission:
  label: Demographics
  class: SPECIAL PURPOSE
  structure: One record per subject
  repeating: false
  comment:
    text: Screen failures are included and have no arm.
    documents: [csdrg]
base: RAW

input:
  RAW: ../data/raw/subjects.csv
  EX:
    path: ../data/sdtm/ex.csv
    schema: ex.yaml
    key: [STUDYID, USUBJID]

output:
  path: ../data/sdtm/dm.csv
  columns:
    [STUDYID, DOMAIN, USUBJID, SUBJID, RFSTDTC, RFENDTC, RFICDTC, SITEID, BRTHDTC,
     AGE, AGEU, SEX, ARMCD, ARM]

columns:
  - name: DOMAIN
    type: str
    label: Domain Abbreviation
    derivation: "'DM'"
    submission:
      core: Req
      role: Identifier
      length: 2
      origins:
        - type: Assigned
          source: Sponsor

  - name: SUBJID
    type: str
    label: Subject Identifier for the Study
    derivation: RAW.SUBJECT
    submission:
      core: Req
      role: Topic
      length: 3
      origins:
        - type: Collected
          source: Investigator
          documents:
            - document: acrf
              pages:
                type: PhysicalRef
                refs: "1"

  - name: RFSTDTC
    type: date
    label: Subject Reference Start Date/Time
    derivation:
      aggregate: MIN(EX.EXSTDTC)
    submission:
      core: Exp
      role: Record Qualifier
      origins:
        - type: Derived
          source: Sponsor
      method: Date of the first dose.

  - name: RFENDTC
    type: date
    label: Subject Reference End Date/Time
    derivation:
      aggregate: MAX(EX.EXSTDTC)
    submission:
      core: Exp
      role: Record Qualifier
      origins:
        - type: Derived
          source: Sponsor
      method: Date of the last dose.

  - name: RFICDTC
    type: date
    label: Date/Time of Informed Consent
    derivation: RAW.CONSENT
    submission:
      core: Exp
      role: Record Qualifier
      origins:
        - type: Collected
          source: Investigator
          documents:
            - document: acrf
              pages:
                type: PhysicalRef
                refs: "1"

  - name: SITEID
    type: str
    label: Study Site Identifier
    derivation: RAW.SITE
    submission:
      core: Req
      role: Record Qualifier
      length: 2
      origins:
        - type: Assigned
          source: Sponsor

  - name: BRTHDTC
    type: date
    label: Date/Time of Birth
    derivation: RAW.BIRTH
    submission:
      core: Perm
      role: Record Qualifier
      origins:
        - type: Collected
          source: Investigator
          documents:
            - document: acrf
              pages:
                type: PhysicalRef
                refs: "2"

  - name: AGE
    type: int
    label: Age
    derivation:
      diff:
        type: date
        start: BRTHDTC
        end: RFICDTC
        unit: year
    verifications:
      - range:
          min: 18
          max: 100
    submission:
      core: Exp
      role: Record Qualifier
      length: 8
      origins:
        - type: Derived
          source: Sponsor
      method: Completed years from birth to informed consent.

  - name: AGEU
    type: str
    label: Age Units
    derivation:
      flag:
        condition: AGE IS NOT NULL
        true_value: YEARS
    submission:
      core: Exp
      role: Variable Qualifier
      length: 5
      origins:
        - type: Assigned
          source: Sponsor
      codelist: AGEU

  - name: SEX
    type: str
    label: Sex
    derivation:
      mapping:
        source: RAW.SEX
        dict:
          Female: F
          Male: M
        missing: U
    submission:
      core: Req
      role: Record Qualifier
      length: 1
      origins:
        - type: Collected
          source: Investigator
          documents:
            - document: acrf
              pages:
                type: PhysicalRef
                refs: "2"
      codelist: SEX

  - name: ARMCD
    type: str
    label: Planned Arm Code
    derivation: RAW.ARM
    submission:
      core: Exp
      role: Record Qualifier
      length: 4
      origins:
        - type: Assigned
          source: Sponsor
      codelist: ARMCD

  - name: ARM
    type: str
    label: Description of Planned Arm
    derivation:
      mapping:
        source: ARMCD
        dict:
          DEMO: Demomab
          PBO: Placebo
    submission:
      core: Exp
      role: Synonym Qualifier
      length: 7
      origins:
        - type: Assigned
          source: Sponsor

verifications:
  - assert:
      id: consent_before_dosing
      when: RFSTDTC IS NOT NULL
      require: RFICDTC <= RFSTDTC
