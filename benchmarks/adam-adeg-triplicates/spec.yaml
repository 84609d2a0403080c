yamaa: "1.0"
type: spec
domain: ADEG
keys: [STUDYID, USUBJID, AVISIT, PARAMCD]

input:
  ECG:
    path: input/ecg.csv
    types: {QT: float, RR: float}

output:
  path: adeg.csv
  columns: [STUDYID, USUBJID, AVISIT, PARAMCD, NREP, AVAL, AVALCAT1]
  decimals: 1
  order_by: [USUBJID, AVISIT, PARAMCD]

rows:
  - id: mean_qt
    group_by: [ECG.STUDYID, ECG.USUBJID, ECG.VISIT]
    filter: NREP >= 2
    derivations:
      PARAMCD: "'QT'"
      NREP:
        aggregate: COUNT(ECG.QT)
      AVAL:
        aggregate: MEAN(ECG.QT)

  - id: mean_rr
    group_by: [ECG.STUDYID, ECG.USUBJID, ECG.VISIT]
    filter: NREP >= 2
    derivations:
      PARAMCD: "'RR'"
      NREP:
        aggregate: COUNT(ECG.RR)
      AVAL:
        aggregate: MEAN(ECG.RR)

  - id: fridericia
    group_by: [ECG.STUDYID, ECG.USUBJID, ECG.VISIT]
    filter: NQT >= 2 AND NRR >= 2
    derivations:
      PARAMCD: "'QTCF'"
      NQT:
        aggregate: COUNT(ECG.QT)
      NRR:
        aggregate: COUNT(ECG.RR)
      AVAL:
        aggregate: "MEAN(ECG.QT) / POWER(MEAN(ECG.RR) / 1000, 1 / 3)"

columns:
  - name: STUDYID
    type: str
    label: Study Identifier
    derivation: ECG.STUDYID

  - name: USUBJID
    type: str
    label: Unique Subject Identifier
    derivation: ECG.USUBJID

  - name: AVISIT
    type: str
    label: Analysis Visit
    derivation: ECG.VISIT

  - name: PARAMCD
    type: str
    label: Parameter Code

  - name: NREP
    type: int
    label: Number of Replicates
    derivation: null

  - name: NQT
    type: int
    label: Number of QT Values
    derivation: null

  - name: NRR
    type: int
    label: Number of RR Values
    derivation: null

  - name: AVAL
    type: float
    label: Analysis Value

  - name: AVALCAT1
    type: str
    label: Analysis Value Category 1
    derivation:
      case:
        - when: PARAMCD = 'QTCF'
          then:
            cut:
              source: AVAL
              breaks: [450, 480]
              closed: right
              labels: ["<=450", ">450 to 480", ">480"]
