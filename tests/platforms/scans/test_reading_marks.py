"""A clear mark is taken, an empty row is a blank, and any other ink waits."""

from random import Random

import pytest
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont

import scanning
from scanning import clean_page, read


@pytest.mark.parametrize(("seed", "device", "dpi"), [(1, "grey", 150), (2, "bitonal", 200), (3, "photo", 150)])
def test_every_clear_mark_is_read_on_a_damaged_page(seed, device, dpi):
    page, fields = clean_page(seed, dpi)
    meant = ["".join(page.rng.choices("ABCDE?", k=4)) for _ in fields]
    for place, (field, answer) in enumerate(zip(fields, meant, strict=True)):
        page.take("pen" if place < 5 else "pencil")
        scanning.fill_in(page, field, answer, scanning.CLEAR[place % 4])
    if device == "photo":
        picture = scanning.photographed(page.picture, page.rng)
    else:
        picture = scanning.scanned(page.picture, page.rng, bitonal=device == "bitonal")
    assert [part.text for part in read(picture).parts] == meant


def test_no_unclear_mark_is_taken_or_passed_over():
    page, fields = clean_page()
    for field, how in zip(fields, scanning.UNCLEAR, strict=False):
        page.mark(field.centres[1][2], how)
    struck, corrected, lettered, lost, blank = fields[5:]
    page.stroke([(x + 12 * (place - 2), y) for place, (x, y) in enumerate(struck.centres[0])][2:])
    scanning.fill_in(page, corrected, "ABCD")
    page.write(corrected.frame, "B")
    page.write(lettered.bare[0], "C")
    picture = page.picture
    x, y = (it * page.scale for it in lost.centres[3][4])
    ImageDraw.Draw(picture).rectangle((x - 16, y - 16, x + 16, y + 16), fill=255)
    parts = read(scanning.scanned(picture, page.rng)).parts
    others = ["corrected", "corrected", "not_found", "written_elsewhere"]
    assert [part.doubt for part in parts] == ["unclear_mark"] * 6 + others
    assert not any(part.text for part in parts) and parts[-1].label == blank.label


def test_no_shade_between_paper_and_ink_reads_as_a_blank():
    page, fields = clean_page()
    for field, level in zip(fields, range(232, 100, -14), strict=True):
        page.disc(*field.centres[0][0], 5.5, level)
    readings = [part.doubt or part.text for part in read(page.picture).parts]
    assert readings[:5] == ["unclear_mark"] * 5 and readings[6:] == ["A???"] * 4
    assert readings[5] in ("unclear_mark", "A???")


def test_what_shows_through_from_the_back_waits_only_where_it_could_be_the_answer():
    page, fields = clean_page()
    for field, answer in zip(fields, ("AAAA", "?AAA"), strict=False):
        scanning.fill_in(page, field, answer)
        page.disc(*field.centres[0][3], 5.5, 228)
    assert [part.doubt or part.text for part in read(page.picture).parts[:2]] == ["AAAA", "unclear_mark"]


def test_the_tip_of_a_shadow_is_no_mark():
    page, fields = clean_page()
    for field, rise in zip(fields, (2, 4, 6, 8), strict=False):
        x, y = field.centres[3][2]
        tip = (x, y - rise, x - 14, y + 26, x + 14, y + 26)
        page.draw.polygon([it * page.scale for it in tip], fill=120)
    assert all(part.doubt for part in read(page.picture).parts[:4])


@pytest.mark.parametrize("place", [(508, 415), (170, 400), (120, 690), (2, 300), (558, 200)])
def test_writing_outside_the_fields_makes_every_blank_wait(place):
    pdf, reader, fields = scanning.mixed_page()
    page = scanning.Page(scanning.printed_page(pdf, 1, 150), 150, Random(1))
    for label, answer in (("3a", "TFTF"), ("3b", "TF?F")):
        scanning.fill_in(page, next(it for it in fields if it.label == label), answer)
    page.take("pencil")
    page.write(place, "3/7")
    parts = reader((scanning.as_file(scanning.scanned(page.picture, page.rng)), 0)).page.parts
    assert {part.label: part.text for part in parts if part.doubt != "written_elsewhere"} == {"3a": "TFTF"}


def test_a_shadow_a_staple_a_holes_outline_and_a_signature_at_the_foot_answer_nothing():
    page, _ = clean_page()
    page.disc(20, 307, 8.5, 60)
    page.disc(20, 307, 7.5, 255)
    page.stroke([(575, 300), (580, 334)])
    page.stroke([(12, 30), (34, 14)])
    page.write((300, 808), "Ana Souza")
    light = Image.new("L", page.printed.size, 255)
    ImageDraw.Draw(light).polygon([it * page.scale for it in (200, 670, 100, 842, 400, 842)], fill=150)
    picture = ImageChops.multiply(page.picture, light.filter(ImageFilter.GaussianBlur(4)))
    assert read(picture).is_blank


@pytest.mark.parametrize("paper", [1, 0.94])
def test_dithering_makes_no_mark_of_a_smudge_and_loses_none(paper):
    page, fields = clean_page(4)
    page.take("pencil")
    for field, how in zip(fields, scanning.CLEAR, strict=False):
        scanning.fill_in(page, field, "ABCD", how)
    for field, how in zip(fields[4:], ("faint", "erased", "crossed out") * 2, strict=True):
        page.mark(field.centres[1][2], how)
    parts = read(scanning.with_grain(page.picture, page.rng, 1, paper).convert("1")).parts
    assert [part.doubt or part.text for part in parts] == ["ABCD"] * 4 + ["unclear_mark"] * 6


@pytest.mark.parametrize(("mode", "dpi"), [("1", 150), ("L", 150), ("L", 300)])
def test_a_smudge_that_black_and_white_turns_into_specks_waits(mode, dpi):
    page, fields = clean_page(dpi=dpi)
    for field in fields[:4]:
        scanning.fill_in(page, field, "ABCD", "cross")
    for field, level in zip(fields[4:], range(164, 176, 2), strict=True):
        page.disc(*field.centres[0][0], 5.5, level)
    picture = scanning.with_grain(page.picture, page.rng, 8).point(lambda level: 255 * (level > 168)).convert(mode)
    assert [part.doubt or part.text for part in read(picture).parts] == ["ABCD"] * 4 + ["unclear_mark"] * 6


def in_black_and_white(page):
    return page.picture.point(lambda level: 255 * (level > 168)).convert("1")


@pytest.mark.parametrize("suffix", ["png", "tif", "pdf"])
def test_in_black_and_white_a_speck_may_be_all_that_is_left_of_a_mark(suffix, tmp_path):
    page, fields = clean_page(dpi=300)
    for field in fields[:3]:
        scanning.fill_in(page, field, "ABC?")
    page.disc(*fields[0].centres[3][1], 0.4, 100)
    page.disc(*fields[1].centres[0][1], 0.4, 100)  # its row has a mark
    in_black_and_white(page).save(tmp_path / f"page.{suffix}")
    parts = scanning.full_page()[1]((tmp_path / f"page.{suffix}", 0)).page.parts
    assert [part.doubt or part.text for part in parts[:3]] == ["unclear_mark", "ABC?", "ABC?"]


def test_in_black_and_white_a_mark_that_is_like_no_other_waits_and_so_do_the_blanks():
    page, fields = clean_page()
    for field, answer in zip(fields, ("ABCD", "ABCD", "ABC?", "ABC?"), strict=False):
        scanning.fill_in(page, field, answer, "tick")
    page.disc(*fields[2].centres[3][0], 6, 160)  # rubbed out, and yet under the threshold
    page.disc(*fields[3].centres[3][0], 6, 180)
    readings = [part.doubt or part.text for part in read(in_black_and_white(page)).parts[:4]]
    assert readings == ["ABCD", "ABCD", "unclear_mark", "unclear_mark"]


def with_working_on_the_back(page):
    back = Image.new("L", (595, 842), 255)
    for top in range(110, 620, 27):
        ImageDraw.Draw(back).text((60, top), "P(H|E) = 35/78  " * 4, fill=228, font=ImageFont.load_default(17))
    back = back.transpose(Image.FLIP_LEFT_RIGHT).filter(ImageFilter.GaussianBlur(0.6))
    return ImageChops.multiply(page.picture, back.resize(page.printed.size, Image.BILINEAR))


@pytest.mark.parametrize("how", scanning.CLEAR)
def test_working_on_the_back_hides_no_faint_mark(how):
    page, fields = clean_page()
    for field, level in zip(fields, range(200, 220, 2), strict=True):
        page.take("pencil")
        scanning.fill_in(page, field, "A?CD", how)
        page.level = level
        page.mark(field.centres[1][2], how)
    assert [part.doubt for part in read(with_working_on_the_back(page)).parts] == ["unclear_mark"] * 10


def test_working_on_the_back_is_no_mark_in_a_blank_row():
    page, fields = clean_page()
    for field in fields:
        scanning.fill_in(page, field, "A??D")
    picture = scanning.scanned(with_working_on_the_back(page), page.rng)
    assert [part.doubt or part.text for part in read(picture).parts] == ["A??D"] * 10


@pytest.mark.parametrize("how", scanning.CLEAR)
def test_a_page_of_nothing_but_very_faint_marks_is_not_taken_for_show_through(how):
    page, fields = clean_page()
    page.level = 220
    for field in fields:
        scanning.fill_in(page, field, "ABCD", how)
    assert [part.doubt for part in read(page.picture).parts] == ["unclear_mark"] * 10


@pytest.mark.parametrize("how", scanning.CLEAR)
def test_the_ghost_of_a_rubbed_out_stroke_waits_among_darker_marks(how):
    page, fields = clean_page()
    for field in fields[2:]:
        scanning.fill_in(page, field, "ABCD", how)
    page.level, page.width = 170, 1.8
    scanning.fill_in(page, fields[0], "A???", "cross")
    scanning.fill_in(page, fields[1], "A???", "tick")
    assert [part.doubt for part in read(page.picture).parts] == ["unclear_mark"] * 2 + [None] * 8


@pytest.mark.parametrize("bitonal", [False, True])
def test_a_student_may_change_their_pen_and_their_way_at_every_mark(bitonal):
    page, fields = clean_page(7, dpi=200)
    for centres in (row for field in fields for row in field.centres):
        page.take(page.rng.choice(("pen", "pencil")))
        page.mark(centres[1], page.rng.choice(scanning.CLEAR))
    parts = read(scanning.scanned(page.picture, page.rng, bitonal=bitonal)).parts
    assert [part.doubt or part.text for part in parts] == ["BBBB"] * 10


def test_in_black_and_white_a_speck_is_dust_where_the_paper_has_more():
    page, fields = clean_page(dpi=300)
    for field in fields[:3]:
        scanning.fill_in(page, field, "ABC?")
    x, y = fields[5].centres[0][0]
    page.disc(x + 9.5, y, 0.4, 100)
    page.disc(*fields[0].centres[3][1], 0.4, 100)
    assert read(in_black_and_white(page)).parts[0].text == "ABC?"


def test_a_drums_spot_in_a_correction_box_corrects_nothing():
    page, fields = clean_page()
    scanning.fill_in(page, fields[0], "ABCD")
    page.disc(fields[0].frame[0] + 20, fields[0].frame[1] + 10, 1.1, 50)
    assert read(page.picture).parts[0].text == "ABCD"


@pytest.mark.parametrize(("has_a_digit", "reading"), [(False, "ABC?"), (True, "written_elsewhere")])
def test_a_drums_spots_between_the_fields_are_not_writing_but_a_small_digit_is(has_a_digit, reading):
    page, fields = clean_page()
    scanning.fill_in(page, fields[0], "ABC?")
    for down in (180, 393, 690):
        page.disc(225, down, 1.1, 50)
    if has_a_digit:
        page.stroke([(350, 680), (349, 685)])
    part = read(scanning.scanned(page.picture, page.rng)).parts[0]
    assert (part.doubt or part.text) == reading


@pytest.mark.parametrize(("how", "level", "reading"), [("fill", 140, "A???"), ("fill", 90, None), ("tick", 140, None)])
def test_a_light_fill_counts_only_among_fills_that_are_hardly_darker(how, level, reading):
    page, fields = clean_page()
    page.level = level
    for field in fields[2:]:
        scanning.fill_in(page, field, "ABCD", how)
    page.disc(*fields[0].centres[0][0], 5.5, 158)
    page.disc(*fields[1].centres[0][0], 5.5, 175)
    light, faint, *_ = read(page.picture).parts
    assert (light.doubt or light.text, faint.doubt) == (reading or "unclear_mark", "unclear_mark")


@pytest.mark.parametrize(("how", "level"), [("fill", 105), ("cross", 100)])
def test_a_faint_fill_that_the_scanner_has_sharpened_waits_among_marks_in_light_pencil(how, level):
    page, fields = clean_page()
    page.level = level
    for field in fields[1:]:
        scanning.fill_in(page, field, "ABCD", how)
    x, y = fields[0].centres[0][0]
    page.disc(x, y, 5.5, 150)
    page.disc(x, y, 1.6, 215)
    faint, *others = read(page.picture).parts
    assert faint.doubt == "unclear_mark"
    assert [part.text for part in others] == ["ABCD"] * 9
