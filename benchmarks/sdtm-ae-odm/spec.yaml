yamaa: "1.0"
type: spec
domain: AE
keys: [STUDYID, USUBJID, AESEQ]

input:
  EDC: input/export.xml

output:
  path: ae.csv
  columns: [STUDYID, DOMAIN, USUBJID, AESEQ, AETERM, AESEV, AESTDTC]
  order_by: [USUBJID, AESEQ]

rows:
  - id: event
    dataset: EDC
    filter: EDC.ItemOID = 'AE.TERM'
    derivations:
      STUDYID: EDC.StudyOID
      USUBJID:
        str_template: "{EDC.StudyOID}-{EDC.SubjectKey}"
      AESEQ: EDC.ItemGroupRepeatKey
      AETERM:
        str_case:
          source: EDC.Value
          to: upper
      SEVCODE:
        odm:
          item: EDC.AE.SEVERITY
          form: [AELOG]
      STYEAR:
        odm: EDC.AE.YEAR
      STMONTH:
        odm: EDC.AE.MONTH
      STDAY:
        odm: EDC.AE.DAY

columns:
  - name: STUDYID
    type: str
    label: Study Identifier

  - name: DOMAIN
    type: str
    label: Domain Abbreviation
    derivation: "'AE'"

  - name: USUBJID
    type: str
    label: Unique Subject Identifier

  - name: AESEQ
    type: int
    label: Sequence Number

  - name: AETERM
    type: str
    label: Reported Term for the Adverse Event

  - name: SEVCODE
    type: str
    label: Collected Severity Code

  - name: STYEAR
    type: int
    label: Start Year

  - name: STMONTH
    type: int
    label: Start Month

  - name: STDAY
    type: int
    label: Start Day

  - name: AESEV
    type: str
    label: Severity/Intensity
    derivation:
      mapping:
        source: SEVCODE
        dict:
          "1": MILD
          "2": MODERATE
          "3": SEVERE

  - name: AESTDTC
    type: str
    label: Start Date/Time of Adverse Event
    derivation:
      dtc:
        year: STYEAR
        month: STMONTH
        day: STDAY
