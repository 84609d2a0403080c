"""A book as one deliverable: its cover, and its sheets as chapters."""

from typing import NamedTuple

from yamaa_docs import __version__
from yamaa_docs.book.books import Book
from yamaa_docs.book.document import Document
from yamaa_docs.book.revisions import SHORT_DIGEST, WORKING_COPY
from yamaa_docs.book.sheet import Placement, Sheet
from yamaa_docs.book.study import BACK_SHEETS, FRONT_SHEETS
from yamaa_docs.prose.phrase import Name, Phrase, Words, say, stacked
from yamaa_docs.spec.project import Project, read_project


class Cover(NamedTuple):
    heading: str
    facts: list[tuple[str, Words]]
    footer: str


class Chapter(NamedTuple):
    """A study's dataset has a `heading` and a `summary` above its sheet."""

    name: str
    purpose: str
    sheet: Sheet
    heading: str = ""
    summary: str = ""


_WORDED_BY = f"yamaa-docs {__version__}, from the spec. Changes made here do not reach the spec."


def of_page(book: Book) -> tuple[Cover, list[Chapter]]:
    """The main document's sheets. Those of any others follow, named after them."""
    *others, main = book.documents
    chapters = [Chapter(sheet.name, sheet.purpose, sheet) for sheet in main.sheets]
    chapters += (
        Chapter(f"{d.domain} {sheet.name}", f"{d.domain}: {sheet.purpose}", sheet)
        for d in others
        for sheet in d.sheets
    )
    commit = main.versions[-1].commit
    facts: list[tuple[str, Words]] = [
        ("Dataset", _named(main)),
        ("Datasets, in run order", ", ".join(d.domain for d in book.documents) * bool(others)),
        ("Model", main.dataset.model),
        ("Version", main.version),
        ("Commit", commit and f"{commit.id[:SHORT_DIGEST]} of {commit.date}"),
        ("Status", book.status),
        ("Inputs changed", _input_changes(book)),
        ("Spec", main.path),
        ("Digest of the spec", main.dataset.digest[:SHORT_DIGEST]),
        ("Worded by", _WORDED_BY),
    ]
    footer = f"{'Version ' * main.version[:1].isdigit()}{main.version} | {book.status}"
    return Cover(f"{main.domain} mapping specification", facts, footer), chapters


def of_study(book: Book) -> tuple[Cover, list[Chapter]]:
    """A chapter for each dataset, between the sheets that they share."""
    front, back = (
        [Chapter(s.name, s.purpose, s) for make in makers for s in make(book.documents) if s.rows]
        for makers in (FRONT_SHEETS, BACK_SHEETS)
    )
    chapters = [*front, *map(_chapter, book.documents), *back]
    return _study_cover(book, read_project(book.unit.path)), chapters


def _chapter(document: Document) -> Chapter:
    dataset, given = document.dataset, document.dataset.submission
    main = next(sheet for sheet in document.sheets if sheet.placement is Placement.MAIN)
    facts = [dataset.model, given.get("class"), given.get("structure")]
    return Chapter(
        dataset.domain,
        f"{dataset.label or dataset.domain} ({dataset.model}; {document.status.lower()})",
        main,
        _named(document),
        " | ".join(filter(None, [*facts, f"Keys: {', '.join(dataset.keys)}"])),
    )


def _study_cover(book: Book, project: Project) -> Cover:
    version, commit = _version(book.documents)
    models = dict.fromkeys(document.dataset.model for document in book.documents)
    facts: list[tuple[str, Words]] = [
        ("Study", project.title),
        ("Description", " ".join(str(project.study.get("description", "")).split())),
        ("Protocol", project.study.get("protocol_name")),
        ("Version", version),
        ("Commit", commit),
        ("Standards", ", ".join(s for m in models for s in project.standards(m) or [m])),
        ("Terminology", ", ".join(_terminologies(book.documents))),
        ("Status", book.status),
        ("Inputs changed", _input_changes(book)),
        ("Worded by", _WORDED_BY),
    ]
    return Cover(f"{project.title} mapping specification", facts, f"{version} | {book.status}")


def _named(document: Document) -> str:
    return ": ".join(filter(None, [document.domain, document.dataset.label]))


def _input_changes(book: Book) -> Phrase:
    """An approval stands when a dataset that feeds it changes, so the cover points that out."""
    return stacked(say(Name(d.domain), ": ", w) for d in book.documents for w in d.input_changes)


def _version(documents: list[Document]) -> tuple[str, str]:
    """A study is at the last commit that changed any of its datasets."""
    current = [document.versions[-1] for document in documents]
    commits = [version.commit for version in current if version.commit]
    if len(commits) < len(current):
        return WORKING_COPY, "Not committed, or the history is not available"
    last = max(commits, key=lambda commit: commit.position)
    tags = [tag for tag in current[0].tags if all(tag in version.tags for version in current)]
    return ", ".join(tags) or f"As of {last.date}", last.id[:SHORT_DIGEST]


def _terminologies(documents: list[Document]) -> list[str]:
    found = []
    for codelist in (c for document in documents for c in document.dataset.codelists.values()):
        if standard := codelist.get("standard"):
            found.append(f"{standard['name']} {standard['publishing_set']} {standard['version']}")
        if external := codelist.get("external"):
            found.append(f"{external['dictionary']} {external['version']}")
    return list(dict.fromkeys(found))
