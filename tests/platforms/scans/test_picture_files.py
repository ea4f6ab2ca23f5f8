"""Any kind of picture is read, and a broken or oversized file is refused."""

from random import Random

import pytest
from PIL import Image
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject

import scanning
from bayesdrill.platforms.scans.pictures import MOST_PIXELS
from scanning import clean_page


@pytest.mark.parametrize("mode", ["I;16", "RGBA", "P"])
def test_any_kind_of_picture_reads_alike(mode, tmp_path):
    page, fields = clean_page()
    scanning.fill_in(page, fields[0], "ABCD")
    picture = page.picture
    if mode == "I;16":
        picture = picture.convert("I").point(lambda level: level * 257).convert(mode)
    elif mode == "RGBA":  # black ink on nothing
        picture = Image.merge("LA", [Image.new("L", picture.size), picture.point(lambda level: 255 - level)])
    else:
        picture = picture.convert(mode)
    picture.save(tmp_path / "page.png", compress_level=1)
    assert scanning.full_page()[1]((tmp_path / "page.png", 0)).page.parts[0].text == "ABCD"


def test_a_pdf_that_is_locked_or_would_take_minutes_to_draw_says_so(tmp_path):
    _, reader, _ = scanning.full_page()
    writer = PdfWriter()
    drawing = DecodedStreamObject()
    drawing.set_data(b"0 0 m 595 842 l 0 842 l 595 0 l f\n" * 500)
    writer.add_blank_page(595, 842).replace_contents(drawing)
    writer.write(tmp_path / "drawn.pdf")
    assert "far more drawn" in reader((tmp_path / "drawn.pdf", 0)).page.note
    writer.encrypt("secret", algorithm="RC4-128")
    writer.write(tmp_path / "locked.pdf")
    assert "needs a password" in reader((tmp_path / "locked.pdf", 0)).page.note


@pytest.mark.parametrize("suffix", ["png", "jpg", "tif", "pdf"])
def test_a_file_that_is_cut_short_or_garbled_is_refused_or_read(suffix, tmp_path):
    path, rng = tmp_path / f"page.{suffix}", Random(1)
    scanning.printed_page(scanning.full_page()[0], 1, 30).save(path)
    whole = path.read_bytes()
    for _ in range(12):
        content = bytearray(whole[: rng.choice((len(whole), rng.randrange(1, len(whole))))])
        content[rng.randrange(min(len(content), 200))] = rng.randrange(256)
        page = scanning.full_page()[1]((bytes(content), 0)).page
        assert (page.note or page.parts) and not any(part.text for part in page.parts)


def test_a_picture_over_the_limit_is_refused_from_its_header(tmp_path):
    header = bytearray(scanning.as_file(Image.new("L", (300, 300))))
    size = header.index(b"\xff\xc0") + 5
    header[size : size + 4] = (60_000).to_bytes(2) * 2
    assert str(MOST_PIXELS // 10**6) in scanning.full_page()[1]((bytes(header), 0)).page.note
