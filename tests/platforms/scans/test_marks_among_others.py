"""A mark is judged by the page's other marks, in the light that fell on it."""

from random import Random

import numpy as np
import pytest
from PIL import Image, ImageChops

import scanning
from bayesdrill.platforms.scans.marks import Mark, states_of


def filled_in(how, level):
    """Every row but the very first has a mark. Returns the page and that row's first bubble."""
    pdf, _, fields = scanning.full_page()
    page = scanning.Page(scanning.printed_page(pdf, 1, 150), 150, Random(3))
    page.level = level
    for field in fields:
        scanning.fill_in(page, field, "?BCD" if field is fields[0] else "ABCD", how)
    return page, fields[0].centres[0][0]


def readings(picture):
    parts = scanning.full_page()[1]((scanning.as_file(picture, 90), 0)).page.parts
    return [part.doubt or part.text for part in parts]


def paled_around(picture, place, scale):
    down, across = np.ogrid[: picture.height, : picture.width]
    distance = np.hypot(across / scale - place[0], down / scale - place[1])
    levels = np.asarray(picture, np.float32)
    return Image.fromarray(np.uint8(levels + (255 - levels) * 0.4 * np.exp(-((distance / 170) ** 2))))


FIRST_WAITS = ["unclear_mark"] + ["ABCD"] * 9


@pytest.mark.parametrize(("level", "reading"), [(100, "ABCD"), (175, "unclear_mark")])
def test_glare_makes_no_mark_faint_and_no_faint_one_a_mark(level, reading):
    page, place = filled_in("fill", 100)
    page.disc(*place, 5.5, level)
    assert readings(paled_around(page.picture, place, page.scale)) == [reading] + ["ABCD"] * 9


def test_low_toner_is_not_taken_for_glare():
    page, place = filled_in("fill", 100)
    page.disc(*place, 5.5, 160)
    assert readings(ImageChops.darker(paled_around(page.printed, place, page.scale), page.ink)) == FIRST_WAITS


@pytest.mark.parametrize("how", ["cross", "tick"])
@pytest.mark.parametrize("level", [30, 110])
def test_a_lone_fill_among_strokes_may_be_a_mark_that_was_blotted_out(how, level):
    page, place = filled_in(how, 110)
    page.disc(*place, 6, level)
    assert readings(page.picture) == FIRST_WAITS


def test_a_faint_fill_that_turned_black_waits_among_bold_crosses():
    amounts = [0.45, 0.5, 0.54] * 12 + [0.59, 0.62, 0.62]
    crosses = [Mark(amount=amount, strength=1, contrast=1, grain=0.45) for amount in amounts]
    blackened = Mark(amount=0.75, strength=1, contrast=1, grain=0.58)
    states = states_of([blackened, *crosses], is_bilevel=True, only_plain_marks=False)
    assert states == ["unclear_mark"] + ["marked"] * len(crosses)


def test_a_faint_fill_that_compression_has_speckled_waits_in_grey():
    fills = [Mark(amount=0.62, strength=0.64, contrast=0.04, grain=0.05)] * 22
    crosses = [Mark(amount=0.25, strength=0.56, contrast=0.54, grain=0.42)] * 14
    speckled = Mark(amount=0.28, strength=0.45, contrast=0.29, grain=0.6)
    states = states_of([speckled, *fills, *crosses], is_bilevel=False, only_plain_marks=False)
    assert states == ["unclear_mark"] + ["marked"] * 36


def test_a_fill_is_crossed_out_by_two_arms():
    page, (x, y) = filled_in("fill", 60)
    page.disc(x, y, 6, 60)
    page.stroke([(x - 10, y - 10), (x, y), (x + 10, y - 10)])
    assert readings(page.picture) == FIRST_WAITS


def test_a_faint_mark_with_a_darker_half_is_no_stroke():
    page, (x, y) = filled_in("fill", 95)
    page.disc(x, y, 5.5, 232)
    page.draw.pieslice([it * page.scale for it in (x - 5, y - 5, x + 5, y + 5)], 0, 170, fill=140)
    assert readings(page.picture) == FIRST_WAITS


def test_speckled_smudges_do_not_vouch_for_each_other():
    pdf, _, fields = scanning.full_page()
    page = scanning.Page(scanning.printed_page(pdf, 1, 150), 150, Random(3))
    for field in fields:
        scanning.fill_in(page, field, "?BCD" if field in fields[:5] else "ABCD")
    for field in fields[:5]:
        page.disc(*field.centres[0][0], 5.5, 168)
    picture = scanning.with_grain(page.picture, page.rng, 8).point(lambda level: 255 * (level > 168)).convert("1")
    assert readings(picture) == ["unclear_mark"] * 5 + ["ABCD"] * 5


def test_a_correction_box_is_looked_for_where_its_bubbles_have_moved():
    page, _ = filled_in("cross", 60)
    picture = page.picture
    top, bottom = (round(it * page.scale) for it in (100, 740))
    down, across = np.indices((bottom - top, picture.width))
    bulge = 7.5 * page.scale * np.sin(np.pi * down / (bottom - top))
    levels = np.array(picture)
    levels[top:bottom] = levels[top + down, (across - bulge).round().astype(int).clip(min=0)]
    assert readings(Image.fromarray(levels)) == ["?BCD"] + ["ABCD"] * 9


@pytest.mark.parametrize(("grain", "level"), [(0, 245), (7, 248)])
def test_on_whitened_paper_the_least_trace_may_have_been_a_mark(grain, level):
    page, place = filled_in("fill", 60)
    page.disc(*place, 5.5, level)
    assert readings(scanning.with_grain(page.picture, page.rng, grain)) == FIRST_WAITS


def test_where_black_and_white_has_eaten_one_mark_a_coarse_black_one_waits_too():
    page, (x, y) = filled_in("fill", 60)
    page.disc(x, y, 6, 160)
    other_x, other_y = scanning.full_page()[2][1].centres[0][2]
    page.disc(other_x, other_y, 1.3, 60)
    picture = scanning.with_grain(page.picture, page.rng, 8).point(lambda level: 255 * (level > 168)).convert("1")
    assert readings(picture) == ["unclear_mark"] * 2 + ["ABCD"] * 8
