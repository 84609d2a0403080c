"""What holds everywhere. A dataset states only the conventions that its rules rely on.

A convention defines a term or settles an edge; it never holds part of a rule. What stops the run
is on the Checks sheet instead.
"""

from enum import Enum


class Convention(Enum):
    """Each is a heading and its text, in which a dataset's own habits fill any braces."""

    NAMES = (
        "Names",
        "INPUT.FIELD is a field of that input, on the record that this one is built from unless "
        "the rule names another. A name alone is a variable of this record, or after “by” or "
        "“where” a field of the records just named. A single letter is defined in its own cell; "
        "one “for each record” is worked out on each record meant, as if that were this one.",
    )
    TEXT_FILES = (
        "Input values",
        "A CSV or ODM field is text unless its type is listed with the input. An empty field is "
        'missing; "NA" and spaces are ordinary text.',
    )
    ODM_XML = (
        "ODM XML",
        "It is read as one record for each ItemData element. Its fields are the attributes of that "
        "element and of those that enclose it, such as SubjectKey, FormOID, ItemOID and Value; "
        "SourceOrdinal numbers the records from 1.",
    )
    STORED_TYPES = (
        "Stored types",
        "A field of a Parquet, SAS or Dataset-JSON input has the type stored in the file, and is "
        "converted to the type that its rule needs.",
    )
    QUOTES = ("Quotation marks", "Inside quoted text, two quotation marks stand for one.")
    EMPTY = ("Empty text", "Empty text has no characters. It is a value, and is not missing.")
    SUBJECT = (
        "The subject's records",
        "“The subject's” records are those with the same {subject}.",
    )
    MATCHING = (
        "Matching",
        "“With the same X” means equal to this record's variable X, or to its input field X if "
        "there is no such variable. A missing value matches nothing, not even another missing "
        "value.",
    )
    SEARCHES = (
        "Other records",
        "A rule that names an input's records sees the whole input, including records that this "
        "dataset leaves out. It applies “where” before it takes the first or last, and takes that "
        "record's value even if missing. With no such record the value is missing.",
    )
    MERGED = (
        "Records behind a record",
        "Where several input records are behind one record, a field has their one non-missing "
        "value, and is missing if they have none.",
    )
    UNKNOWN = (
        "Missing values in conditions",
        "A comparison or text test with a missing value is unknown: neither it nor its opposite "
        "is met, and the rule goes on to its next case or “otherwise”. So “<”, “≠” and “is not "
        "one of” all leave out missing values.",
    )
    UNKNOWN_PARTS = (
        "Unknown conditions",
        "Parts joined by “and” are false if any part is false. Parts joined by “or” are true if "
        "any part is true. Otherwise one unknown part makes the whole condition unknown.",
    )
    TEXT = (
        "Text",
        "Text is compared exactly, with letter case and spaces. It is ordered by character code: "
        '"10" before "9", "9" before "B", "B" before "a".',
    )
    LETTER_CASE = ("Letter case", "Only the letters A to Z have an upper and a lower case.")
    SORTING = (
        "Sorting",
        "Sorts put the lowest or earliest first, unless marked otherwise. {missing} Ties keep "
        "their existing order (as in the input, or as built), in either direction; so do records "
        "with no stated order.",
    )
    NEIGHBOURS = (
        "First, previous and next",
        "These compare all of this dataset's records in the stated group, of any branch or "
        "template, unless the rule narrows them. A record that is not “among those” is never the "
        "first or last, and its position and its previous, next or carried value are missing. So "
        "is a previous or next value where there is no such record.",
    )
    CANDIDATES = (
        "Candidate records",
        "A template's candidates are all the records that it builds before its condition leaves "
        "any out, each with the values that the rules give it.",
    )
    GROUPS = (
        "Groups",
        "When records are grouped, missing is a value like any other. A field of a record that is "
        "built from a group has the value that the group's records share.",
    )
    SUMMARIES = (
        "Summaries",
        "A summary skips missing values, and is missing when no value is left. The exception is a "
        "count of values, which is 0 when there are records but all their values are missing.",
    )
    QUANTILES = (
        "Quantiles",
        "With the n values sorted as x, and 1 + (n - 1) × p split into a whole part j and a "
        "fraction f, a quantile is x[j] + f × (x[j + 1] - x[j]): R type 7, not the SAS default.",
    )
    MISSING_IN = (
        "Missing values in calculations",
        "Unless a rule says otherwise, a calculation or conversion with a missing value gives "
        "missing.",
    )
    DIVISION = ("Division", "Division keeps fractions: 7 / 2 is 3.5.")
    ROUNDING = (
        "Halves away from zero",
        "-0.25 rounds to -0.3. A value within about 0.000000015 of a last-place unit below a half "
        "counts as a half, so 2.675 rounds to 2.68.",
    )
    HALVES_UP = (
        "Halves up",
        "-0.25 rounds to -0.2. For d decimals this is x × 10 ^ d + 0.5, rounded down, and then "
        "divided by 10 ^ d, all in double precision.",
    )
    NUMBER_TEXT = (
        "Text as a number",
        "Text is a number if it is digits with an optional sign, decimals and exponent, as in "
        '"007", "-1.5" or "1e2". It is not trimmed: " 1", ".5" and "NA" are not numbers.',
    )
    INTEGERS = ("Integers", "Only a whole number, such as 1.0, is an integer. Nothing is rounded.")
    DATE_TEXT = (
        "Text as a date",
        "Text is a date only as YYYY-MM-DD, and a datetime only as YYYY-MM-DDThh:mm or "
        "YYYY-MM-DDThh:mm:ss.",
    )
    AS_TEXT = (
        "Values as text",
        "A number is written with the fewest digits that read back as the same double-precision "
        'value, and no exponent (3.0 is "3", and zero with its sign changed is "-0"); a date as '
        "YYYY-MM-DD; a datetime as YYYY-MM-DDThh:mm:ss.",
    )
    COLLECTED_DATES = (
        "ISO 8601 text",
        "Collected dates follow YYYY-MM-DDThh:mm:ss and may end after any part. They are read up "
        'to the first unknown part, so "2025---15" counts as "2025". Impossible dates, one-digit '
        "parts, spaces, fractions of a second, time zones and intervals are invalid. A date "
        "that its rule does not complete gives missing. So does invalid text, unless a check "
        "forbids it.",
    )
    COMPLETED = (
        "Completed dates",
        "Completing to the earliest fills what is absent with January, day 1 and 00:00:00; to the "
        "latest, with December, the month's last day and 23:59:59. The year must be known, and to "
        "complete only a time, the day. A date leaves out any time.",
    )
    WRITTEN_DATES = (
        "Written dates",
        "A written date has every digit and nothing around it; MON is an English three-letter "
        "month in any letter case. ISO 8601 text, complete or partial, is kept as it is. Any other "
        "text, or an impossible date, is invalid: it gives missing, unless a check forbids it.",
    )
    BOTH_DAYS = (
        "Counting both days",
        "The end minus the start, plus 1 if that is zero or more, and minus 1 if it is negative.",
    )
    STUDY_DAY = (
        "Study day",
        "The date minus the reference date, plus 1 if that is zero or more. There is no day 0.",
    )
    ANNIVERSARIES = (
        "Completed months and years",
        "One is complete on reaching the same day of the month, or the month's last day if it has "
        "no such day: 31 January to 28 February 2025 is 1 month. If the end is before the start, "
        "count from the end to the start and negate.",
    )
    PATTERNS = (
        "Regular expressions",
        "A regular expression stands exactly between its quotation marks. It is case-sensitive and "
        "may match anywhere in the text unless it is anchored. \\w and \\d are ASCII only.",
    )
    ODM = (
        "ODM items",
        "An item is the text in the Value field of the record with that ItemOID, and is missing "
        "if there is none.",
    )
    ODM_OCCURRENCE = (
        "Item-group occurrences",
        "Unless a rule says where, an item is read from this record's item-group occurrence: all "
        "the input's records that agree with it on StudyOID, SubjectKey, StudyEventOID, FormOID, "
        "ItemGroupOID and the repeat key of each of the last three (missing agrees with missing).",
    )
    ENFORCED = (
        "Enforced metadata",
        "The run stops on text longer than its variable's length, on a value outside its listed "
        "codelist or its ISO 8601 data type, and on a missing value in a mandatory variable.",
    )
    REQUIRED = (
        "Required variables",
        "In an SDTM or SEND dataset that declares its class, a missing value in a required (Req) "
        "variable stops the run.",
    )
