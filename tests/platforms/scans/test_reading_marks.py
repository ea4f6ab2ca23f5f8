from random import Random
from types import SimpleNamespace

import pytest
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject

import scanning
from bayesdrill.platforms.scans.pictures import MOST_PIXELS


def clean_page(seed=0, dpi=150):
    pdf, _, fields = scanning.full_page()
    return scanning.Page(scanning.printed_page(pdf, 1, dpi), dpi, Random(seed)), fields


def read(picture):
    _, reader, _ = scanning.full_page()
    return reader((scanning.as_file(picture), 0)).page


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


def test_two_pages_in_one_picture_are_not_read_as_one():
    page, fields = clean_page()
    both = Image.new("L", (2 * page.printed.width, page.printed.height))
    both.paste(page.printed)
    scanning.fill_in(page, fields[0], "ABCD")
    both.paste(page.picture, (page.printed.width, 0))
    assert "several pages" in read(both).note


def test_a_mirrored_page_goes_to_a_person():
    page, _ = clean_page()
    assert all(part.doubt for part in read(page.picture.transpose(Image.FLIP_LEFT_RIGHT)).parts)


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


@pytest.mark.parametrize("seed", range(3))
def test_a_punched_page_is_read_by_its_one_whole_code(seed):
    page, fields = clean_page(seed)
    meant = ["".join(page.rng.choices("ABCDE?", k=4)) for _ in fields]
    for field, answer in zip(fields, meant, strict=True):
        scanning.fill_in(page, field, answer)
    for down in (81, 307, 534, 761):
        page.disc(34, down, 8.5, 40)
    page.disc(530, 65, 30, 90)
    assert [part.text for part in read(scanning.scanned(page.picture, page.rng)).parts] == meant


def test_a_page_with_nothing_left_of_three_codes_waits():
    page, fields = clean_page()
    scanning.fill_in(page, fields[0], "ABCD")
    for centre in ((65, 65), (530, 65), (65, 777)):
        page.disc(*centre, 36, 0)
    assert [part.doubt for part in read(page.picture).parts] == ["not_found"] * 10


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


@pytest.mark.parametrize("is_mirrored", [False, True])
def test_a_ghost_of_the_codes_is_no_second_page(is_mirrored):
    page, fields = clean_page()
    for field in fields:
        scanning.fill_in(page, field, "ABCD")
    ghost = ImageChops.offset(page.printed, 0, round(214 * page.scale)).point(lambda level: 225 + level * 30 // 255)
    if is_mirrored:
        ghost = ghost.transpose(Image.FLIP_LEFT_RIGHT)
    assert [part.text for part in read(ImageChops.multiply(page.picture, ghost)).parts] == ["ABCD"] * 10


@pytest.mark.parametrize("text", ["", "It fails."])
@pytest.mark.parametrize(("lost", "is_cut"), [(-12, False), (14, True), (20, True), (60, True)])
def test_a_box_that_the_scan_cuts_off_is_neither_blank_nor_all_there(lost, is_cut, text):
    pdf, reader, fields = scanning.mixed_page()
    page = scanning.Page(scanning.printed_page(pdf, 1, 150), 150, Random(1))
    page.write(fields[-1].frame, text)
    picture = page.picture.crop((0, 0, page.printed.width, round((fields[-1].frame[3] - lost) * page.scale)))
    whole = "written" if text else None
    assert reader((scanning.as_file(picture), 0)).page.parts[-1].doubt == ("not_found" if is_cut else whole)
