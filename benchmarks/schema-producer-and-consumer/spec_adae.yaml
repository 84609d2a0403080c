yamaa: "1.0"
type: spec
domain: ADAE
keys: [STUDYID, USUBJID, AESEQ]
base: AE

input:
  AE:
    path: input/ae.csv
    types: {AESEQ: int, AESTDTC: date}
  ADSL:
    path: adsl.csv
    schema: spec_adsl.yaml
    key: [USUBJID]

output:
  path: adae.csv
  columns: [STUDYID, USUBJID, AESEQ, TRT01A, TRTSDT, TRTEDT, AETERM, ASTDT, TRTEMFL]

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

  - copy:
      dataset: ADSL
      columns: [TRT01A, TRTSDT, TRTEDT]

  - name: AETERM
    type: str
    label: Reported Term for the Adverse Event
    derivation: AE.AETERM

  - name: ASTDT
    type: date
    label: Analysis Start Date
    derivation: AE.AESTDTC

  - name: FOLLOWDT
    type: date
    label: End of Safety Follow-up
    derivation:
      shift:
        type: date
        source: TRTEDT
        days: 30

  - name: TRTEMFL
    type: str
    label: Treatment Emergent Analysis Flag
    derivation:
      flag:
        condition: TRTSDT IS NOT NULL AND ASTDT BETWEEN TRTSDT AND FOLLOWDT
        false_value: N
        missing: Y
