yamaa: "1.0"
type: spec
domain: DM
keys: [STUDYID, SUBJID]
base: FORMS
filter: FORMS.STATUS = 'ACTIVE'

input:
  FORMS:
    path: input/forms.csv
    types: {FORMNO: int, CONSENT: date, BIRTH: date}
  SITES:
    path: input/sites.csv
    key: [SITEID]
    require_match: true

output:
  path: dm.csv
  columns:
    [STUDYID, DOMAIN, USUBJID, SUBJID, SITEID, RFICDTC, BRTHDTC, AGE, SEX, RACE,
     COUNTRY]

columns:
  - name: STUDYID
    type: str
    label: Study Identifier
    derivation: FORMS.STUDY

  - name: DOMAIN
    type: str
    label: Domain Abbreviation
    derivation: "'DM'"

  - name: SUBJID
    type: str
    label: Subject Identifier for the Study
    derivation: FORMS.SUBJECT

  - name: USUBJID
    type: str
    label: Unique Subject Identifier
    derivation:
      str_template: "{STUDYID}-{SUBJID}"
    verifications:
      - matches:
          pattern: "^DEMO-01-[0-9]{3}$"

  - name: SITEID
    type: str
    label: Study Site Identifier
    derivation: FORMS.SITE

  - name: RFICDTC
    type: date
    label: Date/Time of Informed Consent
    derivation:
      source:
        variable: FORMS.CONSENT
        order_by: [FORMS.CONSENT]
        keep: first

  - name: BRTHDTC
    type: date
    label: Date/Time of Birth
    derivation: FORMS.BIRTH

  - name: AGE
    type: int
    label: Age
    derivation:
      diff:
        type: date
        start: BRTHDTC
        end: RFICDTC
        unit: year

  - name: SEX
    type: str
    label: Sex
    derivation:
      mapping:
        source: FORMS.SEX
        dict:
          Female: F
          Male: M
        case_sensitive: false
        missing: U

  - name: RACE
    type: str
    label: Race
    derivation:
      source:
        variable: FORMS.RACE
        order_by: [FORMS.FORMNO]
        keep: last

  - name: COUNTRY
    type: str
    label: Country
    derivation: SITES.COUNTRY

verifications:
  - unique: [USUBJID]
