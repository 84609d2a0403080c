"""The digests of a row's facts, by which a later change to it is known."""

import functools
import posixpath
from collections import defaultdict
from typing import Any

from yamaa_docs.book.sheet import Row
from yamaa_docs.history.differences import facts_of
from yamaa_docs.spec.analysis.reads import OF_RECORDS, reads_of
from yamaa_docs.spec.definition import digest_of
from yamaa_docs.spec.model import Dataset
from yamaa_docs.spec.subjects import Kind, Subject


class Facts:
    """A dataset's facts by subject. Workbooks keep their digests, so no wording may enter."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset, self.reads, self.all = dataset, reads_of(dataset), facts_of(dataset)
        # For each subject, the private things that it uses itself.
        self.uses = defaultdict[Subject, list[Subject]](list)
        for used, users in self.reads.users.items():
            is_public = used.kind == Kind.VARIABLE and used.name not in dataset.working_columns
            for user in () if is_public else users:
                self.uses[user].append(used)
        for template in dataset.templates:
            for user in (OF_RECORDS, *(Subject(Kind.VARIABLE, n) for n in template.derivations)):
                self.uses[user].append(Subject(Kind.TEMPLATE, template.id))
        self._effect = functools.cache(lambda subject: _short(self._deciding(subject)))
        self._stated = functools.cache(lambda subject: (*subject, self._effect(subject)))

    def of(self, row: Row) -> tuple[str, str, str]:
        """Digests of what describes a row, of its rule, and of what is behind that rule."""
        if row.facts is not None or (row.subject.kind == Kind.FIELD and row.subject != OF_RECORDS):
            return (_short(row.facts),) * 2 + ("-",)
        own = self.all.get(row.subject, {})
        rule = [self._effect(row.subject), own.get("submission.method")]
        if row.subject.kind == Kind.TEMPLATE:
            rule += (t.derivations for t in self.dataset.templates if t.id == row.subject.name)
        behind = sorted(map(self._stated, self.behind(row.subject)))
        about = {name: fact for name, fact in own.items() if name != "rule"}
        return _short(about), _short(rule), _short(behind)

    def behind(self, subject: Subject) -> set[Subject]:
        """The private things that it rests on: `Reads.outputs_behind`, the other way round."""
        reached, seen = [subject], {subject}
        for user in reached:
            for used in self.uses.get(user, ()):
                if used not in seen:
                    seen.add(used)
                    reached.append(used)
        return seen - {subject}

    def _deciding(self, subject: Subject) -> Any:
        """Of a subject's facts, those that can change a value."""
        own, dataset = self.all.get(subject, {}), self.dataset
        if subject == OF_RECORDS:
            return [self.all[Subject(Kind.DATASET)]["records"], dataset.keys]
        if subject.kind == Kind.VARIABLE and own:
            # A type concerns only what reads that field.
            fields = (r for r in self.reads.of(subject.name) if r.input in dataset.inputs)
            types = {
                f"{r.input}.{r.name}": dataset.inputs[r.input or ""].types.get(r.name)
                for r in fields
            }
            return [own["rule"], own["type"], {name: t for name, t in types.items() if t}]
        facts = {k: v for k, v in own.get("", {}).items() if k not in ("verifications", "types")}
        # A path is respelled when the spec moves.
        return facts | {"path": posixpath.basename(facts.get("path", ""))}


facts_in = functools.lru_cache(maxsize=64)(Facts)


def _short(facts: Any) -> str:
    return digest_of(facts)[:8]
