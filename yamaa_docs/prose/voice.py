"""All that is said of one dataset. Each part is a value, and may be asked for in any order."""

import functools
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from yamaa_docs.prose import metadata, structure
from yamaa_docs.prose.checks import Checked, CheckWords, check_words
from yamaa_docs.prose.conventions import Convention
from yamaa_docs.prose.expressions import TYPE_NAMES
from yamaa_docs.prose.habits import Habits
from yamaa_docs.prose.lookups import LookupWords, lookup_words
from yamaa_docs.prose.operations import word
from yamaa_docs.prose.phrase import Name, Phrase, joined, say
from yamaa_docs.prose.rules import Rule, rule_words, stops_of
from yamaa_docs.prose.stops import Stop, stops_in
from yamaa_docs.prose.structure import TemplateWords
from yamaa_docs.prose.wording import Wording
from yamaa_docs.simplify import terms as t
from yamaa_docs.simplify.simplified import simplified
from yamaa_docs.spec.analysis.names import ORDER, RECORDS
from yamaa_docs.spec.analysis.reads import OF_CHECKS, OF_RECORDS, reads_of
from yamaa_docs.spec.fields import as_written
from yamaa_docs.spec.model import DATA_TYPES, Data, Dataset, Lookup, Template
from yamaa_docs.spec.subjects import Kind, Subject

_OUTPUT, _METADATA = Subject(Kind.FIELD, "output"), Subject(Kind.FIELD, "submission")


class Worded[T](NamedTuple):
    said: T
    conventions: frozenset[Convention]
    faults: tuple[str, ...]


class Check(NamedTuple):
    """A verification, and the form in which the spec has it."""

    subject: Subject
    written: Any
    applies_to: Phrase
    said: CheckWords


class Prose:
    def __init__(self, dataset: Dataset) -> None:
        self.dataset, self.reads = dataset, reads_of(dataset)
        self.rule = functools.cache(self._rule)
        self._worded = functools.cache(self._word)

    @functools.cached_property
    def habits(self) -> Habits:
        return Habits(simplified(self.dataset))

    def _word(self, make: Callable[..., Any], *names: Any) -> Worded[Any]:
        w = Wording(self.habits, word, is_appendix=make is _lookup)
        return Worded(make(*names, w), frozenset(w.conventions), tuple(w.faults))

    def say[T](self, make: Callable[[Wording], T]) -> T:
        """Words that rely on nothing which the dataset does not state anyway."""
        return make(Wording(self.habits, word))

    def _rule(
        self, name: str, among: tuple[Template, ...] | None = None, whole: bool = False
    ) -> Rule:
        """On the records of some templates, or of all. A `whole` rule spells out long recodes."""
        is_working = name in self.dataset.working_columns
        w = Wording(self.habits, word, name, tables_in_place=whole, is_appendix=is_working)
        words = rule_words(self.term(name, among), w)
        return Rule(words, frozenset(w.conventions), tuple(w.faults))

    def brief(self, name: str, template: Template) -> Phrase | None:
        """A template's value for an output variable, if it is a constant or a plain copy."""
        term = self.habits.simplified.simple.rule(name, template)
        return self.say(lambda w: w.name(term)) if _is_atom(term) else None

    def varies(self, name: str) -> bool:
        """Whether templates give an output variable different rules."""
        return isinstance(self.habits.rule(name), t.ByTemplate)

    def template(self, template: Template) -> TemplateWords:
        found: TemplateWords = self._worded(structure.template_words, template).said
        return found

    def lookup(self, name: str) -> LookupWords:
        found: LookupWords = self._worded(_lookup, name).said
        return found

    def item(self, make: Callable[[Wording], Phrase]) -> Phrase:
        """One of `ITEMS`."""
        found: Phrase = self._worded(make).said
        return found

    def input(self, name: str) -> Phrase:
        found: Phrase = self._worded(_input, name).said
        return found

    def metadata(self, name: str, entry: int | None = None) -> metadata.VariableMetadata:
        """Of a variable, or of one of its value-level entries."""
        found: metadata.VariableMetadata = self._worded(_metadata, name, entry).said
        return found

    def dataset_metadata(self) -> list[tuple[str, str, Phrase]]:
        found: list[tuple[str, str, Phrase]] = self._worded(metadata.dataset_metadata).said
        return found

    def also_set(self) -> list[tuple[Subject, Phrase]]:
        """The fields of the dataset and its variables that only a newer engine knows."""
        subjects = (_METADATA, *(Subject(Kind.VARIABLE, name) for name in self.dataset.columns))
        return [
            (s, words) for s in subjects for words in self._worded(metadata.unknown_fields, s).said
        ]

    def checks(self, subject: Subject | None = None) -> list[Check]:
        subjects = [subject] if subject else self._checked
        return [check for one in subjects for check in self._worded(_checks, one).said]

    def merged_checks(self) -> list[tuple[Check, list[Check]]]:
        """Every verification, said once for all the like ones that it stands for."""
        groups: dict[object, list[Check]] = {}
        for index, check in enumerate(self.checks()):
            can_merge = check.subject.kind == Kind.VARIABLE and not check.said.id
            kind = "length" if _limit(check) else as_written(check.written)
            groups.setdefault(kind if can_merge else index, []).append(check)
        return [(self._as_one(like), like) for like in groups.values()]

    def _as_one(self, like: list[Check]) -> Check:
        first, *others = like
        if not others:
            return first
        if _limit(first):
            names = joined((say(one.applies_to, f" ({_limit(one)})") for one in like), ", ")
            words = say("Each must have at most the number of characters in brackets.")
            return first._replace(applies_to=names, said=first.said._replace(words=words))
        each = Checked(("Each of these",), self.habits.simplified.simple.anywhere())
        return first._replace(
            applies_to=joined((check.applies_to for check in like), ", "),
            said=self.say(lambda w: check_words(first.written, each, w)),
        )

    @functools.cached_property
    def stops(self) -> dict[Stop, list[str]]:
        """Each thing that stops the run, with the output variables (or `RECORDS`) that meet it."""
        reading, subjects = self.habits.simplified.searching, defaultdict[Stop, list[Subject]](list)
        for name in self.dataset.columns:
            for stop in stops_of(name, self.habits.simplified):
                subjects[stop].append(Subject(Kind.VARIABLE, name))
        for template in reading.templates:
            written = template.filter if template else self.dataset.fields.get("filter")
            for term in (reading.supply(template), reading.term(written, reading.at(template))):
                for stop in stops_in(term, self.dataset.domain):
                    subjects[stop].append(OF_RECORDS)
        return {Stop("keys"): list(self.dataset.keys)} | {
            stop: self.reads.outputs_behind(found) or [subject.name for subject in found]
            for stop, found in subjects.items()
        }

    @functools.cached_property
    def conventions(self) -> dict[Convention, str]:
        """Those that anything said here relies on, each with its text."""
        used = {Convention.NAMES}.union(*(said.conventions for _, said in self._everything))
        return {one: self.habits.text_of(one) for one in Convention if one in used}

    @property
    def faults(self) -> list[tuple[Subject, str]]:
        """Names that nothing defines, and fields that there are no words for."""
        found = ((subject, fault) for subject, said in self._everything for fault in said.faults)
        return list(dict.fromkeys(found))

    @property
    def will_fail(self) -> bool:
        """The engine's check lets a name that nothing defines pass, but its run does not."""
        named = (read for name in (*self.dataset.columns, RECORDS) for read in self.reads.of(name))
        known = {*self.dataset.columns, RECORDS, ORDER}
        return any(read.input is None and read.name not in known for read in named)

    def term(self, name: str, among: tuple[Template, ...] | None = None) -> t.Term:
        """A variable's rule in its simplest terms."""
        return self.habits.rule(name) if among is None else self.habits.simplified.rule(name, among)

    @property
    def _checked(self) -> list[Subject]:
        dataset = self.dataset
        variables = (
            Subject(Kind.VARIABLE, n) for n, c in dataset.columns.items() if c.verifications
        )
        return [*variables, *(Subject(Kind.LOOKUP, name) for name in dataset.lookups), OF_CHECKS]

    @functools.cached_property
    def _everything(self) -> list[tuple[Subject, Rule | Worded[Any]]]:
        return list(self._each_part())

    def _each_part(self) -> Iterator[tuple[Subject, Rule | Worded[Any]]]:
        dataset, worded = self.dataset, self._worded
        for name, column in dataset.columns.items():
            subject = Subject(Kind.VARIABLE, name)
            yield subject, self.rule(name)
            yield subject, worded(metadata.unknown_fields, subject)
            for entry in (None, *range(len(column.submission.get("value_level", [])))):
                yield subject, worded(_metadata, name, entry)
        for template in dataset.templates:
            yield Subject(Kind.TEMPLATE, template.id), worded(structure.template_words, template)
        yield from ((Subject(Kind.LOOKUP, name), worded(_lookup, name)) for name in dataset.lookups)
        yield from ((Subject(Kind.INPUT, name), worded(_input, name)) for name in dataset.inputs)
        yield from ((subject, worded(_checks, subject)) for subject in self._checked)
        yield from ((subject, worded(make)) for _, subject, make in ITEMS.values())
        yield _METADATA, worded(metadata.dataset_metadata)
        yield _METADATA, worded(metadata.unknown_fields, _METADATA)


# What the Dataset sheet says of the records: by ID, a title, a subject and the words.
ITEMS: dict[str, tuple[str, Subject, Callable[[Wording], Phrase]]] = {
    "records": ("One record is", OF_RECORDS, structure.one_record),
    "keys": ("Keys", Subject(Kind.FIELD, "keys"), structure.keys),
    "sort_order": ("Sort order", _OUTPUT, structure.record_order),
    "rounding": ("Output rounding", _OUTPUT, structure.output_rounding),
    "output_file": ("Output file", _OUTPUT, structure.output_file),
}


def _limit(check: Check) -> int | None:
    """Of a check of length that says nothing else."""
    match check.written:
        case {"max_length": {"max": int(most), **rest}} if rest in ({}, {"severity": "error"}):
            return most
    return None


def _is_atom(term: t.Term) -> bool:
    if isinstance(term, t.Apply):
        return (
            term.operator == "-"
            and len(term.operands) == 1
            and isinstance(term.operands[0], t.Const)
        )
    return isinstance(term, t.Const | t.Moment | t.Field | t.Var)


def _lookup(name: str, w: Wording) -> LookupWords:
    return lookup_words(w.dataset.lookups[name], w)


def _input(name: str, w: Wording) -> Phrase:
    return structure.input_words(w.dataset.inputs[name], w)


def _metadata(name: str, entry: int | None, w: Wording) -> metadata.VariableMetadata:
    column = w.dataset.columns[name]
    w.type_name(column.type, TYPE_NAMES)
    given = column.submission if entry is None else column.submission["value_level"][entry]
    if entry is None and given.get("data_type") == DATA_TYPES.get(column.type):
        given = {field: fact for field, fact in given.items() if field != "data_type"}
    return metadata.variable_metadata(given, w)


def _checks(subject: Subject, w: Wording) -> list[Check]:
    dataset, reading = w.dataset, w.habits.simplified.simple
    holder: Data = dataset.fields
    name, checked = say(Name(subject.name, subject)), Checked(("Dataset",), reading.anywhere())
    if subject.kind == Kind.VARIABLE:
        holder, checked = dataset.columns[subject.name].fields, checked._replace(name=name)
    elif subject.kind == Kind.LOOKUP:
        lookup: Lookup = dataset.lookups[subject.name]
        holder = lookup.fields
        if "verifications" in holder:
            checked = Checked(say("Lookup ", name), reading.by_itself(lookup).inside, lookup)
    return [
        Check(subject, written, checked.name, check_words(written, checked, w))
        for written in holder.get("verifications", [])
    ]
