"""A page is found by its corner codes, or goes to a person."""

from random import Random

import pytest
from PIL import Image, ImageChops

import scanning
from scanning import clean_page, read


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
