"""Nothing changes outside the dependants that we list, and free text changes nothing."""

from random import Random

from tests.random_specs.studies import FILES, random_value
from yamaa_docs.history.differences import compare
from yamaa_docs.history.reach import Reach
from yamaa_docs.prose.voice import Prose
from yamaa_docs.spec.analysis.names import ORDER, RECORDS
from yamaa_docs.spec.lineage import Lineage, Node


def unlisted_changes(trial, before, after, listed):
    """Records are paired by their keys, or as a whole where those can change too."""
    for domain in before.keys() & after.keys():
        old, new = before[domain].records, after[domain].records
        if old is None or new is None:
            continue
        may_change = {node.name for node in listed if node.dataset == domain}
        keys = trial.specs[domain]["keys"]
        fixed = [n for n in trial.specs[domain]["output"]["columns"] if n not in may_change]

        def values(records, names):
            return [repr([record[name] for name in names]) for record in records]

        if RECORDS not in may_change:
            order = sorted if ORDER in may_change else list
            yield from (
                (domain, n) for n in fixed if order(values(old, [n])) != order(values(new, [n]))
            )
            if len(old) != len(new):
                yield domain, RECORDS
        elif may_change.isdisjoint(keys):
            then = dict(zip(values(old, keys), old, strict=True))
            for key, record in zip(values(new, keys), new, strict=True):
                yield from ((domain, n) for n in fixed if then.get(key, record)[n] != record[n])


def test_an_input_field_changes_only_its_dependants(trials, tmp_path):
    for seed, trial in trials.items():
        rng, before = Random(seed), trial.run(tmp_path)
        lineage = Lineage(trial.load(tmp_path))
        fields = [(file, *field) for file, types in FILES.items() for field in types.items()]
        for file, name, kind in rng.sample(fields, 6):
            perturbed = trial.copy()
            for record in perturbed.tables[file]:
                record[name] = random_value(name, kind, rng)
            listed = lineage.dependants([Node(file, name, raw=True)])
            found = list(unlisted_changes(trial, before, perturbed.run(tmp_path), listed))
            assert not found, (seed, file, name)


def edits(spec, donor):
    """Each replaces one part of a spec by the part that stands in its place in another."""
    for field in ("columns", "rows", "intermediates"):
        for index, (own, other) in enumerate(
            zip(spec.get(field, []), donor.get(field, []), strict=False)
        ):
            for key in sorted({*own, *other} - {"name", "id", "derivations", "label"}):
                yield (field, index, key), other.get(key)
            for key in own.get("derivations", {}):
                if key in other.get("derivations", {}):
                    yield (field, index, "derivations", key), other["derivations"][key]
    yield ("filter",), donor.get("filter")
    yield ("output", "order_by"), donor["output"].get("order_by")
    yield ("output", "decimals"), 0
    yield ("input", "EX", "key"), ["ID", "SEQ"]


def edited(trial, path, value):
    result = trial.copy()
    holder = result.specs["ADA"]
    for step in path[:-1]:
        holder = holder[step]
    if value is None and path[-2:-1] != ("derivations",):
        holder.pop(path[-1], None)
    else:
        holder[path[-1]] = value
    return result


def test_an_edit_changes_only_what_it_is_said_to_affect(trials, tmp_path):
    for seed, trial in trials.items():
        before, (old, _) = trial.run(tmp_path), trial.load(tmp_path)
        donors = (other.specs["ADA"] for other in Random(seed).sample(list(trials.values()), 3))
        found = [edit for donor in donors for edit in edits(trial.specs["ADA"], donor)]
        for path, value in Random(seed).sample(found, min(len(found), 10)):
            changed = edited(trial, path, value)
            if changed == trial or (after := changed.run(tmp_path))["ADA"].records is None:
                continue
            members = changed.load(tmp_path)
            reach = Reach(old.dataset, members[0].dataset)
            changes = compare(old.dataset, members[0].dataset)
            start = [Node("ADA", name) for change in changes for name in reach.of(change)]
            listed = [*start, *Lineage(members).dependants(start)]
            assert not list(unlisted_changes(trial, before, after, listed)), (seed, path, value)


def rules(dataset):
    prose = Prose(dataset)
    said = [*map(prose.rule, dataset.columns), *map(prose.template, dataset.templates)]
    return [*said, *map(prose.lookup, dataset.lookups), prose.stops]


def test_free_text_changes_no_rule_and_no_other_digest(trials, tmp_path):
    for seed, trial in trials.items():
        before = [member.dataset for member in trial.load(tmp_path)]
        names = [column["name"] for column in trial.specs["ADA"]["columns"]]
        text = " ".join(f"{source}.{name}" for source in ("OWN1", "OWN2", "IN") for name in names)
        for index, domain in enumerate(trial.specs):
            noted = trial.copy()
            noted.specs[domain]["metadata"] = {"note": text}
            for column in noted.specs[domain]["columns"]:
                column |= {"label": text, "metadata": {"note": text}}
                if column["name"] in noted.specs[domain]["output"]["columns"]:
                    column["submission"] = {
                        "comment": text,
                        "origins": [{"type": "Other", "description": text}],
                    }
            after = [member.dataset for member in noted.load(tmp_path)]
            assert list(map(rules, after)) == list(map(rules, before)), seed
            assert after[1 - index].digest == before[1 - index].digest
