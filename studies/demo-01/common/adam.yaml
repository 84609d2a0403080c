yamaa: "1.0"
type: spec
# Every analysis dataset after ADSL starts from these subject-level columns.
model: ADaM

input:
  ADSL:
    path: ../data/adam/adsl.csv
    schema: ../adam/adsl.yaml
    key: [STUDYID, USUBJID]

columns:
  - copy:
      dataset: ADSL
      columns: [AGEGR1, SEX, SAFFL, TRT01A, TRTSDT, TRTEDT]
      submission:
        core: Perm
        mandatory: false
