"""The engine gives the same data from a rule in its simplest terms as from the rule as written."""

from collections import Counter

from tests.random_specs.lowering import CannotWriteError, Lowering
from tests.random_specs.trial import Trial
from yamaa_docs.simplify.simplified import Simplified


def first_of(trial, spec=None):
    return Trial({"ADA": spec or trial.specs["ADA"]}, trial.tables)


def compare_rule(trial, simplified, column, before, folder):
    """None if the engine cannot run the term: out of its branch, a step may stop the run."""
    lowering = Lowering(trial.specs["ADA"])
    try:
        lowering.output(column.name, simplified.rule(column.name), column.type)
    except CannotWriteError:
        return None
    after = first_of(trial, lowering.spec).run(folder)["ADA"]
    if after.records is None:
        return None
    new = [record.pop(f"NEW_{column.name}") for record in after.records]
    # The added columns can move others into a template.
    return new == [record[column.name] for record in before] if after.records == before else None


def compare_condition(trial, simplified, template, before, folder):
    """Both conditions together keep the same records as either."""
    records = simplified.records(template)
    if not (template.filter and records.test) or records.supply != simplified.simple.supply(
        template
    ):
        return None
    outcomes = []
    for word in ("AND", "OR"):
        lowering = Lowering(trial.specs["ADA"])
        given = lowering.templates[template.id]
        try:
            given["filter"] = (
                f"({given['filter']}) {word} {lowering.flag(records.test, template.id)} = 1"
            )
        except CannotWriteError:
            return None
        outcomes.append(first_of(trial, lowering.spec).run(folder)["ADA"].records)
    keys = [
        None if found is None else [(r["T"], r["N"]) for r in found]
        for found in (before, *outcomes)
    ]
    return None if None in keys else keys[0] == keys[1] == keys[2]


def comparisons(trial, folder):
    before = first_of(trial).run(folder)["ADA"].records
    dataset = first_of(trial).load(folder)[0].dataset
    if not before:
        return
    simplified = Simplified(dataset)
    for column in dataset.output_columns:
        if column.name not in ("ID", "VIS", "T", "N"):
            yield column.name, compare_rule(trial, simplified, column, before, folder)
    for template in dataset.templates:
        if template.filter:
            yield template.id, compare_condition(trial, simplified, template, before, folder)


def test_every_rule_and_condition_keeps_its_values(trials, tmp_path):
    outcomes = Counter()
    for seed, trial in trials.items():
        for name, is_same in comparisons(trial, tmp_path):
            assert is_same is not False, (seed, name)
            outcomes[is_same] += 1
    assert outcomes[True] > 2 * outcomes[None]
