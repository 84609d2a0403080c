yamaa: "1.0"
type: codelists

codelists:
  - id: ARMCD
    name: Arm Code
    data_type: text
    items:
      - value: DEMO
        decode: Demomab
      - value: PBO
        decode: Placebo

  - id: CUFF
    name: Cuff Size
    data_type: text
    items:
      - value: SMALL
      - value: STANDARD
      - value: LARGE

  - id: AGEGR1
    name: Age Group
    data_type: text
    items:
      - value: "<65"
        rank: 1
      - value: ">=65"
        rank: 2

  - id: PARAMCD
    name: Vital Signs Parameter Code
    data_type: text
    items:
      - value: SYSBP
        decode: Systolic Blood Pressure (mmHg)
      - value: DIABP
        decode: Diastolic Blood Pressure (mmHg)
      - value: WEIGHT
        decode: Weight (kg)
      - value: MAP
        decode: Mean Arterial Pressure (mmHg)

  - id: MEDDRA
    name: Adverse Event Dictionary
    data_type: text
    external:
      dictionary: MedDRA
      version: "27.0"
      href: "https://www.meddra.org/"
