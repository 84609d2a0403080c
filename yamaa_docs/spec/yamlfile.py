"""YAML 1.2 with the engine's reading of scalars, line numbers, and limits.

PyYAML's own loaders follow YAML 1.1, where `No` is false, `010` is 8 and `1:30` is 90.
"""

import math
import re
from pathlib import Path
from typing import Any

import yaml

from yamaa_docs.support.files import read_bytes
from yamaa_docs.support.problems import InputError

MAX_DEPTH = 64
MAX_ALIASED_VALUES = 100_000

_LOADER = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
_INTEGER = re.compile(r"[-+]?[0-9]{1,400}")
_FLOAT = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?")
_OTHER_BASE = re.compile(r"0x[0-9a-fA-F]{1,16}|0o[0-7]{1,22}")
_NOT_FINITE = re.compile(r"[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)")
_WORDS: dict[str, bool | None] = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}


class Lined(dict[str, Any]):
    """A mapping that knows the line of each of its keys."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: dict[str, int] = {}


def read_yaml(path: Path) -> Any:
    return parse_yaml(read_bytes(path), path)


def parse_yaml(content: bytes, path: Path) -> Any:
    try:
        return _Reader(content, path).document()
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise InputError(path, f"the file is not valid YAML: {error.problem}.", line) from error
    except yaml.YAMLError as error:
        raise InputError(path, "the file is not UTF-8 text. Save it as UTF-8.") from error


def mapping_in(value: Any) -> dict[str, Any]:
    """For files that the engine has not judged yet: the value if it is a mapping."""
    return value if isinstance(value, dict) else {}


def list_in(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def texts_in(value: Any) -> list[str]:
    return [item for item in list_in(value) if isinstance(item, str) and "\0" not in item]


def _plain_scalar(text: str) -> Any:
    if text in _WORDS:
        return _WORDS[text]
    if text[0].isalpha():
        return text
    if _INTEGER.fullmatch(text):
        return int(text)
    if _FLOAT.fullmatch(text):
        return number if math.isfinite(number := float(text)) else None
    if _OTHER_BASE.fullmatch(text):
        return int(text, 0)
    return None if _NOT_FINITE.fullmatch(text) else text


class _Reader:
    """Builds values from parser events, so that limits apply before memory is spent."""

    def __init__(self, content: bytes, path: Path) -> None:
        self.next_event: Any = _LOADER(content).get_event
        self.path = path
        self.anchors: dict[str, tuple[Any, int]] = {}
        self.values = self.aliased = 0

    def document(self) -> Any:
        self.next_event()
        if isinstance(self.next_event(), yaml.StreamEndEvent):
            return None
        return self.value(self.next_event(), 0)

    def value(self, event: Any, depth: int) -> Any:
        if depth > MAX_DEPTH:
            raise self.fault(event, f"the YAML is nested deeper than the limit of {MAX_DEPTH}.")
        before, result = self.values, None
        self.values += 1
        if isinstance(event, yaml.ScalarEvent):
            result = event.value if event.style else _plain_scalar(event.value)
        elif isinstance(event, yaml.MappingStartEvent):
            result = self.mapping(depth)
        elif isinstance(event, yaml.SequenceStartEvent):
            result = []
            while not isinstance(item := self.next_event(), yaml.SequenceEndEvent):
                result.append(self.value(item, depth + 1))
        else:
            return self.alias(event)
        if event.anchor:
            self.anchors[event.anchor] = result, self.values - before
        return result

    def mapping(self, depth: int) -> Lined:
        result = Lined()
        while not isinstance(key := self.next_event(), yaml.MappingEndEvent):
            if not isinstance(key, yaml.ScalarEvent):
                raise self.fault(key, "a key is not plain text. Write the key out.")
            result[key.value] = self.value(self.next_event(), depth + 1)
            result.lines[key.value] = key.start_mark.line + 1 if key.start_mark else 1
        return result

    def alias(self, event: Any) -> Any:
        if event.anchor not in self.anchors:
            raise self.fault(event, f"the alias *{event.anchor} has no anchor before it.")
        value, size = self.anchors[event.anchor]
        self.values += size
        self.aliased += size
        if self.aliased > MAX_ALIASED_VALUES:
            raise self.fault(event, f"aliases repeat more than {MAX_ALIASED_VALUES:,} values.")
        return value

    def fault(self, event: Any, message: str) -> InputError:
        return InputError(self.path, message, event.start_mark.line + 1)
