"""A book as one deliverable: its cover, and its sheets as chapters."""

from collections import Counter
from contextlib import suppress
from typing import NamedTuple

from yamaa_docs import __version__
from yamaa_docs.book.books import Book
from yamaa_docs.book.change_log import change_log
from yamaa_docs.book.comment_log import comment_count
from yamaa_docs.book.document import Document
from yamaa_docs.book.earlier import States
from yamaa_docs.book.marked_sheets import in_words, tally
from yamaa_docs.book.release_facts import identity_of, last_commit, status_by_model
from yamaa_docs.book.revisions import SHORT_DIGEST
from yamaa_docs.book.sheet import Placement, Sheet
from yamaa_docs.book.since import Comparison, Layout
from yamaa_docs.book.study import BACK_SHEETS, FRONT_SHEETS, SPEC_SHEETS
from yamaa_docs.prose.phrase import Marked, Name, Phrase, Words, say, stacked
from yamaa_docs.spec.logo import Logo
from yamaa_docs.spec.project import Project, read_project
from yamaa_docs.spec.settings import logo_of
from yamaa_docs.support.problems import InputError


class Cover(NamedTuple):
    """`header`, `footer`, `notice` and `logo` are on every printed page."""

    heading: str
    facts: list[tuple[str, Words]]
    footer: str
    header: str = ""
    notice: str = ""
    logo: Logo | None = None


class Chapter(NamedTuple):
    """A study's dataset has a `heading` and a `summary` above its sheet, after any `notice`."""

    name: str
    purpose: str
    sheet: Sheet
    heading: str = ""
    summary: str = ""
    notice: str = ""


_WORDED_BY = f"yamaa-docs {__version__}, from the spec. Changes made here do not reach the spec."
_REMOVED = "This dataset has been removed."
_HOW_MARKED = say(
    *(Marked("Removed words", False), " are struck out and ", Marked("added ones", True)),
    " underlined. To see only those rows, filter on a table's Change column.",
)


def of_page(book: Book) -> tuple[Cover, list[Chapter]]:
    """The main document's sheets. Those of any others follow, named after them."""
    *others, main = book.documents
    states, path = States(book), main.entry.project
    sheets = _page_sheets(book.documents, main)
    chapters = [Chapter(name, _purpose(name, sheet), sheet) for name, sheet in sheets.items()]
    chapters, marks = _with_marks(book, states, chapters, lambda own: _page_sheets(own, main))
    release = identity_of(book, states) if book.unit.is_study else None
    facts: list[tuple[str, Words]] = [
        ("Dataset", _named(main)),
        ("Datasets, in run order", ", ".join(d.domain for d in book.documents) * bool(others)),
        ("Model", main.dataset.model),
        ("Version", main.version),
        ("Release", release and f"{release.version}. {release.note}"),
        ("Commit", (release and release.commit) or last_commit(book)),
        ("Status", book.status),
        ("Comments", comment_count(book.documents)),
        ("Inputs changed", _input_changes(book)),
        ("Spec", main.path),
        ("Digest of the spec", main.dataset.digest[:SHORT_DIGEST]),
        ("Changes marked", marks),
        ("Worded by", _WORDED_BY),
    ]
    footer = f"{'Version ' * main.version[:1].isdigit()}{main.version} | {book.status}"
    cover = Cover(f"{main.domain} mapping specification", facts, footer)
    if path and not book.unit.benchmark:
        cover = _controlled(cover, read_project(path))
    return cover, chapters


def _page_sheets(documents: list[Document], main: Document) -> dict[str, Sheet]:
    first = next((d for d in reversed(documents) if d.domain == main.domain), None)
    named = {sheet.name: sheet for sheet in first.sheets} if first else {}
    for document in (d for d in documents if d is not first):
        for sheet in document.sheets:
            named[_free(f"{document.domain} {sheet.name}", named)] = sheet
    return named


def _purpose(name: str, sheet: Sheet) -> str:
    owner = name.rpartition(sheet.name)[0].strip()
    return f"{owner}: {sheet.purpose}" if owner else sheet.purpose


def _free(name: str, taken: dict[str, Sheet]) -> str:
    """Two datasets may have one name. Their tabs are numbered."""
    return _free(f"{name} ", taken) if name in taken else name


def of_study(book: Book) -> tuple[Cover, list[Chapter]]:
    """A chapter for each dataset, between the sheets that they share."""
    states = States(book)
    front, back = (
        [sheet for make in makers for sheet in make(book.documents) if sheet.rows]
        for makers in (FRONT_SHEETS, BACK_SHEETS)
    )
    # What has changed comes just before the form on which it is signed.
    back.insert(next(n for n, sheet in enumerate(back) if sheet.is_form), change_log(book, states))
    before, after = (
        [Chapter(s.name, s.purpose, s) for s in own if s.rows] for own in (front, back)
    )
    chapters = [*before, *(_chapter(d, d.status) for d in book.documents), *after]
    chapters, marks = _with_marks(book, states, chapters, _study_sheets)
    return _study_cover(book, read_project(book.unit.path), states, marks), chapters


def _study_sheets(documents: list[Document]) -> dict[str, Sheet]:
    shared = (sheet for make in SPEC_SHEETS for sheet in make(documents) if sheet.rows)
    chapters = [*(Chapter(s.name, "", s) for s in shared), *(_chapter(d, "") for d in documents)]
    return _by_name(chapters)


def _by_name(chapters: list[Chapter]) -> dict[str, Sheet]:
    """A dataset may be called as a sheet is, so its name is set apart."""
    named: dict[str, Sheet] = {}
    for one in chapters:
        named[_free(f"/{one.name}" if one.heading else one.name, named)] = one.sheet
    return named


def _with_marks(
    book: Book, states: States, chapters: list[Chapter], layout: Layout
) -> tuple[list[Chapter], Words]:
    """The chapters with their changes marked, if that was asked for, and the cover's words."""
    if not (since := book.edition.since):
        return chapters, None
    comparison = Comparison(book, states)
    sheets = list(comparison.marked(_by_name(chapters), layout).items())
    found = [one._replace(sheet=s) for one, (_, s) in zip(chapters, sheets, strict=False)]
    removed = {f"/{d.domain}": _chapter(d, "removed") for d in comparison.removed}
    for name, sheet in sheets[len(chapters) :]:
        one = removed.get(name, Chapter(name, _purpose(name, sheet), sheet))._replace(sheet=sheet)
        last = max((n for n, other in enumerate(found) if other.heading), default=len(found))
        found.insert(last + 1, one._replace(notice=one.heading and _REMOVED))
    counts = [tally(one.sheet) for one in found]
    tag, total = since.tag, in_words(sum(counts, Counter()))
    words: list[Words] = [
        f"Since {tag.name} (commit {tag.commit[:SHORT_DIGEST]}, {tag.date}). "
        + (f"Rows: {total}." if total else "No row has changed." * (not comparison.unread)),
        _HOW_MARKED,
        *(
            f"{one.held.domain} is not marked, as the engine cannot read it then: {one.form}."
            for one in comparison.unread
        ),
    ]
    return [
        one._replace(purpose=f"{one.purpose.rstrip('.')}. Rows: {in_words(own)}.") if own else one
        for one, own in zip(found, counts, strict=True)
    ], stacked(words)


def _chapter(document: Document, status: str) -> Chapter:
    dataset, given = document.dataset, document.dataset.submission
    main = next(sheet for sheet in document.sheets if sheet.placement is Placement.MAIN)
    facts = [dataset.model, given.get("class"), given.get("structure")]
    return Chapter(
        dataset.domain,
        f"{dataset.label or dataset.domain} ({dataset.model}; {status.lower()})",
        main,
        _named(document),
        " | ".join(filter(None, [*facts, f"Keys: {', '.join(dataset.keys)}"])),
    )


def _study_cover(book: Book, project: Project, states: States, marks: Words) -> Cover:
    (version, commit, note), status = identity_of(book, states), status_by_model(book)
    models = dict.fromkeys(document.dataset.model for document in book.documents)
    facts: list[tuple[str, Words]] = [
        ("Study", project.title),
        ("Description", " ".join(str(project.study.get("description", "")).split())),
        ("Protocol", project.study.get("protocol_name")),
        ("Model", book.model and f"{book.model} only"),
        ("Version", version),
        ("Release", note),
        ("Commit", commit or "Not committed, or the history is not available"),
        ("Standards", ", ".join(s for m in models for s in project.standards(m) or [m])),
        ("Terminology", ", ".join(_terminologies(book.documents))),
        ("Status", status),
        ("Comments", comment_count(book.documents)),
        ("Inputs changed", _input_changes(book)),
        ("Changes marked", marks),
        ("Worded by", _WORDED_BY),
    ]
    usual = " ".join(filter(None, [project.title, book.model, "mapping specification"]))
    heading = project.settings.title or usual
    return _controlled(Cover(heading, facts, f"{version} | {status}"), project)


def _controlled(cover: Cover, project: Project) -> Cover:
    """With the details that the study's settings give its documents."""
    given, heading = project.settings, cover.heading
    logo, protocol = None, project.study.get("protocol_name")
    with suppress(InputError):  # Reading the whole study reports it, and withholds its workbooks.
        logo = logo_of(project.path, given)
    named = f"Protocol {protocol}" if protocol else project.title * (project.title not in heading)
    facts: list[tuple[str, Words]] = [("Title", given.title), ("Sponsor", given.sponsor)]
    facts += [("Author", given.author), *cover.facts, ("Notice", stacked(given.notice.split("\n")))]
    header = " | ".join(filter(None, [given.sponsor, named, heading]))
    footer = " | ".join(filter(None, [cover.footer, given.author]))
    return Cover(cover.heading, facts, footer, header, given.notice, logo)


def _named(document: Document) -> str:
    return ": ".join(filter(None, [document.domain, document.dataset.label]))


def _input_changes(book: Book) -> Phrase:
    """An approval stands when a dataset that feeds it changes, so the cover points that out."""
    return stacked(say(Name(d.domain), ": ", w) for d in book.documents for w in d.input_changes)


def _terminologies(documents: list[Document]) -> list[str]:
    found = []
    for codelist in (c for document in documents for c in document.dataset.codelists.values()):
        if standard := codelist.get("standard"):
            found.append(f"{standard['name']} {standard['publishing_set']} {standard['version']}")
        if external := codelist.get("external"):
            found.append(f"{external['dictionary']} {external['version']}")
    return list(dict.fromkeys(found))
