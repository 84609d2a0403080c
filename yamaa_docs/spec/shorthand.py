"""A resolved spec written out again, in the only forms that the engine accepts from a file."""

import json
import re
from typing import Any

# The engine expands each of these from a bare value, and refuses to be given it alone.
_EXPANDED = {"value", "variable", "expr", "template", "item"}
# Their keys are an author's names, which may be any of the above.
_NAMING = {"args", "derivations", "dict", "input", "key", "types"}
_PAIR = re.compile(r"\\\\|\\ud[89ab]..\\ud[c-f]..")


def spec_text(spec: dict[str, Any]) -> str:
    """JSON, but for the characters that it writes as two halves, which YAML does not join."""
    return _PAIR.sub(_whole, json.dumps(_short(spec, "")))


def _whole(match: re.Match[str]) -> str:
    return match[0] if len(match[0]) == 2 else f"\\U{ord(json.loads(f'"{match[0]}"')):08x}"


def _short(node: Any, field: str) -> Any:
    if isinstance(node, list):
        return [_short(item, "") for item in node]
    if not isinstance(node, dict):
        return node
    if field in _NAMING:
        return {name: _short(value, "") for name, value in node.items()}
    if len(node) == 1 and (only := next(iter(node))) in _EXPANDED and field != "between":
        return _short(node[only], "")
    return {name: _short(value, name) for name, value in node.items()}
