"""What a sheet's page holds, seen without a browser."""

import re
from fractions import Fraction
from random import Random

import pytest

from bayesdrill.authoring.bank import built_in
from bayesdrill.authoring.variant import Recipe
from bayesdrill.render.pages import page_environment
from bayesdrill.render.points import as_printed
from rounds import SIX, Round


def handout(round_, name):
    return (round_.run / "handouts" / "007" / name).read_text(encoding="utf-8")


def test_a_long_sheet_stays_small(tmp_path):
    page = handout(Round(tmp_path, SIX * 2, 'language = "pt"'), "sheet.html")
    assert len(re.sub(r"<svg.*?</svg>", "", page).encode()) < 150_000


def test_a_control_is_made_from_what_the_student_may_see_of_its_kind():
    control = page_environment("pt").get_template("controls.html.j2").module.answer
    for entry in built_in().values():
        for asked in Recipe(entry).draw(Random(0), "pt").questions:
            assert control("1a", asked.kind) == control("1a", asked.kind.as_shown())


def test_the_blank_form_says_what_it_is_and_the_saved_file_does_not(tmp_path):
    round_ = Round(tmp_path)
    assert "BLANK FORM" in handout(round_, "answers.txt")
    assert "BLANK FORM" not in handout(round_, "sheet.html")


@pytest.mark.parametrize("points", [1, 0.1, 7])
def test_the_parts_points_add_up_as_printed(tmp_path, points):
    page = handout(Round(tmp_path, [f'id = "histogram-cells"\npoints = {points}']), "sheet.html")
    printed = re.findall(r'id="form-1\w">.*?([0-9.]+) points?<', page)
    assert len(printed) > 3
    assert sum(map(Fraction, printed)) == Fraction(str(points))


def test_rounding_for_print_keeps_the_total_and_moves_no_part_by_a_hundredth():
    rng = Random(0)
    for _ in range(500):
        points = {place: Fraction(rng.randint(-3, 40), rng.randint(1, 17)) for place in range(rng.randint(1, 9))}
        printed = as_printed(points)
        assert sum(printed.values()) == round(sum(points.values()), 2)
        assert all(abs(printed[place] - points[place]) < Fraction(1, 100) for place in points)
