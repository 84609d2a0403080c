"""Each kind of point beside its exact words, and the near misses that raise none."""

import pytest

from tests.helpers import write
from tests.points.specs import GROUPS, case, column, method, points, points_in, write_spec

INTENDED = " Is that intended?"
IMPUTE = "{impute: {type: date, source: DM.BRTHDTC, month: 1, day: first}}"
UNFLAGGED = "A partial date is completed, and no variable flags the imputation." + INTENDED
SOUND = case(("AGE < 65", "young"), ("AGE >= 65", "old"))
RANGES = case(("DM.BMI > DM.HIGH", "HIGH"), ("DM.BMI < DM.LOW", "LOW"), otherwise="NORMAL")


def dose(order, keep="first"):
    return column(
        f"{{source: {{variable: EX.EXDOSE, order_by: [{order}], keep: {keep}}}}}", type="int"
    )


RAISED = {
    "missing falls to otherwise": (
        [column(GROUPS)],
        'If AGE is missing, the result is ">=65".' + INTENDED,
        'AGE = 65 gives ">=65". So does missing AGE.',
    ),
    "missing is sent to a band": (
        [column("{cut: {source: DM.BMI, breaks: [25], labels: [lean, heavy], missing: lean}}")],
        'If DM.BMI is missing, the result is "lean".' + INTENDED,
        'DM.BMI = 24 gives "lean". So does missing DM.BMI.',
    ),
    "missing is recoded as a real value": (
        [column("{mapping: {source: DM.SEX, dict: {M: Male, F: Female}, missing: Male}}")],
        'If DM.SEX is missing, the result is "Male".' + INTENDED,
        'DM.SEX = "M" gives "Male". So does missing DM.SEX.',
    ),
    "a text with an accent, a comma and a quote": (
        [column(case((r"DM.SITE = 'l''\u00c9le, Sud'", "island"), otherwise="mainland"))],
        'If DM.SITE is missing, the result is "mainland".' + INTENDED,
        'DM.SITE = "X" gives "mainland". So does missing DM.SITE.',
    ),
    "missing is within range": (
        [column(RANGES)],
        'If DM.BMI is missing, the result is "NORMAL".' + INTENDED,
        'Missing DM.BMI gives "NORMAL".',
    ),
    "missing is behind every test": (
        [column(case(("AGE / 2 > 40", "H"), ("AGE + 1 < 19", "L"), otherwise="N"))],
        'If AGE is missing, the result is "N".' + INTENDED,
        'Missing AGE gives "N".',
    ),
    "limits in the wrong order": (
        [column(case(("AGE >= 65", "old"), ("AGE > 80", "very old")))],
        "Earlier branches leave no record for the branch where AGE > 80." + INTENDED,
        "AGE = 81 takes the earlier branch where AGE ≥ 65.",
    ),
    "an impossible test in a working variable": (
        [column(case(("AGE > 80 AND AGE < 65", "odd")), "W"), column("W")],
        "No record can qualify for the branch where AGE > 80 and AGE < 65." + INTENDED,
        "",
    ),
    "a value that another rule never gives": (
        [column(SOUND, "G"), column(case(("G = 'Old'", "Y")))],
        'No record can qualify for the branch where G = "Old".' + INTENDED,
        'G can only be "old", "young" or missing.',
    ),
    "a narrower test after a wider one": (
        [column(case(("DM.BMI > DM.HIGH", "a"), ("DM.BMI > DM.HIGH AND AGE > 1", "b")))],
        "Earlier branches leave no record for the branch where DM.BMI > DM.HIGH and AGE > 1."
        + INTENDED,
        "",
    ),
    "a result that is not allowed": (
        [column(SOUND, more="verifications: [{allowed_values: {values: [young, elderly]}}]")],
        'The rule can give "old", outside the allowed values.' + INTENDED,
        'AGE = 65 gives "old".',
    ),
    "required and always missing": (
        [column("null", more="submission: {origins: [{type: Assigned}], core: Req}")],
        "Required, but the rule always gives missing." + INTENDED,
        "",
    ),
    "an imputed date": ([column(IMPUTE, type="date")], UNFLAGGED, '"2025-01" becomes 2025-01-01.'),
    "a tie": (
        [dose("EX.EXSTDTC", "last")],
        "If several EX records match and have the same EXSTDTC, the last in the file is used. "
        "Is that the right one?",
        "One record has 10 and a later one 20: 20 is used.",
    ),
    "a method that says missing": (
        [column(SOUND, more=method("Not derivable, so it is left blank."))],
        "The author's method says that it is missing, but the rule fills it. Is the rule right?",
        "",
    ),
    "a method with other names and values": (
        [
            column("DM.BMI", "BMIBL", "float"),
            column(SOUND, more=method('"elderly" if AGE >= 70 and BMIBL or DM.WEIGHT is known.')),
        ],
        'The author\'s method names BMIBL, DM.WEIGHT, "elderly" and 70, which the rule lacks. '
        "Is the rule right?",
        "",
    ),
}
QUIET = {
    "a plain flag": [column(case(("AGE >= 65", "Y"), otherwise="N"))],
    "missing stays missing": [column(SOUND)],
    "missing has its own category": [
        column(case(("AGE < 65", "young"), ("AGE >= 65", "old"), otherwise="other"))
    ],
    "missing is unknown": [column(case(("DM.SEX = 'M'", "Male"), otherwise="Not reported"))],
    "a check forbids missing": [
        column("DM.AGE", "YEARS", "int", "verifications: [not_missing]"),
        column(GROUPS),
    ],
    "a fraction lies between two limits": [
        column(case(("DM.BMI <= 24", "a"), ("DM.BMI >= 25", "b"), ("DM.BMI > 0", "c")))
    ],
    "an earlier branch needs more": [
        column(case(("AGE >= 65 AND DM.SEX = 'F'", "a"), ("AGE > 80", "b")))
    ],
    "a flagged date": [
        column(IMPUTE, type="date"),
        column("{imputation_flag: {source: X, part: date}}", "F"),
    ],
    "a date that is only read": [column("{impute: {type: date, source: DM.BRTHDTC}}", type="date")],
    "a sequence number breaks ties": [dose("EX.EXSTDTC, EX.EXSEQ")],
    "tied records have one value": [dose("EX.EXDOSE")],
    "a method that agrees": [column(SOUND, more=method('"Old" if AGE > 64, else "young".'))],
    "a method with a condition": [column(SOUND, more=method("Left blank if AGE is missing."))],
    "a method with an aside": [
        column("DM.BMI", "BMIBL", "float"),
        column(SOUND, more=method('By AGE, regardless of BMIBL. There is no "child" group.')),
    ],
}


@pytest.mark.parametrize(("columns", "words", "example"), RAISED.values(), ids=RAISED)
def test_a_point_is_raised(tmp_path, columns, words, example):
    assert points(tmp_path, *columns) == [("X", words, example)]


@pytest.mark.parametrize("columns", QUIET.values(), ids=QUIET)
def test_no_point_is_raised(tmp_path, columns):
    assert points(tmp_path, *columns) == []


def test_a_filter_keeps_missing_values_out(tmp_path):
    assert points(tmp_path, column(GROUPS), root="filter: DM.AGE >= 18\n") == []


def test_a_point_names_the_only_templates_that_it_holds_for(tmp_path):
    rows = "rows:\n- {id: adult, filter: DM.AGE >= 18}\n- {id: rest, filter: DM.SEX = 'U'}\n"
    ((_, words, _),) = points(tmp_path, column(GROUPS), root=rows)
    assert words == 'If AGE is missing on rest records, the result is ">=65".' + INTENDED


def test_like_points_are_one(tmp_path):
    last = IMPUTE.replace("month: 1, day: first", "month: 12, day: last")
    found = points(tmp_path, column(IMPUTE, "ADT", "date"), column(last, "BDT", "date"))
    assert found == [("ADT, BDT", UNFLAGGED, 'ADT: "2025-01" becomes 2025-01-01.')]


def test_a_result_outside_the_projects_codelist(tmp_path):
    write_spec(
        tmp_path,
        column(
            SOUND,
            more="submission: {origins: [{type: Derived}], method: By age., codelist: AGEGRP}",
        ),
    )
    project = """\
    yamaa: "1.0"
    type: project
    adam: {specs: [adsl.yaml]}
    codelists:
      - codelists: [{id: AGEGRP, name: Age group, data_type: text, items: [{value: young}, {value: elderly}]}]
    """
    write(tmp_path / "project.yaml", project)
    words = 'The rule can give "old", outside codelist AGEGRP.' + INTENDED
    assert points_in(tmp_path) == [("X", words, 'AGE = 65 gives "old".')]
