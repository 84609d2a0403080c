"""Terms written back as YAML, beside the rules that they came from, for the engine to run.

Each step gets a column of its own. An idiom is spelled by what its words say, and not in the way
that it was recognised.
"""

import copy
from itertools import count

from yamaa_docs.simplify import knowledge as k
from yamaa_docs.simplify import terms as t
from yamaa_docs.simplify.terms import Among, Const
from yamaa_docs.spec.analysis.scopes import Stage
from yamaa_docs.spec.parser import COMPARISONS


class CannotWriteError(Exception):
    """The language has no way to say this term by itself."""


def literal(value):
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    return (
        {None: "NULL", True: "TRUE", False: "FALSE"}[value]
        if value is None or isinstance(value, bool)
        else f"({value})"
    )


def type_of(term):
    found = k.types_of(term)
    return "float" if found == {"int", "float"} else min(found, default=None)


class Writer:
    """Writes terms through `step`, which gives a rule a name."""

    def __init__(self, step, leaf):
        self.step, self.leaf, self.names = step, leaf, {}

    def name(self, term, kind=None):
        kind = type_of(term) or kind or "int"
        if (term, kind) not in self.names:
            self.names[term, kind] = self.leaf(term) or self.step(self.rule(term), kind)
        return self.names[term, kind]

    def text(self, term):
        match term:
            case Const(value):
                return literal(value)
            case t.Apply("AND" | "OR" as word, parts):
                return "(" + f" {word} ".join(map(self.text, parts)) + ")"
            case t.Apply("NOT", (part,)):
                return f"(NOT {self.text(part)})"
            case t.Apply("IS NULL", (part,)):
                return f"({self.name(part)} IS NULL)"
            case t.Apply("IN", (part, *listed)):
                return f"({self.text(part)} IN ({', '.join(map(self.text, listed))}))"
            case t.Apply("BETWEEN", (part, low, high)):
                return f"({self.text(part)} BETWEEN {self.text(low)} AND {self.text(high)})"
            case t.Apply(sign, (left, right)) if sign in (*COMPARISONS, "LIKE", *"+-*/"):
                return f"({self.text(left)} {sign} {self.text(right)})"
            case t.Apply(t.BLANK, (part,)):
                length = self.step({"str_length": {"source": self.name(part), "missing": 0}}, "int")
                return f"({length} = 0)"
            case t.Apply(t.OCCURS, (part, Const(character), Const(times))):
                others = {
                    "source": self.name(part),
                    "pattern": f"[^{character}]",
                    "replacement": "",
                }
                return f"({self.step({'str_replace': others}, 'str')} = '{character * times}')"
            case t.Apply(t.FIRST, (window,)):
                return f"({self.name(window)} < 2)"
            case t.Apply(t.EXISTS, (search,)):
                return f"({self.name(t.Picked(search.but(keep='first'), Const(1), Const(0)))} = 1)"
            case t.Apply(function, operands):
                return f"{function}({', '.join(map(self.text, operands))})"
        return self.name(term)

    def rule(self, term):
        kind = type_of(term)
        if isinstance(term, t.Window | t.Summary) and (placed := self.leaf(term)):
            return placed
        match term:
            case Const(None):
                return None
            case t.Case(branches, otherwise):
                tested = ({"when": self.text(a), "then": self.rule(b)} for a, b in branches)
                return {"case": [*tested, {"otherwise": self.rule(otherwise)}]}
            case t.Flag(test, yes, no, unknown):
                return self.rule(t.Case(((test, yes), (t.apply("NOT", test), no)), unknown))
            case t.Recode(source, table, unmapped, missing):
                tests = [(t.apply("=", source, Const(old)), new) for old, new in table]
                return self.rule(t.Case(((t.apply("IS NULL", source), missing), *tests), unmapped))
            case t.Bands(source, edges, results, missing):
                above = [t.apply(">" if below else ">=", source, edge) for edge, below in edges]
                tests = [
                    *zip(above[::-1], results[::-1], strict=False),
                    (t.is_present(source), results[0]),
                ]
                return self.rule(t.Case(tuple(tests), missing))
            case t.FirstOf(terms):
                return {
                    "first_available": {
                        "sources": [self.step(self.rule(one), kind) for one in terms]
                    }
                }
            case t.Rounded(inner, digits):
                return f"-CEIL(-{self.text(inner)} * {10**digits} - 0.5) / {10**digits}"
            case t.Convert(inner):
                return self.name(inner)
            case t.Op("str_template"):
                pieces = (
                    p.value
                    if isinstance(p, Const) and p is not t.MISSING
                    else f"{{{self.name(p, 'str')}}}"
                    for p in term.fields["pieces"]
                )
                return {"str_template": {"template": "".join(pieces), "missing": None}}
            case t.Op(name):
                return {name: self.options(term)}
            case t.Window(operation, frame):
                return {operation.name: self.options(operation) | {"window": self.frame(frame)}}
            case t.Summary(t.Frame() as frame, t.Apply(reducer, (value,))):
                return {
                    "aggregate": {"expr": f"{reducer}({self.name(value)})"}
                    | self.frame(frame, is_sorted=False)
                }
        return self.text(term)

    def options(self, operation):
        def written(name, given):
            if name in k.HANDLERS:
                return given.value
            if isinstance(given, tuple):
                return [self.step(self.rule(one), type_of(operation) or "int") for one in given]
            wanted = (
                "str"
                if operation.name.startswith(("str_", "impute"))
                else "date"
                if "day" in str(operation.options)
                else "float"
            )
            return self.name(given, wanted) if isinstance(given, t.Term) else given

        return {name: written(name, given) for name, given in operation.options}

    def order(self, keys):
        return [
            {
                "variable": self.name(key.term),
                "direction": "desc" if key.descending else "asc",
                "nulls": "last" if key.missing_last else "first",
            }
            for key in keys
        ]

    def frame(self, frame, is_sorted=True):
        same = lambda: self.name(Const(1))  # noqa: E731
        given = {"group_by": [self.name(term) for term in frame.group] or [same()]}
        if is_sorted:
            given["order_by"] = self.order(frame.order) or [same()]
        return given | ({"filter": self.text(frame.filter)} if frame.filter else {})


class Lowering:
    """A copy of a spec, to which columns are added. The variable T names a record's template."""

    def __init__(self, spec):
        self.spec, self.numbers = copy.deepcopy(spec), count()
        self.templates = {template["id"]: template for template in self.spec.get("rows", [])}
        self.writers = {}

    def output(self, name, term, kind):
        """Add an output column that is to equal a variable."""
        rule = self.writer(None, False).name(term, kind)
        self.spec["columns"].append(
            {"name": f"NEW_{name}", "type": kind, "label": name, "derivation": rule}
        )
        self.spec["output"]["columns"].append(f"NEW_{name}")

    def flag(self, test, template):
        return self.writer(template, True).name(t.Case(((test, Const(1)),), Const(0)))

    def column(self, rule, kind, template=None, is_inside=False):
        name = f"S{next(self.numbers)}"
        if is_inside:
            self.templates[template]["derivations"][name], rule = rule, None
        elif template and len(self.templates) > 1:
            rule = {"case": [{"when": f"T = '{template}'", "then": rule}]}
        self.spec["columns"].append({"name": name, "type": kind, "derivation": rule})
        return name

    def writer(self, template, is_inside):
        """For the records of one template, or of all."""
        place = template, is_inside
        if place not in self.writers:
            self.writers[place] = Writer(
                lambda rule, kind: self.column(rule, kind, *place),
                lambda term: self.leaf(term, *place),
            )
        return self.writers[place]

    def leaf(self, term, template, is_inside):
        kind, here = type_of(term) or "int", self.writer(template, is_inside)
        match term:
            case t.Var(name):
                return name
            case t.ByTemplate(groups):
                own = {one: part for ids, part in groups for one in ids}
                return here.name(own[template], kind) if template else self.joined(own, kind)
            case t.Window(_, t.Frame(Stage.LAST)) | t.Summary(t.Frame()) if (
                template and not is_inside
            ):
                return self.writer(None, False).name(term)
            case _ if self.templates and not template and self.is_local(term):
                return self.joined(dict.fromkeys(self.templates, term), kind)
            case _ if template and not is_inside and self.is_local(term):
                return self.writer(template, True).name(term)
            case t.Field(_, name):
                given = self.templates.get(template, {})
                field = f"{given.get('dataset', 'IN')}.{name}"
                is_plain = field in given.get("group_by", [field])
                return here.step(field if is_plain else {"aggregate": f"ONLY({field})"}, kind)
            case t.Picked() | t.Summary(t.Search()):
                return here.step(self.searching(term, template, here), kind)
        return None

    def joined(self, terms, kind):
        names = {one: self.writer(one, False).name(term, kind) for one, term in terms.items()}
        if len(self.templates) == 1:
            return next(iter(names.values()))
        return self.column(
            {"case": [{"when": f"T = '{one}'", "then": name} for one, name in names.items()]}, kind
        )

    @staticmethod
    def is_local(term):
        """Whether it can be derived only inside a template."""
        match term:
            case t.Field() | t.Window(_, t.Frame(Stage.BEFORE_FILTER | Stage.AFTER_FILTER)):
                return True
            case t.Picked(search) | t.Summary(t.Search() as search):
                return search.among in (Among.GROUP, Among.EARLIER_TEMPLATES)
        return False

    def searching(self, term, template, here):
        search = term.search if isinstance(term, t.Picked) else term.over
        (record,) = search.records
        source = (
            self.templates[template]["dataset"] if search.among == Among.GROUP else record.source
        )
        derived, is_lookup = {}, isinstance(term, t.Picked) and search.among != Among.MERGED

        def step(rule, kind):
            if not is_lookup:
                raise CannotWriteError(term)
            derived[name := f"D{len(derived)}"] = {"type": kind, "derivation": rule}
            return f"{source}.{name}"

        def leaf(part):
            if isinstance(part, t.On):
                return f"SELF.{self.exposed(part.term, template if search.among == Among.EARLIER_TEMPLATES else None)}"
            return f"{source}.{part.name}" if isinstance(part, t.Field) else None

        inside = Writer(step, leaf)
        given = {"filter": inside.text(search.filter)} if search.filter else {}
        for match in search.match:
            theirs, ours = inside.name(match.theirs), here.name(match.ours)
            if match.missing_too:
                theirs = inside.name(t.FirstOf((match.theirs, Const("?"))))
                ours = here.name(t.FirstOf((match.ours, Const("?"))))
            given.setdefault("key", {})[theirs.partition(".")[2]] = ours
        if isinstance(term, t.Summary):
            value = inside.text(*term.value.operands) if term.value.operands else f"{source}.*"
            return {
                "aggregate": {"expr": f"{term.value.operator}({value})"} | given
                if given
                else f"{term.value.operator}({value})"
            }
        if search.keep in ("first", "last"):
            given |= {
                "keep": search.keep,
                "order_by": inside.order(search.order)
                or [inside.name(Const(1)) if is_lookup else "IN.ROW"],
            }
        if not is_lookup:
            return {"source": {"variable": inside.name(term.value)} | given}
        value, name = (
            step(inside.rule(term.value), type_of(term) or "int"),
            f"L{next(self.numbers)}",
        )
        absent = {} if term.absent is t.MISSING else {"absent": term.absent.value}
        self.spec.setdefault("intermediates", []).append(
            {"id": name, "dataset": source, "derivations": derived} | given | absent
        )
        return f"{name}.{value.partition('.')[2]}"

    def exposed(self, term, before):
        """A column that the templates before this one derive inside, for a SELF lookup to read."""
        if isinstance(term, t.Var):
            return term.name
        ids = list(self.templates)
        ids = ids[: ids.index(before)] if before else ids
        rules = {one: self.writer(one, True).name(term) for one in ids}
        name = self.column(None, type_of(term) or "int")
        for one, rule in rules.items():
            self.templates[one]["derivations"][name] = rule
        return name
