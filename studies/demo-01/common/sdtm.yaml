yamaa: "1.0"
type: spec
# Every SDTM specification names its main raw file RAW.
model: SDTM

columns:
  - name: STUDYID
    type: str
    label: Study Identifier
    derivation: "'DEMO-01'"
    submission:
      core: Req
      role: Identifier
      length: 7
      origins:
        - type: Protocol
          source: Sponsor

  - name: USUBJID
    type: str
    label: Unique Subject Identifier
    derivation:
      str_template: "DEMO-01-{RAW.SUBJECT}"
    submission:
      core: Req
      role: Identifier
      length: 11
      origins:
        - type: Derived
          source: Sponsor
      method: The study identifier and the subject number joined by a hyphen.
