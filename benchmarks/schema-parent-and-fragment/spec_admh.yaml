yamaa: "1.0"
type: spec
parent: spec_company.yaml
include: [spec_onset.yaml]
domain: ADMH
keys: [STUDYID, USUBJID, MHSEQ]

input:
  SOURCE:
    path: input/mh.csv
    types: {MHSEQ: int}

output:
  path: admh.csv
  columns: [STUDYID, USUBJID, MHSEQ, MHTERM, TRTSDT, ASTDT, ASTDTF, YEARSAGO]

columns:
  - name: MHSEQ
    type: int
    label: Sequence Number
    derivation: SOURCE.MHSEQ

  - name: MHTERM
    type: str
    label: Reported Term for the Medical History
    derivation: SOURCE.MHTERM

  - name: ONSET
    type: str
    label: Collected Start Date
    derivation: SOURCE.MHSTDTC

  - name: ASTDT
    label: Date of Diagnosis
    derivation:
      impute:
        day: 15

  - name: YEARSAGO
    type: int
    label: Years from Diagnosis to First Dose
    derivation:
      diff:
        type: date
        start: ASTDT
        end: TRTSDT
        unit: year
