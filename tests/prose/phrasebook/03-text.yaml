# Text and rounding

Upper case:
  data: A; café; .
  rule: "str_case: {source: A, to: upper, missing: NONE}"
  says: |-
    A in upper case. If A is missing, use "NONE".
  gives: [CAFé, NONE]

Sentence case:
  data: A; hEAD ACHE
  rule: "str_case: {source: A, to: sentence}"
  says: |-
    A with its first character in upper case and the rest in lower case.
  gives: [Head ache]

Title case:
  data: A; crohn's 2nd
  rule: "str_case: {source: A, to: title}"
  says: |-
    A with the first letter of every run of letters in upper case (also after a digit or an apostrophe) and the rest in lower case.
  gives: [Crohn'S 2Nd]

Proper case:
  data: A; crohn's 2nd (left-side)
  rule: "str_case: {source: A, to: proper}"
  says: |-
    A in lower case, but with upper case for the first character and for each character that follows a space, "/", "-", "(", "." or a tab.
  gives: [Crohn's 2nd (Left-Side)]

Proper case with other delimiters:
  data: A; a_b c
  rule: "str_case: {source: A, to: proper, delimiters: _}"
  says: |-
    A in lower case, but with upper case for the first character and for each character that follows "_".
  gives: [A_B c]

A number with fixed decimals:
  data: A:float; 2.675; -0.001; 12345.6; .
  rule: "str_decimal: {source: A, decimals: 2, width: 5, missing: ND}"
  says: |-
    A as text with exactly 2 decimals, halves away from zero and no minus zero. Pad it on the left with spaces to at least 5 characters. If A is missing, use "ND".
  gives: [" 2.68", " 0.00", "12345.60", ND]

Padding:
  data: A:int; 7; 1234
  rule: "str_pad: {source: A, width: 3}"
  says: |-
    A as text, padded on the left with spaces to at least 3 characters.
  gives: ["  7", "1234"]

Extracting a match:
  data: A; V12 V13; V; x; .
  rule: "str_extract: {source: A, pattern: 'V(\\d+)?', group: 1, no_match: other, missing: blank}"
  says: |-
    Capture group 1 of the first match in A of the regular expression "V(\d+)?". No match gives "other". A match in which that group takes no part gives missing. If A is missing, use "blank".
  gives: ["12", null, other, blank]

Length:
  data: A; é b; .
  rule: "str_length: {source: A, missing: 0}"
  type: int
  says: |-
    The number of characters in A. If A is missing, use 0.
  gives: [3, 0]

Replacing:
  data: A; a-b-c; x; .
  rule: "str_replace: {source: A, pattern: '(-)', replacement: $1, missing: blank}"
  says: |-
    A with every match of the regular expression "(-)" replaced by "$1", taken literally. If A is missing, use "blank".
  gives: [a$1b$1c, x, blank]

Part of a text:
  data: A; abcdef; abc; a; .
  rule: "str_substr: {source: A, start: 2, length: 3, missing: blank}"
  says: |-
    Characters 2 to 4 (or the end, if sooner) of A. Missing if it has fewer than 2 characters. If A is missing, use "blank".
  gives: [bcd, bc, null, blank]

Part of a text that may be empty:
  data: A; ab; x
  spec: "columns: [{name: B, type: str, derivation: {str_replace: {source: A, pattern: x, replacement: ''}}}]"
  rule: "str_substr: {source: B, start: 1}"
  says: |-
    Characters 1 to the end of B. Empty text gives missing.
  gives: [ab, null]

A piece of a long text:
  data: A; ab cd ef; abcdefg h; ab
  rule: "str_substr: {source: A, piece: 2, length: 5}"
  says: |-
    Piece 2 of A when it is split into pieces of at most 5 characters. Each piece is as long as it can be while ending at the end of a word (a run with no white space), and the white space after it is dropped. A word longer than a piece starts a piece and is cut, and white space at the very start is part of the first word. Missing if there are fewer pieces.
  gives: [ef, fg h, null]

Joining text:
  data: A,B; a,b; a,.
  rule: "str_template: {template: '{A}-{{{B}}}', missing: incomplete}"
  says: |-
    The concatenation of A, "-{", B and "}". A missing part makes the whole result "incomplete".
  gives: ["a-{b}", incomplete]

Rounding:
  data: A:float; 2.675; -0.125
  rule: "round_half_away_from_zero: {source: A, digits: 2}"
  type: float
  show: ["Convention: Halves away from zero"]
  says: |-
    A rounded to 2 decimals, halves away from zero.
    Convention: Halves away from zero: -0.25 rounds to -0.3. A value within about 0.000000015 of a last-place unit below a half counts as a half, so 2.675 rounds to 2.68.
  gives: [2.68, -0.13]

Rounding to tens:
  data: A:float; 25; -25
  rule: "round_half_away_from_zero: {source: A, digits: -1}"
  type: int
  says: |-
    A rounded to the nearest 10, halves away from zero.
  gives: [30, -30]
