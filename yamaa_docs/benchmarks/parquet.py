"""The names of a Parquet file's columns, which the engine cannot list.

They stand near the start of the footer, which is written in Thrift's compact protocol.
"""

import io
import os
from pathlib import Path
from typing import Any

from yamaa_docs.support.problems import InputError

_SCHEMA, _NAME = 2, 4
_BOOLEANS, _BYTE, _INTEGERS, _BINARY, _LIST, _STRUCT = (1, 2), 3, (4, 5, 6), 8, 9, 12


def parquet_columns(path: Path) -> list[str]:
    """For a file that the engine has read, and so found to be Parquet."""
    with path.open("rb") as file:
        file.seek(-8, os.SEEK_END)
        size = int.from_bytes(file.read(4), "little")
        file.seek(-8 - size, os.SEEK_END)
        footer = io.BytesIO(file.read(size))
    try:
        _root, *columns = _struct(footer, last=_SCHEMA)[_SCHEMA]
        return [column[_NAME].decode() for column in columns]
    except (LookupError, ValueError) as error:
        raise InputError(path, "its columns cannot be listed. Write the file again.") from error


def _struct(stream: io.BytesIO, last: int | None = None) -> dict[int, Any]:
    fields: dict[int, Any] = {}
    number = 0
    while number != last and (head := stream.read(1)[0]):
        number = number + (head >> 4) if head >> 4 else _unsigned(stream) >> 1
        fields[number] = _value(stream, head & 15)
    return fields


def _value(stream: io.BytesIO, kind: int) -> Any:
    if kind == _STRUCT:
        return _struct(stream)
    if kind == _LIST:
        count, of = divmod(stream.read(1)[0], 16)
        return [_value(stream, of) for _ in range(_unsigned(stream) if count == 15 else count)]
    if kind in (_BINARY, _BYTE):
        return stream.read(1 if kind == _BYTE else _unsigned(stream))
    if kind in _INTEGERS:
        return _unsigned(stream)
    if kind in _BOOLEANS:
        return kind == _BOOLEANS[0]
    raise ValueError(kind)


def _unsigned(stream: io.BytesIO) -> int:
    number = shift = 0
    while (byte := stream.read(1)[0]) & 128:
        number, shift = number | (byte & 127) << shift, shift + 7
    return number | byte << shift
