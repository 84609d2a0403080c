"""Reading a JSON file that users keep in git, with its format number."""

import json
from pathlib import Path

import msgspec

from yamaa_docs.support.files import read_text
from yamaa_docs.support.problems import InputError

MAX_RECORD_BYTES = 64 * 2**20


def read_stored[T](path: Path, kind: type[T], newest: int, what: str) -> T:
    """`what` is the file's name in messages."""
    try:
        stored = json.loads(read_text(path, MAX_RECORD_BYTES))
    except (ValueError, RecursionError) as error:
        raise damaged(path, what, "it is not valid JSON") from error
    if not isinstance(stored, dict) or not is_format(stored.get("format")):
        raise damaged(path, what, "it has no format version")
    if stored["format"] > newest:
        raise InputError(path, f"a newer release wrote this {what}. Upgrade yamaa-docs.")
    try:
        return msgspec.convert(stored, kind)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise damaged(path, what, f"a field is missing or was altered ({error})") from error


def damaged(path: Path, what: str, cause: str) -> InputError:
    return InputError(path, f"the {what} is damaged: {cause}. Restore it from git.")


def is_format(given: object) -> bool:
    return type(given) is int and given >= 1
