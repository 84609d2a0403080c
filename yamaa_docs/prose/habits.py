"""What holds throughout a dataset, so that its rules need state only their departures."""

import functools
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import combinations, count

from yamaa_docs.prose.conventions import Convention
from yamaa_docs.simplify import terms as t
from yamaa_docs.simplify.knowledge import constants_of, is_never_missing
from yamaa_docs.simplify.simplified import Simplified
from yamaa_docs.simplify.terms import Term

LONGEST_RECODE_IN_PLACE = 12
MOST_VALUES_IN_A_LABEL = 4
# The endings of the variable that names a parameter, test or qualifier.
TOPICS = ("PARAMCD", "TESTCD", "QNAM", "TSPARMCD")
# The variables by which a reader tells kinds of record apart, most telling first.
_TELLING = (*TOPICS, "DTYPE", "DECOD")

type Table = tuple[tuple[str, t.Const], ...]
type Label = list[tuple[str, list[t.Const]]]


class Habits:
    def __init__(self, simplified: Simplified) -> None:
        self.simplified, self.dataset = simplified, simplified.dataset
        self.rule = functools.cache(simplified.rule)
        self._behind = functools.cache(self._names_behind)

    @functools.cached_property
    def _parts(self) -> list[Term]:
        records = map(self.simplified.records, self.simplified.simple.templates)
        tests = (test for one in records for test in (one.supply, one.test) if test)
        rules = map(self.rule, self.dataset.output["columns"])
        return t.parts_of(*rules, *tests, *self.simplified.order)

    def text_of(self, convention: Convention) -> str:
        lowest = "Missing counts as the lowest value."
        text: str = convention.value[1]
        return text.format(
            subject=" and ".join(self.subject),
            missing="Missing values come last, in either direction."
            if self.missing_last
            else lowest,
        )

    def shared_name(self, match: t.Match) -> str | None:
        """The name that both sides have, if "the same X" can mean nothing else."""
        match match.theirs, match.ours:
            case t.Field(_, name) | t.On(_, t.Var(name)), t.Var(own) if own == name:
                return name
            case t.Field(_, name), t.Field(t.Record(_, None), own) as field if own == name:
                is_variable = name in self.dataset.output["columns"]
                return name if not is_variable or self.rule(name) is field else None
        return None

    def matched_names(self, over: t.Search | t.Frame) -> list[str]:
        """A group counts only by the dataset's keys, for which missing cannot form a group."""
        if isinstance(over, t.Frame):
            return [one.name for one in over.group if isinstance(one, t.Var) and one.is_key]
        names = (self.shared_name(match) for match in over.match if not match.missing_too)
        return list(filter(None, names))

    def is_by_subject_alone(self, over: t.Search | t.Frame) -> bool:
        """Whether it finds the same records from any record of one subject."""
        if isinstance(over, t.Frame) or over.among != t.Among.INPUT or over.filter or over.nearest:
            return False
        names = self.matched_names(over)
        return len(names) == len(over.match) and set(names) == set(self.subject)

    @functools.cached_property
    def subject(self) -> tuple[str, ...]:
        """The usual way to match a subject's records."""
        counts = Counter[tuple[str, ...]]()
        for part in self._parts:
            names = self.matched_names(part) if isinstance(part, t.Search | t.Frame) else []
            if "USUBJID" in names or names == ["SubjectKey"]:
                counts[
                    tuple(n for n in ("STUDYID", "USUBJID") if n in names) or ("SubjectKey",)
                ] += 1
        return counts.most_common(1)[0][0] if counts else ()

    @functools.cached_property
    def missing_last(self) -> bool:
        """Whether missing usually sorts last, rather than as the lowest value."""
        keys = [k for k in self._parts if isinstance(k, t.SortKey) and not is_never_missing(k.term)]
        return sum(k.missing_last for k in keys) > sum(k.missing_last == k.descending for k in keys)

    @functools.cached_property
    def has_one_odm_file(self) -> bool:
        records = (p.record for p in self._parts if isinstance(p, t.Field) and p.name == "ItemOID")
        inputs = self.dataset.inputs
        return len({inputs[one.source].path for one in records if one.source in inputs}) < 2

    @functools.cached_property
    def tables(self) -> dict[Table, str]:
        """Each long recode, named after the first variable that uses it."""
        found: dict[Table, str] = {}
        for name in (*self.dataset.output["columns"], *self.dataset.working_columns):
            names = (f"RECODE.{name}{f'.{n}' * (n > 1)}" for n in count(1))
            for part in t.parts_of(self.rule(name)):
                is_long = isinstance(part, t.Recode) and len(part.table) > LONGEST_RECODE_IN_PLACE
                is_wanted = name not in self.dataset.working_columns or not found
                if isinstance(part, t.Recode) and is_long and is_wanted and part.table not in found:
                    found[part.table] = next(names)
        return found

    def label(self, ids: Iterable[str], defining: str | None) -> Label | None:
        """Values of one or two variables that just these templates' records have.

        A variable is labelled only by more telling ones that do not rest on it, so that no two
        explain each other.
        """
        group, names = set(ids), list(self._values)
        names = names[: names.index(defining)] if defining in names else names
        names = [name for name in names if defining not in self._behind(name)]
        fixed = {name: values for name in names if (values := self._fixed(name, group))}
        single = [name for name in fixed if len(fixed[name]) == 1][:MOST_VALUES_IN_A_LABEL]
        for chosen in (*([name] for name in fixed), *combinations(single, 2)):
            having = (
                set[str]().union(*(self._having[n][v] for v in (None, *fixed[n]))) for n in chosen
            )
            if set.intersection(*having) == group:
                return [(name, fixed[name]) for name in chosen]
        return None

    def _names_behind(self, name: str) -> set[str]:
        """The output variables that a variable's rule names, those that theirs name, and so on."""
        reached, output = [name], self.dataset.output["columns"]
        for one in reached:
            named = (p.name for p in t.parts_of(self.rule(one)) if isinstance(p, t.Var))
            reached += [n for n in dict.fromkeys(named) if n in output and n not in reached]
        return set(reached)

    def _fixed(self, name: str, group: set[str]) -> list[t.Const]:
        own = [self._values[name][one.id] for one in self.dataset.templates if one.id in group]
        found = list(dict.fromkeys(value for values in own for value in values or ()))
        is_fixed = all(values and len(values) == 1 for values in own)
        return found if is_fixed and len(found) <= MOST_VALUES_IN_A_LABEL else []

    @functools.cached_property
    def _values(self) -> dict[str, dict[str, frozenset[t.Const] | None]]:
        """For each text variable that some template fixes, its possible values in each."""

        def rank(name: str) -> int:
            return next((i for i, end in enumerate(_TELLING) if name.endswith(end)), len(_TELLING))

        texts = (column.name for column in self.dataset.output_columns if column.type == "str")
        simple, templates = self.simplified.simple, self.dataset.templates
        found = {
            name: {one.id: constants_of(simple.rule(name, one)) for one in templates}
            for name in sorted(texts, key=rank)
        }
        return {name: own for name, own in found.items() if len(set(own.values())) > 1}

    @functools.cached_property
    def _having(self) -> dict[str, dict[t.Const | None, set[str]]]:
        """The templates that can give each value; under None, those that can give any."""
        found: dict[str, dict[t.Const | None, set[str]]] = defaultdict(lambda: defaultdict(set))
        for name, own in self._values.items():
            for template, values in own.items():
                for value in values or [None]:
                    found[name][value].add(template)
        return found
