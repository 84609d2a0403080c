"""Random derivations, in the forms that authors write."""

from dataclasses import dataclass, field, replace
from random import Random

NUMBERS = ("int", "float")
TEXTS = ["A", "B", "C"]


@dataclass
class Place:
    """Where a rule stands. Each mapping gives the type of the names that it offers.

    `driver` has the fields that may be read as they are, and `group` those of a grouped template.
    `others` are the fields of joins and lookups.
    """

    rng: Random
    variables: dict[str, str]
    driver: dict[str, str]
    others: dict[str, str]
    group: dict[str, str] = field(default_factory=dict)
    in_template: bool = False
    sees_neighbours: bool = True
    depth: int = 0

    def pick(self, *choices):
        return self.rng.choice(choices)

    def chance(self, share):
        return self.rng.random() < share

    def names(self, kinds, *pools):
        pools = pools or (self.variables, self.variables, self.driver, self.others)
        return [name for pool in pools for name, kind in pool.items() if kind in kinds]

    def name(self, kinds, *pools):
        """Recent variables are favoured, so that chains form."""
        recent = self.names(kinds, dict(list(self.variables.items())[-3:]))
        found = recent if recent and not pools and self.chance(0.5) else self.names(kinds, *pools)
        return self.rng.choice(found) if found else None

    def number(self):
        """An operand of arithmetic, which may name an input only inside a template."""
        driver = self.driver if self.in_template else {}
        recent = dict(list(self.variables.items())[-3:])
        return self.name(NUMBERS, self.variables, recent, driver) or "2"

    def deeper(self):
        return replace(self, depth=self.depth + 1)


def condition(p, depth=0):
    number, text = p.name(NUMBERS), p.name(("str",))
    any_name = p.name(("str", "date", *NUMBERS))
    forms = [
        f"{number} {p.pick('=', '<>', '<', '<=', '>', '>=')} {p.pick(0, 1, 1, 2, 3)}",
        f"{number} {p.pick('=', '<', '>=')} {p.name(NUMBERS)}",
        f"{number} IS NOT NULL AND {number} {p.pick('>', '<>')} {p.pick(0, 1)}",
        f"{number} >= 1 AND {number} <= 3",
        f"{any_name} IS {p.pick('', 'NOT ')}NULL",
        f"{text} {p.pick('=', '=', '<>')} '{p.pick(*TEXTS, 'Y', 'Y', 'N', '')}'",
        f"{text} {p.pick('', 'NOT ')}IN ('A', '{p.pick('B', 'Y')}')",
        f"{text} IS NULL OR {text} = ''",
        f"{text} = 'A' OR {text} = 'B'",
        f"{text} {p.pick('', 'NOT ')}LIKE '{p.pick('%-%', '%-%-%', 'A%')}'",
    ]
    if depth < 2 and p.chance(0.3):
        left, right = condition(p, depth + 1), condition(p, depth + 1)
        return f"{p.pick('', '', 'NOT ')}(({left}) {p.pick('AND', 'OR')} ({right}))"
    return p.pick(*[form for form in forms if "None" not in form])


def sort_terms(p, names):
    def term(name):
        marks = p.pick({}, {}, {"direction": "desc"}, {"nulls": "last"})
        return {"variable": name} | marks if marks else name

    return [term(name) for name in p.rng.sample(names, min(len(names), p.pick(1, 1, 2)))]


def window(p):
    names = p.names(("str", "date", *NUMBERS), p.variables)
    given = {"group_by": ["ID", *p.pick([], [], [p.pick(*names[1:])])]} if p.chance(0.85) else {}
    given["order_by"] = sort_terms(p, names)
    if p.chance(0.3):
        given["filter"] = condition(replace(p, others={}))
    return given


def rule(kind, p):
    makers = {"float": _number, "int": _whole, "str": _text, "date": _date}
    if p.depth < 2 and p.chance(0.25):
        return _case(kind, p.deeper())
    if p.chance(0.35):
        return _read(kind, p) or makers[kind](p)
    return makers[kind](p)


def _kinds(kind):
    return NUMBERS if kind == "float" else (kind,)


def constant(kind, p):
    texts = [f"'{text}'" for text in (*TEXTS, "Y", "Y", "N", "")]
    return p.pick(None, *{"float": [0, 1.5, -1], "int": [0, 1, 2], "str": texts, "date": []}[kind])


def _case(kind, p):
    def result():
        return constant(kind, p) if p.chance(0.55) else rule(kind, p)

    same, number, text = p.name(_kinds(kind)), p.name(NUMBERS), p.name(("str",))
    ladders = [
        [condition(p) for _ in range(p.pick(1, 1, 2, 3))],
        [condition(p)],
        [f"{text} = '{value}'" for value in p.rng.choices(TEXTS, k=3)],
        [f"{number} {p.pick('<', '<=')} {edge}" for edge in p.pick((1, 3), (0, 1, 2), (2, 1))],
        [f"{number} IS NULL", f"{number} < 1", f"{number} < 3"],
    ]
    if same and p.chance(0.25):
        fixed = constant(kind, p)
        return {"case": [{"when": f"{same} IS NULL", "then": fixed}, {"otherwise": same}]}
    tests = p.pick(*[ladder for ladder in ladders if "None" not in ladder[0]])
    last = [{"otherwise": result()}] if p.chance(0.8) else []
    return {"case": [*({"when": test, "then": result()} for test in tests), *last]}


def _read(kind, p):
    """A value that is taken from somewhere: a name, a choice among names, or other records."""
    kinds = _kinds(kind)
    name, own = p.name(kinds), p.name(kinds, p.variables)
    forms = [name, name, p.name(kinds, p.others)]
    if exact := p.names((kind,)):
        sources = p.rng.sample(exact, min(2, len(exact)))
        forms += [{p.pick("first_available", "greatest"): {"sources": sorted(set(sources))}}]
    if grouped := p.name(kinds, p.group):
        forms += [{"aggregate": f"{p.pick('MIN', 'MAX', 'ONLY')}({grouped})"}] * 4
    if own and p.sees_neighbours:
        forms += [
            {"row_value": {"source": own, "offset": p.pick(-1, 1), "window": window(p)}},
            {"locf": {"source": own, "window": window(p)}},
        ]
        if not p.in_template:
            forms += [{"aggregate": {"expr": f"MAX({own})", "group_by": ["ID"]}}]
    if several := p.name(kinds, {"EX.DOSE": "float", "EX.SEQ": "int", "EX.TRT": "str"}):
        chosen = {"order_by": sort_terms(p, ["EX.SEQ", "EX.DOSE"]), "keep": p.pick("first", "last")}
        narrowed = p.pick({}, {"filter": "EX.DOSE > 0"}, {"filter": f"{several} IS NOT NULL"})
        forms += [{"source": {"variable": several} | chosen | narrowed}]
    return p.pick(*forms)


def _number(p):
    a, b = p.number(), p.number()
    forms = [
        f"{a} {p.pick('+', '-', '*')} {b}",
        f"{a} / NULLIF({b}, 0)",
        f"FLOOR({a} * 10 + 0.5) / 10",
        f"ABS({a}) / 4",
        f"{a} / {b}" if p.chance(0.3) else f"0.5 * {a}",
        constant("float", p),
        {"round_half_away_from_zero": {"source": p.name(NUMBERS), "digits": 1}},
    ]
    if grouped := p.name(NUMBERS, p.group):
        forms += [{"aggregate": f"{p.pick('SUM', 'MEAN')}({grouped})"}] * 2
    if not p.in_template:
        narrowed = {"expr": "SUM(EX.DOSE)", "filter": "EX.TRT = 'A'"}
        forms += [{"aggregate": p.pick("SUM(EX.DOSE * 2)", narrowed)}]
    return p.pick(*forms)


def _whole(p):
    forms = [constant("int", p), {"str_length": {"source": p.name(("str",))}}]
    if p.sees_neighbours:
        forms += [{p.pick("row_number", "row_number", "rank"): {"window": window(p)}}] * 3
    if p.group:
        forms += [{"aggregate": f"COUNT({next(iter(p.group)).partition('.')[0]}.*)"}] * 2
    if not p.in_template:
        forms += [{"aggregate": p.pick("COUNT(EX.*)", "COUNT(EX.DOSE)")}]
    if len(dates := p.names(("date",), p.variables)) > 1:
        start, end = p.rng.sample(dates, 2)
        days = {"type": "date", "start": start, "end": end, "unit": "day"}
        both = {"diff": days | {"closed": "both"}}
        forms += [
            {"study_day": {"source": end, "reference": start}},
            both,
            {"case": [{"when": f"{end} >= {start}", "then": both}, {"otherwise": {"diff": days}}]},
        ]
    return p.pick(*forms)


def _text(p):
    text = p.name(("str",))
    recode = {"source": text, "dict": {"A": "B", "B": p.pick("B", "Y", "")}, "unmapped": None}
    return p.pick(
        constant("str", p),
        constant("str", p),
        {"flag": condition(p)},
        {"flag": {"condition": condition(p), "false_value": "N", "missing": p.pick("N", None)}},
        {"case": [{"when": condition(p), "then": "'Y'"}, {"otherwise": p.pick("'N'", "''")}]},
        {"mapping": recode | p.pick({}, {"unmapped": "C"}, {"missing": "A"})},
        {"cut": {"source": p.name(NUMBERS), "breaks": [1, 3], "labels": TEXTS}},
        {"str_template": {"template": f"A{{{text}}}", "missing": None}},
        {"str_case": {"source": text, "to": "lower"}},
    )


def _date(p):
    collected = [name for name in (*p.driver, *p.others) if name.endswith("DTC")]
    completion = p.pick({}, {"month": 1, "day": 1}, {"month": 12, "day": "last"})
    source = p.pick(*collected) if collected else p.name(("str",))
    return {"impute": {"type": "date", "source": source, "invalid": None} | completion}
