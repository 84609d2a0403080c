"""What holds everywhere. A dataset states only the conventions that its rules rely on."""

from enum import Enum


class Convention(Enum):
    """Each is a heading and its text."""

    NAMES = (
        "Names",
        "A name with a prefix, as in INPUT.FIELD, is a field of that input or lookup. A name "
        "without one is a variable of this dataset, on the same record; one that the output "
        "leaves out is a working variable.",
    )
    TEXT_FILES = (
        "Input values",
        "A CSV or ODM field is text unless its type is listed with the input. An empty field is "
        'missing; "NA" and spaces are ordinary text.',
    )
    STORED_TYPES = (
        "Stored types",
        "A field of a Parquet, SAS or Dataset-JSON input has the type stored in the file. Its "
        "value is converted to the type of the variable that takes it, and one that cannot be "
        "converted exactly (2.5 to an integer, a datetime to a date) stops the run unless the rule "
        "says otherwise.",
    )
    QUOTES = ("Quotation marks", "Inside quoted text, two quotation marks stand for one.")
    JOINS = (
        "Joins",
        "Unless a rule says otherwise, a join with no matching record gives missing, and one with "
        "several stops the run, even if they are identical. A join in a branch or an alternative "
        "that is not reached is not made.",
    )
    MATCHING = (
        "Matching",
        "Records match when the stated values are equal. A missing value matches nothing, not "
        "even another missing value.",
    )
    WHOLE_INPUT = (
        "Which records are read",
        "A lookup, or a summary over an input's matching records, reads the whole input, including "
        "records that this dataset leaves out.",
    )
    LOOKUPS = (
        "Lookups",
        "A lookup finds at most one record for each record of this dataset, and every field read "
        "through it comes from that one record, even where the field is missing. It is made only "
        "when a rule needs it.",
    )
    UNKNOWN = (
        "Missing values in conditions",
        "A comparison or text test with a missing value is unknown: neither it nor its opposite "
        'is met. So "less than", "≠" and "is not one of" all leave out missing values.',
    )
    UNKNOWN_PARTS = (
        "Unknown conditions",
        'Parts joined by "and" are false if any part is false. Parts joined by "or" are true if '
        "any part is true. Otherwise one unknown part makes the whole condition unknown.",
    )
    EVERY_PART = (
        "Calculations in conditions",
        "Every part of a condition is calculated, so an impossible calculation stops the run even "
        "when another part already decides the condition.",
    )
    DROPPED_RECORDS = (
        "Records that are left out",
        "A variable that is derived before a template's condition is tested can stop the run even "
        "on a record that the condition leaves out. Any other is derived on included records only.",
    )
    TEXT = (
        "Text",
        "Text is compared exactly, with letter case and spaces. It is ordered by character code: "
        '"10" before "9", "9" before "B", "B" before "a".',
    )
    SORTING = (
        "Sorting",
        "Sorts ascend unless marked descending. Missing is the lowest value, so it comes first "
        "when ascending and last when descending. Ties keep their existing order (as in the input, "
        "or as built), also when descending.",
    )
    GROUPS = ("Groups", "When records are grouped, missing is a value like any other.")
    SUMMARIES = (
        "Summaries",
        "A summary skips missing values, and is missing when no value is left. The exception is a "
        "count of values, which is 0 when there are records but all their values are missing.",
    )
    MISSING_IN = (
        "Missing values in calculations",
        "Unless a rule says otherwise, a calculation or conversion with a missing value gives "
        "missing.",
    )
    DIVISION = (
        "Division",
        "Division keeps fractions (7 / 2 is 3.5). Dividing by zero stops the run.",
    )
    FUNCTIONS = (
        "Impossible calculations",
        "These stop the run: the square root of a negative number, a logarithm of zero or less, "
        "zero to a negative power, a negative number to a fractional power, a remainder on "
        "division by zero, and a normal quantile outside the open interval from 0 to 1.",
    )
    ROUNDING = (
        "Rounding",
        "Halves round away from zero. A value within about 0.000000015 of a last-place unit below "
        "a half counts as a half, so 2.675 rounds to 2.68.",
    )
    NUMBER_TEXT = (
        "Text as a number",
        "Text is a number if it is digits with an optional sign, decimals and exponent, as in "
        '"007", "-1.5" or "1e2". It is not trimmed: " 1", ".5" and "NA" are not numbers. "1.0" '
        "is a whole number.",
    )
    DATE_TEXT = (
        "Text as a date",
        "Text is a date only as YYYY-MM-DD, and a datetime only as YYYY-MM-DDThh:mm or "
        "YYYY-MM-DDThh:mm:ss.",
    )
    AS_TEXT = (
        "Values as text",
        "A number is written with the fewest digits that read back as the same double-precision "
        'value, and no exponent (3.0 is "3", and zero with its sign changed is "-0"); a date as '
        "YYYY-MM-DD; a datetime as "
        "YYYY-MM-DDThh:mm:ss.",
    )
    COLLECTED_DATES = (
        "ISO 8601 text",
        "Collected dates follow YYYY-MM-DDThh:mm:ss and may end after any part. They are read up "
        'to the first unknown part, so "2025---15" counts as "2025". Impossible dates, one-digit '
        "parts, spaces, fractions of a second, time zones and intervals are invalid.",
    )
    PATTERNS = (
        "Regular expressions",
        "A regular expression stands exactly between its quotation marks. It is case-sensitive and "
        "may match anywhere in the text unless it is anchored. \\w and \\d are ASCII only.",
    )
    ODM = (
        "ODM items",
        "An item's value is the text in the Value field of the record with that ItemOID. No such "
        "record gives missing, and two stop the run, even if their values are equal.",
    )
    ODM_OCCURRENCE = (
        "Item-group occurrences",
        "An item-group occurrence is all the input's records that agree on StudyOID, SubjectKey, "
        "StudyEventOID, FormOID, ItemGroupOID and the repeat key of each of the last three "
        "(missing agrees with missing), whether or not this dataset includes them.",
    )
    ENFORCED = (
        "Enforced metadata",
        "The run stops on text longer than its variable's length, on a value outside its listed "
        "codelist or its ISO 8601 data type, and on a missing value in a mandatory variable.",
    )
    REQUIRED = ("Required variables", "A missing value in a required (Req) variable stops the run.")
