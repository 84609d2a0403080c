"""Today's key for a row of a workbook of format 1 or 2, whose IDs held titles and positions."""

import re

from yamaa_docs.book.check_rows import check_keys
from yamaa_docs.spec.model import Dataset

# Any other title gives its key in lower case, with underscores.
_ITEMS = {
    "One record is": "records",
    "Output rounding": "rounding",
    "Changed since sign-off": "changes",
    "Inputs changed since sign-off": "input_changes",
    "Convention: Input values": "convention/text_files",
    "Convention: Quotation marks": "convention/quotes",
    "Convention: Which records are read": "convention/whole_input",
    "Convention: Missing values in conditions": "convention/unknown",
    "Convention: Unknown conditions": "convention/unknown_parts",
    "Convention: Calculations in conditions": "convention/every_part",
    "Convention: Records that are left out": "convention/dropped_records",
    "Convention: Missing values in calculations": "convention/missing_in",
    "Convention: Impossible calculations": "convention/functions",
    "Convention: Text as a number": "convention/number_text",
    "Convention: Text as a date": "convention/date_text",
    "Convention: Values as text": "convention/as_text",
    "Convention: ISO 8601 text": "convention/collected_dates",
    "Convention: Regular expressions": "convention/patterns",
    "Convention: ODM items": "convention/odm",
    "Convention: Item-group occurrences": "convention/odm_occurrence",
    "Convention: Enforced metadata": "convention/enforced",
    "Convention: Required variables": "convention/required",
}


def current_key(key: str, then: Dataset | None) -> str | None:
    """None for a check that was known by its position, in a version that we do not have."""
    if found := re.fullmatch(r"(check/.*/)([1-9]\d{0,5})", key):
        keys = [own for own in check_keys(then) if own.startswith(found[1])] if then else []
        return key if key in keys else next(iter(keys[int(found[2]) - 1 :]), None)
    if found := re.fullmatch(r"dataset/(Input|Also set on) (\S+)", key):
        return f"dataset/{'input' if found[1] == 'Input' else 'unworded'}/{found[2]}"
    if found := re.fullmatch(r"dataset/([A-Z].*)", key):
        usual = found[1].lower().replace(": ", "/").replace(" ", "_")
        return f"dataset/{_ITEMS.get(found[1], usual)}"
    return key
