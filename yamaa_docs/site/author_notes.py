"""The YAML comment above a variable, which often gives the author's intent."""

import re
from itertools import takewhile

_DIVIDER = re.compile(r"[-=#*_~]{3}")
_DISABLED_YAML = re.compile(r"(- )?(name|type|label|derivation):")


def note_above(lines: list[str], number: int) -> str:
    """Of the line with this number, from 1. Dividers and disabled YAML are about no variable."""
    above = (lines[index].strip() for index in range(min(number - 1, len(lines)) - 1, -1, -1))
    comments = (line[1:].strip() for line in takewhile(lambda line: line.startswith("#"), above))
    own = list(takewhile(lambda text: not _DIVIDER.match(text), comments))
    return "" if any(map(_DISABLED_YAML.match, own)) else " ".join(filter(None, reversed(own)))
