yamaa: "1.0"
type: spec
domain: PP
keys: [STUDYID, USUBJID, PPSEQ]

input:
  NCA:
    path: input/nca.csv
    types: {DAY: int, R2ADJ: float}
  DOSES:
    path: input/doses.csv
    types: {DAY: int}

output:
  path: pp.csv
  columns:
    [STUDYID, DOMAIN, USUBJID, PPSEQ, PPTESTCD, PPTEST, PPORRES, PPSTRESN, PPSTRESU,
     PPSTAT, PPREASND, PPRFTDTC]
  order_by: [USUBJID, PPSEQ]

intermediates:
  - id: DOSE
    dataset: DOSES
    key: [USUBJID, DAY]
    require_match: true

rows:
  - id: cmax
    dataset: NCA
    filter: NCA.CMAX IS NOT NULL
    derivations:
      PPTESTCD: "'CMAX'"
      TESTORD: 1
      RESULT: NCA.CMAX
      UNIT: "'ng/mL'"

  - id: tmax
    dataset: NCA
    filter: NCA.TMAX IS NOT NULL
    derivations:
      PPTESTCD: "'TMAX'"
      TESTORD: 2
      RESULT: NCA.TMAX
      UNIT: "'h'"

  - id: auc
    dataset: NCA
    filter: NCA.AUCLAST IS NOT NULL
    derivations:
      PPTESTCD: "'AUCLST'"
      TESTORD: 3
      RESULT: NCA.AUCLAST
      UNIT: "'h*ng/mL'"

  - id: half_life
    dataset: NCA
    filter: NCA.THALF IS NOT NULL
    derivations:
      PPTESTCD: "'LAMZHL'"
      TESTORD: 4
      RESULT: NCA.THALF
      UNIT: "'h'"

columns:
  - name: STUDYID
    type: str
    label: Study Identifier
    derivation: NCA.STUDYID

  - name: DOMAIN
    type: str
    label: Domain Abbreviation
    derivation: "'PP'"

  - name: USUBJID
    type: str
    label: Unique Subject Identifier
    derivation: NCA.USUBJID

  - name: DAY
    type: int
    label: Profile Day
    derivation: NCA.DAY

  - name: TESTORD
    type: int
    label: Parameter Order

  - name: RESULT
    type: str
    label: Exported Result

  - name: UNIT
    type: str
    label: Exported Unit

  - name: PPSEQ
    type: int
    label: Sequence Number
    derivation:
      row_number:
        window:
          group_by: [USUBJID]
          order_by: [DAY, TESTORD]

  - name: PPTESTCD
    type: str
    label: Parameter Short Name

  - name: PPTEST
    type: str
    label: Parameter Name
    derivation:
      mapping:
        source: PPTESTCD
        dict:
          CMAX: Max Conc
          TMAX: Time of CMAX
          AUCLST: AUC to Last Nonzero Conc
          LAMZHL: Half-Life Lambda z

  - name: PPREASND
    type: str
    label: Reason Parameter Not Calculated
    derivation:
      case:
        - when: RESULT = 'NC'
          then: "'NOT CALCULABLE'"
        - when: PPTESTCD = 'LAMZHL' AND NCA.R2ADJ < 0.8
          then: "'POOR TERMINAL FIT'"

  - name: PPSTAT
    type: str
    label: Completion Status
    derivation:
      flag:
        condition: PPREASND IS NOT NULL
        true_value: NOT DONE

  - name: PPORRES
    type: str
    label: Result or Finding in Original Units
    derivation:
      case:
        - when: PPSTAT IS NULL
          then: RESULT

  - name: PPSTRESN
    type: float
    label: Numeric Result/Finding in Standard Units
    derivation: PPORRES
    verifications:
      - range:
          min: 0

  - name: PPSTRESU
    type: str
    label: Standard Units
    derivation:
      case:
        - when: PPSTAT IS NULL
          then: UNIT

  - name: PPRFTDTC
    type: str
    label: Date/Time of Reference Point
    derivation: DOSE.DOSEDTC

verifications:
  - all_or_none:
      columns: [PPORRES, PPSTRESN, PPSTRESU]
