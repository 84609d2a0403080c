"""The two things that a sponsor receives for a study: the review workbook and the P21 specs."""

from collections import defaultdict

from yamaa_docs.book.codelists import CODELISTS, add_codelist, codelist_users, empty_sheet
from yamaa_docs.book.construction import CHECKS, LOOKUPS, ROW_CONSTRUCTION
from yamaa_docs.book.dataset import DATASET
from yamaa_docs.book.document import Document
from yamaa_docs.book.p21 import p21_sheets
from yamaa_docs.book.revisions import REVISION_HISTORY, WORKING_COPY, version_judged
from yamaa_docs.book.sheet import Row, Sheet
from yamaa_docs.book.variables import MAPPING, VALUE_LEVEL, WORKING
from yamaa_docs.formats.xlsx import workbook
from yamaa_docs.formats.xlsx.workbook import SHORT_DIGEST, heading_line, line, row_mark
from yamaa_docs.formats.xlsx.writer import Line, Tab, tab_names, write_workbook
from yamaa_docs.prose.phrase import Name, Phrase, Words, joined, plain, say, stacked
from yamaa_docs.review.records import APPROVE
from yamaa_docs.roundtrip.marks import COVER
from yamaa_docs.spec.model import Dataset
from yamaa_docs.spec.project import Project
from yamaa_docs.spec.subjects import Kind, Subject

CHANGE_LOG, SIGN_OFF = "Change log", "Sign-off"
LONGEST_SUMMARY = 150
_SECTIONS = (DATASET, ROW_CONSTRUCTION, WORKING, LOOKUPS, CHECKS)
_PURPOSES = {
    CODELISTS: workbook.PURPOSES[CODELISTS],
    VALUE_LEVEL: workbook.PURPOSES[VALUE_LEVEL],
    CHANGE_LOG: "Every change to every dataset, newest first.",
    SIGN_OFF: "The status of each dataset and each reviewer's latest decision. This is a review "
    "record, not a regulated electronic signature.",
}


def p21_workbooks(
    name: str, documents: list[Document], project: Project | None
) -> dict[str, bytes]:
    """One for each model, by file name."""
    books = {}
    for model in dict.fromkeys(document.dataset.model for document in documents):
        sheets = p21_sheets(
            model, [d.prose for d in documents if d.dataset.model == model], project
        )
        books[p21_file(name, model)] = workbook.plain_workbook(
            sheets, f"{name} {model} specification"
        )
    return books


def p21_file(name: str, model: str) -> str:
    return f"{name}-{model.lower()}-p21.xlsx"


def review_workbook(documents: list[Document], project: Project) -> bytes:
    title = project.title
    shared = [
        _codelists(documents),
        _across(VALUE_LEVEL, documents),
        _change_log(documents),
        _sign_off(documents),
    ]
    shared = [tab for tab in shared if len(tab.lines) > 1]
    names = tab_names([d.domain for d in documents], (COVER, *_PURPOSES))
    tabs = [_dataset_tab(name, document) for name, document in zip(names, documents, strict=True)]
    contents = [
        (name, f"{d.dataset.label or d.domain} ({d.dataset.model}; {d.standing.status.lower()})")
        for name, d in zip(names, documents, strict=True)
    ]
    contents += ((tab.name, _PURPOSES[tab.name]) for tab in shared)
    version, commit = _version(documents)
    status = workbook.overall_status(documents)
    models = dict.fromkeys(document.dataset.model for document in documents)
    facts: list[tuple[str, Words]] = [
        ("Study", title),
        ("Description", " ".join(str(project.study.get("description", "")).split())),
        ("Protocol", project.study.get("protocol_name")),
        ("Version", version),
        ("Commit", commit),
        (
            "Standards",
            ", ".join(s for model in models for s in project.standards(model) or [model]),
        ),
        ("Terminology", ", ".join(_terminologies(documents))),
        ("Status", status),
        ("Inputs changed", workbook.input_changes(documents)),
    ]
    heading = f"{title} mapping specification"
    cover = workbook.cover_tab(heading, facts, contents)
    return write_workbook([cover, *tabs, *shared], heading, f"{version} | {status}")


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


def _dataset_tab(name: str, document: Document) -> Tab:
    """Every section keeps to the variables' columns, so that its text lands in the wide one."""
    sheets = {sheet.name: sheet for sheet in document.sheets}
    mapping, dataset = sheets[MAPPING], document.dataset
    named, wide = mapping.frozen - 1, mapping.headers.index(mapping.prose[0])

    def placed(first: Words, label: Words, kind: Words, text: Words) -> list[Words]:
        cells: dict[int, Words] = {named: first, named + 1: label, named + 2: kind, wide: text}
        return [cells.get(column) for column in range(len(mapping.headers))]

    sections = [sheets[section] for section in _SECTIONS if section in sheets]
    titles = ["Description" if sheet.name == DATASET else sheet.name for sheet in sections]
    tab = workbook.sheet_tab(name, mapping, document)
    above = [
        heading_line(": ".join(filter(None, [dataset.domain, dataset.label]))),
        heading_line(_summary(dataset), "note", LONGEST_SUMMARY),
    ]
    tab.header = len(above) + 1
    tab.filtered = tab.header + len(mapping.rows)
    guide = line(f"Below the variables: {', '.join(titles)}", style="note", link=tab.filtered + 2)
    tab.lines[:0] = [*above, guide]
    for title, sheet in zip(titles, sections, strict=True):
        tab.lines += [line(), heading_line(title)]
        tab.lines.append(line(*placed(*_section_headers(sheet)), style="section"))
        tab.lines += (
            line(*placed(*_folded(sheet, row)), style="entry", mark=row_mark(row, document))
            for row in sheet.rows
        )
    return tab


def _summary(dataset: Dataset) -> str:
    given = dataset.submission
    facts = [dataset.model, given.get("class"), given.get("structure")]
    return " | ".join(filter(None, [*facts, f"Keys: {', '.join(dataset.keys)}"]))


def _section_headers(sheet: Sheet) -> tuple[Words, Words, Words, Words]:
    if sheet.name == WORKING:
        return "Variable Name", "Variable Label", "Type", "Definition"
    if sheet.name == CHECKS:
        return "Applies to", "Severity", None, "Check"
    return (
        (None, "Item", None, "Description")
        if sheet.name == DATASET
        else (None, sheet.headers[0], None, "Definition")
    )


def _folded(sheet: Sheet, row: Row) -> tuple[Words, Words, Words, Words]:
    """A row of another sheet as a name, a label, a type and one cell of text."""
    cells = row.cells

    def titled(start: int) -> list[Phrase]:
        pairs = zip(sheet.headers[start:], cells[start:], strict=True)
        return [say(f"{header}: ", cell) for header, cell in pairs if cell]

    if sheet.name == WORKING:
        return Name(plain(cells[0])), cells[1], cells[2], stacked([cells[3], *titled(4)])
    if sheet.name == CHECKS:
        return cells[0], cells[2], None, stacked([cells[1], *titled(3)])
    text = cells[1] if sheet.name == DATASET else stacked(titled(1))
    return None, Name(plain(cells[0])), None, text


def _codelists(documents: list[Document]) -> Tab:
    """The project's codelists once each, and then each dataset's own lists."""
    sheet, users = empty_sheet(), defaultdict[str, list[Name]](list)
    for document in documents:
        for name, variables in codelist_users(document.dataset).items():
            users[name] += (Name(f"{document.domain}.{variable}") for variable in variables)
    for codelist in {k: c for d in documents for k, c in d.dataset.codelists.items()}.values():
        add_codelist(sheet, codelist, joined(users[codelist["id"]], ", "))
    owners = {row.key: (row, d) for d in reversed(documents) for row in _rows(d, CODELISTS)[1]}
    lines = [line(*sheet.headers, style="header")]
    lines += (line(*row.cells, mark=row_mark(*owners[row.key])) for row in sheet.rows)
    for document in documents:
        own, rows = _rows(document, CODELISTS)
        for row in rows:
            if own and plain(row.cells[0]) not in document.dataset.codelists:
                cells = [own.cell(row, header) for header in sheet.headers[:-1]]
                lines.append(line(*cells, Name(document.domain), mark=row_mark(row, document)))
    return Tab(CODELISTS, lines, {len(sheet.headers) - 2, len(sheet.headers) - 1}, reviewable=True)


def _rows(document: Document, name: str) -> tuple[Sheet | None, list[Row]]:
    sheet = next((sheet for sheet in document.sheets if sheet.name == name), None)
    return sheet, sheet.rows if sheet else []


def _across(name: str, documents: list[Document]) -> Tab:
    """One sheet's rows from every dataset."""
    found = [(d, sheet) for d in documents for sheet in d.sheets if sheet.name == name]
    widest_first = sorted((sheet for _, sheet in found), key=lambda sheet: -len(sheet.headers))
    headers = list(dict.fromkeys(header for sheet in widest_first for header in sheet.headers))
    lines = [line("Dataset", *headers, style="header")]
    for document, sheet in found:
        for row in sheet.rows:
            cells = (sheet.cell(row, header) for header in headers)
            lines.append(line(document.domain, *cells, mark=row_mark(row, document)))
    prose = {
        i for i, header in enumerate(headers, 1) if any(header in s.prose for s in widest_first)
    }
    return Tab(name, lines, prose, frozen=2, reviewable=True)


def _change_log(documents: list[Document]) -> Tab:
    entries: list[tuple[float, Line]] = []
    for document in documents:
        history = reversed(_rows(document, REVISION_HISTORY)[1])
        for version, changes, row in zip(document.versions, document.changes, history, strict=True):
            commit, mark = version.commit, row_mark(row, document)
            start: list[Words] = [document.domain, *row.cells[:3]]
            reason = commit.subject if commit else "Not committed"
            lines = [
                line(
                    *start,
                    joined([c.what, c.aspect or c.change.kind], ", "),
                    c.before,
                    c.after,
                    reason,
                    mark=mark,
                )
                for c in changes
            ] or [line(*start, "Dataset", None, None, row.cells[3], mark=mark)]
            entries += ((commit.position if commit else float("inf"), one) for one in lines)
    headers = ("Dataset", "Version", "Date", "Author", "What changed", "Before", "After", "Reason")
    newest_first = (one for _, one in sorted(entries, key=lambda entry: -entry[0]))
    return Tab(
        CHANGE_LOG, [line(*headers, style="header"), *newest_first], {5, 6, 7}, reviewable=True
    )


def _sign_off(documents: list[Document]) -> Tab:
    headers = (
        "Dataset",
        "Version",
        "Dataset status",
        "Reviewer",
        "Decision",
        "Date",
        "Version judged",
        "Comment",
        "Digest",
    )
    lines = [line(*headers, style="header")]
    for document in documents:
        standing = document.standing
        mark = row_mark(Row(Subject(Kind.FIELD, "domain"), "sign-off", []), document)
        start = (document.domain, document.version, standing.status)
        for record in standing.latest:
            judged = version_judged(record, standing, document.versions).capitalize()
            decision = "Approve" if record.decision == APPROVE else "Reject"
            said = (
                record.reviewer,
                decision,
                record.date,
                f"{judged}, {record.worded_by}",
                record.comment,
                record.digest[:SHORT_DIGEST],
            )
            lines.append(line(*start, *said, mark=mark))
        if not standing.latest:
            lines.append(line(*start, *[None] * 6, mark=mark))
    # Empty columns keep room to be filled in by hand.
    return Tab(SIGN_OFF, lines, {7}, reviewable=True, least_width=17)
