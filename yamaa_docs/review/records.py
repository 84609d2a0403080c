"""Sign-off records: one JSON file for each decision, in a `signoffs` folder beside the spec.

A file is only ever added, so branches merge without conflict. Fields that a reader does not know
are passed over, so an optional one can be added within a format.
"""

import functools
import json
import posixpath
import re
import unicodedata
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from yamaa_docs.review.stored import damaged, read_stored
from yamaa_docs.spec.definition import definition_digest, digest_of
from yamaa_docs.spec.paths import Whereabouts
from yamaa_docs.spec.shape import is_well_formed
from yamaa_docs.support.files import slug, write_whole

FOLDER = "signoffs"
FIRST_FORMAT, FORMAT = 1, 2
MAPPING_SPEC, BENCHMARK = "mapping spec", "benchmark"
APPROVE, REJECT = "approve", "reject"
_WHAT = "sign-off record"
_OPTIONAL = ("role", "origin")


@dataclass(frozen=True)
class Producer:
    """A dataset that feeds the signed one, directly or not, with its rules at the time."""

    spec: str
    base: str
    rules: Any = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class Record:
    """`of` says whether a mapping spec or a benchmark was judged.

    `folder` is the one that was given the record, and `base` the one that data paths start from.
    The first format has neither, and no `study` or `producers`.

    `signed` is the definition, or a benchmark's file hashes. It is None for a review of a version
    that the repository did not have when the review was recorded. `origin` is a digest of the
    workbook's row that it was read from.
    """

    format: int = FORMAT
    of: str
    name: str
    spec: str
    study: str = ""
    folder: str = ""
    base: str = ""
    reviewer: str
    role: str = ""
    decision: str
    decided: str
    comment: str
    worded_by: str
    digest: str
    signed: Any = field(repr=False)
    producers: dict[str, Producer] = field(default_factory=dict)
    origin: str = ""

    @property
    def where(self) -> Whereabouts:
        return Whereabouts(posixpath.normpath(f"{self.folder}/{self.spec}"), self.base)

    @property
    def instant(self) -> datetime:
        return datetime.fromisoformat(self.decided)

    @property
    def act(self) -> tuple[str, ...]:
        """The same for every record of one decision, whichever release wrote it."""
        return self.name, self.person, self.role, self.decided, self.decision, self.comment

    @property
    def date(self) -> str:
        return self.decided[:10]

    @property
    def person(self) -> str:
        return person_of(self.reviewer)

    @property
    def signatory(self) -> str:
        return f"{self.reviewer} ({self.role})" if self.role else self.reviewer


def person_of(name: str) -> str:
    """Names, and roles, that differ only in case or spacing are the same."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def in_file_name(name: str) -> str:
    return slug(name).replace(" ", "-").lower()[:40]


def read_record(path: Path) -> Record:
    record = read_stored(path, Record, FORMAT, _WHAT)
    invalid = functools.partial(damaged, path, _WHAT)
    if record.of not in (MAPPING_SPEC, BENCHMARK) or record.decision not in (APPROVE, REJECT):
        raise invalid("it does not say what was decided")
    if moment(record.decided) is None or not record.person:
        raise invalid("it does not say who decided and when")
    if not _is_what_it_says(record):
        raise invalid(f"it does not hold the {record.of} that was signed")
    digest = digest_of if record.of == BENCHMARK else definition_digest
    if record.signed is not None and digest(record.signed) != record.digest:
        raise invalid("what was signed does not match its digest")
    return record


def _is_what_it_says(record: Record) -> bool:
    signed = record.signed
    if record.of == BENCHMARK and signed is not None:
        return isinstance(signed, dict) and all(isinstance(h, str) for h in signed.values())
    held = [producer.rules for producer in record.producers.values()]
    return all(map(is_well_formed, held if signed is None else [signed, *held]))


def write_record(record: Record, beside: Path) -> Path:
    """Named after its content, so that it never takes the place of another."""
    stored = vars(record) | {"producers": {name: vars(p) for name, p in record.producers.items()}}
    stored = {name: given for name, given in stored.items() if given or name not in _OPTIONAL}
    stamp = re.sub(r"\D", "", record.decided)[:14]
    who = in_file_name(record.reviewer)
    name = f"{_file_prefix(record.of, record.name)}{stamp}-{who}-{digest_of(stored)[:8]}.json"
    path = beside / FOLDER / name
    if path.exists():
        read_record(path)
    else:
        text = json.dumps(stored, indent=1, ensure_ascii=False) + "\n"
        write_whole(path, text.encode(errors="backslashreplace"))
    return path


def may_concern(file: str, of: str, name: str) -> bool:
    """All that a damaged record still tells is its name, unless someone has renamed it."""
    return file.startswith(_file_prefix(of, name)) or not re.search(r"-\d{8,14}-", file)


def _file_prefix(of: str, name: str) -> str:
    return "benchmark-review-" if of == BENCHMARK else f"{name}-"


def moment(text: str) -> datetime | None:
    try:
        found = datetime.fromisoformat(text)
    except ValueError:
        return None
    return found if found.tzinfo and text.startswith(found.date().isoformat()) else None
