"""What every printed page says above and below its table."""

import io
from typing import Any, NamedTuple

from yamaa_docs.prose.phrase import printable
from yamaa_docs.spec.logo import Logo

# Excel calls a workbook damaged if a header or footer, with its codes, is longer than 255.
MOST_CHARACTERS = 220
# What fits beside the tab's name or the page's number, on an upright page.
LONGEST_LINE = 125


class Margins(NamedTuple):
    """The `notice` has a line of its own, below the footer."""

    header: str
    footer: str = ""
    notice: str = ""
    logo: Logo | None = None


def set_margins(sheet: Any, margins: Margins) -> None:
    logo, options = margins.logo, {"margin": 0.25, "scale_with_doc": False}
    footer = _fitted(margins.footer, LONGEST_LINE)
    notice = _fitted(margins.notice, min(LONGEST_LINE, MOST_CHARACTERS - len(footer)))
    picture = (
        {"image_right": "logo.png", "image_data_right": io.BytesIO(logo.small)} if logo else {}
    )
    header = f"&L&8 {_fitted(margins.header, LONGEST_LINE)}&R&8&A{'  &G' * bool(logo)}"
    sheet.set_header(header, options | picture)
    lines = "\n ".join(filter(None, [footer, notice]))
    sheet.set_footer(f"&L&8 {lines}&R&8Page &P of &N", options)
    sheet.set_margins(0.4, 0.4, 0.6 if logo else 0.5, 0.6 if notice else 0.5)


def _fitted(text: str, most: int) -> str:
    """The cover has all of a text that is cut short here."""
    whole = text = " ".join(printable(text).split())
    while len(text := text[:most]) + text.count("&") > most - (text != whole):
        text = text[:-1]
    return text.replace("&", "&&") + "…" * (text != whole)
