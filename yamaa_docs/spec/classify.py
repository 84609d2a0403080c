"""Telling specs from projects, layers and other YAML, without the engine."""

import functools
import re
from pathlib import Path

from yamaa_docs.spec.references import from_disk, references_in, top_level
from yamaa_docs.support.files import MAX_TEXT_BYTES, normal

YAML_SUFFIXES = (".yaml", ".yml")

_TYPE = re.compile(rb"""^(?:\xef\xbb\xbf)?type: *["']?(spec|project|codelists|function)\b""", re.M)
_HEADER = re.compile(rb"""^\W*(yamaa|schema_version)["']?\s*:""", re.M)


def kind_of(path: Path) -> str | None:
    """`spec`, `project` or another file type. A broken spec is still a spec."""
    try:
        with path.open("rb") as file:
            return _kind(file.read(MAX_TEXT_BYTES)) if path.is_file() else None
    except OSError:
        # The engine will say why it cannot be read.
        return "spec"


@functools.lru_cache(maxsize=1024)
def _kind(content: bytes) -> str | None:
    if declared := _TYPE.search(content):
        return declared[1].decode()
    if not re.search(rb"yamaa|columns|schema_version|^\xff\xfe|^\xfe\xff", content):
        return None
    fields = top_level(content)
    if not fields:
        return "spec" if _HEADER.search(content) else None
    if fields.get("type") in ("spec", "project", "codelists", "function"):
        return str(fields["type"])
    is_versioned = "yamaa" in fields or ("schema_version" in fields and "parents" in fields)
    return "spec" if is_versioned or {"domain", "columns"} <= set(fields) else None


def layers_under(paths: list[Path]) -> set[Path]:
    """Every parent and fragment that these specs use, directly or not."""
    found: set[Path] = set()
    pending = list(paths)
    while pending:
        path = pending.pop()
        for written in references_in(from_disk(path) or b"").layers:
            if (layer := normal(path.parent / written)) not in found:
                found.add(layer)
                pending.append(layer)
    return found


def datasets_among(specs: list[Path]) -> list[Path]:
    """The specs that are not only a parent or fragment."""
    referenced = layers_under(specs)
    # Specs that inherit from one another in a circle stay, for the engine to refuse.
    layers = layers_under([spec for spec in specs if spec not in referenced])
    return [spec for spec in specs if spec not in layers and not _is_unused_fragment(spec)]


def _is_unused_fragment(path: Path) -> bool:
    content = from_disk(path) or b""
    if re.search(rb"^domain:", content, re.M):
        return False
    fields = top_level(content)
    own = {"domain", "keys", "output", "parent"} & {name.lower() for name in fields}
    return fields.get("type") == "spec" and not own
