phase: validation
condition: incompatible_input_type
spec_paths: [columns.TRTDURD.derivation]
rule: FORMULA-12
context:
  actual: date
  expected: numeric
