"""A student's PDF as pictures. It is drawn in a process of its own, so a broken one cannot stop the desk."""

import subprocess
import sys
from contextlib import suppress
from io import BytesIO

import msgspec

MOST_PAGES = 30
_LONGER_SIDE = 1800  # pixels
_PATIENCE_SECONDS = 30
_MOST_MEMORY = 600 << 20  # bytes. A PDF of one megabyte can ask for gigabytes


class Drawn(msgspec.Struct, frozen=True, kw_only=True):
    pictures: list[bytes]  # JPEG, of the first pages
    pages: int


def draw_pdf(content: bytes) -> Drawn | None:
    """None when it cannot be drawn."""
    command = [sys.executable, "-P", "-m", __name__]
    try:
        done = subprocess.run(command, input=content, capture_output=True, timeout=_PATIENCE_SECONDS, check=True)
    except subprocess.SubprocessError:
        return None
    return msgspec.msgpack.decode(done.stdout, type=Drawn)


def _draw(content: bytes) -> Drawn:
    import pypdfium2

    document = pypdfium2.PdfDocument(content)
    document.init_forms()  # or what was typed into a form's fields would not show
    pictures = []
    for number in range(min(len(document), MOST_PAGES)):
        page, picture = document[number], BytesIO()
        page.render(scale=_LONGER_SIDE / max(page.get_size())).to_pil().convert("RGB").save(picture, "JPEG", quality=85)
        pictures.append(picture.getvalue())
    return Drawn(pictures=pictures, pages=len(document))


if __name__ == "__main__":
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # a lower limit is in force
            resource.setrlimit(resource.RLIMIT_DATA, (_MOST_MEMORY, _MOST_MEMORY))
    sys.stdout.buffer.write(msgspec.msgpack.encode(_draw(sys.stdin.buffer.read())))
