"""The logo that a study's settings name."""

import functools
import io
import warnings
from pathlib import Path
from typing import NamedTuple

from yamaa_docs.support.files import LFS_POINTER, read_bytes
from yamaa_docs.support.problems import InputError

# In the picture itself, so that a returned workbook's logo is not taken for a reviewer's picture.
LOGO_MARK = "yamaa-docs logo"
# Excel resamples a picture of more than 220 dots to the inch, which would lose the mark.
COVER_DPI, MARGIN_DPI = 200, 450
MOST_PIXELS = (500, 120)


class Logo(NamedTuple):
    """As PNG files whose resolution gives their size on a cover and in a page's header."""

    large: bytes
    small: bytes


def read_logo(path: Path) -> Logo:
    if not path.is_file():
        raise InputError(path, "there is no such file.")
    return _logo(read_bytes(path), path)


@functools.lru_cache(maxsize=8)
def _logo(content: bytes, path: Path) -> Logo:
    from PIL import Image, ImageOps, PngImagePlugin

    if content.startswith(LFS_POINTER):
        raise InputError(path, "the file is kept in Git LFS and was not fetched. Run git lfs pull.")
    too_large = (Image.DecompressionBombError, Image.DecompressionBombWarning)
    try:
        with warnings.catch_warnings(action="error", category=Image.DecompressionBombWarning):
            picture = Image.open(io.BytesIO(content), formats=("PNG", "JPEG", "GIF", "BMP"))
            fitted = ImageOps.contain(ImageOps.exif_transpose(picture).convert("RGBA"), MOST_PIXELS)
    except too_large as error:
        raise InputError(path, "the picture has too many pixels. Save a smaller one.") from error
    except (OSError, ValueError, SyntaxError) as error:
        message = "the file is not a readable PNG, JPEG, GIF or BMP picture. Save it as PNG."
        raise InputError(path, message) from error
    about = PngImagePlugin.PngInfo()
    about.add_text("Title", LOGO_MARK)

    def saved(dpi: int) -> bytes:
        fitted.save(file := io.BytesIO(), "PNG", dpi=(dpi, dpi), pnginfo=about, icc_profile=None)
        return file.getvalue()

    return Logo(saved(COVER_DPI), saved(MARGIN_DPI))
