"""Writing a workbook through openpyxl, with the same bytes each time."""

import io
import posixpath
from collections.abc import Container
from datetime import datetime
from typing import Any
from xml.sax.saxutils import quoteattr
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from openpyxl.drawing.spreadsheet_drawing import SpreadsheetDrawing
from openpyxl.packaging.relationship import Relationship, RelationshipList
from openpyxl.worksheet._writer import WorksheetWriter
from openpyxl.worksheet.dimensions import RowDimension
from openpyxl.worksheet.related import Related
from openpyxl.writer.excel import ExcelWriter
from openpyxl.xml.functions import Element, fromstring, tostring

from yamaa_docs.formats.xlsx.template.parts import PASSED_ON, links_of

_MARGINS = "margins"
_TYPES, _MAIN = "[Content_Types].xml", "xl/workbook.xml"
_LISTINGS = {"": "_rels/.rels", _MAIN: "xl/_rels/workbook.xml.rels"}


class _GrowingRow(RowDimension):
    """Its height is written as if fitted, so that the row grows with a comment."""

    @property
    def customHeight(self) -> bool:
        return False


def let_grow(sheet: Any, rows: Container[int]) -> None:
    for number, row in sheet.row_dimensions.items():
        if number in rows:
            row.__class__ = _GrowingRow


class _SheetWriter(WorksheetWriter):
    def write_drawings(self) -> None:
        """Numbers written as text get no warning. The format has this just before the drawings."""
        ignored = Element("ignoredErrors")
        ignored.append(Element("ignoredError", sqref="A1:XFD1048576", numberStoredAsText="1"))
        self.xf.send(ignored)
        super().write_drawings()

    def write_legacy(self) -> None:
        super().write_legacy()
        if getattr(self.ws.HeaderFooter, "drawing", None):
            self.xf.send(Related(id=_MARGINS).to_tree("legacyDrawingHF"))


class _Writer(ExcelWriter):
    """Sheets need no temporary file, and a picture is stored once however often it shows."""

    def __init__(self, book: Any, archive: ZipFile) -> None:
        super().__init__(book, archive)
        self.archive, self.pictures = archive, dict[bytes, str]()

    def write_worksheet(self, ws: Any) -> None:
        for image in ws._images:
            image._path = self._picture(image.content, image.format)
        ws._drawing = SpreadsheetDrawing()
        ws._drawing.images = ws._images
        writer = _SheetWriter(ws, io.BytesIO())
        writer.write()
        ws._rels = writer._rels  # type: ignore[attr-defined]
        self.archive.writestr(ws.path[1:], writer.read())
        self.manifest.append(ws)
        if getattr(ws.HeaderFooter, "drawing", None):
            self._write_margin_pictures(ws)

    def _picture(self, content: bytes, suffix: str) -> str:
        path = f"/xl/media/image{len(self.pictures) + 1}.{suffix}"
        return self.pictures.setdefault(content, path)

    def _write_margin_pictures(self, sheet: Any) -> None:
        name, links = f"margins{sheet._id}.vml", RelationshipList()
        for key, picture in sheet.HeaderFooter.pictures.items():
            links.append(Relationship(Id=key, type="image", Target=self._picture(*picture)))
        self.archive.writestr(f"xl/drawings/{name}", sheet.HeaderFooter.drawing)
        self.archive.writestr(f"xl/drawings/_rels/{name}.rels", tostring(links.to_tree()))
        target = f"/xl/drawings/{name}"
        sheet._rels.append(Relationship(Id=_MARGINS, type="vmlDrawing", Target=target))

    def _write_images(self) -> None:
        for content, path in self.pictures.items():
            self.archive.writestr(path[1:], content)


def saved(book: Any, template: bytes) -> bytes:
    book.properties.created = book.properties.modified = datetime(2000, 1, 1)
    draft, content = io.BytesIO(), io.BytesIO()
    with ZipFile(draft, "w") as archive:
        _Writer(book, archive).write_data()
    with ZipFile(draft) as archive, ZipFile(io.BytesIO(template)) as theirs:
        parts = {name: archive.read(name) for name in archive.namelist()}
        _pass_on(theirs, parts)
    with ZipFile(content, "w") as archive:
        for name, part in sorted(parts.items()):
            entry = ZipInfo(name)
            entry.create_system = 0
            archive.writestr(entry, part, ZIP_DEFLATED)
    return content.getvalue()


def _pass_on(theirs: ZipFile, parts: dict[str, bytes]) -> None:
    """A sensitivity label, and what a document library has noted in the file."""

    def add(listing: str, tag: str, **fields: str) -> None:
        start, _, end = parts[listing].rpartition(b"</")
        given = " ".join(f"{name}={quoteattr(value)}" for name, value in fields.items())
        parts[listing] = start + f"<{tag} {given}/></".encode() + end

    parts |= {name: theirs.read(name) for name in theirs.namelist() if name.startswith(PASSED_ON)}
    for kind in fromstring(theirs.read(_TYPES)):
        if kind.get("PartName", "")[1:].startswith(PASSED_ON):
            add(_TYPES, "Override", **kind.attrib)
    for part, listing in _LISTINGS.items():
        for number, link in enumerate(links_of(theirs, part)):
            if link.target.startswith(PASSED_ON):
                target = posixpath.join("../" * part.count("/"), link.target)
                add(listing, "Relationship", Id=f"kept{number}", Type=link.Type, Target=target)
