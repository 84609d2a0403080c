"""The Value level sheet: declared entries, and those that the templates imply."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from yamaa_docs.book.sheet import Column, Role, Sheet, values
from yamaa_docs.book.variables import NAME, OTHER
from yamaa_docs.prose.habits import TOPICS
from yamaa_docs.prose.metadata import where_clause
from yamaa_docs.prose.phrase import Name, joined, stacked
from yamaa_docs.prose.voice import Prose
from yamaa_docs.simplify import terms as t
from yamaa_docs.simplify.knowledge import constants_of
from yamaa_docs.spec.copies import copied
from yamaa_docs.spec.model import Data, Template
from yamaa_docs.spec.subjects import Kind, Subject


class Entry(NamedTuple):
    """`among` are the templates that can build the records of `where`, unless that is no matter.

    A declared entry has its `position` in the spec.
    """

    id: str
    where: Data
    among: tuple[Template, ...] | None
    position: int | None = None


class ValueLevel:
    def __init__(self, prose: Prose) -> None:
        self.prose, self.dataset = prose, prose.dataset
        self._possible: dict[str, dict[Template, set[object] | None]] = {}
        topics = (name for name in self.dataset.output["columns"] if name.endswith(TOPICS))
        self.topic = next((name for name in topics if len(self._parameters(name)) > 1), "")
        self.parameters = self._parameters(self.topic) if self.topic else {}

    def entries(self, name: str) -> list[Entry]:
        given = self.dataset.columns[name].submission.get("value_level", [])
        wheres: list[tuple[str, Data, int | None]] = [
            (one["id"], one["where"], index) for index, one in enumerate(given)
        ]
        if name != self.topic and (given or self._varies(name)):
            taken = {identity for identity, _, _ in wheres}
            for code, where in self.parameters.items():
                for rest in _without(where, [one["where"] for one in given], self.topic):
                    wheres.append((f"{code}.REST" if code in taken else code, rest, None))
        return [Entry(i, where, self._among(name, where), index) for i, where, index in wheres]

    def _values(self, name: str) -> dict[Template, set[object] | None]:
        """What a variable can be in each template, where that is spelled out."""
        if name not in self._possible:
            found = {
                one: constants_of(self.prose.term(name, (one,))) for one in self.dataset.templates
            }
            self._possible[name] = {
                one: (own and {constant.value for constant in own}) or None
                for one, own in found.items()
            }
        return self._possible[name]

    def _parameters(self, topic: str) -> dict[str, Data]:
        """A where clause for each code that a template sets, and one for any other records."""
        sets = self._values(topic).values()
        single = (code for own in sets if own for code in sorted(own, key=str))
        codes = list(dict.fromkeys(code for code in single if code and isinstance(code, str)))
        if len(set(map(str, sets))) < 2:
            return {}
        found: dict[str, Data] = {code: {topic: {"values": [code]}} for code in codes}
        if codes and not all(own and own <= set(codes) for own in sets):
            found["OTHER" if "OTHER" not in found else "OTHER.CODES"] = {topic: _not(codes)}
        return found

    def _varies(self, name: str) -> bool:
        """Whether parameters have different rules, beyond constants and plain carry-over."""
        if not (self.parameters and self.prose.varies(name)):
            return False
        terms = {self.prose.term(name, self._among(name, w)) for w in self.parameters.values()}
        is_carried = {ref.name for ref in copied(name, self.prose.reads, bare=True)} == {name}
        return len(terms) > 1 and not (is_carried or all(isinstance(x, t.Const) for x in terms))

    def _among(self, name: str, where: Data) -> tuple[Template, ...] | None:
        among = self.dataset.templates if self.prose.varies(name) else []
        for tested, test in where.items():
            own, listed = self._values(tested), set(test["values"])
            is_wanted = "comparator" not in test
            among = [one for one in among if _may_pass(own[one], listed, is_wanted)]
        return tuple(among) or None


def _may_pass(possible: set[object] | None, listed: set[object], is_wanted: bool) -> bool:
    # A where clause holds text, so only a text's outcome is plain.
    is_plain = possible is not None and all(isinstance(one, str | None) for one in possible)
    return not is_plain or any((one in listed) == is_wanted for one in possible or ())


def _not(listed: list[str]) -> Data:
    return {"comparator": "NE" if len(listed) == 1 else "NOTIN", "values": listed}


def _without(where: Data, declared: list[Data], topic: str) -> Iterator[Data]:
    """The clause for what declared entries leave of a parameter, if one clause can say it."""
    own, barred = where[topic], dict[str, list[str]]()
    is_other = "comparator" in own
    for other in declared:
        theirs = other.get(topic)
        if theirs and not is_other:
            if (own["values"][0] in theirs["values"]) == ("comparator" in theirs):
                continue
        elif theirs and "comparator" not in theirs and set(theirs["values"]) <= set(own["values"]):
            continue
        rest = {name: test for name, test in other.items() if name != topic or is_other}
        if len(rest) != 1 or any("comparator" in test for test in rest.values()):
            return
        for name, test in rest.items():
            barred.setdefault(name, [*own["values"]] if name == topic else []).extend(
                test["values"]
            )
    yield where | {name: _not(list(dict.fromkeys(listed))) for name, listed in barred.items()}


def value_level_sheet(prose: Prose) -> Sheet:
    columns = [NAME, Column("where", "Where"), *values(True, id="ID")]
    columns += [Column("rule", "Definition", Role.RULE), *values(True, label="Label")]
    columns += values(True, length="Length", terms="Codelist", origin="Origin", core="Core")
    columns += [Column("comment", "Comment", Role.TEXT, is_optional=True), OTHER]
    sheet = Sheet("Value level", "Metadata and rules for particular parameters.", columns)
    level = ValueLevel(prose)
    for column in prose.dataset.output_columns:
        name = Name(column.name, subject := Subject(Kind.VARIABLE, column.name))
        for identity, where, among, index in level.entries(column.name):
            key, rule = f"value/{column.name}/{identity}", prose.rule(column.name, among).words
            if index is None:
                words = prose.say(partial(where_clause, where))
                sheet.add(subject, key, name=name, where=words, rule=rule)
                continue
            meta = prose.metadata(column.name, index)
            sheet.add(
                subject,
                key,
                name=name,
                rule=stacked([rule, meta.method]),
                where=meta.where,
                id=identity,
                label=column.submission["value_level"][index].get("label"),
                length=meta.length,
                terms=meta.codelist,
                origin=", ".join(meta.origins),
                core=meta.core,
                comment=meta.comment,
                other=joined(meta.other, "; "),
            )
    return sheet
