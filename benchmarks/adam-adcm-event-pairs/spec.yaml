yamaa: "1.0"
type: spec
domain: ADCMAE
keys: [STUDYID, USUBJID, AESEQ, CMSEQ]

input:
  AE:
    path: input/ae.csv
    types: {AESEQ: int, AESTDTC: date, AEENDTC: date}
  CM:
    path: input/cm.csv
    types: {CMSEQ: int, CMSTDTC: date}

output:
  path: adcmae.csv
  columns: [STUDYID, USUBJID, AESEQ, AETERM, CMSEQ, CMTRT, LAGDAYS, CMRANK, NEVENTS]

intermediates:
  - id: DURING
    dataset: AE
    inner_join: CM
    key: [STUDYID, USUBJID]
    filter: >-
      CM.CMSTDTC >= AE.AESTDTC AND (AE.AEENDTC IS NULL OR CM.CMSTDTC <= AE.AEENDTC)
    derivations:
      STUDYID: AE.STUDYID
      USUBJID: AE.USUBJID
      AESEQ: AE.AESEQ
      AETERM: AE.AETERM
      CMSEQ: CM.CMSEQ
      CMTRT: CM.CMTRT
      LAG:
        diff:
          type: date
          start: AE.AESTDTC
          end: CM.CMSTDTC
          unit: day

rows:
  - id: pair
    dataset: DURING
    derivations:
      STUDYID: DURING.STUDYID
      USUBJID: DURING.USUBJID
      AESEQ: DURING.AESEQ
      AETERM: DURING.AETERM
      CMSEQ: DURING.CMSEQ
      CMTRT: DURING.CMTRT
      LAGDAYS: DURING.LAG

columns:
  - name: STUDYID
    type: str
    label: Study Identifier

  - name: USUBJID
    type: str
    label: Unique Subject Identifier

  - name: AESEQ
    type: int
    label: Adverse Event Sequence Number

  - name: AETERM
    type: str
    label: Reported Term for the Adverse Event

  - name: CMSEQ
    type: int
    label: Medication Sequence Number

  - name: CMTRT
    type: str
    label: Reported Name of Drug, Med, or Therapy

  - name: LAGDAYS
    type: int
    label: Days from Onset to Medication

  - name: CMRANK
    type: int
    label: Order of Medication Within Event
    derivation:
      rank:
        method: dense
        window:
          group_by: [USUBJID, AESEQ]
          order_by: [LAGDAYS]

  - name: NEVENTS
    type: int
    label: Events Paired with the Medication
    derivation:
      aggregate:
        expr: COUNT(AESEQ)
        group_by: [USUBJID, CMSEQ]
