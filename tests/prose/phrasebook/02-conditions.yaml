# Conditions and choices

A flag:
  data: AGE:int; 70; 40; .
  rule: "flag: AGE >= 65"
  says: |-
    "Y" if AGE ≥ 65. Otherwise missing.
  gives: [Y, null, null]

A negated condition:
  data: A:int,B:int; 1,1; 1,5; .,1; .,5
  rule: "flag: {condition: NOT (A < 3 AND B BETWEEN 0 AND 2), true_value: T, false_value: F, missing: U}"
  show: ["Convention: Unknown conditions"]
  says: |-
    "T" if A ≥ 3 or B < 0 or B > 2. "F" if that is false. "U" if it is unknown for lack of a value.
    Convention: Unknown conditions: Parts joined by “and” are false if any part is false. Parts joined by “or” are true if any part is true. Otherwise one unknown part makes the whole condition unknown.
  gives: [F, T, U, T]

Nested conditions:
  data: A,B:int,C:date; a,1,.; b,1,2025-01-01; c,9,2025-01-01; c,.,2025-06-01
  rule: "flag: (A IN ('a', 'b') AND C IS NULL) OR (B > 5 AND C <= DATE '2025-01-01')"
  says: |-
    "Y" if any of:
    • A is one of "a", "b" and C is missing
    • B > 5 and C ≤ the date 2025-01-01
    Otherwise missing.
  gives: [Y, null, Y, null]

A list that holds a variable:
  data: A,B; a,b; a,.; x,b
  rule: "flag: A NOT IN ('x', B)"
  says: |-
    "Y" if A ≠ "x" and A ≠ B. Otherwise missing.
  gives: [Y, null, null]

Text patterns:
  data: A; 5%; a5%; 5x; A-1
  rule: "flag: A LIKE '5!%' ESCAPE '!' OR A LIKE '_-%'"
  says: |-
    "Y" if A = "5%" or A consists of any one character, then "-", then any text (even empty). Otherwise missing.
  gives: [Y, null, null, Y]

A pattern in a variable:
  data: A,P; abc,a%; abc,b%
  rule: "flag: A LIKE P"
  says: |-
    "Y" if A fits, as a whole, the pattern in P (where % stands for any run of characters, _ for any one). Otherwise missing.
  gives: [Y, null]

Text order:
  data: A; 10; B; 8
  rule: "flag: A < '9'"
  show: ["Convention: Text"]
  says: |-
    "Y" if A < "9". Otherwise missing.
    Convention: Text: Text is compared exactly, with letter case and spaces. It is ordered by character code: "10" before "9", "9" before "B", "B" before "a".
  gives: [Y, null, Y]

Every part of a condition is calculated:
  data: A:int; 2
  rule: "flag: A <> 0 AND 1 / A < 1"
  says: |-
    "Y" if A ≠ 0 and 1 / A < 1. Otherwise missing.
    Stops the run: Division by zero, even where another part of a condition already decides it.
  gives: [Y]
  stops: {"0": division_by_zero}

Branches:
  data: N:float,C; 2,x; .,<1; .,x
  rule: |
    case:
      - {when: N IS NOT NULL, then: N}
      - {when: C LIKE '<%', then: 0}
  type: float
  says: |-
    • If N is not missing: N.
    • Else if C starts with "<": 0.
    • Otherwise: missing.
  gives: [2, 0, null]

Branches that hold operations:
  data: A; a; B
  rule: |
    case:
      - {when: A = 'a', then: {str_case: {source: A, to: upper}}}
      - otherwise: {str_case: {source: A, to: lower}}
  says: |-
    If A = "a": A in upper case. Otherwise A in lower case.
  gives: [A, b]

A recode:
  data: A; m; F; x; .
  rule: "mapping: {source: A, dict: {M: Male, F: Female}, case_sensitive: false, unmapped: Other, missing: Unknown}"
  says: |-
    A, recoded, ignoring letter case: "M" → "Male"; "F" → "Female"; any other value → "Other"; missing → "Unknown".
  gives: [Male, Female, Other, Unknown]

Bands:
  data: AGE:int; 17; 18; 65; .
  rule: "cut: {source: AGE, breaks: [18, 65], labels: [child, adult, elderly]}"
  says: |-
    • If AGE < 18: "child".
    • If 18 ≤ AGE < 65: "adult".
    • If AGE ≥ 65: "elderly".
    • If AGE is missing: missing.
  gives: [child, adult, elderly, null]

Bands closed on the right:
  data: AGE:int; 65; 66; .
  rule: "cut: {source: AGE, breaks: [65], labels: [low, high], closed: right, missing: unknown}"
  says: |-
    • If AGE ≤ 65: "low".
    • If AGE > 65: "high".
    • If AGE is missing: "unknown".
  gives: [low, high, unknown]

The first available value:
  data: A,B; a,b; .,b; .,.
  rule: "first_available: {sources: [A, B], missing: neither}"
  says: |-
    The first non-missing of A and B, or else "neither".
  gives: [a, b, neither]

The largest value:
  data: A:int,B:int; 1,2; 1,.; .,.
  rule: "greatest: {sources: [A, B]}"
  type: int
  says: |-
    The largest non-missing of A and B.
  gives: [2, 1, null]

The earliest date:
  data: A:date,B:date; 2025-02-01,2025-01-01; 2025-02-01,.
  rule: "least: {sources: [A, B]}"
  type: date
  says: |-
    The earliest non-missing of A and B.
  gives: [2025-01-01, 2025-02-01]

A project's function:
  data: A:int; 4; .
  files:
    project.yaml: |
      {yamaa: "1.0", type: project, functions: [scaled.yaml], sdtm: {specs: [spec.yaml]}}
    phrasebook_scaling.py: |
      def scaled(amount, factor):
          return amount * factor
    scaled.yaml: |
      yamaa: "1.0"
      type: function
      name: scaled
      description: An amount times a factor.
      params: [{name: amount, type: int}, {name: factor, type: int}]
      returns: int
      implementations: {python: phrasebook_scaling.scaled}
      tests:
        - {id: usual, covers: [normal], args: {amount: 2, factor: 3}, result: 6}
        - {id: zero, covers: [boundary], args: {amount: 0, factor: 3}, result: 0}
        - {id: no-amount, covers: ["short-circuit-missing:amount"], args: {amount: null, factor: 3}, result: null}
        - {id: no-factor, covers: ["short-circuit-missing:factor"], args: {amount: 2, factor: null}, result: null}
  spec: "model: SDTM"
  rule: "function: {name: scaled, args: {amount: A, factor: 10}}"
  type: int
  says: |-
    The result of the project's routine scaled, with amount = A and factor = 10. Its author describes it as: An amount times a factor. Missing, without calling it, if amount is missing. Its code is phrasebook_scaling.scaled in Python.
  gives: [40, null]

A flag that cannot be unknown:
  data: A; a; .
  rule: "flag: {condition: A IS NULL, false_value: N, missing: U}"
  says: |-
    "Y" if A is missing. Otherwise "N".
  gives: [N, Y]

A comparison with missing:
  data: A; a; .
  rule: "flag: A = NULL"
  says: |-
    Missing.
  gives: [null, null]
