"""What we put into a workbook that a reviewer might have: struck words, and a picture."""

from typing import Any

from yamaa_docs.spec.logo import LOGO_MARK

# No spreadsheet program offers this red in its palette. Workbooks keep it, so it must not change.
STRUCK_COLOUR = "B3261E"


def is_our_strike(font: Any) -> bool:
    colour = font.strike and font.color
    return bool(colour and colour.type == "rgb" and colour.rgb[-6:].upper() == STRUCK_COLOUR)


def is_reviewers_strike(font: Any) -> bool:
    return bool(font.strike) and not is_our_strike(font)


def is_reviewers_picture(content: bytes) -> bool:
    return LOGO_MARK.encode() not in content
