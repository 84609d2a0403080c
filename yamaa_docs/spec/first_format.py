"""The digest that the first record format gave a spec, by which its records are recognised.

That format left out how far up a data path leads and a function's code, and took a producer's
fields from any word of the spec. None of this may be corrected here.
"""

import posixpath
import re
from typing import Any

from yamaa_docs.spec.definition import Definition, digest_of
from yamaa_docs.spec.paths import hidden_folder, is_absolute, path_fields

# For each input that another spec makes: that dataset's name, and the types of its variables.
type Contracts = dict[str, tuple[str, dict[str, str]]]


def first_digest(definition: Definition, contracts: Contracts) -> str:
    """`definition` has its paths and inputs as the engine resolved them, and no code."""
    spec: dict[str, Any] = dict(definition["spec"])
    spec["input"] = {name: dict(given) for name, given in spec["input"].items()}
    spec["output"] = dict(spec["output"])
    for holder, field in path_fields(spec).values():
        holder[field] = first_path(holder[field])
    for name, (domain, types) in contracts.items():
        rest = {k: v for k, v in spec.items() if k not in ("columns", "output")}
        derivations = [column.get("derivation") for column in spec["columns"]]
        words = set(re.findall(r"\w+", str([rest, derivations])))
        named = {field: kind for field, kind in types.items() if field in words}
        spec["input"][name] |= {"schema": domain, "types": named}
    return digest_of({**definition, "spec": spec})


def first_path(written: str) -> str:
    if is_absolute(written):
        return hidden_folder(written)
    return re.sub(r"^(\.\./)+", "", posixpath.normpath(written))
