"""An institution's logo, in the one form that Typst source can carry."""

from base64 import b64encode
from io import BytesIO
from pathlib import Path

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.files import MEGABYTE, read_bytes, read_text

_LARGEST_FILE = 10 * MEGABYTE
_LARGEST_SIZE = (480, 160)  # pixels; every paper carries a copy


def logo_as_svg(path: Path) -> str:
    from PIL import Image, ImageOps

    if path.suffix.lower() == ".svg":
        return read_text(path)
    try:
        with Image.open(BytesIO(read_bytes(path, _LARGEST_FILE))) as opened:
            picture = ImageOps.exif_transpose(opened).convert("RGBA")
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        raise UserError("this is no picture that can be read. Give the logo as PNG, JPEG or SVG.", path) from error
    picture.thumbnail(_LARGEST_SIZE)
    png = BytesIO()
    picture.save(png, "PNG")
    size = f"width='{picture.width}' height='{picture.height}'"
    image = f"<image {size} href='data:image/png;base64,{b64encode(png.getvalue()).decode()}'/>"
    return f"<svg xmlns='http://www.w3.org/2000/svg' {size}>{image}</svg>"
