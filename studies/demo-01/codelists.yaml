yamaa: "1.0"
type: codelists
standard:
  name: CDISC/NCI
  publishing_set: SDTM
  version: "2024-03-29"

codelists:
  - id: SEX
    name: Sex
    alias: C66731
    data_type: text
    items:
      - value: F
        decode: Female
        alias: C16576
      - value: M
        decode: Male
        alias: C20197
      - value: U
        decode: Unknown
        alias: C17998

  - id: NY
    name: No Yes Response
    alias: C66742
    data_type: text
    items:
      - value: N
        decode: "No"
        alias: C49487
      - value: Y
        decode: "Yes"
        alias: C49488

  - id: AGEU
    name: Age Unit
    alias: C66781
    data_type: text
    items:
      - value: YEARS
        alias: C29848

  - id: AESEV
    name: Severity/Intensity Scale for Adverse Events
    alias: C66769
    data_type: text
    items:
      - value: MILD
        rank: 1
        alias: C41338
      - value: MODERATE
        rank: 2
        alias: C41339
      - value: SEVERE
        rank: 3
        alias: C41340

  - id: VSTESTCD
    name: Vital Signs Test Code
    alias: C66741
    extensible: true
    data_type: text
    items:
      - value: SYSBP
        decode: Systolic Blood Pressure
        alias: C25298
      - value: DIABP
        decode: Diastolic Blood Pressure
        alias: C25299
      - value: WEIGHT
        decode: Weight
        alias: C25208
      - value: CUFFSIZE
        decode: Cuff Size
        extended: true

  - id: VSRESU
    name: Units for Vital Signs Results
    alias: C66770
    extensible: true
    data_type: text
    items:
      - value: mmHg
        alias: C49670
      - value: kg
        alias: C28252
      - value: LB
        alias: C48531
