"""Sign-off records: one JSON file for each decision, in a `signoffs` folder beside the spec.

A file is only ever added, so branches merge without conflict.
"""

import json
import re
import unicodedata
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from yamaa_docs.diff import compare
from yamaa_docs.spec.definition import digest_of
from yamaa_docs.spec.model import MALFORMED, Dataset
from yamaa_docs.support.files import read_text, slug, write_whole
from yamaa_docs.support.problems import InputError

FOLDER = "signoffs"
FORMAT = 1
MAPPING_SPEC, BENCHMARK = "mapping spec", "benchmark"
APPROVE, REJECT = "approve", "reject"
MAX_RECORD_BYTES = 64 * 2**20

_TEXT_FIELDS = (
    "of",
    "name",
    "spec",
    "reviewer",
    "decision",
    "decided",
    "comment",
    "worded_by",
    "digest",
)


@dataclass(frozen=True)
class Record:
    """`of` says whether a mapping spec or a benchmark was judged.

    `signed` is the definition, or a benchmark's file hashes. It is None for a review of a version
    that the repository did not have when the review was recorded.
    """

    of: str
    name: str
    spec: str
    reviewer: str
    decision: str
    decided: str
    comment: str
    worded_by: str
    digest: str
    signed: Any = field(repr=False)

    @property
    def date(self) -> str:
        return self.decided[:10]

    @property
    def person(self) -> str:
        return " ".join(unicodedata.normalize("NFC", self.reviewer).casefold().split())


def read_record(path: Path) -> Record:
    def damaged(cause: str) -> InputError:
        return InputError(path, f"the sign-off record is damaged: {cause}. Restore it from git.")

    try:
        stored = json.loads(read_text(path, MAX_RECORD_BYTES))
    except (ValueError, RecursionError) as error:
        raise damaged("it is not valid JSON") from error
    if not isinstance(stored, dict) or not is_format(stored.get("format")):
        raise damaged("it has no format version")
    if stored["format"] > FORMAT:
        raise InputError(path, "a newer release wrote this sign-off record. Upgrade yamaa-docs.")
    for name in _TEXT_FIELDS:
        if not isinstance(stored.get(name), str):
            raise damaged(f"it has no {name}")
    record = Record(**{name: stored[name] for name in _TEXT_FIELDS}, signed=stored.get("signed"))
    if record.of not in (MAPPING_SPEC, BENCHMARK) or record.decision not in (APPROVE, REJECT):
        raise damaged("it does not say what was decided")
    if moment(record.decided) is None or not record.person:
        raise damaged("it does not say who decided and when")
    if record.signed is not None and digest_of(record.signed) != record.digest:
        raise damaged("what was signed does not match its digest")
    if "signed" not in stored or not _is_what_it_says(record):
        raise damaged(f"it does not hold the {record.of} that was signed")
    return record


def _is_what_it_says(record: Record) -> bool:
    if record.signed is None:
        return True
    try:
        if record.of == BENCHMARK:
            return all(isinstance(file_hash, str) for file_hash in record.signed.values())
        dataset = Dataset(record.signed)
        return not compare(dataset, dataset)
    except MALFORMED:
        return False


def write_record(record: Record, beside: Path) -> Path:
    """Named after its content, so that recording a decision twice changes nothing."""
    stored = {"format": FORMAT, **vars(record)}
    stamp = re.sub(r"\D", "", record.decided)[:14]
    who = slug(record.reviewer).replace(" ", "-").lower()[:40]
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


def is_format(given: object) -> bool:
    return type(given) is int and given >= 1


def moment(text: str) -> datetime | None:
    try:
        found = datetime.fromisoformat(text)
    except ValueError:
        return None
    return found if found.tzinfo and text.startswith(found.date().isoformat()) else None
