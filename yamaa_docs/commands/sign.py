"""`yamaa-docs sign`: recording decisions."""

from datetime import UTC, datetime
from pathlib import Path

import click

from yamaa_docs import __version__
from yamaa_docs.document import Document, Dossier, gather, open_document, open_unit
from yamaa_docs.history.records import BENCHMARK, MAPPING_SPEC, Record, write_record
from yamaa_docs.history.review_file import Review, Verdict, read_review
from yamaa_docs.history.signoff import home_of
from yamaa_docs.options import Options
from yamaa_docs.spec.definition import digest_of
from yamaa_docs.spec.model import Data
from yamaa_docs.spec.project import read_project
from yamaa_docs.support.files import slug
from yamaa_docs.support.problems import InputError, Problem, relative

type Pending = tuple[Record, Path, bool]


def sign(options: Options, reviewer: str, decision: str, comment: str) -> list[Problem]:
    """Decide on the current version of every dataset of one spec, benchmark or study."""
    dossiers, problems = gather(options)
    if len(dossiers) > 1:
        raise click.UsageError("PATH holds several benchmarks, studies or specs. Name just one.")
    if not dossiers:
        return problems
    opened = open_unit(dossiers[0], options)
    documents = opened.documents
    faults = [problem for one in opened.members for problem in one.problems]
    if faults or not documents:
        why = "nothing was signed, because the mapping spec is not complete."
        return [*problems, *faults, Problem(str(dossiers[0].unit.path), None, why)]
    now = datetime.now(UTC).isoformat(timespec="microseconds")
    review = Review("", " ".join(reviewer.split()), now, f"yamaa-docs {__version__}", None, None)
    verdicts = (Verdict(decision, comment.strip(), {d.domain: d.dataset.digest}) for d in documents)
    _write(
        [_of_mapping_spec(review, v, d) for v, d in zip(verdicts, documents, strict=True)], options
    )
    return problems


def record_review(options: Options, file: Path) -> list[Problem]:
    """Record a review against the version that was reviewed, current or not."""
    review = read_review(file)
    dossiers, problems = gather(options)
    if not dossiers:
        return problems
    dossier = _reviewed(dossiers, review, file, options)
    unit, pending = dossier.unit, list[Pending]()
    if verdict := review.benchmark:
        content = _benchmark_content(dossier, options)
        digest = verdict.digests[""]
        is_current = digest_of(content) == digest
        record = _record(
            review, verdict, BENCHMARK, unit.path.name, "", digest, content if is_current else None
        )
        pending.append((record, unit.path, is_current))
    if verdict := review.mapping_spec:
        documents = {d.domain: d for d in _documents(dossier, options)}
        for domain in verdict.digests:
            if domain not in documents:
                raise InputError(
                    file,
                    f"the review is of {domain}, but the engine accepts no spec of "
                    "that name at PATH. Correct the spec, or name the right PATH.",
                )
            pending.append(_of_mapping_spec(review, verdict, documents[domain]))
    _write(pending, options)
    return problems


def _reviewed(dossiers: list[Dossier], review: Review, file: Path, options: Options) -> Dossier:
    """The unit whose page was reviewed: by its name, or else by holding the reviewed version."""
    possible = [d for d in dossiers if d.unit.benchmark or not review.benchmark]
    name = review.page.partition("/")[0].lower()
    if named := [d for d in possible if name in _names_of(d)]:
        if len(named) == 1:
            return named[0]
        possible = named
    holding = [d for d in possible if _holds(d, review, options)]
    if len(holding) == 1:
        return holding[0]
    raise InputError(
        file,
        f"the review is of the page {review.page}, which PATH does not hold. Name "
        "that page's benchmark folder, project file or spec.",
    )


def _names_of(dossier: Dossier) -> set[str]:
    """A spec named outright also answers to the page of its benchmark or study."""
    unit = dossier.unit
    names = [unit.name, unit.folder.name]
    for project in {entry.project for entry in unit.entries if entry.project}:
        names.append(str(read_project(project).study.get("id") or project.parent.name))
    return {slug(name).lower() for name in names}


def _benchmark_content(dossier: Dossier, options: Options) -> Data:
    assert dossier.unit.benchmark
    return dossier.unit.benchmark.reviewed_content([m.load(options) for m in dossier.members])


def _documents(dossier: Dossier, options: Options) -> list[Document]:
    opened = (open_document(member, dossier.unit.root, options) for member in dossier.members)
    return [one for one in opened if isinstance(one, Document)]


def _holds(dossier: Dossier, review: Review, options: Options) -> bool:
    if review.benchmark and dossier.unit.benchmark:
        return digest_of(_benchmark_content(dossier, options)) == review.benchmark.digests[""]
    versions = (v for document in _documents(dossier, options) for v in document.versions)
    known = {v.dataset.digest for v in versions if v.dataset}
    return bool(review.mapping_spec and known >= set(review.mapping_spec.digests.values()))


def _of_mapping_spec(review: Review, verdict: Verdict, document: Document) -> Pending:
    digest, entry = verdict.digests[document.domain], document.loaded.entry
    home = home_of(entry)
    is_current = digest == document.dataset.digest
    known = [document.dataset] if is_current else [version.dataset for version in document.versions]
    signed = next((d.definition for d in known if d and d.digest == digest), None)
    return (
        _record(
            review,
            verdict,
            MAPPING_SPEC,
            document.domain,
            relative(entry.path, home),
            digest,
            signed,
        ),
        home,
        is_current,
    )


def _record(
    review: Review, verdict: Verdict, of: str, name: str, spec: str, digest: str, signed: object
) -> Record:
    return Record(
        of,
        name,
        spec,
        review.reviewer,
        verdict.decision,
        review.decided,
        verdict.comment,
        review.worded_by,
        digest,
        signed,
    )


def _write(pending: list[Pending], options: Options) -> None:
    for record, beside, is_current in pending:
        path = relative(write_record(record, beside), options.root)
        stale = "" if is_current else " It concerns a version that is no longer current."
        if record.of == MAPPING_SPEC and record.signed is None:
            stale = " It concerns a version that this clone does not have."
        click.echo(
            f"Recorded {record.decision} for the {record.of} {record.name} in {path}.{stale}",
            err=True,
        )
