"""A review made on the site: the saved file, or the text of its Discussion."""

import json
import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from yamaa_docs.review.records import APPROVE, REJECT, is_format, moment
from yamaa_docs.support.files import read_text
from yamaa_docs.support.problems import InputError

FORMAT = 2
MAX_REVIEW_BYTES = 2**20

_ALTERED = "part of it is missing or was altered"
_START = re.compile(r'\{\s*"yamaa_docs_review"')

type _Digest = Annotated[str, Meta(pattern=r"\A[0-9a-f]{64}\Z")]


class _Answer(Struct):
    question: str
    answer: Annotated[str, Meta(pattern=r"(?i)\A(dis)?agree\Z")]
    comment: str = ""


class _OfBenchmark(Struct):
    digest: _Digest
    answers: Annotated[list[_Answer], Meta(min_length=1)]


class _OfMappingSpec(Struct):
    decision: Annotated[str, Meta(pattern=rf"(?ai)\A({APPROVE}|{REJECT})\Z")]
    digests: Annotated[dict[str, _Digest], Meta(min_length=1)]
    comment: str = ""


class _Note(Struct):
    text: str
    variable: str = ""


class _Saved(Struct):
    """The file's fields. Others are passed over, so an optional one needs no new format."""

    yamaa_docs_review: int
    page: str
    reviewer: str
    decided: str
    worded_by: str
    study: str = ""
    benchmark: _OfBenchmark | None = None
    mapping_spec: _OfMappingSpec | None = None
    comments: list[_Note] = []


@dataclass(frozen=True)
class Verdict:
    """`digests` gives the version that was reviewed, for each dataset or for the benchmark."""

    decision: str
    comment: str
    digests: dict[str, str]


@dataclass(frozen=True)
class Review:
    """`format` says how its digests were made."""

    page: str
    reviewer: str
    decided: str
    worded_by: str
    benchmark: Verdict | None
    mapping_spec: Verdict | None
    study: str = ""
    format: int = FORMAT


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
    except (ValueError, RecursionError) as error:
        raise invalid(_ALTERED) from error
    if not is_format(given["yamaa_docs_review"]):
        raise invalid("it has no format version")
    if given["yamaa_docs_review"] > FORMAT:
        raise InputError(path, "a newer release made this review. Upgrade yamaa-docs.")
    try:
        review = _review(msgspec.convert(given, _Saved))
    except (msgspec.ValidationError, UnicodeError) as error:
        raise invalid(_ALTERED) from error
    decided = moment(review.decided)
    if not review.reviewer or decided is None:
        raise invalid("it does not say who reviewed and when")
    # Such a review would outrank the same person's later decisions.
    if decided > datetime.now(UTC) + timedelta(days=1):
        raise invalid("it is dated in the future, so the reviewer's clock needs correcting")
    if not (review.benchmark or review.mapping_spec):
        raise invalid("it holds no decision")
    return review


def _review(saved: _Saved) -> Review:
    notes = [_about(note.variable, note.text) for note in saved.comments]
    return Review(
        saved.page.strip(),
        " ".join(saved.reviewer.split()),
        saved.decided.strip(),
        saved.worded_by.strip(),
        _benchmark(saved.benchmark, notes) if saved.benchmark else None,
        _mapping_spec(saved.mapping_spec, notes) if saved.mapping_spec else None,
        saved.study,
        saved.yamaa_docs_review,
    )


def _about(subject: str, text: str) -> str:
    return f"{subject.strip()}: {text.strip()}" if subject.strip() else text.strip()


def _benchmark(given: _OfBenchmark, notes: list[str]) -> Verdict:
    """Agreeing with every question approves the benchmark."""
    is_agreed = all(one.answer.lower() == "agree" for one in given.answers)
    said = (_about(one.question, one.comment) for one in given.answers if one.comment)
    return Verdict(APPROVE if is_agreed else REJECT, "\n".join([*said, *notes]), {"": given.digest})


def _mapping_spec(given: _OfMappingSpec, notes: list[str]) -> Verdict:
    comments = filter(None, [given.comment.strip(), *notes])
    return Verdict(given.decision.lower(), "\n".join(comments), given.digests)
