"""An author's own pictures. `![a sigmoid](sig.png)` becomes a figure that holds the file, so every output has it."""

import base64
import re
from collections.abc import Iterator
from functools import lru_cache
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.files import MEGABYTE, read_bytes
from bayesdrill.figures import svg
from bayesdrill.figures.embeds import Figure

_LARGEST_FILE = 20 * MEGABYTE
_MOST_SHOWN = (560, 440)  # width and height on a page, in its pixels
_MOST_KEPT = (1400, 1100)  # enough for print; every student's sheet holds a copy
_PICTURE = re.compile(
    r"""(?s:```.*?```) | `[^`\n]+` | \\. | \$\$[^$]+\$\$ | \$[^\s$][^$\n]*(?<!\s)\$  # code and formulas hold none
    | !\[(?P<alt>(?:[^\[\]]|\[[^\[\]]*\])*)\]\(\s*<?(?P<name>(?:[^()<>"\n]|\([^()\n]*\))+?)>?(?:\s+"[^"\n]*")?\s*\)""",
    re.VERBOSE,
)


class Picture(NamedTuple):
    """A picture as a text names it."""

    name: str
    alt: str

    def file(self, folder: Path) -> Path:
        """Where it is. A run keeps copies by their places within the folder, so it may not lie outside."""
        place = PurePosixPath(unquote(self.name).replace("\\", "/"))
        if place.is_absolute() or ".." in place.parts or ":" in self.name:
            raise UserError(f"save the picture {self.name} in the exercise's folder, and name it from there")
        if not (folder / place).is_file():
            raise UserError(f"the picture {self.name} is not in {folder}")
        return folder / place

    def figure(self, folder: Path) -> Figure:
        file = self.file(folder)
        if not self.alt.strip():
            raise UserError(f"describe {self.name} for those who cannot see it, as in ![a sigmoid]({self.name})")
        width, height, element = _image_element(file, file.stat().st_mtime_ns)
        return svg.picture(width, height, [element], self.alt)


def pictures_in(markdown: str) -> Iterator[Picture]:
    if "![" in markdown:
        yield from (Picture(name=it["name"], alt=it["alt"]) for it in _PICTURE.finditer(markdown) if it["name"])


def with_pictures(markdown: str, folder: Path) -> str:
    """The text with a figure for each picture.

    One that cannot be shown is left as it was written, so that an issued run still opens. `verify` and `generate` tell.
    """

    def embedded(match: re.Match[str]) -> str:
        if not match["name"]:
            return match[0]
        try:
            return str(Picture(name=match["name"], alt=match["alt"]).figure(folder))
        except UserError:
            return match[0]

    return _PICTURE.sub(embedded, markdown) if "![" in markdown else markdown


@lru_cache(maxsize=64)
def _image_element(file: Path, modified: int) -> tuple[int, int, str]:
    """Its size on a page, and its SVG element. The pixels are saved anew, without whatever else the file tells."""
    from PIL import Image, ImageOps

    try:
        with Image.open(BytesIO(read_bytes(file, _LARGEST_FILE)), formats=("PNG", "JPEG", "GIF", "WEBP")) as opened:
            kind = "jpeg" if opened.format in ("JPEG", "MPO") else "png"
            upright = ImageOps.exif_transpose(opened).convert("RGBA")
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        raise UserError(f"the picture {file.name} cannot be read: save it as PNG or JPEG") from error
    upright.thumbnail(_MOST_KEPT)
    on_white = Image.new("RGB", upright.size, "white")
    on_white.paste(upright, mask=upright)
    content = BytesIO()
    on_white.save(content, kind, quality=88)

    scale = min(1, _MOST_SHOWN[0] / on_white.width, _MOST_SHOWN[1] / on_white.height)
    width, height = (max(1, round(side * scale)) for side in on_white.size)
    address = f"data:image/{kind};base64,{base64.b64encode(content.getvalue()).decode()}"
    return width, height, f'<image width="{width}" height="{height}" href="{address}"/>'
