"""A line that the scanner draws is no mark, and hides none."""

from random import Random
from types import SimpleNamespace

import pytest
from PIL import Image, ImageChops, ImageDraw

import scanning
from scanning import clean_page, read


def with_line(page, ends, level, width=1.2):
    picture = page.picture
    line = [it * page.scale for it in ends]
    ImageDraw.Draw(picture).line(line, fill=level, width=round(width * page.scale))
    return picture


@pytest.mark.parametrize("level", [30, 170, 255])
@pytest.mark.parametrize("is_upright", [True, False])
def test_a_line_across_the_page_is_no_mark_and_hides_none(level, is_upright):
    page, fields = clean_page(level)
    meant = ["ABC?", "BBBB"] * 5
    for place, (field, answer) in enumerate(zip(fields, meant, strict=True)):
        scanning.fill_in(page, field, answer, scanning.CLEAR[place % 4])
    x, y = fields[2].centres[0][1]
    picture = with_line(page, (x - 5, 0, x + 9, 842) if is_upright else (0, y - 3, 595, y + 8), level)
    assert [part.text for part in read(scanning.scanned(picture, page.rng)).parts] == meant


@pytest.mark.parametrize(("top", "bottom"), [(0, 400), (500, 842)])
def test_a_streak_that_stops_on_the_page_is_no_mark(top, bottom):
    page, fields = clean_page()
    for field in fields:
        scanning.fill_in(page, field, "AB?D", "tick")
    x, _ = fields[0].centres[0][1]
    picture = scanning.scanned(with_line(page, (x, top, x + 4, bottom), 60), page.rng)
    assert [part.text for part in read(picture).parts] == ["AB?D"] * 10


def test_a_streak_that_is_wide_enough_to_hide_a_mark_waits():
    page, fields = clean_page()
    x, _ = fields[0].centres[0][1]
    doubts = [part.doubt for part in read(with_line(page, (x, 0, x, 842), 30, width=5)).parts]
    assert doubts[::2] == ["unclear_mark"] * 5


def test_a_students_own_long_line_is_not_taken_for_a_streak():
    page, fields = clean_page()
    _, y = fields[0].centres[2][0]
    doubts = [part.doubt for part in read(with_line(page, (45, y, 550, y), 30)).parts]
    assert doubts == ["unclear_mark"] * 2 + ["written_elsewhere"] * 8


@pytest.mark.parametrize("streak", [20, 90, 140, 190, 220])
@pytest.mark.parametrize("pencil", [40, 100, 150])
@pytest.mark.parametrize("slant", [0, 3])
def test_no_streak_hides_a_bare_one(streak, pencil, slant):
    pdf, reader, fields = scanning.mixed_page()
    page = scanning.Page(scanning.printed_page(pdf, 1, 150), 150, Random(1))
    page.level = pencil
    left, top, _, bottom = fields[0].frame
    page.stroke([(left + 30 + slant, top + 8), (left + 30, bottom - 8)])
    line = SimpleNamespace(picture=Image.new("L", page.printed.size, 255), scale=page.scale)
    picture = ImageChops.multiply(page.picture, with_line(line, (left + 30, 0, left + 30, 842), streak, width=1.8))
    assert reader((scanning.as_file(picture), 0)).page.parts[0].doubt == "written"


@pytest.mark.parametrize(("is_upright", "level"), [(True, 190), (False, 40)])
def test_a_streak_that_could_hide_no_digit_leaves_empty_boxes_empty(is_upright, level):
    pdf, reader, fields = scanning.mixed_page()
    page = scanning.Page(scanning.printed_page(pdf, 1, 150), 150, Random(1))
    x, y = fields[0].frame[0] + 30, fields[0].frame[1] + 15
    picture = with_line(page, (x, 0, x, 842) if is_upright else (0, y, 595, y), level)
    assert reader((scanning.as_file(picture), 0)).page.is_blank
