"""The pages of a PDF or a picture file, in grey, at about the resolution that the reader works at."""

import struct
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from io import BytesIO
from itertools import islice
from math import prod
from pathlib import Path
from typing import NamedTuple

import pypdfium2 as pdfium
from PIL import Image, ImageOps

from bayesdrill.basics.language import Phrase
from bayesdrill.intake.tree import RefusedError

Source = Path | bytes  # a file on the disk, or one out of a zip

MOST_PAGES = 5000  # in one file
MOST_PIXELS = 80_000_000  # an A4 page at 600 dpi has 35 million, and a phone's photo up to 64
# What one page of a PDF may draw. A scan has a few layers, and perhaps the words that were recognised in it.
_MOST_OBJECTS = 20_000
_MOST_COATS = 100  # times that they cover the page
_MOST_PIXELS_IN_ALL = 3 * MOST_PIXELS

_TOO_LARGE = Phrase(
    f"is over the limit of {MOST_PIXELS // 10**6} million pixels",
    f"excede o limite de {MOST_PIXELS // 10**6} milhões de pixels",
)
_TOO_LONG = Phrase(f"has over {MOST_PAGES} pages", f"tem mais de {MOST_PAGES} páginas")
_TOO_INTRICATE = Phrase("has far more drawn on it than a scan has", "tem muito mais desenhos que uma digitalização")
_LOCKED = Phrase("needs a password: save it without one", "exige senha: salve-o sem ela")
_DAMAGED = Phrase("is damaged, or is no picture", "está danificado, ou não é uma imagem")
_DAMAGE = (OSError, ValueError, EOFError, SyntaxError, TypeError, LookupError, struct.error)
_FORMATS = ("JPEG", "PNG", "TIFF", "WEBP", "BMP")
_PDF = b"%PDF"
_SAMPLE = 200  # pixels each way, which show whether a page has greys

# The length of a page's longer side, in pixels.
USUAL = 1750  # A4 at 150 dpi
FINE = 3000  # for a second try


class Grey(NamedTuple):
    picture: Image.Image
    is_bilevel: bool  # it was scanned in black and white


class RefusedPictureError(RefusedError):
    def __init__(self, why: Phrase) -> None:
        super().__init__(why.en)
        self.why = why


def count_pages(source: Source) -> int:
    """Raises RefusedPictureError, as all here do."""
    with _refusing():
        if _is_pdf(source):
            with closing(pdfium.PdfDocument(source)) as document:
                pages = len(document)
        else:
            with _opened(source) as picture:
                # The other frames of a phone's JPEG are previews and depth maps.
                pages = getattr(picture, "n_frames", 1) if picture.format == "TIFF" else 1
    if pages > MOST_PAGES:
        raise RefusedPictureError(_TOO_LONG)
    return pages


def picture_of(source: Source, index: int, length: int) -> Grey:
    with _refusing():
        if _is_pdf(source):
            # Opened anew for each page, since a document keeps all that it has loaded.
            with closing(pdfium.PdfDocument(source)) as document:
                return _of_pdf_page(document[index], length)
        with _opened(source) as picture:
            picture.seek(index)
            return _reduced(picture, length)


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # Pillow's, on odd tags and on sizes that are refused here
            yield
    except Image.DecompressionBombError as error:
        raise RefusedPictureError(_TOO_LARGE) from error
    except pdfium.PdfiumError as error:
        raise RefusedPictureError(_LOCKED if error.err_code == pdfium.raw.FPDF_ERR_PASSWORD else _DAMAGED) from error
    except _DAMAGE as error:
        raise RefusedPictureError(_DAMAGED) from error


def _is_pdf(source: Source) -> bool:
    if isinstance(source, bytes):
        return source.startswith(_PDF)
    with source.open("rb") as file:
        return file.read(len(_PDF)) == _PDF


def _opened(source: Source) -> Image.Image:
    return Image.open(BytesIO(source) if isinstance(source, bytes) else source, formats=_FORMATS)


def _reduced(picture: Image.Image, length: int) -> Grey:
    if picture.width * picture.height > MOST_PIXELS:
        raise RefusedPictureError(_TOO_LARGE)
    # A JPEG decodes faster in grey. It keeps its size, since a smaller one would have greys that the scan has not.
    picture.draft("L", None)
    ImageOps.exif_transpose(picture, in_place=True)
    if picture.mode.startswith("I;16"):
        picture = picture.point(lambda level: level / 256)
    elif picture.has_transparency_data:
        picture = _on_white(picture)
    grey = picture if picture.mode == "L" else picture.convert("L")
    reduced = grey.reduce(max(1, int(max(picture.size) / (0.9 * length))))
    return Grey(picture=reduced, is_bilevel=_has_no_greys(grey))


def _has_no_greys(picture: Image.Image) -> bool:
    """In a grey scan, the edges of the print have about as many grey pixels as the print has black ones."""
    counts = picture.resize((_SAMPLE, _SAMPLE), Image.Resampling.NEAREST).histogram()
    return sum(counts[64:192]) < sum(counts[:64]) / 20


def _on_white(picture: Image.Image) -> Image.Image:
    if not picture.mode.endswith("A"):
        picture = picture.convert("RGBA")
    paper = Image.new("L", picture.size, "white")
    paper.paste(picture.convert("L"), mask=picture.getchannel("A"))
    return paper


def _within_limits(page: pdfium.PdfPage) -> list[pdfium.PdfObject]:
    """What is drawn on a page, unless drawing it would take too long."""
    objects = list(islice(page.get_objects(), _MOST_OBJECTS + 1))
    pixels = [prod(it.get_px_size()) for it in objects if isinstance(it, pdfium.PdfImage)]
    if max(pixels, default=0) > MOST_PIXELS or sum(pixels) > _MOST_PIXELS_IN_ALL:
        raise RefusedPictureError(_TOO_LARGE)
    width, height = page.get_size()
    bounds = (it.get_bounds() for it in objects if not it.level)  # those in a group have its units
    covered = sum(min(right - left, width) * min(top - bottom, height) for left, bottom, right, top in bounds)
    if len(objects) > _MOST_OBJECTS or covered > _MOST_COATS * width * height:
        raise RefusedPictureError(_TOO_INTRICATE)
    return objects


def _of_pdf_page(page: pdfium.PdfPage, length: int) -> Grey:
    objects = _within_limits(page)
    images = [it for it in objects if isinstance(it, pdfium.PdfImage)]
    if length == USUAL and len(objects) == len(images) == 1 and _is_a_plain_jpeg(images[0], page):
        with _opened(bytes(images[0].get_data(decode_simple=True))) as picture:
            return _reduced(picture, length)
    rendered: Image.Image = page.render(scale=length / max(page.get_size()), grayscale=True).to_pil()
    is_bilevel = any(image.get_metadata().bits_per_pixel == 1 for image in images)
    return Grey(picture=rendered.convert("L"), is_bilevel=is_bilevel)


def _is_a_plain_jpeg(image: pdfium.PdfImage, page: pdfium.PdfPage) -> bool:
    """What most scanners write. Decoding it is several times faster than drawing the page."""
    is_drawn_over = pdfium.raw.FPDFPage_GetAnnotCount(page) > 0
    return not is_drawn_over and image.get_filters(skip_simple=True) == ["DCTDecode"]
