"""Simulated students who fill in answer sheets, and simulated scanners and phones. All damage is seeded."""

import io
import math
from functools import cache
from random import Random

import numpy as np
import pypdfium2 as pdfium
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont

from bayesdrill.answers.bubbles import Bubbles
from bayesdrill.course.assignment import Assignment
from bayesdrill.platforms.scans.forms import Form, PageCode
from bayesdrill.platforms.scans.pages import PageReader
from bayesdrill.render.printing.answer_sheet import answer_sheet_document
from bayesdrill.render.printing.layout import SIZES, Request, lay_out
from bayesdrill.render.printing.pdf import Printing
from bayesdrill.render.printing.typesetting import typeset

CLEAR = ("fill", "cross", "tick", "scribble")
UNCLEAR = ("faint", "erased", "crossed out", "dot", "circled")


class Page:
    """A printed page that is being written on. Places are in points."""

    def __init__(self, printed, dpi, rng):
        self.printed, self.scale, self.rng = printed, dpi / 72, rng
        self.ink = Image.new("L", printed.size, 255)
        self.draw = ImageDraw.Draw(self.ink)
        self.take("pen")

    def take(self, tool):
        self.level = self.rng.randint(15, 70) if tool == "pen" else self.rng.randint(70, 115)
        self.width = self.rng.uniform(1.0, 1.6) if tool == "pen" else self.rng.uniform(1.2, 1.9)

    def stroke(self, points, level=None):
        points = [(x * self.scale, y * self.scale) for x, y in points]
        self.draw.line(points, fill=level or self.level, width=round(self.width * self.scale), joint="curve")

    def disc(self, x, y, radius, level):
        self.draw.ellipse([it * self.scale for it in (x - radius, y - radius, x + radius, y + radius)], fill=level)

    def mark(self, centre, how="fill"):
        rng = self.rng
        x, y = (it + rng.uniform(-0.8, 0.8) for it in centre)
        size = rng.uniform(4.2, 6.2)
        if how in ("fill", "crossed out"):
            self.disc(x, y, rng.uniform(4.8, 6.6), self.level)
        if how in ("cross", "crossed out"):
            size = size if how == "cross" else rng.uniform(8, 10)
            self.stroke([(x - size, y - size), (x + size, y + size * rng.uniform(0.8, 1.1))])
            self.stroke([(x - size, y + size), (x + size, y - size * rng.uniform(0.8, 1.1))])
        elif how == "tick":
            self.stroke([(x - 4, y - 1), (x - 1, y + 3), (x + size, y - size * 1.2)])
        elif how == "scribble":
            self.stroke([(x + (-1) ** step * rng.uniform(3, 5.5), y - 4.5 + step * 1.3) for step in range(8)])
        elif how == "faint":
            self.disc(x, y, 5.5, rng.randint(175, 205))
        elif how == "erased":
            self.disc(x, y, rng.uniform(5, 8), rng.randint(185, 210))
        elif how == "dot":
            self.disc(x, y, 1.1, self.level)
        elif how == "circled":
            self.stroke([(x + 9 * math.cos(step / 3), y + 9 * math.sin(step / 3)) for step in range(20)])

    def write(self, frame, text):
        font = ImageFont.load_default(round(13 * self.scale))
        place = (frame[0] + self.rng.uniform(5, 12)) * self.scale, (frame[1] + self.rng.uniform(3, 6)) * self.scale
        self.draw.multiline_text(place, text, fill=self.level, font=font)

    @property
    def picture(self):
        return ImageChops.darker(self.printed, self.ink)


def printed_page(pdf, number, dpi):
    """`number` counts from 1."""
    return pdfium.PdfDocument(pdf)[number - 1].render(scale=dpi / 72, grayscale=True).to_pil().convert("L")


def seen_at(picture, corners, size, background):
    """The picture with its four corners, clockwise from the top left, moved to these places."""
    width, height = picture.size
    own = [(0, 0), (width, 0), (width, height), (0, height)]
    rows = []
    for (x, y), (u, v) in zip(corners, own, strict=True):
        rows += [(x, y, 1, 0, 0, 0, -u * x, -u * y), (0, 0, 0, x, y, 1, -v * x, -v * y)]
    coefficients = tuple(np.linalg.solve(np.array(rows, float), np.ravel(own)))
    return picture.transform(size, Image.PERSPECTIVE, coefficients, Image.BILINEAR, fillcolor=background)


def with_grain(picture, rng, grain, light=1.0):
    noise = np.random.default_rng(rng.getrandbits(32)).standard_normal(picture.size[::-1], np.float32)
    return Image.fromarray(np.clip(np.asarray(picture) * light + noise * grain, 0, 255).astype(np.uint8))


def scanned(picture, rng, *, bitonal=False):
    """Shrunk by the printer, tilted, shifted, perhaps upside down, blurred and grainy."""
    width, height = picture.size
    angle = math.radians(rng.uniform(-3, 3) + rng.choice((0, 180)))
    turn = rng.uniform(0.9, 1) * complex(math.cos(angle), math.sin(angle))
    middle = complex(width * rng.uniform(0.48, 0.52), height * rng.uniform(0.485, 0.515))
    places = [middle + turn * complex(x * width, y * height) / 2 for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    picture = seen_at(picture, [(it.real, it.imag) for it in places], picture.size, 255)
    picture = picture.filter(ImageFilter.GaussianBlur(rng.uniform(0.2, 0.6) * width / 1240))
    picture = with_grain(picture, rng, rng.uniform(1, 6), rng.uniform(0.9, 1))
    if bitonal:
        threshold = rng.randint(150, 175)
        return picture.point(lambda level: 255 * (level > threshold)).convert("1")
    return picture


def photographed(picture, rng):
    """On a dark desk, at a slant, with a shadow across it."""
    width, height = size = tuple(round(1.2 * side) for side in picture.size)
    corners = [(0.08, 0.08), (0.92, 0.08), (0.92, 0.92), (0.08, 0.92)]
    corners = [((x + rng.uniform(-0.06, 0.06)) * width, (y + rng.uniform(-0.05, 0.05)) * height) for x, y in corners]
    picture = seen_at(picture, corners, size, rng.randint(30, 120))
    picture = picture.filter(ImageFilter.GaussianBlur(rng.uniform(0.4, 0.9) * width / 1490))
    down, across = np.ogrid[0 : 1 : height * 1j, 0 : 1 : width * 1j]
    edge = (across - rng.random() + rng.uniform(-1, 1) * (down - 0.5)).astype(np.float32)
    shadow = 1 - rng.uniform(0.2, 0.5) * (1 + np.tanh(edge / rng.uniform(0.01, 0.1))) / 2
    picture = with_grain(picture, rng, rng.uniform(2, 4), shadow * rng.uniform(0.75, 0.95))
    return picture.rotate(rng.choice((0, 90, 180, 270)), expand=True)


def as_file(picture, quality=70):
    content = io.BytesIO()
    picture.save(content, "PNG" if picture.mode == "1" else "JPEG", quality=quality)
    return content.getvalue()


def save_pdf(pictures, path):
    """As a scanner writes it: one JPEG on each page."""
    document = pdfium.PdfDocument.new()
    for picture in pictures:
        image = pdfium.PdfImage.new(document)
        image.load_jpeg(io.BytesIO(as_file(picture.convert("L"))), inline=True)
        width, height = (side * 842 / max(picture.size) for side in picture.size)
        image.set_matrix(pdfium.PdfMatrix().scale(width, height))
        page = document.new_page(width, height)
        page.insert_obj(image)
        page.gen_content()
    document.save(path)
    return path


def answer_pages(pdf):
    """The numbers of the answer sheets' pages, in the order in which they were printed."""
    texts = (page.get_textpage().get_text_range() for page in pdfium.PdfDocument(pdf))
    return [number for number, text in enumerate(texts, 1) if "To undo" in text or "Para desfazer" in text]


def fill_in(page, field, answer, how="fill"):
    """Give an answer, as it would be typed, in a field of a form."""
    if not field.bubbles:
        page.write(field.frame, answer)
        return
    options, joiner = field.bubbles.options, field.bubbles.joiner
    if field.bubbles.none:
        rows = [[answer] if answer == field.bubbles.none else answer.strip("{}").split(joiner)]
    elif len(field.centres) > 1:
        rows = [[it] for it in (answer.split(joiner) if joiner else answer)]
    else:
        rows = [[answer]]
    for centres, chosen in zip(field.centres, rows, strict=True):
        for option in set(chosen) & set(options):
            page.mark(centres[options.index(option)], how)


@cache
def full_page():
    """A page of 200 bubbles, as a PDF, with its reader and its fields."""
    bubbles = Bubbles(options=tuple("ABCDE"), rows=("I", "II", "III", "IV"), unmarked="?")
    return _page_of([Request(label=f"{number}a", bubbles=bubbles) for number in range(1, 11)])


@cache
def mixed_page():
    """The same, with quads, choices, and boxes of every size."""
    quad = Bubbles(options=tuple("TF"), rows=("I", "II", "III", "IV"), unmarked="?")
    choice = Bubbles(options=("repaid", "default"))
    requests = [Request(label=f"1{letter}", caption="probability", is_wide=letter == "e") for letter in "abcdefg"]
    requests += [Request(label=f"2{letter}", bubbles=choice) for letter in "abcd"]
    requests += [Request(label=f"3{letter}", bubbles=quad) for letter in "ab"]
    return _page_of([*requests, Request(label="4a", is_wide=True, height=150)])


def _page_of(requests):
    form = Form(sheet="1", student="1", size=SIZES["a4"], pages=lay_out(requests, SIZES["a4"]))
    code = PageCode(run="0123abcd", form="FULLPAGE", page=0)
    document = answer_sheet_document(
        Assignment(title="Exam", language="en", slots=()), form, code, requests, Printing(), "1"
    )
    return typeset(document), PageReader(run=code.run, forms={code.form: form}), form.pages[0].fields


def clean_page(seed=0, dpi=150):
    pdf, _, fields = full_page()
    return Page(printed_page(pdf, 1, dpi), dpi, Random(seed)), fields


def read(picture):
    _, reader, _ = full_page()
    return reader((as_file(picture), 0)).page
