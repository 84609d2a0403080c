phase: join
condition: multiple_matches
spec_paths: [intermediates.DEATH]
rule: LOOKUP-10
context:
  dataset: DS
  match_count: 2
