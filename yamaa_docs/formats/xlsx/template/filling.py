"""The sponsor's sheets, with a copy of one for each dataset, and then our other sheets."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import mode
from typing import Any

from openpyxl.utils import get_column_letter, quote_sheetname
from openpyxl.utils.cell import coordinate_to_tuple

from yamaa_docs.book.chapters import Chapter, Cover
from yamaa_docs.book.document import Document
from yamaa_docs.book.marked_sheets import CHANGE, REMOVED
from yamaa_docs.book.sheet import WHOLE, Role, Row
from yamaa_docs.book.variables import MAPPING_COLUMNS, OTHER, mapping_cells
from yamaa_docs.formats.xlsx.template.choice import Draw
from yamaa_docs.formats.xlsx.template.copying import Copier
from yamaa_docs.formats.xlsx.template.dataset_tab import DatasetTab
from yamaa_docs.formats.xlsx.template.form import Form, columns_chosen
from yamaa_docs.formats.xlsx.template.formulas import Growth, sheets_in
from yamaa_docs.formats.xlsx.template.opening import load_whole, open_template
from yamaa_docs.formats.xlsx.template.placeholders import dataset_values, fill_in, study_values
from yamaa_docs.formats.xlsx.template.restyling import Restyler, unit_of
from yamaa_docs.formats.xlsx.template.saving import let_grow, saved
from yamaa_docs.formats.xlsx.writer import tab_names
from yamaa_docs.prose.phrase import Name, say
from yamaa_docs.roundtrip.given import Given
from yamaa_docs.roundtrip.marks import COVER
from yamaa_docs.spec.project import Project
from yamaa_docs.spec.settings import SETTINGS_FILE
from yamaa_docs.support.problems import InputError


def filled(
    path: Path, project: Project, draw: Draw, cover: Cover, chapters: list[Chapter]
) -> bytes:
    template = project.settings.template
    assert template
    chosen = columns_chosen(template, project.path.with_name(SETTINGS_FILE))
    book, content = open_template(path)
    form = Form(book, template.sheet, chosen, path)
    place = book.index(form.sheet)
    book.remove(form.sheet)
    theirs, names = list(book.worksheets), _take_names(book, form)
    taken = tuple(book.sheetnames)
    chapters = [_noticed(_widened(one, {*chosen.values()})) for one in _renamed(chapters, taken)]
    ours, _ = load_whole(draw(cover, chapters))
    datasets = {chapter.name: chapter for chapter in chapters if chapter.heading}
    values, given = study_values(project, cover), Given(book, [*theirs, form.sheet])
    for sheet in theirs:
        fill_in(sheet, values, path, sheet.title)
        given.add(sheet)
    copier, restyler, tabs = Copier(book), Restyler(), list[DatasetTab]()
    for sheet in ours.worksheets:
        if not (chapter := datasets.get(sheet.title)):
            _carry(sheet, copier, _free(sheet.title, taken))
            continue
        tab = DatasetTab(form, sheet, chapter, copier, restyler)
        own_values = dataset_values(_owner(chapter).dataset)
        fill_in(tab.sheet, values | own_values, path, form.sheet.title)
        given.add(tab.sheet, form.header)
        tab.fill()
        let_grow(tab.sheet, range(form.first, tab.end + 1))
        for name, defined in names.items():
            copier.name(name, defined, tab.sheet, tab.growth)
        book.move_sheet(tab.sheet, place + len(tabs) - book.index(tab.sheet))
        tabs.append(tab)
    _redirect_links(book, theirs, tabs)
    given.write(form.styled)
    book.active = next(sheet for sheet in book.worksheets if sheet.sheet_state == "visible")
    for sheet in book.worksheets:
        sheet.sheet_view.tabSelected = sheet is book.active
    for view in book.views:
        view.firstSheet = 0
    book.properties.title = ours.properties.title
    return saved(book, content)


def _owner(chapter: Chapter) -> Document:
    """A removed row may belong to an earlier revision of the dataset."""
    return mode(row.owner for row in chapter.sheet.rows if row.owner)


def _free(name: str, taken: tuple[str, ...]) -> str:
    """Their sheets keep their names, which their formulas use."""
    is_taken = name.lower() in map(str.lower, taken)
    return tab_names([f"{name[:24]} (spec)" if is_taken else name], taken)[0]


def _renamed(chapters: list[Chapter], taken: tuple[str, ...]) -> Iterator[Chapter]:
    """Names are settled before drawing, so that the Cover and every link have them."""
    shared = (COVER, *(chapter.name for chapter in chapters if not chapter.heading))
    for chapter in chapters:
        name = _free(chapter.name, taken + shared * bool(chapter.heading))
        taken += (name,)
        yield chapter._replace(name=name)


def _widened(chapter: Chapter, wanted: set[str]) -> Chapter:
    """A dataset's sheet, with the columns that they ask for and its model lacks."""
    sheet, own = chapter.sheet, {column.id for column in chapter.sheet.columns}
    # A further key column would change which one names the row.
    lacking = [
        c._replace(role=Role.VALUE) for c in MAPPING_COLUMNS.values() if c.id in wanted - own
    ]
    if not (chapter.heading and lacking):
        return chapter
    prose, rows = _owner(chapter).prose, []
    usual, wide = mapping_cells(prose, own), mapping_cells(prose, own | wanted)
    for row in sheet.rows:
        cells, facts = sheet.cells(row), wide.get(row.subject, {})
        if facts and cells.get(OTHER.id) == say(usual[row.subject][OTHER.id]):
            cells[OTHER.id] = say(facts[OTHER.id])
        rows.append(replace(row, cells=[*cells.values(), *(say(facts.get(c.id)) for c in lacking)]))
    return chapter._replace(sheet=replace(sheet, columns=[*sheet.columns, *lacking], rows=rows))


def _noticed(chapter: Chapter) -> Chapter:
    """Their title rows stand in place of ours, so a notice becomes the table's first row."""
    if not chapter.notice:
        return chapter
    sheet, cells = chapter.sheet, {"rule": say(Name(chapter.notice)), CHANGE.id: say(REMOVED)}
    texts = [cells.get(column.id, ()) for column in sheet.columns]
    row = Row(WHOLE, "notice", texts, (), owner=_owner(chapter))
    return chapter._replace(sheet=replace(sheet, rows=[row, *sheet.rows]))


def _take_names(book: Any, form: Form) -> dict[str, Any]:
    """The workbook's names for cells of the copied sheet, which each copy gets for itself."""
    title = form.sheet.title
    used = [
        name for name, one in book.defined_names.items() if title.lower() in sheets_in(one.value)
    ]
    names = {name: book.defined_names.pop(name) for name in used}
    for sheet in book.worksheets:
        for where, formula in _formulas(sheet):
            words = re.findall(r"[\w.]+", re.sub(r'"[^"]*"', "", formula).lower())
            if title.lower() in sheets_in(formula) or any(name.lower() in words for name in names):
                raise InputError(
                    form.path,
                    f'sheet "{sheet.title}": {where} refers to sheet "{title}", which gives way '
                    "to a copy for each dataset. Remove the reference.",
                )
    return names


def _formulas(sheet: Any) -> Iterator[tuple[str, str]]:
    for cell in (cell for cell in sheet._cells.values() if cell.data_type == "f"):
        yield f"the formula in {cell.coordinate}", str(getattr(cell.value, "text", cell.value))
    for rule in sheet.data_validations.dataValidation:
        yield f"the validation of {rule.sqref}", f"{rule.formula1 or ''} {rule.formula2 or ''}"
    for group in sheet.conditional_formatting:
        formulas = (formula for rule in group.rules for formula in rule.formula)
        yield f"the conditional format of {group.sqref}", " ".join(formulas)
    for name, defined in sheet.defined_names.items():
        yield f"the name {name}", defined.value


def _carry(ours: Any, copier: Copier, name: str) -> None:
    sheet = copier.sheet(ours, Growth(ours.title, name))
    sheet.sheet_state = ours.sheet_state
    let_grow(sheet, sheet.row_dimensions)
    for column in sheet.column_dimensions.values():
        column.width = round(column.width / unit_of(copier.book), 2)


def _redirect_links(book: Any, theirs: list[Any], tabs: list[DatasetTab]) -> None:
    """Ours lead to where a dataset's cell is now, and theirs to the first dataset."""
    by_name = {quote_sheetname(tab.sheet.title).strip("'"): tab for tab in tabs}
    for sheet in book.worksheets:
        links = (cell.hyperlink for cell in sheet._cells.values() if cell.hyperlink)
        for link in (link for link in links if link.location and not link.target):
            name, _, cell = link.location.rpartition("!")
            tab = by_name.get(name.strip("'"))
            if sheet in theirs:
                link.location = tabs[0].growth.formula(link.location) if name else cell
            elif tab and tab.sheet is not sheet:
                row, column = coordinate_to_tuple(cell.partition(":")[0].replace("$", ""))
                if row in tab.rows:
                    letter = get_column_letter(tab.places[column] if column > 1 else 1)
                    link.location = f"{name}!{letter}{tab.rows[row]}"
