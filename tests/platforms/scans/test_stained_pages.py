"""Thin paper, on which the working on the back can be read."""

from random import Random

import pytest
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont

import scanning


def filled_in(answer, how="cross"):
    pdf, _, fields = scanning.full_page()
    page = scanning.Page(scanning.printed_page(pdf, 1, 150), 150, Random(2))
    for field in fields:
        scanning.fill_in(page, field, answer, how)
    page.width = 1
    return page, fields


def readings(page):
    back = Image.new("L", (595, 842), 255)
    for top in range(104, 700, 27):
        ImageDraw.Draw(back).text((45, top), "P(H|E) = 35/78  " * 4, fill=195, font=ImageFont.load_default(19))
    back = back.transpose(Image.FLIP_LEFT_RIGHT).filter(ImageFilter.GaussianBlur(0.6))
    picture = ImageChops.multiply(page.picture, back.resize(page.printed.size, Image.BILINEAR))
    content = scanning.as_file(scanning.with_grain(picture, page.rng, 2))
    return [part.doubt or part.text for part in scanning.full_page()[1]((content, 0)).page.parts]


def write_a_seven(page, x, y, level):
    page.stroke([(x, y), (x + 6, y), (x + 2, y + 11)], level)


@pytest.mark.parametrize("how", scanning.CLEAR)
def test_the_back_marks_nothing_and_corrects_nothing(how):
    page, _ = filled_in("ABC?", how)
    assert readings(page) == ["ABC?"] * 10


def test_a_correction_that_is_as_pale_as_the_back_is_seen():
    page, fields = filled_in("ABCD")
    for field, level in zip(fields, range(110, 200, 10), strict=False):
        write_a_seven(page, field.frame[0] + 12, field.frame[1] + 6, level)
    assert readings(page) == ["corrected"] * 9 + ["ABCD"]


def test_so_is_an_answer_between_the_fields():
    page, fields = filled_in("ABC?")
    write_a_seven(page, 230, fields[4].frame[1] + 60, 190)
    assert readings(page)[:4] == ["written_elsewhere"] * 4


@pytest.mark.parametrize("how", scanning.CLEAR)
def test_so_is_a_faint_mark_in_a_blank_row(how):
    page, fields = filled_in("ABC?")
    for field, page.level in zip(fields, range(155, 205, 5), strict=True):
        page.mark(field.centres[3][2], how)
    assert set(readings(page)) <= {"unclear_mark", "ABCC"}


def test_a_crossed_out_mark_still_waits():
    page, fields = filled_in("ABC?", "fill")
    page.mark(fields[0].centres[3][0], "crossed out")
    assert readings(page)[:2] == ["unclear_mark", "ABC?"]
