"""Opening a workbook so that all of it can be written again."""

import io
import re
import warnings
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import openpyxl
from openpyxl.utils import range_boundaries
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.xml.functions import Element, fromstring, localname

from yamaa_docs.formats.xlsx.template.parts import links_of, not_kept, sheet_parts
from yamaa_docs.roundtrip.returned_file import refuse_if_too_large
from yamaa_docs.support.files import LFS_POINTER, read_bytes
from yamaa_docs.support.problems import InputError

MAX_TEMPLATE_BYTES, MAX_TEMPLATE_CELLS = 16 * 2**20, 200_000
_SAVE_AGAIN = "Save it as an Excel Workbook (.xlsx), with no password to open it."
_WHOLE_LINES = re.compile(r"Print area [^:]*: '?([^:]+?)'?!(\$[A-Z]+:\$[A-Z]+|\$\d+:\$\d+)")
_OTHER_FILES = {
    b"\xd0\xcf\x11\xe0": f"the template is an .xls file, or is encrypted. {_SAVE_AGAIN}",
    LFS_POINTER: "the template is a Git LFS pointer. Run git lfs pull.",
}


@dataclass
class Margins:
    """A sheet's page headers and footers as written, since openpyxl's own mix up their fonts.

    Our logo is in them by a `drawing`, whose `pictures` are by their IDs there.
    """

    options: dict[str, str]
    texts: dict[str, str]
    drawing: bytes = b""
    pictures: dict[str, tuple[bytes, str]] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return any(self.texts.values())

    def to_tree(self) -> Any:
        tree = Element("headerFooter", self.options)
        for tag, text in self.texts.items():
            tree.append(child := Element(tag))
            child.text = text
        return tree


def open_template(path: Path) -> tuple[Any, bytes]:
    content = read_bytes(path, MAX_TEMPLATE_BYTES)
    for start, message in _OTHER_FILES.items():
        if content.startswith(start):
            raise InputError(path, message)
    try:
        with ZipFile(io.BytesIO(content)) as archive:
            refuse_if_too_large(archive, path, MAX_TEMPLATE_CELLS)
            lost = not_kept(archive)
        if not lost:
            book, lost = load_whole(content)
    except InputError:
        raise
    except Exception as error:  # openpyxl raises almost anything on a damaged file.
        raise InputError(path, f"the template is not a readable workbook. {_SAVE_AGAIN}") from error
    if lost:
        remedy = "Remove each from a copy of the template, or put a PNG picture in its place."
        raise InputError(path, f"this cannot be kept: {'; '.join(lost)}. {remedy}")
    book.template = False
    return book, content


def load_whole(content: bytes) -> tuple[Any, list[str]]:
    """The workbook, and what openpyxl says that it left out."""
    with warnings.catch_warnings(record=True, action="always", category=UserWarning) as caught:
        book: Any = openpyxl.load_workbook(io.BytesIO(content), rich_text=True)
    with ZipFile(io.BytesIO(content)) as archive:
        parts = sheet_parts(archive)
        if not parts or list(parts) != book.sheetnames:
            raise ValueError("A sheet is missing.")
        for name, part in parts.items():
            tree = fromstring(archive.read(part))
            book[name].HeaderFooter = _margins(archive, part, tree)
            _restore(book[name], tree)
    said = (str(one.message).rstrip(".") for one in caught or () if one.category is UserWarning)
    made_good = ("Data Validation extension", "Cannot parse header", "Workbook contains no default")
    lost = (words for words in dict.fromkeys(said) if not words.startswith(made_good))
    return book, [words for words in lost if not _restore_print_area(book, words)]


def _restore_print_area(book: Any, warning: str) -> bool:
    """openpyxl has no print area of whole columns or rows, so theirs ends with the last cell."""
    if not (found := _WHOLE_LINES.fullmatch(warning)):
        return False
    sheet = book[found[1].replace("''", "'")]
    bounds = zip(range_boundaries(found[2]), (1, 1, sheet.max_column, sheet.max_row), strict=True)
    left, top, right, bottom = (given or used for given, used in bounds)
    sheet.print_area = CellRange(None, left, top, right, bottom).coord
    return True


def _margins(archive: ZipFile, part: str, tree: Any) -> Margins:
    margins = next(tree.iterfind("{*}headerFooter"), Element("headerFooter"))
    texts = {localname(part): part.text or "" for part in margins}
    found = Margins(dict(margins.attrib), texts)
    named = [name for one in tree.iterfind("{*}legacyDrawingHF") for name in one.attrib.values()]
    for drawing in (link.target for link in links_of(archive, part) if link.Id in named):
        found.drawing = archive.read(drawing)
        for link in links_of(archive, drawing):
            found.pictures[link.Id] = archive.read(link.target), link.target.rpartition(".")[2]
    return found


def _restore(sheet: Any, tree: Any) -> None:
    # It names the settings of the printer of whoever saved the file.
    sheet.page_setup.id = None
    # Excel keeps a list whose values are on another sheet apart, but reads it with the others too.
    for rule in tree.iterfind("{*}extLst//{*}dataValidation"):
        fields: dict[str, Any] = {
            localname(part): "".join(part.itertext()).strip() for part in rule
        }
        fields |= {key: value for key, value in rule.items() if not key.startswith("{")}
        sheet.add_data_validation(DataValidation(**fields))
    for image in sheet._images:
        # openpyxl closes a picture as it writes it, and ours are written many times.
        image.content = image._data()
        if outline := image.anchor.pic.spPr.prstGeom:
            # openpyxl would write this list, empty for a rectangle, in the wrong namespace.
            outline.avLst = None
