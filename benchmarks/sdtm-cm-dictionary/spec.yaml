yamaa: "1.0"
type: spec
domain: CM
keys: [STUDYID, USUBJID, CMSEQ]

input:
  MEDS:
    path: input/meds.csv
    ordinal: LINE

output:
  path: cm.csv
  columns: [STUDYID, DOMAIN, USUBJID, CMSEQ, CMTRT, CMDOSE, CMDOSTXT, CMROUTE, CMSTDTC]

columns:
  - name: STUDYID
    type: str
    label: Study Identifier
    derivation: MEDS.STUDYID

  - name: DOMAIN
    type: str
    label: Domain Abbreviation
    derivation: "'CM'"

  - name: USUBJID
    type: str
    label: Unique Subject Identifier
    derivation: MEDS.USUBJID

  - name: CMSEQ
    type: int
    label: Sequence Number
    derivation:
      row_number:
        window:
          group_by: [USUBJID]
          order_by: [MEDS.LINE]

  - name: CMTRT
    type: str
    label: Reported Name of Drug, Med, or Therapy
    derivation: MEDS.DRUG

  - name: CMDOSE
    type: float
    label: Dose per Administration
    derivation:
      value: MEDS.DOSE
      unconvertible: null

  - name: CMDOSTXT
    type: str
    label: Dose Description
    derivation:
      case:
        - when: CMDOSE IS NULL
          then: MEDS.DOSE

  - name: ROUTE
    type: str
    label: Route Without Periods
    derivation:
      str_replace:
        source: MEDS.ROUTE
        pattern: "[.]"
        replacement: ""

  - name: CMROUTE
    type: str
    label: Route of Administration
    derivation:
      mapping:
        source: ROUTE
        dict: input/routes.yaml
        case_sensitive: false
        unmapped: UNKNOWN

  - name: CMSTDTC
    type: str
    label: Start Date/Time of Medication
    derivation:
      date_text:
        source: MEDS.START
        forms: [ddmonyyyy, monyyyy, dmy_slash]
        invalid: null
