"""A review made on the site: the saved file, or the text of its Discussion."""

import json
import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from yamaa_docs.history.records import APPROVE, REJECT, is_format, moment
from yamaa_docs.support.files import read_text
from yamaa_docs.support.problems import InputError

FORMAT = 1
MAX_REVIEW_BYTES = 2**20

_START = re.compile(r'\{\s*"yamaa_docs_review"')
_DIGEST = re.compile(r"[0-9a-f]{64}")


@dataclass(frozen=True)
class Verdict:
    """`digests` gives the version that was reviewed, for each dataset or for the benchmark."""

    decision: str
    comment: str
    digests: dict[str, str]


@dataclass(frozen=True)
class Review:
    page: str
    reviewer: str
    decided: str
    worded_by: str
    benchmark: Verdict | None
    mapping_spec: Verdict | None


def read_review(path: Path) -> Review:
    def invalid(cause: str) -> InputError:
        return InputError(
            path, f"the review cannot be recorded: {cause}. Save it from the site again."
        )

    text = read_text(path, MAX_REVIEW_BYTES)
    # Text copied from a browser or an e-mail may be indented with no-break spaces.
    text = "\n".join(line.lstrip() for line in text.split("\n"))
    starts = list(_START.finditer(text))
    if len(starts) != 1:
        raise invalid("the file holds several reviews" if starts else "the file holds no review")
    try:
        given, _ = json.JSONDecoder().raw_decode(text, starts[0].start())
        if not is_format(given["yamaa_docs_review"]):
            raise invalid("it has no format version")
        if given["yamaa_docs_review"] > FORMAT:
            raise InputError(path, "a newer release made this review. Upgrade yamaa-docs.")
        notes = [_note(note) for note in given.get("comments", [])]
        review = Review(
            **{name: _text(given[name]) for name in ("page", "decided", "worded_by")},
            reviewer=" ".join(_text(given["reviewer"]).split()),
            benchmark=_benchmark(given.get("benchmark"), notes),
            mapping_spec=_mapping_spec(given.get("mapping_spec"), notes),
        )
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise invalid("part of it is missing or was altered") from error
    decided = moment(review.decided)
    if not review.reviewer or decided is None:
        raise invalid("it does not say who reviewed and when")
    # Such a review would outrank the same person's later decisions.
    if decided > datetime.now(UTC) + timedelta(days=1):
        raise invalid("it is dated in the future, so the reviewer's clock needs correcting")
    if not (review.benchmark or review.mapping_spec):
        raise invalid("it holds no decision")
    return review


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError(value)
    return value.strip()


def _note(note: Any) -> str:
    about = _text(note.get("variable", ""))
    return f"{about}: {_text(note['text'])}" if about else _text(note["text"])


def _digests(given: Any) -> dict[str, str]:
    if not given or not all(_DIGEST.fullmatch(digest) for digest in given.values()):
        raise ValueError(given)
    return dict(given)


def _benchmark(given: Any, notes: list[str]) -> Verdict | None:
    """Agreeing with every question approves the benchmark."""
    if given is None:
        return None
    answers = [{"agree": True, "disagree": False}[a["answer"].lower()] for a in given["answers"]]
    if not answers:
        raise ValueError(given)
    said = (f"{a['question']}: {_text(a['comment'])}" for a in given["answers"] if a.get("comment"))
    digests = _digests({"": given["digest"]})
    return Verdict(APPROVE if all(answers) else REJECT, "\n".join([*said, *notes]), digests)


def _mapping_spec(given: Any, notes: list[str]) -> Verdict | None:
    if given is None:
        return None
    decision = {APPROVE: APPROVE, REJECT: REJECT}[given["decision"].lower()]
    comments = filter(None, [_text(given.get("comment", "")), *notes])
    return Verdict(decision, "\n".join(comments), _digests(given["digests"]))
