"""An author's own pictures, from the file to every output."""

import base64
import re
import zipfile
from io import BytesIO

import pytest
from PIL import Image, PngImagePlugin
from pypdf import PdfReader

from bayesdrill.figures.pictures import pictures_in, with_pictures
from bayesdrill.render.markup import to_html, to_text
from rounds import Round, bayesdrill

QUESTION = """kind = "choice"
title = "Curves"
[[question]]
text = 'What is this? ![a rising curve]({name}) Pick one.'
right = "A sigmoid"
wrong = ["A bell"]
why = '![the curve, named](figures/named.jpg)'
"""


def write_exercise(folder, name="figures/sig.png"):
    (folder / "figures").mkdir()
    Image.new("RGB", (90, 60), "red").save(folder / "figures" / "sig.png")
    Image.new("RGB", (90, 60), "blue").save(folder / "figures" / "named.jpg")
    (folder / "curves.toml").write_text(QUESTION.format(name=name), encoding="utf-8")


def images_in(page):
    return [Image.open(BytesIO(base64.b64decode(it))) for it in re.findall(r"image/\w+;base64,([\w+/=]+)", page)]


def is_red(image):
    red, _, blue = image.convert("RGB").getpixel((image.width // 2, image.height // 2))
    return red > 200 and blue < 50


@pytest.mark.slow
def test_a_picture_reaches_every_output_and_travels_with_the_run(tmp_path):
    write_exercise(tmp_path)
    round_ = Round(tmp_path, ['path = "curves.toml"'], students=["007"])
    round_.generate("--format", "html,pdf,ipynb")
    handout = round_.run / "handouts" / "007"
    for page in (handout / "sheet.html", *handout.glob("*.ipynb")):
        assert list(map(is_red, images_in(page.read_text(encoding="utf-8")))) == [True]  # and not the solution's
    assert [is_red(it.image) for it in PdfReader(handout / "sheet.pdf").pages[0].images] == [True]
    bayesdrill("export", "qti", round_.assignment, "--variants", 1, "-o", tmp_path / "quiz.zip")
    with zipfile.ZipFile(tmp_path / "quiz.zip") as quiz:
        assert any(is_red(Image.open(quiz.open(name))) for name in quiz.namelist() if name.endswith(".png"))

    round_.hand_in("007")
    for original in (round_.assignment, tmp_path / "curves.toml", *(tmp_path / "figures").iterdir()):
        original.unlink()
    round_.grade()
    assert list(map(is_red, images_in(round_.feedback("007")))) == [True, False]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("gone.png", "the picture gone.png is not in"),
        ("../sig.png", "in the exercise's folder"),
        ("https://example.org/sig.png", "in the exercise's folder"),
        ("curves.toml", "save it as PNG or JPEG"),
    ],
)
def test_a_picture_that_cannot_be_shown_stops_verify_and_generate(tmp_path, name, message):
    write_exercise(tmp_path, name)
    assert message in bayesdrill("verify", tmp_path / "curves.toml", code=1)
    with pytest.raises(AssertionError, match=message):
        Round(tmp_path, ['path = "curves.toml"'])


def test_a_large_picture_is_shrunk_and_tells_nothing_but_its_pixels(tmp_path):
    notes = PngImagePlugin.PngInfo()
    notes.add_text("Title", "the answer is B")
    Image.new("RGBA", (2800, 100)).save(tmp_path / "my plot (1).png", pnginfo=notes)
    markdown = with_pictures("Before ![a plot](my plot (1).png) after.", tmp_path)
    (image,) = images_in(to_html(markdown))
    assert (image.size, image.info, image.getpixel((0, 0))) == ((1400, 50), {}, (255, 255, 255))
    assert to_text(markdown) == "Before\n\n[a plot]\n\nafter."


@pytest.mark.parametrize("text", ["`![a](b.png)`", r"\![a](b.png)", "$n![x](y)$", "```\n![a](b.png)\n```"])
def test_code_and_formulas_hold_no_picture(text):
    assert list(pictures_in(text)) == []
