"""The workbook of one page, and the parts that the study workbook shares with it."""

from yamaa_docs import __version__
from yamaa_docs.book.document import Document
from yamaa_docs.book.revisions import SHORT_DIGEST as SHORT_DIGEST
from yamaa_docs.book.sheet import Row, Sheet
from yamaa_docs.formats.xlsx.writer import Line, Tab, runs_of, tab_names, write_workbook
from yamaa_docs.prose.phrase import Exact, Name, Phrase, Words, plain, printable, say, stacked
from yamaa_docs.review.signoff import STATUSES
from yamaa_docs.roundtrip.marks import CONTENTS, COVER, LEGEND, Mark, fingerprint

LONGEST_ID, LONGEST_HEADING = 200, 60
PURPOSES = {
    "Dataset": "What one record is, the inputs, the conventions and the review status.",
    "Mapping": "Every output variable and its rule, in output order.",
    "Row construction": "The templates that build the records, and what each one sets.",
    "Working variables": "Variables that the rules use but the output leaves out.",
    "Lookups": "How each named lookup finds its record.",
    "Value level": "Metadata and rules for particular parameters.",
    "Codelists": "Controlled terms, dictionaries, allowed values and long recodes.",
    "Checks": "What is verified on every run.",
    "Revision history": "What changed in each version, and who approved it.",
}
_LEGEND: list[tuple[str, Words]] = [
    (
        "Names",
        say(
            "Variables, input fields and lookups are bold: ", Name("AGE"), ", ", Name("DM.SEX"), "."
        ),
    ),
    (
        "Values",
        say(
            "Text is in quotation marks and numbers are not: ", Exact('"Y"'), ", ", Exact("65"), "."
        ),
    ),
    ("Missing", 'No value. It is not the same as empty text or the text "NA".'),
    ("Stops the run", "No dataset is produced until the data or the spec is corrected."),
    ("(inferred)", "The spec declares no origin, and this one follows from the rule."),
    (
        "Author's method",
        "Free text from the spec. Where it differs from the rule above it, the rule is what runs.",
    ),
    (
        "Commenting",
        "Type in the yellow columns to the right of each table, or add a note to any cell. You may "
        "sort, filter, insert rows and columns, and type over a rule to propose a change. Keep the "
        "Row ID column and the hidden one beside it. Words that you strike through are read as a "
        "proposed deletion. The yellow columns are not printed.",
    ),
]


def page_workbook(documents: list[Document]) -> bytes:
    """The last document is the main one. The sheets of the others follow, named after them."""
    main = documents[-1]
    owned = [(d, sheet) for d in (main, *documents[:-1]) for sheet in d.sheets]
    names = tab_names([s.name if d is main else f"{d.domain} {s.name}" for d, s in owned], (COVER,))
    tabs = [
        sheet_tab(name, sheet, document)
        for name, (document, sheet) in zip(names, owned, strict=True)
    ]
    status = overall_status(documents)
    commit = main.versions[-1].commit
    facts: list[tuple[str, Words]] = [
        ("Dataset", f"{main.domain}{main.dataset.label and f': {main.dataset.label}'}"),
        ("Datasets, in run order", ", ".join(d.domain for d in documents) * (len(documents) > 1)),
        ("Model", main.dataset.model),
        ("Version", main.version),
        ("Commit", commit and f"{commit.id[:SHORT_DIGEST]} of {commit.date}"),
        ("Status", status),
        ("Inputs changed", input_changes(documents)),
        ("Spec", main.path),
        ("Digest of the spec", main.dataset.digest[:SHORT_DIGEST]),
    ]
    contents = [
        (name, PURPOSES[s.name] if d is main else f"{d.domain}: {PURPOSES[s.name]}")
        for name, (d, s) in zip(names, owned, strict=True)
    ]
    heading = f"{main.domain} mapping specification"
    return write_workbook(
        [cover_tab(heading, facts, contents), *tabs], heading, footer(main.version, status)
    )


def overall_status(documents: list[Document]) -> str:
    return min((document.standing.status for document in documents), key=STATUSES.index)


def input_changes(documents: list[Document]) -> Phrase:
    """An approval stands when a dataset that feeds it changes, so the cover points that out."""
    return stacked(say(Name(d.domain), ": ", words) for d in documents for words in d.input_changes)


def footer(version: str, status: str) -> str:
    return f"{'Version ' * version[:1].isdigit()}{version} | {status}"


def line(
    *cells: Words, style: str = "body", mark: Mark | None = None, link: str | int | None = None
) -> Line:
    """A line with no cells stays wholly empty, which is what ends a table for a sort."""
    runs = [runs_of(say(cell)) for cell in cells]
    return Line(runs, style, (mark or Mark()) if cells else None, link)


def heading_line(text: str, style: str = "title", longest: int = LONGEST_HEADING) -> Line:
    """It does not wrap, so a long one is cut short. Its words are also in a cell below."""
    text = " ".join(text.split())
    return line(text if len(text) <= longest else f"{text[: longest - 1]}…", style=style)


def cover_tab(heading: str, facts: list[tuple[str, Words]], contents: list[tuple[str, str]]) -> Tab:
    facts = [
        *facts,
        (
            "Worded by",
            f"yamaa-docs {__version__}, from the spec. Changes made here do not reach the spec.",
        ),
    ]
    lines = [
        heading_line(heading),
        *(line(title, words) for title, words in facts if words),
        line(),
        line(CONTENTS, "", style="section"),
        *(line(name, purpose, link=name) for name, purpose in contents),
        line(),
        line(LEGEND, "", style="section"),
        *(line(*entry) for entry in _LEGEND),
    ]
    return Tab(COVER, lines, {1}, header=None)


def sheet_tab(name: str, sheet: Sheet, document: Document | None) -> Tab:
    lines = [line(*sheet.headers, style="header")]
    lines += (line(*row.cells, mark=row_mark(row, document)) for row in sheet.rows)
    prose = {index for index, header in enumerate(sheet.headers) if header in sheet.prose}
    return Tab(name, lines, prose, frozen=sheet.frozen, reviewable=True)


def row_mark(row: Row, document: Document | None) -> Mark:
    if document is None:
        return Mark(row.key)
    file, number = document.loaded.place(row.subject)
    return Mark(
        row_id(row, document),
        document.path,
        document.dataset.digest[:SHORT_DIGEST],
        meaning_of(row),
        document.shown(file),
        number,
    )


def row_id(row: Row, document: Document) -> str:
    whole = printable(f"{document.domain}/{row.key}")
    return whole if len(whole) <= LONGEST_ID else f"{whole[:LONGEST_ID]}…{fingerprint(whole)}"


def meaning_of(row: Row) -> str:
    return fingerprint("|".join(map(plain, row.cells)))


def plain_workbook(sheets: list[Sheet], title: str) -> bytes:
    """Headers in row 1 and nothing added, for other programs to read."""
    tabs = []
    for sheet in sheets:
        lines = [Line([runs_of((header,)) for header in sheet.headers], "header")]
        lines += (Line([runs_of(cell) for cell in row.cells]) for row in sheet.rows)
        prose = {index for index, header in enumerate(sheet.headers) if header in sheet.prose}
        tabs.append(Tab(sheet.name, lines, prose, frozen=sheet.frozen, splittable=False))
    return write_workbook(tabs, title, "")
