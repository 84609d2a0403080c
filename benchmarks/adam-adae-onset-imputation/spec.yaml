yamaa: "1.0"
type: spec
domain: ADAE
keys: [STUDYID, USUBJID, AESEQ]
base: AE

input:
  AE:
    path: input/ae.csv
    types: {AESEQ: int}
  ADSL:
    path: input/adsl.csv
    key: [USUBJID]
    types: {TRTSDTM: datetime, DTHDTM: datetime}

output:
  path: adae.csv
  columns:
    [STUDYID, USUBJID, AESEQ, AETERM, ASTDTM, ASTDTF, ASTTMF, ONSETPRC, AENDTM,
     TRTEMFL]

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

  - name: AETERM
    type: str
    label: Reported Term for the Adverse Event
    derivation: AE.AETERM

  - name: TRTSDTM
    type: datetime
    label: Datetime of First Exposure to Treatment
    derivation: ADSL.TRTSDTM

  - name: AENDTM
    type: datetime
    label: Analysis End Datetime
    derivation:
      impute:
        type: datetime
        source: AE.AEENDTC
        month: 12
        day: last
        time: last
        not_after: ADSL.DTHDTM

  - name: ASTDTM
    type: datetime
    label: Analysis Start Datetime
    derivation:
      impute:
        type: datetime
        source: AE.AESTDTC
        month: 1
        day: first
        time: first
        not_before: TRTSDTM
        not_after: AENDTM
        fallback: TRTSDTM

  - name: ASTDTF
    type: str
    label: Analysis Start Date Imputation Flag
    derivation:
      imputation_flag:
        source: ASTDTM
        part: date

  - name: ASTTMF
    type: str
    label: Analysis Start Time Imputation Flag
    derivation:
      imputation_flag:
        source: ASTDTM
        part: time
        seconds_collected: false

  - name: ONSETPRC
    type: str
    label: Collected Precision of Start
    derivation:
      precision:
        type: datetime
        source: AE.AESTDTC

  - name: TRTEMFL
    type: str
    label: Treatment Emergent Analysis Flag
    derivation:
      flag: ASTDTM >= TRTSDTM

verifications:
  - assert:
      id: starts_before_it_ends
      when: ASTDTM IS NOT NULL AND AENDTM IS NOT NULL
      require: ASTDTM <= AENDTM
