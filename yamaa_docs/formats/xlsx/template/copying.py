"""Copying a sheet whole, within a workbook or into another. openpyxl's own copy leaves much out."""

import re
from copy import copy, deepcopy
from typing import Any

from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.worksheet.formula import ArrayFormula
from openpyxl.worksheet.merge import MergedCellRange

from yamaa_docs.formats.xlsx.template.formulas import Growth

_STYLE = ("font", "fill", "border", "alignment", "number_format", "protection")
_SET_UP = (
    *("views", "sheet_properties", "sheet_format", "page_setup", "page_margins", "print_options"),
    *("HeaderFooter", "protection", "auto_filter", "row_breaks", "col_breaks", "scenarios"),
    *("_print_rows", "_print_cols"),
)


def write_text(cell: Any, text: Any) -> None:
    """Text stays text, though it looks like a formula, an error or an escaped character."""
    if isinstance(text, CellRichText):
        cell.value = CellRichText(
            [
                TextBlock(run.font, _escaped(run.text))
                if isinstance(run, TextBlock)
                else _escaped(str(run))
                for run in text
            ]
        )
    else:
        cell.value = _escaped(text)
    cell.data_type = "s"


def _escaped(text: str) -> str:
    return re.sub(r"_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", text)


def merge(sheet: Any, area: str) -> None:
    """Unlike `merge_cells`, this leaves the style of each cell as it is."""
    sheet.merged_cells.ranges.add(MergedCellRange(sheet, area))


def column_of(sheet: Any, column: int) -> Any:
    """A column's width and style, which a file may give for a run of columns at once."""
    runs = sheet.column_dimensions.values()
    return next((one for one in runs if one.min and one.min <= column <= one.max), None)


class Copier:
    """Copies into one workbook, and makes each style of another there only once."""

    def __init__(self, book: Any) -> None:
        self.book = book
        self.styles: dict[tuple[int, ...], Any] = {}

    def style(self, source: Any, target: Any) -> None:
        if source.parent.parent is self.book:
            target._style = copy(source._style)
        elif (key := tuple(source._style or ())) in self.styles:
            target._style = copy(self.styles[key])
        else:
            for aspect in _STYLE:
                setattr(target, aspect, copy(getattr(source, aspect)))
            self.styles[key] = copy(target._style)

    def cell(self, source: Any, target: Any, growth: Growth) -> None:
        self.style(source, target)
        value = source.value
        if isinstance(value, ArrayFormula):
            target.value = ArrayFormula(growth.formula(value.ref), growth.formula(value.text or ""))
        elif source.data_type == "f":
            target.value = growth.formula(value)
        elif source.data_type == "s" and value and source.parent.parent is not self.book:
            write_text(target, value)
        else:
            target._value, target.data_type = value, source.data_type
        self.attachments(source, target, growth)

    def attachments(self, source: Any, target: Any, growth: Growth) -> None:
        if source.hyperlink:
            target._hyperlink = link = copy(source.hyperlink)
            link.ref = target.coordinate
            link.location = link.location and growth.formula(link.location)
        if source.comment:
            target.comment = copy(source.comment)

    def column(self, source: Any, sheet: Any, first: int, last: int) -> Any:
        target = sheet.column_dimensions[get_column_letter(first)]
        target.min, target.max = first, last
        for aspect in ("width", "hidden", "outlineLevel", "collapsed") if source else ():
            setattr(target, aspect, getattr(source, aspect))
        if source and source.has_style:
            self.style(source, target)
        return target

    def row(self, source: Any, target: Any) -> None:
        for aspect in ("height", "hidden", "outlineLevel", "collapsed", "thickTop", "thickBot"):
            setattr(target, aspect, getattr(source, aspect))
        if source.has_style:
            self.style(source, target)

    def sheet(self, source: Any, growth: Growth) -> Any:
        """A copy named `growth.new`, without the rows that the growth replaces."""
        sheet = self.book.create_sheet(growth.new)
        for name in _SET_UP:
            setattr(sheet, name, deepcopy(getattr(source, name), {id(source): sheet}))
        sheet.sheet_properties.codeName = None
        for (row, column), cell in source._cells.items():
            if not growth.replaces(row):
                self.cell(cell, sheet.cell(growth.row(row), column), growth)
        for row, one in source.row_dimensions.items():
            if not growth.replaces(row):
                self.row(one, sheet.row_dimensions[growth.row(row)])
        for one in source.column_dimensions.values():
            self.column(one, sheet, one.min, one.max)
        for merged in source.merged_cells.ranges:
            if not growth.replaces(merged.min_row):
                merge(sheet, growth.formula(merged.coord))
        for name, defined in source.defined_names.items():
            self.name(name, defined, sheet, growth)
        sheet.print_area = [growth.ranges(area.coord) for area in sorted_areas(source._print_area)]
        breaks = [one for one in sheet.row_breaks.brk if not growth.replaces(one.id + 1)]
        for one in breaks:
            one.id = growth.row(one.id + 1) - 1
        sheet.row_breaks.brk = breaks
        copy_rules(source, sheet, growth, growth.ranges)
        sheet._images = [_moved_picture(image, growth) for image in source._images]
        return sheet

    def name(self, name: str, defined: Any, sheet: Any, growth: Growth) -> None:
        sheet.defined_names[name] = own = copy(defined)
        own.value = growth.formula(defined.value)


def sorted_areas(areas: Any) -> list[CellRange]:
    return sorted(areas.ranges, key=lambda area: area.bounds)


def copy_rules(source: Any, sheet: Any, growth: Growth, place: Any) -> None:
    """Conditional formats and validations, each on the ranges that `place` gives for its own."""
    for group in source.conditional_formatting:
        for rule in map(deepcopy, group.rules):
            rule.formula = list(map(growth.formula, rule.formula))
            if ranges := place(group.sqref):
                sheet.conditional_formatting.add(ranges, rule)
    for rule in map(deepcopy, source.data_validations.dataValidation):
        rule.sqref = place(rule.sqref)
        rule.formula1 = rule.formula1 and growth.formula(rule.formula1)
        rule.formula2 = rule.formula2 and growth.formula(rule.formula2)
        sheet.add_data_validation(rule)


def _moved_picture(image: Any, growth: Growth) -> Any:
    image = copy(image)
    image.anchor = anchor = deepcopy(image.anchor)
    if corner := getattr(anchor, "_from", None):
        down = growth.row(corner.row + 1) - 1 - corner.row
        for marker in filter(None, (corner, getattr(anchor, "to", None))):
            marker.row += down
    return image
