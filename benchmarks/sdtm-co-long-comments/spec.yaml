yamaa: "1.0"
type: spec
domain: CO
keys: [STUDYID, USUBJID, COSEQ]
filter: NOTES.TEXT IS NOT NULL

input:
  NOTES: input/notes.csv

output:
  path: co.csv
  columns: [STUDYID, DOMAIN, USUBJID, COSEQ, RDOMAIN, COVAL, COVAL1, COVAL2]

columns:
  - name: STUDYID
    type: str
    label: Study Identifier
    derivation: NOTES.STUDYID

  - name: DOMAIN
    type: str
    label: Domain Abbreviation
    derivation: "'CO'"

  - name: USUBJID
    type: str
    label: Unique Subject Identifier
    derivation: NOTES.USUBJID

  - name: COSEQ
    type: int
    label: Sequence Number
    derivation: NOTES.NUMBER

  - name: RDOMAIN
    type: str
    label: Related Domain Abbreviation
    derivation:
      str_substr:
        source: NOTES.FORM
        start: 1
        length: 2

  - name: COVAL
    type: str
    label: Comment
    derivation:
      str_substr:
        source: NOTES.TEXT
        piece: 1
        length: 30
    verifications:
      - not_missing
      - max_length:
          max: 30

  - name: COVAL1
    type: str
    label: Comment 1
    derivation:
      str_substr:
        source: NOTES.TEXT
        piece: 2
        length: 30

  - name: COVAL2
    type: str
    label: Comment 2
    derivation:
      str_substr:
        source: NOTES.TEXT
        piece: 3
        length: 30

  - name: REST
    type: str
    label: Text That Does Not Fit
    derivation:
      str_substr:
        source: NOTES.TEXT
        piece: 4
        length: 30

  - name: NCHAR
    type: int
    label: Length of the Whole Comment
    derivation:
      str_length:
        source: NOTES.TEXT

verifications:
  - assert:
      id: no_text_lost
      require: REST IS NULL
  - assert:
      id: short_comments_stay_whole
      when: NCHAR <= 30
      require: COVAL1 IS NULL
