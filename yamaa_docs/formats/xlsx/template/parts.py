"""What a template holds that openpyxl would drop. Anything not known to be kept is named."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any
from zipfile import ZipFile

from openpyxl.packaging.relationship import get_dependents
from openpyxl.xml.functions import fromstring, localname

# These say nothing of the content, and pass into the filled workbook as they are.
PASSED_ON = ("customXml/", "docMetadata/")
# By the last word of a relationship's type.
_KEPT_LINKS = {
    *("officeDocument", "worksheet", "styles", "theme", "sharedStrings", "drawing", "image"),
    *("core-properties", "extended-properties", "custom-properties", "hyperlink", "table"),
    *("comments", "vmlDrawing"),
    # A program makes these again, or they belong to the machine that saved the file.
    *("calcChain", "thumbnail", "printerSettings", "person"),
}
_KEPT_ELEMENTS = {
    *("sheetPr", "dimension", "sheetViews", "sheetFormatPr", "cols", "sheetData", "sheetCalcPr"),
    *("sheetProtection", "scenarios", "autoFilter", "sortState", "mergeCells", "phoneticPr"),
    *("conditionalFormatting", "dataValidations", "hyperlinks", "printOptions", "pageMargins"),
    *("pageSetup", "headerFooter", "rowBreaks", "colBreaks", "ignoredErrors", "drawing"),
    *("legacyDrawing", "tableParts", "pic", "from", "to", "pos", "ext", "clientData"),
}
_NAMES = {
    "chartsheet": "a chart sheet",
    "graphicFrame": "a chart, diagram or slicer",
    "sp": "a shape or text box",
    "cxnSp": "a line or arrow",
    "grpSp": "a group of shapes",
    "vbaProject": "macros",
    "pivotTable": "a pivot table",
    "pivotCacheDefinition": "a pivot table's data",
    "slicer": "a slicer",
    "slicerCache": "a slicer",
    "slicerList": "a slicer",
    "externalLink": "a link to another workbook",
    "connections": "a data connection",
    "threadedComment": "a threaded comment",
    "legacyDrawingHF": "a picture in the page header or footer",
    "picture": "a background picture",
    "oleObjects": "an embedded object",
    "oleObject": "an embedded object",
    "controls": "a form control",
    "ctrlProp": "a form control",
    "AlternateContent": "a form control, equation or other newer object",
    "protectedRanges": "a range with its own protection",
    "customSheetViews": "a custom view",
    "sparklineGroups": "sparklines",
    "conditionalFormattings": "a conditional format of the newer kind, such as a data bar",
    "sheetMetadata": "a picture in a cell, or a dynamic array formula",
    "origin": "a digital signature",
}


def sheet_parts(archive: ZipFile) -> dict[str, str]:
    """Each sheet's file in the archive, by the sheet's name."""
    main = next(one.target for one in links_of(archive, "") if one.Type.endswith("officeDocument"))
    targets = {one.Id: one.target for one in links_of(archive, main)}
    return {
        sheet.attrib["name"]: targets[next(v for k, v in sheet.items() if k.endswith("}id"))]
        for sheet in fromstring(archive.read(main)).iterfind("{*}sheets/{*}sheet")
    }


def links_of(archive: ZipFile, part: str) -> list[Any]:
    folder, name = posixpath.split(part)
    listing = posixpath.join(folder, "_rels", f"{name}.rels")
    return list(get_dependents(archive, listing)) if listing in archive.NameToInfo else []


def not_kept(archive: ZipFile) -> list[str]:
    sheets, found = sheet_parts(archive), list[str]()
    for part in ("", *(one.target for one in links_of(archive, ""))):
        found += _unknown_links(archive, part)
    for name, part in sheets.items():
        found += (f'{what} on sheet "{name}"' for what in _in_sheet(archive, part))
    return list(dict.fromkeys(found))


def _unknown_links(archive: ZipFile, part: str) -> Iterator[str]:
    for link in links_of(archive, part):
        kind = link.Type.rpartition("/")[2]
        if kind not in _KEPT_LINKS and not link.target.startswith(PASSED_ON):
            yield _NAMES.get(kind, f"the part {link.target}")


def _in_sheet(archive: ZipFile, part: str) -> Iterator[str]:
    yield from _unknown_links(archive, part)
    for element in fromstring(archive.read(part)):
        extensions = element.iterfind("*/*") if localname(element) == "extLst" else [element]
        yield from filter(None, map(_unknown, extensions))
    for link in links_of(archive, part):
        if link.Type.endswith("/drawing"):
            yield from _in_drawing(archive, link.target)
        elif link.Type.endswith("/vmlDrawing"):
            kinds = re.findall(rb'ObjectType="(\w+)"', archive.read(link.target))
            yield from (_NAMES["controls"] for kind in kinds if kind != b"Note")


def _in_drawing(archive: ZipFile, part: str) -> Iterator[str]:
    for anchor in fromstring(archive.read(part)):
        for element in anchor if localname(anchor).endswith("Anchor") else [anchor]:
            if what := _unknown(element):
                given = element.find(".//{*}cNvPr")
                yield what if given is None else f'{what} ("{given.get("name")}")'
    for link in links_of(archive, part):
        suffix = posixpath.splitext(link.target)[1].lower()
        if link.TargetMode == "External" or link.Type.endswith("/hyperlink"):
            yield "a picture with a link"
        elif link.Type.endswith("/image") and suffix not in (".png", ".jpg", ".jpeg", ".gif"):
            yield f"a picture that is {suffix}, not PNG, JPEG or GIF,"


def _unknown(element: Any) -> str:
    tag = localname(element)
    return "" if tag in _KEPT_ELEMENTS else _NAMES.get(tag, f"the feature {tag}")
