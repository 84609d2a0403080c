"""The sheets that a study's datasets share."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from yamaa_docs.book import codelists
from yamaa_docs.book.comment_log import study_log
from yamaa_docs.book.construction import VARIABLES_SET
from yamaa_docs.book.dataset import convention_key
from yamaa_docs.book.document import Document
from yamaa_docs.book.sheet import WHOLE, Column, Placement, Role, Row, Sheet, values
from yamaa_docs.book.sign_off import sign_off
from yamaa_docs.book.source_table import by_dataset, sources_of, study_lineage
from yamaa_docs.prose.conventions import Convention
from yamaa_docs.prose.phrase import Name, Words, joined, say, stacked
from yamaa_docs.spec.lineage import Node
from yamaa_docs.spec.subjects import Kind, Subject

_DATASET = Column("owner", "Dataset", Role.KEY)


def _rows(document: Document, name: str) -> Iterator[tuple[Row, dict[str, Words]]]:
    for sheet in (sheet for sheet in document.sheets if sheet.name == name):
        yield from ((row, dict[str, Words](sheet.cells(row))) for row in sheet.rows)


def _add(sheet: Sheet, row: Row, cells: dict[str, Words], key: str = "") -> None:
    """A dataset's row, which stays that dataset's, with other cells."""
    filled = [say(cells.get(column.id)) for column in sheet.columns]
    sheet.rows.append(replace(row, key=key or row.key, cells=filled))


def _codelists(documents: list[Document]) -> list[Sheet]:
    """The project's codelists once each, and then each dataset's own lists."""
    sheet, users = codelists.empty_sheet(Role.TEXT), defaultdict[str, list[Name]](list)
    for document in documents:
        for name, variables in codelists.codelist_users(document.dataset).items():
            users[name] += (Name(f"{document.domain}.{variable}") for variable in variables)
    owners = {name: d for d in reversed(documents) for name in d.dataset.codelists}
    for name, codelist in {k: c for d in documents for k, c in d.dataset.codelists.items()}.items():
        for row in codelists.add_codelist(sheet, codelist, joined(users[name], ", ")):
            row.owner = owners[name]
    for document in documents:
        for row, cells in _rows(document, sheet.name):
            if row.subject.name not in document.dataset.codelists:
                _add(sheet, row, cells | {"users": Name(document.domain)})
    return [sheet]


def _merged(placement: Placement, documents: list[Document]) -> list[Sheet]:
    found = defaultdict[str, list[tuple[Document, Sheet]]](list)
    for document in documents:
        for sheet in (sheet for sheet in document.sheets if sheet.placement is placement):
            found[sheet.name].append((document, sheet))
    return list(map(_joined, found.values()))


def _joined(owned: list[tuple[Document, Sheet]]) -> Sheet:
    """The columns that datasets have each for themselves become one."""
    widest, *_ = sheets = sorted((sheet for _, sheet in owned), key=lambda s: -len(s.columns))
    columns = (VARIABLES_SET if c.is_own else c for sheet in sheets for c in sheet.columns)
    # The first column has taken this title.
    columns = (c._replace(title="Looks in") if c.title == _DATASET.title else c for c in columns)
    whole = Sheet(
        widest.name, widest.purpose, [_DATASET, *dict.fromkeys(columns)], widest.placement
    )
    whole.is_joined = True
    for document, sheet in owned:
        for row in (row for row in sheet.rows if not (row.aside or row.is_on_cover)):
            cells = dict[str, Words](sheet.cells(row), owner=document.domain)
            own = (say(Name(c.title), ": ", cells[c.id]) for c in sheet.columns if c.is_own)
            _add(whole, row, {VARIABLES_SET.id: joined(own, "; ")} | cells)
    return whole


def _conventions(documents: list[Document]) -> list[Sheet]:
    """Each once. Where datasets differ in one, every form of it names its datasets."""
    columns = [Column("title", "Convention", Role.KEY), Column("text", "Description", Role.RULE)]
    columns += values(True, only="Only for")
    sheet = Sheet("Conventions", "The terms and edge cases that all the rules share.", columns)
    for convention in Convention:
        users = defaultdict[str, list[Document]](list)
        for document in (d for d in documents if convention in d.prose.conventions):
            users[document.prose.conventions[convention]].append(document)
        for text, own in users.items():
            row = Row(WHOLE, convention_key(convention), [], facts=(), owner=own[0])
            only = ", ".join(document.domain for document in own) * (len(users) > 1)
            _add(sheet, row, {"title": convention.value[0], "text": text, "only": only})
    return [sheet.trimmed()]


def _sources(documents: list[Document]) -> list[Sheet]:
    columns = [Column("file", "Source", Role.KEY), Column("field", "Field or item", Role.KEY)]
    columns += [Column("valued", "Goes into", Role.RULE)]
    columns += [Column("chosen", "Chooses or orders records for", Role.TEXT)]
    columns += [Column("further", "Also reaches", Role.TEXT)]
    purpose = "Not printed: each input field and ODM item, and the variables that it reaches."
    sheet = Sheet("Sources", purpose, columns, Placement.APPENDIX)
    lineage, owners = study_lineage(d.loaded for d in documents), {d.domain: d for d in documents}

    def listed(nodes: list[Node]) -> Words:
        groups = by_dataset(nodes).items()
        return stacked(say(Name(d), ": ", ", ".join(n.within for n in own)) for d, own in groups)

    for node, _, valued, chosen, further in sources_of(lineage):
        domain, given = lineage.read_through[node][0]
        key = f"source/{node.dataset}/{node.within}"
        cells = {"file": node.dataset, "field": node.within, "valued": listed(valued)}
        cells |= {"chosen": listed(chosen), "further": listed(further)}
        _add(sheet, Row(Subject(Kind.INPUT, given), key, [], (), owner=owners[domain]), cells)
    return [sheet]


type _Maker = Callable[[list[Document]], list[Sheet]]
# What makes the sheets that stand before the datasets' chapters, and after them.
FRONT_SHEETS: list[_Maker] = [_conventions, partial(_merged, Placement.BEFORE)]
BACK_SHEETS: list[_Maker] = [
    _codelists,
    partial(_merged, Placement.AFTER),
    study_log,
    sign_off,
    _sources,
    partial(_merged, Placement.APPENDIX),
]
# Of those, the ones that the specs alone decide, and in which changes are therefore marked.
SPEC_SHEETS: list[_Maker] = [
    *FRONT_SHEETS,
    _codelists,
    partial(_merged, Placement.AFTER),
    _sources,
    partial(_merged, Placement.APPENDIX),
]
