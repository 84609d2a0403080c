"""What a negative benchmark expects the engine to refuse, in a reviewer's words."""

from pathlib import Path
from typing import NamedTuple

from yamaa_docs.benchmarks.verify import Verification
from yamaa_docs.prose.stops import CAUSES
from yamaa_docs.site.views import ProblemView, Sources
from yamaa_docs.support.problems import Problem

_BY_CONDITION = {
    "aggregate_multiple_records": CAUSES["not sole"],
    "ambiguous_baseline": "Two records that tie for the baseline",
    "conversion_failed": CAUSES["conversion"].format("its variable's type"),
    "dependency_cycle": "Variables that are derived from each other, in a circle",
    "division_by_zero": "Division by zero",
    "duplicate_key": "Two records with the same keys",
    "field_parse_failed": "An input value that is not of its field's type",
    "forward_reference": "A rule that uses a variable which is derived only later",
    "incompatible_input_type": "A value of a type that the rule cannot calculate with",
    "invalid_calendar_date": "An imputed date that is not in the calendar",
    "invalid_expression": "A formula or condition that cannot be read",
    "invalid_power": CAUSES["POWER"],
    "invalid_probability": CAUSES["NORM_INV"],
    "ln_of_nonpositive": CAUSES["logarithm"],
    "missing_derivation": "A variable with no rule",
    "missing_input": CAUSES["no part"],
    "missing_key": "A record whose key is missing",
    "multiple_matches": "Several matching records where there must be one",
    "multiple_values_per_key": CAUSES["several values"].format("input"),
    "odm_not_unique": CAUSES["several items"].format("ODM"),
    "prohibited_construct": "Something written where the language does not allow it",
    "resource_path_missing": "A file that does not exist",
    "sqrt_of_negative": CAUSES["SQRT"],
    "unmapped_value": "A value that the recode does not list",
    "unmatched_key": "No matching record where there must be one",
    "unmatched_pattern": CAUSES["no match"],
    "value_not_permitted": "A setting that is not allowed there",
    **dict.fromkeys(("invalid_date_text", "invalid_duration_text"), CAUSES["invalid"]),
    **dict.fromkeys(("unknown_field", "unknown_reference"), "A name that nothing defines"),
}
_PLACES = {"columns": "variable", "intermediates": "lookup", "rows": "template", "input": "input"}


class RefusalView(NamedTuple):
    """`details` are the expectation as the engine spells it."""

    when: str
    cause: str
    place: str
    said: ProblemView | None
    details: list[tuple[str, str]]
    edit: str | None


def refusal_view(
    verification: Verification, file: Path | None, sources: Sources
) -> RefusalView | None:
    expected, issue = verification.expected_refusal, verification.refusal
    if not (expected and file):
        return None
    condition, is_static = str(expected["condition"]), expected.get("phase") == "validation"
    cause = _BY_CONDITION.get(condition) or condition.replace("_", " ").capitalize()
    if condition.endswith("_failed") and condition not in _BY_CONDITION:
        cause = "A record that fails one of the spec's checks"
    paths, context = expected.get("spec_paths"), expected.get("context")
    kind, name, *_ = f"{paths[0] if isinstance(paths, list) and paths else ''}.".split(".")
    details = {"condition": condition, "rule": expected.get("rule"), "in the spec at": paths}
    details |= context if isinstance(context, dict) else {}
    return RefusalView(
        "before it reads any data" if is_static else "when it runs on these inputs",
        cause,
        f"{_PLACES[kind]} {name}" if kind in _PLACES and name else "",
        sources.problem_view(Problem(issue.file, issue.line, issue.message)) if issue else None,
        [(str(k).replace("_", " "), _in_words(v)) for k, v in details.items() if v or k != "rule"],
        sources.links.edit(file),
    )


def _in_words(given: object) -> str:
    if isinstance(given, dict):
        return ", ".join(f"{name} {_in_words(item)}" for name, item in given.items())
    if isinstance(given, list):
        return "; ".join(map(_in_words, given))
    return "missing" if given is None else str(given)
