"""A review made on the site: the saved file, or the text of its Discussion."""

import contextlib
import json
import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec import Meta, Struct

from yamaa_docs.review.records import APPROVE, REJECT, moment
from yamaa_docs.review.stored import is_format
from yamaa_docs.support.files import read_text
from yamaa_docs.support.problems import InputError

FORMAT = 2
MAX_REVIEW_BYTES = 2**20

_ALTERED = "part of it is missing or was altered"
_START = re.compile(r'\{[\s>]*"yamaa_docs_review"')
_BROKEN_DIGEST = re.compile(r'"(?: ?[0-9a-f]){64} ?"')
_MOST_QUOTED = 20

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
    role: str = ""
    shown: dict[str, _Digest] = {}
    benchmark: _OfBenchmark | None = None
    mapping_spec: _OfMappingSpec | None = None
    comments: list[_Note] = []


class Note(NamedTuple):
    """A comment `about` a variable, such as ADSL.AGE, or a question; or else a general one."""

    about: str
    text: str

    @property
    def dataset(self) -> str:
        return self.about.partition(".")[0] if "." in self.about else ""

    def __str__(self) -> str:
        return f"{self.about}: {self.text}" if self.about else self.text


@dataclass(frozen=True)
class Verdict:
    """`digests` gives the version that was reviewed, for each dataset or for the benchmark."""

    decision: str
    comment: str
    digests: dict[str, str]
    notes: list[Note]

    def comment_on(self, dataset: str = "") -> str:
        """All that was said, but for notes on the variables of the other datasets."""
        others = self.digests.keys() - {dataset}
        own = (note for note in self.notes if not (dataset and note.dataset in others))
        return "\n".join(filter(None, [self.comment, *map(str, own)]))


@dataclass(frozen=True)
class Review:
    """`format` says how its digests were made. `shown` has each dataset's, decided on or not."""

    page: str
    reviewer: str
    decided: str
    worded_by: str
    benchmark: Verdict | None
    mapping_spec: Verdict | None
    study: str
    format: int
    role: str
    shown: dict[str, str]
    notes: list[Note]


def read_review(path: Path) -> Review:
    def invalid(cause: str) -> InputError:
        return InputError(
            path, f"the review cannot be recorded: {cause}. Save it from the site again."
        )

    text = read_text(path, MAX_REVIEW_BYTES)
    found = [
        _unwrapped(text, start.start()) for start in islice(_START.finditer(text), _MOST_QUOTED)
    ]
    if not found:
        raise invalid("the file holds no review")
    # An e-mail may quote the review that it answers.
    if any(other != found[0] for other in found):
        raise invalid("the file holds several reviews")
    if (given := found[0]) is None:
        raise invalid(_ALTERED)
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


def _unwrapped(text: str, start: int) -> Any:
    """The JSON at a place, though a mail program has quoted it, indented it or wrapped its lines.

    JSON has no line break within a text, so any that is there was added.
    """
    depth = text[text.rfind("\n", 0, start) + 1 : start].count(">")
    first, *rest = text[start:].split("\n")
    quoting = re.compile(rf"(\s*>){{0,{depth}}}\s*")
    lines = [first, *(quoting.sub("", line, count=1) for line in rest)]
    # Lines are broken at a space, which is dropped or kept; or else at a fixed width.
    for joined in (" ".join(line.removesuffix(" ") for line in lines), "".join(lines)):
        with contextlib.suppress(ValueError, RecursionError):
            mended = _BROKEN_DIGEST.sub(lambda found: "".join(found[0].split()), joined)
            return json.JSONDecoder().raw_decode(mended)[0]
    return None


def _review(saved: _Saved) -> Review:
    notes = [Note(n.variable.strip(), n.text.strip()) for n in saved.comments if n.text.strip()]
    answers = saved.benchmark.answers if saved.benchmark else []
    said = [
        Note(one.question.strip(), one.comment.strip()) for one in answers if one.comment.strip()
    ]
    return Review(
        saved.page.strip(),
        " ".join(saved.reviewer.split()),
        saved.decided.strip(),
        saved.worded_by.strip(),
        _benchmark(saved.benchmark, [*said, *notes]) if saved.benchmark else None,
        _mapping_spec(saved.mapping_spec, notes) if saved.mapping_spec else None,
        saved.study,
        saved.yamaa_docs_review,
        saved.role,
        saved.shown | (saved.mapping_spec.digests if saved.mapping_spec else {}),
        [*said, *notes],
    )


def _benchmark(given: _OfBenchmark, notes: list[Note]) -> Verdict:
    """Agreeing with every question approves the benchmark."""
    is_agreed = all(one.answer.lower() == "agree" for one in given.answers)
    return Verdict(APPROVE if is_agreed else REJECT, "", {"": given.digest}, notes)


def _mapping_spec(given: _OfMappingSpec, notes: list[Note]) -> Verdict:
    """A rejection whose only reasons are about some datasets' variables is of those alone."""
    decision, comment, digests = given.decision.lower(), given.comment.strip(), given.digests
    named = {note.dataset for note in notes}
    if decision == REJECT and not comment and named and named <= digests.keys():
        digests = {name: digest for name, digest in digests.items() if name in named}
    return Verdict(decision, comment, digests, notes)
