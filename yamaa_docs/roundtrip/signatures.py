"""The rows of a returned Sign-off sheet that someone has filled in."""

import re
from datetime import date
from typing import NamedTuple

from yamaa_docs.book.sign_off import (
    COMMENT,
    DATASET,
    DATE,
    DECISION,
    REVIEWER,
    ROLE,
    SIGN_OFF_KEY,
)
from yamaa_docs.review.dates import read_date
from yamaa_docs.review.records import APPROVE, REJECT, person_of
from yamaa_docs.roundtrip.marks import Mark
from yamaa_docs.roundtrip.returned import Remark
from yamaa_docs.spec.definition import digest_of

_DECISIONS = {"approve": APPROVE, "approved": APPROVE, "reject": REJECT, "rejected": REJECT}
_SIGNING = (REVIEWER, DECISION, DATE)


class Signature(NamedTuple):
    """`marks` give each dataset and the version shown. `origin` is the same in every copy."""

    marks: list[Mark]
    reviewer: str
    role: str
    decision: str
    day: date | None
    comment: str
    origin: str


def is_signature(remark: Remark) -> bool:
    """Whether a row of the Sign-off sheet, ours or an added one, has been filled in."""
    if not {DATASET, *_SIGNING} <= remark.cells.keys():
        return False
    is_lost = not remark.format and bool(remark.unchecked)
    return any(remark.cells[title] and (is_lost or title in remark.typed) for title in _SIGNING)


def besides_signature(remark: Remark, entries: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """What was written on the row and is no part of the decision."""
    own = "|".join([DATASET, ROLE, COMMENT, "Version", "Version judged", *_SIGNING])
    part = re.compile(rf"(Proposed change to|Added under|Not as in the spec, under) ({own})")
    return [(title, text) for title, text in entries if not part.fullmatch(title)]


def signature(remark: Remark) -> Signature:
    """Raises ValueError, with the cause and the remedy."""
    cells = remark.cells
    # Where an earlier decision was typed over, what is left of it is not part of this one.
    fresh = {title: cells.get(title, "") * (title in remark.typed) for title in (DATE, COMMENT)}
    marks, reviewer = _marks(remark), " ".join(cells[REVIEWER].split())
    if not reviewer:
        raise ValueError(f"the row names no {REVIEWER}. Fill that in, or clear the row.")
    decision = _DECISIONS.get(cells[DECISION].strip(" .").casefold())
    if decision is None:
        cause = f'"{cells[DECISION]}" is not a' if cells[DECISION] else "the row has no"
        raise ValueError(f"{cause} decision. Write Approve or Reject, or clear the row.")
    day, role = read_date(fresh[DATE]) if fresh[DATE] else None, cells.get(ROLE, "")
    # What the sheet showed tells the same words in a later round from these.
    shown = sorted(name for name in remark.among if Mark(name).key.startswith(SIGN_OFF_KEY))
    said = [person_of(reviewer), person_of(role), decision, str(day), fresh[COMMENT].split()]
    origin = digest_of([shown, remark.prints, [mark.version for mark in marks], said])[:16]
    return Signature(marks, reviewer, role, decision, day, fresh[COMMENT], origin)


def _marks(remark: Remark) -> list[Mark]:
    """The row's own Dataset cell decides, since rows are copied and added."""
    signed = (mark for mark in remark.among.values() if mark.key.startswith(SIGN_OFF_KEY))
    shown, named = {mark.domain.upper(): mark for mark in signed}, remark.cells[DATASET]
    if not shown:
        raise ValueError(
            "the hidden Row check column is gone, so the version that was signed is not known. "
            "Record the decision with --reviewer, --decision and --at."
        )
    if named.upper() in ("ALL", "ALL DATASETS") and "ALL" not in shown:
        return list(shown.values())
    names = dict.fromkeys(re.findall(r"[^\s,;]+", named.upper()))
    if not names or names.keys() - shown.keys():
        cause = f'"{named}" is not a dataset of this workbook' if named else "it names no dataset"
        raise ValueError(f"{cause}. Write All, or any of {', '.join(shown)}.")
    return [shown[name] for name in names]
