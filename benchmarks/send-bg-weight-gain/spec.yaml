yamaa: "1.0"
type: spec
domain: BG
keys: [STUDYID, USUBJID, BGSEQ]

input:
  BW: input/bw.parquet

output:
  path: bg.csv
  columns: [STUDYID, DOMAIN, USUBJID, BGSEQ, BGTESTCD, BGSTRESN, BGSTRESU, BGDY, BGENDY]
  order_by: [USUBJID, BGSEQ]

windows:
  usable:
    group_by: [BW.USUBJID]
    order_by: [BW.BWDY]
    filter: BW.BWEXCLFL IS NULL AND BW.BWSTRESN IS NOT NULL

intermediates:
  # Each usable weighing beside the one before it; an animal's first has none.
  - id: INTERVAL
    dataset: BW
    derivations:
      PREVDY:
        row_value:
          source: BW.BWDY
          offset: -1
          window: usable
      PREVWT:
        row_value:
          source: BW.BWSTRESN
          offset: -1
          window: usable
    filter: BW.PREVDY IS NOT NULL

rows:
  - id: gain
    dataset: INTERVAL
    derivations:
      STUDYID: INTERVAL.STUDYID
      USUBJID: INTERVAL.USUBJID
      BGDY: INTERVAL.PREVDY
      BGENDY: INTERVAL.BWDY
      BGSTRESN: INTERVAL.BWSTRESN - INTERVAL.PREVWT

columns:
  - name: STUDYID
    type: str
    label: Study Identifier

  - name: DOMAIN
    type: str
    label: Domain Abbreviation
    derivation: "'BG'"

  - name: USUBJID
    type: str
    label: Unique Subject Identifier

  - name: BGDY
    type: int
    label: Study Day of Start of Interval

  - name: BGENDY
    type: int
    label: Study Day of End of Interval

  - name: BGSEQ
    type: int
    label: Sequence Number
    derivation:
      row_number:
        window:
          group_by: [USUBJID]
          order_by: [BGENDY]

  - name: BGTESTCD
    type: str
    label: Test Short Name
    derivation: "'BWGAIN'"

  - name: BGSTRESN
    type: float
    label: Standardized Result in Numeric Format

  - name: BGSTRESU
    type: str
    label: Unit of the Standardized Result
    derivation: "'g'"
