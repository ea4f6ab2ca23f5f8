"""An instructor's own exercise in which only the first part reads the givens: copying must earn nothing."""

from itertools import pairwise
from random import Random

import pytest

from bayesdrill.answers.rules import Rules
from bayesdrill.authoring.bank import find
from bayesdrill.authoring.variant import Recipe
from bayesdrill.marking.defects import share_earned, typed_key
from bayesdrill.marking.marker import SheetMarker, mark_variant
from bayesdrill.rounds.verifying import sweep
from rounds import Round

SOURCE = """
from sympy import Rational

from bayesdrill.authoring import Exercise, Probability, Real, decimal, mistake, part


class Odds(Exercise):
    first: Rational
    second: Rational

    @classmethod
    def draw(cls, rng):
        return cls(first=decimal(rng, "0.11", "0.89"), second=decimal(rng, "0.11", "0.89"))

    @part(Probability)
    def both(self):
        return self.first * self.second

    @part(Probability)
    def not_both(self):
        return 1 - self.both

    @part(Real)
    def odds(self):
        return self.both / self.not_both
"""
PARTS = "".join(f"## part {name}\nGive it.\n### solution\nSo.\n" for name in ("both", "not_both", "odds"))
SLIPPED = {"a": "0.123", "b": "0.877", "c": "0.140"}


def write(folder, source=SOURCE, more=""):
    folder.mkdir()
    (folder / "exercise.py").write_text(source, encoding="utf-8")
    (folder / "en.md.j2").write_text(f"# Odds\nTake {{{{ first }}}} and {{{{ second }}}}.\n{PARTS}{more}", "utf-8")
    return folder


@pytest.fixture(scope="module")
def recipe(tmp_path_factory):
    return Recipe(find(str(write(tmp_path_factory.mktemp("own") / "odds"))))


def test_a_classmates_answers_earn_next_to_nothing(recipe):
    variants = [recipe.draw(Random(seed), "en") for seed in range(200)]
    shares = [share_earned(mine, typed_key(theirs, 3)) for mine, theirs in pairwise(variants)]
    assert sum(shares) / len(shares) < 0.08


@pytest.mark.parametrize(("whose", "credit"), [(1, 1), (2, 0)])
def test_the_rest_of_the_sheet_vouches_only_if_it_is_the_students_own(recipe, whose, credit):
    screening = Recipe(find("screening"))
    marker = SheetMarker(Rules())
    marker.add(1, recipe.draw(Random(0), "en"), SLIPPED)
    marker.add(2, screening.draw(Random(1), "en"), typed_key(screening.draw(Random(whose), "en")))
    assert [mark.credit for mark in marker.marks(1).values()] == [0, credit, credit]


def test_one_who_practises_needs_no_evidence(recipe):
    variant = recipe.draw(Random(0), "en")
    assert "the numbers on your sheet" in mark_variant(variant, SLIPPED)["b"].message
    assert mark_variant(variant, SLIPPED, trusted=True)["b"].credit == 1


def test_a_misread_given_shows_the_students_own_numbers(recipe):
    variant = recipe.draw(Random(0), "en")
    both = float(variant.exercise.both) / 10
    typed = {"a": f"{both:.3g}", "b": f"{1 - both:.3g}", "c": f"{both / (1 - both):.3g}"}
    assert [mark.credit for mark in mark_variant(variant, typed).values()] == [0, 1, 1]


def test_grading_takes_the_whole_sheet_as_evidence(tmp_path):
    write(tmp_path / "odds")
    round_ = Round(tmp_path, ['path = "odds"', "screening"])
    slipped = {f"1{letter}": text for letter, text in SLIPPED.items()}
    round_.hand_in("007", round_.answers("007") | slipped)
    round_.hand_in("008", slipped)
    round_.grade()
    assert (round(float(round_.outcome("007")[1]), 2), round_.outcome("008")[1]) == (16.67, "0")


def test_a_slip_is_followed_down_a_branch_that_the_key_does_not_take(tmp_path):
    source = SOURCE.replace(
        "self.both / self.not_both", "3 * self.both if self.both < Rational(4, 5) else 2 * self.not_both"
    )
    variant = Recipe(find(str(write(tmp_path / "odds", source)))).draw(Random(0), "en")
    assert mark_variant(variant, {"a": "0.91", "b": "0.37", "c": "0.74"}, trusted=True)["c"].credit == 1


def test_a_mistake_of_a_method_bites_in_every_part_that_calls_it(tmp_path):
    source = SOURCE.replace("1 - self.both", "self.joined(1 - self.first, 1 - self.second)").replace(
        "self.first * self.second", "self.joined(self.first, self.second)"
    )
    source += """
    def joined(self, a, b):
        return a * b

    @mistake(joined)
    def averaged(self, a, b):
        return (a + b) / 2
"""
    folder = write(tmp_path / "odds", source, "### mistake averaged: Averaged\n{{ value }} is the mean.\n")
    variant = Recipe(find(str(folder))).draw(Random(0), "en")
    mean = (variant.exercise.first + variant.exercise.second) / 2
    assert [variant.mistakes(asked) for asked in variant.questions] == [{"averaged": mean}, {"averaged": 1 - mean}, {}]
    marks = mark_variant(variant, {"a": str(mean), "b": str(1 - mean), "c": str(mean / (1 - mean))})
    assert [mark.credit for mark in marks.values()] == [0, 1, 1]
    swept = sweep(str(folder), {}, variants=10)
    assert swept.defects == []
    assert "of misread givens cost twice" in swept.describe()
