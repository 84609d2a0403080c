yamaa: "1.0"
type: spec
domain: ADAE
keys: [STUDYID, USUBJID, AESEQ]

input:
  AE:
    path: input/ae.csv
    types: {AESEQ: int, AESTDTC: date}

output:
  path: adae.csv
  columns:
    [STUDYID, USUBJID, AESEQ, AEDECOD, ASTDT, AESEV, ASEVN, AOCCPIFL, AESEQS, LISTSEQ]
  report: adae-report.csv

columns:
  - name: STUDYID
    type: str
    label: Study Identifier
    derivation: AE.STUDYID

  - name: USUBJID
    type: str
    label: Unique Subject Identifier
    derivation: AE.USUBJID

  - name: AESEQ
    type: int
    label: Sequence Number
    derivation: AE.AESEQ

  - name: AEDECOD
    type: str
    label: Dictionary-Derived Term
    derivation: AE.AEDECOD

  - name: ASTDT
    type: date
    label: Analysis Start Date
    derivation: AE.AESTDTC

  - name: AESEV
    type: str
    label: Severity/Intensity
    derivation: AE.AESEV
    verifications:
      - allowed_values:
          values: [MILD, MODERATE, SEVERE]
      - not_missing:
          id: severity_collected
          severity: warning

  - name: ASEVN
    type: int
    label: Analysis Severity (N)
    derivation:
      mapping:
        source: AESEV
        dict:
          MILD: 1
          MODERATE: 2
          SEVERE: 3
        missing: 3

  - name: POSITION
    type: int
    label: Order by Severity
    derivation:
      row_number:
        window:
          group_by: [USUBJID, AEDECOD]
          order_by:
            - variable: ASEVN
              direction: desc
            - variable: ASTDT
              nulls: last
            - AESEQ

  - name: AOCCPIFL
    type: str
    label: 1st Max Sev./Int. Occur Within PT Flag
    derivation:
      flag: POSITION = 1

  - name: AESEQS
    type: str
    label: Records with the Same Term
    derivation:
      aggregate:
        expr: STR_JOIN(AESEQ)
        group_by: [USUBJID, AEDECOD]
        order_by: [AESEQ]
        separator: "; "

  - name: LISTSEQ
    type: str
    label: Sequence Number for Listing
    derivation:
      str_pad:
        source: AESEQ
        width: 3

verifications:
  - row_count:
      id: one_flag_per_term
      group_by: [USUBJID, AEDECOD]
      filter: AOCCPIFL = 'Y'
      min: 1
      max: 1
