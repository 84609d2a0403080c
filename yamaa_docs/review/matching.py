"""Which version a record is about, in today's terms.

A record of the first format does not say which file an input was, what a function's code was or
whose study it is. History does: it is about the spec as it stood when the decision was made.
"""

import copy
import posixpath
from collections.abc import Callable, Container, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Protocol

from yamaa_docs.history.git import Commit
from yamaa_docs.history.versions import Form, Version
from yamaa_docs.review.records import FIRST_FORMAT, FORMAT, Record
from yamaa_docs.review.signoff import Claim, is_other_study
from yamaa_docs.spec.definition import Definition, definition_digest
from yamaa_docs.spec.paths import Whereabouts
from yamaa_docs.spec.sameness import aligned, upgraded, with_code_of


class Committed(Protocol):
    @property
    def commit(self) -> Commit | None: ...


def as_of[T: Committed](
    states: Sequence[T], decided: datetime, filed: int | None, times: dict[str, int]
) -> T | None:
    """Of a file's states, oldest first, the one that a decision was made on.

    `filed` is the position of the commit that added the record. What was committed together with
    the record was signed. Otherwise it is the last state before the decision, or else the first.
    """
    committed = [(state, state.commit) for state in states if state.commit]
    known = [(s, c) for s, c in committed if filed is None or c.position <= filed]
    before = [
        s for s, c in known if c.position == filed or times.get(c.id, 0) <= decided.timestamp()
    ]
    return before[-1] if before else next(iter(states), None)


def first_format_form(
    versions: list[Version],
    digest: str,
    decided: datetime,
    filed: int | None,
    times: dict[str, int],
) -> Form | None:
    """The state that a digest of the first format stood for, if history has it."""
    forms = [form for v in versions for form in v.forms if form.first_digest == digest]
    return as_of(forms, decided, filed, times)


class Matcher:
    """Restates records so that one about the current version has the current digest."""

    def __init__(
        self, now: Form, versions: Callable[[], list[Version]], times: dict[str, int]
    ) -> None:
        self.now, self.versions, self.times = now, versions, times

    def restated(self, claim: Claim, present: Container[str] = ()) -> Record | None:
        """`present` are the input files, from the top, that were found on disk."""
        record, now = claim.record, self.now
        if left := self._with_inputs_left_behind(record, present):
            return _about(record, left)
        if record.format == FIRST_FORMAT:
            return self._of_first_format(record, claim.filed)
        if record.where == now.where and record.digest == now.dataset.digest:
            return record
        if record.signed is not None:
            moved = _about(record, aligned(record.signed, record.where, *self._current))
            if moved.digest == now.dataset.digest != record.digest:
                return moved
            record = replace(record, signed=moved.signed)
        for version in reversed(self.versions()):
            for form in version.forms:
                is_there = record.signed is None or form.where == record.where
                if is_there and form.commit and form.dataset.digest == record.digest:
                    return self._about_version(record, version)
        return record

    def _with_inputs_left_behind(
        self, record: Record, present: Container[str]
    ) -> Definition | None:
        """A path that did not change in a move names another file if the old one is still there."""
        if record.signed is None or record.format == FIRST_FORMAT or record.where == self.now.where:
            return None
        signed, is_other = (
            copy.deepcopy(aligned(record.signed, record.where, *self._current)),
            False,
        )
        for name, given in record.signed["spec"]["input"].items():
            old, now = record.where.from_root(given["path"]), self.now.dataset.inputs.get(name)
            new = now and self.now.where.from_root(now.path)
            if old != new and old in present and new in present:
                signed["spec"]["input"][name]["path"] = posixpath.relpath(
                    f"/{old}", f"/{self.now.where.base}"
                )
                is_other = True
        return signed if is_other else None

    @property
    def _current(self) -> tuple[Definition, Whereabouts]:
        return self.now.dataset.definition, self.now.where

    def _about_version(self, record: Record, version: Version) -> Record:
        last = version.forms[-1]
        record = _about(record, aligned(last.dataset.definition, last.where, *self._current))
        is_current = record.digest == self.now.dataset.digest
        return record if is_current else replace(record, digest=last.dataset.digest)

    def _of_first_format(self, record: Record, filed: int | None) -> Record | None:
        versions, current = self.versions(), self.now.dataset.definition
        form = first_format_form(versions, record.digest, record.instant, filed, self.times)
        if form is None:
            signed = record.signed and upgraded(record.signed, *self._current)
            return _about(record, signed) if signed else record
        if is_other_study(form.study, self.now.study):
            return None
        version = next(v for v in versions if any(form is one for one in v.forms))
        if form.commit is None:
            # With no history to say otherwise, it keeps its format, and is shown as covering less.
            return self._about_version(record, version)
        record = replace(self._about_version(record, version), format=FORMAT)
        # Code that git has never held cannot be shown to have changed.
        held = (f for v in versions for f in v.forms if f.commit)
        if not any("code" in one for f in held for one in f.dataset.functions.values()):
            whole = _about(record, with_code_of(record.signed, current))
            if whole.digest == self.now.dataset.digest != record.digest:
                return replace(whole, format=FIRST_FORMAT)
        return record


def _about(record: Record, signed: Definition) -> Record:
    return replace(record, digest=definition_digest(signed), signed=signed)
