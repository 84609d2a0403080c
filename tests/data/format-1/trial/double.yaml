yamaa: "1.0"
type: function
name: double
description: Twice the number.
params: [{name: x, type: int}]
returns: int
implementations: {python: sums.double}
tests:
  - {id: two, covers: [normal], args: {x: 2}, result: 4}
  - {id: zero, covers: [boundary], args: {x: 0}, result: 0}
  - {id: none, covers: ["short-circuit-missing:x"], args: {x: null}, result: null}
