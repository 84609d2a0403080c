"""What a spec's meaning rests on, as long as the engine accepts the specs that make its inputs.

Of those it reads the columns and their metadata, and never a rule.
"""

import functools
import hashlib
import re
from pathlib import Path

from yamaa_docs.spec.references import Reader, dependencies, top_level
from yamaa_docs.spec.yamlfile import list_in, mapping_in

_RULES = {"filter", "intermediates", "rows", "verifications", "windows"}
# An escape can spell a name that the text does not show.
_ESCAPE = re.compile(rb"\\[xuU\r\n]")


def footing(entry: Path, project: Path | None, read: Reader) -> dict[Path, bytes]:
    """For each file that exists, a digest of as much of it as counts."""
    read = functools.cache(read)
    own = dependencies(entry, project, read, producers=False)
    found = {path: _digest(content) for path, content in own.items() if content is not None}
    upstream = dependencies(entry, None, read).items()
    text = b"".join(filter(None, own.values()))
    is_plain = not _ESCAPE.search(text)
    for path, content in upstream:
        if content is not None and path not in own:
            rest, columns = _outline(content)
            parts = (
                thin if is_plain and name not in text else full for name, thin, full in columns
            )
            found[path] = _digest(b"".join([rest, *parts]))
    return found


@functools.lru_cache(maxsize=512)
def _outline(content: bytes) -> tuple[bytes, list[tuple[bytes, bytes, bytes]]]:
    """All but its rules and columns; and each column's name, with its type alone and in full."""
    fields = top_level(content)
    if fields.get("type") != "spec":
        return _digest(content), []
    columns = []
    for column in map(mapping_in, list_in(fields.get("columns"))):
        name, facts = column.get("name", ""), {k: v for k, v in column.items() if k != "derivation"}
        columns.append(
            (str(name).encode(errors="replace"), _of([name, column.get("type")]), _of(facts))
        )
    return _of({k: v for k, v in fields.items() if k not in (*_RULES, "columns")}), columns


def _of(facts: object) -> bytes:
    return _digest(ascii(facts).encode())


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()
