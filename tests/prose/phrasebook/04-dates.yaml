# Dates and times

Days between dates:
  data: A:date,B:date; 2025-01-01,2025-01-09; 2025-01-01,2025-01-01
  rule: "diff: {start: A, end: B, type: date, unit: day}"
  type: int
  says: |-
    B - A, in days.
  gives: [8, 0]

Days, counting neither end:
  data: A:date,B:date; 2025-01-01,2025-01-09; 2025-01-01,2025-01-01; 2025-01-09,2025-01-01
  rule: "diff: {start: A, end: B, type: date, unit: day, closed: neither}"
  type: int
  says: |-
    The days from A to B, counting neither. That is their difference, moved 1 towards zero; zero stays zero.
  gives: [7, 0, -7]

Weeks:
  data: A:date,B:date; 2025-01-01,2025-01-14; 2025-01-14,2025-01-01
  rule: "diff: {start: A, end: B, type: date, unit: week}"
  type: int
  says: |-
    The whole weeks (cut towards zero) from A to B.
  gives: [1, -1]

Months:
  data: A:date,B:date; 2025-01-31,2025-02-28; 2025-01-31,2025-02-27; 2025-02-28,2025-01-31
  rule: "diff: {start: A, end: B, type: date, unit: month}"
  type: int
  says: |-
    The completed months from A to B.
  gives: [1, 0, -1]

Elapsed seconds:
  data: A:datetime,B:datetime; 2025-01-01T00:00,2025-01-02T12:00
  rule: "diff: {start: A, end: B, type: datetime, unit: second}"
  type: int
  says: |-
    B - A, in seconds.
  gives: [129600]

Elapsed minutes:
  data: A:datetime,B:datetime; 2025-01-01T00:00,2025-01-02T12:00
  rule: "diff: {start: A, end: B, type: datetime, unit: minute}"
  type: float
  says: |-
    B - A, in minutes (not rounded).
  gives: [2160]

Elapsed hours:
  data: A:datetime,B:datetime; 2025-01-01T00:00,2025-01-02T12:00
  rule: "diff: {start: A, end: B, type: datetime, unit: hour}"
  type: float
  says: |-
    B - A, in hours (not rounded).
  gives: [36]

Elapsed days:
  data: A:datetime,B:datetime; 2025-01-01T00:00,2025-01-02T12:00
  rule: "diff: {start: A, end: B, type: datetime, unit: day}"
  type: float
  says: |-
    B - A, in days of 24 hours (not rounded).
  gives: [1.5]

Study day:
  data: A:date,B:date; 2025-01-10,2025-01-10; 2025-01-09,2025-01-10
  rule: "study_day: {source: A, reference: B}"
  type: int
  says: |-
    The study day of A, with B as day 1.
  gives: [1, -1]

Moving a date:
  data: A:date; 2025-03-01
  rule: "shift: {source: A, type: date, days: -1}"
  type: date
  says: |-
    A minus 1 day.
  gives: [2025-02-28]

Moving a datetime by a variable:
  data: A:datetime,N:float; 2025-01-01T00:00,0.075; 2025-01-01T00:00,-0.075
  rule: "shift: {source: A, type: datetime, amount: N, unit: minute}"
  type: datetime
  says: |-
    A plus N minutes. The amount is first rounded to whole seconds, halves away from zero.
  gives: ["2025-01-01T00:00:05", "2024-12-31T23:59:55"]

Moving a datetime by seconds:
  data: A:datetime; 2025-01-01T00:00
  rule: "shift: {source: A, type: datetime, amount: 2, unit: second}"
  type: datetime
  says: |-
    A plus 2 seconds.
  gives: ["2025-01-01T00:00:02"]

Moving a datetime by hours:
  data: A:datetime; 2025-01-01T00:00
  rule: "shift: {source: A, type: datetime, amount: 2, unit: hour}"
  type: datetime
  says: |-
    A plus 2 hours.
  gives: ["2025-01-01T02:00:00"]

Moving a datetime by days:
  data: A:datetime; 2025-01-01T00:00
  rule: "shift: {source: A, type: datetime, amount: 2, unit: day}"
  type: datetime
  says: |-
    A plus 2 days of 24 hours.
  gives: ["2025-01-03T00:00:00"]

The date in collected text:
  data: A; 2025-01-02T10; 2025-01; 2025---15
  rule: "to_date: {source: A}"
  type: date
  show: ["Convention: ISO 8601 text"]
  says: |-
    The date part of A, if complete.
    Stops the run: Text that is no valid date, time or duration.
    Convention: ISO 8601 text: Collected dates follow YYYY-MM-DDThh:mm:ss and may end after any part. They are read up to the first unknown part, so "2025---15" counts as "2025". Impossible dates, one-digit parts, spaces, fractions of a second, time zones and intervals are invalid. A date that its rule does not complete gives missing. So does invalid text, unless a check forbids it.
  gives: [2025-01-02, null, null]
  stops: {2025-02-30: invalid_date_text, "2025-01-02T10:00Z": invalid_date_text}

Days since 1970:
  data: A:date; 1970-01-01; 1969-12-31
  rule: "to_epoch_day: {source: A}"
  type: int
  says: |-
    The days from 1970-01-01 (day 0) to A.
  gives: [0, -1]

The time of day:
  data: A:datetime; 2025-01-01T01:00:05
  rule: "time_of_day: {source: A}"
  type: int
  says: |-
    The time of day of A, in seconds since midnight.
  gives: [3605]

Dates written with month names:
  data: A; 04mar2001; MAR2001; 2001-03; 4MAR2001
  rule: "date_text: {source: A, forms: [iso, ddmonyyyy, monyyyy], invalid: bad}"
  says: |-
    A read as ISO 8601, DDMONYYYY or MONYYYY (giving YYYY-MM) and written as ISO 8601. Any other text, or an impossible date, gives "bad".
  gives: [2001-03-04, 2001-03, 2001-03, bad]

Dates written month first:
  data: A; 03/04/2001; 20010304
  rule: "date_text: {source: A, forms: [mdy_slash, yyyymmdd]}"
  says: |-
    A read as MM/DD/YYYY or YYYYMMDD and written as ISO 8601.
    Stops the run: Text that is no valid date, time or duration.
  gives: [2001-03-04, 2001-03-04]
  stops: {02/30/2001: invalid_date_text}

Dates written day first:
  data: A; 03/04/2001
  rule: "date_text: {source: A, forms: [dmy_slash]}"
  says: |-
    A read as DD/MM/YYYY and written as ISO 8601.
  gives: [2001-04-03]

ISO 8601 text from parts:
  data: Y:int,M,D:int,H:int,N:int,S:int; 2025,03,4,5,6,7; 2025,.,4,5,6,7; 2025,3,4,5,6,7; .,03,4,5,6,7
  rule: "dtc: {year: Y, month: M, day: D, hour: H, minute: N, second: S, invalid: bad}"
  says: |-
    The text YYYY-MM-DDThh:mm:ss from year Y, month M, day D, hour H, minute N and second S. It ends before the first missing part, and a missing year gives missing. Integers are padded with zeros. Text must have all its digits (4 for the year, otherwise 2). Other text, or an impossible value, gives "bad".
  gives: ["2025-03-04T05:06:07", "2025", bad, null]

A duration in hours:
  data: A; P1W; -PT1.5H; "PT1,5H"; P1W2D; P1M
  rule: "duration_value: {source: A, unit: hour, invalid: 0}"
  type: float
  says: |-
    The ISO 8601 duration in A, in hours, not rounded. It is written in capitals, with an optional minus sign, as weeks alone (P2W) or as any of days, hours, minutes and seconds (P1DT2H30M); its last part may have decimals, after a point or a comma. Any other text, such as months or years, gives 0.
  gives: [168, -1.5, 1.5, 0, 0]

A duration in seconds:
  data: A; P1DT12H
  rule: "duration_value: {source: A, unit: second}"
  type: float
  says: |-
    The ISO 8601 duration in A, in seconds, not rounded. It is written in capitals, with an optional minus sign, as weeks alone (P2W) or as any of days, hours, minutes and seconds (P1DT2H30M); its last part may have decimals, after a point or a comma.
  gives: [129600]

A duration in minutes:
  data: A; P1DT12H
  rule: "duration_value: {source: A, unit: minute}"
  type: float
  says: |-
    The ISO 8601 duration in A, in minutes, not rounded. It is written in capitals, with an optional minus sign, as weeks alone (P2W) or as any of days, hours, minutes and seconds (P1DT2H30M); its last part may have decimals, after a point or a comma.
  gives: [2160]

A duration in days:
  data: A; P1DT12H
  rule: "duration_value: {source: A, unit: day}"
  type: float
  says: |-
    The ISO 8601 duration in A, in days of 24 hours, not rounded. It is written in capitals, with an optional minus sign, as weeks alone (P2W) or as any of days, hours, minutes and seconds (P1DT2H30M); its last part may have decimals, after a point or a comma.
  gives: [1.5]

Seconds as a duration:
  data: A:int; 90; -90; 0
  rule: "duration_text: {source: A, unit: second}"
  says: |-
    A in seconds, as an ISO 8601 duration. Split it into days, hours, minutes and seconds (the seconds with any decimals), and leave out the parts that are zero: "P1DT2H", "P14D", "-PT15M"; zero is "PT0S".
  gives: [PT1M30S, -PT1M30S, PT0S]

Minutes as a duration:
  data: A:int; 90; -90; 0
  rule: "duration_text: {source: A, unit: minute}"
  says: |-
    A in minutes, as an ISO 8601 duration. Split it into days, hours, minutes and seconds (the seconds with any decimals), and leave out the parts that are zero: "P1DT2H", "P14D", "-PT15M"; zero is "PT0S".
  gives: [PT1H30M, -PT1H30M, PT0S]

Hours as a duration:
  data: A:int; 90; -90; 0
  rule: "duration_text: {source: A, unit: hour}"
  says: |-
    A in hours, as an ISO 8601 duration. Split it into days, hours, minutes and seconds (the seconds with any decimals), and leave out the parts that are zero: "P1DT2H", "P14D", "-PT15M"; zero is "PT0S".
  gives: [P3DT18H, -P3DT18H, PT0S]

Days as a duration:
  data: A:int; 90; -90; 0
  rule: "duration_text: {source: A, unit: day}"
  says: |-
    A in days of 24 hours, as an ISO 8601 duration. Split it into days, hours, minutes and seconds (the seconds with any decimals), and leave out the parts that are zero: "P1DT2H", "P14D", "-PT15M"; zero is "PT0S".
  gives: [P90D, -P90D, PT0S]
