yamaa: "1.0"
type: spec
domain: ADPC
keys: [STUDYID, USUBJID, PARAMCD, AVISIT, ATPTN]

input:
  PC:
    path: input/pc.csv
    types: {PCTPTNUM: float, PCSTRESN: float, PCLLOQ: float}

output:
  path: adpc.csv
  columns:
    [STUDYID, USUBJID, PARAMCD, AVISIT, ATPTN, PCSTRESC, ALLOQ, AVAL, DTYPE, ANL01FL]
  order_by: [USUBJID, PARAMCD, AVISIT, ATPTN]

windows:
  assayed:
    group_by: [USUBJID, PARAMCD, AVISIT]
    order_by: [ATPTN]
    filter: PCSTRESC IS NOT NULL

columns:
  - name: STUDYID
    type: str
    label: Study Identifier
    derivation: PC.STUDYID

  - name: USUBJID
    type: str
    label: Unique Subject Identifier
    derivation: PC.USUBJID

  - name: PARAMCD
    type: str
    label: Parameter Code
    derivation: PC.PCTESTCD

  - name: AVISIT
    type: str
    label: Analysis Visit
    derivation: PC.VISIT

  - name: ATPTN
    type: float
    label: Analysis Timepoint (N)
    derivation: PC.PCTPTNUM

  - name: PCSTRESC
    type: str
    label: Character Result/Finding in Std Format
    derivation: PC.PCSTRESC

  - name: MEASURED
    type: float
    label: Measured Concentration
    derivation: PC.PCSTRESN

  - name: ALLOQ
    type: float
    label: Analysis Lower Limit of Quantitation
    derivation: PC.PCLLOQ

  - name: LASTCONC
    type: float
    label: Latest Measurable Concentration
    derivation:
      locf:
        source: MEASURED
        window: assayed

  - name: PREVCONC
    type: float
    label: Concentration of Previous Sample
    derivation:
      row_value:
        source: MEASURED
        offset: -1
        window: assayed

  - name: DTYPE
    type: str
    label: Derivation Type
    derivation:
      case:
        - when: PCSTRESC = 'BLQ' AND LASTCONC IS NULL
          then: "'ZERO'"
        - when: PCSTRESC = 'BLQ' AND PREVCONC IS NOT NULL
          then: "'HALFLLOQ'"

  - name: AVAL
    type: float
    label: Analysis Value
    derivation:
      case:
        - when: DTYPE = 'ZERO'
          then: 0
        - when: DTYPE = 'HALFLLOQ'
          then: ALLOQ / 2
        - otherwise: MEASURED

  - name: ANL01FL
    type: str
    label: Analysis Flag 01
    derivation:
      flag: AVAL IS NOT NULL

verifications:
  - assert:
      id: measured_at_or_above_limit
      when: MEASURED IS NOT NULL
      require: MEASURED >= ALLOQ
