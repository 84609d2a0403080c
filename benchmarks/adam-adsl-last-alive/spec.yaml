yamaa: "1.0"
type: spec
domain: ADSL
keys: [STUDYID, USUBJID]
base: DM

input:
  DM:
    path: input/dm.csv
    types: {AGE: int, RFICDTC: date, DTHDTC: date}
  SV:
    path: input/sv.csv
    key: [USUBJID]
    types: {SVSTDTC: date}
  AE: input/ae.csv

output:
  path: adsl.csv
  columns: [STUDYID, USUBJID, AGE, AGEGR1, LSTALVDT, LSTALVN]

intermediates:
  - id: LASTAE
    dataset: AE
    key: [USUBJID]
    derivations:
      ONSET:
        to_date:
          source: AESTDTC
    order_by: [AE.ONSET]
    keep: last

columns:
  - name: STUDYID
    type: str
    label: Study Identifier
    derivation: DM.STUDYID

  - name: USUBJID
    type: str
    label: Unique Subject Identifier
    derivation: DM.USUBJID

  - name: AGE
    type: int
    label: Age
    derivation: DM.AGE

  - name: AGEGR1
    type: str
    label: Pooled Age Group 1
    derivation:
      cut:
        source: AGE
        breaks: [65, 75]
        labels: ["<65", "65-74", ">=75"]
        missing: Unknown

  - name: VISITDT
    type: date
    label: Date of Last Visit
    derivation:
      aggregate:
        expr: MAX(SV.SVSTDTC)
        filter: SV.SVOCCUR = 'Y'

  - name: CONTACT
    type: date
    label: Date of Last Contact
    derivation:
      greatest:
        sources: [DM.RFICDTC, VISITDT, LASTAE.ONSET]

  - name: LSTALVDT
    type: date
    label: Date Last Known Alive
    derivation:
      first_available:
        sources: [DM.DTHDTC, CONTACT]

  - name: EPOCHDAY
    type: int
    label: Days Since 1970
    derivation:
      to_epoch_day:
        source: LSTALVDT

  - name: LSTALVN
    type: int
    label: Date Last Known Alive (SAS Date)
    derivation: EPOCHDAY + 3653
