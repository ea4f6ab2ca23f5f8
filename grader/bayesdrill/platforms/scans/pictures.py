"""The pages of a PDF or a picture file, in grey, at about the resolution that the reader works at."""

import struct
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from io import BytesIO
from pathlib import Path

import pypdfium2 as pdfium
from PIL import Image, ImageOps

from bayesdrill.basics.language import Phrase
from bayesdrill.intake.tree import RefusedError

Source = Path | bytes  # a file on the disk, or one out of a zip

MOST_PAGES = 5000  # in one file
MOST_PIXELS = 80_000_000  # an A4 page at 600 dpi has 35 million, and a phone's photo up to 64
_TOO_LARGE = Phrase(
    f"is over the limit of {MOST_PIXELS // 10**6} million pixels",
    f"excede o limite de {MOST_PIXELS // 10**6} milhões de pixels",
)
_TOO_LONG = Phrase(f"has over {MOST_PAGES} pages", f"tem mais de {MOST_PAGES} páginas")
_DAMAGED = Phrase("is damaged, or is no picture", "está danificado, ou não é uma imagem")
_DAMAGE = (OSError, ValueError, EOFError, SyntaxError, TypeError, LookupError, struct.error, pdfium.PdfiumError)
_FORMATS = ("JPEG", "PNG", "TIFF", "WEBP", "BMP")
_PDF = b"%PDF"

# The length of a page's longer side, in pixels.
USUAL = 1750  # A4 at 150 dpi
FINE = 3000  # for a second try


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


def picture_of(source: Source, index: int, length: int) -> Image.Image:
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
    except _DAMAGE as error:
        raise RefusedPictureError(_DAMAGED) from error


def _is_pdf(source: Source) -> bool:
    if isinstance(source, bytes):
        return source.startswith(_PDF)
    with source.open("rb") as file:
        return file.read(len(_PDF)) == _PDF


def _opened(source: Source) -> Image.Image:
    return Image.open(BytesIO(source) if isinstance(source, bytes) else source, formats=_FORMATS)


def _reduced(picture: Image.Image, length: int) -> Image.Image:
    if picture.width * picture.height > MOST_PIXELS:
        raise RefusedPictureError(_TOO_LARGE)
    share = 0.9 * length / max(picture.size)
    picture.draft("L", (int(picture.width * share) or 1, int(picture.height * share) or 1))  # a JPEG decodes faster so
    ImageOps.exif_transpose(picture, in_place=True)
    if picture.mode.startswith("I;16"):
        picture = picture.point(lambda level: level / 256)
    elif picture.has_transparency_data:
        picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
    return picture.convert("L").reduce(max(1, int(max(picture.size) / (0.9 * length))))


def _of_pdf_page(page: pdfium.PdfPage, length: int) -> Image.Image:
    objects = list(page.get_objects())
    images = [it for it in objects if isinstance(it, pdfium.PdfImage)]
    if any(width * height > MOST_PIXELS for width, height in (image.get_px_size() for image in images)):
        raise RefusedPictureError(_TOO_LARGE)
    if length == USUAL and len(objects) == len(images) == 1 and _is_a_plain_jpeg(images[0], page):
        with _opened(bytes(images[0].get_data(decode_simple=True))) as picture:
            return _reduced(picture, length)
    rendered: Image.Image = page.render(scale=length / max(page.get_size()), grayscale=True).to_pil()
    return rendered.convert("L")


def _is_a_plain_jpeg(image: pdfium.PdfImage, page: pdfium.PdfPage) -> bool:
    """What most scanners write. Decoding it is several times faster than drawing the page."""
    is_drawn_over = pdfium.raw.FPDFPage_GetAnnotCount(page) > 0
    return not is_drawn_over and image.get_filters(skip_simple=True) == ["DCTDecode"]
