"""The piece of a scanned page that a person is shown."""

from io import BytesIO

from bayesdrill.intake.hand_ins import Box


def cropped(picture: bytes, box: Box) -> bytes:
    """A PNG, out of a picture that the run has kept."""
    from PIL import Image

    content = BytesIO()
    with Image.open(BytesIO(picture)) as page:
        page.crop(box).save(content, "PNG", compress_level=1)
    return content.getvalue()
