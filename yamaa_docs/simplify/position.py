"""Where an expression is being read, and what its names mean there."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Protocol, Self

from yamaa_docs.simplify import terms as t
from yamaa_docs.simplify.knowledge import UNKNOWN
from yamaa_docs.simplify.terms import Term
from yamaa_docs.spec.analysis.scopes import Scope
from yamaa_docs.spec.model import SELF, Dataset, Template
from yamaa_docs.spec.parser import Ref


@dataclass(frozen=True)
class At:
    """On the records of one of `templates`, or of any of them. There are none without `rows`.

    `searching` has the records that enclosing searches look at, by source. `own` has the values
    that the innermost derives for each, and `bare` the source whose fields need no prefix there.
    """

    scope: Scope
    templates: tuple[Template, ...]
    searching: Mapping[str, t.Record] = field(default_factory=dict)
    own: Mapping[str, Term] = field(default_factory=dict)
    bare: str | None = None

    def but(self, **changes: Any) -> Self:
        return replace(self, **changes)

    def looking_at(self, *records: t.Record) -> Self:
        return self.but(searching={**self.searching, **{one.source: one for one in records}})


class Reader(Protocol):
    """What the readers of operations and searches need of the one that calls them."""

    dataset: Dataset

    def term(self, written: Any, at: At) -> Term: ...
    def name(self, ref: Ref, at: At) -> Term: ...
    def typed(self, written: Any, at: At) -> Term: ...
    def sort_key(self, ref: Ref, at: At) -> Term: ...
    def seen_from(self, at: At) -> At: ...


def stored_field(record: t.Record, name: str, dataset: Dataset) -> t.Field:
    given = dataset.inputs.get(record.source)
    if given is None or record.source == SELF:
        return t.Field(record, name, frozenset([UNKNOWN]))
    if name == given.ordinal:
        return t.Field(record, name, frozenset(["int"]), is_ordinal=True)
    kind = given.types.get(name, "str" if given.format in ("csv", "xml") else UNKNOWN)
    can_be_empty = given.fields["empty_string"] != "missing"
    return t.Field(record, name, frozenset([kind]), can_be_empty=can_be_empty)
