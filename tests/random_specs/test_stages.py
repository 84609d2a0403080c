"""The stage and scope that we state for each variable predict what the engine does."""

from collections import defaultdict
from itertools import product
from random import Random

from tests.random_specs.trial import Trial
from yamaa_docs.spec.analysis.reads import reads_of
from yamaa_docs.spec.analysis.scopes import Stage

TRAP = "sqrt_of_negative"
NUMBERED = {"row_number": {"window": {"group_by": ["ID"], "order_by": ["N"]}}}


def random_variables(spec):
    return [column for column in spec["columns"] if column["name"][1:].isdigit()]


def rewrite(template, column, change):
    """Replace the rule that a template's records take, wherever it is written."""
    own = template["derivations"]
    holder, key = (own, column["name"]) if column["name"] in own else (column, "derivation")
    holder[key] = change(holder[key])


def placements(trials):
    """A copy of a study's first dataset for each of some variables in some templates."""
    for seed, trial in trials.items():
        spec = trial.specs["ADA"]
        found = list(product(range(len(spec.get("rows", []))), range(len(random_variables(spec)))))
        for index, position in Random(seed).sample(found, min(len(found), 5)):
            probe = Trial({"ADA": spec}, trial.tables).copy()
            own = probe.specs["ADA"]
            yield probe, own, own["rows"][index], random_variables(own)[position]


def scope_of(probe, template, name, folder):
    """None if the engine refuses the probe, or drops the variable as unused."""
    dataset = probe.load(folder)[0].dataset
    if dataset is None or name not in dataset.columns:
        return None
    (found,) = (one for one in dataset.templates if one.id == template["id"])
    return reads_of(dataset).stages.scope(name, found)


def test_a_rule_stops_the_run_on_a_dropped_record_just_when_it_precedes_the_filter(
    trials, tmp_path
):
    tried = set()
    for probe, spec, template, column in placements(trials):
        probe.tables["lb.csv"].append(probe.tables["lb.csv"][0] | {"VIS": 7})
        for other in spec["rows"]:
            other["filter"] = f"({other.get('filter', 'TRUE')}) AND VIS <> 7"
        for lookup in (one for one in spec["intermediates"] if "key" not in one):
            lookup["filter"] += " OR IN.VIS = 7"
        if probe.run(tmp_path)["ADA"].records is None:
            continue
        here = f"T = '{template['id']}' AND VIS = 7"
        trap = {"case": [{"when": "SQRT(-VIS) > 0", "then": None}]}
        rewrite(
            *(template, column),
            lambda rule: {"case": [{"when": here, "then": trap}, {"otherwise": rule}]},  # noqa: B023
        )
        if scope := scope_of(probe, template, column["name"], tmp_path):
            stops = probe.run(tmp_path)["ADA"].stops
            assert stops == ({TRAP} if scope.stage == Stage.BEFORE_FILTER else set()), column
            tried.add(scope.stage)
    assert {Stage.BEFORE_FILTER, Stage.LAST} <= tried


def test_a_join_matches_the_drivers_field_just_inside_a_template(trials, tmp_path):
    ages = {"S1": 1, "S2": 2, "S3": 3}
    tried = set()
    for probe, spec, template, column in placements(trials):
        if column["type"] not in ("int", "float"):
            continue
        probe.tables["dm.csv"] = [
            probe.tables["dm.csv"][0] | {"ID": subject, "AGE": age} for subject, age in ages.items()
        ]
        template["derivations"]["ID"] = "'S3'"
        template["derivations"]["T"] = {
            "str_template": f"{template['id']}{{{template['dataset']}.ID}}"
        }
        # The rule stays in a branch that no record takes, so that it has its say on the stage.
        rewrite(
            template,
            column,
            lambda rule: {"case": [{"when": "VIS = 8", "then": rule}, {"otherwise": "DM.AGE"}]},
        )
        show(spec, column)
        scope = scope_of(probe, template, column["name"], tmp_path)
        for record in records_of(probe, template, tmp_path) if scope else []:
            subject = record["T"][2:] if scope.in_template else "S3"
            assert record[column["name"]] == ages[subject], column
            tried.add(scope.in_template)
    assert tried


def test_a_window_numbers_just_the_records_that_its_stage_has(trials, tmp_path):
    tried = set()
    for probe, spec, template, column in placements(trials):
        name = column["name"]
        if column["type"] not in ("int", "float"):
            continue
        rewrite(template, column, lambda _: NUMBERED)
        show(spec, column)
        scope = scope_of(probe, template, name, tmp_path)
        if not scope or not (own := records_of(probe, template, tmp_path)):
            continue
        seen = own if scope.in_template else probe.run(tmp_path)["ADA"].records
        if scope.stage == Stage.BEFORE_FILTER:
            del template["filter"]
            seen = records_of(probe, template, tmp_path)
        counts, numbers = defaultdict(int), {}
        for record in sorted(seen, key=lambda record: (record["N"], record["T"])):
            counts[record["ID"]] += 1
            numbers[record["T"], record["ID"], record["N"]] = counts[record["ID"]]
        for record in own if seen else []:
            assert record[name] == numbers[record["T"], record["ID"], record["N"]], column
            tried.add(scope.stage)
    assert tried


def show(spec, column):
    spec["output"]["columns"] = list(dict.fromkeys([*spec["output"]["columns"], column["name"]]))


def records_of(probe, template, folder):
    records = probe.run(folder)["ADA"].records or []
    return [record for record in records if record["T"].startswith(template["id"])]
