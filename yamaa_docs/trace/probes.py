"""The specs that are run to trace a dataset: its copy with probes, and a survey of its inputs.

A probe is an added column. A record's position is its number in its file, or for a pair both
numbers in one.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from yamaa_docs.spec.analysis.reads import reads_of
from yamaa_docs.spec.analysis.scopes import Scope, scope_in
from yamaa_docs.spec.analysis.stages import lookup_mentions
from yamaa_docs.spec.model import SELF, Data, Dataset, Template
from yamaa_docs.spec.parser import reference
from yamaa_docs.trace.items import item_lookup, item_test

PREFIX = "YD__"
# Of each record: its template's index, the position of its first source, and a unique number.
KIND, AT, ROW = (f"{PREFIX}{name}" for name in ("KIND", "AT", "ROW"))
# More than the engine's limit of records in a table.
PAIR_BASE = 2**24
MOST_COLUMNS = 1024
_ORDINAL = f"{PREFIX}RECORD"


class TooManyProbesError(Exception):
    """The engine allows a spec only so many columns."""


class Probe(NamedTuple):
    """`name` is how rules beside it spell it. That of a lookup's field is not its `column`."""

    name: str
    column: str


def only_if(guard: str, rule: Any) -> Any:
    return {"case": [{"when": guard, "then": rule}]} if guard else rule


def _column(name: str, kind: str, rule: Any = None) -> Data:
    return {"name": name, "type": kind, "label": name, "derivation": rule}


def _without(fields: Data, *names: str) -> Data:
    return {name: value for name, value in fields.items() if name not in names}


def stored_in(source: str, dataset: Dataset) -> list[str]:
    """The inputs, or SELF, whose records a source supplies."""
    lookup = dataset.lookups.get(source)
    sides = filter(None, (lookup.dataset, lookup.paired_with)) if lookup else None
    return [name for side in sides for name in stored_in(side, dataset)] if sides else [source]


class Sources:
    """The inputs and lookups, each able to give the position of a record.

    The real run has passed the checks, so none is kept.
    """

    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        self.inputs = {
            name: {"ordinal": _ORDINAL} | _without(given.fields, "require_match")
            for name, given in dataset.inputs.items()
        }
        self.lookups: dict[str, Data] = {}
        self._probed: dict[str, str] = {}
        for name, lookup in dataset.lookups.items():
            fields = _without(lookup.fields, "require_match", "columns", "verifications")
            self.lookups[name] = fields | {"derivations": dict(lookup.derivations)}

    def probed(self, name: str) -> str:
        """The lookup to probe. A substitute for no record would stand in for probes too."""
        if name not in self._probed:
            lookup, fields = self.dataset.lookups[name], self.lookups[name]
            at = self.position(lookup.dataset)
            if lookup.paired_with:
                at = f"{at} * {PAIR_BASE} + {self.position(lookup.paired_with)}"
            if "key" in fields and "absent" in fields:
                fields = _without(fields, "absent") | {"id": f"{PREFIX}{name}"}
                self.lookups[fields["id"]] = fields
            fields["derivations"] = fields["derivations"] | {f"{AT}_{name}": at}
            self._probed[name] = fields["id"]
        return self._probed[name]

    def position(self, source: str) -> str:
        if source in self.inputs:
            return f"{source}.{self.inputs[source]['ordinal']}"
        return f"{SELF}.{ROW}" if source == SELF else f"{self.probed(source)}.{AT}_{source}"

    def without_items(self, node: Any, scope: Scope) -> Any:
        """A rule in which each ODM read is a plain search."""
        if isinstance(node, list):
            return [self.without_items(item, scope) for item in node]
        if not isinstance(node, dict):
            return node
        if not isinstance(fields := node.get("odm"), dict):
            return {name: self.without_items(value, scope) for name, value in node.items()}
        source, *_ = stored_in(reference(fields["item"]).dataset or scope.driver, self.dataset)
        if self.dataset.collapses:
            return {"source": {"variable": f"{source}.Value", "filter": item_test(fields, source)}}
        twin, name = f"{PREFIX}{source}", f"{PREFIX}ITEM{len(self.lookups)}"
        self.inputs[twin] = self.inputs[source]
        self.lookups[name] = {"id": name} | item_lookup(fields, scope, twin)
        return f"{name}.Value"

    def behind(self, sources: Iterable[str]) -> list[Data]:
        """The lookups among these, and those that they name."""
        found, known = list(sources), self.dataset.lookups
        for lookup in (known[name] for name in found if name in known):
            named = [mention.ref.dataset for mention in lookup_mentions(lookup, self.dataset)]
            named += [lookup.dataset, lookup.paired_with]
            found += (name for name in dict.fromkeys(named) if name and name not in found)
        return [
            one
            for name, one in self.lookups.items()
            if {name, name.removeprefix(PREFIX)} & {*found}
        ]


class Copy:
    """With `lifted` templates, it has every record that their filters judge, and no later one.

    Few datasets that may merge records do, and it takes more probes, so the copy is told if it
    `merges`. `owners` gives the variables for whose sake each probe was added.
    """

    def __init__(
        self, dataset: Dataset, lifted: tuple[Template, ...] = (), merges: bool = False
    ) -> None:
        self.merges = merges
        self.dataset, self.lifted, self.sources = dataset, lifted, Sources(dataset)
        self.templates = dataset.templates
        if lifted:
            self.templates = [*dataset.templates[: _index(lifted[-1], dataset)], lifted[-1]]
        self.owner, self.owners = "", defaultdict[str, set[str]](set)
        self._names: dict[tuple[object, ...], str] = {}
        self._columns: dict[str, Data] = {}
        self._added: dict[Template, Data] = {template: {} for template in self.templates}
        self._kept = {template: self._derived_in(template) for template in self.templates}

    def has(self, name: str, template: Template | None) -> bool:
        return not (self.lifted and template) or name in self._kept[template]

    def ask(self, rule: Any, kind: str, inside: Template | None = None) -> Probe:
        name = self._named("in a template" if inside else "", kind, rule)
        if name not in self._columns:
            if len(self.dataset.columns) + len(self._columns) + 4 >= MOST_COLUMNS:
                raise TooManyProbesError
            self._columns[name] = _column(name, kind, None if inside else rule)
        if inside:
            self._added[inside][name] = rule
        return Probe(name, name)

    def ask_lookup(self, lookup: str, rule: Any, kind: str) -> str:
        # The records that it looks at may have probes of their own.
        name = self._named(f"of {lookup}", kind, rule, "FIELD")
        fields = self.sources.lookups[self.sources.probed(lookup)]
        fields["derivations"][name] = {"type": kind, "derivation": rule}
        return name

    def spec(self, variables: Iterable[str]) -> Data:
        """It writes these variables too."""
        dataset, rows = self.dataset, list(map(self._template, self.templates))
        scope = scope_in(self.templates[0]) if rows else Scope(dataset.base)
        own = [
            _column(
                name,
                c.type,
                None if self.lifted else self.sources.without_items(c.derivation, scope),
            )
            for name, c in dataset.columns.items()
        ]
        added = [*self._marks(), *self.sources.without_items([*self._columns.values()], scope)]
        written = [] if self.lifted else dataset.output["columns"]
        written = [*dict.fromkeys([*written, *variables]), *(one["name"] for one in added)]
        output = {} if self.lifted else _without(dataset.output, "report")
        root = _without(dataset.fields, "submission", "verifications", "metadata", "model")
        spec = (_without(root, "filter") if self.lifted else root) | {
            "input": self.sources.inputs,
            "intermediates": self._lookups(),
            "rows": rows,
            "columns": [*own, *added],
            "keys": [ROW] if self.lifted else dataset.keys,
            "output": output | {"columns": written},
        }
        return {name: value for name, value in spec.items() if value != []}

    def unmerged(self) -> Data:
        """The keys that each record of the base would have by itself."""
        spec = self.spec(())
        at = _column(AT, "int", self.sources.position(self.dataset.base))
        columns = [at, *spec["columns"][: len(self.dataset.columns)]]
        output = {"columns": [AT, *self.dataset.keys]}
        return spec | {"keys": [AT], "columns": columns, "output": output}

    def _named(self, place: str, kind: str, rule: Any, word: str = "") -> str:
        name = self._names.setdefault(
            (place, kind, repr(rule)), f"{PREFIX}{word}{len(self._names)}"
        )
        self.owners[name].add(self.owner)
        return name

    def _lookups(self) -> list[Data]:
        """The engine refuses one with no key unless a template draws on it."""
        every, drivers = self.sources.lookups, [template.driver for template in self.templates]
        keyed = [name for name, fields in every.items() if "key" in fields]
        return self.sources.behind([*keyed, *drivers]) if self.lifted else list(every.values())

    def _marks(self) -> list[Data]:
        if self.templates:
            return [_column(name, "int") for name in (KIND, AT, ROW)]
        at = self.sources.position(self.dataset.base)
        first = {"source": {"variable": at, "order_by": [at], "keep": "first"}}
        rules = {KIND: 0, AT: first if self.merges else at, ROW: AT}
        return [_column(name, "int", rule) for name, rule in rules.items()]

    def _template(self, template: Template) -> Data:
        stages, index = reads_of(self.dataset).stages, self.templates.index(template)
        at: Any = self.sources.position(template.driver)
        marks = {
            KIND: index,
            AT: {"aggregate": f"MIN({at})"} if template.group_by else at,
            ROW: f"{AT} * {len(self.templates)} + {index}",
        }
        own = template.derivations
        if self.lifted:
            own = {name: stages.derivation(name, template) for name in self._kept[template]}
        own = self.sources.without_items(own | self._added[template], scope_in(template))
        fields = _without(template.fields, *["filter"] * (template in self.lifted))
        fields |= {"id": template.id, "dataset": template.driver}
        return fields | {"derivations": own | marks}

    def _derived_in(self, template: Template) -> list[str]:
        """A lifted template derives only what its filter needs, as the rest could fail."""
        stages = reads_of(self.dataset).stages
        if template not in self.lifted:
            return list(stages.inside(template))
        found = list(dict.fromkeys(stages.needs(template.filter, template)))
        for name in found:
            needed = stages.needs(stages.derivation(name, template)["value"], template)
            found += (one for one in dict.fromkeys(needed) if one not in found)
        return found


def _index(template: Template, dataset: Dataset) -> int:
    return dataset.templates.index(template) if dataset.templates else 0


class Survey:
    """One spec that lists the records of each source in turn, with what is asked of them."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        self.asked: dict[str, dict[str, str]] = {}

    def ask(self, source: str, field: str = "", test: str = "") -> str:
        """The column with a field as text, or with a value just where a test is true."""
        asked = self.asked.setdefault(source, {})
        if not (field or test):
            return AT
        return asked.setdefault(f"?{test}" if test else field, f"{PREFIX}{len(asked)}")

    def spec(self) -> Data:
        sources, rows = Sources(self.dataset), list[Data]()
        for index, (source, asked) in enumerate(self.asked.items()):
            rules = {
                column: only_if(given[1:], "'Y'") if given[0] == "?" else f"{source}.{given}"
                for given, column in asked.items()
            }
            marks = {KIND: index, AT: sources.position(source)}
            rows.append({"id": f"source{index}", "dataset": source, "derivations": marks | rules})
        widest = max(self.asked.values(), key=len).values()
        columns = [_column(KIND, "int"), _column(AT, "int"), *(_column(n, "str") for n in widest)]
        spec = {
            "yamaa": "1.0",
            "type": "spec",
            "keys": [KIND, AT],
            "input": sources.inputs,
            "intermediates": sources.behind(self.asked),
            "rows": rows,
            "columns": columns,
            "output": {"columns": [column["name"] for column in columns]},
        }
        return {name: value for name, value in spec.items() if value != []}
