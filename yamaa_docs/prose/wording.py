"""The state that wording carries: whose record is current, and what has been relied on."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from yamaa_docs.prose.conventions import Convention
from yamaa_docs.prose.phrase import Exact, Name, Phrase, paragraph, say, value
from yamaa_docs.spec.analysis.reads import Reads
from yamaa_docs.spec.analysis.scopes import Scope
from yamaa_docs.spec.analysis.types import Types
from yamaa_docs.spec.fields import Fields, NoWordsError, as_written
from yamaa_docs.spec.model import SELF, Data, Dataset, Lookup
from yamaa_docs.spec.parser import ExpressionError, Ref, Scalar, reference
from yamaa_docs.spec.subjects import Kind, Subject


@dataclass
class Ledger:
    """What the wording of one dataset has gathered so far."""

    dataset: Dataset
    reads: Reads
    recodes_in_place: bool = False
    conventions: set[Convention] = field(default_factory=set)
    # Long recodes by ID, for the Codelists sheet.
    recodes: dict[str, Data] = field(default_factory=dict)
    # Warnings, each with the subject that it concerns.
    faults: dict[tuple[Subject, str], None] = field(default_factory=dict)


@dataclass(frozen=True)
class Wording:
    """The place of the words being written.

    `looking_at` is the input whose records are being filtered, sorted or reduced, and `own` the
    values that an aggregate derives for each. `joins` gathers the other inputs and lookups that
    were named, whose records the rule must still identify. `marks_current` is an input that is
    both searched and current, so that its name alone would be ambiguous.
    """

    ledger: Ledger
    subject: Subject
    scope: Scope
    derive: Callable[[Any, "Wording"], Phrase]
    looking_at: str | None = None
    own: dict[str, str] = field(default_factory=dict)
    marks_current: str | None = None
    in_branch: bool = False
    joins: dict[str, list[str]] = field(default_factory=dict)

    @property
    def dataset(self) -> Dataset:
        return self.ledger.dataset

    @property
    def lookup(self) -> Lookup | None:
        return self.dataset.lookups.get(self.scope.lookup or "")

    @property
    def types(self) -> Types:
        return Types(self.dataset, self.scope.lookup, self.own)

    def but(self, **changes: Any) -> Self:
        return replace(self, **changes)

    def rely_on(self, *conventions: Convention) -> None:
        self.ledger.conventions.update(conventions)

    def warn(self, message: str) -> None:
        self.ledger.faults[self.subject, message] = None

    def value(self, constant: Scalar) -> Phrase:
        if isinstance(constant, str) and '"' in constant:
            self.rely_on(Convention.QUOTES)
        return value(constant)

    def variable(self, written: str) -> Phrase:
        return self.name(reference(written))

    def name(self, ref: Ref) -> Phrase:
        if ref.dataset is None and ref.name in self.own:
            return (Name(ref.name),)
        if lookup := self.lookup:
            return self._name_in_lookup(ref, lookup)
        if ref.dataset is None:
            return self._column(ref.name)
        if ref.dataset not in (self.looking_at, self.scope.driver):
            self._note_join(ref.dataset, ref.name)
        current = "this record's " if ref.dataset == self.marks_current else None
        return say(current, self.field(ref.dataset, ref.name))

    def field(self, source: str, name: str) -> Phrase:
        if source == SELF:
            return say("that record's ", self._column(name))
        return (Name(f"{source}.{name}", self.source(source).subject),)

    def source(self, name: str) -> Name:
        """An input or a lookup, by its name."""
        if name == SELF:
            return Name(self.dataset.domain)
        return Name(
            name, Subject(Kind.LOOKUP if name in self.dataset.lookups else Kind.INPUT, name)
        )

    def unworded(self, written: str) -> Phrase:
        self.warn(
            f"this release has no words for {written}, so it is shown as written. "
            "Upgrade yamaa-docs."
        )
        return say("As written, not put into words: ", Exact(written), ".")

    def or_as_written(self, word: Callable[[], Phrase], written: Any) -> Phrase:
        """The words, unless they meet a value or a form that only a newer engine knows."""
        try:
            return word()
        except (NoWordsError, ExpressionError):
            return self.unworded(as_written(written))

    def type_name(self, kind: str, names: Mapping[str, str]) -> str:
        if kind not in names:
            self.unworded(as_written({"type": kind}))
        return names.get(kind, kind)

    def whole(self, words: Phrase, fields: Fields) -> Phrase:
        """The words, and after them any field that they have not accounted for."""
        rest = [self.unworded(written) for written in fields.unread()]
        return paragraph(words, *rest) if rest else words

    def _column(self, name: str) -> Phrase:
        if name in self.dataset.columns:
            return (Name(name, Subject(Kind.VARIABLE, name)),)
        self.warn(
            f"{name} is not a variable of this dataset, so the run will fail. Declare it, put its "
            "input's name before it, or write it in single quotes if it is text."
        )
        return (Name(name), " (not defined)")

    def _name_in_lookup(self, ref: Ref, lookup: Lookup) -> Phrase:
        if ref.dataset is None and lookup.paired_with:
            return self.field(lookup.id, ref.name)
        source = ref.dataset or lookup.dataset
        if source == lookup.dataset and ref.name in lookup.derivations and not lookup.paired_with:
            prefix = "" if source == SELF else f"{source}."
            return (Name(prefix + ref.name, Subject(Kind.LOOKUP, lookup.id)),)
        if source in (lookup.dataset, lookup.paired_with):
            return self.field(source, ref.name)
        if source in self.dataset.lookups and source not in self._drivers:
            self._note_join(source, ref.name)
            return self.field(source, ref.name)
        return say("this record's ", self.field(source, ref.name))

    @property
    def _drivers(self) -> set[str]:
        return {template.driver for template in self.dataset.templates}

    def _note_join(self, source: str, name: str) -> None:
        if name not in self.joins.setdefault(source, []):
            self.joins[source].append(name)
