# The sponsor, the author and their template are invented.
title: SDTM and ADaM Specification
sponsor: Example Pharma
author: Example CRO
notice: Confidential. An invented study.
template:
  file: sponsor-template.xlsx
  sheet: Dataset
  columns:
    "No.": order
    Variable: name
    Label: label
    Type: type
    Length: length
    Codelist / Format: terms
    Core: core
    Origin: origin
    Source / Derivation: rule
    Define Comment: comment
    Notes: other
