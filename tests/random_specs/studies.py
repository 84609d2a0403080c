"""Small valid studies of two linked datasets, each made from a seed.

They mix collapsing keys, plain and grouped templates, filters, windows, joins, aggregates, and
keyed, driving and SELF lookups. The data has missing, zero, negative and tied values.
"""

from random import Random

from tests.random_specs.rules import TEXTS, Place, condition, rule, sort_terms
from tests.random_specs.trial import Trial, refusals

SUBJECTS = ["S1", "S2", "S3"]
DATES = ["2025-03-14", "2025-03-01", "2025-03-01", "2025-02", "2025", "", "soon"]
LB = {"ID": "str", "VIS": "int", "RES": "float", "ULN": "int", "CAT": "str", "DTC": "str"}
DM = {"ID": "str", "AGE": "int", "SEX": "str", "RFDTC": "str"}
EX = {"ID": "str", "SEQ": "int", "DOSE": "float", "TRT": "str"}
FILES = {"lb.csv": LB, "dm.csv": DM, "ex.csv": EX}
# A subject whose variable ID differs from its input's shows on which of the two a join is made.
SWAPPED = {"S1": "S2", "S2": "S1"}


def random_study(seed, folder):
    """The first study from this seed that the engine's check accepts."""
    rng = Random(seed)
    trial = Trial({}, {name: _table(name, rng) for name in FILES})
    main = {"path": "lb.csv", "types": _typed(LB)}
    fields = LB
    for domain in ("ADA", "ADB"):
        while domain not in trial.specs or refusals(trial.write(folder) / f"{domain.lower()}.yaml"):
            spec = trial.specs[domain] = _Spec(domain, main, fields, rng).written()
        main = {"path": "ada.csv", "schema": "ada.yaml"}
        fields = {c["name"]: c["type"] for c in spec["columns"]}
        fields = {name: fields[name] for name in spec["output"]["columns"]}
    return trial


def random_value(name, kind, rng):
    if name == "ID":
        return rng.choice(SUBJECTS)
    if name in ("VIS", "SEQ"):
        return rng.choice([1, 2, 3])
    if name.endswith("DTC"):
        return rng.choice(DATES)
    pools = {"int": [0, 1, 1, 2, 4, -1], "float": [0, 1, 1, 2.5, -0.25, 3], "str": TEXTS}
    return rng.choice([*pools[kind], ""])


def _table(name, rng):
    count = {"lb.csv": 9, "dm.csv": 3, "ex.csv": 5}[name]
    records = [{f: random_value(f, k, rng) for f, k in FILES[name].items()} for _ in range(count)]
    if name == "dm.csv":
        return [r | {"ID": s} for r, s in zip(records, ["S1", "S2", "S9"], strict=True)]
    return records


def _typed(fields):
    return {name: kind for name, kind in fields.items() if kind != "str"}


def _prefixed(source, fields):
    return {f"{source}.{name}": kind for name, kind in fields.items()}


class _Spec:
    def __init__(self, domain, main, fields, rng):
        self.domain, self.main, self.rng = domain, main, rng
        self.fields = fields | {"ROW": "int"}
        self.types = {"ID": "str", "VIS": "int"}
        self.others = _prefixed("DM", DM)
        self.lookups, self.templates, self.root = [], [], {}
        self.derivations = {"ID": "IN.ID", "VIS": "IN.VIS"}
        # The variables that look at other records of the whole dataset, or depend on such a one.
        self.late = set()

    def written(self):
        rng = self.rng
        shape = rng.choice(["collapsed", "each", "templates", "templates", "templates"])
        self.add_keyed_lookup()
        if shape == "templates":
            self.types |= {"T": "str", "N": "int"}
            self.derivations = {}
            for number in range(rng.choice([1, 2, 2, 3])):
                self.add_template(f"t{number}")
        elif shape == "each":
            self.types["N"] = "int"
            numbered = {"row_number": {"window": {"group_by": ["ID"], "order_by": ["IN.VIS"]}}}
            self.derivations["N"] = rng.choice(["IN.ROW", numbered])
        keys = [name for name in self.types if name != "VIS" or shape == "collapsed"]
        given = list(self.types)
        for number in range(rng.randint(3, 7)):
            if shape == "templates" and number in (1, 2) and rng.random() < 0.3:
                self.add_self_lookup(f"OWN{number}")
            self.add_variable(f"V{number}", shape == "collapsed")
        self.add_filters()
        *middle, last = [name for name in self.types if name not in given]
        columns = [*given, *(name for name in middle if rng.random() < 0.5), last]
        output = {"path": f"{self.domain.lower()}.csv", "columns": columns}
        if any("verifications" in lookup for lookup in self.lookups):
            output["report"] = f"{self.domain.lower()}-report.csv"
        if rng.random() < 0.4:
            output["order_by"] = sort_terms(self.place({}), list(self.types))
        return {
            "yamaa": "1.0",
            "model": "ADaM",
            "type": "spec",
            "domain": self.domain,
            "keys": keys,
            "base": "IN",
            "input": {
                "IN": self.main | {"ordinal": "ROW", "key": ["ID"]},
                "DM": {"path": "dm.csv", "types": _typed(DM), "key": ["ID"]},
                "EX": {"path": "ex.csv", "types": _typed(EX), "key": ["ID"]},
            },
            "intermediates": self.lookups,
            **self.root,
            **({"rows": [template for template, _, _ in self.templates]} if self.templates else {}),
            "output": output,
            "columns": [
                {"name": name, "type": kind, "label": f"Label of {name}"}
                | ({"derivation": self.derivations[name]} if name in self.derivations else {})
                for name, kind in self.types.items()
            ],
        }

    def place(self, driver, **more):
        return Place(self.rng, dict(self.types), driver, self.others, **more)

    def inside(self, driver, group):
        place = self.place(driver, group=group, in_template=True)
        place.variables = {name: kind for name, kind in self.types.items() if name not in self.late}
        return place

    def add_keyed_lookup(self):
        p = self.place(_prefixed("EX", EX))
        p.variables, p.others = {}, {}
        lookup = {"id": "PICK", "dataset": "EX", "key": p.pick(["ID"], {"ID": "ID", "SEQ": "VIS"})}
        lookup |= {"order_by": sort_terms(p, list(p.driver)), "keep": p.pick("first", "last")}
        lookup |= p.pick({}, {"filter": condition(p)}, {"filter": "EX.SEQ = 1"})
        fields = dict(EX)
        if p.chance(0.4):
            window = {"group_by": ["EX.ID"], "order_by": ["EX.SEQ"]}
            lagged = {"row_value": {"source": "EX.DOSE", "offset": -1, "window": window}}
            lookup["derivations"] = {"CALC": p.pick("DOSE * 2", lagged), "MARK": "'Y'"}
            fields |= {"CALC": "float", "MARK": "str"}
        self.lookups.append(lookup)
        self.others |= _prefixed("PICK", fields)

    def add_self_lookup(self, name):
        p = self.place({})
        seen = {n: kind for n, kind in self.types.items() if n not in self.late}
        lookup = {"id": name, "dataset": "SELF", "key": ["ID"], "keep": p.pick("first", "last")}
        lookup["order_by"] = sort_terms(p, list(_prefixed("SELF", seen)))
        if p.chance(0.3):
            lookup["filter"] = condition(Place(self.rng, {}, _prefixed("SELF", seen), {}))
        if p.chance(0.3):
            unique = {"columns": [p.pick(*seen)], "severity": "warning"}
            lookup["verifications"] = [{"unique": unique}]
        self.lookups.append(lookup)
        self.others |= _prefixed(name, seen)

    def add_template(self, name):
        rng, source, fields = self.rng, "IN", dict(self.fields)
        if rng.random() < 0.25:
            source = f"FROM{name.upper()}"
            lookup = {"id": source, "dataset": "IN", "filter": self.record_filter()}
            if rng.random() < 0.5 and "NEXT" not in fields:
                lookup["derivations"], fields["NEXT"] = {"NEXT": "VIS + 1"}, "int"
            self.lookups.append(lookup)
        template = {"id": name, "dataset": source}
        driver, group = _prefixed(source, fields), {}
        subject = f"{source}.ID"
        if rng.random() < 0.3:
            subject = {"mapping": {"source": subject, "dict": SWAPPED, "unmapped": "S3"}}
        given = {"ID": subject, "VIS": f"{source}.VIS", "T": f"'{name}'", "N": f"{source}.ROW"}
        if rng.random() < 0.4:
            keys = [f"{source}.{key}" for key in ("ID", "VIS", *rng.choice([[], [], ["ROW"]]))]
            template["group_by"], given["N"] = keys, keys[-1]
            driver, group = {key: driver[key] for key in keys}, driver
        self.templates.append((template | {"derivations": given}, driver, group))

    def add_variable(self, name, is_collapsed):
        rng = self.rng
        kind = rng.choice(["float", "float", "int", "int", "str", "str", "date"])
        if self.templates and rng.random() < 0.5:
            is_partial = rng.random() < 0.25
            for template, driver, group in self.templates:
                if not is_partial or rng.random() < 0.5:
                    template["derivations"][name] = rule(kind, self.inside(driver, group))
            if is_partial:
                self.derivations[name] = self.for_any_record(kind, sees_neighbours=False)
        elif self.templates:
            is_late = rng.random() < 0.5
            self.derivations[name] = self.for_any_record(kind, is_late)
            self.late |= {name} if is_late else set()
        elif is_collapsed and (same := self.place({}).name((kind,), _prefixed("IN", self.fields))):
            last = {"source": {"variable": same, "order_by": ["IN.ROW"], "keep": "last"}}
            self.derivations[name] = rng.choice([last, rule(kind, self.place({}))])
        else:
            driver = {} if is_collapsed else _prefixed("IN", self.fields)
            self.derivations[name] = rule(kind, self.place(driver))
        self.types[name] = kind

    def for_any_record(self, kind, sees_neighbours):
        drivers = [driver for _, driver, _ in self.templates]
        shared = {n: k for n, k in drivers[0].items() if all(n in driver for driver in drivers)}
        place = self.place(shared) if sees_neighbours else self.inside(shared, {})
        place.sees_neighbours, place.in_template = sees_neighbours, False
        return rule(kind, place)

    def add_filters(self):
        rng = self.rng
        for template, driver, group in self.templates:
            if rng.random() < 0.7:
                place = self.inside({} if group else driver, {})
                place.others = {} if group else place.others
                template["filter"] = f"{condition(place)} OR VIS = {rng.choice([1, 2, 9])}"
        if not self.templates and rng.random() < 0.5:
            self.root["filter"] = self.record_filter()

    def record_filter(self):
        """It leaves some records, so that there is something to compare."""
        test = condition(Place(self.rng, {}, _prefixed("IN", self.fields), {}))
        return f"{test} OR IN.VIS = {self.rng.choice([1, 2])}"
